"""Every dialect's package has the one shape, and its `DIALECT` lists all that is in it."""

import ast
import collections
import functools
import gc
import importlib
import pkgutil
from pathlib import Path

import pytest

import gpuopt.dialects
from gpuopt.ir import DialectAttr, Enum, Op, Rules, registry
from gpuopt.ir.declare.dialect import key_of

ROOT = Path(gpuopt.dialects.__file__).parent
DIALECTS = {name: registry.find_dialect(name) for name in sorted(registry.OUR_DIALECTS)}
each_dialect = pytest.mark.parametrize("dialect", DIALECTS.values(), ids=DIALECTS)


def modules_of(dialect):
    """By their names within the package."""
    found = pkgutil.walk_packages(importlib.import_module(dialect.package).__path__, dialect.package + ".")
    return {
        each.name.removeprefix(dialect.package + "."): importlib.import_module(each.name)
        for each in found
        if not each.ispkg
    }


def subclasses(kind):
    return {kind}.union(*map(subclasses, kind.__subclasses__()))


@functools.cache
def everything_named():
    """Found without asking the dialects, so also what is made from a table or kept in no variable."""
    for dialect in DIALECTS.values():
        modules_of(dialect)
    classes = [
        kind for kind in subclasses(Op) | subclasses(DialectAttr) if kind.__module__.startswith("gpuopt.dialects.")
    ]
    enums = [each for each in gc.get_objects() if issubclass(type(each), Enum)]
    return [(key, each) for each in classes + enums if (key := key_of(each)) and dialect_of(key) in DIALECTS]


def dialect_of(key):
    return key.lstrip("!#").partition(".")[0]


def test_the_registry_lists_every_package():
    found = {each.name: each.ispkg for each in pkgutil.iter_modules([str(ROOT)])}
    assert found == {dialect.package.rpartition(".")[2]: True for dialect in DIALECTS.values()}
    assert [dialect.name for dialect in DIALECTS.values()] == list(DIALECTS)


@each_dialect
def test_each_part_is_listed_under_its_own_name(dialect):
    modules = modules_of(dialect)
    for part in "ops", "types", "attributes":
        assert sorted(getattr(dialect, part)) == sorted(name for name in modules if name.split(".")[0] == part)
    assert dialect.verify_attribute is getattr(modules.get("checks"), "verify_attribute", None)
    makers = [module.materialize for module in modules.values() if hasattr(module, "materialize")]
    assert set(makers) == {dialect.materialize} - {None}
    assert importlib.import_module(dialect.package).__getattr__ == dialect.member


def test_only_the_five_parts_are_packages_and_those_hold_no_code():
    for path in ROOT.glob("*/*/__init__.py"):
        assert path.parent.name in ("ops", "types", "attributes", "folds", "patterns"), path
        assert len(ast.parse(path.read_text(encoding="utf-8")).body) == 1, path


@each_dialect
def test_every_rule_is_listed(dialect):
    listed = {entry for rules in dialect.folds + dialect.patterns for entry in rules.entries}
    for name, module in modules_of(dialect).items():
        for rules in [value for value in vars(module).values() if isinstance(value, Rules) and value.entries]:
            assert name.split(".")[0] in ("folds", "patterns")
            assert set(rules.entries) <= listed, name


def test_no_two_have_one_key():
    counts = collections.Counter(key for key, _ in everything_named())
    assert [key for key, count in counts.items() if count > 1] == []


def test_the_dialects_list_all_that_is_defined():
    listed = {key: each for dialect in DIALECTS.values() for key, each in dialect.declarations().items()}
    assert listed == dict(everything_named())


def test_each_is_found_whatever_was_looked_up_before(command):
    script = """if True:
        import copy, sys
        from gpuopt.ir import registry
        for key in sys.stdin.read().split():
            unused = copy.deepcopy(registry.find_dialect(key.lstrip("!#").partition(".")[0]))
            print(key, unused.find(key) is not None)
    """
    keys = [key for key, _ in everything_named()]
    done = command("python", "-c", script, input=" ".join(keys).encode())
    assert done.stdout.decode().splitlines() == [f"{key} True" for key in keys], done.stderr.decode()


@each_dialect
def test_the_type_checker_sees_what_a_program_gets(dialect):
    package = importlib.import_module(dialect.package)
    for node in ast.walk(ast.parse(Path(package.__file__).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith(dialect.package + "."):
            for alias in node.names:
                assert getattr(package, alias.asname) is getattr(importlib.import_module(node.module), alias.name)


@each_dialect
def test_a_star_import_gives_the_classes(dialect):
    scope = {}
    exec(f"from {dialect.package} import *", scope)
    classes = {each for each in dialect.declarations().values() if isinstance(each, type)}
    in_variables = [value for module in modules_of(dialect).values() for value in vars(module).values()]
    wanted = {kind for kind in classes if any(kind is value for value in in_variables)}
    assert wanted - {value for value in scope.values() if isinstance(value, type)} == set()

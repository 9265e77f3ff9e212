"""The attributes of the acc dialect."""

from __future__ import annotations

from gpuopt.ir import DialectAttr, Enum, Flags, SymbolRef, parameter
from gpuopt.ir.declare.parameters import BOOLEAN, STRING, as_in_an_op, list_of
from gpuopt.ir.properties import SYMBOL_REF, ArrayOf

_CLAUSES = """copyin copyin_readonly copy copyout copyout_zero present create create_zero delete attach detach no_create
    private firstprivate deviceptr getdeviceptr update_host update_self update_device use_device reduction
    declare_device_resident declare_link cache cache_readonly"""
_CONSTRUCTS = """parallel kernels loop data enter_data exit_data host_data atomic declare init shutdown set update
    routine wait runtime_api serial"""

DATA_CLAUSE = Enum(
    {f"acc_{name}": number for number, name in enumerate(_CLAUSES.split(), 1)},
    name="acc.data_clause",
    bracketed=False,
    words="data clauses supported by OpenACC",
)
MODIFIERS = Flags(
    {"none": 0, "zero": 1, "readonly": 2, "alwaysin": 4, "alwaysout": 8, "always": 12, "capture": 16},
    name="acc.data_clause_modifier",
    bracketed=False,
    separator=",",
)
CONSTRUCT = Enum(
    " ".join(f"acc_construct_{name}" for name in _CONSTRUCTS.split()), name="acc.construct", bracketed=False
)
DEFAULT = Enum("present none", name="acc.defaultvalue", bracketed=False, words="DefaultValue Clause")
COMBINED = Enum({"kernels_loop": 1, "parallel_loop": 2, "serial_loop": 3}, name="acc.combined_constructs")
DEVICE_TYPE = Enum("none star default host multicore nvidia radeon", name="acc.device_type")
GANG_ARGUMENT = Enum("Num Dim Static", name="acc.gang_arg_type")
LEVEL = Enum("seq gang_dim1 gang_dim2 gang_dim3 worker vector", name="acc.par_level")
RECIPE_KIND = Enum("private_recipe firstprivate_recipe reduction_recipe", name="acc.recipe_kind")
REDUCTION_OPERATOR = Enum("none add mul max min iand ior xor eqv neqv land lor", name="acc.reduction_operator")
DEVICE_TYPES = ArrayOf(DEVICE_TYPE, "device type array attribute")
_SYMBOL = as_in_an_op(SYMBOL_REF)


class Declared(DialectAttr, name="acc.declare"):
    """On a variable that a `declare` directive names."""

    clause: str = parameter(as_in_an_op(DATA_CLAUSE), key="dataClause")
    implicit: bool = parameter(BOOLEAN, default=False)
    syntax = "`<` struct($clause, $implicit) `>`"


class DeclareAction(DialectAttr, name="acc.declare_action"):
    """The functions to call around the allocation and the release of such a variable."""

    pre_alloc: SymbolRef | None = parameter(_SYMBOL, default=None, key="preAlloc")
    post_alloc: SymbolRef | None = parameter(_SYMBOL, default=None, key="postAlloc")
    pre_dealloc: SymbolRef | None = parameter(_SYMBOL, default=None, key="preDealloc")
    post_dealloc: SymbolRef | None = parameter(_SYMBOL, default=None, key="postDealloc")
    syntax = "`<` struct($pre_alloc, $post_alloc, $pre_dealloc, $post_dealloc) `>`"


class VariableName(DialectAttr, name="acc.var_name"):
    """A variable's name in the source."""

    text_name: str = parameter(STRING)
    syntax = "`<` $text_name `>`"


class RoutineInfo(DialectAttr, name="acc.routine_info"):
    """On a function, the `acc.routine` ops that name it."""

    routines: tuple[SymbolRef, ...] = parameter(list_of(_SYMBOL, "[]"))
    syntax = "`<` $routines `>`"


class SpecializedRoutine(DialectAttr, name="acc.specialized_routine"):
    """On the copy of a routine that was made for one level of parallelism."""

    routine: SymbolRef = parameter(_SYMBOL)
    level: str = parameter(as_in_an_op(LEVEL))
    function: str = parameter(STRING)
    syntax = "`<` $routine `,` $level `,` $function `>`"

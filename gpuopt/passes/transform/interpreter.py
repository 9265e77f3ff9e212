"""The passes that run a transform script, and that drop it."""

from __future__ import annotations

from collections.abc import Sequence

from gpuopt.dialects import builtin
from gpuopt.dialects.transform.interfaces import Transform
from gpuopt.dialects.transform.ops.sequences import NamedSequence
from gpuopt.ir import CompileError, IntegerAttr, Op, StringAttr, i64
from gpuopt.ir.diagnostics import did_you_mean
from gpuopt.ir.symbols import nearest_table
from gpuopt.passes.transform.handles import Item
from gpuopt.passes.transform.library import library_for, merge_symbols
from gpuopt.passes.transform.state import State


def transform_interpreter(
    root: Op,
    *,
    debug_bind_trailing_args: Sequence[str] = (),
    debug_payload_root_tag: str = "",
    disable_expensive_checks: bool = False,
    entry_point: str = "__transform_main",
) -> None:
    """Run the transform script that is in the module, or in a library that was preloaded.

        transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
          %op = transform.structured.match ops{["linalg.matmul"]} in %root : ...
          %tile, %loop = transform.structured.tile_using_for %op tile_sizes [8] : ...

    puts each `linalg.matmul` in a loop over tiles of 8 rows. The script stays in the module.

    debug-bind-trailing-args: for each further argument of the sequence: the name of ops, `^` and such a name
        for their results, or `#1;2` for integers.
    debug-payload-root-tag: start from the op whose `transform.target_tag` is this.
    disable-expensive-checks: allow the use of a handle that has been consumed.
    entry-point: the name of the sequence to run.
    """
    payload = _tagged(root, debug_payload_root_tag) if debug_payload_root_tag else root
    library = library_for(root)
    entry = _find_entry(root, library, entry_point)
    table = nearest_table(entry)
    if library is not None and table is not None and not library.contains(entry):
        merge_symbols(table, library.clone())
        entry = _find_entry(table, None, entry_point)
    if entry.is_declaration:
        raise entry.plain_error("unresolved external named sequence")
    extras = [_binding(payload, text) for text in debug_bind_trailing_args]
    state = State(payload, extras, checks_handles=not disable_expensive_checks)
    state.run_block(entry.body.entry, state.top_level_arguments(entry))


def _find_entry(root: Op, library: Op | None, name: str) -> NamedSequence:
    sequences = [op for top in (root, library) if top for op in top.walk() if isinstance(op, NamedSequence)]
    for sequence in sequences:
        if sequence.sym_name == name:
            return sequence
    error = root.plain_error(f"could not find a nested named sequence with name: {name}")
    if sequences:
        advice = did_you_mean(name, [each.sym_name for each in sequences])
        error.hint(sequences[0].loc, f"the option entry-point names the sequence to run{advice}")
    raise error


def _tagged(root: Op, tag: str) -> Op:
    found = [op for op in root.walk_post() if op.get_attr("transform.target_tag") is StringAttr(tag)]
    if not found:
        raise root.plain_error(f'could not find the operation with transform.target_tag="{tag}" attribute')
    if len(found) > 1:
        error = found[1].plain_error(f"repeated operation with the target tag '{tag}'")
        raise error.note(found[0].loc, "previously seen operation")
    return found[0]


def _binding(payload: Op, text: str) -> Sequence[Item]:
    if text.startswith("#"):
        try:
            return [IntegerAttr(int(number), i64) for number in text[1:].split(";")]
        except ValueError:
            raise CompileError(f"couldn't parse integer pass argument {text}", payload.loc) from None
    ops = [op for op in payload.walk_post() if op.name == text.removeprefix("^")]
    return [value for op in ops for value in op.results] if text.startswith("^") else ops


def _erase_sequences(root: Op) -> list[Op]:
    """Gives the ops that held them."""
    holders = []
    for op in root.walk()[1:]:
        if isinstance(op, (NamedSequence, Transform)) and not op.is_erased and op.is_unused and op.parent_op:
            holders.append(op.parent_op)
            op.erase()
    return holders


def test_transform_dialect_erase_schedule(root: Op) -> None:
    """Erase the sequences of a transform script, and leave the module that held them.

        module attributes {transform.with_named_sequence} {
          transform.named_sequence @__transform_main(...) { ... }
        }

    becomes

        module attributes {transform.with_named_sequence} {
        }
    """
    _erase_sequences(root)


def transform_drop_schedule(root: Op) -> None:
    """Erase a transform script, with the module that held nothing else, and the attributes that were for it.

        module {
          func.func @matmul(...) { ... }
          module attributes {transform.with_named_sequence} { ... }
        }

    becomes

        module {
          func.func @matmul(...) { ... }
        }
    """
    for holder in dict.fromkeys(_erase_sequences(root)):
        is_emptied = isinstance(holder, builtin.Module) and holder.body.entry.first is None
        if is_emptied and holder is not root:
            holder.erase()
    for op in root.walk():
        if names := [name for name in op.discardable_attrs if name.startswith("transform.")]:
            op.set_attrs(dict.fromkeys(names))

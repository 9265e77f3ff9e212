"""`passthrough`: LLVM's own attributes of a function, by their names, and with a number where one takes a value."""

from __future__ import annotations

from collections.abc import Callable

from gpuopt.ir import ArrayAttr, Attribute, Decline, StringAttr, quote
from gpuopt.targets.llvm_ir.spelling import listed

_KEYWORDS = """alwaysinline builtin cold convergent coro_elide_safe coro_only_destroy_when_complete
    disable_sanitizer_instrumentation fn_ret_thunk_extern hot hybrid_patchable inlinehint jumptable minsize mustprogress
    naked nobuiltin nocallback nocf_check nocreateundeforpoison nodivergencesource noduplicate nofree noimplicitfloat
    noinline nomerge nonlazybind noprofile norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync
    nounwind null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine returns_twice safestack
    sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
    sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
    shadowcallstack skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable
    willreturn"""
_OF_PARAMETERS = """align allocalign allocptr byref byval captures dead_on_return dead_on_unwind dereferenceable
    dereferenceable_or_null elementtype immarg inalloca initializes inreg nest noalias noext nofpclass nonnull noundef
    preallocated range readnone readonly returned signext sret swiftasync swifterror swiftself writable writeonly
    zeroext"""
_ALLOCATION_KINDS = "alloc", "realloc", "free", "uninitialized", "zeroed", "aligned"
_ACCESSES = "none", "read", "write", "readwrite"
_PLACES = "argmem", "inaccessiblemem", "errnomem", "other", "target_mem0", "target_mem1"
_HALF = 2**32  # a pair is packed into the halves of one number


def memory_text(accesses: dict[str, str]) -> str:
    """From what may be done to each kind of memory."""
    usual = accesses["other"]
    return f"memory({listed([usual, *[f'{place}: {how}' for place, how in accesses.items() if how != usual]])})"


def _allocation_size(number: int) -> str:
    size, count = divmod(number, _HALF)
    return f"allocsize({size})" if count == _HALF - 1 else f"allocsize({size}, {count})"


def _allocation_kind(number: int) -> str:
    kinds = [kind for bit, kind in enumerate(_ALLOCATION_KINDS) if number & (1 << bit)]
    return f"allockind({quote(','.join(kinds))})"


def _memory(number: int) -> str:
    """Two bits for each place."""
    return memory_text({place: _ACCESSES[(number >> 2 * position) % 4] for position, place in enumerate(_PLACES)})


# What takes a number: which numbers, and how LLVM's text spells one.
_NUMBERED: dict[str, tuple[Callable[[int], bool], Callable[[int], str]]] = {
    "alignstack": (lambda n: n.bit_count() == 1 and n <= 256, "alignstack({})".format),
    "allockind": (lambda n: 0 < n < 2 ** len(_ALLOCATION_KINDS), _allocation_kind),
    "allocsize": (lambda n: 0 < n < _HALF**2, _allocation_size),
    "memory": (lambda n: n < 4 ** len(_PLACES), _memory),
    "uwtable": (lambda n: n in (1, 2), lambda n: "uwtable(sync)" if n == 1 else "uwtable"),
    "vscale_range": (lambda n: _HALF <= n < _HALF**2, lambda n: f"vscale_range({n // _HALF},{n % _HALF})"),
}


def _numbered_text(key: str, value: str) -> str:
    is_valid, spell = _NUMBERED[key]
    try:
        number = int(value, 0)
    except ValueError:
        number = -1
    if number < 0 or not is_valid(number):
        raise Decline(f"LLVM attribute '{key}' " + (f"cannot have the value '{value}'" if value else "expects a value"))
    return spell(number)


def passed_text(attr: Attribute) -> str:
    """A name that LLVM does not know is that of a string attribute."""
    match attr:
        case StringAttr(key):
            value = ""
        case ArrayAttr((StringAttr(key), StringAttr(value))):
            pass
        case _:
            raise Decline("expected 'passthrough' to hold strings and pairs of strings")
    is_keyword = key in _KEYWORDS.split()
    if is_keyword and not value:
        return key
    if key in _NUMBERED:
        return _numbered_text(key, value)
    if is_keyword:
        raise Decline(f"LLVM attribute '{key}' does not expect a value, found '{value}'")
    if key in _OF_PARAMETERS.split():
        raise Decline(f"LLVM attribute '{key}' does not apply to functions")
    return f"{quote(key)}={quote(value)}" if value else quote(key)

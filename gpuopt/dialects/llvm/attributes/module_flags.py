"""What a whole module says to the linker and the optimizer: its flags, profile, libraries and processor."""

from __future__ import annotations

from gpuopt.dialects.llvm.attributes.records import Record, any_of, called, optional, required, several
from gpuopt.ir import Attribute, Enum, FloatAttr, IntegerAttr, StringAttr, SymbolRef
from gpuopt.ir.declare.parameters import ATTRIBUTE, STRING, UINT32, UINT64, list_of
from gpuopt.ir.properties import ArrayOf, PropKind

FLAG_BEHAVIOR = Enum(
    {"error": 1, "warning": 2, "require": 3, "override": 4, "append": 5, "append_unique": 6, "max": 7, "min": 8},
    title="behavior",
)


class CallGraphEntryAttr(Record, name="llvm.cgprofile_entry"):
    caller: SymbolRef | None = optional(any_of(SymbolRef), key="from")
    callee: SymbolRef | None = optional(any_of(SymbolRef), key="to")
    count: int = required(UINT64)


class ProfileCutoffAttr(Record, name="llvm.profile_summary_detailed"):
    cut_off: int = required(UINT32)
    min_count: int = required(UINT64)
    num_counts: int = required(UINT32)


class ProfileSummaryAttr(Record, name="llvm.profile_summary"):
    format: str = required(Enum("SampleProfile InstrProf CSInstrProf", title="format"))
    total_count: int = required(UINT64)
    max_count: int = required(UINT64)
    max_internal_count: int = required(UINT64)
    max_function_count: int = required(UINT64)
    num_counts: int = required(UINT64)
    num_functions: int = required(UINT64)
    is_partial_profile: int | None = optional(UINT64)
    partial_profile_ratio: FloatAttr | None = optional(any_of(FloatAttr))
    detailed_summary: tuple[ProfileCutoffAttr, ...] = required(several(called("profile_summary_detailed")))


_CALL_GRAPH = ArrayOf(PropKind(CallGraphEntryAttr, ""), "")


class ModuleFlagAttr(Record, name="llvm.mlir.module_flag"):
    behavior: str = required(FLAG_BEHAVIOR)
    key: str = required(STRING)
    value: Attribute = required(ATTRIBUTE)
    syntax = "`<` $behavior `,` $key `,` $value `>`"

    def fault(self) -> str | None:
        value = self.value
        if self.key == "CG Profile":
            if not _CALL_GRAPH.holds(value):
                return "'CG Profile' key expects an array of '#llvm.cgprofile_entry'"
        elif self.key == "ProfileSummary":
            if not isinstance(value, ProfileSummaryAttr):
                return "'ProfileSummary' key expects a '#llvm.profile_summary' attribute"
        elif not isinstance(value, (IntegerAttr, StringAttr)):
            return f"only integer and string values are currently supported for unknown key '\"{self.key}\"'"
        return None


class DependentLibrariesAttr(Record, name="llvm.dependent_libraries"):
    libs: tuple[str, ...] = required(list_of(STRING))
    syntax = "`<` $libs `>`"


class TargetFeaturesAttr(Record, name="llvm.target_features"):
    features: tuple[str, ...] = required(list_of(STRING, "[]"))
    syntax = "`<` $features `>`"

    def fault(self) -> str | None:
        for feature in self.features:
            if not feature:
                return "target features can not be null or empty"
            if feature[0] not in "+-":
                return "target features must start with '+' or '-'"
            if "," in feature:
                return "target features can not contain ','"
        return None


class TargetAttr(Record, name="llvm.target"):
    triple: str = required(STRING)
    chip: str = required(STRING)
    features: TargetFeaturesAttr | None = optional(called("target_features"))

"""The keywords in the clauses of omp ops."""

from __future__ import annotations

from gpuopt.ir import Attribute, AttributeParser, Enum


class _InParentheses(Enum):
    def parse_body(self, p: AttributeParser) -> Attribute:
        p.expect("(")
        value = self.parse_value(p)
        p.expect(")")
        return self.encode(value)

    def spell(self, attr: Attribute) -> str:
        return f"({self.decode(attr)})"


PROC_BIND = Enum("primary master close spread", name="omp.procbindkind", bracketed=False, words="ProcBindKind")
ORDER = Enum({"concurrent": 1}, name="omp.orderkind", bracketed=False, words="OrderKind")
ORDER_MODIFIER = Enum("reproducible unconstrained", name="omp.order_mod", bracketed=False)
SCHEDULE = Enum("static dynamic guided auto runtime distribute", name="omp.schedulekind", bracketed=False)
SCHEDULE_MODIFIER = Enum("none monotonic nonmonotonic simd", name="omp.sched_mod", bracketed=False)
REDUCTION_MODIFIER = _InParentheses("defaultmod inscan task", name="omp.reduction_modifier")

"""The pdl_interp dialect: the steps in which pdl's patterns are matched and applied. They are read and printed."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("pdl_interp", __name__, ops=["ops.control", "ops.navigation", "ops.rewriting"])

if TYPE_CHECKING:
    from gpuopt.dialects.pdl_interp.ops.control import (
        ApplyConstraint as ApplyConstraint,
        AreEqual as AreEqual,
        Branch as Branch,
        CheckAttribute as CheckAttribute,
        CheckOperandCount as CheckOperandCount,
        CheckOperationName as CheckOperationName,
        CheckResultCount as CheckResultCount,
        CheckType as CheckType,
        CheckTypes as CheckTypes,
        Continue as Continue,
        Finalize as Finalize,
        ForEach as ForEach,
        Func as Func,
        IsNotNull as IsNotNull,
        RecordMatch as RecordMatch,
        Switch as Switch,
        SwitchAttribute as SwitchAttribute,
        SwitchOperandCount as SwitchOperandCount,
        SwitchOperationName as SwitchOperationName,
        SwitchResultCount as SwitchResultCount,
        SwitchType as SwitchType,
        SwitchTypes as SwitchTypes,
        Test as Test,
    )
    from gpuopt.dialects.pdl_interp.ops.navigation import (
        Extract as Extract,
        GetAttribute as GetAttribute,
        GetAttributeType as GetAttributeType,
        GetDefiningOp as GetDefiningOp,
        GetOperand as GetOperand,
        GetOperands as GetOperands,
        GetResult as GetResult,
        GetResults as GetResults,
        GetUsers as GetUsers,
        GetValueType as GetValueType,
    )
    from gpuopt.dialects.pdl_interp.ops.rewriting import (
        ApplyRewrite as ApplyRewrite,
        CreateAttribute as CreateAttribute,
        CreateOperation as CreateOperation,
        CreateRange as CreateRange,
        CreateType as CreateType,
        CreateTypes as CreateTypes,
        Erase as Erase,
        Replace as Replace,
    )
else:
    __getattr__ = DIALECT.member

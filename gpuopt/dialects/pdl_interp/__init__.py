"""The pdl_interp dialect: the steps in which pdl's patterns are matched and applied. They are read and printed."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect("pdl_interp", __name__, ops=["ops"])

if TYPE_CHECKING:
    from gpuopt.dialects.pdl_interp.ops import (
        ApplyConstraint as ApplyConstraint,
        ApplyRewrite as ApplyRewrite,
        AreEqual as AreEqual,
        Branch as Branch,
        CheckAttribute as CheckAttribute,
        CheckOperandCount as CheckOperandCount,
        CheckOperationName as CheckOperationName,
        CheckResultCount as CheckResultCount,
        CheckType as CheckType,
        CheckTypes as CheckTypes,
        Continue as Continue,
        CreateAttribute as CreateAttribute,
        CreateOperation as CreateOperation,
        CreateRange as CreateRange,
        CreateType as CreateType,
        CreateTypes as CreateTypes,
        Erase as Erase,
        Extract as Extract,
        Finalize as Finalize,
        ForEach as ForEach,
        Func as Func,
        GetAttribute as GetAttribute,
        GetAttributeType as GetAttributeType,
        GetDefiningOp as GetDefiningOp,
        GetOperand as GetOperand,
        GetOperands as GetOperands,
        GetResult as GetResult,
        GetResults as GetResults,
        GetUsers as GetUsers,
        GetValueType as GetValueType,
        IsNotNull as IsNotNull,
        RecordMatch as RecordMatch,
        Replace as Replace,
        Switch as Switch,
        SwitchAttribute as SwitchAttribute,
        SwitchOperandCount as SwitchOperandCount,
        SwitchOperationName as SwitchOperationName,
        SwitchResultCount as SwitchResultCount,
        SwitchType as SwitchType,
        SwitchTypes as SwitchTypes,
        Test as Test,
    )
else:
    __getattr__ = DIALECT.member

"""Flang's fir dialect, as far as Flang emits it. Other ops pass through in generic form."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "fir",
    __name__,
    ops=[
        "ops.memory",
        "ops.variables",
        "ops.values",
        "ops.symbols",
        "ops.calls",
        "ops.shapes",
        "ops.boxes",
        "ops.addresses",
        "ops.control",
        "ops.selects",
        "ops.packing",
        "ops.recipes",
    ],
    types=["types.simple", "types.records"],
    attributes=["attributes"],
    folds=["folds"],
    partial=True,
)

if TYPE_CHECKING:
    from gpuopt.dialects.fir.attributes import (
        ClassIs as ClassIs,
        Interval as Interval,
        LowerBound as LowerBound,
        Point as Point,
        TypeGuard as TypeGuard,
        TypeIs as TypeIs,
        UpperBound as UpperBound,
        UseRename as UseRename,
    )
    from gpuopt.dialects.fir.ops.addresses import (
        ArrayCoor as ArrayCoor,
        Coordinate as Coordinate,
        FieldIndex as FieldIndex,
        LenParamIndex as LenParamIndex,
    )
    from gpuopt.dialects.fir.ops.boxes import (
        BoxAddr as BoxAddr,
        BoxCharLen as BoxCharLen,
        BoxDims as BoxDims,
        BoxEleSize as BoxEleSize,
        BoxIsAlloc as BoxIsAlloc,
        BoxIsArray as BoxIsArray,
        BoxIsPtr as BoxIsPtr,
        BoxOffset as BoxOffset,
        BoxProcHost as BoxProcHost,
        BoxRank as BoxRank,
        BoxTotalElements as BoxTotalElements,
        BoxTypeCode as BoxTypeCode,
        BoxTypeDesc as BoxTypeDesc,
        Embox as Embox,
        EmboxChar as EmboxChar,
        EmboxProc as EmboxProc,
        IsAssumedSize as IsAssumedSize,
        IsAssumedSizeExtent as IsAssumedSizeExtent,
        IsContiguousBox as IsContiguousBox,
        IsPresent as IsPresent,
        Rebox as Rebox,
        ReboxAssumedRank as ReboxAssumedRank,
        UnboxChar as UnboxChar,
    )
    from gpuopt.dialects.fir.ops.calls import Call as Call, Dispatch as Dispatch
    from gpuopt.dialects.fir.ops.control import (
        DoConcurrent as DoConcurrent,
        DoConcurrentLoop as DoConcurrentLoop,
        DoLoop as DoLoop,
        End as End,
        If as If,
        IterWhile as IterWhile,
        RegionResult as RegionResult,
        Unreachable as Unreachable,
    )
    from gpuopt.dialects.fir.ops.memory import (
        AddrOf as AddrOf,
        Alloca as Alloca,
        AllocMem as AllocMem,
        CharConvert as CharConvert,
        Copy as Copy,
        FreeMem as FreeMem,
        Load as Load,
        Prefetch as Prefetch,
        SaveResult as SaveResult,
        Store as Store,
    )
    from gpuopt.dialects.fir.ops.packing import PackArray as PackArray, UnpackArray as UnpackArray
    from gpuopt.dialects.fir.ops.recipes import (
        DeclareReduction as DeclareReduction,
        LocalitySpecifier as LocalitySpecifier,
        Yield as Yield,
    )
    from gpuopt.dialects.fir.ops.selects import (
        Select as Select,
        SelectCase as SelectCase,
        SelectRank as SelectRank,
        SelectType as SelectType,
    )
    from gpuopt.dialects.fir.ops.shapes import Shape as Shape, ShapeShift as ShapeShift, Shift as Shift, Slice as Slice
    from gpuopt.dialects.fir.ops.symbols import (
        DTComponent as DTComponent,
        DTEntry as DTEntry,
        Global as Global,
        HasValue as HasValue,
        TypeInfo as TypeInfo,
        UseStmt as UseStmt,
    )
    from gpuopt.dialects.fir.ops.values import (
        Absent as Absent,
        Addc as Addc,
        AssumedSizeExtent as AssumedSizeExtent,
        Cmpc as Cmpc,
        Convert as Convert,
        Divc as Divc,
        ExtractValue as ExtractValue,
        InsertOnRange as InsertOnRange,
        InsertValue as InsertValue,
        Mulc as Mulc,
        Negc as Negc,
        NoReassoc as NoReassoc,
        StringLit as StringLit,
        Subc as Subc,
        TypeDesc as TypeDesc,
        Undef as Undef,
        VolatileCast as VolatileCast,
        Zero as Zero,
    )
    from gpuopt.dialects.fir.ops.variables import Declare as Declare, DummyScope as DummyScope, Variable as Variable
    from gpuopt.dialects.fir.types.records import RecordType as RecordType
    from gpuopt.dialects.fir.types.simple import (
        BoxCharType as BoxCharType,
        BoxProcType as BoxProcType,
        BoxType as BoxType,
        CharacterType as CharacterType,
        ClassType as ClassType,
        DummyScopeType as DummyScopeType,
        FieldType as FieldType,
        HeapType as HeapType,
        IntType as IntType,
        LenType as LenType,
        LLVMPointerType as LLVMPointerType,
        LogicalType as LogicalType,
        PointerType as PointerType,
        ReferenceType as ReferenceType,
        SequenceType as SequenceType,
        ShapeShiftType as ShapeShiftType,
        ShapeType as ShapeType,
        ShiftType as ShiftType,
        SliceType as SliceType,
        TypeDescType as TypeDescType,
        UnsignedType as UnsignedType,
        VectorType as VectorType,
        Wrapper as Wrapper,
    )
else:
    __getattr__ = DIALECT.member

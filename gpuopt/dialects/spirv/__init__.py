"""The spirv dialect, as far as compute kernels need it. Its images, matrices and graphics pass through."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "spirv",
    __name__,
    ops=[
        "ops.structure",
        "ops.memory",
        "ops.arithmetic",
        "ops.comparisons",
        "ops.casts",
        "ops.composites",
        "ops.control",
        "ops.atomics",
        "ops.groups",
        "ops.extended",
        "ops.dot_products",
        "ops.matrices",
        "ops.instructions",
    ],
    types=["types"],
    attributes=["attributes.records", "attributes.enums"],
    folds=["folds"],
    materialize="folds.materialize",
    verify_attribute="checks.verify_attribute",
    partial=True,
)

if TYPE_CHECKING:
    from gpuopt.dialects.spirv.attributes.records import (
        ENTRY_POINT_ABI as ENTRY_POINT_ABI,
        INTERFACE_VAR_ABI as INTERFACE_VAR_ABI,
        TARGET_ENV as TARGET_ENV,
        VCE as VCE,
        EntryPointABI as EntryPointABI,
        InterfaceVarABI as InterfaceVarABI,
        Linkage as Linkage,
        ResourceLimits as ResourceLimits,
        TargetEnv as TargetEnv,
        given_target as given_target,
    )
    from gpuopt.dialects.spirv.ops.arithmetic import (
        BitCount as BitCount,
        BitwiseAnd as BitwiseAnd,
        BitwiseOr as BitwiseOr,
        BitwiseXor as BitwiseXor,
        Dot as Dot,
        FAdd as FAdd,
        FMod as FMod,
        FMul as FMul,
        FNegate as FNegate,
        FSub as FSub,
        IAdd as IAdd,
        IMul as IMul,
        ISub as ISub,
        Not as Not,
        SDiv as SDiv,
        ShiftLeftLogical as ShiftLeftLogical,
        ShiftRightArithmetic as ShiftRightArithmetic,
        ShiftRightLogical as ShiftRightLogical,
        SNegate as SNegate,
        UDiv as UDiv,
        UMod as UMod,
    )
    from gpuopt.dialects.spirv.ops.atomics import ORDERINGS as ORDERINGS, Atomic as Atomic
    from gpuopt.dialects.spirv.ops.casts import (
        Bitcast as Bitcast,
        ConvertPtrToU as ConvertPtrToU,
        FConvert as FConvert,
        GenericCastToPtr as GenericCastToPtr,
        GenericCastToPtrExplicit as GenericCastToPtrExplicit,
        PtrCastToGeneric as PtrCastToGeneric,
        UConvert as UConvert,
    )
    from gpuopt.dialects.spirv.ops.comparisons import (
        IEqual as IEqual,
        INotEqual as INotEqual,
        IsInf as IsInf,
        IsNan as IsNan,
        LogicalAnd as LogicalAnd,
        LogicalNot as LogicalNot,
        LogicalNotEqual as LogicalNotEqual,
        LogicalOr as LogicalOr,
        Select as Select,
    )
    from gpuopt.dialects.spirv.ops.composites import (
        CompositeConstruct as CompositeConstruct,
        CompositeExtract as CompositeExtract,
        CompositeInsert as CompositeInsert,
        Constant as Constant,
        Undef as Undef,
        VectorExtractDynamic as VectorExtractDynamic,
        VectorInsertDynamic as VectorInsertDynamic,
        VectorShuffle as VectorShuffle,
    )
    from gpuopt.dialects.spirv.ops.control import (
        Branch as Branch,
        BranchConditional as BranchConditional,
        Construct as Construct,
        Loop as Loop,
        Merge as Merge,
        Return as Return,
        ReturnValue as ReturnValue,
        Selection as Selection,
        Switch as Switch,
    )
    from gpuopt.dialects.spirv.ops.extended import CLPrintf as CLPrintf, DebugPrintf as DebugPrintf
    from gpuopt.dialects.spirv.ops.groups import ControlBarrier as ControlBarrier, MemoryBarrier as MemoryBarrier
    from gpuopt.dialects.spirv.ops.instructions import Instruction as Instruction, named as named
    from gpuopt.dialects.spirv.ops.matrices import (
        MatrixLoad as MatrixLoad,
        MatrixMulAdd as MatrixMulAdd,
        MatrixStore as MatrixStore,
        MatrixTimesScalar as MatrixTimesScalar,
    )
    from gpuopt.dialects.spirv.ops.memory import (
        AccessChain as AccessChain,
        ArrayLength as ArrayLength,
        CopyMemory as CopyMemory,
        InBoundsPtrAccessChain as InBoundsPtrAccessChain,
        Load as Load,
        PtrAccessChain as PtrAccessChain,
        Store as Store,
        Variable as Variable,
        pointer_of as pointer_of,
    )
    from gpuopt.dialects.spirv.ops.structure import (
        AddressOf as AddressOf,
        EntryPoint as EntryPoint,
        ExecutionMode as ExecutionMode,
        Func as Func,
        FunctionCall as FunctionCall,
        GlobalVariable as GlobalVariable,
        Module as Module,
        ReferenceOf as ReferenceOf,
        SpecConstant as SpecConstant,
        SpecConstantComposite as SpecConstantComposite,
    )
    from gpuopt.dialects.spirv.types import (
        ANY_TYPE as ANY_TYPE,
        INTEGERS as INTEGERS,
        SCALAR as SCALAR,
        VECTOR as VECTOR,
        ArrayType as ArrayType,
        CooperativeMatrixType as CooperativeMatrixType,
        PointerType as PointerType,
        RuntimeArrayType as RuntimeArrayType,
        StructType as StructType,
        is_unmodelled as is_unmodelled,
        member_count as member_count,
        member_type as member_type,
    )
else:
    __getattr__ = DIALECT.member

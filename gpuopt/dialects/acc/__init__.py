"""The acc dialect: OpenACC's directives, which say what runs on an accelerator and which data it needs."""

from typing import TYPE_CHECKING

from gpuopt.ir import Dialect

DIALECT = Dialect(
    "acc",
    __name__,
    ops=["ops.data", "ops.constructs", "ops.loops", "ops.directives", "ops.symbols", "ops.atomics"],
    types=["types"],
    attributes=["attributes"],
    patterns=["patterns"],
)

if TYPE_CHECKING:
    from gpuopt.dialects.acc.ops.atomics import (
        AtomicCapture as AtomicCapture,
        AtomicRead as AtomicRead,
        AtomicUpdate as AtomicUpdate,
        AtomicWrite as AtomicWrite,
    )
    from gpuopt.dialects.acc.ops.constructs import (
        Compute as Compute,
        Data as Data,
        Declare as Declare,
        HostData as HostData,
        KernelEnvironment as KernelEnvironment,
        Kernels as Kernels,
        Parallel as Parallel,
        Queued as Queued,
        Serial as Serial,
        Terminator as Terminator,
        WithData as WithData,
        Yield as Yield,
    )
    from gpuopt.dialects.acc.ops.data import (
        Attach as Attach,
        Bounds as Bounds,
        Cache as Cache,
        Copyin as Copyin,
        Copyout as Copyout,
        Create as Create,
        DataClause as DataClause,
        DataEntry as DataEntry,
        DataExit as DataExit,
        DeclareDeviceResident as DeclareDeviceResident,
        DeclareLink as DeclareLink,
        Delete as Delete,
        Detach as Detach,
        DevicePtr as DevicePtr,
        Firstprivate as Firstprivate,
        FirstprivateMap as FirstprivateMap,
        GetDevicePtr as GetDevicePtr,
        GetExtent as GetExtent,
        GetLowerbound as GetLowerbound,
        GetStride as GetStride,
        GetUpperbound as GetUpperbound,
        NoCreate as NoCreate,
        Present as Present,
        Private as Private,
        Reduction as Reduction,
        UpdateDevice as UpdateDevice,
        UpdateHost as UpdateHost,
        UseDevice as UseDevice,
        WithRecipe as WithRecipe,
    )
    from gpuopt.dialects.acc.ops.directives import (
        DeclareEnter as DeclareEnter,
        DeclareExit as DeclareExit,
        EnterData as EnterData,
        ExitData as ExitData,
        Init as Init,
        Set as Set,
        Shutdown as Shutdown,
        Transfer as Transfer,
        Update as Update,
        Wait as Wait,
    )
    from gpuopt.dialects.acc.ops.loops import Loop as Loop
    from gpuopt.dialects.acc.ops.symbols import (
        FirstprivateRecipe as FirstprivateRecipe,
        GlobalConstructor as GlobalConstructor,
        GlobalDestructor as GlobalDestructor,
        PrivateRecipe as PrivateRecipe,
        Recipe as Recipe,
        ReductionRecipe as ReductionRecipe,
        Routine as Routine,
    )
    from gpuopt.dialects.acc.types import BoundsType as BoundsType, DeclareToken as DeclareToken
else:
    __getattr__ = DIALECT.member

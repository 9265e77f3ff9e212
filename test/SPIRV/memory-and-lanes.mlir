// RUN: gpuopt %s -convert-gpu-to-spirv | FileCheck %s

#abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>
module attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.3, [Shader, GroupNonUniformRotateKHR], [SPV_KHR_storage_buffer_storage_class]>,
    #spirv.resource_limits<subgroup_size = 32>>} {
gpu.module @m {
  // CHECK-LABEL: @atomic(
  // CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]: {{[^%]*}}, %[[X:[^:]*]]:
  // CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: spirv.Constant 0 : i32
  // CHECK-NEXT: spirv.Constant 1 : i32
  // CHECK-NEXT: %[[ACCESSCHAIN:.*]] = spirv.AccessChain %[[M]][%[[C0]], %[[I]]] : !spirv.ptr<!spirv.struct<(!spirv.array<4 x i32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
  // CHECK-NEXT: spirv.AtomicSMax <Device> <AcquireRelease> %[[ACCESSCHAIN]], %[[X]] : !spirv.ptr<i32, StorageBuffer>
  // CHECK-NEXT: spirv.Return
  gpu.func @atomic(%m: memref<4xi32>, %i: index, %x: i32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = memref.atomic_rmw maxs %x, %m[%i] : (i32, memref<4xi32>) -> i32
    gpu.return
  }

  // CHECK-LABEL: @byte_of_a_word(
  // CHECK-SAME: %[[M:[^:]*]]: {{[^%]*}}, %[[I:[^:]*]]:
  // CHECK-NEXT: %[[C0:.*]] = spirv.Constant 0 : i32
  // CHECK-NEXT: spirv.Constant 0 : i32
  // CHECK-NEXT: spirv.Constant 1 : i32
  // CHECK-NEXT: %[[C4:.*]] = spirv.Constant 4 : i32
  // CHECK-NEXT: %[[SDIV:.*]] = spirv.SDiv %[[I]], %[[C4]] : i32
  // CHECK-NEXT: %[[ACCESSCHAIN:.*]] = spirv.AccessChain %[[M]][%[[C0]], %[[SDIV]]] : !spirv.ptr<!spirv.struct<(!spirv.array<2 x i32, stride=4> [0])>, StorageBuffer>, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
  // CHECK-NEXT: %[[LOAD:.*]] = spirv.Load "StorageBuffer" %[[ACCESSCHAIN]] : i32
  // CHECK-NEXT: %[[C4_2:.*]] = spirv.Constant 4 : i32
  // CHECK-NEXT: %[[C8:.*]] = spirv.Constant 8 : i32
  // CHECK-NEXT: %[[UMOD:.*]] = spirv.UMod %[[I]], %[[C4_2]] : i32
  // CHECK-NEXT: %[[IMUL:.*]] = spirv.IMul %[[UMOD]], %[[C8]] : i32
  // CHECK-NEXT: %[[SHIFTRIGHTARITHMETIC:.*]] = spirv.ShiftRightArithmetic %[[LOAD]], %[[IMUL]] : i32, i32
  // CHECK-NEXT: %[[C255:.*]] = spirv.Constant 255 : i32
  // CHECK-NEXT: %[[BITWISEAND:.*]] = spirv.BitwiseAnd %[[SHIFTRIGHTARITHMETIC]], %[[C255]] : i32
  // CHECK-NEXT: %[[C24:.*]] = spirv.Constant 24 : i32
  // CHECK-NEXT: %[[SHIFTLEFTLOGICAL:.*]] = spirv.ShiftLeftLogical %[[BITWISEAND]], %[[C24]] : i32, i32
  // CHECK-NEXT: spirv.ShiftRightArithmetic %[[SHIFTLEFTLOGICAL]], %[[C24]] : i32, i32
  // CHECK-NEXT: spirv.Return
  gpu.func @byte_of_a_word(%m: memref<8xi8>, %i: index) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = memref.load %m[%i] : memref<8xi8>
    gpu.return
  }

  // CHECK-LABEL: @rotation(
  // CHECK-SAME: %[[X:[^:]*]]:
  // CHECK-NEXT: %[[C3:.*]] = spirv.Constant 3 : i32
  // CHECK-NEXT: %[[C32:.*]] = spirv.Constant 32 : i32
  // CHECK-NEXT: spirv.GroupNonUniformRotateKHR <Subgroup> %[[X]], %[[C3]], cluster_size(%[[C32]]) : f32, i32, i32 -> f32
  // CHECK-NEXT: spirv.Constant true
  // CHECK-NEXT: spirv.Return
  gpu.func @rotation(%x: f32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0:2 = gpu.rotate %x, 3, 32 : f32
    gpu.return
  }

  // CHECK-LABEL: @doubling(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[LIMIT:[^:]*]]:
  // CHECK-NEXT: %[[VARIABLE:.*]] = spirv.Variable : !spirv.ptr<i32, Function>
  // CHECK-NEXT: spirv.mlir.loop {
  // CHECK-NEXT: spirv.Branch ^bb1(%[[X]] : i32)
  // CHECK-NEXT: ^bb1(%[[ARG:[^ ]*]]: i32):
  // CHECK-NEXT: %[[SLESSTHAN:.*]] = spirv.SLessThan %[[ARG]], %[[LIMIT]] : i32
  // CHECK-NEXT: spirv.Store "Function" %[[VARIABLE]], %[[ARG]] : i32
  // CHECK-NEXT: spirv.BranchConditional %[[SLESSTHAN]], ^bb2(%[[ARG]] : i32), ^bb3
  // CHECK-NEXT: ^bb2(%[[ARG_2:[^ ]*]]: i32):
  // CHECK-NEXT: %[[IADD:.*]] = spirv.IAdd %[[ARG_2]], %[[ARG_2]] : i32
  // CHECK-NEXT: spirv.Branch ^bb1(%[[IADD]] : i32)
  // CHECK-NEXT: ^bb3:
  // CHECK-NEXT: spirv.mlir.merge
  // CHECK-NEXT: }
  // CHECK-NEXT: spirv.Load "Function" %[[VARIABLE]] : i32
  // CHECK-NEXT: spirv.Return
  gpu.func @doubling(%x: i32, %limit: i32) kernel attributes {spirv.entry_point_abi = #abi} {
    %0 = scf.while (%a = %x) : (i32) -> i32 {
      %below = arith.cmpi slt, %a, %limit : i32
      scf.condition(%below) %a : i32
    } do {
    ^bb0(%b: i32):
      %1 = arith.addi %b, %b : i32
      scf.yield %1 : i32
    }
    gpu.return
  }
}
}

// RUN: gpuopt %s -spirv-attach-target='caps=Kernel,Addresses,Int8,Int64,Groups client_api=OpenCL' \
// RUN:   -convert-gpu-to-spirv=use-64bit-index | FileCheck %s

// CHECK: gpu.module @m [#spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses, Int8, Int64, Groups], []>, api=OpenCL,
// CHECK-NEXT: spirv.module @__spv__m Physical64 OpenCL
gpu.module @m {
  // CHECK: spirv.SpecConstantComposite @printfMsg0_scc (@printfMsg0_sc0, @printfMsg0_sc1, @printfMsg0_sc2)
  // CHECK: spirv.func @k(%[[DATA:.*]]: !spirv.ptr<i32, CrossWorkgroup>)
  gpu.func @k(%data: memref<?xi32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %zero = arith.constant 0 : i32
    // CHECK: %[[RESULT:.*]] = spirv.Variable : !spirv.ptr<i32, Function>
    // CHECK-NEXT: spirv.mlir.loop {
    // CHECK: ^bb1(%[[I:.*]]: i64, %[[SO_FAR:.*]]: i32):
    %largest = scf.for %i = %c0 to %c4 step %c1 iter_args(%so_far = %zero) -> i32 {
      // CHECK: spirv.PtrAccessChain %[[DATA]][%[[I]]]
      %x = memref.load %data[%i] : memref<?xi32>
      // CHECK: %[[NEXT:.*]] = spirv.CL.s_max %[[SO_FAR]]
      // CHECK-NEXT: spirv.Store "Function" %[[RESULT]], %[[NEXT]]
      %next = arith.maxsi %so_far, %x : i32
      scf.yield %next : i32
    }
    // CHECK: %[[ALL:.*]] = spirv.GroupIAdd <Workgroup> <Reduce>
    %all = gpu.all_reduce add %largest uniform {} : (i32) -> i32
    // CHECK: spirv.CL.printf %{{.*}} %[[ALL]]
    gpu.printf "%d", %all : i32
    gpu.return
  }
  // CHECK: func.func @k(%{{.*}}: memref<?xi32>) attributes {gpu.kernel} {
  // CHECK-NEXT: return
}

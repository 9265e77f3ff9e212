// RUN: gpuopt-translate %s --mlir-to-llvmir | FileCheck %s

// CHECK: %"node" = type { i32, ptr }
// CHECK: @"odd\22name\0A" = internal constant [3 x i8] c"\22\\\00"
llvm.mlir.global internal constant @"odd\"name\n"("\"\\\00")
// CHECK: @outside = external thread_local global i32
llvm.mlir.global thread_local @outside() : i32
// CHECK: @table = constant [2 x [2 x float]] {{.*}}float 0x3FB99999A0000000], [2 x float] [float 0x7FF8000020000000, float -0.0
llvm.mlir.global constant @table(dense<[[1.0, 0.1], [0x7FC00001, -0.0]]> : tensor<2x2xf32>) : !llvm.array<2 x array<2 x f32>>
// CHECK: @blank = addrspace(1) global [100000 x i64] zeroinitializer, align 64
llvm.mlir.global @blank(dense<0> : tensor<100000xi64>) {addr_space = 1 : i32, alignment = 64} : !llvm.array<100000 x i64>
// CHECK: @sparse = global [3 x i16] [i16 0, i16 0, i16 -7]
llvm.mlir.global @sparse(sparse<[[2]], [-7]> : tensor<3xi16>) : !llvm.array<3 x i16>
// CHECK: @head = global %"node" { i32 0, ptr getelementptr inbounds nuw (i8, ptr @table, i64 12) }
llvm.mlir.global @head() : !llvm.struct<"node", (i32, ptr)> {
  %zero = llvm.mlir.zero : !llvm.struct<"node", (i32, ptr)>
  %table = llvm.mlir.addressof @table : !llvm.ptr
  %last = llvm.getelementptr %table[3] : (!llvm.ptr) -> !llvm.ptr, f32
  %node = llvm.insertvalue %last, %zero[1] : !llvm.struct<"node", (i32, ptr)>
  llvm.return %node : !llvm.struct<"node", (i32, ptr)>
}

// CHECK: declare i32 @printf(ptr noundef, ...)
llvm.func @printf(!llvm.ptr {llvm.noundef}, ...) -> i32

// CHECK: define internal fastcc zeroext i8 @count(ptr align 8 noalias [[P:%v[0-9]+]], i8 {{.*}}) noinline cold "key"="value"
// CHECK: call i32 (ptr, ...) @printf(ptr [[P]], i64 48)
// CHECK: switch i8
// CHECK-NEXT: i8 -1, label
llvm.func internal fastcc @count(%p: !llvm.ptr {llvm.noalias, llvm.align = 8}, %n: i8) -> (i8 {llvm.zeroext})
    attributes {no_inline, passthrough = ["cold", ["key", "value"]]} {
  %null = llvm.mlir.zero : !llvm.ptr
  %end = llvm.getelementptr %null[6] : (!llvm.ptr) -> !llvm.ptr, f64
  %size = llvm.ptrtoint %end : !llvm.ptr to i64
  %printed = llvm.call @printf(%p, %size) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i64) -> i32
  %old = llvm.atomicrmw _or %p, %n syncscope("agent") acq_rel : !llvm.ptr, i8
  %pair = llvm.cmpxchg weak %p, %old, %n acq_rel monotonic : !llvm.ptr, i8
  %seen = llvm.load volatile %p atomic acquire {alignment = 1} : !llvm.ptr -> i8
  llvm.switch %seen : i8, ^end(%n : i8) [-1: ^other]
^other:
  %code = llvm.inline_asm has_side_effects "mov $0, $1", "=r,r" %n : (i8) -> i8
  llvm.br ^end(%code : i8)
^end(%r: i8):
  llvm.return %r : i8
}

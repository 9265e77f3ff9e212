// The llvm dialect's rarer ops. llvm.out is what they print once LLVM has compiled them.
llvm.func @printI64(i64)
llvm.func @printF32(f32)
llvm.func @printNewline()
llvm.func @cbrtf(f32) -> f32
llvm.func @printf(!llvm.ptr, ...) -> i32
llvm.mlir.global internal constant @format("%5d|%-8.2f|%.3s\0A\00")
llvm.mlir.global internal @record() : !llvm.struct<(i8, array<3 x i32>, ptr)> {
  %zero = llvm.mlir.zero : !llvm.struct<(i8, array<3 x i32>, ptr)>
  %numbers = llvm.mlir.constant(dense<[7, 8, 9]> : tensor<3xi32>) : !llvm.array<3 x i32>
  %function = llvm.mlir.addressof @show : !llvm.ptr
  %some = llvm.insertvalue %numbers, %zero[1] : !llvm.struct<(i8, array<3 x i32>, ptr)>
  %all = llvm.insertvalue %function, %some[2] : !llvm.struct<(i8, array<3 x i32>, ptr)>
  llvm.return %all : !llvm.struct<(i8, array<3 x i32>, ptr)>
}
llvm.func @show(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @show_f32(%x: f32) {
  llvm.call @printF32(%x) : (f32) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
llvm.func @show_i1(%x: i1) {
  %wide = llvm.sext %x : i1 to i64
  llvm.call @show(%wide) : (i64) -> ()
  llvm.return
}
llvm.func @show_i32(%x: i32) {
  %wide = llvm.sext %x : i32 to i64
  llvm.call @show(%wide) : (i64) -> ()
  llvm.return
}
llvm.func @show_vector(%x: vector<4xi32>) {
  %c0 = llvm.mlir.constant(0 : i32) : i32
  %e0 = llvm.extractelement %x[%c0 : i32] : vector<4xi32>
  llvm.call @show_i32(%e0) : (i32) -> ()
  %c1 = llvm.mlir.constant(1 : i32) : i32
  %e1 = llvm.extractelement %x[%c1 : i32] : vector<4xi32>
  llvm.call @show_i32(%e1) : (i32) -> ()
  %c2 = llvm.mlir.constant(2 : i32) : i32
  %e2 = llvm.extractelement %x[%c2 : i32] : vector<4xi32>
  llvm.call @show_i32(%e2) : (i32) -> ()
  %c3 = llvm.mlir.constant(3 : i32) : i32
  %e3 = llvm.extractelement %x[%c3 : i32] : vector<4xi32>
  llvm.call @show_i32(%e3) : (i32) -> ()
  llvm.return
}
llvm.func @main() {
  %big = llvm.mlir.constant(2000000040 : i32) : i32
  %minus = llvm.mlir.constant(-500000007 : i32) : i32
  %three = llvm.mlir.constant(3 : i32) : i32
  %x = llvm.mlir.constant(-2.5 : f32) : f32
  %v = llvm.mlir.constant(dense<[4, -3, 9, 2]> : vector<4xi32>) : vector<4xi32>
  %mask = llvm.mlir.constant(dense<[true, false, true, true]> : vector<4xi1>) : vector<4xi1>
  %v1 = llvm.intr.sadd.sat(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v1) : (i32) -> ()
  %v2 = llvm.intr.uadd.sat(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v2) : (i32) -> ()
  %v3 = llvm.intr.ssub.sat(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v3) : (i32) -> ()
  %v4 = llvm.intr.usub.sat(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v4) : (i32) -> ()
  %v5 = llvm.intr.smax(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v5) : (i32) -> ()
  %v6 = llvm.intr.umin(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v6) : (i32) -> ()
  %v7 = llvm.intr.sshl.sat(%big, %three) : (i32, i32) -> i32
  llvm.call @show_i32(%v7) : (i32) -> ()
  %v8 = llvm.intr.ushl.sat(%big, %three) : (i32, i32) -> i32
  llvm.call @show_i32(%v8) : (i32) -> ()
  %v9 = llvm.intr.fshl(%big, %minus, %three) : (i32, i32, i32) -> i32
  llvm.call @show_i32(%v9) : (i32) -> ()
  %v10 = llvm.intr.fshr(%big, %minus, %three) : (i32, i32, i32) -> i32
  llvm.call @show_i32(%v10) : (i32) -> ()
  %v11 = llvm.intr.bitreverse(%big) : (i32) -> i32
  llvm.call @show_i32(%v11) : (i32) -> ()
  %v12 = llvm.intr.bswap(%big) : (i32) -> i32
  llvm.call @show_i32(%v12) : (i32) -> ()
  %v13 = llvm.intr.ctpop(%big) : (i32) -> i32
  llvm.call @show_i32(%v13) : (i32) -> ()
  %v14 = llvm.intr.scmp(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v14) : (i32) -> ()
  %v15 = llvm.intr.ucmp(%big, %minus) : (i32, i32) -> i32
  llvm.call @show_i32(%v15) : (i32) -> ()
  %v16 = "llvm.intr.abs"(%minus) <{is_int_min_poison = false}> : (i32) -> i32
  llvm.call @show_i32(%v16) : (i32) -> ()
  %v17 = "llvm.intr.ctlz"(%big) <{is_zero_poison = true}> : (i32) -> i32
  llvm.call @show_i32(%v17) : (i32) -> ()
  %v18 = "llvm.intr.cttz"(%big) <{is_zero_poison = true}> : (i32) -> i32
  llvm.call @show_i32(%v18) : (i32) -> ()
  %v19 = "llvm.intr.sadd.with.overflow"(%big, %minus) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %v20 = llvm.extractvalue %v19[1] : !llvm.struct<(i32, i1)>
  llvm.call @show_i1(%v20) : (i1) -> ()
  %v21 = "llvm.intr.usub.with.overflow"(%big, %minus) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %v22 = llvm.extractvalue %v21[1] : !llvm.struct<(i32, i1)>
  llvm.call @show_i1(%v22) : (i1) -> ()
  %v23 = "llvm.intr.smul.with.overflow"(%big, %minus) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %v24 = llvm.extractvalue %v23[1] : !llvm.struct<(i32, i1)>
  llvm.call @show_i1(%v24) : (i1) -> ()
  %v25 = "llvm.intr.umul.with.overflow"(%big, %minus) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %v26 = llvm.extractvalue %v25[1] : !llvm.struct<(i32, i1)>
  llvm.call @show_i1(%v26) : (i1) -> ()
  %v27 = llvm.sdiv %minus, %three : i32
  llvm.call @show_i32(%v27) : (i32) -> ()
  %v28 = llvm.udiv %minus, %three : i32
  llvm.call @show_i32(%v28) : (i32) -> ()
  %v29 = llvm.srem %minus, %three : i32
  llvm.call @show_i32(%v29) : (i32) -> ()
  %v30 = llvm.urem %minus, %three : i32
  llvm.call @show_i32(%v30) : (i32) -> ()
  %v31 = llvm.ashr %minus, %three : i32
  llvm.call @show_i32(%v31) : (i32) -> ()
  %v32 = llvm.lshr %minus, %three : i32
  llvm.call @show_i32(%v32) : (i32) -> ()
  %v33 = llvm.intr.lround(%x) : (f32) -> i64
  llvm.call @show(%v33) : (i64) -> ()
  %v34 = llvm.intr.lrint(%x) : (f32) -> i64
  llvm.call @show(%v34) : (i64) -> ()
  %v35 = llvm.intr.rint(%x) : (f32) -> f32
  llvm.call @show_f32(%v35) : (f32) -> ()
  %v36 = llvm.intr.round(%x) : (f32) -> f32
  llvm.call @show_f32(%v36) : (f32) -> ()
  %v37 = llvm.intr.floor(%x) : (f32) -> f32
  llvm.call @show_f32(%v37) : (f32) -> ()
  %v38 = llvm.intr.exp10(%x) : (f32) -> f32
  llvm.call @show_f32(%v38) : (f32) -> ()
  %v39 = llvm.intr.fabs(%x) : (f32) -> f32
  llvm.call @show_f32(%v39) : (f32) -> ()
  %v40 = llvm.intr.ldexp(%x, %three) : (f32, i32) -> f32
  llvm.call @show_f32(%v40) : (f32) -> ()
  %v41 = llvm.intr.powi(%x, %three) : (f32, i32) -> f32
  llvm.call @show_f32(%v41) : (f32) -> ()
  %v42 = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f32, i32)>
  %v43 = llvm.extractvalue %v42[1] : !llvm.struct<(f32, i32)>
  llvm.call @show_i32(%v43) : (i32) -> ()
  %v44 = "llvm.intr.is.fpclass"(%x) <{bit = 8 : i32}> : (f32) -> i1
  llvm.call @show_i1(%v44) : (i1) -> ()
  %v45 = "llvm.intr.is.fpclass"(%x) <{bit = 256 : i32}> : (f32) -> i1
  llvm.call @show_i1(%v45) : (i1) -> ()
  %v46 = llvm.call @cbrtf(%x) : (f32) -> f32
  llvm.call @show_f32(%v46) : (f32) -> ()
  %v47 = llvm.sext %minus : i32 to i128
  %v48 = llvm.mlir.constant(1180591620717411303424 : i128) : i128
  %v49 = llvm.mul %v47, %v48 : i128
  %v50 = llvm.bitcast %v49 : i128 to vector<4xi32>
  llvm.call @show_vector(%v50) : (vector<4xi32>) -> ()
  %v51 = "llvm.intr.vector.reduce.add"(%v) : (vector<4xi32>) -> i32
  llvm.call @show_i32(%v51) : (i32) -> ()
  %v52 = "llvm.intr.vector.reduce.mul"(%v) : (vector<4xi32>) -> i32
  llvm.call @show_i32(%v52) : (i32) -> ()
  %v53 = "llvm.intr.vector.reduce.xor"(%v) : (vector<4xi32>) -> i32
  llvm.call @show_i32(%v53) : (i32) -> ()
  %v54 = "llvm.intr.vector.reduce.smax"(%v) : (vector<4xi32>) -> i32
  llvm.call @show_i32(%v54) : (i32) -> ()
  %v55 = "llvm.intr.vector.reduce.umax"(%v) : (vector<4xi32>) -> i32
  llvm.call @show_i32(%v55) : (i32) -> ()
  %v56 = "llvm.intr.vp.reduce.add"(%three, %v, %mask, %three) : (i32, vector<4xi32>, vector<4xi1>, i32) -> i32
  llvm.call @show_i32(%v56) : (i32) -> ()
  %v57 = llvm.shufflevector %v, %v [7, 0, 5, 5] : vector<4xi32>
  llvm.call @show_vector(%v57) : (vector<4xi32>) -> ()
  %v60 = llvm.bitcast %mask : vector<4xi1> to i4
  %v61 = llvm.zext %v60 : i4 to i32
  llvm.call @show_i32(%v61) : (i32) -> ()
  %room = llvm.alloca %three x vector<4xi32> : (i32) -> !llvm.ptr
  %byte = llvm.mlir.constant(1 : i8) : i8
  %size = llvm.mlir.constant(48 : i64) : i64
  "llvm.intr.memset"(%room, %byte, %size) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  llvm.intr.masked.store %v, %room, %mask {alignment = 4 : i32} : vector<4xi32>, vector<4xi1> into !llvm.ptr
  %v62 = llvm.load %room : !llvm.ptr -> vector<4xi32>
  llvm.call @show_vector(%v62) : (vector<4xi32>) -> ()
  "llvm.intr.masked.compressstore"(%v, %room, %mask) : (vector<4xi32>, !llvm.ptr, vector<4xi1>) -> ()
  %v63 = "llvm.intr.masked.expandload"(%room, %mask, %v) : (!llvm.ptr, vector<4xi1>, vector<4xi32>) -> vector<4xi32>
  llvm.call @show_vector(%v63) : (vector<4xi32>) -> ()
  %v64 = llvm.mlir.addressof @record : !llvm.ptr
  %v65 = llvm.getelementptr %v64[0, 1, 2] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, array<3 x i32>, ptr)>
  %v66 = llvm.load %v65 : !llvm.ptr -> i32
  llvm.call @show_i32(%v66) : (i32) -> ()
  %v67 = llvm.load %v64 : !llvm.ptr -> !llvm.struct<(i8, array<3 x i32>, ptr)>
  %v68 = llvm.extractvalue %v67[2] : !llvm.struct<(i8, array<3 x i32>, ptr)>
  llvm.call %v68(%size) : !llvm.ptr, (i64) -> ()
  %v69 = llvm.getelementptr %room[1] : (!llvm.ptr) -> !llvm.ptr, i8
  %v70 = llvm.load %v69 {alignment = 1 : i64} : !llvm.ptr -> i32
  llvm.call @show_i32(%v70) : (i32) -> ()
  %v71 = llvm.atomicrmw nand %room, %three seq_cst : !llvm.ptr, i32
  llvm.call @show_i32(%v71) : (i32) -> ()
  %v72 = llvm.atomicrmw umax %room, %three seq_cst : !llvm.ptr, i32
  llvm.call @show_i32(%v72) : (i32) -> ()
  %v73 = llvm.atomicrmw udec_wrap %room, %three seq_cst : !llvm.ptr, i32
  llvm.call @show_i32(%v73) : (i32) -> ()
  %v74 = llvm.atomicrmw xchg %room, %three seq_cst : !llvm.ptr, i32
  llvm.call @show_i32(%v74) : (i32) -> ()
  %v75 = llvm.mlir.addressof @format : !llvm.ptr
  %v76 = llvm.fpext %x : f32 to f64
  %v77 = llvm.call @printf(%v75, %minus, %v76, %v75) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64, !llvm.ptr) -> i32
  llvm.return
}

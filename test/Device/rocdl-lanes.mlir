// RUN: gpuopt %s -convert-gpu-to-rocdl=chipset=gfx950 | FileCheck %s

gpu.module @m {
  // CHECK-LABEL: @broadcasts(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[LANE:[^:]*]]:
  // CHECK-NEXT: %[[READFIRSTLANE:.*]] = rocdl.readfirstlane %[[X]] : f32
  // CHECK-NEXT: %[[READLANE:.*]] = rocdl.readlane %[[X]], %[[LANE]] : (f32, i32) -> f32
  // CHECK-NEXT: %[[POISON:.*]] = llvm.mlir.poison : !llvm.struct<(f32, f32)>
  // CHECK-NEXT: %[[INSERTVALUE:.*]] = llvm.insertvalue %[[READFIRSTLANE]], %[[POISON]][0] : !llvm.struct<(f32, f32)>
  // CHECK-NEXT: %[[INSERTVALUE_2:.*]] = llvm.insertvalue %[[READLANE]], %[[INSERTVALUE]][1] : !llvm.struct<(f32, f32)>
  // CHECK-NEXT: llvm.return %[[INSERTVALUE_2]]
  func.func @broadcasts(%x: f32, %lane: i32) -> (f32, f32) {
    %0 = gpu.subgroup_broadcast %x, first_active_lane : f32
    %1 = gpu.subgroup_broadcast %x, specific_lane %lane : f32
    return %0, %1 : f32, f32
  }

  // CHECK-LABEL: @clamp_is_the_median(
  // CHECK-SAME: %[[X:[^:]*]]: {{[^%]*}}, %[[LOW:[^:]*]]: {{[^%]*}}, %[[HIGH:[^:]*]]:
  // CHECK-NEXT: %[[FMED3:.*]] = rocdl.fmed3 %[[X]], %[[LOW]], %[[HIGH]] : f32
  // CHECK-NEXT: llvm.return %[[FMED3]]
  func.func @clamp_is_the_median(%x: f32, %low: f32, %high: f32) -> f32 {
    %0 = math.clampf %x to [%low, %high] : f32
    return %0 : f32
  }
}

// RUN: gpuopt %s -tosa-to-arith="include-apply-rescale use-32-bit" -canonicalize | FileCheck %s

// With no integer wider than 32 bits: 1000003 * 2^30 is shifted by 33, 32 and 31, and rounded.
// CHECK-LABEL: @scaled(
// CHECK-NEXT: %[[C125001:.*]] = arith.constant 125001 : i32
// CHECK-NEXT: %[[C250001:.*]] = arith.constant 250001 : i32
// CHECK-NEXT: %[[C500002:.*]] = arith.constant 500002 : i32
// CHECK-NEXT: return %[[C125001]], %[[C250001]], %[[C500002]]
func.func @scaled() -> (i32, i32, i32) {
  %x = arith.constant 1000003 : i32
  %half = arith.constant 1073741824 : i32
  %s33 = arith.constant 33 : i8
  %s32 = arith.constant 32 : i8
  %s31 = arith.constant 31 : i8
  %0 = tosa.apply_scale %x, %half, %s33 {rounding_mode = DOUBLE_ROUND} : (i32, i32, i8) -> i32
  %1 = tosa.apply_scale %x, %half, %s32 {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  %2 = tosa.apply_scale %x, %half, %s31 {rounding_mode = SINGLE_ROUND} : (i32, i32, i8) -> i32
  return %0, %1, %2 : i32, i32, i32
}

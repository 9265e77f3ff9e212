// RUN: gpuopt %s --split-input-file --verify-diagnostics --verify-roundtrip | FileCheck %s

// CHECK: amx.tile_muli %{{.*}} zext, %{{.*}}, %{{.*}} : !amx.tile<16x64xi8>
func.func @f(%h: memref<?x?xbf16>, %b: memref<?xi8>, %m: memref<?x?xf32>, %i: index) {
  %x = amx.tile_load %h[%i, %i] : memref<?x?xbf16> into !amx.tile<16x32xbf16>
  %zero = amx.tile_zero : !amx.tile<16x16xf32>
  %sum = amx.tile_mulf %x, %x, %zero : !amx.tile<16x32xbf16>, !amx.tile<16x32xbf16>, !amx.tile<16x16xf32>
  amx.tile_store %m[%i, %i], %sum : memref<?x?xf32>, !amx.tile<16x16xf32>
  %y = amx.tile_load %b[%i], %i : memref<?xi8> into !amx.tile<16x64xi8>
  %none = amx.tile_zero : !amx.tile<16x16xi32>
  %count = amx.tile_muli %y zext, %y, %none : !amx.tile<16x64xi8>, !amx.tile<16x64xi8>, !amx.tile<16x16xi32>
  return
}

// -----
// expected-error @below {{bad row height: 17}}
%0 = amx.tile_zero : !amx.tile<17x16xf32>

// -----
%0 = amx.tile_zero : !amx.tile<8x8xbf16>
%1 = amx.tile_zero : !amx.tile<4x4xf32>
// expected-error @below {{bad mult shape: 4 x 4 x 4}}
%2 = amx.tile_mulf %0, %0, %1 : !amx.tile<8x8xbf16>, !amx.tile<8x8xbf16>, !amx.tile<4x4xf32>

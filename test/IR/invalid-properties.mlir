// RUN: gpuopt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @+1 {{for op memref.alloc: expected DenseI32ArrayAttr for key `value`}}
%0 = "memref.alloc"() <{operandSegmentSizes = [0]}> : () -> memref<f32>

// -----

// expected-error @+1 {{for op memref.alloc: size mismatch in attribute conversion: 1 vs 2}}
%0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0>}> : () -> memref<f32>

// -----

// Without lengths, each op's fields are empty.
%0 = "memref.alloc"() : () -> memref<f32>
%1 = "memref.alloc"() : () -> memref<f32>
%2 = "memref.alloc"() {operandSegmentSizes = 1} : () -> memref<f32>

// -----

func.func @predicate_out_of_range(%a: i32) {
  // expected-error @+1 {{Invalid attribute `predicate` in property conversion: 10 : i64}}
  %0 = "arith.cmpi"(%a, %a) <{predicate = 10}> : (i32, i32) -> i1
  return
}

// -----

// expected-error @+1 {{custom op 'memref.alloc' 'memref.alloc' op attribute 'alignment' failed to satisfy}}
%0 = memref.alloc() {alignment = 3} : memref<f32>

// -----

gpu.module @unnamed_function {
  // expected-error @+1 {{requires string attribute 'sym_name'}}
  "gpu.func"() <{function_type = () -> ()}> ({ gpu.return }) : () -> ()
}

// -----

// expected-error @+1 {{region #0 ('bodyRegion') failed to verify constraint: region with 1 blocks}}
"builtin.module"() ({}) : () -> ()

// DIFFERS: mlir-opt prints the dialects that it knows in custom form.
// RUN: gpuopt %s --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: #[[MAP:.*]] = affine_map<(d0) -> (d0 floordiv 2)>
// CHECK: "emitc.constant"() : () -> tensor<4xf32>
// CHECK: "mpi.keep"() <{order = #[[MAP]]}> {inner = #mpi.wrap<#[[MAP]]>}
#half = affine_map<(i) -> (i floordiv 2)>
%0 = "emitc.constant"() : () -> tensor<4xf32>
"mpi.keep"() <{order = #half}> {inner = #mpi.wrap<#half>} : () -> ()

// -----

// expected-error@+1 {{'emitc' dialect in generic form only; convert the file with `mlir-opt --mlir-print-op-generic`}}
%0 = emitc.constant() : tensor<4xf32>

// -----

// expected-error@+1 {{please use -allow-unregistered-dialect}}
"mine.op"() : () -> () "mine.op"() : () -> ()

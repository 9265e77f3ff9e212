// RUN: gpuopt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: pdl.pattern @swap : benefit(2) attributes {user.note} {
// CHECK: %[[TYPE:.*]] = type : i32
// CHECK: %[[LHS:.*]] = operand : %[[TYPE]]
// CHECK: %[[REST:.*]] = operands
// CHECK: %[[ROOT:.*]] = operation "user.add"(%[[LHS]], %[[REST]] : !pdl.value, !pdl.range<value>) {"mode" = %{{.*}}} -> (%[[TYPE]], %{{.*}} : !pdl.type, !pdl.range<type>)
// CHECK: rewrite %[[ROOT]] {
// CHECK: range %[[REST]], %[[LHS]] : !pdl.range<value>, !pdl.value
// CHECK: range : !pdl.range<type>
// CHECK: results 1 of %{{.*}} -> !pdl.value
pdl.pattern @swap : benefit(2) attributes {user.note} {
  %type = pdl.type : i32
  %types = pdl.types
  %lhs = pdl.operand : %type
  %rest = pdl.operands
  %mode = pdl.attribute : %type
  %root = pdl.operation "user.add"(%lhs, %rest : !pdl.value, !pdl.range<value>) {"mode" = %mode} -> (%type, %types : !pdl.type, !pdl.range<type>)
  %first = pdl.result 0 of %root
  %found = pdl.apply_native_constraint "is_small"(%first : !pdl.value) : !pdl.attribute {isNegated = true}
  pdl.rewrite %root {
    %swapped = pdl.range %rest, %lhs : !pdl.range<value>, !pdl.value
    %none = pdl.range : !pdl.range<type>
    %given = pdl.types : [i1, f32]
    %one = pdl.attribute = 1 : i8 attributes {user.note}
    %new = pdl.operation "user.sum"(%swapped : !pdl.range<value>) {"mode" = %one, "found" = %found} -> (%given : !pdl.range<type>)
    %all = pdl.results of %new
    %second = pdl.results 1 of %new -> !pdl.value
    %other = pdl.apply_native_rewrite "copy"(%new : !pdl.operation) : !pdl.operation
    pdl.replace %root with (%all, %second : !pdl.range<value>, !pdl.value)
    pdl.replace %new with %other
    pdl.erase %other
  }
}

// CHECK-LABEL: pdl.pattern : benefit(0)
// CHECK: rewrite with "host"(%{{.*}} : !pdl.operation)
pdl.pattern : benefit(0) {
  %root = operation
  rewrite with "host"(%root : !pdl.operation)
}

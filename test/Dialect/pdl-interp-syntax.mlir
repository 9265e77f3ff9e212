// RUN: gpuopt %s --verify-roundtrip | FileCheck %s

// CHECK-LABEL: pdl_interp.func @matcher
// CHECK: pdl_interp.foreach %{{.*}} : !pdl.operation in %{{.*}} {
// CHECK: benefit(2), generatedOps(["a.b"]), loc([%{{.*}}]), root("a.c") -> ^
pdl_interp.func @matcher(%op: !pdl.operation) {
  %a = pdl_interp.get_attribute "value" of %op
  %t = pdl_interp.get_attribute_type of %a
  %v = pdl_interp.get_operand 0 of %op
  %r = pdl_interp.get_result 1 of %op
  %vs = pdl_interp.get_operands of %op : !pdl.range<value>
  %rs = pdl_interp.get_results 0 of %op : !pdl.range<value>
  %ts = pdl_interp.get_value_type of %vs : !pdl.range<type>
  %d = pdl_interp.get_defining_op of %v : !pdl.value
  %us = pdl_interp.get_users of %v : !pdl.value
  %u = pdl_interp.extract 0 of %us : !pdl.operation
  pdl_interp.is_not_null %d : !pdl.operation -> ^b1, ^end
^b1: pdl_interp.are_equal %v, %r : !pdl.value -> ^b2, ^end
^b2: pdl_interp.check_attribute %a is 1 : i32 -> ^b3, ^end
^b3: pdl_interp.check_operand_count of %op is at_least 2 -> ^b4, ^end
^b4: pdl_interp.check_result_count of %op is 1 -> ^b5, ^end
^b5: pdl_interp.check_operation_name of %op is "a.c" -> ^b6, ^end
^b6: pdl_interp.check_type %t is i32 -> ^b7, ^end
^b7: pdl_interp.check_types %ts are [i32, f32] -> ^b8, ^end
^b8: pdl_interp.apply_constraint "fits"(%op : !pdl.operation) {isNegated = true} -> ^b9, ^end
^b9: pdl_interp.switch_attribute %a to [1, true](^c1, ^end) -> ^end
^c1: pdl_interp.switch_operand_count of %op to dense<[1, 2]> : vector<2xi32>(^c2, ^end) -> ^end
^c2: pdl_interp.switch_result_count of %op to dense<1> : vector<1xi32>(^c3) -> ^end
^c3: pdl_interp.switch_operation_name of %op to ["a.c"](^c4) -> ^end
^c4: pdl_interp.switch_type %t to [i32](^c5) -> ^end
^c5: pdl_interp.switch_types %ts to [[i32, i1]](^c6) -> ^end
^c6: pdl_interp.foreach %each : !pdl.operation in %us { pdl_interp.continue } -> ^c7
^c7: pdl_interp.record_match @rewriter(%op : !pdl.operation) : benefit(2), generatedOps(["a.b"]), loc([%op]), root("a.c") -> ^c8
^c8: pdl_interp.branch ^end
^end: pdl_interp.finalize
}

// CHECK-LABEL: pdl_interp.func @rewriter
// CHECK: pdl_interp.create_operation "a.b"({{.*}}) {"k" = %{{.*}}} -> (
pdl_interp.func @rewriter(%op: !pdl.operation) {
  %a = pdl_interp.create_attribute 1 : i32
  %t = pdl_interp.create_type i32
  %ts = pdl_interp.create_types [i32, f32]
  %all = pdl_interp.create_range %t, %ts : !pdl.type, !pdl.range<type>
  %no = pdl_interp.create_range : !pdl.range<value>
  %v = pdl_interp.apply_rewrite "make"(%op : !pdl.operation) : !pdl.value
  %new = pdl_interp.create_operation "a.b"(%v : !pdl.value) {"k" = %a} -> (%all : !pdl.range<type>)
  %other = pdl_interp.create_operation "pdl_interp.finalize"
  pdl_interp.replace %op with (%v : !pdl.value)
  pdl_interp.erase %other
  pdl_interp.finalize
}

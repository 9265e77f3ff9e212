// RUN: gpuopt %s --verify-roundtrip | FileCheck %s
// `irdl-file.mlir` loads this dialect.

// CHECK-LABEL: irdl.dialect @geo {
irdl.dialect @geo {
  // CHECK: irdl.type @origin {{$}}
  irdl.type @origin
  // CHECK: irdl.type @point {
  // CHECK: %[[FLOAT:.*]] = irdl.any_of(
  // CHECK: irdl.parameters(x: %[[FLOAT]], y: %[[FLOAT]])
  irdl.type @point {
    %f32 = irdl.is f32
    %f64 = irdl.is f64
    %float = irdl.any_of(%f32, %f64)
    irdl.parameters(x: %float, y: %float)
  }
  irdl.attribute @unit {
    %name = irdl.base "#builtin.string"
    irdl.parameters(name: %name)
  }
  // CHECK: irdl.parametric @geo::@point<%[[ANY:.*]], %[[ANY]]>
  // CHECK: irdl.attributes {"unit" = %{{.*}}}
  irdl.operation @length {
    %any = irdl.any
    %point = irdl.parametric @geo::@point<%any, %any>
    %unit = irdl.base @geo::@unit
    irdl.operands(point: %point)
    irdl.results(length: %any)
    irdl.attributes {"unit" = %unit}
  }
  // CHECK: irdl.operands(first: %[[INT:.*]], others: variadic %[[INT]], scale: optional %{{.*}})
  irdl.operation @path {
    %integer = irdl.base "!builtin.integer"
    %any = irdl.any
    %both = irdl.all_of(%integer, %any)
    %index = irdl.is index
    irdl.operands(first: single %both, others: variadic %both, scale: optional %index)
    irdl.results(length: optional %index)
  }
  // CHECK: irdl.c_pred "isTiny($_self)"
  irdl.type @tiny {
    %small = irdl.c_pred "isTiny($_self)"
    irdl.parameters(size: %small)
  }
  // CHECK: irdl.region(%{{.*}}) with size 1
  // CHECK: irdl.region{{$}}
  irdl.operation @walk {
    %index = irdl.is index
    %body = irdl.region(%index) with size 1
    %other = irdl.region
    irdl.regions(body: %body, other: %other)
  }
}

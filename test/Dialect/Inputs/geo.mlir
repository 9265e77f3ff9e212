irdl.dialect @geo {
  irdl.type @origin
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
  irdl.operation @length {
    %any = irdl.any
    %point = irdl.parametric @geo::@point<%any, %any>
    %unit = irdl.base @geo::@unit
    irdl.operands(point: %point)
    irdl.results(length: %any)
    irdl.attributes {"unit" = %unit}
  }
  irdl.operation @path {
    %integer = irdl.base "!builtin.integer"
    %any = irdl.any
    %both = irdl.all_of(%integer, %any)
    %index = irdl.is index
    irdl.operands(first: single %both, others: variadic %both, scale: optional %index)
    irdl.results(length: optional %index)
  }
  irdl.operation @walk {
    %index = irdl.is index
    %body = irdl.region(%index) with size 1
    %other = irdl.region
    irdl.regions(body: %body, other: %other)
  }
  irdl.operation @heights {
    %blob = irdl.base "#builtin.dense_resource_elements"
    irdl.attributes {"data" = %blob}
  }
}

// Where values enter a graph, and the op that passes one on.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status ConstShape(ShapeContext& c) {
  const Tensor& value = c.attr<Tensor>("value");
  if (value.dtype() != c.attr<DataType>("dtype")) {
    return errors::InvalidArgument("The value has type ", value.dtype(), ", but dtype is ",
                                   c.attr<DataType>("dtype"));
  }
  c.SetOutput("output", value.shape());
  return absl::OkStatus();
}
REGISTER_OP("Const")
    .Output("output: dtype")
    .Attr("value: tensor")
    .Attr("dtype: type")
    .SetShapeFn(ConstShape)
    .Doc("Yields `value`.");

REGISTER_OP("Placeholder")
    .Output("output: dtype")
    .Attr("dtype: type")
    .Attr("shape: shape = unknown")
    .SetShapeFn(ShapeFromAttr)
    .Doc("Stands for a value that must be fed. Running it is an error.");

absl::Status PlaceholderWithDefaultShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(Merge(c.Input("input"), c.attr<PartialShape>("shape")).status());
  return ShapeFromAttr(c);
}
REGISTER_OP("PlaceholderWithDefault")
    .Input("input: dtype")
    .Output("output: dtype")
    .Attr("dtype: type")
    .Attr("shape: shape")
    .SetShapeFn(PlaceholderWithDefaultShape)
    .Doc("Yields `input` unless it is fed.");

REGISTER_OP("Identity")
    .Input("input: T")
    .Output("output: T")
    .Attr("T: type")
    .SetAliasesInput()
    .SetShapeFn(UnchangedShape)
    .Doc("Yields `input`, without copying it.");

}  // namespace
}  // namespace headrace

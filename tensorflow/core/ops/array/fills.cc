// Ops that repeat one value or two.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

absl::Status FillShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("value", 0));
  TF_ASSIGN_OR_RETURN(const PartialShape shape, c.InputAsShape("dims"));
  c.SetOutput("output", shape);
  return absl::OkStatus();
}
REGISTER_OP("Fill")
    .Input("dims: index_type")
    .Input("value: T")
    .Output("output: T")
    .Attr("T: type")
    .Attr("index_type: {int32, int64} = int32")
    .SetShapeFn(FillShape)
    .Doc("Yields a tensor of shape `dims` whose every element is the scalar `value`.");

REGISTER_OP("ZerosLike")
    .Input("x: T")
    .Output("y: T")
    .Attr("T: type")
    .SetShapeFn(UnchangedShape)
    .Doc("Yields zeros, or empty strings, of the shape and type of `x`.");

REGISTER_OP("OnesLike")
    .Input("x: T")
    .Output("y: T")
    .Attr("T: {numbertype, bool}")
    .SetShapeFn(UnchangedShape)
    .Doc("Yields ones of the shape and type of `x`.");

absl::Status OneHotShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("on_value", 0));
  TF_RETURN_IF_ERROR(c.CheckRank("off_value", 0));
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> depth, c.InputInt("depth"));
  if (depth && *depth < 0) {
    return errors::InvalidArgument("depth must be non-negative, got: ", *depth);
  }
  const PartialShape& indices = c.Input("indices");
  if (!indices.has_rank()) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(c.attr<int64_t>("axis"), indices.rank() + 1));
  c.SetOutput("output", InsertDim(indices, axis, depth.value_or(kUnknownDim)));
  return absl::OkStatus();
}
REGISTER_OP("OneHot")
    .Input("indices: TI")
    .Input("depth: int32")
    .Input("on_value: T")
    .Input("off_value: T")
    .Output("output: T")
    .Attr("axis: int = -1")
    .Attr("T: type")
    .Attr("TI: {uint8, int32, int64} = int64")
    .SetShapeFn(OneHotShape)
    .Doc(R"(Adds an axis of size `depth`, with `on_value` at each index and `off_value` elsewhere.
indices: One outside `[0, depth)` gives only `off_value`.)");

}  // namespace
}  // namespace headrace

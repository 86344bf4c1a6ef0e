// Ops that add a border.

#include <algorithm>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

// Sets the output to the input with `paddings` added, or with `sign` -1, taken away.
absl::Status BorderShape(ShapeContext& c, int sign) {
  PartialShape input = c.Input("input");
  TF_ASSIGN_OR_RETURN(const std::optional<Dims> paddings,
                      InputPairs(c, 1, input.has_rank() ? input.rank() : kUnknownDim));
  if (!input.has_rank()) {
    const int64_t rows = c.Input("paddings").dim(0);
    if (rows == kUnknownDim || rows > kMaxRank) return absl::OkStatus();
    input = PartialShape::OfRank(static_cast<int>(rows));
  }
  const auto* mirror = c.node().FindAttr<std::string>("mode");
  Dims dims(input.rank(), kUnknownDim);
  for (int axis = 0; paddings && axis < input.rank(); ++axis) {
    if (input.dim(axis) == kUnknownDim) continue;
    const int64_t before = (*paddings)[2 * axis];
    const int64_t after = (*paddings)[2 * axis + 1];
    TF_ASSIGN_OR_RETURN(const int64_t both, AddDims(before, after));
    const int64_t inner = sign > 0 ? input.dim(axis) : input.dim(axis) - both;
    if (mirror != nullptr && both > 0 && std::max(before, after) > inner - (*mirror == "REFLECT")) {
      return errors::InvalidArgument("paddings must be ",
                                     *mirror == "REFLECT" ? "less than" : "no greater than",
                                     " the dimension size: ", before, ", ", after, " for ", inner);
    }
    TF_ASSIGN_OR_RETURN(dims[axis], AddDims(inner, sign > 0 ? both : 0));
  }
  c.SetOutput("output", PartialShape(dims));
  return absl::OkStatus();
}

absl::Status PadShape(ShapeContext& c) {
  if (c.num_inputs() == 3) TF_RETURN_IF_ERROR(c.CheckRank("constant_values", 0));
  return BorderShape(c, 1);
}
void WithPaddings(OpBuilder& op) {
  op.Input("input: T")
      .Input("paddings: Tpaddings")
      .Output("output: T")
      .Attr("T: type")
      .Attr("Tpaddings: {int32, int64} = int32")
      .SetShapeFn(PadShape);
}

REGISTER_OP("Pad")
    .With(WithPaddings)
    .Doc("Adds `paddings[i, 0]` zeros before axis i, and `paddings[i, 1]` after it.");

REGISTER_OP("PadV2")
    .With(WithPaddings)
    .Input("constant_values: T")
    .Doc("Pads with the scalar `constant_values`.");

REGISTER_OP("MirrorPad")
    .With(WithPaddings)
    .Attr("mode: {'REFLECT', 'SYMMETRIC'}")
    .Doc(R"(Pads with a mirror image of `input`.
mode: SYMMETRIC repeats the elements at the edge, and REFLECT does not.)");

REGISTER_OP("MirrorPadGrad")
    .With(WithPaddings)
    .Attr("mode: {'REFLECT', 'SYMMETRIC'}")
    .SetShapeFn([](ShapeContext& c) { return BorderShape(c, -1); })
    .Doc("Removes the border that MirrorPad adds, adding its elements to those that they mirror.");

}  // namespace
}  // namespace headrace

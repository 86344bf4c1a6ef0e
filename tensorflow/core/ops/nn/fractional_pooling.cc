// Pooling over a random grid (Graham, "Fractional max-pooling", 2014).

#include <cmath>

#include "absl/strings/str_join.h"
#include "tensorflow/core/ops/nn/rules.h"

namespace headrace::nn_rules {
namespace {

absl::Status FractionalPoolShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(PartialShape shape, c.InputWithRank("value", 4));
  const auto& ratios = c.attr<std::vector<float>>("pooling_ratio");
  if (ratios.size() != 4 || ratios[0] != 1 || ratios[3] != 1 || !(ratios[1] >= 1) ||
      !(ratios[2] >= 1)) {
    return errors::InvalidArgument("pooling_ratio must be [1, at least 1, at least 1, 1], not [",
                                   absl::StrJoin(ratios, ", "), "]");
  }
  for (const int axis : {1, 2}) {
    const int64_t size = shape.dim(axis);
    c.SetOutput(axis, PartialShape::OfRank(1));
    if (size == kUnknownDim) continue;
    // In float, where a ratio such as 1.1 divides 11 exactly.
    const double pools = std::floor(static_cast<float>(size) / ratios[axis]);
    if (pools < 1) {
      return errors::InvalidArgument("pooling_ratio[", axis, "] = ", ratios[axis],
                                     " is larger than the size ", size);
    }
    const int64_t count = pools < static_cast<double>(size) ? static_cast<int64_t>(pools) : size;
    TF_ASSIGN_OR_RETURN(const int64_t edges, AddDims(count, 1));
    shape = shape.WithDim(axis, count);
    c.SetOutput(axis, {edges});
  }
  c.SetOutput("output", shape);
  return absl::OkStatus();
}

void FractionalPool(OpBuilder& op) {
  op.Input("value: T").Output("output: T");
  op.Output("row_pooling_sequence: int64").Output("col_pooling_sequence: int64");
  op.Attr("pooling_ratio: list(float) >= 4").Attr("pseudo_random: bool = false");
  op.Attr("overlapping: bool = false").Attr("deterministic: bool = false");
  op.Attr("seed: int = 0").Attr("seed2: int = 0").Attr("T: {float, double, int32, int64}");
  op.SetShapeFn(FractionalPoolShape);
  op.Doc(R"(Pools NHWC images over the cells of a random grid, whose edges it also yields.
pseudo_random: Whether large and small cells are spread evenly, and not shuffled.
overlapping: Whether a cell includes the first row and column of the next.
deterministic: Whether every run uses the same grid.)");
}
REGISTER_OP("FractionalAvgPool").With(FractionalPool);
REGISTER_OP("FractionalMaxPool").With(FractionalPool);

// The last three inputs are the gradient and the edges.
absl::Status FractionalPoolGradShape(ShapeContext& c, const PartialShape& input) {
  const int gradient = c.num_inputs() - 3;
  PartialShape pooled = input;
  for (const int axis : {1, 2}) {
    TF_ASSIGN_OR_RETURN(const PartialShape edges, c.InputWithRank(gradient + axis, 1));
    if (edges.dim(0) == 0) return errors::InvalidArgument("A pooling sequence must not be empty");
    pooled = pooled.WithDim(axis, edges.IsFullyDefined() ? edges.dim(0) - 1 : kUnknownDim);
  }
  c.SetOutput("output", input);
  return ExpectShape(c, gradient, pooled);
}

void FractionalPoolGrad(OpBuilder& op) {
  op.Input("out_backprop: T").Input("row_pooling_sequence: int64");
  op.Input("col_pooling_sequence: int64").Output("output: T");
  op.Attr("overlapping: bool = false").Attr("T: {float, double, int32, int64}");
}
REGISTER_OP("FractionalAvgPoolGrad")
    .Input("orig_input_tensor_shape: int64")
    .With(FractionalPoolGrad)
    .SetShapeFn([](ShapeContext& c) -> absl::Status {
      TF_ASSIGN_OR_RETURN(const PartialShape input, SizesWithRank(c, 0, 4));
      return FractionalPoolGradShape(c, input);
    })
    .Doc("Shares each element of `out_backprop` out over its cell.");
REGISTER_OP("FractionalMaxPoolGrad")
    .Input("orig_input: T")
    .Input("orig_output: T")
    .With(FractionalPoolGrad)
    .SetShapeFn([](ShapeContext& c) -> absl::Status {
      TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRank(0, 4));
      return FractionalPoolGradShape(c, input);
    })
    .Doc("Adds each element of `out_backprop` at the first place where its cell is largest.");

}  // namespace
}  // namespace headrace::nn_rules

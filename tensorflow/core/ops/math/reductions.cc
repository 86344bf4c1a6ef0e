// Ops that combine the elements along axes.

#include <vector>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/math/types.h"

namespace headrace {
namespace {

absl::StatusOr<PartialShape> ReducedShape(const PartialShape& input, const Dims& axes, bool keep) {
  std::vector<bool> reduced(input.rank());
  for (const int64_t axis : axes) {
    if (axis < -input.rank() || axis >= input.rank()) {
      return errors::InvalidArgument("Invalid reduction dimension ", axis, " for input with ",
                                     input.rank(), " dimensions");
    }
    reduced[axis < 0 ? axis + input.rank() : axis] = true;
  }
  Dims dims;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (!reduced[axis] || keep) dims.push_back(reduced[axis] ? 1 : input.dim(axis));
  }
  return PartialShape(dims);
}

absl::Status ReductionShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.InputWithRankAtMost("reduction_indices", 1).status());
  const PartialShape& input = c.Input("input");
  if (!input.has_rank()) return absl::OkStatus();
  const bool keep = c.attr<bool>("keep_dims");
  if (const std::optional<Dims> axes = c.InputInts("reduction_indices")) {
    TF_ASSIGN_OR_RETURN(const PartialShape output, ReducedShape(input, *axes, keep));
    c.SetOutput("output", output);
  } else if (keep) {
    c.SetOutput("output", PartialShape::OfRank(input.rank()));
  }
  return absl::OkStatus();
}

void NumberReduction(OpBuilder& op) {
  op.Input("input: T").Input("reduction_indices: Tidx").Output("output: T");
  op.Attr("keep_dims: bool = false").Attr(math_types::kNumber).Attr("Tidx: {int32, int64} = int32");
  op.SetShapeFn(ReductionShape);
}
REGISTER_OP("Sum").With(NumberReduction).Doc("Adds along axes.");
REGISTER_OP("Prod").With(NumberReduction).Doc("Multiplies along axes.");
REGISTER_OP("Mean").With(NumberReduction).Doc("Averages along axes. Integers round toward zero.");
REGISTER_OP("Max").With(NumberReduction).Doc("The largest element along axes, or any NaN.");
REGISTER_OP("Min").With(NumberReduction).Doc("The smallest element along axes, or any NaN.");
REGISTER_OP("EuclideanNorm").With(NumberReduction).Doc("`sqrt(sum(|x| ** 2))` along axes.");

void BoolReduction(OpBuilder& op) {
  op.Input("input: bool").Input("reduction_indices: Tidx").Output("output: bool");
  op.Attr("keep_dims: bool = false").Attr("Tidx: {int32, int64} = int32");
  op.SetShapeFn(ReductionShape);
}
REGISTER_OP("All").With(BoolReduction).Doc("Whether every element along axes is true.");
REGISTER_OP("Any").With(BoolReduction).Doc("Whether some element along axes is true.");

absl::Status ArgExtremeShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> axis, c.InputInt("dimension"));
  const PartialShape& input = c.Input("input");
  if (!input.has_rank()) return absl::OkStatus();
  if (axis.has_value() && input.rank() > 1) {
    TF_ASSIGN_OR_RETURN(const PartialShape output, ReducedShape(input, {*axis}, /*keep=*/false));
    c.SetOutput("output", output);
  } else {
    c.SetOutput("output", PartialShape::OfRank(std::max(input.rank() - 1, 0)));
  }
  return absl::OkStatus();
}
void ArgExtreme(OpBuilder& op) {
  op.Input("input: T").Input("dimension: Tidx").Output("output: output_type");
  op.Attr(math_types::kNumber).Attr("Tidx: {int32, int64} = int32");
  op.Attr("output_type: {int32, int64} = int64").SetShapeFn(ArgExtremeShape);
}
REGISTER_OP("ArgMax").With(ArgExtreme).Doc("Where the largest element first is. Ignores NaN.");
REGISTER_OP("ArgMin").With(ArgExtreme).Doc("Where the smallest element first is. Ignores NaN.");

absl::Status ScanShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("axis", 0));
  return UnchangedShape(c);
}
void Scan(OpBuilder& op) {
  op.Input("x: T").Input("axis: Tidx").Output("out: T");
  op.Attr("exclusive: bool = false").Attr("reverse: bool = false");
  op.Attr(math_types::kNumber).Attr("Tidx: {int32, int64} = int32").SetShapeFn(ScanShape);
}
REGISTER_OP("Cumsum").With(Scan).Doc("Running sums along an axis.");
REGISTER_OP("Cumprod").With(Scan).Doc("Running products along an axis.");

}  // namespace
}  // namespace headrace

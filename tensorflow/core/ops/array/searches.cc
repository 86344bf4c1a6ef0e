// Ops that find elements by value.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

absl::Status WhereShape(ShapeContext& c) {
  const PartialShape& input = c.Input("input");
  c.SetOutput("index", {kUnknownDim, input.has_rank() ? input.rank() : kUnknownDim});
  return absl::OkStatus();
}
REGISTER_OP("Where")
    .Input("input: T")
    .Output("index: int64")
    .Attr("T: {numbertype, bool} = bool")
    .SetShapeFn(WhereShape)
    .Doc("Yields a row of coordinates for each element that is not zero, in order.");

absl::Status VectorsToVectorsShape(ShapeContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 1));
  SetEveryOutput(c, {kUnknownDim});
  return absl::OkStatus();
}

absl::Status UniqueShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(VectorsToVectorsShape(c));
  c.SetOutput("idx", {c.Input("x").dim(0)});
  return absl::OkStatus();
}
void FindsDistinctValues(OpBuilder& op) {
  op.Input("x: T")
      .Output("y: T")
      .Output("idx: out_idx")
      .Attr("T: type")
      .Attr("out_idx: {int32, int64} = int32")
      .SetShapeFn(UniqueShape);
}
REGISTER_OP("Unique")
    .With(FindsDistinctValues)
    .Doc("Yields the distinct values of the vector `x` as they first appear; `x[i] = y[idx[i]]`.");
REGISTER_OP("UniqueWithCounts")
    .With(FindsDistinctValues)
    .Output("count: out_idx")
    .Doc("Like Unique, and counts how often each value appears.");

REGISTER_OP("ListDiff")
    .Input("x: T")
    .Input("y: T")
    .Output("out: T")
    .Output("idx: out_idx")
    .Attr("T: type")
    .Attr("out_idx: {int32, int64} = int32")
    .SetShapeFn(VectorsToVectorsShape)
    .Doc("Yields the elements of the vector `x` that are not in `y`, and their positions.");

absl::Status BoundShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape sorted, c.InputWithRank("sorted_inputs", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape values, c.InputWithRank("values", 2));
  TF_RETURN_IF_ERROR(MergeDims(sorted.dim(0), values.dim(0)).status());
  c.SetOutput("output", values);
  return absl::OkStatus();
}
void SearchesSortedRows(OpBuilder& op) {
  op.Input("sorted_inputs: T")
      .Input("values: T")
      .Output("output: out_type")
      .Attr("T: type")
      .Attr("out_type: {int32, int64} = int32")
      .SetShapeFn(BoundShape);
}
REGISTER_OP("LowerBound")
    .With(SearchesSortedRows)
    .Doc("For each value, counts the smaller elements in the same row of `sorted_inputs`.");
REGISTER_OP("UpperBound")
    .With(SearchesSortedRows)
    .Doc("For each value, counts the elements no greater in the same row of `sorted_inputs`.");

}  // namespace
}  // namespace headrace

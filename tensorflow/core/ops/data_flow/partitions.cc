// Ops that deal rows out to several tensors, and that merge them again.

#include <algorithm>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

// The shape of the part of input `data` that each element of input `index` is about.
absl::StatusOr<PartialShape> ShapePerIndex(ShapeContext& c, int data, int index) {
  const PartialShape& whole = c.Input(data);
  const PartialShape& prefix = c.Input(index);
  if (!whole.has_rank() || !prefix.has_rank()) return PartialShape::Unknown();
  if (whole.rank() < prefix.rank() || !prefix.IsCompatibleWith(whole.Slice(0, prefix.rank()))) {
    return errors::InvalidArgument(c.node().InputName(data), ".shape = ", whole,
                                   " does not start with ", c.node().InputName(index),
                                   ".shape = ", prefix);
  }
  return whole.DropFront(prefix.rank());
}

absl::Status DynamicPartitionShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape row, ShapePerIndex(c, 0, 1));
  for (int i = 0; i < c.num_outputs(); ++i) c.SetOutput(i, Concatenate({kUnknownDim}, row));
  return absl::OkStatus();
}
REGISTER_OP("DynamicPartition")
    .Input("data: T")
    .Input("partitions: int32")
    .Output("outputs: num_partitions * T")
    .Attr("num_partitions: int >= 1")
    .Attr("T: type")
    .SetShapeFn(DynamicPartitionShape)
    .Doc("Appends each `data[i]` to the output numbered `partitions[i]`.");

absl::Status DynamicStitchShape(ShapeContext& c) {
  // The executor keeps and compares the values that a rule asks for, so they must be small.
  constexpr int64_t kMostIndices = 4096;
  const int count = c.num_inputs() / 2;
  PartialShape row;
  int64_t rows = 0;
  for (int i = 0; i < count; ++i) {
    TF_ASSIGN_OR_RETURN(const PartialShape each, ShapePerIndex(c, count + i, i));
    TF_ASSIGN_OR_RETURN(row, Merge(row, each));
    TF_ASSIGN_OR_RETURN(const int64_t size, c.Input(i).NumElements());
    const std::optional<Dims> indices = size <= kMostIndices ? c.InputInts(i) : std::nullopt;
    if (!indices) rows = kUnknownDim;
    if (rows == kUnknownDim) continue;
    for (const int64_t index : *indices) rows = std::max(rows, index + 1);
  }
  c.SetOutput("merged", Concatenate({rows}, row));
  return absl::OkStatus();
}
void Stitches(OpBuilder& op) {
  op.Input("indices: N * int32")
      .Input("data: N * T")
      .Output("merged: T")
      .Attr("N: int >= 1")
      .Attr("T: type")
      .SetShapeFn(DynamicStitchShape);
}
REGISTER_OP("DynamicStitch")
    .With(Stitches)
    .Doc("Sets `merged[indices[n][i]] = data[n][i]`. The last wins, and gaps are zero.");
REGISTER_OP("ParallelDynamicStitch")
    .With(Stitches)
    .Doc("DynamicStitch for indices that do not repeat.");

}  // namespace
}  // namespace headrace

#include <algorithm>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

// Checks the sparse tensor whose three parts start at input `first`, and returns its rank.
absl::StatusOr<int64_t> RankOfSequences(ShapeContext& c, int first) {
  TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRank(first, 2));
  TF_ASSIGN_OR_RETURN(const PartialShape values, c.InputWithRank(first + 1, 1));
  TF_ASSIGN_OR_RETURN(const PartialShape shape, c.InputWithRank(first + 2, 1));
  TF_RETURN_IF_ERROR(MergeDims(indices.dim(0), values.dim(0)).status());
  return MergeDims(indices.dim(1), shape.dim(0));
}

absl::Status EditDistanceShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const int64_t hypothesis_rank, RankOfSequences(c, 0));
  TF_ASSIGN_OR_RETURN(const int64_t truth_rank, RankOfSequences(c, 3));
  TF_ASSIGN_OR_RETURN(const int64_t rank, MergeDims(hypothesis_rank, truth_rank));
  if (rank != kUnknownDim && rank < 2) {
    return errors::InvalidArgument("Input SparseTensors must have rank at least 2, not ", rank);
  }
  const std::optional<Dims> hypothesis = c.InputInts("hypothesis_shape");
  const std::optional<Dims> truth = c.InputInts("truth_shape");
  if (!hypothesis.has_value() || !truth.has_value()) return absl::OkStatus();
  Dims dims;
  for (size_t axis = 0; axis + 1 < std::min(hypothesis->size(), truth->size()); ++axis) {
    const auto [smaller, larger] = std::minmax((*hypothesis)[axis], (*truth)[axis]);
    if (smaller < 0) return errors::InvalidArgument("A dense shape has the size ", smaller);
    dims.push_back(larger);
  }
  c.SetOutput("output", PartialShape(dims));
  return absl::OkStatus();
}
REGISTER_OP("EditDistance")
    .Input("hypothesis_indices: int64")
    .Input("hypothesis_values: T")
    .Input("hypothesis_shape: int64")
    .Input("truth_indices: int64")
    .Input("truth_values: T")
    .Input("truth_shape: int64")
    .Output("output: float")
    .Attr("normalize: bool = true")
    .Attr("T: type")
    .SetShapeFn(EditDistanceShape)
    .Doc(R"(The Levenshtein distances between sequences along two sparse tensors' last axes.
Elements are taken in the order listed, and are equal if their bytes are.
normalize: Whether to divide by the length of the truth.)");

}  // namespace
}  // namespace headrace

#include "tensorflow/core/ops/sparse/parts.h"

namespace headrace {
namespace {

// Merges `size` with the length of a vector input.
absl::StatusOr<int64_t> MergeLength(const ShapeContext& c, int input, int64_t size,
                                    std::string_view what) {
  if (input == kNoPart) return size;
  TF_ASSIGN_OR_RETURN(const PartialShape vector, c.InputWithRank(input, 1));
  absl::StatusOr<int64_t> merged = MergeDims(size, vector.dim(0));
  if (merged.ok()) return merged;
  return errors::InvalidArgument("A sparse tensor's indices call for ", size, " ", what,
                                 ", but it has ", vector.dim(0));
}

}  // namespace

absl::StatusOr<SparseSizes> SparseInput(const ShapeContext& c, int indices, int values, int shape) {
  TF_ASSIGN_OR_RETURN(const PartialShape matrix, c.InputWithRank(indices, 2));
  SparseSizes sizes;
  TF_ASSIGN_OR_RETURN(sizes.count, MergeLength(c, values, matrix.dim(0), "values"));
  TF_ASSIGN_OR_RETURN(sizes.rank, MergeLength(c, shape, matrix.dim(1), "sizes"));
  return sizes;
}

absl::StatusOr<int64_t> MergeRanks(int64_t a, int64_t b) {
  absl::StatusOr<int64_t> merged = MergeDims(a, b);
  if (merged.ok()) return merged;
  return errors::InvalidArgument("Operands do not have the same ranks: ", a, " and ", b);
}

void SetSparseOutput(ShapeContext& c, SparseSizes sizes, int first, int step) {
  c.SetOutput(first, {sizes.count, sizes.rank});
  c.SetOutput(first + step, {sizes.count});
  c.SetOutput(first + 2 * step, {sizes.rank});
}

void SparseOutputs(OpBuilder& op) {
  op.Output("output_indices: int64").Output("output_values: T").Output("output_shape: int64");
}

}  // namespace headrace

// For shape rules: the three tensors that make up a sparse tensor.
#pragma once

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {

// How many entries a sparse tensor has, and how many axes. Either may be kUnknownDim.
struct SparseSizes {
  int64_t count = kUnknownDim;
  int64_t rank = kUnknownDim;
};

// In place of an input's position: the op does not take that part.
inline constexpr int kNoPart = -1;

// Checks that the inputs at these positions are a matrix and two vectors that fit together.
absl::StatusOr<SparseSizes> SparseInput(const ShapeContext& c, int indices, int values, int shape);
inline absl::StatusOr<SparseSizes> SparseInput(const ShapeContext& c, int first) {
  return SparseInput(c, first, first + 1, first + 2);
}

// The rank of two sparse tensors that must have the same.
absl::StatusOr<int64_t> MergeRanks(int64_t a, int64_t b);

// Sets the shapes of indices, values and dense shape: the outputs `first`, `first + step`, ...
void SetSparseOutput(ShapeContext& c, SparseSizes sizes, int first = 0, int step = 1);

// Declares the outputs output_indices, output_values and output_shape.
void SparseOutputs(OpBuilder& op);

}  // namespace headrace

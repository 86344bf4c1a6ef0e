// The slices of a variable that a tensor of indices picks.
#pragma once

#include "tensorflow/core/framework/kernel.h"

namespace headrace {

// Checked, and a copy: the indices may belong to a variable that changes meanwhile.
struct VariableRows {
  // Each index picks along the axis that follows `batch_dims` axes shared with the indices.
  static absl::StatusOr<VariableRows> AtIndices(const Shape& variable, const Tensor& indices,
                                                int batch_dims = 0);

  // The last axis of `indices` holds leading coordinates.
  static absl::StatusOr<VariableRows> AtCoordinates(const Shape& variable, const Tensor& indices);

  // Calls update(row, i), where `row` is rows[i]. A row's turns come in order, on one thread.
  void ForEachUpdate(KernelContext& ctx, int64_t bytes_per_element,
                     absl::FunctionRef<void(int64_t, int64_t)> update) const;

  int64_t length = 0;  // Of a row, in elements.
  Dims rows;
};

}  // namespace headrace

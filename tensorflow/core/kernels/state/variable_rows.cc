#include "tensorflow/core/kernels/state/variable_rows.h"

#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {

absl::StatusOr<VariableRows> VariableRows::AtIndices(const Shape& variable, const Tensor& indices,
                                                     int batch_dims) {
  const int64_t limit = variable.dim(batch_dims);
  TF_ASSIGN_OR_RETURN(Dims rows, CheckedIndices("indices", indices, limit));
  if (batch_dims > 0) {
    const int64_t per_batch = indices.shape().Product(batch_dims, indices.rank());
    for (int64_t i = 0; i < indices.num_elements(); ++i) rows[i] += i / per_batch * limit;
  }
  return VariableRows{variable.Product(batch_dims + 1, variable.rank()), std::move(rows)};
}

absl::StatusOr<VariableRows> VariableRows::AtCoordinates(const Shape& variable,
                                                         const Tensor& indices) {
  const int depth = static_cast<int>(indices.dim(-1));
  const int64_t count = indices.shape().Product(0, indices.rank() - 1);
  TF_ASSIGN_OR_RETURN(Dims rows, CheckedAddresses(indices, count, depth, variable));
  return VariableRows{variable.Product(depth, variable.rank()), std::move(rows)};
}

void VariableRows::ForEachUpdate(KernelContext& ctx, int64_t bytes_per_element,
                                 absl::FunctionRef<void(int64_t, int64_t)> update) const {
  // Each thread owns the rows of one residue, which pays only if neighbours share few cache lines.
  constexpr int64_t kLeastRowBytes = 512;
  constexpr int64_t kBytesPerShare = 64 << 10;
  if (length == 0) return;
  const int64_t count = rows.size();
  const int64_t row_bytes = length * bytes_per_element;
  const int64_t worth = row_bytes < kLeastRowBytes ? 0 : count * row_bytes / kBytesPerShare;
  ThreadPool& pool = ctx.device().pool();
  int64_t shares = 1;
  while (shares * 2 <= std::min<int64_t>(worth, pool.size())) shares *= 2;
  pool.ForEach(shares, [&](int64_t share) {
    for (int64_t i = 0; i < count; ++i) {
      if ((rows[i] & (shares - 1)) == share) update(rows[i], i);
    }
  });
}

}  // namespace headrace

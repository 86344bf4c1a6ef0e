#include "tensorflow/core/kernels/state/rows.h"

#include "absl/strings/str_join.h"

namespace headrace {
namespace {

// "indices[1,0]" for the element at a flat position.
std::string DescribeIndex(const Shape& shape, int64_t position) {
  Dims coordinates(shape.rank());
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    coordinates[axis] = position % shape.dim(axis);
    position /= shape.dim(axis);
  }
  return absl::StrCat("indices", coordinates.empty() ? "" : FormatDims(coordinates));
}

}  // namespace

absl::StatusOr<VariableRows> VariableRows::AtIndices(const Shape& variable, const Tensor& indices,
                                                     int batch_dims) {
  VariableRows result = {variable.Product(batch_dims + 1, variable.rank()),
                         std::vector<int64_t>(indices.num_elements())};
  const int64_t limit = variable.dim(batch_dims);
  const int64_t per_batch = indices.shape().Product(batch_dims, indices.rank());
  for (int64_t i = 0; i < indices.num_elements(); ++i) {
    const int64_t index = indices.IntAt(i);
    if (index < 0 || index >= limit) {
      return errors::InvalidArgument(DescribeIndex(indices.shape(), i), " = ", index,
                                     " is not in [0, ", limit, ")");
    }
    result.rows[i] = batch_dims == 0 ? index : i / per_batch * limit + index;
  }
  return result;
}

absl::StatusOr<VariableRows> VariableRows::AtCoordinates(const Shape& variable,
                                                         const Tensor& indices) {
  const int depth = static_cast<int>(indices.dim(-1));
  const Shape positions = indices.shape().DropBack(1);
  VariableRows result = {variable.Product(depth, variable.rank()),
                         std::vector<int64_t>(positions.num_elements())};
  for (int64_t i = 0; i < positions.num_elements(); ++i) {
    for (int axis = 0; axis < depth; ++axis) {
      const int64_t index = indices.IntAt(i * depth + axis);
      if (index < 0 || index >= variable.dim(axis)) {
        const Dims coordinates = indices.View(i * depth, {depth}).ToInts();
        return errors::InvalidArgument(DescribeIndex(positions, i), " = [",
                                       absl::StrJoin(coordinates, ", "),
                                       "] does not index into shape ", variable);
      }
      result.rows[i] = result.rows[i] * variable.dim(axis) + index;
    }
  }
  return result;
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

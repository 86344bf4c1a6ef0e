// Kernels that deal rows out to several tensors, and that merge them again.

#include <algorithm>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

// The shape of `count` of the parts of `data` that the elements of `indices` are about.
Shape RowsShape(int64_t count, const Tensor& data, const Tensor& indices) {
  Dims dims = data.shape().DropFront(indices.rank()).dims();
  dims.insert(dims.begin(), count);
  return Shape(dims);
}

absl::Status DynamicPartition(KernelContext& ctx) {
  const Tensor& data = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Dims parts,
                      CheckedIndices("partitions", ctx.input(1), ctx.num_outputs()));
  Dims counts(ctx.num_outputs(), 0);
  for (const int64_t part : parts) ++counts[part];
  std::vector<Tensor*> outputs(ctx.num_outputs());
  for (int i = 0; i < ctx.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(outputs[i],
                        ctx.AllocateOutput(i, RowsShape(counts[i], data, ctx.input(1))));
  }
  const RowCopier copy(data.dtype(), data.shape().Product(ctx.input(1).rank(), data.rank()));
  Dims filled(ctx.num_outputs(), 0);
  for (int64_t i = 0; i < parts.size(); ++i) copy(*outputs[parts[i]], filled[parts[i]]++, data, i);
  return absl::OkStatus();
}
REGISTER_KERNEL("DynamicPartition", kCpu, DynamicPartition);

absl::Status DynamicStitch(KernelContext& ctx) {
  constexpr int64_t kIndexLimit = int64_t{1} << 31;
  const int count = ctx.num_inputs() / 2;
  absl::InlinedVector<Dims, 2> indices(count);
  int64_t rows = 0;
  for (int i = 0; i < count; ++i) {
    TF_ASSIGN_OR_RETURN(indices[i], CheckedIndices("indices", ctx.input(i), kIndexLimit));
    for (const int64_t index : indices[i]) rows = std::max(rows, index + 1);
  }
  TF_ASSIGN_OR_RETURN(Tensor* merged,
                      ctx.AllocateOutput(0, RowsShape(rows, ctx.input(count), ctx.input(0))));
  if (IsPlain(merged->dtype())) {
    TF_ASSIGN_OR_RETURN(const Tensor zero, ZeroOf(ctx, merged->dtype()));
    TF_RETURN_IF_ERROR(FillWith(ctx, *merged, zero));
  }
  const RowCopier copy(merged->dtype(), merged->shape().Product(1, merged->rank()));
  for (int i = 0; i < count; ++i) {
    for (int64_t j = 0; j < indices[i].size(); ++j) {
      copy(*merged, indices[i][j], ctx.input(count + i), j);
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("DynamicStitch", kCpu, DynamicStitch);
REGISTER_KERNEL("ParallelDynamicStitch", kCpu, DynamicStitch);

}  // namespace
}  // namespace headrace

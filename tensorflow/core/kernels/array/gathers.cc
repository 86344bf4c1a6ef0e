// Kernels that read or write at indices that are data.

#include <algorithm>
#include <cstring>
#include <functional>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

// Single numbers and pairs of indices take one load and one store, if the compiler knows their
// size.
template <int kBytes>
void GatherShortRows(std::byte* to, const std::byte* from, const int64_t* rows, int64_t count) {
  for (int64_t i = 0; i < count; ++i) std::memcpy(to + i * kBytes, from + rows[i] * kBytes, kBytes);
}

using ShortRowGather = decltype(&GatherShortRows<4>);

ShortRowGather FindShortRowGather(int64_t bytes) {
  if (bytes == 4) return GatherShortRows<4>;
  if (bytes == 8) return GatherShortRows<8>;
  return bytes == 16 ? GatherShortRows<16> : nullptr;
}

// Input 0 is blocks of `block_rows` rows. From each block, output 0 gets a run of `rows`: the first
// `run` of them for `repeats` blocks, then the next `run`, and so on.
absl::Status GatherRows(KernelContext& ctx, int64_t row_length, int64_t block_rows,
                        const Dims& rows, int64_t run, int64_t repeats) {
  constexpr int64_t kMissBytes = 32;  // What a jump to another row costs.
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const Tensor& params = ctx.input(0);
  const int64_t count = output->num_elements() / row_length;
  const RowCopier copier(params.dtype(), row_length);
  const int64_t bytes = copier.bytes();
  const ShortRowGather gather_short = IsPlain(params.dtype()) ? FindShortRowGather(bytes) : nullptr;
  ctx.ParallelFor(count, bytes + kMissBytes, [&](int64_t begin, int64_t end) {
    const RowCopier copy = copier;  // Stores of bytes cannot alias a local.
    for (int64_t block = begin / run; block * run < end; ++block) {
      const int64_t first = std::max(begin, block * run);
      const int64_t length = std::min(end, (block + 1) * run) - first;
      const int64_t* picked = rows.data() + block / repeats * run + (first - block * run);
      if (gather_short != nullptr) {
        gather_short(output->mutable_bytes() + first * bytes,
                     params.bytes() + block * block_rows * bytes, picked, length);
        continue;
      }
      for (int64_t i = 0; i < length; ++i) {
        copy(*output, first + i, params, block * block_rows + picked[i]);
      }
    }
  });
  return absl::OkStatus();
}

absl::Status GatherAlong(KernelContext& ctx, int axis, int batch_dims) {
  const Shape& params = ctx.input(0).shape();
  const Tensor& indices = ctx.input(1);
  TF_ASSIGN_OR_RETURN(const Dims rows, CheckedIndices("indices", indices, params.dim(axis)));
  return GatherRows(ctx, params.Product(axis + 1, params.rank()), params.dim(axis), rows,
                    indices.shape().Product(batch_dims, indices.rank()),
                    params.Product(batch_dims, axis));
}

absl::Status Gather(KernelContext& ctx) { return GatherAlong(ctx, 0, 0); }
REGISTER_KERNEL("Gather", kCpu, Gather);

absl::Status GatherV2(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.input(2).IntAt(0), ctx.input(0).rank()));
  const int batch_dims = static_cast<int>(ctx.attr<int64_t>("batch_dims"));
  return GatherAlong(ctx, axis, batch_dims < 0 ? batch_dims + ctx.input(1).rank() : batch_dims);
}
REGISTER_KERNEL("GatherV2", kCpu, GatherV2);

absl::Status GatherNd(KernelContext& ctx) {
  const Shape& params = ctx.input(0).shape();
  const Tensor& indices = ctx.input(1);
  const int depth = static_cast<int>(indices.dim(-1));
  const int64_t count = indices.shape().Product(0, indices.rank() - 1);
  TF_ASSIGN_OR_RETURN(const Dims rows,
                      CheckedAddresses(indices, count, depth, params, "param shape"));
  return GatherRows(ctx, params.Product(depth, params.rank()), 0, rows, count, 1);
}
REGISTER_KERNEL("GatherNd", kCpu, GatherNd);

enum class Scatter { kUpdate, kAdd, kSubtract };

absl::Status ScatterInto(Tensor& whole, const Tensor& indices, const Tensor& updates, Scatter how) {
  const int depth = static_cast<int>(indices.dim(-1));
  const int64_t count = indices.shape().Product(0, indices.rank() - 1);
  TF_ASSIGN_OR_RETURN(const Dims rows, CheckedAddresses(indices, count, depth, whole.shape()));
  const int64_t length = whole.shape().Product(depth, whole.rank());
  if (how == Scatter::kUpdate) {
    const RowCopier copy(whole.dtype(), length);
    for (int64_t i = 0; i < count; ++i) copy(whole, rows[i], updates, i);
    return absl::OkStatus();
  }
  if (whole.dtype() == DataType::kString && how == Scatter::kAdd) {  // Adding strings joins them.
    for (int64_t i = 0; i < count * length; ++i) {
      whole.mutable_data<std::string>()[rows[i / length] * length + i % length] +=
          updates.data<std::string>()[i];
    }
    return absl::OkStatus();
  }
  return AddRows(whole, rows, length, updates, how == Scatter::kSubtract);
}

absl::Status ScatterNd(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* output, AllocateZeroedOutput(ctx, 0));
  return ScatterInto(*output, ctx.input(0), ctx.input(1), Scatter::kAdd);
}
REGISTER_KERNEL("ScatterNd", kCpu, ScatterNd);

template <Scatter kHow>
absl::Status TensorScatter(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* output, CopyOrReuseInput(ctx));
  return ScatterInto(*output, ctx.input(1), ctx.input(2), kHow);
}
REGISTER_KERNEL("TensorScatterUpdate", kCpu, TensorScatter<Scatter::kUpdate>);
REGISTER_KERNEL("TensorScatterAdd", kCpu, TensorScatter<Scatter::kAdd>);
REGISTER_KERNEL("ScatterNdNonAliasingAdd", kCpu, TensorScatter<Scatter::kAdd>);
REGISTER_KERNEL("TensorScatterSub", kCpu, TensorScatter<Scatter::kSubtract>);

absl::Status SparseToDense(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* dense, AllocateFilledOutput(ctx, 0, ctx.input(3)));
  const Tensor& indices = ctx.input(0);
  const Tensor& values = ctx.input(2);
  const int64_t count = indices.rank() == 0 ? 1 : indices.dim(0);
  TF_ASSIGN_OR_RETURN(const Dims at,
                      CheckedAddresses(indices, count, dense->rank(), dense->shape()));
  const auto disorder = std::adjacent_find(at.begin(), at.end(), std::greater_equal<>());
  if (disorder != at.end() && ctx.attr<bool>("validate_indices")) {
    const int64_t i = disorder + 1 - at.begin();
    const Dims tuple = indices.View(i * dense->rank(), {dense->rank()}).ToInts();
    return errors::InvalidArgument("indices[", i, "] = ", FormatDims(tuple),
                                   at[i - 1] == at[i] ? " is repeated" : " is out of order");
  }
  const RowCopier copy(dense->dtype(), 1);
  for (int64_t i = 0; i < count; ++i) copy(*dense, at[i], values, values.rank() == 0 ? 0 : i);
  return absl::OkStatus();
}
REGISTER_KERNEL("SparseToDense", kCpu, SparseToDense);

}  // namespace
}  // namespace headrace

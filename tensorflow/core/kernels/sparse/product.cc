// A sparse matrix times a dense one. The entries are sorted by row first, so that threads own whole
// rows of the result, and each sum is taken in the order of the entries.

#include <algorithm>
#include <numeric>

#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/kernels/sparse/product_loops.h"
#include "tensorflow/core/kernels/sparse/values.h"

namespace headrace {
namespace {

// See SparseProduct. These are tensors because their memory is cached from run to run.
struct CompressedRows {
  Tensor starts;
  Tensor columns;
  Tensor values;
};

// Sorts by counting. `outer` is the axis that becomes the rows.
absl::StatusOr<CompressedRows> Compress(const KernelContext& ctx, const Sparse& a, int outer) {
  const int64_t count = a.indices.count();
  const int64_t num_starts = a.shape.dim(outer) + 1;
  CompressedRows rows = {Tensor(), Tensor(), a.values};
  TF_ASSIGN_OR_RETURN(rows.starts, ctx.AllocateTemp(DataType::kInt64, {num_starts}));
  TF_ASSIGN_OR_RETURN(rows.columns, ctx.AllocateTemp(DataType::kInt64, {count}));
  const int64_t* const pairs = a.indices[0].data();
  int64_t* const starts = rows.starts.mutable_data<int64_t>();
  int64_t* const columns = rows.columns.mutable_data<int64_t>();
  std::fill_n(starts, num_starts, 0);
  bool is_sorted = true;
  for (int64_t i = 0, previous = 0; i < count; ++i) {
    const int64_t row = pairs[2 * i + outer];
    is_sorted &= std::exchange(previous, row) <= row;
    ++starts[row + 1];
    columns[i] = pairs[2 * i + 1 - outer];
  }
  std::partial_sum(starts, starts + num_starts, starts);
  if (is_sorted) return rows;

  TF_ASSIGN_OR_RETURN(rows.values, ctx.AllocateTemp(a.values.dtype(), {count}));
  TF_ASSIGN_OR_RETURN(Tensor next, rows.starts.Clone(ctx.device().allocator()));
  const RowCopier copy(a.values.dtype(), 1);
  for (int64_t i = 0; i < count; ++i) {
    const int64_t place = next.mutable_data<int64_t>()[pairs[2 * i + outer]]++;
    columns[place] = pairs[2 * i + 1 - outer];
    copy(rows.values, place, a.values, i);
  }
  return rows;
}

absl::StatusOr<Tensor> Conjugated(const KernelContext& ctx, const Tensor& x) {
  if (x.dtype() != DataType::kComplex64 && x.dtype() != DataType::kComplex128) return x;
  TF_ASSIGN_OR_RETURN(const Pointwise conjugate, Pointwise::Find("Conj", x.dtype()));
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(x.dtype(), x.shape()));
  TF_RETURN_IF_ERROR(Map(ctx, conjugate, x, result));
  return result;
}

absl::StatusOr<Tensor> Adjoint(const KernelContext& ctx, const Tensor& x) {
  const int64_t rows = x.dim(1);
  const int64_t columns = x.dim(0);
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(x.dtype(), {rows, columns}));
  const RowCopier copy(x.dtype(), 1);
  ctx.ParallelFor(rows, columns * copy.bytes(), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      for (int64_t j = 0; j < columns; ++j) copy(result, i * columns + j, x, j * rows + i);
    }
  });
  return Conjugated(ctx, result);
}

// For the types that have no vector loop.
template <typename T>
void MultiplyPlainRows(const SparseProduct<T>& p, int64_t begin, int64_t end) {
  for (int64_t row = begin; row < end; ++row) {
    T* out = p.out + row * p.width;
    std::fill_n(out, p.width, T(0));
    for (int64_t i = p.starts[row]; i < p.starts[row + 1]; ++i) {
      const T* b = p.b + p.columns[i] * p.width;
      for (int64_t j = 0; j < p.width; ++j) out[j] += p.values[i] * b[j];
    }
  }
}

template <typename T>
void MultiplyCompressed(const KernelContext& ctx, const CompressedRows& a, const Tensor& b,
                        Tensor& out) {
  const SparseProduct<T> product = {a.starts.data<int64_t>(), a.columns.data<int64_t>(),
                                    a.values.data<T>(),       b.data<T>(),
                                    out.mutable_data<T>(),    out.dim(1)};
  const int64_t row_bytes = (a.values.dim(0) / out.dim(0) + 1) * out.dim(1) * out.element_size();
  ctx.ParallelFor(out.dim(0), row_bytes, [&](int64_t begin, int64_t end) {
    if constexpr (std::is_floating_point_v<T>) {
      MultiplySparseRows(product, begin, end);
    } else {
      MultiplyPlainRows(product, begin, end);
    }
  });
}

absl::Status SparseTensorDenseMatMul(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Sparse a, ReadSparse(ctx, 0));
  const int outer = ctx.attr<bool>("adjoint_a") ? 1 : 0;
  const DataType type = AccumulatorType(a.values.dtype());
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(type, *shape));
  if (out.num_elements() == 0) return SetConvertedOutput(ctx, 0, out);

  TF_ASSIGN_OR_RETURN(a.values, Converted(ctx, a.values, type));
  if (outer == 1) {
    TF_ASSIGN_OR_RETURN(a.values, Conjugated(ctx, a.values));
  }
  TF_ASSIGN_OR_RETURN(Tensor b, Converted(ctx, ctx.input(3), type));
  if (ctx.attr<bool>("adjoint_b")) {
    TF_ASSIGN_OR_RETURN(b, Adjoint(ctx, b));
  }
  TF_ASSIGN_OR_RETURN(const CompressedRows rows, Compress(ctx, a, outer));
  TF_RETURN_IF_ERROR(Dispatch(kWideFloatTypes + kIndexTypes + kComplexTypes, type, [&](auto zero) {
    MultiplyCompressed<decltype(zero)>(ctx, rows, b, out);
    return absl::OkStatus();
  }));
  return SetConvertedOutput(ctx, 0, out);
}
REGISTER_KERNEL("SparseTensorDenseMatMul", kCpu, SparseTensorDenseMatMul)
    .Types("T", kFloatTypes + kIndexTypes + kComplexTypes);

}  // namespace
}  // namespace headrace

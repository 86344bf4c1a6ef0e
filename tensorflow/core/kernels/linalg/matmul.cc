#include <mutex>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/stream_executor/stream.h"

namespace headrace {
namespace {

// Element (i, j) of a matrix that is stored as it is, or else transposed.
template <typename T>
T ElementAt(const T* matrix, int64_t i, int64_t j, int64_t rows, int64_t columns, bool transposed) {
  return transposed ? matrix[j * rows + i] : matrix[i * columns + j];
}

template <typename T>
absl::Status IntegerProduct(const KernelContext& ctx, const se::GemmShape& s, const T* a,
                            const T* b, T* c) {
  ctx.ParallelFor(s.m, s.k * s.n * sizeof(T), [&, s](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      T* __restrict row = c + i * s.n;
      std::fill_n(row, s.n, 0);
      for (int64_t p = 0; p < s.k; ++p) {
        const T x = ElementAt(a, i, p, s.m, s.k, s.transpose_a);
        if (s.transpose_b) {
          for (int64_t j = 0; j < s.n; ++j) row[j] += x * b[j * s.k + p];
        } else {
          for (int64_t j = 0; j < s.n; ++j) row[j] += x * b[p * s.n + j];
        }
      }
    }
  });
  return absl::OkStatus();
}

// As one real product: A and C are real matrices of twice the width, and each row of B becomes two,
// itself and i times itself.
template <typename Real, typename T = std::complex<Real>>
absl::Status ComplexProduct(const KernelContext& ctx, const se::GemmShape& s, bool conjugates,
                            const T* a, const T* b, T* c) {
  TF_ASSIGN_OR_RETURN(Tensor left, ctx.AllocateTemp(kDataTypeOf<T>, {s.m, s.k}));
  TF_ASSIGN_OR_RETURN(Tensor right, ctx.AllocateTemp(kDataTypeOf<T>, {s.k, 2, s.n}));
  for (int64_t i = 0; i < s.m; ++i) {
    T* row = left.mutable_data<T>() + i * s.k;
    for (int64_t p = 0; p < s.k; ++p) {
      const T x = ElementAt(a, i, p, s.m, s.k, s.transpose_a);
      row[p] = conjugates && s.transpose_a ? std::conj(x) : x;
    }
  }
  for (int64_t p = 0; p < s.k; ++p) {
    T* rows = right.mutable_data<T>() + p * 2 * s.n;
    for (int64_t j = 0; j < s.n; ++j) {
      const T y = ElementAt(b, p, j, s.k, s.n, s.transpose_b);
      rows[j] = conjugates && s.transpose_b ? std::conj(y) : y;
      rows[s.n + j] = {-rows[j].imag(), rows[j].real()};
    }
  }
  return ctx.device().stream().blas().Gemm({s.m, 2 * s.n, 2 * s.k}, left.data<Real>(),
                                           right.data<Real>(), reinterpret_cast<Real*>(c));
}

// Which matrix of `operand` goes into matrix `index` of `result`, the leading axes broadcasting.
int64_t SourceMatrix(const Tensor& operand, const Tensor& result, int64_t index) {
  int64_t source = 0;
  int64_t stride = 1;
  for (int back = 3; back <= operand.rank(); ++back) {
    source += index % operand.dim(-back) * stride;
    stride *= operand.dim(-back);
    index /= result.dim(-back);
  }
  return source;
}

class MatMulKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    conjugates_ = node.FindAttr<bool>("adj_x") != nullptr;
    transpose_a_ = node.attr<bool>(conjugates_ ? "adj_x" : "transpose_a");
    transpose_b_ = node.attr<bool>(conjugates_ ? "adj_y" : "transpose_b");
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    const DataType type = ctx.output_type(0);
    if (SizeOf(ctx.input(0).dtype()) > 2 && SizeOf(ctx.input(1).dtype()) > 2) {
      TF_ASSIGN_OR_RETURN(Tensor* c, ctx.AllocateOutput(0));
      return Multiply(ctx, ctx.input(0), ctx.input(1), *c);
    }
    TF_ASSIGN_OR_RETURN(const Tensor a, Converted(ctx, ctx.input(0), DataType::kFloat));
    TF_ASSIGN_OR_RETURN(const Tensor b, Converted(ctx, ctx.input(1), DataType::kFloat));
    TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
    TF_ASSIGN_OR_RETURN(Tensor c, ctx.AllocateTemp(DataType::kFloat, *shape));
    TF_RETURN_IF_ERROR(Multiply(ctx, a, b, c));
    TF_ASSIGN_OR_RETURN(c, Converted(ctx, c, type));
    ctx.SetOutput(0, std::move(c));
    return absl::OkStatus();
  }

 private:
  absl::Status Multiply(const KernelContext& ctx, const Tensor& a, const Tensor& b,
                        Tensor& c) const {
    se::GemmShape s = {c.dim(-2), c.dim(-1), a.dim(transpose_a_ ? -2 : -1), transpose_a_,
                       transpose_b_};
    if (c.num_elements() == 0 || s.k == 0) {
      return ctx.device().stream().Zero(c.mutable_bytes(), c.num_bytes());
    }
    int64_t batch = c.num_elements() / (s.m * s.n);
    if (b.num_elements() == s.k * s.n && !transpose_a_) s.m *= std::exchange(batch, 1);

    const auto multiply_one = [&](int64_t i) {
      return Dispatch(kWideFloatTypes + kComplexTypes + kIndexTypes, c.dtype(), [&](auto zero) {
        using T = decltype(zero);
        const T* left = a.data<T>() + SourceMatrix(a, c, i) * s.m * s.k;
        const T* right = b.data<T>() + SourceMatrix(b, c, i) * s.k * s.n;
        T* result = c.mutable_data<T>() + i * s.m * s.n;
        if constexpr (std::is_floating_point_v<T>) {
          return ctx.device().stream().blas().Gemm(s, left, right, result);
        } else if constexpr (std::is_integral_v<T>) {
          return IntegerProduct(ctx, s, left, right, result);
        } else {
          return ComplexProduct<typename T::value_type>(ctx, s, conjugates_, left, right, result);
        }
      });
    };
    if (batch == 1) return multiply_one(0);

    // Many matrices go one to a thread; of a few, each is shared out in turn.
    constexpr int64_t kManyMatrices = 4;
    const int64_t cost = batch < kManyMatrices ? 0 : s.m * s.n * s.k + 1024;
    std::mutex mutex;
    absl::Status status;
    ctx.ParallelFor(batch, cost, [&](int64_t begin, int64_t end) {
      absl::Status range_status;
      for (int64_t i = begin; i < end; ++i) range_status.Update(multiply_one(i));
      const std::lock_guard lock(mutex);
      status.Update(range_status);
    });
    return status;
  }

  bool transpose_a_ = false;
  bool transpose_b_ = false;
  bool conjugates_ = false;
};

constexpr auto kMatMulTypes = kFloatTypes + kComplexTypes + kIndexTypes;
REGISTER_KERNEL("MatMul", kCpu, MakeKernel<MatMulKernel>).Types("T", kMatMulTypes);
REGISTER_KERNEL("SparseMatMul", kCpu, MakeKernel<MatMulKernel>);
REGISTER_KERNEL("BatchMatMul", kCpu, MakeKernel<MatMulKernel>).Types("T", kMatMulTypes);
REGISTER_KERNEL("BatchMatMulV2", kCpu, MakeKernel<MatMulKernel>).Types("T", kMatMulTypes);

}  // namespace
}  // namespace headrace

// Softmax, its cross-entropies, and the L2 loss.

#include <algorithm>
#include <cmath>

#include "tensorflow/core/kernels/nn/nn_loops.h"
#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

// Calls body(loops, row) for each row of logits, in parallel.
template <typename Body>
absl::Status ForEachRow(const KernelContext& ctx, const Tensor& logits, const Body& body) {
  const int64_t rows = logits.shape().Product(0, logits.rank() - 1);
  const int64_t cost = (logits.dim(-1) + 16) * (logits.dtype() == DataType::kFloat ? 32 : 256);
  return Dispatch(kWideFloatTypes, logits.dtype(), [&](auto zero) {
    const auto& loops = GetNnLoops().rows(zero);
    ctx.ParallelFor(rows, cost, [&](int64_t begin, int64_t end) {
      for (int64_t row = begin; row < end; ++row) body(zero, loops, row);
    });
    return absl::OkStatus();
  });
}

template <bool kLog>
absl::Status Softmax(KernelContext& ctx) {
  if (ctx.input(0).num_elements() == 0) return ctx.AllocateOutput(0).status();
  TF_ASSIGN_OR_RETURN(Tensor output, WideOutput(ctx, 0, {0}));
  TF_ASSIGN_OR_RETURN(const Tensor logits, WideInput(ctx, 0));
  const int64_t n = logits.dim(-1);
  TF_RETURN_IF_ERROR(ForEachRow(ctx, logits, [&](auto zero, const auto& loops, int64_t row) {
    using T = decltype(zero);
    const auto loop = kLog ? loops.log_softmax : loops.softmax;
    loop(logits.data<T>() + row * n, n, output.mutable_data<T>() + row * n);
  }));
  return SetConvertedOutput(ctx, 0, output);
}
REGISTER_KERNEL("Softmax", kCpu, Softmax<false>);
REGISTER_KERNEL("LogSoftmax", kCpu, Softmax<true>);

absl::Status CrossEntropy(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor loss, WideOutput(ctx, 0));
  TF_ASSIGN_OR_RETURN(Tensor backprop, WideOutput(ctx, 1, {0}));
  TF_ASSIGN_OR_RETURN(Tensor logits, WideInput(ctx, 0));
  TF_ASSIGN_OR_RETURN(Tensor labels, WideInput(ctx, 1));
  TF_ASSIGN_OR_RETURN(logits, Expanded(ctx, logits, backprop.shape()));
  TF_ASSIGN_OR_RETURN(labels, Expanded(ctx, labels, backprop.shape()));
  const int64_t n = logits.dim(1);
  TF_RETURN_IF_ERROR(ForEachRow(ctx, logits, [&](auto zero, const auto& loops, int64_t row) {
    using T = decltype(zero);
    const int64_t at = row * n;
    loss.mutable_data<T>()[row] =
        n == 0 ? zero
               : loops.cross_entropy(logits.data<T>() + at, labels.data<T>() + at, n,
                                     backprop.mutable_data<T>() + at);
  }));
  TF_RETURN_IF_ERROR(SetConvertedOutput(ctx, 0, loss));
  return SetConvertedOutput(ctx, 1, backprop);
}
REGISTER_KERNEL("SoftmaxCrossEntropyWithLogits", kCpu, CrossEntropy);

absl::Status SparseCrossEntropy(KernelContext& ctx) {
  const Tensor& labels = ctx.input(1);
  const int64_t n = ctx.input(0).dim(1);
  for (int64_t row = 0; row < labels.num_elements(); ++row) {
    if (labels.IntAt(row) < 0 || labels.IntAt(row) >= n) {
      return errors::InvalidArgument("Received a label value of ", labels.IntAt(row),
                                     " which is outside the valid range of [0, ", n, "), in row ",
                                     row);
    }
  }
  TF_ASSIGN_OR_RETURN(Tensor loss, WideOutput(ctx, 0));
  TF_ASSIGN_OR_RETURN(Tensor backprop, WideOutput(ctx, 1, {0}));
  TF_ASSIGN_OR_RETURN(const Tensor logits, WideInput(ctx, 0));
  TF_RETURN_IF_ERROR(ForEachRow(ctx, logits, [&](auto zero, const auto& loops, int64_t row) {
    using T = decltype(zero);
    const T* x = logits.data<T>() + row * n;
    T* out = backprop.mutable_data<T>() + row * n;
    const int64_t label = labels.IntAt(row);
    const T picked = x[label];  // Before `out` overwrites it.
    const Normalizer<T> normalizer = loops.softmax(x, n, out);
    loss.mutable_data<T>()[row] = std::log(normalizer.sum) + (normalizer.max - picked);
    out[label] -= 1;
  }));
  TF_RETURN_IF_ERROR(SetConvertedOutput(ctx, 0, loss));
  return SetConvertedOutput(ctx, 1, backprop);
}
REGISTER_KERNEL("SparseSoftmaxCrossEntropyWithLogits", kCpu, SparseCrossEntropy);

absl::Status L2Loss(KernelContext& ctx) {
  constexpr int64_t kBlock = 16 << 10;
  TF_ASSIGN_OR_RETURN(Tensor loss, WideOutput(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Tensor x, WideInput(ctx, 0));
  const int64_t n = x.num_elements();
  absl::InlinedVector<double, 64> squares((n + kBlock - 1) / kBlock);
  TF_RETURN_IF_ERROR(Dispatch(kWideFloatTypes, x.dtype(), [&](auto zero) {
    using T = decltype(zero);
    ctx.ParallelFor(squares.size(), kBlock * sizeof(T), [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const T* block = x.data<T>() + i * kBlock;
        double unused = 0;
        GetNnLoops().rows(zero).add_sums(block, block, std::min(kBlock, n - i * kBlock), &unused,
                                         &squares[i]);
      }
    });
    double total = 0;
    for (const double part : squares) total += part;
    *loss.mutable_data<T>() = static_cast<T>(total / 2);
    return absl::OkStatus();
  }));
  return SetConvertedOutput(ctx, 0, loss);
}
REGISTER_KERNEL("L2Loss", kCpu, L2Loss);

}  // namespace
}  // namespace headrace

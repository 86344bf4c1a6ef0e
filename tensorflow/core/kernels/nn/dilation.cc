// Grayscale dilation, and its gradients.

#include <algorithm>
#include <limits>
#include <vector>

#include "tensorflow/core/kernels/nn/widened.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace {
namespace {

class DilationWindows {
 public:
  static absl::StatusOr<DilationWindows> Of(const KernelContext& ctx) {
    DilationWindows windows;
    TF_ASSIGN_OR_RETURN(windows.window_, Window::FromNode(ctx.node()));
    windows.input_ = ctx.input(0).shape();
    windows.filter_ = ctx.input(1).shape();
    for (const int axis : {0, 1}) {
      TF_ASSIGN_OR_RETURN(
          windows.extents_[axis],
          windows.window_.Slide(axis, windows.input_.dim(axis + 1), windows.filter_.dim(axis)));
    }
    return windows;
  }

  int64_t depth() const { return input_.dim(3); }

  // Calls `visit` with the offsets, in input and filter, of each tap that is not in the padding.
  template <typename Visit>
  void ForEachTap(int64_t pixel, Visit visit) const {
    const int64_t line = pixel / extents_[1].output_size;
    const int64_t image = line / extents_[0].output_size;
    for (int64_t i = 0; i < filter_.dim(0); ++i) {
      const int64_t row = Position(0, line % extents_[0].output_size, i);
      if (row < 0 || row >= input_.dim(1)) continue;
      for (int64_t j = 0; j < filter_.dim(1); ++j) {
        const int64_t column = Position(1, pixel % extents_[1].output_size, j);
        if (column < 0 || column >= input_.dim(2)) continue;
        visit(((image * input_.dim(1) + row) * input_.dim(2) + column) * depth(),
              (i * filter_.dim(1) + j) * depth());
      }
    }
  }

 private:
  int64_t Position(int axis, int64_t output, int64_t tap) const {
    const Window::Axis& steps = window_.axes[axis];
    return output * steps.stride - extents_[axis].pad_before + tap * steps.dilation;
  }

  Window window_;
  Shape input_;
  Shape filter_;
  std::array<Window::Extent, 2> extents_ = {};
};

enum class DilationPass { kForward, kInputGradient, kFilterGradient };

// `in` holds the input, the filter and, for a gradient, that of the output.
template <typename T>
void Dilate(const KernelContext& ctx, const DilationWindows& windows, DilationPass pass,
            const std::vector<Tensor>& in, Tensor& result) {
  const int64_t depth = windows.depth();
  const T* x = in[0].data<T>();
  const T* filter = in[1].data<T>();
  T* out = result.mutable_data<T>();
  if (pass == DilationPass::kForward) {
    const int64_t cost = in[1].num_bytes();
    ctx.ParallelFor(result.num_elements() / depth, cost, [&](int64_t begin, int64_t end) {
      for (int64_t pixel = begin; pixel < end; ++pixel) {
        T* best = out + pixel * depth;
        std::fill_n(best, depth, std::numeric_limits<T>::lowest());
        windows.ForEachTap(pixel, [&](int64_t at, int64_t tap) {
          for (int64_t c = 0, n = depth; c < n; ++c) {
            best[c] = std::max<T>(best[c], x[at + c] + filter[tap + c]);
          }
        });
      }
    });
    return;
  }
  std::fill_n(out, result.num_elements(), 0);
  std::vector<T> best(depth);
  std::vector<int64_t> winners(depth);
  for (int64_t pixel = 0; pixel < in[2].num_elements() / depth; ++pixel) {
    std::fill(winners.begin(), winners.end(), -1);
    windows.ForEachTap(pixel, [&](int64_t at, int64_t tap) {
      const int64_t place = pass == DilationPass::kInputGradient ? at : tap;
      for (int64_t c = 0; c < depth; ++c) {
        const T sum = x[at + c] + filter[tap + c];
        const bool wins = winners[c] < 0 || sum > best[c];
        best[c] = wins ? sum : best[c];
        winners[c] = wins ? place + c : winners[c];
      }
    });
    for (int64_t c = 0; c < depth && winners[c] >= 0; ++c) {
      out[winners[c]] += in[2].data<T>()[pixel * depth + c];
    }
  }
}

template <DilationPass kPass>
absl::Status Dilation(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DilationWindows windows, DilationWindows::Of(ctx));
  // Double holds every other type exactly, short of integers beyond 2^53.
  const DataType type =
      ctx.output_type(0) == DataType::kFloat ? DataType::kFloat : DataType::kDouble;
  std::vector<Tensor> inputs(ctx.num_inputs());
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(inputs[i], Converted(ctx, ctx.input(i), type));
  }
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(Tensor result, ctx.AllocateTemp(type, *shape));
  TF_RETURN_IF_ERROR(Dispatch(kWideFloatTypes, type, [&](auto zero) {
    if (result.num_elements() > 0) Dilate<decltype(zero)>(ctx, windows, kPass, inputs, result);
    return absl::OkStatus();
  }));
  return SetConvertedOutput(ctx, 0, result);
}
REGISTER_KERNEL("Dilation2D", kCpu, Dilation<DilationPass::kForward>);
REGISTER_KERNEL("Dilation2DBackpropInput", kCpu, Dilation<DilationPass::kInputGradient>);
REGISTER_KERNEL("Dilation2DBackpropFilter", kCpu, Dilation<DilationPass::kFilterGradient>);

}  // namespace
}  // namespace headrace

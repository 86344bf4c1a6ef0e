#include <algorithm>
#include <cmath>
#include <limits>

#include "tensorflow/core/kernels/nn/widened.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace {
namespace {

// The input positions [begin, end) that a window covers along one axis.
struct Covered {
  Covered(const Window::Axis& axis, const Window::Extent& extent, int64_t position, int64_t size)
      : begin(position * axis.stride - extent.pad_before), end(std::min(begin + axis.size, size)) {
    begin = std::max<int64_t>(begin, 0);
  }

  int64_t begin;
  int64_t end;
};

// Pools one window of an image, for every channel. Places count from `first_place`.
template <typename T>
void PoolWindow(const T* image, int64_t width, int64_t depth, Covered rows, Covered columns,
                int64_t first_place, T* best, int64_t* places) {
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      const bool is_first = row == rows.begin && column == columns.begin;
      const int64_t at = (row * width + column) * depth;
      for (int64_t c = 0; c < depth; ++c) {
        const bool wins = is_first || (!(image[at + c] <= best[c]) && !std::isnan(best[c]));
        best[c] = wins ? image[at + c] : best[c];
        places[c] = wins ? first_place + at + c : places[c];
      }
    }
  }
}

absl::Status MaxPoolWithArgmax(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Window window, Window::FromNode(ctx.node()));
  TF_ASSIGN_OR_RETURN(Tensor output, WideOutput(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Tensor x, WideInput(ctx, 0));
  TF_ASSIGN_OR_RETURN(Tensor places, ctx.AllocateTemp(DataType::kInt64, output.shape()));
  TF_ASSIGN_OR_RETURN(const Window::Extent down, window.Slide(0, x.dim(1), window.axes[0].size));
  TF_ASSIGN_OR_RETURN(const Window::Extent across, window.Slide(1, x.dim(2), window.axes[1].size));
  const bool include_batch = ctx.attr<bool>("include_batch_in_index");
  const int64_t range = x.shape().Product(include_batch ? 0 : 1, 4);
  if (ctx.output_type(1) == DataType::kInt32 && range > std::numeric_limits<int32_t>::max()) {
    return errors::InvalidArgument("An int32 argmax cannot address ", range, " elements");
  }
  const int64_t depth = x.dim(3);
  const int64_t windows = depth == 0 ? 0 : output.num_elements() / depth;
  TF_RETURN_IF_ERROR(Dispatch(kWideFloatTypes, x.dtype(), [&](auto zero) {
    using T = decltype(zero);
    ctx.ParallelFor(windows, 128 * depth, [&](int64_t begin, int64_t end) {
      for (int64_t i = begin; i < end; ++i) {
        const int64_t line = i / across.output_size;
        const int64_t image = line / down.output_size * x.shape().Product(1, 4);
        PoolWindow(x.data<T>() + image, x.dim(2), depth,
                   Covered(window.axes[0], down, line % down.output_size, x.dim(1)),
                   Covered(window.axes[1], across, i % across.output_size, x.dim(2)),
                   include_batch ? image : 0, output.mutable_data<T>() + i * depth,
                   places.mutable_data<int64_t>() + i * depth);
      }
    });
    return absl::OkStatus();
  }));
  TF_RETURN_IF_ERROR(SetConvertedOutput(ctx, 0, output));
  return SetConvertedOutput(ctx, 1, places);
}
REGISTER_KERNEL("MaxPoolWithArgmax", kCpu, MaxPoolWithArgmax).Types("T", kFloatTypes);

}  // namespace
}  // namespace headrace

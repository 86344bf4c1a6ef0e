#include "tensorflow/stream_executor/host/pooling.h"

#include <algorithm>
#include <vector>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tensorflow/stream_executor/host/pooling.cc"
#include "hwy/foreach_target.h"
#include "hwy/highway.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace headrace::se::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The input pixels under one output pixel, as offsets from the first.
class WindowTaps {
 public:
  explicit WindowTaps(const WindowShape& shape) : shape_(shape) {}

  // Returns the offset of the first, within its image.
  int64_t MoveTo(const std::array<int64_t, 3>& output) {
    int64_t first = 0;
    std::array<int64_t, 3> sizes;
    for (int i = 0; i < 3; ++i) {
      const WindowAxis& axis = shape_.axes[i];
      const int64_t start = output[i] * axis.stride - axis.pad;
      first = first * axis.input + std::max<int64_t>(start, 0);
      sizes[i] = std::min(start + axis.window, axis.input) - std::max<int64_t>(start, 0);
    }
    if (sizes[0] != sizes_[0] || sizes[1] != sizes_[1] || sizes[2] != sizes_[2]) Resize(sizes);
    return first * shape_.input_channels;
  }

  absl::Span<const int64_t> offsets() const { return offsets_; }

 private:
  void Resize(const std::array<int64_t, 3>& sizes) {
    sizes_ = sizes;
    offsets_.clear();
    for (int64_t d = 0; d < sizes[0]; ++d) {
      for (int64_t h = 0; h < sizes[1]; ++h) {
        const int64_t row = (d * shape_.axes[1].input + h) * shape_.axes[2].input;
        for (int64_t w = 0; w < sizes[2]; ++w) {
          offsets_.push_back((row + w) * shape_.input_channels);
        }
      }
    }
  }

  const WindowShape& shape_;
  std::array<int64_t, 3> sizes_ = {};
  std::vector<int64_t> offsets_;
};

// One vector of channels of one window, which starts at `in` and makes the output at `out`.
template <PoolingPass kPass, typename D, typename T>
HWY_INLINE void PoolChannels(D d, Operands<T> data, int64_t in, int64_t out,
                             absl::Span<const int64_t> taps) {
  const auto count = hn::Set(d, static_cast<T>(taps.size()));
  if constexpr (kPass == PoolingPass::kMean) {
    auto sum = hn::Zero(d);
    for (const int64_t tap : taps) sum += hn::LoadU(d, data.a + in + tap);
    hn::StoreU(sum / count, d, data.result + out);
  } else if constexpr (kPass == PoolingPass::kMeanGradient) {
    const auto share = hn::LoadU(d, data.b + out) / count;
    for (const int64_t tap : taps) {
      hn::StoreU(hn::LoadU(d, data.result + in + tap) + share, d, data.result + in + tap);
    }
  } else {
    auto largest = hn::Neg(hn::Inf(d));
    for (const int64_t tap : taps) {
      const auto x = hn::LoadU(d, data.a + in + tap);
      largest = hn::IfThenElse(hn::Or(x > largest, hn::IsNaN(x)), x, largest);
    }
    if constexpr (kPass == PoolingPass::kMax) return hn::StoreU(largest, d, data.result + out);
    auto found = hn::MaskFalse(d);
    auto gradient = kPass == PoolingPass::kMaxGradient ? hn::LoadU(d, data.b + out) : hn::Zero(d);
    for (const int64_t tap : taps) {
      const auto x = hn::LoadU(d, data.a + in + tap);
      const auto here = hn::AndNot(found, hn::Or(x == largest, hn::IsNaN(x)));
      found = hn::Or(found, here);
      if constexpr (kPass == PoolingPass::kMaxGradient) {
        T* sum = data.result + in + tap;
        hn::StoreU(hn::LoadU(d, sum) + hn::IfThenElseZero(here, gradient), d, sum);
      } else {
        gradient = hn::IfThenElse(here, hn::LoadU(d, data.b + in + tap), gradient);
      }
    }
    if constexpr (kPass == PoolingPass::kMaxSecondGradient)
      hn::StoreU(gradient, d, data.result + out);
  }
}

// Rows [begin, end) of the output, numbered through the whole batch.
template <PoolingPass kPass, typename T>
void PoolRows(const WindowShape& shape, Operands<T> data, int64_t begin, int64_t end) {
  const hn::ScalableTag<T> wide;
  const hn::CappedTag<T, 1> single;
  const int64_t lanes = hn::Lanes(wide);
  const int64_t channels = shape.input_channels;
  const auto& [depth, height, width] = shape.axes;
  WindowTaps window(shape);
  for (int64_t row = begin; row < end; ++row) {
    const int64_t image = row / height.output / depth.output * shape.input_pixels() * channels;
    std::array<int64_t, 3> at = {row / height.output % depth.output, row % height.output, 0};
    for (; at[2] < width.output; ++at[2]) {
      const int64_t in = image + window.MoveTo(at);
      const int64_t out = (row * width.output + at[2]) * channels;
      const absl::Span<const int64_t> taps = window.offsets();
      int64_t c = 0;
      for (; c + lanes <= channels; c += lanes) {
        PoolChannels<kPass>(wide, data, in + c, out + c, taps);
      }
      for (; c < channels; ++c) PoolChannels<kPass>(single, data, in + c, out + c, taps);
    }
  }
}

template <typename T>
void PoolRowsOf(PoolingPass pass, const WindowShape& shape, Operands<T> data, int64_t begin,
                int64_t end) {
  constexpr decltype(&PoolRows<PoolingPass::kMax, T>) kByPass[] = {
      PoolRows<PoolingPass::kMax, T>, PoolRows<PoolingPass::kMaxGradient, T>,
      PoolRows<PoolingPass::kMaxSecondGradient, T>, PoolRows<PoolingPass::kMean, T>,
      PoolRows<PoolingPass::kMeanGradient, T>};
  kByPass[static_cast<int>(pass)](shape, data, begin, end);
}

}  // namespace headrace::se::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headrace::se {
namespace {

template <typename T>
void PoolInParallel(ThreadPool& pool, PoolingPass pass, const WindowShape& shape,
                    Operands<T> data) {
  HWY_EXPORT_T(PoolRowsTable, PoolRowsOf<T>);
  const auto pool_rows = [&](int64_t begin, int64_t end) {
    HWY_DYNAMIC_DISPATCH_T(PoolRowsTable)(pass, shape, data, begin, end);
  };
  const int64_t rows = shape.axes[0].output * shape.axes[1].output;
  const int64_t image = shape.input_pixels() * shape.input_channels;
  if (pass != PoolingPass::kMaxGradient && pass != PoolingPass::kMeanGradient) {
    return pool.ParallelFor(shape.batch * rows, 2 * image / rows * sizeof(T), pool_rows);
  }
  // Windows overlap, so one thread adds up the whole of an image.
  pool.ParallelFor(shape.batch, 4 * image * sizeof(T), [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      std::fill_n(data.result + i * image, image, 0);
      pool_rows(i * rows, (i + 1) * rows);
    }
  });
}

}  // namespace

void DirectPool(ThreadPool& pool, PoolingPass pass, const WindowShape& shape,
                Operands<float> data) {
  PoolInParallel(pool, pass, shape, data);
}

void DirectPool(ThreadPool& pool, PoolingPass pass, const WindowShape& shape,
                Operands<double> data) {
  PoolInParallel(pool, pass, shape, data);
}

}  // namespace headrace::se
#endif

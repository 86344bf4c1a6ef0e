// The resizes and their gradients: each input row that is needed is filtered along its width, and
// those rows are then combined.

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "tensorflow/core/kernels/image/axis_filter.h"
#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

struct ImageFilter {
  AxisFilter rows;
  AxisFilter columns;
  bool is_lerp;  // Two taps, applied as a + (b - a) * w so that flat areas stay exactly flat.

  ImageFilter Transposed() const { return {rows.Transposed(), columns.Transposed(), false}; }
};

ImageFilter MakeImageFilter(const KernelContext& ctx, Interpolation method, const Tensor& original,
                            const Tensor& resized) {
  const bool corners = ctx.attr<bool>("align_corners");
  const bool centers = method != Interpolation::kArea && ctx.attr<bool>("half_pixel_centers");
  return {AxisFilter(method, {original.dim(1), resized.dim(1), corners, centers}),
          AxisFilter(method, {original.dim(2), resized.dim(2), corners, centers}),
          method == Interpolation::kLinear};
}

// Channels are filtered this many bytes at a time, which may run into the next pixel. So pixels are
// written in order, and both rows need that much slack at their ends.
constexpr int kVectorBytes = 16;

template <typename T>
void FilterRow(const ImageFilter& filter, int64_t depth, const T* row, T* out) {
  using Lanes [[gnu::vector_size(kVectorBytes), gnu::aligned(alignof(T))]] = T;
  constexpr int kLanes = kVectorBytes / sizeof(T);
  const auto at = [&](int64_t pixel, int64_t channel) {
    return *reinterpret_cast<const Lanes*>(row + pixel * depth + channel);
  };
  for (int64_t x = 0; x < filter.columns.out_size(); ++x, out += depth) {
    const absl::Span<const AxisFilter::Tap> taps = filter.columns.taps(x);
    for (int64_t c = 0; c < depth; c += kLanes) {
      Lanes sum = {};
      if (filter.is_lerp) {
        const Lanes first = at(taps[0].source, c);
        sum = first + (at(taps[1].source, c) - first) * T{taps[1].weight};
      } else {
#pragma GCC unroll 4
        for (const AxisFilter::Tap& tap : taps) sum += at(tap.source, c) * T{tap.weight};
      }
      *reinterpret_cast<Lanes*>(out + c) = sum;
    }
  }
}

template <typename In, typename Out>
void FilterImages(const KernelContext& ctx, const ImageFilter& filter, const Tensor& input,
                  Tensor& output) {
  const int64_t height = output.dim(1);
  const int64_t depth = output.dim(3);
  const int64_t in_row_size = input.dim(2) * depth;
  const int64_t row_size = output.dim(2) * depth;
  const int64_t row_cost =
      depth * filter.columns.num_taps() * (filter.rows.num_taps() / height + 4);
  const int64_t rows = output.dim(0) * height;
  constexpr int64_t kBand = 16;  // Rows that one thread takes at least, to make use of its cache.
  ctx.ParallelFor((rows + kBand - 1) / kBand, kBand * row_cost, [&](int64_t begin, int64_t end) {
    // Neighboring output rows share input rows, so the last few stay filtered.
    std::array<int64_t, 4> cached = {-1, -1, -1, -1};
    const int64_t slot_size = row_size + kVectorBytes;
    std::vector<Out> cache(cached.size() * slot_size);
    std::vector<Out> unfiltered(in_row_size + kVectorBytes);
    const auto filtered = [&](int64_t row) {
      const size_t slot = row % cached.size();
      Out* values = cache.data() + slot * slot_size;
      if (std::exchange(cached[slot], row) != row) {
        std::copy_n(input.data<In>() + row * in_row_size, in_row_size, unfiltered.data());
        FilterRow(filter, depth, unfiltered.data(), values);
      }
      return values;
    };
    for (int64_t row = begin * kBand; row < std::min(end * kBand, rows); ++row) {
      const int64_t first_row = row / height * input.dim(1);
      const absl::Span<const AxisFilter::Tap> taps = filter.rows.taps(row % height);
      Out* __restrict out = output.mutable_data<Out>() + row * row_size;
      if (filter.is_lerp) {
        const Out* a = filtered(first_row + taps[0].source);
        const Out* b = filtered(first_row + taps[1].source);
        for (int64_t i = 0; i < row_size; ++i) out[i] = a[i] + (b[i] - a[i]) * taps[1].weight;
        continue;
      }
      std::fill_n(out, row_size, 0);
      for (const AxisFilter::Tap tap : taps) {
        const Out* values = filtered(first_row + tap.source);
        for (int64_t i = 0; i < row_size; ++i) out[i] += values[i] * tap.weight;
      }
    }
  });
}

template <Interpolation kMethod>
absl::Status Resize(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const ImageFilter filter = MakeImageFilter(ctx, kMethod, ctx.input(0), *output);
  if (ctx.input(0).dtype() == DataType::kUint8) {
    FilterImages<uint8_t, float>(ctx, filter, ctx.input(0), *output);
  } else {
    TF_ASSIGN_OR_RETURN(const Tensor images, Converted(ctx, ctx.input(0), DataType::kFloat));
    FilterImages<float, float>(ctx, filter, images, *output);
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("ResizeBilinear", kCpu, Resize<Interpolation::kLinear>);
REGISTER_KERNEL("ResizeBicubic", kCpu, Resize<Interpolation::kCubic>);
REGISTER_KERNEL("ResizeArea", kCpu, Resize<Interpolation::kArea>);

absl::Status ResizeGradBy(KernelContext& ctx, Interpolation method) {
  const DataType type =
      ctx.input(0).dtype() == DataType::kFloat ? DataType::kFloat : DataType::kDouble;
  TF_ASSIGN_OR_RETURN(const Tensor grads, Converted(ctx, ctx.input(0), type));
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  TF_ASSIGN_OR_RETURN(Tensor output, ctx.AllocateTemp(type, *shape));
  if (grads.num_elements() == 0 || output.num_elements() == 0) {
    std::fill_n(output.mutable_bytes(), output.num_bytes(), std::byte{0});
  } else {
    const auto apply =
        type == DataType::kFloat ? FilterImages<float, float> : FilterImages<double, double>;
    apply(ctx, MakeImageFilter(ctx, method, output, grads).Transposed(), grads, output);
  }
  return SetConvertedOutput(ctx, 0, output);
}

template <Interpolation kMethod>
absl::Status ResizeGrad(KernelContext& ctx) {
  return ResizeGradBy(ctx, kMethod);
}
REGISTER_KERNEL("ResizeBilinearGrad", kCpu, ResizeGrad<Interpolation::kLinear>);
REGISTER_KERNEL("ResizeBicubicGrad", kCpu, ResizeGrad<Interpolation::kCubic>);
REGISTER_KERNEL("ResizeNearestNeighborGrad", kCpu, ResizeGrad<Interpolation::kNearest>);

// `kBytes` is the size of a pixel, or 0 for any. A fixed size is copied without a call.
template <int kBytes>
void PickPixels(const AxisFilter& columns, int64_t bytes, const std::byte* row, std::byte* out) {
  if (kBytes != 0) bytes = kBytes;
  const int64_t width = columns.out_size();
  const AxisFilter::Tap* taps = columns.taps(0).data();
  for (int64_t x = 0; x < width; ++x) {
    std::memcpy(out + x * bytes, row + taps[x].source * bytes, bytes);
  }
}

absl::Status ResizeNearest(KernelContext& ctx) {
  const Tensor& images = ctx.input(0);
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const ImageFilter filter = MakeImageFilter(ctx, Interpolation::kNearest, images, *output);
  const int64_t height = output->dim(1);
  const int64_t pixel_bytes = images.dim(3) * images.element_size();
  const int64_t row_bytes = output->dim(2) * pixel_bytes;
  auto pick = PickPixels<0>;
  if (pixel_bytes == 1) pick = PickPixels<1>;
  if (pixel_bytes == 3) pick = PickPixels<3>;
  if (pixel_bytes == 4) pick = PickPixels<4>;
  if (pixel_bytes == 12) pick = PickPixels<12>;
  ctx.ParallelFor(images.dim(0) * height, row_bytes, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      const int64_t source =
          row / height * images.dim(1) + filter.rows.taps(row % height)[0].source;
      pick(filter.columns, pixel_bytes, images.bytes() + source * images.dim(2) * pixel_bytes,
           output->mutable_bytes() + row * row_bytes);
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("ResizeNearestNeighbor", kCpu, ResizeNearest);

}  // namespace
}  // namespace headrace

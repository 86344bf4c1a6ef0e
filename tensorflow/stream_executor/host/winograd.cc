#include "tensorflow/stream_executor/host/winograd.h"

#include <vector>

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/microkernel.h"
#include "tensorflow/stream_executor/host/winograd_transforms.h"

namespace headrace::se {
namespace {

constexpr int64_t kLineFloats = 16;

// An odd number of cache lines, so that the planes fall in different sets of the cache.
int64_t PlaneStride(int64_t floats) { return (DivideUp(floats, kLineFloats) | 1) * kLineFloats; }

// This thread's room for a block of tiles.
float* ThreadTiles(int64_t floats) {
  struct alignas(64) Line {
    float data[kLineFloats];
  };
  thread_local std::vector<Line> lines;
  lines.resize(std::max<size_t>(lines.size(), DivideUp(floats, kLineFloats)));
  return lines[0].data;
}

// A batch of images, with `top` rows and `left` columns of padding.
struct Images {
  int64_t height;
  int64_t width;
  int64_t channels;
  int64_t top = 0;
  int64_t left = 0;
};

class Winograd {
 public:
  Winograd(ThreadPool& pool, int64_t batch, int64_t window, Images from, Images to,
           Scratch& scratch)
      : pool_(pool),
        window_(window),
        from_(from),
        to_(to),
        scratch_(scratch),
        num_tiles_(batch * tiles_down_ * tiles_across_) {}

  // `flips` is for the input's gradient, which sees the filter turned round and transposed.
  absl::Status Correlate(Operands<float> data, bool flips, const Epilogue& epilogue) {
    const int64_t matrix = from_.channels * kernel_.RoundUp(to_.channels);
    TF_ASSIGN_OR_RETURN(const float* weights, TransformFilter(data.b, flips, matrix));
    const Pieces blocks(
        num_tiles_, DivideUp(DivideUp(num_tiles_, BlockTiles(2, 8)), pool_.size()) * pool_.size());
    const int64_t in_stride = PlaneStride(blocks.size(0) * from_.channels);
    const int64_t out_stride = PlaneStride(blocks.size(0) * to_.channels);
    pool_.ForEach(blocks.count(), [&](int64_t block) {
      const int64_t first = blocks.begin(block);
      const int64_t count = blocks.size(block);
      float* inputs = ThreadTiles(kWinogradPoints * (in_stride + out_stride));
      float* products = inputs + kWinogradPoints * in_stride;
      TransformInputs(data.a, first, count, {inputs, in_stride});
      for (int point = 0; point < kWinogradPoints; ++point) {
        kernel_.multiply({inputs + point * in_stride, {from_.channels}, count, from_.channels},
                         weights + point * PlaneStride(matrix), to_.channels,
                         products + point * out_stride, {to_.channels}, /*accumulate=*/false, {});
      }
      for (int64_t i = 0; i < count; ++i) {
        transforms_.output({products + i * to_.channels, out_stride}, to_.channels, data.result,
                           Locate(to_, first + i, side_).data(), epilogue);
      }
    });
    return absl::OkStatus();
  }

  // Shares of the tiles are summed apart, and then added up.
  absl::Status FilterGradient(Operands<float> data) {
    constexpr int64_t kMostPartialElements = 1 << 20;
    const int64_t matrix = from_.channels * to_.channels;
    const int64_t stride = PlaneStride(matrix);
    const int64_t share_size = kWinogradPoints * stride;
    const int64_t depth = BlockTiles(8, 16);
    const int64_t most = std::clamp<int64_t>(kMostPartialElements / share_size, 2, 16);
    const Pieces shares(num_tiles_,
                        std::max<int64_t>(std::min(most, num_tiles_ / depth / 2) / 2 * 2, 2));
    TF_ASSIGN_OR_RETURN(float* sums, scratch_.Allocate<float>(shares.count() * share_size));
    pool_.ForEach(shares.count(), [&](int64_t share) {
      const Pieces blocks(shares.size(share), DivideUp(shares.size(share), depth));
      for (int64_t block = 0; block < blocks.count(); ++block) {
        AddProducts(data, shares.begin(share) + blocks.begin(block), blocks.size(block),
                    {sums + share * share_size, stride}, /*accumulate=*/block > 0);
      }
    });
    const int64_t lanes = transforms_.lanes;
    pool_.ParallelFor(
        matrix / lanes, shares.count() * kWinogradPoints * lanes * sizeof(float),
        [&](int64_t begin, int64_t end) {
          const int64_t count = (end - begin) * lanes;
          for (int64_t plane = kWinogradPoints; plane < shares.count() * kWinogradPoints; ++plane) {
            float* __restrict total = sums + plane % kWinogradPoints * stride + begin * lanes;
            const float* __restrict part = sums + plane * stride + begin * lanes;
            for (int64_t i = 0; i < count; ++i) total[i] += part[i];
          }
          transforms_.filter_gradient({sums + begin * lanes, stride}, count,
                                      {data.result + begin * lanes, matrix});
        });
    return absl::OkStatus();
  }

 private:
  using PixelOffsets = std::array<int64_t, kWinogradPoints>;
  using Pixels = std::array<const float*, kWinogradPoints>;

  // As many as fit a block, within limits that are counted in the microkernel's strips.
  int64_t BlockTiles(int64_t fewest, int64_t most) const {
    const int64_t strip_bytes =
        kernel_.kRows * kWinogradPoints * (from_.channels + to_.channels) * sizeof(float);
    return std::clamp(kBlockBytes / strip_bytes, fewest, most) * kernel_.kRows;
  }

  // The pixels of a square of `side` at the corner of a tile.
  PixelOffsets Locate(const Images& images, int64_t tile, int64_t side) const {
    const int64_t top = tile / tiles_across_ % tiles_down_ * side_ - images.top;
    const int64_t left = tile % tiles_across_ * side_ - images.left;
    const int64_t image = tile / tiles_across_ / tiles_down_;
    PixelOffsets offsets;
    int64_t* next = offsets.data();
    for (int64_t h = top; h < top + side; ++h) {
      const bool is_line = h >= 0 && h < images.height;
      const int64_t line = (image * images.height + h) * images.width;
      for (int64_t w = left; w < left + side; ++w) {
        *next++ = is_line && w >= 0 && w < images.width ? (line + w) * images.channels
                                                        : WinogradTransforms::kOutside;
      }
    }
    return offsets;
  }

  Pixels PixelsOf(const float* data, const Images& images, int64_t tile, int64_t side) const {
    const PixelOffsets offsets = Locate(images, tile, side);
    Pixels pixels;
    for (int64_t i = 0; i < side * side; ++i) {
      pixels[i] = offsets[i] == WinogradTransforms::kOutside ? zeros_.data() : data + offsets[i];
    }
    return pixels;
  }

  void TransformInputs(const float* x, int64_t first, int64_t count, Planes<float> to) const {
    for (int64_t i = 0; i < count; ++i, to.data += from_.channels) {
      transforms_.input(PixelsOf(x, from_, first + i, kWinogradTile).data(), from_.channels, to);
    }
  }

  // For each point, a matrix in panels.
  absl::StatusOr<const float*> TransformFilter(const float* filter, bool flips, int64_t matrix) {
    const int64_t num_taps = window_ * window_;
    const int64_t rows = from_.channels;
    const int64_t width = kernel_.panel_width;
    const auto transform = [&](float* to) {
      const int64_t panel = rows * width;
      pool_.ParallelFor(
          matrix / panel, 2 * kWinogradPoints * panel * sizeof(float),
          [&](int64_t begin, int64_t end) {
            const int64_t stride = PlaneStride(panel);
            float* taps = ThreadTiles(num_taps * stride);
            for (int64_t left = begin * width; left < end * width; left += width) {
              for (int64_t tap = 0; tap < num_taps; ++tap) {
                const float* from =
                    filter + (flips ? num_taps - 1 - tap : tap) * rows * to_.channels;
                const int64_t column_stride = flips ? rows : 1;
                kernel_.pack({from + left * column_stride, flips ? 1 : to_.channels, column_stride,
                              rows, std::min(width, to_.channels - left)},
                             rows, taps + tap * stride);
              }
              transforms_.filter({taps, stride}, panel, {to + left * rows, PlaneStride(matrix)});
            }
          });
    };
    return PackedWeights<float>(scratch_, {kWinogradPanels, flips, window_, rows, to_.channels},
                                kWinogradPoints * PlaneStride(matrix), transform);
  }

  void AddProducts(Operands<float> data, int64_t first, int64_t count, Planes<float> sums,
                   bool accumulate) const {
    const int64_t in_stride = PlaneStride(count * from_.channels);
    const int64_t out_stride = PlaneStride(count * kernel_.RoundUp(to_.channels));
    float* inputs = ThreadTiles(kWinogradPoints * (in_stride + out_stride));
    float* panels = inputs + kWinogradPoints * in_stride;
    TransformInputs(data.a, first, count, {inputs, in_stride});
    for (int64_t i = 0; i < count; ++i) {
      transforms_.output_gradient(PixelsOf(data.b, to_, first + i, side_).data(), to_.channels,
                                  {panels + i * kernel_.panel_width, out_stride}, count);
    }
    for (int point = 0; point < kWinogradPoints; ++point) {
      kernel_.multiply({inputs + point * in_stride, {1}, from_.channels, count, from_.channels},
                       panels + point * out_stride, to_.channels, sums.data + point * sums.stride,
                       {to_.channels}, accumulate, {});
    }
  }

  ThreadPool& pool_;
  const int64_t window_;
  const Images from_;
  const Images to_;
  Scratch& scratch_;
  const Microkernel<float>& kernel_ = Microkernel<float>::Get();
  const WinogradTransforms transforms_ = WinogradTransforms::For(window_);
  const std::vector<float> zeros_ = std::vector<float>(std::max(from_.channels, to_.channels));
  const int64_t side_ = kWinogradTile + 1 - window_;  // Of a tile's results.
  const int64_t tiles_down_ = DivideUp(to_.height, side_);
  const int64_t tiles_across_ = DivideUp(to_.width, side_);
  const int64_t num_tiles_;
};

}  // namespace

bool FitsWinograd(const WindowShape& s) {
  const auto& [depth, height, width] = s.axes;
  const auto is_plain = [&](const WindowAxis& a) {
    return a.window == height.window && a.stride == 1 && a.dilation == 1;
  };
  if (depth.input * depth.output * depth.window != 1 || depth.pad != 0 || s.groups != 1 ||
      (height.window != 3 && height.window != 5) || !is_plain(height) || !is_plain(width)) {
    return false;
  }
  const int64_t lanes = WinogradTransforms::For(height.window).lanes;
  return s.input_channels % lanes == 0 && s.output_channels % lanes == 0;
}

int64_t CountWinogradTiles(const WindowShape& s) {
  const int64_t side = kWinogradTile + 1 - s.axes[1].window;
  return s.batch * DivideUp(s.axes[1].output, side) * DivideUp(s.axes[2].output, side);
}

absl::Status WinogradConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& s,
                              Operands<float> data, const Epilogue& epilogue, Scratch& scratch) {
  const auto& [depth, h, w] = s.axes;
  if (pass == ConvolutionPass::kInputGradient) {
    const Images dy = {h.output, w.output, s.output_channels, h.window - 1 - h.pad,
                       w.window - 1 - w.pad};
    return Winograd(pool, s.batch, h.window, dy, {h.input, w.input, s.input_channels}, scratch)
        .Correlate(data, /*flips=*/true, epilogue);
  }
  Winograd winograd(pool, s.batch, h.window, {h.input, w.input, s.input_channels, h.pad, w.pad},
                    {h.output, w.output, s.output_channels}, scratch);
  return pass == ConvolutionPass::kForward ? winograd.Correlate(data, /*flips=*/false, epilogue)
                                           : winograd.FilterGradient(data);
}

}  // namespace headrace::se

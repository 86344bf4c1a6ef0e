#include "tensorflow/stream_executor/host/host_dnn.h"

#include <optional>

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/direct_convolution.h"
#include "tensorflow/stream_executor/host/few_channels.h"
#include "tensorflow/stream_executor/host/gemm.h"
#include "tensorflow/stream_executor/host/microkernel.h"
#include "tensorflow/stream_executor/host/onednn.h"
#include "tensorflow/stream_executor/host/pooling.h"
#include "tensorflow/stream_executor/host/winograd.h"

namespace headrace::se {
namespace {

// What an operand is shaped like.
enum class Like { kOther, kInput, kOutput };
using Likes = std::array<Like, 3>;

constexpr Likes kConvolutionOperands[] = {{Like::kInput, Like::kOther, Like::kOutput},
                                          {Like::kOutput, Like::kOther, Like::kInput},
                                          {Like::kInput, Like::kOutput, Like::kOther}};
constexpr Likes kPoolingOperands[] = {{Like::kInput, Like::kOther, Like::kOutput},
                                      {Like::kInput, Like::kOutput, Like::kInput},
                                      {Like::kInput, Like::kInput, Like::kOutput},
                                      {Like::kInput, Like::kOther, Like::kOutput},
                                      {Like::kOther, Like::kOutput, Like::kInput}};

template <typename T>
void TransposeEach(ThreadPool& pool, int64_t batch, int64_t rows, int64_t columns, const T* from,
                   T* to) {
  constexpr int64_t kTile = 8;
  const int64_t bands = DivideUp(rows, kTile);
  pool.ParallelFor(batch * bands, 4 * kTile * columns * sizeof(T), [&](int64_t begin, int64_t end) {
    for (int64_t band = begin; band < end; ++band) {
      const int64_t matrix = band / bands * rows * columns;
      const int64_t top = band % bands * kTile;
      for (int64_t j = 0; j < columns; ++j) {
        for (int64_t i = top; i < std::min(top + kTile, rows); ++i) {
          to[matrix + j * rows + i] = from[matrix + i * columns + j];
        }
      }
    }
  });
}

// Our kernel spreads the channels that it makes across two vectors. oneDNN has kernels for fewer,
// and for depthwise filters.
bool SuitsOneDnn(ThreadPool& pool, ConvolutionPass pass, const WindowShape& s) {
  const int64_t made =
      pass == ConvolutionPass::kInputGradient ? s.input_channels : s.output_channels;
  return FitsOneDnn(s) && 2 * made / s.groups <= Microkernel<float>::Get().panel_width &&
         OneDnnIsOptimizedFor(pool, pass, s);
}

// With few tiles, transforming or even reading the larger filter costs more than is saved.
bool SuitsWinograd(const WindowShape& s) {
  constexpr int64_t kFewestTiles = 32;
  constexpr int64_t kFewestChannels = 16;
  return FitsWinograd(s) && CountWinogradTiles(s) >= kFewestTiles &&
         std::min(s.input_channels, s.output_channels) >= kFewestChannels &&
         std::min(s.axes[1].output, s.axes[2].output) >= 3;
}

// A filter of one tap that visits every pixel is a matrix.
std::optional<GemmShape> AsMatrixProduct(ConvolutionPass pass, const WindowShape& s) {
  const auto is_pointwise = [](const WindowAxis& a) {
    return a.window == 1 && a.stride == 1 && a.pad == 0 && a.input == a.output;
  };
  if (s.groups > 1 || !std::all_of(s.axes.begin(), s.axes.end(), is_pointwise)) return std::nullopt;
  const int64_t pixels = s.batch * s.input_pixels();
  const GemmShape by_pass[] = {{pixels, s.output_channels, s.input_channels},
                               {pixels, s.input_channels, s.output_channels, false, true},
                               {s.input_channels, s.output_channels, pixels, true, false}};
  return by_pass[static_cast<int>(pass)];
}

class HostDnn final : public Dnn {
 public:
  explicit HostDnn(ThreadPool& pool) : pool_(pool) {}

  absl::Status Convolve(ConvolutionPass pass, const WindowShape& shape, Operands<float> data,
                        Scratch& scratch) override {
    const auto run = [&](Operands<float> last) {
      return ConvolveExactly(pass, shape, last, {}, scratch);
    };
    return WithChannelsLast(shape, kConvolutionOperands[static_cast<int>(pass)], data, scratch,
                            run);
  }
  absl::Status Convolve(ConvolutionPass pass, const WindowShape& shape, Operands<double> data,
                        Scratch& scratch) override {
    const auto run = [&](Operands<double> last) {
      return DirectConvolve(pool_, pass, shape, last, {}, scratch);
    };
    return WithChannelsLast(shape, kConvolutionOperands[static_cast<int>(pass)], data, scratch,
                            run);
  }

  absl::Status FusedConvolve(ConvolutionPass pass, const WindowShape& s, Operands<float> data,
                             const Epilogue& epilogue, Scratch& scratch) override {
    return SuitsWinograd(s) ? WinogradConvolve(pool_, pass, s, data, epilogue, scratch)
                            : ConvolveExactly(pass, s, data, epilogue, scratch);
  }

  absl::Status Pool(PoolingPass pass, const WindowShape& shape, Operands<float> data,
                    Scratch& scratch) override {
    return PoolDirectly(pass, shape, data, scratch);
  }
  absl::Status Pool(PoolingPass pass, const WindowShape& shape, Operands<double> data,
                    Scratch& scratch) override {
    return PoolDirectly(pass, shape, data, scratch);
  }

 private:
  // By sums of products of the operands themselves.
  absl::Status ConvolveExactly(ConvolutionPass pass, const WindowShape& s, Operands<float> data,
                               const Epilogue& epilogue, Scratch& scratch) {
    if (const std::optional<GemmShape> product = AsMatrixProduct(pass, s)) {
      return PackedGemm(pool_, *product, data, epilogue, &scratch);
    }
    const bool is_forward = pass == ConvolutionPass::kForward;
    const bool scatters = pass == ConvolutionPass::kInputGradient && HasFewChannels(s);
    if (!scatters && !SuitsOneDnn(pool_, pass, s)) {
      return DirectConvolve(pool_, pass, s, data, epilogue, scratch);
    }
    const auto routine = [&](float* result) {
      const Operands<float> plain = {data.a, data.b, result};
      return scatters ? ScatterInputGradient(pool_, s, plain, scratch)
                      : OneDnnConvolve(pool_, pass, s, plain, scratch);
    };
    return WithEpilogue(pool_, s.batch * (is_forward ? s.output_pixels() : s.input_pixels()),
                        is_forward ? s.output_channels : s.input_channels, data.result, epilogue,
                        scratch, routine);
  }

  template <typename T>
  absl::Status PoolDirectly(PoolingPass pass, const WindowShape& shape, Operands<T> data,
                            Scratch& scratch) {
    const auto run = [&](Operands<T> last) {
      DirectPool(pool_, pass, shape, last);
      return absl::OkStatus();
    };
    return WithChannelsLast(shape, kPoolingOperands[static_cast<int>(pass)], data, scratch, run);
  }

  template <typename T, typename Run>
  absl::Status WithChannelsLast(const WindowShape& s, const Likes& likes, Operands<T> data,
                                Scratch& scratch, Run run) {
    if (!s.channels_first) return run(data);
    const auto pixels = [&](int i) {
      return likes[i] == Like::kInput ? s.input_pixels() : s.output_pixels();
    };
    const auto channels = [&](int i) {
      return likes[i] == Like::kInput ? s.input_channels : s.output_channels;
    };
    const T* given[] = {data.a, data.b};
    T* copies[3] = {};
    for (int i = 0; i < 3; ++i) {
      if (likes[i] == Like::kOther) continue;
      TF_ASSIGN_OR_RETURN(copies[i], scratch.Allocate<T>(s.batch * pixels(i) * channels(i)));
      if (i < 2) TransposeEach(pool_, s.batch, channels(i), pixels(i), given[i], copies[i]);
    }
    TF_RETURN_IF_ERROR(run({copies[0] ? copies[0] : data.a, copies[1] ? copies[1] : data.b,
                            copies[2] ? copies[2] : data.result}));
    if (copies[2]) TransposeEach(pool_, s.batch, pixels(2), channels(2), copies[2], data.result);
    return absl::OkStatus();
  }

  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<Dnn> NewHostDnn(ThreadPool& pool) { return std::make_unique<HostDnn>(pool); }

}  // namespace headrace::se

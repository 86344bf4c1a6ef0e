#include "tensorflow/stream_executor/host/direct_convolution.h"

#include <vector>

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/microkernel.h"

namespace headrace::se {
namespace {

using Triple = std::array<int64_t, 3>;

// Calls visit(position) for each position in a box, in row-major order.
template <typename Visit>
void ForEachIn(const Triple& sizes, Visit visit) {
  for (int64_t d = 0; d < sizes[0]; ++d) {
    for (int64_t h = 0; h < sizes[1]; ++h) {
      for (int64_t w = 0; w < sizes[2]; ++w) visit(Triple{d, h, w});
    }
  }
}

template <typename Function>
Triple PerAxis(const WindowShape& shape, Function function) {
  return {function(shape.axes[0]), function(shape.axes[1]), function(shape.axes[2])};
}

int64_t Dot(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Triple Times(const Triple& a, const Triple& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }
int64_t Volume(const Triple& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

// A batch of images, or a regular selection of their pixels.
template <typename T>
struct Grid {
  static Grid Dense(T* data, const Triple& sizes, int64_t channels) {
    const int64_t row = sizes[2] * channels;
    return {data, sizes, {sizes[1] * row, row, channels}, Volume(sizes) * channels};
  }

  // The offsets of `count` pixels, numbered through the whole batch.
  void Locate(int64_t first, int64_t count, int64_t* offsets) const {
    for (int64_t row = first / sizes[2], w = first % sizes[2]; count > 0; ++row, w = 0) {
      const int64_t start = row / sizes[1] / sizes[0] * image_stride +
                            row / sizes[1] % sizes[0] * strides[0] + row % sizes[1] * strides[1];
      for (; w < sizes[2] && count > 0; ++w, --count) *offsets++ = start + w * strides[2];
    }
  }

  T* data;
  Triple sizes;
  Triple strides;
  int64_t image_stride;
};

template <typename T>
class DirectConvolution {
 public:
  DirectConvolution(ThreadPool& pool, const WindowShape& shape, const Epilogue& epilogue,
                    Scratch& scratch)
      : pool_(pool), s_(shape), epilogue_(epilogue), scratch_(scratch) {}

  absl::Status Forward(const T* x, const T* filter, T* y) {
    TF_ASSIGN_OR_RETURN(const Grid<const T> padded, PadInput(x));
    std::vector<Tap> taps;
    ForEachIn(window_, [&](const Triple& k) {
      const T* weights = filter + taps.size() * group_in_ * s_.output_channels;
      taps.push_back({Dot(Times(k, dilations_), padded.strides),
                      {weights, s_.output_channels, 1, group_in_, group_out_}});
    });
    return Correlate(Windows(padded), taps, Grid<T>::Dense(y, outputs_, s_.output_channels), y);
  }

  // Input positions that are alike modulo the strides meet the same taps. Each such phase is a
  // correlation of dy, with stride 1.
  absl::Status InputGradient(const T* dy, const T* filter, T* dx) {
    const Triple before = PerAxis(s_, [](const WindowAxis& a) {
      return std::max<int64_t>(((a.window - 1) * a.dilation - a.pad) / a.stride, 0);
    });
    Triple sizes = PerAxis(s_, [](const WindowAxis& a) {
      return std::max((a.input - 1 + a.pad) / a.stride + 1, a.output);
    });
    for (int i = 0; i < 3; ++i) sizes[i] += before[i];
    TF_ASSIGN_OR_RETURN(Grid<const T> from, Pad(dy, outputs_, s_.output_channels, before, sizes));
    const Grid<T> whole = Grid<T>::Dense(dx, inputs_, s_.input_channels);
    absl::Status status;
    ForEachIn(PerAxis(s_, [](const WindowAxis& a) { return std::min(a.stride, a.input); }),
              [&](const Triple& phase) {
                Grid<T> to = {dx + Dot(phase, whole.strides),
                              {},
                              Times(whole.strides, strides_),
                              whole.image_stride};
                for (int i = 0; i < 3; ++i) {
                  to.sizes[i] = DivideUp(inputs_[i] - phase[i], strides_[i]);
                }
                from.sizes = to.sizes;
                status.Update(Correlate(from, TapsOfPhase(phase, before, from, filter), to, dx));
              });
    return status;
  }

  // The filter's rows times the pixels, which come as segments of image rows.
  absl::Status FilterGradient(const T* x, const T* dy, T* result) {
    TF_ASSIGN_OR_RETURN(const Grid<const T> padded, PadInput(x));
    std::vector<int64_t> rows;
    ForEachIn(window_, [&](const Triple& k) {
      const int64_t tap = Dot(Times(k, dilations_), padded.strides);
      for (int64_t c = 0; c < group_in_; ++c) rows.push_back(tap + c);
    });
    constexpr int64_t kDeepest = 256;
    const Pieces spans(outputs_[2], DivideUp(outputs_[2], kDeepest));
    const int64_t lines_at_once = spans.count() > 1 ? 1 : kDeepest / outputs_[2];
    const int64_t num_lines = s_.batch * outputs_[0] * outputs_[1];
    const int64_t filter_size = rows.size() * s_.output_channels;

    // Shares of the pixels are summed apart, and then added up.
    constexpr int64_t kMostPartialElements = 1 << 20;
    const Pieces shares(num_lines, std::clamp<int64_t>(kMostPartialElements / filter_size, 1, 16));
    const Pieces columns = ColumnBlocks(group_out_, kDeepest);
    const int64_t blocks = shares.count() * s_.groups * columns.count();
    const Pieces heights(rows.size(), DivideUp(pool_.size(), blocks), kernel_.kRows);
    TF_ASSIGN_OR_RETURN(T* partials, scratch_.Allocate<T>((shares.count() - 1) * filter_size));
    const Grid<const T> windows = Windows(padded);
    pool_.ForEach(blocks * heights.count(), [&](int64_t task) {
      const int64_t height = task % heights.count();
      const int64_t column = (task /= heights.count()) % columns.count();
      const int64_t group = (task /= columns.count()) % s_.groups;
      const int64_t share = task / s_.groups;
      const int64_t channel = group * group_out_ + columns.begin(column);
      T* sums = share == 0 ? result : partials + (share - 1) * filter_size;
      sums += heights.begin(height) * s_.output_channels + channel;
      const int64_t end = shares.begin(share) + shares.size(share);
      bool accumulate = false;
      for (int64_t line = shares.begin(share); line < end; line += lines_at_once) {
        for (int64_t span = 0; span < spans.count(); ++span) {
          const int64_t lines = std::min(lines_at_once, end - line);
          const int64_t pixel = line * outputs_[2] + spans.begin(span);
          int64_t segments[kDeepest];
          for (int64_t i = 0; i < lines; ++i) {
            windows.Locate(pixel + i * outputs_[2], 1, segments + i);
          }
          const int64_t depth = lines * spans.size(span);
          kernel_.pack({dy + pixel * s_.output_channels + channel, s_.output_channels, 1, depth,
                        columns.size(column)},
                       depth, ThreadBlock<T>());
          kernel_.multiply({windows.data + group * group_in_,
                            {0, &rows[heights.begin(height)]},
                            heights.size(height),
                            spans.size(span),
                            windows.strides[2],
                            {0, segments},
                            lines},
                           ThreadBlock<T>(), columns.size(column), sums, {s_.output_channels},
                           std::exchange(accumulate, true), {});
        }
      }
    });
    pool_.ParallelFor(filter_size, shares.count() * sizeof(T), [&](int64_t begin, int64_t end) {
      for (int64_t share = 1; share < shares.count(); ++share) {
        const T* partial = partials + (share - 1) * filter_size;
        for (int64_t i = begin; i < end; ++i) result[i] += partial[i];
      }
    });
    return absl::OkStatus();
  }

 private:
  // One position of the window: where it reads, and the first group's matrix there.
  struct Tap {
    int64_t offset;
    RightOperand<T> weights;
  };

  // The images placed at `before` in zeroed ones of `sizes`, which are no smaller.
  absl::StatusOr<Grid<const T>> Pad(const T* data, const Triple& old_sizes, int64_t channels,
                                    const Triple& before, const Triple& sizes) {
    if (sizes == old_sizes) return Grid<const T>::Dense(data, sizes, channels);
    if (1.0 * s_.batch * sizes[0] * sizes[1] * sizes[2] * channels > 1e15) {
      return errors::ResourceExhausted("OOM when padding the input of a convolution");
    }
    TF_ASSIGN_OR_RETURN(T* padded, scratch_.Allocate<T>(s_.batch * Volume(sizes) * channels));
    const int64_t width = sizes[2] * channels;
    const int64_t old_width = old_sizes[2] * channels;
    const int64_t num_lines = s_.batch * sizes[0] * sizes[1];
    pool_.ParallelFor(num_lines, 2 * width * sizeof(T), [&](int64_t begin, int64_t end) {
      for (int64_t line = begin; line < end; ++line) {
        const int64_t image = line / sizes[1] / sizes[0];
        const int64_t d = line / sizes[1] % sizes[0] - before[0];
        const int64_t h = line % sizes[1] - before[1];
        T* to = padded + line * width;
        if (d >= 0 && d < old_sizes[0] && h >= 0 && h < old_sizes[1]) {
          const T* from = data + ((image * old_sizes[0] + d) * old_sizes[1] + h) * old_width;
          to = std::copy_n(from, old_width, std::fill_n(to, before[2] * channels, 0));
        }
        std::fill(to, padded + (line + 1) * width, 0);
      }
    });
    return Grid<const T>::Dense(padded, sizes, channels);
  }

  absl::StatusOr<Grid<const T>> PadInput(const T* x) {
    const Triple sizes = PerAxis(s_, [](const WindowAxis& a) {
      return std::max((a.output - 1) * a.stride + (a.window - 1) * a.dilation + 1, a.pad + a.input);
    });
    const Triple before = PerAxis(s_, [](const WindowAxis& a) { return a.pad; });
    return Pad(x, inputs_, s_.input_channels, before, sizes);
  }

  // The first pixel of each window.
  Grid<const T> Windows(const Grid<const T>& padded) const {
    return {padded.data, outputs_, Times(padded.strides, strides_), padded.image_stride};
  }

  std::vector<Tap> TapsOfPhase(const Triple& phase, const Triple& before, const Grid<const T>& dy,
                               const T* filter) const {
    std::vector<Tap> taps;
    ForEachIn(window_, [&](const Triple& k) {
      const T* weights = std::exchange(filter, filter + group_in_ * s_.output_channels);
      Triple at;
      for (int i = 0; i < 3; ++i) {
        const int64_t reach = phase[i] + s_.axes[i].pad - k[i] * dilations_[i];
        if (reach % strides_[i] != 0) return;
        at[i] = before[i] + reach / strides_[i];
      }
      taps.push_back(
          {Dot(at, dy.strides), {weights, 1, s_.output_channels, group_out_, group_in_}});
    });
    std::reverse(taps.begin(), taps.end());  // Into the order of memory.
    if (taps.empty()) taps.push_back({0, {nullptr, 1, 1, 0, group_in_}});  // The result is zero.
    return taps;
  }

  Pieces ColumnBlocks(int64_t columns, int64_t depth) const {
    const int64_t panels =
        kBlockBytes / sizeof(T) / std::max<int64_t>(depth, 1) / kernel_.panel_width;
    return {columns, DivideUp(DivideUp(columns, kernel_.panel_width), std::max<int64_t>(panels, 1)),
            kernel_.panel_width};
  }

  absl::StatusOr<const T*> PackTaps(const std::vector<Tap>& taps, int64_t group_size) {
    const RightOperand<T>& first = taps[0].weights;
    const int64_t num_taps = taps.size();
    const auto pack = [&](T* packed) {
      const int64_t tap_bytes = 2 * group_size / num_taps * sizeof(T);
      pool_.ParallelFor(s_.groups * num_taps, tap_bytes, [&](int64_t begin, int64_t end) {
        for (int64_t i = begin; i < end && first.num_rows > 0; ++i) {
          RightOperand<T> weights = taps[i % num_taps].weights;
          weights.data += i / num_taps * group_out_;
          kernel_.pack(weights, num_taps * first.num_rows,
                       packed + i / num_taps * group_size +
                           i % num_taps * first.num_rows * kernel_.panel_width);
        }
      });
    };
    std::vector<int64_t> layout = {kTapPanels,        s_.groups,        first.num_rows,
                                   first.num_columns, first.row_stride, first.column_stride};
    for (const Tap& tap : taps) layout.push_back(reinterpret_cast<intptr_t>(tap.weights.data));
    return PackedWeights<T>(scratch_, layout, s_.groups * group_size, pack);
  }

  // Each pixel of `to` is the sum, over taps, of the pixel of `from` at the tap times its matrix.
  // `to` is part of `result`.
  absl::Status Correlate(const Grid<const T>& from, const std::vector<Tap>& taps, const Grid<T>& to,
                         const T* result) {
    const int64_t channels = taps[0].weights.num_rows;
    const int64_t width = taps[0].weights.num_columns;
    const int64_t num_taps = taps.size();
    const int64_t depth = num_taps * channels;
    const int64_t group_size = depth * kernel_.RoundUp(width);
    TF_ASSIGN_OR_RETURN(const T* packed, PackTaps(taps, group_size));
    Epilogue epilogue = epilogue_;
    const bool accumulates = epilogue.addend == static_cast<const void*>(result);
    if (accumulates) epilogue.addend = nullptr;

    // Taps that lie side by side in memory make one long segment.
    int64_t run = 1;
    while (run < num_taps && taps[run].offset == taps[0].offset + run * channels) ++run;
    for (int64_t i = 0; i < num_taps; ++i) {
      if (num_taps % run != 0 || taps[i].offset != taps[i - i % run].offset + i % run * channels) {
        run = 1;
      }
    }
    std::vector<int64_t> segments;
    for (int64_t i = 0; i < num_taps; i += run) segments.push_back(taps[i].offset);

    constexpr int64_t kMostPixels = 192;
    const int64_t num_pixels = s_.batch * Volume(to.sizes);
    const Pieces pixels(num_pixels, DivideUp(num_pixels, kMostPixels), kernel_.kRows);
    const Pieces columns = ColumnBlocks(width, depth);
    const int64_t tile_cost = pixels.size(0) * kernel_.RoundUp(columns.size(0)) * (depth + 8);
    const int64_t num_tiles = s_.groups * columns.count() * pixels.count();
    pool_.ParallelFor(num_tiles, tile_cost, [&](int64_t begin, int64_t end) {
      for (int64_t tile = begin; tile < end; ++tile) {
        const int64_t piece = tile % pixels.count();
        const int64_t column = tile / pixels.count() % columns.count();
        const int64_t group = tile / pixels.count() / columns.count();
        int64_t sources[kMostPixels];
        int64_t targets[kMostPixels];
        from.Locate(pixels.begin(piece), pixels.size(piece), sources);
        to.Locate(pixels.begin(piece), pixels.size(piece), targets);
        const int64_t channel = group * width + columns.begin(column);
        kernel_.multiply({from.data + group * channels,
                          {0, sources},
                          pixels.size(piece),
                          run * channels,
                          1,
                          {0, segments.data()},
                          num_taps / run},
                         packed + group * group_size + columns.begin(column) * depth,
                         columns.size(column), to.data + channel, {0, targets}, accumulates,
                         epilogue.From(to.data - result + channel, channel));
      }
    });
    return absl::OkStatus();
  }

  ThreadPool& pool_;
  const WindowShape& s_;
  const Epilogue& epilogue_;
  Scratch& scratch_;
  const Microkernel<T>& kernel_ = Microkernel<T>::Get();
  const int64_t group_in_ = s_.input_channels / s_.groups;
  const int64_t group_out_ = s_.output_channels / s_.groups;
  const Triple inputs_ = PerAxis(s_, [](const WindowAxis& a) { return a.input; });
  const Triple outputs_ = PerAxis(s_, [](const WindowAxis& a) { return a.output; });
  const Triple window_ = PerAxis(s_, [](const WindowAxis& a) { return a.window; });
  const Triple strides_ = PerAxis(s_, [](const WindowAxis& a) { return a.stride; });
  const Triple dilations_ = PerAxis(s_, [](const WindowAxis& a) { return a.dilation; });
};

}  // namespace

template <typename T>
absl::Status DirectConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape,
                            Operands<T> data, const Epilogue& epilogue, Scratch& scratch) {
  DirectConvolution<T> convolution(pool, shape, epilogue, scratch);
  switch (pass) {
    case ConvolutionPass::kForward:
      return convolution.Forward(data.a, data.b, data.result);
    case ConvolutionPass::kInputGradient:
      return convolution.InputGradient(data.a, data.b, data.result);
    default:
      return convolution.FilterGradient(data.a, data.b, data.result);
  }
}

template absl::Status DirectConvolve(ThreadPool&, ConvolutionPass, const WindowShape&,
                                     Operands<float>, const Epilogue&, Scratch&);
template absl::Status DirectConvolve(ThreadPool&, ConvolutionPass, const WindowShape&,
                                     Operands<double>, const Epilogue&, Scratch&);

}  // namespace headrace::se

#include "tensorflow/stream_executor/host/few_channels.h"

#include <vector>

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/microkernel.h"

namespace headrace::se {
namespace {

// Adds one row of each of a line's patches, which lie `patch_size` apart, to a line of the image.
void AddPatchRows(const WindowAxis& axis, int64_t channels, const float* __restrict patch,
                  int64_t patch_size, float* __restrict line) {
  const int64_t run = axis.dilation == 1 ? axis.window : 1;  // Taps that land side by side.
  for (int64_t o = 0; o < axis.output; ++o, patch += patch_size) {
    for (int64_t k = 0; k < axis.window; k += run) {
      const int64_t start = o * axis.stride - axis.pad + k * axis.dilation;
      const int64_t end = std::min(start + run, axis.input) * channels;
      const int64_t shift = (k - start) * channels;
      for (int64_t i = std::max<int64_t>(start, 0) * channels; i < end; ++i) {
        line[i] += patch[shift + i];
      }
    }
  }
}

}  // namespace

absl::Status ScatterInputGradient(ThreadPool& pool, const WindowShape& s, Operands<float> data,
                                  Scratch& scratch) {
  const Microkernel<float>& kernel = Microkernel<float>::Get();
  const WindowAxis& depth = s.axes[0];
  const WindowAxis& height = s.axes[1];
  const WindowAxis& width = s.axes[2];
  const int64_t columns = s.taps() * s.input_channels;
  const int64_t patch_size = kernel.RoundUp(columns);
  const int64_t line_size = width.input * s.input_channels;
  TF_ASSIGN_OR_RETURN(float* filter, scratch.Allocate<float>(s.output_channels * patch_size));
  kernel.pack({data.b, 1, s.output_channels, s.output_channels, columns}, s.output_channels,
              filter);

  // Patches overlap, so a task owns a band of an image, and computes every patch that touches it.
  const Pieces bands(height.input, DivideUp(pool.size(), s.batch), /*grain=*/8);
  pool.ForEach(s.batch * bands.count(), [&](int64_t task) {
    const int64_t image = task / bands.count();
    const int64_t top = bands.begin(task % bands.count());
    const int64_t bottom = top + bands.size(task % bands.count());
    const auto line_at = [&](int64_t d, int64_t h) {
      return data.result + ((image * depth.input + d) * height.input + h) * line_size;
    };
    for (int64_t d = 0; d < depth.input; ++d) std::fill(line_at(d, top), line_at(d, bottom), 0);
    std::vector<float> patches(width.output * patch_size);
    const int64_t num_lines = depth.output * height.output;
    for (int64_t line = 0; line < num_lines; ++line) {
      const int64_t first_d = line / height.output * depth.stride - depth.pad;
      const int64_t first_h = line % height.output * height.stride - height.pad;
      if (first_h >= bottom || first_h + (height.window - 1) * height.dilation < top) continue;
      const float* dy = data.a + (image * num_lines + line) * width.output * s.output_channels;
      kernel.multiply({dy, {s.output_channels}, width.output, s.output_channels}, filter,
                      patch_size, patches.data(), {patch_size}, /*accumulate=*/false, {});
      for (int64_t row = 0; row < depth.window * height.window; ++row) {
        const int64_t d = first_d + row / height.window * depth.dilation;
        const int64_t h = first_h + row % height.window * height.dilation;
        if (d < 0 || d >= depth.input || h < top || h >= bottom) continue;
        AddPatchRows(width, s.input_channels, &patches[row * width.window * s.input_channels],
                     patch_size, line_at(d, h));
      }
    }
  });
  return absl::OkStatus();
}

}  // namespace headrace::se

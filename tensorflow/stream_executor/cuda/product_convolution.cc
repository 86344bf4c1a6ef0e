// A convolution as a matrix product. Our filter is already its second matrix; the first has a row
// for each window, its patch. In true float32, where tensor cores are of no use to cuDNN, this is
// often the fastest way.

#include <climits>

#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

namespace headrace::se::cuda {
namespace {

// Each thread makes `kWidth` channels of `to`.
constexpr std::string_view kPatchKernels = R"(
struct alignas(4 * kWidth) Channels { float lanes[kWidth]; };
struct Axis { int input, output, window, stride, dilation, pad; };
__forceinline__ unsigned Take(unsigned& rest, unsigned size) {
  const unsigned coordinate = rest % size;
  rest /= size;
  return coordinate;
}
// The window whose tap `k` lies on `at`, or else a negative number.
__forceinline__ int WindowOn(int at, int k, const Axis& axis) {
  const int start = at + axis.pad - k * axis.dilation;
  return start % axis.stride == 0 && start / axis.stride < axis.output ? start / axis.stride : -1;
}
extern "C" __global__ void Main(const Channels* from, Channels* to, Axis down, Axis across,
                                unsigned channels, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned n = i;
  const unsigned c = Take(n, channels);
  Channels made = {};
  if (kMakesPatches) {
    unsigned x = Take(n, across.window) * across.dilation - across.pad;
    unsigned y = Take(n, down.window) * down.dilation - down.pad;
    x += Take(n, across.output) * across.stride;
    y += Take(n, down.output) * down.stride;
    if (x < across.input && y < down.input) {
      made = from[((n * down.input + y) * across.input + x) * channels + c];
    }
  } else {
    const int x = Take(n, across.input), y = Take(n, down.input);
    for (int ky = 0; ky < down.window; ++ky) {
      const int oy = WindowOn(y, ky, down);
      for (int kx = 0; oy >= 0 && kx < across.window; ++kx) {
        const int ox = WindowOn(x, kx, across);
        if (ox < 0) continue;
        const unsigned patch = (n * down.output + oy) * across.output + ox;
        const Channels term = from[((patch * down.window + ky) * across.window + kx) * channels + c];
        for (int lane = 0; lane < kWidth; ++lane) made.lanes[lane] += term.lanes[lane];
      }
    }
  }
  to[i] = made;
})";

int64_t ImageBytes(const WindowShape& s) {
  return s.batch * s.input_pixels() * s.input_channels * int64_t{sizeof(float)};
}
int64_t PatchBytes(const WindowShape& s) {
  return s.batch * s.output_pixels() * s.taps() * s.input_channels * int64_t{sizeof(float)};
}

// Cuts images into patches, or else adds patches up into images.
absl::Status MovePatches(GpuStream& stream, const WindowShape& shape, bool makes_patches,
                         const void* from, void* to) {
  static const auto& sources = *new auto([] {
    std::array<std::string, 4> texts;
    for (int i = 0; i < texts.size(); ++i) {
      texts[i] = absl::StrCat("constexpr int kWidth = ", i / 2 == 1 ? 4 : 1,
                              ", kMakesPatches = ", i % 2, ";", kPatchKernels);
    }
    return texts;
  }());
  const bool is_wide = shape.input_channels % 4 == 0 && (Address(from) | Address(to)) % 16 == 0;
  const int64_t width = is_wide ? 4 : 1;
  const auto as_ints = [](const WindowAxis& a) {
    std::array<int, 6> ints;
    std::copy_n(std::array{a.input, a.output, a.window, a.stride, a.dilation, a.pad}.begin(),
                ints.size(), ints.begin());
    return ints;
  };
  const int64_t read = makes_patches ? ImageBytes(shape) : PatchBytes(shape);
  const int64_t written = makes_patches ? PatchBytes(shape) : ImageBytes(shape);
  const int64_t count = written / int64_t{sizeof(float)} / width;
  TF_ASSIGN_OR_RETURN(const GpuFunction* function,
                      stream.Load(sources[2 * is_wide + makes_patches]));
  return stream.Launch(*function, LaunchShape::Covering(count),
                       LaunchArguments(from, to, as_ints(shape.axes[1]), as_ints(shape.axes[2]),
                                       static_cast<uint32_t>(shape.input_channels / width),
                                       static_cast<uint32_t>(count)),
                       {Reads(from, read), Writes(to, written)});
}

// Whether the kernels' indices, which have 32 bits, reach all.
bool FitsPatchKernels(const WindowShape& shape) {
  double patches = static_cast<double>(shape.batch * shape.input_channels);
  for (const WindowAxis& axis : shape.axes) {
    patches *= static_cast<double>(axis.output) * static_cast<double>(axis.window);
    if (std::max({axis.stride, axis.dilation, axis.pad, axis.window}) > 1 << 14) return false;
  }
  return patches < INT_MAX / 4 && ImageBytes(shape) < INT_MAX;
}

}  // namespace

std::optional<CudaLibraries::Route> CudaLibraries::ProductRoute(ConvolutionPass pass,
                                                                const WindowShape& shape,
                                                                ElementType type) {
  const bool has_pixels_for_patches =
      std::all_of(shape.axes.begin(), shape.axes.end(), [](const WindowAxis& axis) {
        return axis.window == 1 && axis.stride == 1 && axis.pad == 0 && axis.input == axis.output;
      });
  if (shape.channels_first || shape.groups > 1 ||
      (!has_pixels_for_patches &&
       (type != ElementType::kFloat || IsVolume(shape) || !FitsPatchKernels(shape)))) {
    return std::nullopt;
  }
  const int64_t rows = shape.batch * shape.output_pixels();
  const int64_t depth = shape.taps() * shape.input_channels;
  const int64_t columns = shape.output_channels;
  const bool makes_x = pass == ConvolutionPass::kInputGradient;
  const GemmShape product = makes_x ? GemmShape{rows, depth, columns, false, true}
                            : pass == ConvolutionPass::kForward
                                ? GemmShape{rows, columns, depth, false, false}
                                : GemmShape{depth, columns, rows, true, false};
  if (has_pixels_for_patches) {
    return Route{[=](TypedOperands data, Scratch&) { return Multiply(product, {}, data); }, 0};
  }
  const auto run = [=](TypedOperands data, Scratch& scratch) -> absl::Status {
    TF_ASSIGN_OR_RETURN(void* const patches, scratch.AllocateBytes(PatchBytes(shape)));
    if (makes_x) {
      TF_RETURN_IF_ERROR(Multiply(product, {}, {type, data.a, data.b, patches}));
      return MovePatches(stream_, shape, /*makes_patches=*/false, patches, data.result);
    }
    TF_RETURN_IF_ERROR(MovePatches(stream_, shape, /*makes_patches=*/true, data.a, patches));
    return Multiply(product, {}, {type, patches, data.b, data.result});
  };
  return Route{run, ScratchFor(PatchBytes(shape))};
}

}  // namespace headrace::se::cuda

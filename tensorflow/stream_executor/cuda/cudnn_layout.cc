#include "tensorflow/stream_executor/cuda/cudnn_layout.h"

#include <algorithm>
#include <climits>

#include "absl/strings/str_join.h"

namespace headrace::se::cuda {
namespace {

// `order` lists the axes from the innermost.
Layout InOrder(const Sizes& sizes, std::initializer_list<int> order) {
  Layout layout = {sizes, {}};
  int64_t stride = 1;
  for (const int axis : order) layout.strides[axis] = std::exchange(stride, stride * sizes[axis]);
  return layout;
}

// The axes of what is written, from the innermost.
struct Rearrangement {
  int size[5];
  int shift[5];
  int source_size[5];
  int source_stride[5];
};

constexpr std::string_view kRearrange = R"(
struct Axes { int size[5], shift[5], source_size[5], source_stride[5]; };
extern "C" __global__ void Main(const T* from, T* to, Axes axes, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  unsigned rest = i, at = 0;
  bool is_inside = true;
  for (int k = 0; k < 5; ++k) {
    const unsigned position = rest % axes.size[k] - axes.shift[k];
    rest /= axes.size[k];
    is_inside &= position < axes.source_size[k];
    at += position * axes.source_stride[k];
  }
  to[i] = is_inside ? from[at] : 0;
})";

}  // namespace

Layout Layout::OfData(const Sizes& sizes, bool channels_first) {
  return channels_first ? InOrder(sizes, {4, 3, 2, 1, 0}) : InOrder(sizes, {1, 4, 3, 2, 0});
}

Layout Layout::OfInput(const WindowShape& s) {
  return OfData({s.batch, s.input_channels, s.axes[0].input, s.axes[1].input, s.axes[2].input},
                s.channels_first);
}

Layout Layout::OfOutput(const WindowShape& s) {
  return OfData({s.batch, s.output_channels, s.axes[0].output, s.axes[1].output, s.axes[2].output},
                s.channels_first);
}

Layout Layout::OfFilter(const WindowShape& s) {
  return InOrder({s.output_channels, s.input_channels / s.groups, s.axes[0].window,
                  s.axes[1].window, s.axes[2].window},
                 {0, 1, 4, 3, 2});
}

bool Layout::Matches(const Layout& other) const {
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    if (sizes[axis] > 1 && strides[axis] != other.strides[axis]) return false;
  }
  return sizes == other.sizes;
}

bool IsVolume(const WindowShape& shape) {
  const WindowAxis& depth = shape.axes[0];
  return depth.input > 1 || depth.output > 1 || depth.window > 1 || depth.pad > 0;
}

void AppendShape(LaunchArguments& key, const WindowShape& shape) {
  key.Add(shape.axes);
  key.Add(Sizes{shape.batch, shape.input_channels, shape.output_channels, shape.groups,
                shape.channels_first});
}

int CudnnType(ElementType type) {
  constexpr int kTypes[] = {CUDNN_DATA_HALF, CUDNN_DATA_BFLOAT16, CUDNN_DATA_FLOAT,
                            CUDNN_DATA_DOUBLE};
  return kTypes[static_cast<int>(type)];
}

std::vector<int> AxesOf(const Sizes& values, bool is_volume) {
  std::vector<int> axes(values.begin(), values.end());
  if (!is_volume) axes.erase(axes.begin() + 2);
  return axes;
}

absl::StatusOr<OwnedTensor> Describe(const Layout& layout, ElementType type, bool is_volume) {
  double count = 1;  // Padding can make it overflow.
  for (const int64_t size : layout.sizes) count *= static_cast<double>(size);
  if (count > INT_MAX) {
    return errors::Unimplemented(
        "cuDNN takes fewer than 2^31 elements, but this needs a tensor of ",
        absl::StrJoin(layout.sizes, " x "));
  }
  TensorDescriptor* made = nullptr;
  TF_RETURN_IF_ERROR(cudnnCreateTensorDescriptor(&made));
  OwnedTensor descriptor(made);
  const std::vector<int> sizes = AxesOf(layout.sizes, is_volume);
  TF_RETURN_IF_ERROR(cudnnSetTensorNdDescriptor(made, CudnnType(type),
                                                static_cast<int>(sizes.size()), sizes.data(),
                                                AxesOf(layout.strides, is_volume).data()));
  return descriptor;
}

absl::Status Rearrange(GpuStream& stream, ElementType type, const void* from,
                       const Layout& from_layout, void* to, const Layout& to_layout,
                       const Sizes& shift) {
  std::array order = {0, 1, 2, 3, 4};
  std::sort(order.begin(), order.end(),
            [&](int a, int b) { return to_layout.strides[a] < to_layout.strides[b]; });
  Rearrangement axes;
  for (size_t k = 0; k < order.size(); ++k) {
    axes.size[k] = static_cast<int>(to_layout.sizes[order[k]]);
    axes.shift[k] = static_cast<int>(shift[order[k]]);
    axes.source_size[k] = static_cast<int>(from_layout.sizes[order[k]]);
    axes.source_stride[k] = static_cast<int>(from_layout.strides[order[k]]);
  }
  const char* bits = SizeOf(type) == 2 ? "short" : SizeOf(type) == 4 ? "int" : "long long";
  TF_ASSIGN_OR_RETURN(const GpuFunction* function,
                      stream.Load(absl::StrCat("using T = ", bits, ";", kRearrange)));
  const auto count = static_cast<uint32_t>(to_layout.count());
  return stream.Launch(
      *function, LaunchShape::Covering(count), LaunchArguments(from, to, axes, count),
      {Reads(from, from_layout.count() * SizeOf(type)), Writes(to, count * SizeOf(type))});
}

}  // namespace headrace::se::cuda

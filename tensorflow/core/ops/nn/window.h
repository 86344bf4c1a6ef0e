// The geometry of a convolution or a pooling, shared by shape rules and kernels.
#pragma once

#include <array>

#include "tensorflow/core/framework/node_info.h"

namespace headrace {

// Whether the node has a `data_format` that puts channels right after the batch, as NCHW does.
bool IsChannelsFirst(const NodeInfo& node);

// How a window slides over the spatial axes of a batch of images or volumes.
struct Window {
  enum class Padding { kValid, kSame, kExplicit };

  struct Axis {
    int64_t size = 0;  // Of a pooling. A convolution's is its filter's.
    int64_t stride = 1;
    int64_t dilation = 1;
    int64_t pad_before = 0;  // As given, for explicit padding. See Slide for what applies.
    int64_t pad_after = 0;
  };

  // Output position `o` reads the input at `o * stride - pad_before + k * dilation`, for each `k`
  // below the window's size. The last window may stop short of the end of the padded input.
  struct Extent {
    int64_t output_size;
    int64_t pad_before;
    int64_t pad_after;
  };

  // Reads and checks `data_format`, `strides` and `padding`, and those of `ksize`, `dilations`,
  // `rates` and `explicit_paddings` that the op has. Each number is below 2^31.
  static absl::StatusOr<Window> FromNode(const NodeInfo& node);

  // The same for a pooling whose `ksize` and `strides` are inputs.
  static absl::StatusOr<Window> FromInputs(const NodeInfo& node, const Tensor& ksize,
                                           const Tensor& strides);

  // Lays a window of `window_size` taps along a spatial axis. Fails if it does not fit. Either size
  // may be kUnknownDim; the output size is then unknown too, unless the other decides it.
  absl::StatusOr<Extent> Slide(int axis, int64_t input_size, int64_t window_size) const;

  // The shape of the result for an `input` of this window's rank. `sizes` starts with the window's
  // size on each spatial axis, as a filter's shape does.
  absl::StatusOr<PartialShape> OutputShape(const PartialShape& input,
                                           absl::Span<const int64_t> sizes, int64_t channels) const;

  // Positions in the shape of an input or output.
  int tensor_rank() const { return spatial_rank + 2; }
  int channel_axis() const { return channels_first ? 1 : spatial_rank + 1; }
  int tensor_axis(int spatial_axis) const { return spatial_axis + (channels_first ? 2 : 1); }

  int spatial_rank = 2;  // 2 or 3.
  bool channels_first = false;
  Padding padding = Padding::kValid;
  std::array<Axis, 3> axes;  // The first `spatial_rank`, outermost first.
};

}  // namespace headrace

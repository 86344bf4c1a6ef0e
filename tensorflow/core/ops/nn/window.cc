#include "tensorflow/core/ops/nn/window.h"

#include <algorithm>
#include <limits>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

namespace headrace {
namespace {

constexpr int64_t kLargestAttr = std::numeric_limits<int32_t>::max();

std::string Quote(std::string_view name, const std::vector<int64_t>& values) {
  return absl::StrCat(name, " = [", absl::StrJoin(values, ", "), "]");
}

// Copies a list with one number per tensor axis into `field` of each axis: `given`, or else the
// attribute of that name, if the op has it.
absl::Status ReadPerAxis(const NodeInfo& node, std::string_view name, int64_t Window::Axis::* field,
                         Window& window, const std::vector<int64_t>* given = nullptr) {
  const auto* values = given != nullptr ? given : node.FindAttr<std::vector<int64_t>>(name);
  if (values == nullptr) return absl::OkStatus();
  if (values->size() != window.tensor_rank()) {
    return errors::InvalidArgument(node.op().name, " requires ", name, " to contain ",
                                   window.tensor_rank(), " values, but got ", Quote(name, *values));
  }
  for (const int64_t value : *values) {
    if (value < 1 || value > kLargestAttr) {
      return errors::InvalidArgument(Quote(name, *values), ": each must be > 0 and below 2^31");
    }
  }
  if (values->front() != 1 || (*values)[window.channel_axis()] != 1) {
    return errors::InvalidArgument(Quote(name, *values), ": ", name,
                                   " in the batch and depth dimensions are not supported");
  }
  for (int i = 0; i < window.spatial_rank; ++i) {
    window.axes[i].*field = (*values)[window.tensor_axis(i)];
  }
  return absl::OkStatus();
}

absl::Status ReadPadding(const NodeInfo& node, Window& window) {
  const auto& padding = node.attr<std::string>("padding");
  const auto* found = node.FindAttr<std::vector<int64_t>>("explicit_paddings");
  const std::vector<int64_t> pads = found == nullptr ? std::vector<int64_t>() : *found;
  const auto refuse = [&](const auto&... why) {
    return errors::InvalidArgument(Quote("explicit_paddings", pads), why...);
  };
  if (padding != "EXPLICIT") {
    window.padding = padding == "SAME" ? Window::Padding::kSame : Window::Padding::kValid;
    return pads.empty() ? absl::OkStatus() : refuse(" must be empty if padding is ", padding);
  }
  window.padding = Window::Padding::kExplicit;
  if (pads.size() != 2 * window.tensor_rank()) {
    return refuse(" must contain ", 2 * window.tensor_rank(), " values");
  }
  for (const int64_t pad : pads) {
    if (pad < 0 || pad > kLargestAttr) return refuse(": each must be nonnegative and below 2^31");
  }
  for (const size_t axis : {0, window.channel_axis()}) {
    if (pads[2 * axis] != 0 || pads[2 * axis + 1] != 0) {
      return refuse(": padding in the batch and depth dimensions is not supported");
    }
  }
  for (int i = 0; i < window.spatial_rank; ++i) {
    const size_t axis = window.tensor_axis(i);
    window.axes[i].pad_before = pads[2 * axis];
    window.axes[i].pad_after = pads[2 * axis + 1];
  }
  return absl::OkStatus();
}

}  // namespace

bool IsChannelsFirst(const NodeInfo& node) {
  const auto* format = node.FindAttr<std::string>("data_format");
  return format != nullptr && absl::StartsWith(*format, "NC");
}

absl::StatusOr<Window> Window::FromNode(const NodeInfo& node) {
  const auto* given = node.FindAttr<std::string>("data_format");
  const std::string format = given == nullptr ? "NHWC" : *given;
  if (format == "NCHW_VECT_C") {
    return errors::InvalidArgument("The data_format ", format, " is not supported");
  }
  Window window;
  window.spatial_rank = static_cast<int>(format.size()) - 2;
  window.channels_first = IsChannelsFirst(node);
  TF_RETURN_IF_ERROR(ReadPerAxis(node, "ksize", &Axis::size, window));
  TF_RETURN_IF_ERROR(ReadPerAxis(node, "strides", &Axis::stride, window));
  TF_RETURN_IF_ERROR(ReadPerAxis(node, "dilations", &Axis::dilation, window));
  TF_RETURN_IF_ERROR(ReadPerAxis(node, "rates", &Axis::dilation, window));
  TF_RETURN_IF_ERROR(ReadPadding(node, window));
  return window;
}

absl::StatusOr<Window> Window::FromInputs(const NodeInfo& node, const Tensor& ksize,
                                          const Tensor& strides) {
  TF_ASSIGN_OR_RETURN(Window window, FromNode(node));
  const std::vector<int64_t> sizes(ksize.flat<int32_t>().begin(), ksize.flat<int32_t>().end());
  const std::vector<int64_t> steps(strides.flat<int32_t>().begin(), strides.flat<int32_t>().end());
  TF_RETURN_IF_ERROR(ReadPerAxis(node, "ksize", &Axis::size, window, &sizes));
  TF_RETURN_IF_ERROR(ReadPerAxis(node, "strides", &Axis::stride, window, &steps));
  return window;
}

absl::StatusOr<Window::Extent> Window::Slide(int axis, int64_t input_size,
                                             int64_t window_size) const {
  const Axis& a = axes[axis];
  if (window_size == 0) {
    return errors::InvalidArgument("The filter must not be empty along spatial axis ", axis);
  }
  Extent extent = {kUnknownDim, a.pad_before, a.pad_after};
  if (input_size == kUnknownDim) return extent;
  if (padding == Padding::kSame) {
    extent.output_size = input_size / a.stride + (input_size % a.stride != 0 ? 1 : 0);
  }
  if (window_size == kUnknownDim) return extent;

  TF_ASSIGN_OR_RETURN(int64_t reach, MultiplyDims(window_size - 1, a.dilation));
  TF_ASSIGN_OR_RETURN(reach, AddDims(reach, 1));
  if (padding == Padding::kSame) {
    const int64_t left_for_last = input_size - (extent.output_size - 1) * a.stride;
    const int64_t total = std::max<int64_t>(reach - left_for_last, 0);
    return Extent{extent.output_size, total / 2, total - total / 2};
  }
  TF_ASSIGN_OR_RETURN(const int64_t padded, AddDims(input_size, a.pad_before + a.pad_after));
  if (padded < reach) {
    return errors::InvalidArgument(
        "Negative dimension size caused by subtracting ", reach, " from ", padded,
        ": the window is larger than the input along spatial axis ", axis);
  }
  extent.output_size = (padded - reach) / a.stride + 1;
  return extent;
}

absl::StatusOr<PartialShape> Window::OutputShape(const PartialShape& input,
                                                 absl::Span<const int64_t> sizes,
                                                 int64_t channels) const {
  Dims dims = input.dims();
  dims[channel_axis()] = channels;
  for (int i = 0; i < spatial_rank; ++i) {
    TF_ASSIGN_OR_RETURN(const Extent extent, Slide(i, input.dim(tensor_axis(i)), sizes[i]));
    dims[tensor_axis(i)] = extent.output_size;
  }
  return PartialShape(dims);
}

}  // namespace headrace

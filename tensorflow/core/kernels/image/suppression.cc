// Non-maximum suppression.

#include <algorithm>
#include <limits>

#include "tensorflow/core/kernels/image/box.h"
#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

// Picks boxes by falling score, the first of equals first, and sets the outputs.
// `clashes(box, picks)` tells whether a box overlaps any earlier pick too much.
absl::Status PickBoxes(KernelContext& ctx,
                       absl::FunctionRef<bool(int32_t, absl::Span<const int32_t>)> clashes) {
  TF_ASSIGN_OR_RETURN(const Tensor score_tensor, WideInput(ctx, 1));
  const float* scores = score_tensor.data<float>();
  const int32_t limit = ctx.input(2).scalar<int32_t>();
  if (limit < 0) return errors::InvalidArgument("max_output_size must be >= 0, got ", limit);
  const float floor =
      ctx.num_inputs() > 4 ? ctx.input(4).scalar<float>() : -std::numeric_limits<float>::infinity();

  // A heap, since the limit is usually reached long before the boxes run out.
  std::vector<std::pair<float, int64_t>> queue;
  for (int64_t i = 0; i < score_tensor.num_elements(); ++i) {
    if (scores[i] > floor) queue.emplace_back(scores[i], -i);
  }
  std::make_heap(queue.begin(), queue.end());
  std::vector<int32_t> picks;
  for (; !queue.empty() && picks.size() < static_cast<size_t>(limit); queue.pop_back()) {
    std::pop_heap(queue.begin(), queue.end());
    const auto box = static_cast<int32_t>(-queue.back().second);
    if (!clashes(box, picks)) picks.push_back(box);
  }
  if (ctx.num_outputs() == 2) {
    ctx.SetOutput(1, Tensor::Scalar(static_cast<int32_t>(picks.size())));
    if (ctx.attr<bool>("pad_to_max_output_size")) picks.resize(limit);
  }
  ctx.SetOutput(0, Tensor::Vector(picks));
  return absl::OkStatus();
}

absl::Status SuppressByIou(KernelContext& ctx) {
  const float threshold =
      ctx.num_inputs() > 3 ? ctx.input(3).scalar<float>() : ctx.attr<float>("iou_threshold");
  if (!(threshold >= 0) || threshold > 1) {
    return errors::InvalidArgument("iou_threshold must be in [0, 1], got ", threshold);
  }
  TF_ASSIGN_OR_RETURN(const Tensor corners, WideInput(ctx, 0));
  std::vector<Box> picked;
  return PickBoxes(ctx, [&](int32_t index, absl::Span<const int32_t>) {
    const Box given = Box::FromRow(corners.data<float>() + int64_t{4} * index);
    // Any two opposite corners may be given.
    const Box box = {std::min(given.top, given.bottom), std::min(given.left, given.right),
                     std::max(given.top, given.bottom), std::max(given.left, given.right)};
    const bool clashes = std::any_of(picked.rbegin(), picked.rend(), [&](const Box& other) {
      const float shared = box.Intersect(other).area();
      return shared > 0 && shared / (box.area() + other.area() - shared) > threshold;
    });
    if (!clashes) picked.push_back(box);
    return clashes;
  });
}
REGISTER_KERNEL("NonMaxSuppression", kCpu, SuppressByIou);
REGISTER_KERNEL("NonMaxSuppressionV2", kCpu, SuppressByIou);
REGISTER_KERNEL("NonMaxSuppressionV3", kCpu, SuppressByIou);
REGISTER_KERNEL("NonMaxSuppressionV4", kCpu, SuppressByIou);

absl::Status SuppressByOverlaps(KernelContext& ctx) {
  const Tensor& overlaps = ctx.input(0);
  const float threshold = ctx.input(3).scalar<float>();
  return PickBoxes(ctx, [&](int32_t box, absl::Span<const int32_t> picks) {
    const float* row = overlaps.data<float>() + box * overlaps.dim(1);
    return std::any_of(picks.begin(), picks.end(),
                       [&](int32_t pick) { return row[pick] > threshold; });
  });
}
REGISTER_KERNEL("NonMaxSuppressionWithOverlaps", kCpu, SuppressByOverlaps);

}  // namespace
}  // namespace headrace

#include "tensorflow/core/ops/array/slice_plan.h"

#include <algorithm>
#include <optional>

namespace headrace {
namespace {

bool HasBit(uint64_t mask, int bit) { return bit < 64 && (mask >> bit & 1) != 0; }

void AddAxis(SlicePlan& plan, int64_t first, int64_t step, int64_t count) {
  // A step that is never taken could overflow when it is scaled.
  plan.first.push_back(count > 0 ? first : 0);
  plan.step.push_back(count > 1 ? step : 1);
  plan.count.push_back(count);
}

// Python's `[begin:end:step]` on an axis of `size`.
void AddRange(SlicePlan& plan, int64_t size, std::optional<int64_t> begin,
              std::optional<int64_t> end, int64_t step) {
  int64_t first = 0;
  int64_t count = kUnknownDim;
  if (size != kUnknownDim) {
    const int64_t low = step > 0 ? 0 : -1;
    const int64_t high = size + low;
    const auto clamp = [&](int64_t i) { return std::clamp(i < 0 ? i + size : i, low, high); };
    first = begin ? clamp(*begin) : step > 0 ? low : high;
    const int64_t span = (end ? clamp(*end) : step > 0 ? high : low) - first;
    count = (span > 0) == (step > 0) ? span / step + (span % step != 0) : 0;
  }
  AddAxis(plan, first, step, count);
  plan.shape.push_back(count);
}

}  // namespace

SliceMasks SliceMasks::Of(const NodeInfo& node) {
  const auto mask = [&](const char* name) {
    return static_cast<uint64_t>(node.attr<int64_t>(name));
  };
  return {mask("begin_mask"), mask("end_mask"), mask("ellipsis_mask"), mask("new_axis_mask"),
          mask("shrink_axis_mask")};
}

absl::StatusOr<SlicePlan> PlanSlice(const Dims& input, const SliceMasks& masks, const Dims* begin,
                                    const Dims* end, const Dims& strides) {
  if ((masks.ellipsis & (masks.ellipsis - 1)) != 0) {
    return errors::InvalidArgument("Multiple ellipses in slice spec not allowed");
  }
  const int rank = static_cast<int>(input.size());
  int indexed = 0;
  for (int i = 0; i < strides.size(); ++i) indexed += !HasBit(masks.ellipsis | masks.new_axis, i);
  if (indexed > rank) {
    return errors::InvalidArgument("Index out of range using input dim ", rank, "; input has only ",
                                   rank, " dims");
  }

  SlicePlan plan;
  int axis = 0;
  const auto keep_whole_until = [&](int stop) {
    for (; axis < stop; ++axis) AddRange(plan, input[axis], std::nullopt, std::nullopt, 1);
  };
  for (int i = 0; i < strides.size(); ++i) {
    if (HasBit(masks.ellipsis, i)) {
      keep_whole_until(axis + rank - indexed);
      continue;
    }
    if (HasBit(masks.new_axis, i)) {
      plan.shape.push_back(1);
      continue;
    }
    if (strides[i] == 0) return errors::InvalidArgument("strides[", i, "] must be non-zero");
    const int64_t size = input[axis];
    if (HasBit(masks.shrink_axis, i)) {
      const int64_t index = begin != nullptr ? (*begin)[i] : 0;
      if (begin != nullptr && size != kUnknownDim && (index < -size || index >= size)) {
        return errors::InvalidArgument("slice index ", index, " of dimension ", axis,
                                       " out of bounds. Its size is ", size);
      }
      AddAxis(plan, index < 0 && size > 0 ? index + size : index, 1, 1);
    } else if (HasBit(masks.begin & masks.end, i)) {
      AddRange(plan, size, std::nullopt, std::nullopt, strides[i]);
    } else if (begin == nullptr || end == nullptr) {
      AddRange(plan, kUnknownDim, std::nullopt, std::nullopt, strides[i]);
    } else {
      AddRange(plan, size, HasBit(masks.begin, i) ? std::nullopt : std::optional((*begin)[i]),
               HasBit(masks.end, i) ? std::nullopt : std::optional((*end)[i]), strides[i]);
    }
    ++axis;
  }
  keep_whole_until(rank);
  return plan;
}

}  // namespace headrace

#include "tensorflow/compiler/region/access.h"

namespace headrace {

Access Access::Strided(const Dims& sizes, const Dims& strides, int64_t offset) {
  Access access = {{}, offset};
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 1) continue;
    if (!access.axes.empty() && access.axes.back().stride == sizes[i] * strides[i]) {
      access.axes.back() = {access.axes.back().size * sizes[i], strides[i]};
    } else {
      access.axes.push_back({sizes[i], strides[i]});
    }
  }
  return access;
}

Access Access::Broadcast(const Dims& from, const Dims& to) {
  Dims strides = RowMajorStrides(from);
  for (size_t i = 0; i < from.size(); ++i) strides[i] *= from[i] != 1;
  strides.insert(strides.begin(), to.size() - from.size(), 0);
  return Strided(to, strides);
}

Dims RowMajorStrides(const Dims& sizes) {
  Dims strides(sizes.size(), 1);
  for (int i = static_cast<int>(sizes.size()) - 1; i > 0; --i)
    strides[i - 1] = strides[i] * sizes[i];
  return strides;
}

bool SharedAxes::Add(const Access& access) {
  if (access.axes.empty()) return true;
  if (access.axes.back().stride != 0 && access.axes.back().stride != 1) return false;
  int64_t period = 1;
  for (size_t i = access.axes.size() - 1; i > 0; --i) {
    if (!Cut(period *= access.axes[i].size)) return false;
  }
  return true;
}

bool SharedAxes::Add(const SharedAxes& other) {
  return std::all_of(other.periods_.begin(), other.periods_.end(),
                     [&](int64_t period) { return Cut(period); });
}

bool SharedAxes::Cut(int64_t period) {
  constexpr int64_t kSmallestMatrix = 48;  // Generated code is called once for each.
  const auto next = std::lower_bound(periods_.begin(), periods_.end(), period);
  if (next != periods_.end() && *next == period) return true;
  if (next != periods_.end() && *next % period != 0) return false;
  if (next != periods_.begin() && period % next[-1] != 0) return false;
  periods_.insert(next, period);
  return periods_.size() < 2 || periods_[1] >= kSmallestMatrix;
}

Dims SharedAxes::Sizes(int64_t num_elements) const {
  Dims sizes;
  if (periods_.empty()) sizes.push_back(1);
  for (auto period = periods_.rbegin(); period != periods_.rend(); ++period) {
    sizes.push_back(std::exchange(num_elements, *period) / *period);
  }
  sizes.push_back(num_elements);
  return sizes;
}

Dims SharedAxes::Strides(const Access& access, int64_t num_elements) const {
  const Dims sizes = Sizes(num_elements);
  Dims strides(sizes.size());
  auto axis = access.axes.rbegin();
  int64_t covered = 1;  // Of that axis.
  for (int i = static_cast<int>(sizes.size()) - 1; i >= 0 && axis != access.axes.rend(); --i) {
    strides[i] = axis->stride * covered;
    if ((covered *= sizes[i]) < axis->size) continue;
    ++axis;
    covered = 1;
  }
  if (num_elements == 1) strides.back() = 1;
  return strides;
}

}  // namespace headrace

#include "tensorflow/core/kernels/lookup/entries.h"

#include <algorithm>

namespace headrace {

std::string_view ItemBytes(const ItemType& type, const Tensor& items, int64_t i,
                           std::string& scratch) {
  const int64_t count = type.shape.num_elements();
  if (type.dtype != DataType::kString) {
    const size_t bytes = count * items.element_size();
    return {items.data<char>() + i * bytes, bytes};
  }
  if (count == 1) return items.data<std::string>()[i];
  for (const std::string& part : items.flat<std::string>().subspan(i * count, count)) {
    absl::StrAppend(&scratch, part.size(), ":", part);
  }
  return scratch;
}

bool SameItem(const ItemType& type, const Tensor& a, int64_t i, const Tensor& b, int64_t j) {
  std::string scratch_a;
  std::string scratch_b;
  return ItemBytes(type, a, i, scratch_a) == ItemBytes(type, b, j, scratch_b);
}

std::optional<int64_t> TableEntries::RowOf(const Tensor& keys, int64_t i) const {
  std::string scratch;
  const auto found = rows_.find(ItemBytes(key_, keys, i, scratch));
  return found == rows_.end() ? std::nullopt : std::optional(found->second);
}

absl::Status TableEntries::Set(const Tensor& keys, const Tensor& values, int64_t i) {
  if (!keys_.has_value() || size() == keys_.dim(0)) TF_RETURN_IF_ERROR(Grow());
  std::string scratch;
  const int64_t row = rows_.try_emplace(ItemBytes(key_, keys, i, scratch), size()).first->second;
  key_.Copy(keys_, row, keys, i);
  value_.Copy(values_, row, values, i);
  return absl::OkStatus();
}

void TableEntries::Remove(const Tensor& keys, int64_t i) {
  std::string scratch;
  const auto removed = rows_.extract(ItemBytes(key_, keys, i, scratch));
  const int64_t last = size();
  if (removed.empty() || removed.mapped() == last) return;
  key_.Copy(keys_, removed.mapped(), keys_, last);
  value_.Copy(values_, removed.mapped(), values_, last);
  scratch.clear();
  rows_[ItemBytes(key_, keys_, last, scratch)] = removed.mapped();
}

absl::Status TableEntries::Grow() {
  const Shape rows = {std::max<int64_t>(4, 2 * size())};
  TF_ASSIGN_OR_RETURN(Tensor keys, Tensor::Allocate(key_.dtype, key_.Array(rows)));
  TF_ASSIGN_OR_RETURN(Tensor values, Tensor::Allocate(value_.dtype, value_.Array(rows)));
  for (int64_t row = 0; row < size(); ++row) {
    key_.Copy(keys, row, keys_, row);
    value_.Copy(values, row, values_, row);
  }
  keys_ = std::move(keys);
  values_ = std::move(values);
  return absl::OkStatus();
}

}  // namespace headrace

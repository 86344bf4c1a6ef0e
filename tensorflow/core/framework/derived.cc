#include "tensorflow/core/framework/derived.h"

#include <algorithm>

namespace headrace {

absl::StatusOr<Tensor> Derived::Get(const Dims& key,
                                    absl::FunctionRef<absl::StatusOr<Tensor>()> make) {
  constexpr size_t kMostEntries = 8;
  const std::lock_guard lock(mutex_);
  auto entry = std::find_if(entries_.begin(), entries_.end(),
                            [&](const Entry& candidate) { return candidate.key == key; });
  if (entry == entries_.end()) {
    if (entries_.size() == kMostEntries) return Tensor();
    entries_.emplace_back().key = key;
    entry = entries_.end() - 1;
  }
  entry->is_reused = std::exchange(entry->is_used, true);
  if (!entry->value.has_value() && (entry->is_reused || entry->was_reused)) {
    TF_ASSIGN_OR_RETURN(entry->value, make());
  }
  return entry->value;
}

absl::StatusOr<Tensor> Derived::Mirror(const Copied& what,
                                       absl::FunctionRef<absl::StatusOr<Tensor>()> copy) {
  const std::lock_guard lock(mutex_);
  const auto kept = std::find_if(mirrors_.begin(), mirrors_.end(),
                                 [&](const auto& mirror) { return mirror.first.to == what.to; });
  if (kept != mirrors_.end()) {
    if (kept->first.first == what.first && kept->first.bytes == what.bytes) return kept->second;
    mirrors_.erase(kept);
  }
  TF_ASSIGN_OR_RETURN(Tensor made, copy());
  return mirrors_.emplace_back(what, std::move(made)).second;
}

void Derived::Discard() {
  const std::lock_guard lock(mutex_);
  mirrors_.clear();
  for (Entry& entry : entries_) {
    if (entry.is_used) entry = {std::move(entry.key), {}, false, false, entry.is_reused};
  }
}

}  // namespace headrace

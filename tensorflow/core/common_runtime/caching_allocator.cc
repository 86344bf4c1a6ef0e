#include "tensorflow/core/common_runtime/caching_allocator.h"

#include <algorithm>

#include "absl/numeric/bits.h"

namespace headrace {
namespace {

// Eight sizes per doubling let nearly equal requests share blocks.
int64_t BlockSizeFor(int64_t bytes) {
  const int64_t grain =
      std::max<int64_t>(absl::bit_floor(static_cast<uint64_t>(bytes)) / 8, Allocator::kAlignment);
  return (bytes + grain - 1) / grain * grain;
}

}  // namespace

void* CachingAllocator::Allocate(int64_t bytes) {
  if (bytes > executor_.memory_size()) return nullptr;
  const int64_t size = BlockSizeFor(bytes);
  const std::lock_guard lock(mutex_);
  void* data = nullptr;
  if (const auto found = cache_.find(size); found != cache_.end() && !found->second.empty()) {
    data = found->second.back();
    found->second.pop_back();
    cached_ -= size;
  } else {
    if (in_use_ + size > executor_.memory_size()) return nullptr;
    const int64_t most = std::min(2 * std::max(peak_, in_use_ + size), executor_.memory_size() / 2);
    if (cached_ + in_use_ + size > most) ReleaseCache();
    data = executor_.Allocate(size);
    if (data == nullptr) {
      ReleaseCache();
      data = executor_.Allocate(size);
    }
    if (data == nullptr) return nullptr;
  }
  in_use_ += size;
  peak_ = std::max(peak_, in_use_);
  return data;
}

void CachingAllocator::Deallocate(void* data, int64_t bytes) {
  const int64_t size = BlockSizeFor(bytes);
  const std::lock_guard lock(mutex_);
  cache_[size].push_back(data);
  cached_ += size;
  in_use_ -= size;
}

void CachingAllocator::Trim() {
  const std::lock_guard lock(mutex_);
  ReleaseCache();
  peak_ = in_use_;
}

void CachingAllocator::ReleaseCache() {
  for (const auto& [size, blocks] : cache_) {
    for (void* block : blocks) executor_.Deallocate(block);
  }
  cache_.clear();
  cached_ = 0;
}

}  // namespace headrace

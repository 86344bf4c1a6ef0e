#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "tensorflow/core/framework/allocator.h"
#include "tensorflow/stream_executor/platform.h"

namespace headrace {

// Keeps freed blocks for reuse, so that a steady step neither maps memory nor faults pages in.
// The cache is emptied whenever growing would leave more than twice the peak use held.
class CachingAllocator final : public Allocator {
 public:
  explicit CachingAllocator(se::StreamExecutor& executor) : executor_(executor) {}
  ~CachingAllocator() override { Trim(); }

  void* Allocate(int64_t bytes) override;
  void Deallocate(void* data, int64_t bytes) override;

  // Gives every cached block back, and forgets the peak.
  void Trim() override;

  // To be held across fork().
  std::mutex& mutex() { return mutex_; }

 private:
  void ReleaseCache();

  se::StreamExecutor& executor_;
  std::mutex mutex_;
  std::map<int64_t, std::vector<void*>> cache_;  // By block size. The last freed is the warmest.
  int64_t cached_ = 0;
  int64_t in_use_ = 0;
  int64_t peak_ = 0;
};

}  // namespace headrace

#pragma once

#include <deque>
#include <mutex>

#include "absl/container/flat_hash_set.h"
#include "absl/status/status.h"

namespace headrace {

// TensorFlow repeats a call whose connection broke, under the same request_id. The first may have
// had its effect, which must not happen twice. Thread-safe.
class RecentRequests {
 public:
  // Fails if `id` is among the latest ones. 0 is no id: Headrace sends none, as it repeats no run.
  absl::Status Admit(int64_t id);

 private:
  std::mutex mutex_;
  std::deque<int64_t> oldest_first_;
  absl::flat_hash_set<int64_t> ids_;
};

}  // namespace headrace

#include "tensorflow/core/distributed_runtime/recent_requests.h"

#include "tensorflow/core/lib/errors.h"

namespace headrace {

absl::Status RecentRequests::Admit(int64_t id) {
  constexpr size_t kRemembered = 100'000;
  if (id == 0) return absl::OkStatus();
  const std::lock_guard lock(mutex_);
  if (!ids_.insert(id).second) {
    return errors::Aborted("The same request was received twice: its request_id is ", id);
  }
  oldest_first_.push_back(id);
  if (oldest_first_.size() > kRemembered) {
    ids_.erase(oldest_first_.front());
    oldest_first_.pop_front();
  }
  return absl::OkStatus();
}

}  // namespace headrace

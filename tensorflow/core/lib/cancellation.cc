#include "tensorflow/core/lib/cancellation.h"

#include <algorithm>

namespace headrace {

void Cancellation::Cancel(const absl::Status& reason) {
  const std::lock_guard lock(mutex_);
  if (cancelled()) return;
  reason_ = reason;
  cancelled_.store(true, std::memory_order_release);
  while (!callbacks_.empty()) {
    const auto callback = std::move(callbacks_.back().second);
    callbacks_.pop_back();
    callback(reason_);
  }
}

std::optional<Cancellation::Token> Cancellation::Subscribe(
    std::function<void(const absl::Status&)> callback) {
  const std::lock_guard lock(mutex_);
  if (cancelled()) return std::nullopt;
  callbacks_.emplace_back(next_token_, std::move(callback));
  return next_token_++;
}

void Cancellation::Unsubscribe(Token token) {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(callbacks_.begin(), callbacks_.end(),
                                  [&](const auto& entry) { return entry.first == token; });
  if (found != callbacks_.end()) callbacks_.erase(found);
}

}  // namespace headrace

#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace headrace {

// Tells work in progress, and work that is blocked, to stop and why. Thread-safe.
class Cancellation {
 public:
  using Token = int64_t;

  // Runs every subscribed callback. Only the first call counts, so the first cause is kept.
  void Cancel(const absl::Status& reason);

  bool cancelled() const { return cancelled_.load(std::memory_order_acquire); }
  absl::Status reason() const { return cancelled() ? reason_ : absl::OkStatus(); }

  // Returns nothing, and drops the callback, if it is too late.
  std::optional<Token> Subscribe(std::function<void(const absl::Status&)> callback);

  // Afterwards the callback is not running on another thread, and will not start.
  void Unsubscribe(Token token);

 private:
  std::recursive_mutex mutex_;  // Held while callbacks run; they may unsubscribe.
  std::atomic<bool> cancelled_ = false;
  absl::Status reason_;
  Token next_token_ = 0;
  std::vector<std::pair<Token, std::function<void(const absl::Status&)>>> callbacks_;
};

}  // namespace headrace

#pragma once

#include <functional>

#include "absl/status/status.h"
#include "tensorflow/core/lib/cancellation.h"

namespace headrace::files {

// While one lives, its thread's waits for a pipe or a terminal can end early. They ask the newest
// one about every 50 ms.
class Interruption {
 public:
  // A failure of `check`, which may be null, ends the wait.
  explicit Interruption(std::function<absl::Status()> check);
  explicit Interruption(const Cancellation& cancellation);
  ~Interruption();
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;

  // For file systems: whether this thread should stop waiting, and why.
  static absl::Status Check();

 private:
  const std::function<absl::Status()> check_;
  const Interruption* const outer_;
};

}  // namespace headrace::files

#include "tensorflow/core/platform/files/interruption.h"

#include <utility>

namespace headrace::files {
namespace {

thread_local const Interruption* newest_interruption = nullptr;

}  // namespace

Interruption::Interruption(std::function<absl::Status()> check)
    : check_(std::move(check)), outer_(std::exchange(newest_interruption, this)) {}

Interruption::Interruption(const Cancellation& cancellation)
    : Interruption([&cancellation] { return cancellation.reason(); }) {}

Interruption::~Interruption() { newest_interruption = outer_; }

absl::Status Interruption::Check() {
  const Interruption* newest = newest_interruption;
  return newest != nullptr && newest->check_ ? newest->check_() : absl::OkStatus();
}

}  // namespace headrace::files

#include "tensorflow/core/common_runtime/local_step.h"

#include <algorithm>

namespace headrace {
namespace {

constexpr std::chrono::nanoseconds kPollPeriod = std::chrono::milliseconds(50);

// Anything longer means "never", and would overflow the clock.
constexpr std::chrono::milliseconds kLongestTimeout = std::chrono::hours(24 * 365 * 100);

}  // namespace

LocalStep::LocalStep(ThreadPool& pool, FunctionRunner& functions, const Options& options)
    : pool_(pool), functions_(functions), options_(options) {
  // Kernels may give the pool tasks too, which in a pool of one only the caller would run.
  if (options.mostly_waits && pool.size() > 1) mailbox_.emplace();
  if (options.timeout.count() > 0) {
    deadline_ = Clock::now() + std::min(options.timeout, kLongestTimeout);
  }
}

void LocalStep::Schedule(std::function<void()> task) {
  mailbox_.has_value() ? mailbox_->Post(std::move(task)) : pool_.Schedule(this, std::move(task));
}

void LocalStep::Release() {
  if (holds_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (mailbox_.has_value()) return mailbox_->Close();
  ThreadPool& pool = pool_;
  ended_.store(true, std::memory_order_release);
  pool.Wake();
}

absl::Status LocalStep::Wait() {
  if (holds_.fetch_sub(1, std::memory_order_acq_rel) != 1) {
    const auto patience = [&] {
      return cancellation_.cancelled() ? kPollPeriod
                                       : std::min(kPollPeriod, deadline_ - Clock::now());
    };
    const auto work = [&] {
      return mailbox_.has_value() ? mailbox_->Serve(patience())
                                  : pool_.HelpUntil(this, ended_, patience());
    };
    while (!work()) CheckClock();
  }
  absl::Status status = cancellation_.reason();
  if (overdue_.empty()) return status;
  status = errors::Append(status, "; it was waiting for");
  for (const NodeInfo* node : overdue_) status = node->Blame(status);
  return status;
}

void LocalStep::NoteOverdue(const NodeInfo& node, bool is_transfer) {
  constexpr size_t kMostNamed = 4;
  const std::lock_guard lock(overdue_mutex_);
  if (std::find(overdue_.begin(), overdue_.end(), &node) != overdue_.end()) return;
  // A transfer usually waits only because its source does.
  overdue_.insert(is_transfer ? overdue_.begin() : overdue_.end(), &node);
  if (overdue_.size() > kMostNamed) overdue_.erase(overdue_.begin());
}

void LocalStep::CheckClock() {
  const Clock::time_point now = Clock::now();
  if (now >= deadline_) {
    cancellation_.Cancel(
        errors::DeadlineExceeded("Timed out waiting for notification: the run took more than ",
                                 options_.timeout.count(), " ms"));
  }
  if (options_.poll == nullptr || std::this_thread::get_id() != caller_ || now < next_poll_) return;
  const bool is_first_look = std::exchange(next_poll_, now + kPollPeriod) == Clock::time_point();
  if (is_first_look || cancellation_.cancelled()) return;
  if (const absl::Status status = (*options_.poll)(); !status.ok()) cancellation_.Cancel(status);
}

}  // namespace headrace

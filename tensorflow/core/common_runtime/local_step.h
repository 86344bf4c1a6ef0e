#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "tensorflow/core/common_runtime/local_rendezvous.h"
#include "tensorflow/core/common_runtime/mailbox.h"
#include "tensorflow/core/framework/node_info.h"
#include "tensorflow/core/profiler/step_tracer.h"
#include "tensorflow/core/public/session.h"

namespace headrace {

// One run in this process: what its kernels share, and the calling thread's wait for its end.
class LocalStep final : public Step {
 public:
  using Clock = std::chrono::steady_clock;

  struct Options {
    std::chrono::milliseconds timeout{0};
    const std::function<absl::Status()>* poll = nullptr;
    StepTracer* tracer = nullptr;
    bool one_node_at_a_time = false;
    LocalRendezvous* rendezvous = nullptr;  // For transfers that may precede or outlast the step.
    // Then nodes are not shared out, and the end of a wait wakes the caller, not the whole pool.
    bool mostly_waits = false;
  };

  // Must be made by the thread that will Wait.
  LocalStep(ThreadPool& pool, FunctionRunner& functions, const Options& options);

  Cancellation& cancellation() override { return cancellation_; }
  Rendezvous& rendezvous() override { return rendezvous_; }
  FunctionRunner& functions() override { return functions_; }
  ResourceManager& resources() override { return resources_; }

  // Wait returns once every Hold has had its Release, after which the step may be gone.
  void Hold() { holds_.fetch_add(1, std::memory_order_relaxed); }
  void Release();

  // Helps with the step's work until it ends. Returns the first failure.
  absl::Status Wait();

  void Schedule(std::function<void()> task);
  bool may_share_nodes() const {
    return pool_.size() > 1 && !options_.one_node_at_a_time && !mailbox_.has_value();
  }

  // Applies the timeout and, on the calling thread, polls if it is time. Any thread may call it.
  void CheckClock();

  // For a kernel that was waiting when time ran out. Wait's error then names the node.
  void NoteOverdue(const NodeInfo& node, bool is_transfer);

  StepTracer* tracer() const { return options_.tracer; }  // Null unless the step is traced.

 private:
  ThreadPool& pool_;
  FunctionRunner& functions_;
  const Options options_;
  const std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point deadline_ = Clock::time_point::max();
  Clock::time_point next_poll_;  // Unset until the first look at the clock.
  LocalRendezvous own_rendezvous_;
  LocalRendezvous& rendezvous_ = options_.rendezvous ? *options_.rendezvous : own_rendezvous_;
  Cancellation& cancellation_ = rendezvous_.cancellation();
  ResourceManager resources_;
  std::atomic<int> holds_ = 1;  // The caller's own, given up in Wait.
  std::atomic<bool> ended_ = false;
  std::optional<Mailbox> mailbox_;  // Takes the pool's place if the step mostly waits.
  std::mutex overdue_mutex_;
  std::vector<const NodeInfo*> overdue_;  // The most telling last.
};

}  // namespace headrace

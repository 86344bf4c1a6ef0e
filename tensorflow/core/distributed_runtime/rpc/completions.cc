#include "tensorflow/core/distributed_runtime/rpc/completions.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <system_error>
#include <thread>

#include "grpc/grpc.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace::rpc {
namespace {

// gRPC orders an operation's start before its completion. It is prebuilt, so `is_set_` says the
// same where ThreadSanitizer can see it.
class Completed {
 public:
  explicit Completed(std::function<void(bool)> callback) : callback_(std::move(callback)) {
    is_set_.store(true, std::memory_order_release);
  }

  void operator()(bool ok) const {
    if (is_set_.load(std::memory_order_acquire)) callback_(ok);
  }

 private:
  const std::function<void(bool)> callback_;
  std::atomic<bool> is_set_;
};

std::atomic<int> idle_threads = 0;

void Serve();

// If it cannot, events wait for a thread that is busy now.
void AddThread() try {
  ++idle_threads;
  std::thread(Serve).detach();
} catch (const std::system_error&) {
  --idle_threads;
}

void Serve() {
  constexpr int kSpareThreads = 4;
  pthread_setname_np(pthread_self(), "headrace-rpc");
  while (true) {
    const grpc_event event =
        grpc_completion_queue_next(Queue(), gpr_time_from_seconds(10, GPR_TIMESPAN), nullptr);
    if (event.type == GRPC_OP_COMPLETE) {
      if (--idle_threads == 0) AddThread();
      (*std::unique_ptr<Completed>(static_cast<Completed*>(event.tag)))(event.success != 0);
      ++idle_threads;
    } else if (int idle = idle_threads; idle > kSpareThreads) {
      if (idle_threads.compare_exchange_strong(idle, idle - 1)) return;
    }
  }
}

}  // namespace

absl::Status StartGrpc() {
  static const pid_t owner = [] {
    setenv("GRPC_VERBOSITY", "NONE", /*overwrite=*/0);  // Its failures reach users as statuses.
    // gRPC reads into fresh blocks. If malloc gave their memory back after each tensor, faulting it
    // in again would cost as much as the transfer. Setting one threshold fixes the other too.
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    grpc_init();
    AddThread();
    return getpid();
  }();
  if (owner == getpid()) return absl::OkStatus();
  return errors::FailedPrecondition(
      "This process was forked from one that had used gRPC, which cannot work in it. Fork before "
      "the first server or remote session, or use multiprocessing's \"spawn\" method");
}

grpc_completion_queue* Queue() {
  static grpc_completion_queue* const queue = grpc_completion_queue_create_for_next(nullptr);
  return queue;
}

void* Tag(std::function<void(bool ok)> completed) { return new Completed(std::move(completed)); }

}  // namespace headrace::rpc

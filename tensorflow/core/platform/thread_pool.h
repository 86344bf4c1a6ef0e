#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>

#include "absl/functional/function_ref.h"

namespace headrace {

// The one pool for nodes, for the loops within kernels, and for oneDNN. Callers work too, so a pool
// of size n has n - 1 threads of its own. They start on first use, in a forked child as well.
// Thread-safe.
class ThreadPool {
 public:
  // The process's pool of that size; 0 means one thread per usable core. It is never destroyed.
  static ThreadPool& Shared(int size = 0);

  int size() const { return size_; }

  // Calls body(i) for each i in [0, count), on this thread and any that are idle; count is below
  // 2^31. Calls may nest. An exception from `body` is rethrown here.
  void ForEach(int64_t count, absl::FunctionRef<void(int64_t)> body);

  // Calls body(begin, end) on ranges that cover [0, count). `bytes_per_item` is the memory that an
  // item touches, or as many bytes as could be copied in the time that it takes. The ranges depend
  // on the two numbers alone, never on the pool, so results repeat on any machine.
  void ParallelFor(int64_t count, int64_t bytes_per_item,
                   absl::FunctionRef<void(int64_t, int64_t)> body);

  // Whether this thread is within the body of a ForEach that was shared out.
  static bool InParallelRegion();

  // How many times this thread has offered work to every thread of a pool.
  static int64_t FullForks();

  // Queues a task that must not block. It runs on one of the pool's threads, or on the thread that
  // waits for `group`.
  void Schedule(const void* group, std::function<void()> task);

  // Runs the tasks of `group`, and helps with any ForEach, until `done` is set (returning true) or
  // `patience` is spent. Whoever sets `done` must then call Wake.
  bool HelpUntil(const void* group, const std::atomic<bool>& done,
                 std::chrono::nanoseconds patience);
  void Wake();

  // Marks a thread from outside as working. Idle threads stop spinning when such threads need the
  // cores.
  class Caller {
   public:
    explicit Caller(ThreadPool& pool);
    ~Caller();
    Caller(const Caller&) = delete;
    Caller& operator=(const Caller&) = delete;

   private:
    std::atomic<int>& callers_;
  };

 private:
  class State;

  explicit ThreadPool(int size);

  const int size_;
  State* state_;  // Abandoned and replaced in a forked child.
};

}  // namespace headrace

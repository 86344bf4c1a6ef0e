#pragma once

#include <condition_variable>
#include <deque>
#include <optional>

#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {

// One pass of an iterator over its dataset: the bridge from steps, which must not block, to
// cursors, which may. An element that is ready is taken on the caller's thread, and any other on a
// thread of the puller's. Thread-safe.
class Puller {
 public:
  using Outcome = absl::StatusOr<std::optional<Element>>;  // Nothing at the end.
  using Receiver = std::function<void(Outcome)>;

  // `previous` is the pass that this one replaces, or null.
  static std::shared_ptr<Puller> Make(const KernelContext& ctx, const Dataset& dataset,
                                      Puller* previous);

  // Calls `receiver` once. If `step` is cancelled first, the element is kept for the next caller.
  void Pull(Cancellation& step, Receiver receiver);

  // Ends the threads and fails the callers that wait. It blocks only if `has_threads`.
  void Stop();
  bool has_threads();

 private:
  struct Request {
    Cancellation* step;
    Receiver receiver;
    Cancellation::Token subscription = 0;
    std::atomic<bool> is_claimed = false;  // Whoever sets this calls `receiver`.
  };

  Puller(const KernelContext& ctx, const Dataset& dataset, Puller* previous);
  ~Puller();

  bool is_orphaned() const { return pipeline_.is_inherited() && thread_.joinable(); }
  void Enqueue(Cancellation& step, Receiver receiver);
  Outcome Advance(std::unique_lock<std::mutex>& lock);
  void Serve();

  Pipeline pipeline_;
  std::mutex stop_mutex_;
  std::mutex mutex_;
  std::condition_variable changed_;
  CursorPtr cursor_;
  bool is_busy_ = false;  // Whether some thread is using the cursor.
  std::optional<Outcome> kept_;
  std::deque<std::shared_ptr<Request>> requests_;
  std::thread thread_;
  const OnCancel on_cancel_;
};

}  // namespace headrace::data

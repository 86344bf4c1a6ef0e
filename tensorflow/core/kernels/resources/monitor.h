#pragma once

#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {

// A resource whose users wait for its state to suit them, holding no thread. A subclass touches
// its state only within the callbacks of Await and Update, which run under one lock.
class Monitor : public Resource, public std::enable_shared_from_this<Monitor> {
 protected:
  // How an attempt ended; nothing if it must be made again after the next change.
  using Outcome = std::optional<absl::Status>;

  // Requests in one line are served in order. Others overtake one another.
  enum class Line { kNone, kProducers, kConsumers };

  struct Request {
    Line line;
    std::function<Outcome()> attempt;
    AsyncKernel::Done done;                // Called once, without the lock.
    std::function<void()> undo = nullptr;  // Called under the lock if the request fails.
  };

  void Await(Cancellation& cancellation, Request request);

  // Applies `change`, and then serves whoever was waiting for it.
  void Update(absl::FunctionRef<void()> change);

  // Under the lock: has every waiting request tried again, after an attempt that changed the state
  // without ending.
  void NoteProgress() { progressed_ = true; }

 private:
  struct Waiter;
  using Waiters = std::list<std::shared_ptr<Waiter>>;

  Waiters Serve();
  static Outcome Try(Waiter& waiter, bool is_its_turn);

  std::mutex mutex_;
  Waiters waiters_;
  bool progressed_ = false;
};

// Runs `work`, which may block and must not throw, on a thread of its own.
absl::Status RunOffPool(std::function<void()> work);

}  // namespace headrace

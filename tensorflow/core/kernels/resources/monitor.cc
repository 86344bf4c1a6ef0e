#include "tensorflow/core/kernels/resources/monitor.h"

#include <array>
#include <thread>
#include <utility>

namespace headrace {
namespace {

// A thread that is cancelling one step holds that step's lock, so it must not wait for another's
// in order to unsubscribe. The subscription that it leaves behind does no harm.
thread_local bool is_cancelling_a_step = false;

}  // namespace

struct Monitor::Waiter {
  Request request;
  Cancellation* cancellation;
  std::optional<Cancellation::Token> subscription;
  absl::Status status;
};

void Monitor::Await(Cancellation& cancellation, Request request) {
  const auto subscription = cancellation.Subscribe([weak = weak_from_this()](const absl::Status&) {
    const bool was_cancelling = std::exchange(is_cancelling_a_step, true);
    if (const auto self = weak.lock()) self->Update([] {});
    is_cancelling_a_step = was_cancelling;
  });
  // A waiter keeps its monitor alive, so that a resource which is deleted can still be cancelled.
  request.done = [self = shared_from_this(), done = std::move(request.done)](absl::Status status) {
    done(std::move(status));
  };
  auto waiter =
      std::make_shared<Waiter>(Waiter{std::move(request), &cancellation, subscription, {}});
  Update([&] { waiters_.push_back(std::move(waiter)); });
}

void Monitor::Update(absl::FunctionRef<void()> change) {
  Waiters finished;
  {
    const std::lock_guard lock(mutex_);
    change();
    finished = Serve();
  }
  for (const auto& waiter : finished) {
    if (waiter->subscription && !is_cancelling_a_step) {
      waiter->cancellation->Unsubscribe(*waiter->subscription);
    }
    waiter->request.done(waiter->status);
  }
}

Monitor::Waiters Monitor::Serve() {
  Waiters finished;
  do {
    progressed_ = false;
    std::array<bool, 3> is_held_up = {};  // By line.
    for (auto next = waiters_.begin(); next != waiters_.end();) {
      const auto current = next++;
      Waiter& waiter = **current;
      bool& line_is_held_up = is_held_up[static_cast<int>(waiter.request.line)];
      if (const Outcome outcome = Try(waiter, !line_is_held_up)) {
        waiter.status = *outcome;
        if (!outcome->ok() && waiter.request.undo) waiter.request.undo();
        finished.splice(finished.end(), waiters_, current);
        progressed_ = true;
      } else {
        line_is_held_up = waiter.request.line != Line::kNone;
      }
    }
  } while (progressed_);
  return finished;
}

Monitor::Outcome Monitor::Try(Waiter& waiter, bool is_its_turn) {
  if (waiter.cancellation->cancelled()) return waiter.cancellation->reason();
  try {
    return is_its_turn ? waiter.request.attempt() : std::nullopt;
  } catch (const std::exception&) {
    return errors::FromCurrentException();
  }
}

absl::Status RunOffPool(std::function<void()> work) {
  try {
    std::thread(std::move(work)).detach();
    return absl::OkStatus();
  } catch (const std::exception&) {
    return errors::FromCurrentException();
  }
}

}  // namespace headrace

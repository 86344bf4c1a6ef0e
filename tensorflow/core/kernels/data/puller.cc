#include "tensorflow/core/kernels/data/puller.h"

namespace headrace::data {

std::shared_ptr<Puller> Puller::Make(const KernelContext& ctx, const Dataset& dataset,
                                     Puller* previous) {
  // In a forked child, threads that no longer exist may hold its locks, so it is left alone.
  return std::shared_ptr<Puller>(new Puller(ctx, dataset, previous), [](Puller* puller) {
    if (!puller->is_orphaned()) delete puller;
  });
}

Puller::Puller(const KernelContext& ctx, const Dataset& dataset, Puller* previous)
    : pipeline_(ctx, previous == nullptr ? nullptr : &previous->pipeline_),
      cursor_(dataset.Open({&pipeline_, &pipeline_.cancellation()})),
      on_cancel_(pipeline_.cancellation(), [this](const absl::Status&) {
        const std::lock_guard lock(mutex_);
        changed_.notify_all();
      }) {}

Puller::~Puller() { Stop(); }

void Puller::Pull(Cancellation& step, Receiver receiver) {
  if (is_orphaned()) {
    return receiver(errors::FailedPrecondition(
        "The iterator's threads stayed in the parent process: initialize it again after a fork"));
  }
  std::unique_lock lock(mutex_);
  if (pipeline_.cancellation().cancelled() || is_busy_ || !requests_.empty() ||
      (!kept_.has_value() && !cursor_->IsReady())) {
    lock.unlock();
    return Enqueue(step, std::move(receiver));
  }
  Outcome outcome = kept_.has_value() ? *std::exchange(kept_, std::nullopt) : Advance(lock);
  if (!requests_.empty() || pipeline_.cancellation().cancelled()) changed_.notify_all();
  lock.unlock();
  receiver(std::move(outcome));
}

void Puller::Enqueue(Cancellation& step, Receiver receiver) {
  const auto request = std::make_shared<Request>();
  request->step = &step;
  request->receiver = std::move(receiver);
  const std::optional<Cancellation::Token> subscription =
      step.Subscribe([request](const absl::Status& reason) {
        if (!request->is_claimed.exchange(true)) request->receiver(reason);
      });
  if (!subscription.has_value()) return request->receiver(step.reason());
  request->subscription = *subscription;

  std::unique_lock lock(mutex_);
  absl::Status status = pipeline_.cancellation().reason();
  try {
    if (status.ok() && !thread_.joinable()) thread_ = StartThread([this] { Serve(); });
    if (status.ok()) requests_.push_back(request);
  } catch (const std::exception&) {
    status = errors::FromCurrentException();
  }
  lock.unlock();
  changed_.notify_all();
  if (status.ok() || request->is_claimed.exchange(true)) return;
  step.Unsubscribe(*subscription);
  request->receiver(status);
}

Puller::Outcome Puller::Advance(std::unique_lock<std::mutex>& lock) {
  is_busy_ = true;
  lock.unlock();
  Element element;
  const absl::StatusOr<bool> found = cursor_->GuardedNext(element);
  lock.lock();
  is_busy_ = false;
  if (!found.ok()) return found.status();
  return *found ? std::optional(std::move(element)) : std::nullopt;
}

void Puller::Serve() {
  std::unique_lock lock(mutex_);
  while (!pipeline_.cancellation().cancelled()) {
    if (is_busy_ || requests_.empty()) {
      changed_.wait(lock);
    } else if (!kept_.has_value() && !requests_.front()->is_claimed) {
      const ThreadPool::Caller working(pipeline_.device().pool());
      kept_ = Advance(lock);
    } else {
      const std::shared_ptr<Request> request = std::move(requests_.front());
      requests_.pop_front();
      if (request->is_claimed.exchange(true)) continue;
      Outcome outcome = *std::exchange(kept_, std::nullopt);
      lock.unlock();
      request->step->Unsubscribe(request->subscription);
      request->receiver(std::move(outcome));
      lock.lock();
    }
  }
}

bool Puller::has_threads() {
  if (is_orphaned()) return false;
  const std::lock_guard lock(mutex_);
  return thread_.joinable();
}

void Puller::Stop() {
  if (is_orphaned()) return;
  const std::lock_guard stopping(stop_mutex_);
  pipeline_.cancellation().Cancel(
      errors::Cancelled("The iterator was initialized again or closed"));
  std::unique_lock lock(mutex_);
  std::thread thread = std::move(thread_);
  lock.unlock();
  if (thread.joinable()) thread.join();
  lock.lock();
  changed_.wait(lock, [&] { return !is_busy_; });
  const CursorPtr cursor = std::move(cursor_);
  const std::deque<std::shared_ptr<Request>> requests = std::exchange(requests_, {});
  lock.unlock();
  for (const std::shared_ptr<Request>& request : requests) {
    if (request->is_claimed.exchange(true)) continue;
    request->step->Unsubscribe(request->subscription);
    request->receiver(pipeline_.cancellation().reason());
  }
}

}  // namespace headrace::data

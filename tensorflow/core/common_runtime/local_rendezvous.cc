#include "tensorflow/core/common_runtime/local_rendezvous.h"

namespace headrace {

absl::Status LocalRendezvous::Send(const std::string& key, Tensor value) {
  std::unique_lock lock(mutex_);
  const auto found = waiting_.find(key);
  if (found == waiting_.end()) {
    waiting_.emplace(key, std::move(value));
    return absl::OkStatus();
  }
  if (std::holds_alternative<Tensor>(found->second)) return errors::Aborted("Sent twice: ", key);
  const auto entry = waiting_.extract(found);
  lock.unlock();
  std::get<Receiver>(entry.mapped())(std::move(value));
  return absl::OkStatus();
}

void LocalRendezvous::Receive(const std::string& key, Receiver receiver) {
  std::call_once(subscribed_, [&] {
    cancellation_.Subscribe([this](const absl::Status& reason) { Abort(reason); });
  });
  std::unique_lock lock(mutex_);
  absl::StatusOr<Tensor> result;
  const auto found = waiting_.find(key);
  if (cancellation_.cancelled()) {
    result = cancellation_.reason();
  } else if (found == waiting_.end()) {
    waiting_.emplace(key, std::move(receiver));
    return;
  } else if (std::holds_alternative<Receiver>(found->second)) {
    result = errors::Aborted("Received twice: ", key);
  } else {
    result = std::get<Tensor>(std::move(waiting_.extract(found).mapped()));
  }
  lock.unlock();
  receiver(std::move(result));
}

void LocalRendezvous::Abort(const absl::Status& reason) {
  std::unique_lock lock(mutex_);
  const auto waiting = std::exchange(waiting_, {});
  lock.unlock();
  for (const auto& [key, side] : waiting) {
    if (const auto* receiver = std::get_if<Receiver>(&side)) (*receiver)(reason);
  }
}

}  // namespace headrace

#pragma once

#include <memory>

#include "tensorflow/core/distributed_runtime/transfers.h"

namespace headrace {

// What a server's master and worker share.
struct Task {
  // The devices and peers of a session, which may bring a cluster of its own or ask for isolation.
  absl::StatusOr<Task> ForSession(const tensorflow::CreateWorkerSessionRequest& request) const;

  tensorflow::ConfigProto config;
  std::shared_ptr<LocalDevices> devices;
  std::shared_ptr<Peers> peers;
  std::shared_ptr<Transfers> transfers;
};

}  // namespace headrace

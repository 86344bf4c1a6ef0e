// Tensors between tasks. The receiver asks for each by RecvTensor, and the reply waits for the
// _Send. It carries the tensor, or says where the tensor is parked for the receiver to read.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/common_runtime/local_devices.h"
#include "tensorflow/core/common_runtime/local_rendezvous.h"
#include "tensorflow/core/distributed_runtime/peers.h"
#include "tensorflow/core/distributed_runtime/rdma/remote_memory.h"
#include "tensorflow/core/distributed_runtime/recent_requests.h"

namespace headrace {

class Transfers;

// One step's transfers on one task. It lives while a run, a session or a waiting call holds it.
class TaskRendezvous final : public LocalRendezvous,
                             public std::enable_shared_from_this<TaskRendezvous> {
 public:
  TaskRendezvous(std::shared_ptr<Transfers> owner, int64_t step_id)
      : owner_(std::move(owner)), step_id_(step_id) {}
  ~TaskRendezvous() override;

  // Called before the step's kernels run.
  void Join(std::shared_ptr<Peers> peers);

  absl::Status Send(const std::string& key, Tensor value) override;
  void Receive(const std::string& key, Receiver receiver) override;

 private:
  friend class Transfers;

  struct Parked {
    Tensor tensor;
    std::shared_ptr<const rdma::Location> location;  // Null if it is read in chunks.
  };

  absl::StatusOr<rpc::Payload> ReplyWith(const Tensor& sent,
                                         const tensorflow::RecvTensorRequest& request);
  absl::Status Fetch(const std::string& key, const Receiver& receiver);
  absl::Status Accept(const std::shared_ptr<rpc::Channel>& channel, const rpc::Payload& reply,
                      const Receiver& receiver);
  void ReadMemory(const tensorflow::ParkedTensor& parked, Tensor into,
                  std::function<void(absl::Status)> done);
  absl::Status ReadChunks(const std::shared_ptr<rpc::Channel>& channel, int64_t ticket,
                          Tensor& into);

  const std::shared_ptr<Transfers> owner_;
  const int64_t step_id_;

  std::mutex mutex_;
  std::shared_ptr<Peers> peers_;
  int64_t last_ticket_ = 0;
  std::map<int64_t, Parked> parked_;                              // By ticket.
  std::map<const rpc::Channel*, std::vector<int64_t>> finished_;  // Told with the next request.
};

// A server's steps, and its side of the methods that move tensors. Thread-safe.
class Transfers : public std::enable_shared_from_this<Transfers> {
 public:
  // `memory` is null unless the protocol is grpc+verbs.
  Transfers(std::shared_ptr<LocalDevices> devices, std::shared_ptr<rdma::RemoteMemory> memory)
      : devices_(std::move(devices)), memory_(std::move(memory)) {}

  std::shared_ptr<TaskRendezvous> ForStep(int64_t step_id);

  void AddHandlers(rpc::Handlers& handlers);

 private:
  friend class TaskRendezvous;

  absl::Status RecvTensor(const std::shared_ptr<rpc::IncomingCall>& call);
  absl::Status ReadChunk(rpc::IncomingCall& call);

  const std::shared_ptr<LocalDevices> devices_;
  const std::shared_ptr<rdma::RemoteMemory> memory_;
  RecentRequests requests_;
  std::mutex mutex_;
  absl::flat_hash_map<int64_t, std::weak_ptr<TaskRendezvous>> steps_;
};

}  // namespace headrace

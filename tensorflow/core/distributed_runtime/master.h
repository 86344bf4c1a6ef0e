#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "tensorflow/core/distributed_runtime/deferred_session.h"
#include "tensorflow/core/distributed_runtime/recent_requests.h"
#include "tensorflow/core/distributed_runtime/task.h"
#include "tensorflow/core/graph/graph.h"

namespace headrace {

// tensorflow.MasterService: a local session for each client, on the devices of the whole cluster.
// Thread-safe.
class Master : public std::enable_shared_from_this<Master> {
 public:
  explicit Master(Task task) : task_(std::move(task)) {}

  // For a client in this process, whose graph is read in place. See NewLocalSession.
  absl::StatusOr<std::shared_ptr<DeferredSession>> NewSession(const tensorflow::ConfigProto& config,
                                                              std::string target,
                                                              const Graph& graph,
                                                              std::mutex& graph_mutex);

  // The handlers must not outlive this.
  void AddHandlers(rpc::Handlers& handlers);

  // Ends every session with `reason`, and refuses new ones.
  void Stop(const absl::Status& reason);

 private:
  struct Client;
  using Empty = tensorflow::EmptyMessage;
  using Tensors = std::vector<rpc::NamedTensor>;

  absl::Status CreateSession(const tensorflow::CreateSessionRequest& request,
                             tensorflow::CreateSessionResponse& reply, const RunOptions&);
  absl::Status ExtendSession(const tensorflow::ExtendSessionRequest& request,
                             tensorflow::ExtendSessionResponse& reply, const RunOptions&);
  absl::Status PartialRunSetup(const tensorflow::PartialRunSetupRequest& request,
                               tensorflow::PartialRunSetupResponse& reply,
                               const RunOptions& options);
  absl::Status RunStep(rpc::IncomingCall& call);
  absl::Status MakeCallable(const tensorflow::MakeCallableRequest& request,
                            tensorflow::MakeCallableResponse& reply, const RunOptions&);
  absl::Status RunCallable(rpc::IncomingCall& call);
  absl::Status ReleaseCallable(const tensorflow::RunCallableRequest& request, Empty&,
                               const RunOptions&);
  absl::Status ListDevices(const tensorflow::SessionRequest& request,
                           tensorflow::ListDevicesResponse& reply, const RunOptions& options);
  absl::Status CloseSession(const tensorflow::SessionRequest& request, Empty&, const RunOptions&);
  absl::Status Reset(const tensorflow::ResetRequest& request, Empty&, const RunOptions& options);

  absl::StatusOr<std::shared_ptr<Client>> FindClient(const std::string& handle);
  void EndClient(const std::string& handle);
  void EndSessions(const absl::Status& reason);

  const Task task_;
  RecentRequests requests_;
  std::mutex mutex_;
  absl::Status stopped_;
  std::list<std::weak_ptr<DeferredSession>> sessions_;
  std::map<std::string, std::shared_ptr<Client>> clients_;  // Those in other processes, by handle.
};

}  // namespace headrace

#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "tensorflow/core/distributed_runtime/recent_requests.h"
#include "tensorflow/core/distributed_runtime/task.h"

namespace headrace {

// tensorflow.WorkerService: runs the pieces that masters register. Thread-safe.
class Worker : public std::enable_shared_from_this<Worker> {
 public:
  explicit Worker(Task task) : task_(std::move(task)) {}

  // The handlers must not outlive this.
  void AddHandlers(rpc::Handlers& handlers);

  // Ends every session with `reason`, and refuses new ones.
  void Stop(const absl::Status& reason);

 private:
  struct Piece;
  struct Session;
  struct Step;
  using Empty = tensorflow::EmptyMessage;

  absl::Status GetStatus(const Empty&, tensorflow::ListDevicesResponse& reply, const RunOptions&);
  absl::Status CreateSession(const tensorflow::CreateWorkerSessionRequest& request, Empty&,
                             const RunOptions&);
  absl::Status DeleteSession(const tensorflow::SessionRequest& request, Empty&, const RunOptions&);
  absl::Status RegisterGraph(const tensorflow::RegisterGraphRequest& request,
                             tensorflow::RegisterGraphResponse& reply, const RunOptions&);
  absl::Status DeregisterGraph(const tensorflow::DeregisterGraphRequest& request, Empty&,
                               const RunOptions&);
  absl::Status RunGraph(rpc::IncomingCall& call);
  absl::Status CleanupGraph(const tensorflow::CleanupGraphRequest& request, Empty&,
                            const RunOptions&);
  absl::Status CleanupAll(const tensorflow::ResetRequest& request, Empty&, const RunOptions&);

  absl::StatusOr<std::shared_ptr<Session>> FindSession(const std::string& handle);
  absl::StatusOr<std::shared_ptr<Step>> FindOrAddStep(const tensorflow::RunGraphRequest& request);
  absl::StatusOr<std::vector<rpc::NamedTensor>> Run(const tensorflow::RunGraphRequest& request,
                                                    std::vector<rpc::NamedTensor> sends,
                                                    Cancellation& call_ended,
                                                    tensorflow::RunGraphResponse& reply);
  void EndStep(int64_t id, const absl::Status& reason);
  void EndSession(const std::string& handle, const absl::Status& reason);

  const Task task_;
  RecentRequests requests_;
  std::mutex mutex_;
  absl::Status stopped_;
  std::map<std::string, std::shared_ptr<Session>> sessions_;
  std::map<int64_t, std::shared_ptr<Step>> steps_;  // From RunGraph until CleanupGraph.
};

}  // namespace headrace

#include "tensorflow/core/distributed_runtime/task.h"

namespace headrace {

absl::StatusOr<Task> Task::ForSession(const tensorflow::CreateWorkerSessionRequest& request) const {
  Task task = *this;
  const bool has_own_cluster = request.server_def().cluster().job_size() > 0;
  if (has_own_cluster) {
    TF_ASSIGN_OR_RETURN(task.peers, Peers::Make(request.server_def(), peers->settings()));
  }
  if (has_own_cluster || request.isolate_session_state()) {
    TF_ASSIGN_OR_RETURN(const SessionOptions options, FromProto(config));
    TF_ASSIGN_OR_RETURN(task.devices,
                        LocalDevices::Make(options, task.peers->own_task(), devices.get()));
  }
  return task;
}

}  // namespace headrace

#pragma once

#include "tensorflow/core/common_runtime/cluster.h"
#include "tensorflow/core/distributed_runtime/task.h"

namespace headrace {

// Waits for the tasks that `config` admits, and opens a session on each. `target` is the master's
// own, by which it finds itself if `config` brings a cluster.
absl::StatusOr<std::shared_ptr<Cluster>> JoinCluster(const Task& master,
                                                     const tensorflow::ConfigProto& config,
                                                     std::string_view target,
                                                     const RunOptions& options);

}  // namespace headrace

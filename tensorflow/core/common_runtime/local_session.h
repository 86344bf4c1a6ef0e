#pragma once

#include <memory>
#include <mutex>

#include "tensorflow/core/graph/graph.h"
#include "tensorflow/core/public/session.h"

namespace headrace {

// A session on this process's devices. It reads `graph` only within Prepare, holding `graph_mutex`,
// which whoever edits the graph must hold too. Both must outlive the session.
absl::StatusOr<std::unique_ptr<Session>> NewLocalSession(const SessionOptions& options,
                                                         const Graph& graph,
                                                         std::mutex& graph_mutex);

}  // namespace headrace

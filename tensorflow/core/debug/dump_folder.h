// The files that the debugger writes. docs/internals/formats.md gives their format.
#pragma once

#include <string>
#include <string_view>

#include "tensorflow/core/graph/graph.h"
#include "tensorflow/core/public/session.h"

namespace headrace {

// Thread-safe.
class DumpFolder {
 public:
  // Fails unless `url` is "file://" and a path.
  static absl::StatusOr<DumpFolder> AtUrl(std::string_view url);

  // What a run was asked for, and its placed graph.
  absl::Status WriteRun(const Signature& signature, int64_t global_step, const Graph& graph) const;

  // `watcher` is a debug node. A `value` that has none stands for an uninitialised variable.
  absl::Status WriteTensor(const NodeInfo& watcher, const Tensor& value) const;

 private:
  explicit DumpFolder(std::string_view root) : root_(root) {}

  absl::Status WriteEvent(std::string_view stem, int field, std::string_view message) const;

  std::string root_;
};

}  // namespace headrace

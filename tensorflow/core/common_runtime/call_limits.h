#pragma once

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/function_library.h"

namespace headrace {

// Refuses functions that would exhaust the stack or the memory. A function calls those that its
// nodes are, and those that their attributes name, as a branch or a dataset's map does. Each call
// gets its own copy of the body. Not thread-safe.
class CallLimits {
 public:
  static constexpr int kMaxDepth = 100;
  static constexpr int64_t kMaxNodes = 1 << 22;  // In a function and all the copies that it needs.

  explicit CallLimits(const FunctionLibrary& library) : library_(library) {}

  absl::Status Check(const FunctionRef& call);

  // To be called when the library has changed.
  void Forget() { extents_.clear(); }

 private:
  struct Extent {
    int depth = 0;
    int64_t nodes = 0;
  };

  // `level` is the number of calls around this one.
  absl::Status AddCall(const std::string& name, const AttrMap& attrs, int level, Extent& total);
  absl::StatusOr<Extent> Measure(const FunctionDef& function, int level);

  const FunctionLibrary& library_;
  absl::flat_hash_map<const FunctionDef*, std::optional<Extent>> extents_;  // Unset while measured.
};

}  // namespace headrace

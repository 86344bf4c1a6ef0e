#pragma once

#include <vector>

#include "tensorflow/core/framework/kernel_context.h"

namespace headrace {

// Runs a stateless node on the CPU, outside any session. Fails if its kernel is asynchronous.
absl::StatusOr<std::vector<Tensor>> RunConstantNode(const NodeInfo& node,
                                                    std::vector<Value> inputs);

}  // namespace headrace

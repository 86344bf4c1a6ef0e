#pragma once

#include "tensorflow/core/graph/graph.h"

namespace headrace {

// The graph of a library function with its attributes bound. Its tensors come in through _Arg nodes
// and leave through _Retval nodes, both numbered in the order of the signature.
absl::StatusOr<Graph> InstantiateFunction(const FunctionLibrary& library, const FunctionRef& call);

}  // namespace headrace

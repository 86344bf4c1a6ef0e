// Removing the branches that are known not to be taken.
#pragma once

#include <map>
#include <vector>

#include "tensorflow/core/graph/graph.h"

namespace headrace {

// The indices of the _Args that are predicates of Switches, as a fed `is_training` is.
std::vector<int> PredicateArguments(const Graph& graph);

// `graph` without the Switches whose predicates are constants, or are among `arguments`, and
// without what they make dead. Returns it as it is if deadness would have to leave it.
absl::StatusOr<Graph> RemoveDeadBranches(const Graph& graph, const std::map<int, bool>& arguments);

// Where a predicate comes from, through the ops that only pass it on.
Endpoint PredicateSource(const Graph& graph, Endpoint predicate);

}  // namespace headrace

#pragma once

#include <vector>

#include "tensorflow/core/graph/graph.h"
#include "tensorflow/core/public/session.h"

namespace headrace {

struct PrunedGraph {
  // Feed i is an _Arg with index i, and fetch i a _Retval.
  Graph graph;

  // By node: its number in the whole graph, or kNoNode for an _Arg or a _Retval.
  std::vector<NodeId> origins;
  DataTypes feed_types;
};

// The part of `graph` that the fetches and targets need, cut off at the feeds.
absl::StatusOr<PrunedGraph> Prune(const Graph& graph, const Signature& signature);

// Refuses an _Arg or a _Retval in what a user wrote. Their indices are trusted from here on.
absl::Status RefuseBoundary(const Node& node);

}  // namespace headrace

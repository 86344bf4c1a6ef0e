// Turning a loop's frame into one node, which runs its iterations one after another.
#pragma once

#include <map>
#include <vector>

#include "absl/functional/function_ref.h"
#include "tensorflow/core/graph/graph.h"

namespace headrace {

// The node's inputs are the loop's variables and then its invariants; its outputs are the
// variables' last values. A run keeps numbered places: first the inputs, then the results of
// `condition`, then those of `prelude`.
struct OutlinedLoop {
  struct Part {
    Graph graph;
    std::vector<int> arguments;  // The place of each.
    int first_result = 0;
    int num_results = 0;
  };

  Part condition;  // Yields the predicate, and then whatever the body needs of it.
  Part prelude;    // What is the same in every iteration. It runs just before the first.
  Part body;       // Yields the variables.
};

struct GraphWithLoops {
  Graph graph;
  std::map<NodeId, OutlinedLoop> loops;
};

// Outlines the outermost loops that have the form that `while_loop` gives them. One with a node
// that may block is left, since it may need its iterations to overlap.
absl::StatusOr<GraphWithLoops> OutlineLoops(const Graph& graph,
                                            absl::FunctionRef<bool(const Node&)> may_block);

}  // namespace headrace

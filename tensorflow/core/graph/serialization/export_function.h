// From a part of a Graph to a function.
#pragma once

#include <string>
#include <vector>

#include "tensorflow/core/graph/graph.h"

namespace headrace {

struct FunctionOutline {
  std::string name;
  std::vector<NodeId> nodes;  // They may read only one another and `inputs`.
  std::vector<Endpoint> inputs;
  std::vector<Endpoint> outputs;
  std::vector<NodeId> control_outputs;

  // Either empty, to name each after its node, or as long as what they name.
  std::vector<std::string> output_names;
  std::vector<std::string> control_names;
};

absl::StatusOr<FunctionDef> ExportFunction(const Graph& graph, const FunctionOutline& outline);

}  // namespace headrace

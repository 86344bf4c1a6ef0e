// Making a new graph from nodes of an old one.
#pragma once

#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/graph/graph.h"

namespace headrace {

// A node of an op that no registry holds. Unlike attributes, its types may be references.
std::shared_ptr<const NodeInfo> MakeInternalNode(std::string name, std::string op,
                                                 const DataTypes& inputs, const DataTypes& outputs,
                                                 AttrMap attrs = {});

// Every input and control input is named as in the old graph, so nodes may come in any order.
class Rewrite {
 public:
  struct Result {
    Graph graph;

    // What the new nodes need of the old graph's others. Constants are copied instead.
    std::vector<Endpoint> arguments;  // Argument i became the _Arg with index i.
    std::vector<NodeId> awaited;      // Control inputs, which were dropped.
  };

  explicit Rewrite(const Graph& old) : old_(old) {}

  NodeId Add(std::shared_ptr<const NodeInfo> info, std::vector<Endpoint> inputs,
             std::vector<NodeId> controls);

  // Adds a node that stands for `old`, whose outputs it has as far as its own go.
  NodeId Replace(NodeId old, std::shared_ptr<const NodeInfo> info, std::vector<Endpoint> inputs,
                 std::vector<NodeId> controls);
  NodeId Copy(NodeId old);

  // Adds the next _Retval.
  void AddResult(Endpoint source, DataType type, std::vector<NodeId> controls = {});

  // What edges from the old graph are to start from.
  void Redirect(Endpoint old, Endpoint added) { outputs_[old] = added; }
  void RedirectControl(NodeId old, NodeId added) { nodes_[old] = added; }
  void Substitute(Endpoint old, Endpoint other_old) { substitutes_[old] = other_old; }

  absl::StatusOr<Result> Finish() &&;

 private:
  Endpoint Resolve(Endpoint old, Result& result);

  const Graph& old_;
  std::vector<Node> added_;
  absl::flat_hash_map<Endpoint, Endpoint> outputs_;
  absl::flat_hash_map<Endpoint, Endpoint> substitutes_;
  absl::flat_hash_map<NodeId, NodeId> nodes_;
  int64_t num_results_ = 0;
};

// A constant that waits for nothing, and so can be copied anywhere.
inline bool IsFreeConstant(const Node& node) {
  return node.role == Role::kConstant && node.control_inputs.empty();
}

}  // namespace headrace

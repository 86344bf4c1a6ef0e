#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/graph/graph.h"

namespace headrace {

// The static shapes of a graph that is being built. Where a rule asks for an input's value, small
// constant subgraphs are evaluated with the CPU's kernels. Not thread-safe.
class ShapeRefiner {
 public:
  explicit ShapeRefiner(const Graph& graph) : graph_(graph) {}

  // Gives an op that has no shape rule one that is applied here, but never during a run, where
  // nothing may rely on it. A custom op's shape function is such a rule. Thread-safe.
  using StaticRule = std::function<absl::Status(ShapeContext&)>;
  static void SetStaticRule(const std::string& op, StaticRule rule);

  // Applies the node's shape rule: call it after adding the node, and after changing an input.
  // An input that is not joined or not inferred yet counts as unknown.
  absl::Status Infer(NodeId id);

  // Forgets the nodes from `count` on; goes with Graph::Truncate.
  void Truncate(int count);

  const EdgeShape& Get(Endpoint endpoint) const;

  // Adds to what is known. Fails if `shape` contradicts it.
  absl::Status MergeShape(Endpoint endpoint, const PartialShape& shape);

  // Replaces what is known, as a loop's shape invariant does.
  void SetShape(Endpoint endpoint, PartialShape shape);
  void SetContents(Endpoint endpoint, std::vector<ShapeAndType> contents);

  // The endpoint's value if it follows from constants and static shapes, or else null. The pointer
  // is valid until the next Infer or Truncate.
  const Tensor* ConstantValue(Endpoint endpoint);

 private:
  class InputValues;
  using PartialValues = absl::flat_hash_map<Endpoint, std::optional<Dims>>;

  struct NodeFacts {
    std::vector<EdgeShape> shapes;
    std::optional<std::vector<Tensor>> values;  // Once tried; empty if they are not constant.
  };

  NodeFacts& FactsOf(NodeId id);
  std::vector<Tensor> Evaluate(NodeId id);
  std::optional<Dims> PartialInts(Endpoint endpoint, int depth, PartialValues& seen);
  std::optional<Dims> DerivePartialInts(Endpoint endpoint, int depth, PartialValues& seen);

  const Graph& graph_;
  std::vector<NodeFacts> facts_;
};

}  // namespace headrace

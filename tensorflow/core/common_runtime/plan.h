// A graph, laid out for running on one device.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/graph/frames.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {

struct PlanNode;

// A kernel that runs other nodes. It is given its inputs as they came, with no variable read.
class NestedKernel : public Kernel {};

struct PlanEdge {
  static constexpr int32_t kControl = -1;  // Passes on deadness, but no value.
  static constexpr int32_t kOrder = -2;    // Passes on neither.

  const PlanNode* target;
  int32_t output;    // Of the source, or one of the above.
  int32_t slot;      // In the target's iteration.
  bool is_last_use;  // Of that output, so that its value can be moved.
};

// How far a node is from running, in one iteration.
struct NodeState {
  int32_t pending = 0;  // Edges yet to arrive. All data edges of a Merge count as one.
  int32_t dead = 0;     // Edges that arrived dead.
};

// What a node's kernel took when it was last timed.
enum class Cost : uint8_t { kCheap, kFillsPool, kSlowAndSerial };

struct PlanNode {
  Role role = Role::kOrdinary;
  bool has_shape_rule = false;
  bool is_nested = false;
  bool has_one_edge_in = false;  // Then whoever brings it runs the node, without counting.
  bool is_invariant = false;     // An Enter for every iteration.
  mutable std::atomic<Cost> cost = Cost::kFillsPool;
  int32_t position = 0;  // Among the nodes of its frame.
  int32_t first_slot = 0;
  int32_t num_inputs = 0;
  int32_t num_outputs = 0;

  // _Arg, _Retval: the index. Enter: the frame entered. Exit: its place in PlanFrame::exits.
  // Merge: how many inputs are not back edges.
  int32_t number = 0;

  // Bit i: input i is a constant, which stays in its slot for good.
  uint64_t constant_inputs = 0;
  bool HasConstantInput(int i) const { return i < 64 && (constant_inputs >> i & 1) != 0; }

  std::vector<PlanEdge> edges;
  std::shared_ptr<Kernel> kernel;  // Null if the executor does the work itself.
  AsyncKernel* async_kernel = nullptr;
  std::shared_ptr<const NodeInfo> info;
};

// A loop, or the graph outside every loop.
struct PlanFrame {
  std::string name;
  int64_t parallel_iterations = 1;
  int num_enters = 0;
  int num_children = 0;
  int place_in_parent = 0;
  std::vector<const PlanNode*> nodes;
  std::vector<const PlanNode*> exits;
  std::vector<NodeState> initial_states;
  std::vector<Value> initial_slots;
};

// Immutable but for the nodes' costs, so any number of runs can share it.
struct Plan {
  using KernelSource = absl::FunctionRef<absl::StatusOr<std::shared_ptr<Kernel>>(const Node&)>;

  // Without `order`, it is that of OrderUpdates.
  static absl::StatusOr<std::unique_ptr<const Plan>> Build(const Graph& graph, Device& device,
                                                           KernelSource kernel_for,
                                                           const NodeOrder* order = nullptr);

  // False for the ops that the executor carries out itself, on any device.
  static bool NeedsKernel(Role role);

  Device* device = nullptr;
  std::vector<PlanNode> nodes;
  std::vector<PlanFrame> frames;  // Numbered as in Frames.
  std::vector<const PlanNode*> roots;
  bool has_transfers = false;
  int most_outputs = 0;
  int num_results = 0;  // One more than the highest index of a _Retval.
};

}  // namespace headrace

// The dataflow graph.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/function_library.h"
#include "tensorflow/core/framework/node_info.h"

namespace headrace {

// Nodes are numbered from 0 in the order of their adding.
using NodeId = int;
inline constexpr NodeId kNoNode = -1;

// One output of a node.
struct Endpoint {
  NodeId node = kNoNode;
  int index = 0;

  friend bool operator==(Endpoint a, Endpoint b) { return a.node == b.node && a.index == b.index; }
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, Endpoint endpoint) {
    return Hash::combine(std::move(hash), endpoint.node, endpoint.index);
  }
};

// The ops that passes and the executor treat specially. Ref variants share a role with plain ones.
enum class Role : uint8_t {
  kOrdinary,
  kConstant,
  kIdentity,
  kSwitch,
  kMerge,
  kEnter,
  kExit,
  kNextIteration,
  kLoopCond,
  kControlTrigger,
  kSend,
  kRecv,
  kArg,
  kRetval,
};
Role RoleOf(const OpDef& op);

struct Node {
  std::shared_ptr<const NodeInfo> info;
  Role role = Role::kOrdinary;
  std::vector<Endpoint> inputs;
  std::vector<NodeId> control_inputs;
  std::string device;  // As requested, until placement makes it a device's full name.

  const std::string& name() const { return info->name(); }
  const OpDef& op() const { return info->op(); }
};

// Well-typed at all times: every edit is checked, and one that fails changes nothing.
// Copies share their NodeInfos. Not thread-safe.
class Graph {
 public:
  Graph() = default;
  explicit Graph(FunctionLibrary library) : library_(std::move(library)) {}

  // An input may be left as Endpoint() and joined later by SetInput, as a loop's back edge must be.
  absl::StatusOr<NodeId> AddNode(std::shared_ptr<const NodeInfo> info, std::vector<Endpoint> inputs,
                                 std::vector<NodeId> control_inputs = {}, std::string device = "");
  absl::StatusOr<NodeId> AddNode(std::string name, std::string_view op, AttrMap attrs,
                                 std::vector<Endpoint> inputs,
                                 std::vector<NodeId> control_inputs = {}, std::string device = "");

  absl::Status SetInput(NodeId id, int index, Endpoint source);
  void AddControlInput(NodeId id, NodeId source);
  void ClearControlInputs(NodeId id);
  void SetDevice(NodeId id, std::string device);

  // Fails if the change would alter the node's input or output types.
  absl::Status SetAttr(NodeId id, const std::string& name, AttrValue value);

  // Removes the nodes from `count` on, to undo their adding. No other node may refer to them.
  void Truncate(int count);

  int num_nodes() const { return static_cast<int>(nodes_.size()); }
  const Node& node(NodeId id) const { return nodes_[id]; }  // Valid until the next AddNode.
  const std::vector<Node>& nodes() const { return nodes_; }
  NodeId FindNode(std::string_view name) const;  // Or kNoNode.

  absl::Status CheckEndpoint(Endpoint endpoint) const;
  DataType TypeOf(Endpoint endpoint) const;
  std::string NameOf(Endpoint endpoint) const;  // "node:1"

  // `prefix`, or `prefix` with a number, whichever is free.
  std::string UnusedName(std::string_view prefix) const;

  // Counts the edits to nodes that were already there. Adding a node is not one.
  int64_t num_edits() const { return num_edits_; }

  const FunctionLibrary& library() const { return library_; }
  FunctionLibrary& library() { return library_; }

 private:
  absl::Status CheckEdge(const NodeInfo& target, int index, Endpoint source) const;

  std::vector<Node> nodes_;
  absl::flat_hash_map<std::string, NodeId> ids_;
  FunctionLibrary library_;
  int64_t num_edits_ = 0;
};

}  // namespace headrace

#include "tensorflow/core/graph/graph.h"

#include <algorithm>

namespace headrace {

Role RoleOf(const OpDef& op) {
  static const auto& roles = *new absl::flat_hash_map<std::string_view, Role>{
      {"Const", Role::kConstant},
      {"Identity", Role::kIdentity},
      {"Switch", Role::kSwitch},
      {"RefSwitch", Role::kSwitch},
      {"Merge", Role::kMerge},
      {"RefMerge", Role::kMerge},
      {"Enter", Role::kEnter},
      {"RefEnter", Role::kEnter},
      {"Exit", Role::kExit},
      {"RefExit", Role::kExit},
      {"NextIteration", Role::kNextIteration},
      {"RefNextIteration", Role::kNextIteration},
      {"LoopCond", Role::kLoopCond},
      {"ControlTrigger", Role::kControlTrigger},
      {"_Send", Role::kSend},
      {"_Recv", Role::kRecv},
      {"_Arg", Role::kArg},
      {"_Retval", Role::kRetval},
  };
  const auto found = roles.find(op.name);
  return found == roles.end() ? Role::kOrdinary : found->second;
}

absl::StatusOr<NodeId> Graph::AddNode(std::shared_ptr<const NodeInfo> info,
                                      std::vector<Endpoint> inputs,
                                      std::vector<NodeId> control_inputs, std::string device) {
  if (inputs.size() != info->num_inputs()) {
    return errors::InvalidArgument("Node '", info->name(), "' (op: '", info->op().name, "') takes ",
                                   info->num_inputs(), " inputs, but was given ", inputs.size());
  }
  for (int i = 0; i < info->num_inputs(); ++i) {
    if (inputs[i].node != kNoNode) TF_RETURN_IF_ERROR(CheckEdge(*info, i, inputs[i]));
  }
  const NodeId id = num_nodes();
  if (!ids_.try_emplace(info->name(), id).second) {
    return errors::InvalidArgument("Duplicate node name in graph: '", info->name(), "'");
  }
  const Role role = RoleOf(info->op());
  nodes_.push_back(
      {std::move(info), role, std::move(inputs), std::move(control_inputs), std::move(device)});
  return id;
}

absl::StatusOr<NodeId> Graph::AddNode(std::string name, std::string_view op, AttrMap attrs,
                                      std::vector<Endpoint> inputs,
                                      std::vector<NodeId> control_inputs, std::string device) {
  TF_ASSIGN_OR_RETURN(const OpDef* op_def, library_.LookUpOp(op));
  TF_ASSIGN_OR_RETURN(auto info, NodeInfo::Make(std::move(name), *op_def, std::move(attrs)));
  return AddNode(std::move(info), std::move(inputs), std::move(control_inputs), std::move(device));
}

absl::Status Graph::SetInput(NodeId id, int index, Endpoint source) {
  Node& target = nodes_[id];
  if (index < 0 || index >= target.info->num_inputs()) {
    return errors::OutOfRange("Node '", target.name(), "' has no input ", index);
  }
  TF_RETURN_IF_ERROR(CheckEdge(*target.info, index, source));
  if (target.inputs[index].node != kNoNode) ++num_edits_;
  target.inputs[index] = source;
  return absl::OkStatus();
}

void Graph::AddControlInput(NodeId id, NodeId source) {
  std::vector<NodeId>& inputs = nodes_[id].control_inputs;
  if (std::find(inputs.begin(), inputs.end(), source) != inputs.end()) return;
  inputs.push_back(source);
  ++num_edits_;
}

void Graph::ClearControlInputs(NodeId id) {
  nodes_[id].control_inputs.clear();
  ++num_edits_;
}

void Graph::SetDevice(NodeId id, std::string device) {
  nodes_[id].device = std::move(device);
  ++num_edits_;
}

absl::Status Graph::SetAttr(NodeId id, const std::string& name, AttrValue value) {
  const NodeInfo& before = *nodes_[id].info;
  AttrMap attrs = before.attrs();
  attrs[name] = std::move(value);
  TF_ASSIGN_OR_RETURN(auto after, NodeInfo::Make(before.name(), before.op(), std::move(attrs)));
  if (after->input_types() != before.input_types() ||
      after->output_types() != before.output_types()) {
    return errors::InvalidArgument("Setting attr '", name, "' would change the types of node '",
                                   before.name(), "'");
  }
  nodes_[id].info = std::move(after);
  ++num_edits_;
  return absl::OkStatus();
}

void Graph::Truncate(int count) {
  for (; num_nodes() > count; nodes_.pop_back()) ids_.erase(nodes_.back().name());
}

NodeId Graph::FindNode(std::string_view name) const {
  const auto found = ids_.find(name);
  return found == ids_.end() ? kNoNode : found->second;
}

absl::Status Graph::CheckEndpoint(Endpoint endpoint) const {
  if (endpoint.node < 0 || endpoint.node >= num_nodes()) {
    return errors::InvalidArgument("The graph has no node number ", endpoint.node);
  }
  const Node& source = node(endpoint.node);
  if (endpoint.index < 0 || endpoint.index >= source.info->num_outputs()) {
    return errors::OutOfRange("Node '", source.name(), "' has ", source.info->num_outputs(),
                              " outputs, so no output ", endpoint.index);
  }
  return absl::OkStatus();
}

DataType Graph::TypeOf(Endpoint endpoint) const {
  return node(endpoint.node).info->output_types()[endpoint.index];
}

std::string Graph::NameOf(Endpoint endpoint) const {
  return absl::StrCat(node(endpoint.node).name(), ":", endpoint.index);
}

std::string Graph::UnusedName(std::string_view prefix) const {
  std::string name(prefix);
  for (int i = num_nodes(); ids_.contains(name); ++i) name = absl::StrCat(prefix, "_", i);
  return name;
}

absl::Status Graph::CheckEdge(const NodeInfo& target, int index, Endpoint source) const {
  TF_RETURN_IF_ERROR(CheckEndpoint(source));
  const DataType expected = target.input_types()[index];
  const DataType actual = TypeOf(source);
  if (actual == expected || BaseType(actual) == expected) return absl::OkStatus();
  return errors::InvalidArgument("Input ", index, " of node ", target.name(), " was passed ",
                                 actual, " from ", NameOf(source), " incompatible with expected ",
                                 expected);
}

}  // namespace headrace

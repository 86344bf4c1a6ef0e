#include "tensorflow/compiler/graph/rewrite.h"

#include <algorithm>

namespace headrace {
namespace {

std::vector<ArgDef> ArgumentsOfTypes(const DataTypes& types) {
  std::vector<ArgDef> args(types.size());
  for (size_t i = 0; i < types.size(); ++i) {
    args[i].type = BaseType(types[i]);
    args[i].is_ref = IsRef(types[i]);
  }
  return args;
}

void SortUnique(std::vector<NodeId>& nodes) {
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
}

}  // namespace

std::shared_ptr<const NodeInfo> MakeInternalNode(std::string name, std::string op,
                                                 const DataTypes& inputs, const DataTypes& outputs,
                                                 AttrMap attrs) {
  const auto owner = std::make_shared<std::pair<OpDef, std::shared_ptr<const NodeInfo>>>();
  auto& [definition, node] = *owner;
  definition.name = std::move(op);
  definition.inputs = ArgumentsOfTypes(inputs);
  definition.outputs = ArgumentsOfTypes(outputs);
  definition.is_stateful = true;
  for (const auto& [attr, value] : attrs) definition.attrs.push_back({attr, value.type()});
  node = *NodeInfo::Make(std::move(name), definition, std::move(attrs));
  return {owner, node.get()};
}

NodeId Rewrite::Add(std::shared_ptr<const NodeInfo> info, std::vector<Endpoint> inputs,
                    std::vector<NodeId> controls) {
  added_.push_back({std::move(info), Role::kOrdinary, std::move(inputs), std::move(controls)});
  return static_cast<NodeId>(added_.size()) - 1;
}

NodeId Rewrite::Replace(NodeId old, std::shared_ptr<const NodeInfo> info,
                        std::vector<Endpoint> inputs, std::vector<NodeId> controls) {
  const int num_outputs = info->num_outputs();
  const NodeId id = Add(std::move(info), std::move(inputs), std::move(controls));
  RedirectControl(old, id);
  for (int i = 0; i < num_outputs; ++i) Redirect({old, i}, {id, i});
  return id;
}

NodeId Rewrite::Copy(NodeId old) {
  const Node& node = old_.node(old);
  return Replace(old, node.info, node.inputs, node.control_inputs);
}

void Rewrite::AddResult(Endpoint source, DataType type, std::vector<NodeId> controls) {
  const int64_t index = num_results_++;
  Add(MakeInternalNode(absl::StrCat("_out", index), "_Retval", {type}, {}, {{"index", index}}),
      {source}, std::move(controls));
}

Endpoint Rewrite::Resolve(Endpoint old, Result& result) {
  if (const auto other = substitutes_.find(old); other != substitutes_.end()) old = other->second;
  const auto [found, is_new] = outputs_.try_emplace(old);
  if (!is_new) return found->second;
  std::shared_ptr<const NodeInfo> info = old_.node(old.node).info;
  if (old_.node(old.node).role != Role::kConstant) {
    const auto index = static_cast<int64_t>(result.arguments.size());
    info = MakeInternalNode(absl::StrCat("_in", index), "_Arg", {}, {old_.TypeOf(old)},
                            {{"index", index}});
    result.arguments.push_back(old);
  } else if (!IsFreeConstant(old_.node(old.node))) {
    result.awaited.push_back(old.node);
  }
  return found->second = {Add(std::move(info), {}, {}), 0};
}

absl::StatusOr<Rewrite::Result> Rewrite::Finish() && {
  Result result;
  for (NodeId id = 0; id < added_.size(); ++id) {  // Resolve adds more.
    for (int i = 0; i < added_[id].inputs.size(); ++i) {
      const Endpoint source = Resolve(added_[id].inputs[i], result);
      added_[id].inputs[i] = source;
    }
    std::vector<NodeId> controls;
    for (const NodeId old : added_[id].control_inputs) {
      if (const auto found = nodes_.find(old); found != nodes_.end()) {
        controls.push_back(found->second);
      } else if (!IsFreeConstant(old_.node(old))) {
        result.awaited.push_back(old);
      }
    }
    SortUnique(controls);
    const std::vector<Endpoint> unjoined(added_[id].inputs.size());
    TF_RETURN_IF_ERROR(result.graph.AddNode(added_[id].info, unjoined, controls).status());
  }
  for (NodeId id = 0; id < added_.size(); ++id) {
    for (int i = 0; i < added_[id].inputs.size(); ++i) {
      TF_RETURN_IF_ERROR(result.graph.SetInput(id, i, added_[id].inputs[i]));
    }
  }
  SortUnique(result.awaited);
  return result;
}

}  // namespace headrace

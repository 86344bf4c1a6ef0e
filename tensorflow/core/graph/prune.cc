#include "tensorflow/core/graph/prune.h"

#include <algorithm>

#include "absl/strings/numbers.h"

namespace headrace {
namespace {

absl::StatusOr<Endpoint> ResolveTensor(const Graph& graph, std::string_view name) {
  Endpoint endpoint;
  const size_t colon = name.rfind(':');
  if (colon == std::string_view::npos ||
      absl::SimpleAtoi(name.substr(colon + 1), &endpoint.index)) {
    endpoint.node = graph.FindNode(name.substr(0, colon));
  }
  if (endpoint.node == kNoNode) return errors::NotFound("Tensor ", name, " is not in the graph");
  TF_RETURN_IF_ERROR(graph.CheckEndpoint(endpoint));
  return endpoint;
}

class Pruner {
 public:
  explicit Pruner(const Graph& whole) : whole_(whole), result_{Graph(whole.library()), {}, {}} {}

  absl::StatusOr<PrunedGraph> Run(const Signature& signature) && {
    for (const std::string& name : signature.feeds) TF_RETURN_IF_ERROR(AddFeed(name));
    std::vector<Endpoint> fetches;
    for (const std::string& name : signature.fetches) {
      TF_ASSIGN_OR_RETURN(fetches.emplace_back(), ResolveTensor(whole_, name));
      if (!fed_.contains(fetches.back())) Need(fetches.back().node);
    }
    for (const std::string& name : signature.targets) {
      const NodeId target = whole_.FindNode(name);
      if (target == kNoNode) return errors::NotFound("Target ", name, " is not in the graph");
      Need(target);
    }
    TF_RETURN_IF_ERROR(CopyNeededNodes());
    for (int64_t i = 0; i < fetches.size(); ++i) {
      const AttrMap attrs = {{"T", BaseType(whole_.TypeOf(fetches[i]))}, {"index", i}};
      TF_RETURN_IF_ERROR(AddBoundary("_Retval", i, attrs, {CopyOf(fetches[i])}).status());
    }
    return std::move(result_);
  }

 private:
  absl::StatusOr<NodeId> AddBoundary(std::string_view op, int64_t index, const AttrMap& attrs,
                                     std::vector<Endpoint> inputs) {
    result_.origins.push_back(kNoNode);
    return result_.graph.AddNode(whole_.UnusedName(absl::StrCat(op, index)), op, attrs,
                                 std::move(inputs));
  }

  absl::Status AddFeed(const std::string& name) {
    TF_ASSIGN_OR_RETURN(const Endpoint feed, ResolveTensor(whole_, name));
    if (fed_.contains(feed)) return errors::InvalidArgument("Tensor ", name, " is fed twice");
    const auto index = static_cast<int64_t>(fed_.size());
    const DataType type = result_.feed_types.emplace_back(BaseType(whole_.TypeOf(feed)));
    TF_ASSIGN_OR_RETURN(fed_[feed],
                        AddBoundary("_Arg", index, {{"T", type}, {"index", index}}, {}));
    // To wait for a placeholder is to wait for its feed.
    if (whole_.node(feed.node).op().name == "Placeholder") copies_[feed.node] = fed_[feed];
    return absl::OkStatus();
  }

  void Need(NodeId id) {
    if (copies_.try_emplace(id, kNoNode).second) needed_.push_back(id);
  }

  Endpoint CopyOf(Endpoint endpoint) const {
    if (const auto feed = fed_.find(endpoint); feed != fed_.end()) return {feed->second, 0};
    return {copies_.at(endpoint.node), endpoint.index};
  }

  absl::Status CopyNeededNodes() {
    for (size_t next = 0; next < needed_.size(); ++next) {
      const Node& node = whole_.node(needed_[next]);
      TF_RETURN_IF_ERROR(RefuseBoundary(node));
      for (const Endpoint input : node.inputs) {
        if (input.node == kNoNode) {
          return node.info->Blame(errors::InvalidArgument("An input is not connected"));
        }
        if (!fed_.contains(input)) Need(input.node);
      }
      for (const NodeId input : node.control_inputs) Need(input);
    }
    std::sort(needed_.begin(), needed_.end());
    for (const NodeId id : needed_) {
      copies_[id] = static_cast<NodeId>(result_.origins.size());
      result_.origins.push_back(id);
    }
    for (const NodeId id : needed_) {
      const Node& node = whole_.node(id);
      std::vector<NodeId> controls;
      for (const NodeId input : node.control_inputs) controls.push_back(copies_.at(input));
      const std::vector<Endpoint> unjoined(node.inputs.size());
      TF_RETURN_IF_ERROR(
          result_.graph.AddNode(node.info, unjoined, controls, node.device).status());
    }
    for (const NodeId id : needed_) {
      const Node& node = whole_.node(id);
      for (int i = 0; i < node.inputs.size(); ++i) {
        const absl::Status status = result_.graph.SetInput(copies_[id], i, CopyOf(node.inputs[i]));
        if (!status.ok()) return node.info->Blame(status);
      }
    }
    return absl::OkStatus();
  }

  const Graph& whole_;
  PrunedGraph result_;
  absl::flat_hash_map<Endpoint, NodeId> fed_;   // To the _Arg.
  absl::flat_hash_map<NodeId, NodeId> copies_;  // From the whole graph to the pruned one.
  std::vector<NodeId> needed_;
};

}  // namespace

absl::StatusOr<PrunedGraph> Prune(const Graph& graph, const Signature& signature) {
  return Pruner(graph).Run(signature);
}

absl::Status RefuseBoundary(const Node& node) {
  if (node.role != Role::kArg && node.role != Role::kRetval) return absl::OkStatus();
  return errors::InvalidArgument("Node '", node.name(), "' has the op ", node.op().name,
                                 ", which only the runtime may add");
}

}  // namespace headrace

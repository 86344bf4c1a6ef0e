#include "tensorflow/core/common_runtime/plan.h"

#include <algorithm>

#include "tensorflow/core/common_runtime/update_order.h"

namespace headrace {
namespace {

class PlanBuilder {
 public:
  PlanBuilder(const Graph& graph, const Frames& frames, Plan& plan)
      : graph_(graph), frames_(frames), plan_(plan) {}

  absl::Status Build(Plan::KernelSource kernel_for, const NodeOrder* order) {
    AddFrames();
    plan_.nodes = std::vector<PlanNode>(graph_.num_nodes());
    for (NodeId id = 0; id < graph_.num_nodes(); ++id) {
      const absl::Status status = AddNode(id, kernel_for);
      if (!status.ok()) return graph_.node(id).info->Blame(status);
    }
    for (NodeId id = 0; id < graph_.num_nodes(); ++id) AddEdgesInto(id);
    const auto may_block = [&](NodeId id) { return plan_.nodes[id].async_kernel != nullptr; };
    for (const auto& [earlier, later] : order ? *order : OrderUpdates(graph_, frames_, may_block)) {
      AddEdge(earlier, later, PlanEdge::kOrder);
    }
    // Backwards, because the executor takes the node that was readied last.
    for (NodeId id = graph_.num_nodes() - 1; id >= 0; --id) Finish(id);
    return absl::OkStatus();
  }

 private:
  PlanFrame& FrameOf(NodeId id) { return plan_.frames[frames_.runs_in[id]]; }
  NodeState& StateOf(NodeId id) { return FrameOf(id).initial_states[plan_.nodes[id].position]; }

  bool IsFreeConstant(NodeId id) const {
    return graph_.node(id).role == Role::kConstant && graph_.node(id).control_inputs.empty();
  }

  void AddFrames() {
    plan_.frames.resize(frames_.loops.size());
    for (int i = kRootFrame + 1; i < frames_.loops.size(); ++i) {
      const Frames::Loop& loop = frames_.loops[i];
      plan_.frames[i].name = loop.name;
      plan_.frames[i].parallel_iterations = loop.parallel_iterations;
      plan_.frames[i].place_in_parent = plan_.frames[loop.parent].num_children++;
    }
  }

  absl::Status AddNode(NodeId id, Plan::KernelSource kernel_for) {
    const Node& source = graph_.node(id);
    PlanFrame& frame = FrameOf(id);
    PlanNode& node = plan_.nodes[id];
    node.info = source.info;
    node.role = source.role;
    node.has_shape_rule = source.op().shape_fn != nullptr && source.role != Role::kConstant;
    node.num_inputs = source.info->num_inputs();
    node.num_outputs = source.info->num_outputs();
    node.position = static_cast<int32_t>(frame.nodes.size());
    node.first_slot = static_cast<int32_t>(frame.initial_slots.size());
    frame.nodes.push_back(&node);
    frame.initial_states.emplace_back();
    frame.initial_slots.resize(node.first_slot + node.num_inputs);
    plan_.most_outputs = std::max(plan_.most_outputs, node.num_outputs);
    plan_.has_transfers |= node.role == Role::kSend || node.role == Role::kRecv;

    if (node.role == Role::kArg || node.role == Role::kRetval) {
      node.number = static_cast<int32_t>(source.info->attr<int64_t>("index"));
      if (node.role == Role::kRetval) {
        plan_.num_results = std::max(plan_.num_results, node.number + 1);
      }
    } else if (node.role == Role::kEnter) {
      node.number = frames_.sends_to[id];
      node.is_invariant = source.info->attr<bool>("is_constant");
      ++plan_.frames[node.number].num_enters;
    } else if (node.role == Role::kExit) {
      node.number = static_cast<int32_t>(frame.exits.size());
      frame.exits.push_back(&node);
    } else if (Plan::NeedsKernel(node.role)) {
      TF_ASSIGN_OR_RETURN(node.kernel, kernel_for(source));
      node.async_kernel = node.kernel->AsAsync();
      node.is_nested = dynamic_cast<NestedKernel*>(node.kernel.get()) != nullptr;
    }
    return absl::OkStatus();
  }

  void AddEdge(NodeId source, NodeId target, int32_t output, int input = 0) {
    const PlanNode& node = plan_.nodes[target];
    plan_.nodes[source].edges.push_back({&node, output, node.first_slot + input, false});
    if (node.role != Role::kMerge || output < 0) ++StateOf(target).pending;
  }

  void AddEdgesInto(NodeId id) {
    const Node& source = graph_.node(id);
    PlanNode& node = plan_.nodes[id];
    if (node.role == Role::kMerge) StateOf(id).pending = 1;
    for (int i = 0; i < node.num_inputs; ++i) {
      const Endpoint input = source.inputs[i];
      const Node& producer = graph_.node(input.node);
      if (node.role == Role::kMerge) {
        node.number += producer.role != Role::kNextIteration;
      } else if (IsFreeConstant(input.node) && i < 64) {
        node.constant_inputs |= uint64_t{1} << i;
        FrameOf(id).initial_slots[node.first_slot + i].tensor =
            producer.info->attr<Tensor>("value");
        continue;
      }
      AddEdge(input.node, id, input.index, i);
    }
    for (const NodeId input : source.control_inputs) AddEdge(input, id, PlanEdge::kControl);
  }

  void Finish(NodeId id) {
    PlanNode& node = plan_.nodes[id];
    node.has_one_edge_in = StateOf(id).pending == 1 && node.role != Role::kMerge;
    if (StateOf(id).pending == 0 && !(IsFreeConstant(id) && node.edges.empty())) {
      plan_.roots.push_back(&node);
    }
    std::vector<bool> is_used(node.num_outputs);
    for (PlanEdge& edge : node.edges) {
      if (edge.output < 0) continue;
      edge.is_last_use = !is_used[edge.output];
      is_used[edge.output] = true;
    }
    std::reverse(node.edges.begin(), node.edges.end());
  }

  const Graph& graph_;
  const Frames& frames_;
  Plan& plan_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<const Plan>> Plan::Build(const Graph& graph, Device& device,
                                                        KernelSource kernel_for,
                                                        const NodeOrder* order) {
  TF_ASSIGN_OR_RETURN(const Frames frames, Frames::Analyze(graph));
  auto plan = std::make_unique<Plan>();
  plan->device = &device;
  TF_RETURN_IF_ERROR(PlanBuilder(graph, frames, *plan).Build(kernel_for, order));
  return plan;
}

bool Plan::NeedsKernel(Role role) {
  return role == Role::kOrdinary || role == Role::kConstant || role == Role::kSend ||
         role == Role::kRecv;
}

}  // namespace headrace

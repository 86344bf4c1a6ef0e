#include "tensorflow/compiler/graph/regions.h"

#include <algorithm>
#include <numeric>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "tensorflow/compiler/graph/branches.h"
#include "tensorflow/compiler/graph/rewrite.h"
#include "tensorflow/core/graph/frames.h"
#include "tensorflow/core/graph/traversal.h"

namespace headrace {
namespace {

// Sets of numbers, each of which goes by a number of its own. The empty set is 0.
class Sets {
 public:
  using Members = std::vector<int64_t>;  // Sorted.

  Sets() { Intern({}); }

  int Intern(const Members& members) {
    const auto [found, is_new] = numbers_.try_emplace(members, sets_.size());
    if (is_new) sets_.push_back(members);
    return found->second;
  }

  int Union(int a, int b) {
    if (a == b || a == 0 || b == 0) return std::max(a, b);
    Members both;
    std::set_union(sets_[a].begin(), sets_[a].end(), sets_[b].begin(), sets_[b].end(),
                   std::back_inserter(both));
    const int set = Intern(both);
    // Past this, a set becomes one member that stands for it, or depth would cost its square.
    constexpr size_t kLargest = 1024;
    return both.size() <= kLargest ? set : Intern({int64_t{-2} * set});
  }

  const Members& operator[](int set) const { return sets_[set]; }

 private:
  std::vector<Members> sets_;
  absl::flat_hash_map<Members, int> numbers_;
};

// Gives each node a class, such that the nodes of one class can be joined.
class Classifier {
 public:
  // The level, which rises wherever a path leaves the regions; the conditions of being alive; and
  // the blocking nodes that must finish first, if anything that blocks may be waiting in turn.
  using Class = std::tuple<int, int, int>;

  Classifier(const Graph& graph, const Frames& frames, const NodeOrder& order,
             absl::FunctionRef<bool(const Node&)> may_block)
      : graph_(graph), vertices_(graph.num_nodes()), vertex_of_(graph.num_nodes()) {
    std::vector<NodeId> first_of_loop(frames.loops.size(), kNoNode);
    for (NodeId id = 0; id < graph.num_nodes(); ++id) {
      // A whole loop is one vertex, and taken to block.
      const int loop = frames.OutermostLoopOf(id);
      if (first_of_loop[loop] == kNoNode || loop == kRootFrame) first_of_loop[loop] = id;
      Vertex& vertex = vertices_[vertex_of_[id] = first_of_loop[loop]];
      vertex.is_loop = loop != kRootFrame;
      vertex.blocks = vertex.is_loop || may_block(graph.node(id));
      vertex.fits = !vertex.blocks && FitsRegion(graph.node(id));
    }
    for (NodeId id = 0; id < graph.num_nodes(); ++id) {
      ForEachSource(graph.node(id), [&](NodeId source) { Connect(source, id); });
    }
    for (const auto& [earlier, later] : order) Connect(earlier, later);
    Propagate();
  }

  std::optional<Class> ClassOf(NodeId id) const {
    const Vertex& vertex = vertices_[id];
    if (!vertex.fits || !is_acyclic_ || IsFreeConstant(graph_.node(id))) return std::nullopt;
    return Class(vertex.level, vertex.conditions, vertex.is_awaited ? vertex.waits : -1);
  }

 private:
  struct Vertex {
    std::vector<NodeId> successors;
    int num_pending = 0;
    bool is_loop = false;
    bool blocks = false;
    bool fits = false;
    bool is_awaited = false;
    int level = 0;
    int conditions = 0;
    int waits = 0;
  };

  void Connect(NodeId from, NodeId to) {
    if (vertex_of_[from] == vertex_of_[to]) return;
    vertices_[vertex_of_[from]].successors.push_back(vertex_of_[to]);
    ++vertices_[vertex_of_[to]].num_pending;
  }

  void Propagate() {
    std::vector<NodeId> order;
    for (NodeId id = 0; id < graph_.num_nodes(); ++id) {
      if (vertices_[id].num_pending == 0) order.push_back(id);
    }
    for (size_t next = 0; next < order.size(); ++next) {
      const NodeId id = order[next];
      Vertex& vertex = vertices_[id];
      if (vertex_of_[id] == id) vertex.conditions = ConditionsOf(id);
      if (vertex.blocks) vertex.waits = sets_.Intern({id});
      const bool is_inside = vertex.fits && !IsFreeConstant(graph_.node(id));
      for (const NodeId target : vertex.successors) {
        Vertex& successor = vertices_[target];
        successor.level = std::max(successor.level, vertex.level + (is_inside && !successor.fits));
        successor.waits = sets_.Union(successor.waits, vertex.waits);
        if (--successor.num_pending == 0) order.push_back(target);
      }
    }
    is_acyclic_ = order.size() == vertices_.size();
    for (auto id = order.rbegin(); id != order.rend(); ++id) {
      Vertex& vertex = vertices_[*id];
      vertex.is_awaited = vertex.blocks;
      for (const NodeId to : vertex.successors) vertex.is_awaited |= vertices_[to].is_awaited;
    }
  }

  // A condition is that an edge is alive and has a certain value; the two values are neighbours.
  int Condition(Endpoint edge, int value) {
    return sets_.Intern({int64_t{edge.node} << 32 | int64_t{edge.index} << 1 | value});
  }
  int OwnCondition(NodeId id) { return Condition({id, 1 << 30}, 0); }

  int ConditionsOf(Endpoint edge) {
    const Vertex& vertex = vertices_[vertex_of_[edge.node]];
    const Node& source = graph_.node(edge.node);
    if (vertex.is_loop) return OwnCondition(edge.node);
    if (source.role != Role::kSwitch || edge.index < 0) return vertex.conditions;
    return sets_.Union(vertex.conditions,
                       Condition(PredicateSource(graph_, source.inputs[1]), edge.index));
  }

  int ConditionsOf(NodeId id) {
    const Node& node = graph_.node(id);
    if (vertices_[id].is_loop || node.role == Role::kControlTrigger) return 0;
    if (node.role == Role::kRecv) return OwnCondition(id);
    if (node.role == Role::kMerge) return ConditionsOfMerge(id);
    int all = 0;
    for (const Endpoint input : node.inputs) all = sets_.Union(all, ConditionsOf(input));
    for (const NodeId input : node.control_inputs)
      all = sets_.Union(all, ConditionsOf({input, -1}));
    return all;
  }

  // Where two branches of one predicate meet, it ceases to matter.
  int ConditionsOfMerge(NodeId id) {
    const std::vector<Endpoint>& inputs = graph_.node(id).inputs;
    if (inputs.size() != 2) return OwnCondition(id);
    const Sets::Members a = sets_[ConditionsOf(inputs[0])];
    const Sets::Members b = sets_[ConditionsOf(inputs[1])];
    Sets::Members common;
    Sets::Members rest;
    std::set_intersection(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(common));
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(rest));
    const bool is_either = a.size() == b.size() && rest.size() == 2 && (rest[0] ^ rest[1]) == 1;
    return is_either ? sets_.Intern(common) : OwnCondition(id);
  }

  const Graph& graph_;
  std::vector<Vertex> vertices_;
  std::vector<NodeId> vertex_of_;
  Sets sets_;
  bool is_acyclic_ = true;
};

// One op gains nothing, unless it is one that can keep its weights packed.
bool IsWorthARegion(const Graph& graph, const std::vector<NodeId>& members) {
  int work = 0;
  for (const NodeId id : members) {
    const Node& node = graph.node(id);
    if (node.role != Role::kOrdinary || node.inputs.empty()) continue;
    work += node.op().name == "MatMul" || node.op().name == "Conv2D" ? 2 : 1;
  }
  return work >= 2;
}

}  // namespace

bool FitsRegion(const Node& node) {
  static const auto& families = *new absl::flat_hash_set<std::string_view>{
      "array", "bitwise", "linalg",   "manip",           "math",
      "nn",    "random",  "spectral", "stateless_random"};
  static const auto& data_dependent = *new absl::flat_hash_set<std::string_view>{
      "Bincount", "ListDiff", "Placeholder", "PlaceholderV2", "Where"};
  const OpDef& op = node.op();
  if (op.name == "NoOp") return true;
  for (const DataTypes* types : {&node.info->input_types(), &node.info->output_types()}) {
    const auto is_unfit = [](DataType type) { return IsRef(type) || !IsPlain(type); };
    if (std::any_of(types->begin(), types->end(), is_unfit)) return false;
  }
  if (node.role != Role::kOrdinary) {
    return node.role == Role::kConstant || node.role == Role::kIdentity;
  }
  for (const char* prefix : {"Unique", "Segment", "SparseSegment"}) {
    if (absl::StartsWith(op.name, prefix)) return false;
  }
  if (op.name == "DynamicStitch") return true;  // Gradients use it on shapes.
  return families.contains(op.family) && !data_dependent.contains(op.name) &&
         (!op.is_stateful || op.family == "random");
}

absl::StatusOr<GraphWithRegions> FindRegions(const Graph& graph, const NodeOrder& order,
                                             absl::FunctionRef<bool(const Node&)> may_block) {
  TF_ASSIGN_OR_RETURN(const Frames frames, Frames::Analyze(graph));
  const Classifier classifier(graph, frames, order, may_block);
  std::map<Classifier::Class, std::vector<NodeId>> classes;
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    if (const auto found = classifier.ClassOf(id)) classes[*found].push_back(id);
  }
  std::vector<const std::vector<NodeId>*> region_of(graph.num_nodes());
  for (const auto& [key, members] : classes) {
    if (!IsWorthARegion(graph, members)) continue;
    for (const NodeId id : members) region_of[id] = &members;
  }
  absl::flat_hash_set<Endpoint> exported;
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    for (const Endpoint input : graph.node(id).inputs) {
      const bool is_copied = graph.node(input.node).role == Role::kConstant && region_of[id];
      if (region_of[input.node] != region_of[id] && !is_copied) exported.insert(input);
    }
  }

  GraphWithRegions result;
  Rewrite outer(graph);
  std::vector<NodeId> new_ids(graph.num_nodes(), kNoNode);
  for (NodeId id = 0; id < graph.num_nodes(); ++id) {
    if (region_of[id] == nullptr && !IsFreeConstant(graph.node(id))) new_ids[id] = outer.Copy(id);
    if (region_of[id] == nullptr || new_ids[id] != kNoNode) continue;
    Rewrite inner(graph);
    std::vector<Endpoint> outputs;
    DataTypes output_types;
    for (const NodeId member : *region_of[id]) {
      inner.Copy(member);
      for (Endpoint output = {member, 0}; output.index < graph.node(member).info->num_outputs();
           ++output.index) {
        if (!exported.contains(output)) continue;
        outputs.push_back(output);
        inner.AddResult(output, output_types.emplace_back(graph.TypeOf(output)));
      }
    }
    TF_ASSIGN_OR_RETURN(Rewrite::Result body, std::move(inner).Finish());
    DataTypes input_types;
    for (const Endpoint input : body.arguments)
      input_types.push_back(BaseType(graph.TypeOf(input)));
    const NodeId added =
        outer.Add(MakeInternalNode(graph.node(id).name(), "_Region", input_types, output_types),
                  body.arguments, body.awaited);
    for (const NodeId member : *region_of[id])
      outer.RedirectControl(member, new_ids[member] = added);
    for (int i = 0; i < outputs.size(); ++i) outer.Redirect(outputs[i], {added, i});
    result.regions.emplace(added, std::move(body.graph));
  }
  TF_ASSIGN_OR_RETURN(Rewrite::Result finished, std::move(outer).Finish());
  result.graph = std::move(finished.graph);
  for (const auto& [earlier, later] : order)
    result.order.emplace_back(new_ids[earlier], new_ids[later]);
  std::sort(result.order.begin(), result.order.end());
  result.order.erase(std::unique(result.order.begin(), result.order.end()), result.order.end());
  return result;
}

}  // namespace headrace

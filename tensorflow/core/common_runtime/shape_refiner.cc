#include "tensorflow/core/common_runtime/shape_refiner.h"

#include <algorithm>
#include <mutex>

#include "absl/strings/str_join.h"
#include "tensorflow/core/common_runtime/constant_node.h"

namespace headrace {
namespace {

// Values that decide shapes are small, and building a graph should stay quick.
constexpr int64_t kMostElementsToCompute = 1 << 16;
constexpr int kDeepestPartialValue = 32;

bool ReadsOnlyShapes(const Node& node) {
  const std::string& op = node.op().name;
  return op == "Shape" || op == "ShapeN" || op == "Size" || op == "Rank";
}

// Whether the node's outputs follow from its inputs alone. A placeholder's default does not count,
// and neither does a loop variable.
bool IsFunctionOfInputs(const Node& node) {
  if (node.role == Role::kEnter) return node.info->attr<bool>("is_constant");
  if (node.role != Role::kOrdinary && node.role != Role::kIdentity) return false;
  const auto unjoined = [](Endpoint input) { return input.node == kNoNode; };
  return !node.op().is_stateful && node.op().name != "PlaceholderWithDefault" &&
         !node.inputs.empty() && std::none_of(node.inputs.begin(), node.inputs.end(), unjoined);
}

Tensor IntegerTensor(DataType type, const Shape& shape, const Dims& values) {
  return (type == DataType::kInt32 ? Tensor::Vector<int32_t>({values.begin(), values.end()})
                                   : Tensor::Vector<int64_t>({values.begin(), values.end()}))
      .Reshaped(shape);
}

// An output of Shape, ShapeN, Size or Rank; without a value if too little is known of the input.
Tensor FromStaticShape(const std::string& op, DataType type, const PartialShape& input) {
  if (!input.has_rank()) return Tensor();
  if (op == "Rank") return Tensor::Scalar<int32_t>(input.rank());
  const bool is_size = op == "Size";
  const Dims values = is_size ? Dims{input.NumElements().value_or(kUnknownDim)} : input.dims();
  const int64_t most = type == DataType::kInt32 ? INT32_MAX : INT64_MAX;
  const auto is_unfit = [&](int64_t value) { return value == kUnknownDim || value > most; };
  if (std::any_of(values.begin(), values.end(), is_unfit)) return Tensor();
  return IntegerTensor(type, is_size ? Shape() : Shape{input.rank()}, values);
}

struct StaticRules {
  static StaticRules& Get() {
    static auto& rules = *new StaticRules;
    return rules;
  }

  std::mutex mutex;
  std::map<std::string, ShapeRefiner::StaticRule> by_op;
};

absl::Status ApplyShapeRule(ShapeContext& context) {
  const OpDef& op = context.node().op();
  if (op.shape_fn != nullptr) return context.Run();
  StaticRules& rules = StaticRules::Get();
  std::unique_lock lock(rules.mutex);
  const auto found = rules.by_op.find(op.name);
  if (found == rules.by_op.end()) return absl::OkStatus();
  lock.unlock();
  return found->second(context);
}

}  // namespace

void ShapeRefiner::SetStaticRule(const std::string& op, StaticRule rule) {
  const std::lock_guard lock(StaticRules::Get().mutex);
  StaticRules::Get().by_op.try_emplace(op, std::move(rule));
}

class ShapeRefiner::InputValues final : public ConstantEvaluator {
 public:
  InputValues(ShapeRefiner& refiner, const Node& node) : refiner_(refiner), node_(node) {}

  const Tensor* Value(int input) override { return refiner_.ConstantValue(node_.inputs[input]); }
  std::optional<Dims> PartialInts(int input) override {
    PartialValues seen;
    return refiner_.PartialInts(node_.inputs[input], 0, seen);
  }

 private:
  ShapeRefiner& refiner_;
  const Node& node_;
};

absl::Status ShapeRefiner::Infer(NodeId id) {
  const Node& node = graph_.node(id);
  std::vector<EdgeShape> inputs;
  for (const Endpoint input : node.inputs) inputs.push_back(Get(input));
  FactsOf(id).values.reset();
  InputValues values(*this, node);
  ShapeContext context(*node.info, std::move(inputs), values);
  if (const absl::Status status = ApplyShapeRule(context); !status.ok()) {
    const auto format = [&](std::string* out, Endpoint input) {
      absl::StrAppend(out, Get(input).shape);
    };
    return errors::Append(status, " for '", node.name(), "' (op: '", node.op().name,
                          "') with input shapes: ", absl::StrJoin(node.inputs, ", ", format), ".");
  }
  FactsOf(id).shapes = std::move(context.outputs());
  return absl::OkStatus();
}

void ShapeRefiner::Truncate(int count) {
  if (facts_.size() > count) facts_.resize(count);
}

const EdgeShape& ShapeRefiner::Get(Endpoint endpoint) const {
  static const auto& unknown = *new EdgeShape;
  if (endpoint.node == kNoNode || endpoint.node >= facts_.size()) return unknown;
  const std::vector<EdgeShape>& shapes = facts_[endpoint.node].shapes;
  return endpoint.index < shapes.size() ? shapes[endpoint.index] : unknown;
}

absl::Status ShapeRefiner::MergeShape(Endpoint endpoint, const PartialShape& shape) {
  TF_ASSIGN_OR_RETURN(PartialShape merged, Merge(Get(endpoint).shape, shape));
  SetShape(endpoint, std::move(merged));
  return absl::OkStatus();
}

void ShapeRefiner::SetShape(Endpoint endpoint, PartialShape shape) {
  FactsOf(endpoint.node).shapes[endpoint.index].shape = std::move(shape);
}

void ShapeRefiner::SetContents(Endpoint endpoint, std::vector<ShapeAndType> contents) {
  FactsOf(endpoint.node).shapes[endpoint.index].contents = std::move(contents);
}

ShapeRefiner::NodeFacts& ShapeRefiner::FactsOf(NodeId id) {
  if (facts_.size() < graph_.num_nodes()) facts_.resize(graph_.num_nodes());
  facts_[id].shapes.resize(graph_.node(id).info->num_outputs());
  return facts_[id];
}

const Tensor* ShapeRefiner::ConstantValue(Endpoint endpoint) {
  if (endpoint.node == kNoNode) return nullptr;
  // Depth first, without recursion: chains can be long. A node counts as not constant from its
  // first visit until its inputs are settled, which also ends any cycle.
  std::vector<std::pair<NodeId, bool>> stack = {{endpoint.node, false}};
  while (!stack.empty()) {
    const auto [id, has_inputs] = stack.back();
    stack.pop_back();
    if (has_inputs) {
      FactsOf(id).values = Evaluate(id);
    } else if (!FactsOf(id).values) {
      FactsOf(id).values.emplace();
      stack.emplace_back(id, true);
      const Node& node = graph_.node(id);
      if (!IsFunctionOfInputs(node) || ReadsOnlyShapes(node)) continue;
      for (const Endpoint input : node.inputs) stack.emplace_back(input.node, false);
    }
  }
  const std::vector<Tensor>& values = *FactsOf(endpoint.node).values;
  return values.empty() || !values[endpoint.index].has_value() ? nullptr : &values[endpoint.index];
}

std::vector<Tensor> ShapeRefiner::Evaluate(NodeId id) {
  const Node& node = graph_.node(id);
  if (node.role == Role::kConstant) return {node.info->attr<Tensor>("value")};
  if (!IsFunctionOfInputs(node)) return {};
  if (ReadsOnlyShapes(node)) {
    std::vector<Tensor> values;
    for (int i = 0; i < node.inputs.size(); ++i) {
      const DataType type = node.info->output_types()[i];
      values.push_back(FromStaticShape(node.op().name, type, Get(node.inputs[i]).shape));
    }
    return values;
  }
  std::vector<Value> inputs;
  for (const Endpoint input : node.inputs) {
    const std::vector<Tensor>& values = *FactsOf(input.node).values;
    if (values.empty() || !values[input.index].has_value()) return {};
    if (values[input.index].num_elements() > kMostElementsToCompute) return {};
    inputs.push_back({values[input.index]});
  }
  if (node.role == Role::kEnter) return {inputs[0].tensor};
  for (const EdgeShape& output : FactsOf(id).shapes) {
    if (output.shape.NumElements().value_or(INT64_MAX) > kMostElementsToCompute) return {};
  }
  // A failure here is the run's to report.
  return RunConstantNode(*node.info, std::move(inputs)).value_or(std::vector<Tensor>());
}

// An endpoint may be reached by a number of paths that is exponential in the depth.
std::optional<Dims> ShapeRefiner::PartialInts(Endpoint endpoint, int depth, PartialValues& seen) {
  if (const auto found = seen.find(endpoint); found != seen.end()) return found->second;
  std::optional<Dims> ints = DerivePartialInts(endpoint, depth, seen);
  return seen[endpoint] = std::move(ints);
}

// Sizes are put together by a few ops that only move integers about. Running the op's own kernel
// on the known ones, with a marker for each of the others, shows where they end up.
std::optional<Dims> ShapeRefiner::DerivePartialInts(Endpoint endpoint, int depth,
                                                    PartialValues& seen) {
  if (endpoint.node == kNoNode) return std::nullopt;
  const DataType type = BaseType(graph_.TypeOf(endpoint));
  if (type != DataType::kInt32 && type != DataType::kInt64) return std::nullopt;
  if (const Tensor* value = ConstantValue(endpoint)) return value->ToInts();
  const int64_t count = Get(endpoint).shape.NumElements().value_or(kUnknownDim);
  if (count == kUnknownDim || count > kMaxRank * 2) return std::nullopt;
  Dims ints(count, kUnknownInt);

  const Node& node = graph_.node(endpoint.node);
  const std::string& op = node.op().name;
  if (depth == kDeepestPartialValue || !IsFunctionOfInputs(node)) return ints;
  if (op == "Shape" || op == "ShapeN") {
    const Dims& sizes = Get(node.inputs[endpoint.index]).shape.dims();
    if (sizes.size() != count) return ints;
    std::replace_copy(sizes.begin(), sizes.end(), ints.begin(), kUnknownDim, kUnknownInt);
    return ints;
  }
  if (op == "Cast") return PartialInts(node.inputs[0], depth + 1, seen).value_or(ints);
  if (op != "Pack" && op != "ConcatV2" && op != "Concat" && op != "StridedSlice") return ints;

  const int64_t marker = type == DataType::kInt32 ? INT32_MIN : INT64_MIN;
  const ArgRange moved = node.info->InputRange(op == "StridedSlice" ? "input" : "values");
  std::vector<Value> inputs;
  for (int i = 0; i < node.inputs.size(); ++i) {
    if (const Tensor* value = ConstantValue(node.inputs[i])) {
      inputs.push_back({*value});
      continue;
    }
    if (i < moved.begin || i >= moved.end) return ints;
    if (op == "Pack" && Get(endpoint).shape.rank() == 1 && !Get(node.inputs[i]).shape.has_rank()) {
      inputs.push_back({IntegerTensor(type, Shape(), {marker})});  // It can only be a scalar.
      continue;
    }
    std::optional<Dims> part = PartialInts(node.inputs[i], depth + 1, seen);
    const PartialShape& shape = Get(node.inputs[i]).shape;
    if (!part || shape.NumElements().value_or(kUnknownDim) != part->size()) return ints;
    std::replace(part->begin(), part->end(), kUnknownInt, marker);
    inputs.push_back({IntegerTensor(type, shape.ToShape(), *part)});
  }
  const absl::StatusOr<std::vector<Tensor>> result = RunConstantNode(*node.info, std::move(inputs));
  if (!result.ok()) return ints;
  ints = result->front().ToInts();
  std::replace(ints.begin(), ints.end(), marker, kUnknownInt);
  return ints;
}

}  // namespace headrace

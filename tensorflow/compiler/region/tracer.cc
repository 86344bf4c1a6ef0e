#include "tensorflow/compiler/region/tracer.h"

#include <deque>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "tensorflow/compiler/region/lowering.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/framework/shape_memo.h"

namespace headrace {
namespace {

constexpr int64_t kMostGuardedElements = 8;
// In a constant of which each program has a copy.
constexpr int64_t kMostPrivateElements = 1 << 14;

bool IsOneOf(const NodeInfo& node, std::initializer_list<std::string_view> ops) {
  return std::find(ops.begin(), ops.end(), node.op().name) != ops.end();
}

// What tells the node from others with the same inputs, unless an attribute is hard to compare.
std::optional<std::string> KeyOfNode(const NodeInfo& node) {
  if (node.op().is_stateful) return std::nullopt;
  std::string key;
  AppendToKey(key, &node.op());
  for (const AttrDef& attr : node.op().attrs) {
    const AttrValue& value = node.attrs().find(attr.name)->second;
    if (const auto* number = value.get_if<float>()) {
      AppendToKey(key, *number);
    } else if (const auto* numbers = value.get_if<std::vector<int64_t>>()) {
      AppendToKey(key, numbers->size());
      for (const int64_t item : *numbers) AppendToKey(key, item);
    } else if (!attr.type.is_list && attr.type.kind <= AttrKind::kShape) {
      absl::StrAppend(&key, value.ToString(), ";");
    } else {
      return std::nullopt;
    }
  }
  return key;
}

class Tracer final : ConstantEvaluator {
 public:
  Tracer(FoldedValues& folded, absl::Span<const headrace::Value> inputs, Step& step)
      : folded_(folded), step_(step) {
    listing_.num_inputs = static_cast<int>(inputs.size());
    for (const headrace::Value& input : inputs) {
      const Tensor& tensor = input.tensor;
      const auto id = static_cast<ValueId>(listing_.values.size());
      listing_.values.push_back({tensor.dtype(), tensor.shape(), kNoInstruction, {}, true});
      const bool is_int = tensor.dtype() == DataType::kInt32 || tensor.dtype() == DataType::kInt64;
      if (is_int && !tensor.on_device() && tensor.num_elements() <= kMostGuardedElements) {
        guesses_[id] = {*tensor.Clone(), {id}};
      }
    }
  }

  std::vector<Use> Inputs() const {
    std::vector<Use> inputs;
    for (ValueId id = 0; id < listing_.num_inputs; ++id) {
      inputs.push_back({id, listing_.values[id].shape});
    }
    return inputs;
  }

  // Returns the region's results.
  absl::StatusOr<std::vector<Use>> Run(const RegionSource& region, std::vector<Use> arguments) {
    region_ = &region;
    arguments_ = std::move(arguments);
    uses_.assign(region.graph.num_nodes(), {});
    is_fixed_.assign(region.graph.num_nodes(), false);
    consumed_.clear();
    for (const Node& node : region.graph.nodes()) {
      for (const Endpoint input : node.inputs) consumed_.insert(input.node);
    }
    for (const NodeId id : region_->order) {
      inputs_.clear();
      is_fixed_[id] = !region_->graph.node(id).op().is_stateful;
      for (const Endpoint input : region_->graph.node(id).inputs) {
        inputs_.push_back(uses_[input.node][input.index]);
        if (!is_fixed_[input.node]) is_fixed_[id] = false;
      }
      TF_ASSIGN_OR_RETURN(uses_[id], Follow(id));
    }
    return std::exchange(results_, {});
  }

  Listing Finish(std::vector<Use> outputs) && {
    listing_.outputs = std::move(outputs);
    return std::move(listing_);
  }

 private:
  // What a small value is on this run, and so on every run on which some inputs are the same.
  struct Guess {
    Tensor value;
    absl::InlinedVector<ValueId, 2> inputs;
  };

  absl::StatusOr<std::vector<Use>> Follow(NodeId id) {
    const Node& node = region_->graph.node(id);
    builder_.Begin(node.info);
    if (node.role == Role::kArg || node.role == Role::kRetval) {
      const auto index = static_cast<int>(node.info->attr<int64_t>("index"));
      if (node.role == Role::kArg) return std::vector{arguments_[index]};
      results_.resize(std::max<size_t>(results_.size(), index + 1));
      results_[index] = inputs_[0];
      return std::vector<Use>();
    }
    if (node.role == Role::kConstant) {
      return std::vector{builder_.Constant(node.info->attr<Tensor>("value"))};
    }
    if (node.role == Role::kIdentity ||
        IsOneOf(*node.info, {"NoOp", "IdentityN", "StopGradient", "PreventGradient"})) {
      return inputs_;
    }
    TF_RETURN_IF_ERROR(InferShapes(*node.info));
    if (!needs_check_ && AreOutputsKnown() &&
        IsOneOf(*node.info, {"Reshape", "ExpandDims", "Squeeze"})) {
      return std::vector<Use>{{inputs_[0].value, outputs_[0]}};
    }
    std::optional<Guess> basis = BasisOfValues(*node.info, is_fixed_[id]);
    std::vector<Tensor> own;
    std::vector<Tensor>& values = basis && is_fixed_[id] ? folded_[node.info.get()] : own;
    if (basis && values.empty()) values = Evaluate(id);
    std::vector<Use> results;
    if (!values.empty() && basis->inputs.empty()) {
      for (const Tensor& value : values) results.push_back(builder_.Constant(value));
      return results;
    }
    const auto ints = [&](int input) { return GuardedInts(input); };
    const bool is_on_gpu = region_->device->memory() != nullptr;
    if (!needs_check_ && !(is_on_gpu && MayStayOnHost(*node.info))) {
      results = Lower({builder_, node.info, inputs_, outputs_, ints, is_on_gpu});
    }
    if (results.empty()) results = CallKernel(id);
    for (size_t i = 0; i < values.size(); ++i) {
      guesses_.try_emplace(results[i].value, Guess{values[i], basis->inputs});
    }
    return results;
  }

  // Whether the node may be working on shapes or counters, which its own kernel leaves on the host.
  bool MayStayOnHost(const NodeInfo& node) const {
    constexpr int64_t kFewElements = 64;
    const auto is_whole = [](DataType type) {
      return type == DataType::kInt32 || type == DataType::kInt64 || type == DataType::kBool;
    };
    return absl::c_all_of(node.input_types(), is_whole) &&
           absl::c_all_of(node.output_types(), is_whole) &&
           absl::c_all_of(inputs_, [](const Use& input) { return input.size() <= kFewElements; });
  }

  // Relies on guesses only where the shapes need them.
  absl::Status InferShapes(const NodeInfo& node) {
    std::vector<EdgeShape> shapes;
    for (const Use& input : inputs_) shapes.push_back({input.shape, {}});
    for (const bool may_guess : {false, true}) {
      may_guess_ = may_guess;
      needs_check_ = !std::all_of(inputs_.begin(), inputs_.end(),
                                  [](const Use& input) { return input.shape.IsFullyDefined(); });
      ShapeContext context(node, shapes, *this);
      TF_RETURN_IF_ERROR(context.Run());
      outputs_.clear();
      for (const EdgeShape& output : context.outputs()) {
        TF_RETURN_IF_ERROR(output.shape.NumElements().status());
        outputs_.push_back(output.shape);
      }
      if (!needs_check_ || AreOutputsKnown()) break;
    }
    return absl::OkStatus();
  }

  bool AreOutputsKnown() const {
    return std::all_of(outputs_.begin(), outputs_.end(),
                       [](const PartialShape& shape) { return shape.IsFullyDefined(); });
  }

  const Tensor* Value(int input) override {
    const Use& use = inputs_[input];
    if (may_guess_) RelyOnGuess(use.value);
    const Tensor& constant = builder_[use].constant;
    needs_check_ |= !constant.has_value();
    if (!constant.has_value()) return nullptr;
    return &shown_.emplace_back(use.shape.IsFullyDefined() ? constant.Reshaped(use.shape.ToShape())
                                                           : constant);
  }
  std::optional<Dims> PartialInts(int) override { return std::nullopt; }

  std::optional<Dims> GuardedInts(int input) {
    RelyOnGuess(inputs_[input].value);
    const Tensor& constant = builder_[inputs_[input]].constant;
    return constant.has_value() ? std::optional(constant.ToInts()) : std::nullopt;
  }

  void RelyOnGuess(ValueId value) {
    const auto guess = guesses_.find(value);
    if (guess == guesses_.end()) return;
    listing_.values[value].constant = guess->second.value;
    for (const ValueId input : guess->second.inputs) {
      listing_.values[input].constant = guesses_[input].value;
    }
  }

  static bool ReadsOnlyShapes(const NodeInfo& node) {
    return IsOneOf(node, {"Shape", "ShapeN", "Size", "Rank"});
  }

  // The inputs of the region on whose values the node's outputs rest, if those can be had now.
  std::optional<Guess> BasisOfValues(const NodeInfo& node, bool is_shared) {
    if (node.op().is_stateful) return std::nullopt;
    if (ReadsOnlyShapes(node)) return needs_check_ ? std::nullopt : std::optional(Guess());
    Guess basis;
    int64_t most_elements = 256;  // So that a large Fill stays a view of its one element.
    for (const Use& input : inputs_) {
      const auto guess = guesses_.find(input.value);
      if (!input.shape.IsFullyDefined()) return std::nullopt;
      most_elements += input.size();
      if (builder_[input].constant.has_value()) continue;
      if (guess == guesses_.end()) return std::nullopt;
      for (const ValueId source : guess->second.inputs) {
        if (std::count(basis.inputs.begin(), basis.inputs.end(), source) == 0) {
          basis.inputs.push_back(source);
        }
      }
    }
    if (!is_shared) most_elements = std::min(most_elements, kMostPrivateElements);
    for (const PartialShape& output : outputs_) {
      if (*output.NumElements() > most_elements) return std::nullopt;
    }
    return basis;
  }

  // Yields nothing if the kernel fails, as it will again when the program runs.
  std::vector<Tensor> Evaluate(NodeId id) {
    const NodeInfo& node = *region_->graph.node(id).info;
    std::vector<headrace::Value> inputs;
    for (const Use& input : inputs_) {
      const Definition& definition = builder_[input];
      const Shape shape = input.shape.ToShape();
      inputs.push_back({ReadsOnlyShapes(node) ? *Tensor::Borrow(definition.dtype, shape, nullptr)
                        : definition.constant.has_value()
                            ? definition.constant.Reshaped(shape)
                            : guesses_[input.value].value.Reshaped(shape)});
    }
    ShapeMemo shapes;
    if (!shapes.Check(node, inputs.data(), node.num_inputs()).ok()) return {};
    std::vector<headrace::Value> outputs(node.num_outputs());
    Device& host = region_->device->host();
    std::shared_ptr<Kernel> kernel = region_->kernels[id];
    if (&host != region_->device) kernel = CreateKernel(node, host).value_or(nullptr);
    KernelContext context({&node, &host, &step_, &HeapAllocator(), inputs.data(), outputs.data(),
                           shapes.output_shapes()});
    if (kernel == nullptr || !kernel->Compute(context).ok()) return {};
    std::vector<Tensor> values;
    for (headrace::Value& output : outputs) values.push_back(std::move(output.tensor));
    return values;
  }

  std::vector<Use> CallKernel(NodeId id) {
    const std::shared_ptr<const NodeInfo>& node = region_->graph.node(id).info;
    std::vector<Definition> results;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      results.push_back({node->output_types()[i], outputs_[i]});
      results.back().may_be_input = node->op().aliases_input && builder_[inputs_[0]].may_be_input;
    }
    // What was only waited for is there for its checks.
    const bool is_kept =
        node->op().is_stateful || !consumed_.contains(id) || IsOneOf(*node, {"CheckNumerics"});
    return builder_.Add(
        {KernelCall{region_->kernels[id], needs_check_}, node, inputs_, {}, is_kept}, results,
        KeyOfNode(*node));
  }

  FoldedValues& folded_;
  Step& step_;
  Listing listing_;
  ListingBuilder builder_{listing_};
  absl::flat_hash_map<ValueId, Guess> guesses_;
  std::deque<Tensor> shown_;  // To shape rules.

  // Of the region in hand.
  const RegionSource* region_ = nullptr;
  std::vector<Use> arguments_;
  std::vector<Use> results_;
  std::vector<std::vector<Use>> uses_;  // By node and output.
  std::vector<bool> is_fixed_;          // By node: it is the same whatever the inputs.
  absl::flat_hash_set<NodeId> consumed_;

  // Of the node in hand.
  std::vector<Use> inputs_;
  std::vector<PartialShape> outputs_;
  bool may_guess_ = false;
  bool needs_check_ = false;
};

}  // namespace

absl::StatusOr<Listing> Trace(const RegionSource& region, FoldedValues& folded,
                              absl::Span<const Value> inputs, Step& step) {
  Tracer tracer(folded, inputs, step);
  TF_ASSIGN_OR_RETURN(std::vector<Use> results, tracer.Run(region, tracer.Inputs()));
  return std::move(tracer).Finish(std::move(results));
}

absl::StatusOr<Listing> Trace(absl::Span<const Stage> stages, absl::Span<const Value> places,
                              Step& step) {
  FoldedValues folded;
  Tracer tracer(folded, places, step);
  std::vector<Use> held = tracer.Inputs();
  std::vector<Use> outputs;
  for (const Stage& stage : stages) {
    std::vector<Use> arguments;
    for (const int place : stage.arguments) arguments.push_back(held[place]);
    TF_ASSIGN_OR_RETURN(const std::vector<Use> results, tracer.Run(*stage.region, arguments));
    absl::c_copy(results, held.begin() + stage.first_result);
    if (stage.is_output) outputs.insert(outputs.end(), results.begin(), results.end());
  }
  return std::move(tracer).Finish(std::move(outputs));
}

}  // namespace headrace

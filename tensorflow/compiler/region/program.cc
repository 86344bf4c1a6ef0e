#include "tensorflow/compiler/region/program.h"

#include <cstring>

#include "absl/cleanup/cleanup.h"

namespace headrace {
namespace {

[[gnu::always_inline]] inline void Fetch(Tensor& slot, bool is_last,
                                         const std::optional<Shape>& shape, Tensor& to) {
  if (shape) {
    to = slot.Reshaped(*shape);
    if (is_last) slot.Clear();
  } else {
    is_last ? to = std::move(slot) : to = slot;
  }
}

}  // namespace

Program::Program(Listing listing, Device& device) : device_(device) {
  // Values get slots as they are first met, from the end; so that is also their last reading.
  std::vector<ValueId> slots(listing.values.size(), kUnused);
  initial_slots_.resize(listing.num_inputs);
  const auto read = [&](const Use& use) {
    const Definition& definition = listing.values[use.value];
    const bool is_constant = definition.constant.has_value() && use.value >= listing.num_inputs;
    const bool is_last = slots[use.value] == kUnused;
    if (is_last && use.value < listing.num_inputs) {
      slots[use.value] = use.value;
    } else if (is_last) {
      slots[use.value] = static_cast<ValueId>(initial_slots_.size());
      initial_slots_.push_back(definition.constant);
    }
    const PartialShape held = is_constant ? definition.constant.shape() : definition.shape;
    const bool reshapes = use.shape != held && use.shape.IsFullyDefined();
    return Read{slots[use.value], is_last && !is_constant,
                reshapes ? std::optional(use.shape.ToShape()) : std::nullopt};
  };
  const auto read_all = [&](const std::vector<Use>& uses) {
    std::vector<Read> reads(uses.size());
    std::transform(uses.rbegin(), uses.rend(), reads.rbegin(), read);
    return reads;
  };
  outputs_ = read_all(listing.outputs);
  for (auto at = listing.instructions.rbegin(); at != listing.instructions.rend(); ++at) {
    if (!std::holds_alternative<KernelCall>(at->form)) continue;
    Call& call = calls_.emplace_back(Call{std::get<KernelCall>(std::move(at->form)), at->node});
    constexpr int64_t kFewElements = 1 << 12;
    const auto is_large = [](const PartialShape& shape) {
      return !shape.IsFullyDefined() || *shape.NumElements() > kFewElements;
    };
    for (const ValueId result : at->results) {
      const Definition& definition = listing.values[result];
      call.outputs.push_back(definition.constant.has_value() ? kUnused : slots[result]);
      call.output_types.push_back(definition.dtype);
      call.output_shapes.emplace_back();
      if (definition.shape.IsFullyDefined()) call.output_shapes.back() = definition.shape.ToShape();
      call.may_be_slow |= is_large(definition.shape);
    }
    for (const Use& operand : at->operands) call.may_be_slow |= is_large(operand.shape);
    call.inputs = read_all(at->operands);
    if (call.form.needs_check) call.memo = num_memos_++;
    most_operands_ = std::max({most_operands_, call.inputs.size(), call.outputs.size()});
  }
  std::reverse(calls_.begin(), calls_.end());
  for (int i = 0; i < listing.num_inputs; ++i) {
    const Definition& input = listing.values[i];
    input_shapes_.push_back(input.shape.ToShape());
    if (input.constant.has_value()) input_values_.emplace_back(i, input.constant);
    reads_input_.push_back(slots[i] != kUnused);
  }
}

bool Program::Accepts(absl::Span<const Value> inputs) const {
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].tensor.shape() != input_shapes_[i]) return false;
  }
  return std::all_of(input_values_.begin(), input_values_.end(), [&](const auto& guard) {
    const auto& [input, value] = guard;
    const Tensor& given = inputs[input].tensor;
    return !given.on_device() && std::memcmp(given.bytes(), value.bytes(), value.num_bytes()) == 0;
  });
}

std::unique_ptr<Program::Workspace> Program::Lease() const {
  std::unique_lock lock(mutex_);
  if (idle_.empty()) {
    lock.unlock();
    const std::vector<Value> operands(most_operands_);
    return std::make_unique<Workspace>(
        Workspace{initial_slots_, operands, operands, std::vector<ShapeMemo>(num_memos_)});
  }
  std::unique_ptr<Workspace> workspace = std::move(idle_.back());
  idle_.pop_back();
  return workspace;
}

absl::Status Program::Run(Step& step, absl::Span<Value> inputs, absl::Span<Value> outputs,
                          absl::FunctionRef<void()> pause) const {
  constexpr int kMostRecordings = 8;  // Past this, shapes that depend on data are to blame.
  std::unique_ptr<Workspace> workspace = Lease();
  const ArenaLayout* layout = workspace->layout.get();
  // A GPU's pool already puts each block in the smallest gap, the same on every run.
  const bool has_arena =
      device_.memory() == nullptr &&
      (layout != nullptr ? layout->size > 0 : workspace->num_recordings < kMostRecordings);
  Arena* arena = has_arena ? &Arena::Begin(device_.allocator(), layout) : nullptr;
  // After a failure the workspace is dropped, with whatever it holds.
  absl::Cleanup abandon = [&] {
    if (arena != nullptr) arena->End();
  };
  std::vector<Tensor>& slots = workspace->slots;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (reads_input_[i]) slots[i] = std::move(inputs[i].tensor);
    inputs[i].Clear();
  }
  KernelContext::Params params = {
      nullptr, &device_, &step, arena, workspace->inputs.data(), workspace->outputs.data()};
  for (const Call& call : calls_) {
    const absl::Status status = RunCall(call, *workspace, params);
    if (!status.ok()) return call.node->Blame(status);
    if (!call.may_be_slow) continue;
    pause();
    TF_RETURN_IF_ERROR(step.cancellation().reason());
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Read& read = outputs_[i];
    Fetch(slots[read.slot], read.is_last, read.shape, outputs[i].tensor);
  }
  std::move(abandon).Cancel();
  if (arena != nullptr) Learn(arena->End(), *workspace);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(workspace));
  return absl::OkStatus();
}

inline absl::Status Program::RunCall(const Call& call, Workspace& workspace,
                                     KernelContext::Params& params) const {
  const auto num_inputs = static_cast<int>(call.inputs.size());
  for (int i = 0; i < num_inputs; ++i) {
    const Read& read = call.inputs[i];
    Fetch(workspace.slots[read.slot], read.is_last, read.shape, params.inputs[i].tensor);
  }
  for (int i = 0; call.form.needs_upload && i < num_inputs; ++i) {
    Tensor& input = params.inputs[i].tensor;
    TF_ASSIGN_OR_RETURN(input, input.In(device_.memory()));
  }
  params.node = call.node.get();
  params.output_shapes = call.output_shapes.data();
  if (call.form.needs_check) {
    TF_RETURN_IF_ERROR(workspace.memos[call.memo].Check(*call.node, params.inputs, num_inputs));
    params.output_shapes = workspace.memos[call.memo].output_shapes();
  }
  KernelContext context(params);
  TF_RETURN_IF_ERROR(call.form.kernel->Compute(context));
  for (int i = 0; i < num_inputs; ++i) params.inputs[i].tensor.Clear();
  for (size_t i = 0; i < call.outputs.size(); ++i) {
    Tensor& output = params.outputs[i].tensor;
    // Generated code trusts these shapes.
    if (!output.has_value() ||
        (call.output_shapes[i] && output.shape() != *call.output_shapes[i])) {
      return errors::Internal("Output ", i, " does not have the shape that its rule gave");
    }
    if (call.outputs[i] == kUnused) {
      output.Clear();
    } else {
      workspace.slots[call.outputs[i]] = std::move(output);
    }
  }
  return absl::OkStatus();
}

void Program::Learn(const Arena::Outcome& outcome, Workspace& workspace) const {
  constexpr int64_t kWorthTrimming = 4 << 20;
  if (outcome.has_diverged) workspace.layout = nullptr;
  if (outcome.recorded == nullptr) return;
  workspace.layout = outcome.recorded;
  ++workspace.num_recordings;
  // The blocks that the arena replaces would otherwise stay beside it.
  if (workspace.layout->size > kWorthTrimming) device_.allocator().Trim();
}

std::optional<int> Program::InputBehind(int output) const {
  const Read& read = outputs_[output];
  return read.slot < input_shapes_.size() && !read.shape ? std::optional(read.slot) : std::nullopt;
}

bool Program::HasOnlySmallLoops() const {
  return std::all_of(calls_.begin(), calls_.end(), [](const Call& call) {
    const auto* loop = dynamic_cast<const FusedLoop*>(call.form.kernel.get());
    return loop != nullptr && loop->IsOneCall();
  });
}

std::optional<Program::Flat> Program::Flatten(absl::Span<const Tensor> inputs,
                                              absl::Span<const Tensor> outputs) const {
  if (!HasOnlySmallLoops() || !input_values_.empty()) return std::nullopt;
  Flat flat = {{}, initial_slots_};
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].shape() != input_shapes_[i]) return std::nullopt;
    flat.memory[i] = inputs[i];
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    Tensor& place = flat.memory[outputs_[i].slot];
    if (place.has_value() && place.bytes() != outputs[i].bytes()) return std::nullopt;
    place = outputs[i];
  }
  std::vector<Shape> made(flat.memory.size());
  std::copy(input_shapes_.begin(), input_shapes_.end(), made.begin());
  for (const Call& call : calls_) {
    std::vector<std::byte*> from;
    std::vector<std::byte*> to;
    for (const Read& read : call.inputs) from.push_back(flat.memory[read.slot].mutable_bytes());
    for (size_t i = 0; i < call.outputs.size(); ++i) {
      if (call.outputs[i] == kUnused) return std::nullopt;
      Tensor& place = flat.memory[call.outputs[i]];
      const Shape& shape = made[call.outputs[i]] = *call.output_shapes[i];
      if (!place.has_value())
        place = Tensor::Allocate(call.output_types[i], shape).value_or(Tensor());
      if (!place.has_value()) return std::nullopt;
      to.push_back(place.mutable_bytes());
    }
    flat.calls.push_back(static_cast<const FusedLoop&>(*call.form.kernel).AsCall(from, to));
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs_[i].shape.value_or(made[outputs_[i].slot]) != outputs[i].shape())
      return std::nullopt;
  }
  return flat;
}

std::string Program::ToString() const {
  std::string text;
  for (const Call& call : calls_) {
    absl::StrAppend(&text, "  ", call.form.label.empty() ? call.node->op().name : call.form.label,
                    " ->");
    for (const std::optional<Shape>& shape : call.output_shapes) {
      absl::StrAppend(&text, " ", shape ? PartialShape(*shape) : PartialShape());
    }
    absl::StrAppend(&text, "  (", call.node->name(), ")\n");
  }
  return text;
}

}  // namespace headrace

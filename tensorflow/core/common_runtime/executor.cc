#include "tensorflow/core/common_runtime/executor.h"

namespace headrace {
namespace {

// A kernel above this is worth a hand-over to another thread, and a look at the clock.
constexpr auto kSlowKernel = std::chrono::microseconds(40);

// Reads the variables among a kernel's inputs, and applies its shape rule.
[[gnu::always_inline]] inline absl::Status PrepareInputs(const PlanNode& node,
                                                         Iteration& iteration) {
  Value* inputs = iteration.InputsOf(node);
  for (int i = 0; i < node.num_inputs; ++i) {
    if (inputs[i].variable == nullptr) continue;
    inputs[i].tensor = inputs[i].variable->value();
    if (inputs[i].tensor.has_value()) continue;
    // Assign allows it of its variable, but not of its value. A debug op has one input, of any
    // kind.
    const bool is_meant = IsRef(node.info->input_types()[i]) || node.num_inputs == 1;
    if (!node.info->op().allows_uninitialized_input || !is_meant) {
      return inputs[i].variable->Uninitialized();
    }
  }
  if (!node.has_shape_rule) return absl::OkStatus();
  return iteration.memos[node.position].Check(*node.info, inputs, node.num_inputs);
}

absl::Status CheckOutputs(const PlanNode& node, const Value* outputs) {
  for (int i = 0; i < node.num_outputs; ++i) {
    if (!outputs[i].is_live()) return errors::Internal("The kernel did not set output ", i);
  }
  return absl::OkStatus();
}

void PassOn(const PlanNode& node, Value* inputs, int index, Value& output) {
  node.HasConstantInput(index) ? output = inputs[index] : output = std::move(inputs[index]);
  if (output.variable != nullptr) ReadThrough(node.info->input_types()[index], output);
}

const Tensor& IndexTensor(int32_t index, Tensor& storage) {
  static const auto& common = *new std::vector{Tensor::Scalar(0), Tensor::Scalar(1)};
  return index < common.size() ? common[index] : storage = Tensor::Scalar(index);
}

KernelContext::Params WithAllocatorOf(StepTracer::Span* span, KernelContext::Params params) {
  if (span != nullptr) params.allocator = &span->allocator();
  return params;
}

}  // namespace

// An asynchronous kernel that is yet to call back.
struct Execution::Suspended {
  Suspended(const Execution& execution, const ReadyNode& ready)
      : item(ready),
        outputs(ready.node->num_outputs),
        span(execution.traced_ ? new auto(execution.NewSpan(*item.node)) : nullptr),
        context(WithAllocatorOf(span.get(), execution.ParamsFor(item, outputs.data()))) {}

  ReadyNode item;
  std::vector<Value> outputs;
  const std::unique_ptr<StepTracer::Span> span;
  KernelContext context;
};

Execution::Execution(const Executor& executor, LocalStep& step, absl::Span<const Tensor> arguments,
                     absl::Span<Value> results, std::function<void()> done)
    : plan_(executor.plan()),
      step_(step),
      traced_(step.tracer() != nullptr ? executor.source_ : nullptr),
      cancellation_(step.cancellation()),
      arguments_(arguments),
      results_(results),
      done_(std::move(done)),
      dataflow_(plan_, executor.pool_) {
  // The first runs pay for warming up; after that, an occasional sample follows changing shapes.
  const uint32_t run = executor.num_runs_.fetch_add(1, std::memory_order_relaxed);
  is_timed_ = run < 3 || run % 32 == 0;
}

void Execution::Start() {
  ReadyStack ready;
  if (traced_ != nullptr) TraceConstants();
  dataflow_.PushRoots(ready);
  Drain(ready);
  Leave();
}

absl::Status Execution::RunNested(const Executor& executor, LocalStep& step,
                                  absl::Span<Value> arguments, absl::Span<Value> results) {
  Execution execution(executor, step, {}, results, nullptr);
  execution.nested_arguments_ = arguments;
  ReadyStack ready;
  execution.dataflow_.PushRoots(ready);
  execution.Drain(ready);
  execution.dataflow_.End(step.cancellation().cancelled());
  return step.cancellation().reason();
}

void Execution::Leave() {
  if (num_active_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  dataflow_.End(cancellation_.cancelled());
  std::exchange(done_, nullptr)();
}

void Execution::Drain(ReadyStack& ready) {
  const PlanNode* current = nullptr;
  try {
    absl::InlinedVector<Value, 4> outputs(plan_.most_outputs);
    for (uint32_t count = 1; !ready.empty() && !cancellation_.cancelled(); ++count) {
      ReadyNode item = ready.back();
      ready.pop_back();
      current = item.node;
      Run(item, outputs.data(), ready);
      if (count % 1024 == 0) step_.CheckClock();
    }
    if (!ready.empty()) WindUp(ready);
  } catch (const std::exception&) {
    const absl::Status status = errors::FromCurrentException();
    Fail(current == nullptr ? status : current->info->Blame(status));
  }
}

// In a step that is cancelled, only results are still handed over.
void Execution::WindUp(ReadyStack& ready) {
  while (!ready.empty() && ready.back().node->role == Role::kRetval) {
    ReadyNode item = ready.back();
    ready.pop_back();
    Run(item, nullptr, ready);
  }
  if (!ready.empty()) is_cut_short_ = true;
}

void Execution::Fail(const absl::Status& status) {
  is_cut_short_ = true;
  cancellation_.Cancel(status);
}

inline void Execution::Run(ReadyNode& item, Value* outputs, ReadyStack& ready) {
  const PlanNode& node = *item.node;
  if (!item.is_dead || node.role == Role::kSend) {
    const absl::Status status = node.async_kernel != nullptr ? Suspend(item)
                                : traced_ != nullptr         ? RunTraced(item, outputs)
                                : node.kernel != nullptr
                                    ? RunKernel(item, outputs, ready)
                                    : RunBuiltin(node, item.iteration->InputsOf(node), outputs);
    if (!status.ok()) return Fail(node.info->Blame(status));
    if (node.async_kernel != nullptr) return;
  }
  item.iteration->ClearInputsOf(node);
  dataflow_.Propagate(item, outputs, ready);
}

inline KernelContext::Params Execution::ParamsFor(const ReadyNode& item, Value* outputs) const {
  Iteration& iteration = *item.iteration;
  return {item.node->info.get(),
          plan_.device,
          &step_,
          nullptr,
          iteration.InputsOf(*item.node),
          outputs,
          iteration.memos[item.node->position].output_shapes(),
          iteration.loop == nullptr ? 0 : iteration.loop->id,
          iteration.index,
          item.is_dead};
}

inline absl::Status Execution::RunKernel(const ReadyNode& item, Value* outputs, ReadyStack& ready) {
  const PlanNode& node = *item.node;
  if (!item.is_dead && !node.is_nested) TF_RETURN_IF_ERROR(PrepareInputs(node, *item.iteration));
  const Cost cost = node.cost.load(std::memory_order_relaxed);
  if (cost == Cost::kSlowAndSerial && !ready.empty() && step_.may_share_nodes() &&
      !nested_arguments_) {
    Share(ready);
  }
  KernelContext context(ParamsFor(item, outputs));
  const bool is_timed = is_timed_ && item.iteration->index < 3;
  TF_RETURN_IF_ERROR(is_timed ? RunTimed(node, context) : node.kernel->Compute(context));
  if (cost != Cost::kCheap) step_.CheckClock();
  return CheckOutputs(node, outputs);
}

absl::Status Execution::RunTimed(const PlanNode& node, KernelContext& context) {
  const int64_t forks = ThreadPool::FullForks();
  const auto start = LocalStep::Clock::now();
  absl::Status status = node.kernel->Compute(context);
  const auto end = LocalStep::Clock::now();
  // An accelerator is best fed from one thread, in an order that repeats.
  const bool is_serial = ThreadPool::FullForks() == forks && plan_.device->memory() == nullptr;
  node.cost.store(end - start < kSlowKernel ? Cost::kCheap
                  : is_serial               ? Cost::kSlowAndSerial
                                            : Cost::kFillsPool,
                  std::memory_order_relaxed);
  return status;
}

StepTracer::Span Execution::NewSpan(const PlanNode& node) const {
  const auto id = static_cast<NodeId>(&node - plan_.nodes.data());
  return {*step_.tracer(), *traced_, id, *plan_.device};
}

// Nodes are not shared out, so that each one's time is its own.
absl::Status Execution::RunTraced(const ReadyNode& item, Value* outputs) {
  const PlanNode& node = *item.node;
  StepTracer::Span span = NewSpan(node);
  if (node.kernel == nullptr) {
    return span.End(RunBuiltin(node, item.iteration->InputsOf(node), outputs), outputs);
  }
  if (!item.is_dead) TF_RETURN_IF_ERROR(PrepareInputs(node, *item.iteration));
  KernelContext context(WithAllocatorOf(&span, ParamsFor(item, outputs)));
  TF_RETURN_IF_ERROR(span.End(node.kernel->Compute(context), outputs));
  step_.CheckClock();
  return CheckOutputs(node, outputs);
}

// Those that sit in their consumers' slots never run.
void Execution::TraceConstants() {
  for (NodeId id = 0; id < traced_->num_nodes(); ++id) {
    const PlanNode& node = plan_.nodes[id];
    const bool is_free = node.role == Role::kConstant && traced_->node(id).control_inputs.empty();
    if (!is_free || !node.edges.empty()) continue;
    const Value value = {node.info->attr<Tensor>("value")};
    NewSpan(node).End(absl::OkStatus(), &value).IgnoreError();
  }
}

void Execution::Share(ReadyStack& ready) {
  std::function<void()> task = [this, shared = ready]() mutable {
    Drain(shared);
    Leave();
  };
  ready.clear();
  num_active_.fetch_add(1, std::memory_order_relaxed);
  step_.Schedule(std::move(task));
}

absl::Status Execution::Suspend(const ReadyNode& item) {
  TF_RETURN_IF_ERROR(PrepareInputs(*item.node, *item.iteration));
  auto* suspended = new Suspended(*this, item);
  num_active_.fetch_add(1, std::memory_order_relaxed);
  // The callback may come under the kernel's locks, or deep in another run: go on from the pool.
  const auto resume = [this, suspended](absl::Status status) {
    step_.Schedule([this, suspended, status = std::move(status)] {
      Resume(*suspended, status);
      delete suspended;
      Leave();
    });
  };
  try {
    item.node->async_kernel->ComputeAsync(suspended->context, resume);
  } catch (const std::exception&) {
    resume(errors::FromCurrentException());
  }
  return absl::OkStatus();
}

void Execution::Resume(Suspended& suspended, const absl::Status& status) {
  ReadyNode& item = suspended.item;
  const PlanNode& node = *item.node;
  Value* outputs = suspended.outputs.data();
  item.is_dead = node.role == Role::kRecv && !outputs[0].is_live();
  absl::Status outcome = !status.ok() || item.is_dead ? status : CheckOutputs(node, outputs);
  if (suspended.span != nullptr) outcome = suspended.span->End(outcome, outputs);
  if (absl::IsDeadlineExceeded(outcome) && cancellation_.cancelled()) {
    step_.NoteOverdue(*node.info, /*is_transfer=*/node.role == Role::kRecv);
  }
  if (!outcome.ok()) return Fail(node.info->Blame(outcome));
  has_resumed_.store(true, std::memory_order_relaxed);
  item.iteration->ClearInputsOf(node);
  ReadyStack ready;
  try {
    dataflow_.Propagate(item, outputs, ready);
  } catch (const std::exception&) {
    Fail(node.info->Blame(errors::FromCurrentException()));
  }
  Drain(ready);
}

absl::Status Execution::RunBuiltin(const PlanNode& node, Value* inputs, Value* outputs) {
  switch (node.role) {
    case Role::kArg:
      if (nested_arguments_) {
        outputs[0] = std::exchange((*nested_arguments_)[node.number], {});
        break;
      }
      outputs[0].tensor = arguments_[node.number];
      if (outputs[0].tensor.dtype() == node.info->output_types()[0]) break;
      return errors::InvalidArgument("Expected a ", node.info->output_types()[0],
                                     " tensor, but was given a ", outputs[0].tensor.dtype(),
                                     " one");
    case Role::kRetval:
      results_[node.number] = inputs[0];
      break;
    case Role::kSwitch: {
      TF_ASSIGN_OR_RETURN(const bool branch, ReadPredicate(inputs[1]));
      PassOn(node, inputs, 0, outputs[branch]);
      break;
    }
    case Role::kMerge: {
      int32_t chosen = 0;
      while (!inputs[chosen].is_live()) ++chosen;
      PassOn(node, inputs, chosen, outputs[0]);
      outputs[1].tensor = IndexTensor(chosen, outputs[1].tensor);
      break;
    }
    case Role::kControlTrigger:
      break;
    default:
      PassOn(node, inputs, 0, outputs[0]);
  }
  return absl::OkStatus();
}

void ReadThrough(DataType type, Value& value) {
  if (value.variable == nullptr || IsRef(type)) return;
  if (IsPlain(value.variable->dtype())) value.tensor = value.variable->value();
  if (value.tensor.has_value()) value.variable = nullptr;
}

absl::StatusOr<bool> ReadPredicate(Value& input) {
  if (input.variable != nullptr) input.tensor = input.variable->value();
  if (!input.tensor.has_value()) return input.variable->Uninitialized();
  if (input.tensor.rank() != 0) {
    return errors::InvalidArgument("The predicate must be a scalar, but has shape ",
                                   input.tensor.shape());
  }
  if (!input.tensor.on_device()) return input.tensor.scalar<bool>();
  TF_ASSIGN_OR_RETURN(const Tensor value, input.tensor.OnHost());
  return value.scalar<bool>();
}

absl::StatusOr<Tensor> TakeResult(Value& result, int index) {
  if (result.variable != nullptr) result.tensor = result.variable->value();
  if (result.tensor.has_value()) return std::move(result.tensor);
  if (result.variable != nullptr) return result.variable->Uninitialized();
  return errors::InvalidArgument("Retval[", index,
                                 "] does not have value: it is in a branch that was not taken");
}

}  // namespace headrace

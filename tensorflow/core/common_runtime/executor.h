// The general executor: runs any plan by dataflow, with loops, dead tokens and kernels that wait.
//
// A thread works depth-first through its own stack of ready nodes. It hands the rest of the stack
// to the pool only before a kernel that is slow and does not keep the pool busy by itself.
#pragma once

#include <functional>
#include <memory>

#include "tensorflow/core/common_runtime/dataflow.h"
#include "tensorflow/core/common_runtime/local_step.h"

namespace headrace {

// A plan with the memory that its runs lease. Thread-safe.
class Executor {
 public:
  // Only with `source`, the very graph that the plan was built from, can its runs be traced.
  explicit Executor(std::unique_ptr<const Plan> plan, const Graph* source = nullptr)
      : plan_(std::move(plan)), source_(source), pool_(*plan_) {}

  const Plan& plan() const { return *plan_; }

 private:
  friend class Execution;

  const std::unique_ptr<const Plan> plan_;
  const Graph* const source_;
  mutable IterationPool pool_;
  mutable std::atomic<uint32_t> num_runs_ = 0;
};

// One run of a plan. A failure cancels the step.
class Execution {
 public:
  // `done` is called once nothing of the run is left, and may destroy it. All else that is passed
  // must last until then.
  Execution(const Executor& executor, LocalStep& step, absl::Span<const Tensor> arguments,
            absl::Span<Value> results, std::function<void()> done);

  // Does on this thread what can be done without waiting.
  void Start();

  // Once it is done: whether a kernel's wait succeeded and no node was left out. Such a run is not
  // failed for being late, since that would lose what it has taken from a queue or an iterator.
  bool is_complete_after_waiting() const { return has_resumed_ && !is_cut_short_; }

  // Runs a plan in which nothing blocks, all on this thread. Takes the arguments.
  static absl::Status RunNested(const Executor& executor, LocalStep& step,
                                absl::Span<Value> arguments, absl::Span<Value> results);

 private:
  struct Suspended;

  void Drain(ReadyStack& ready);
  void WindUp(ReadyStack& ready);
  void Fail(const absl::Status& status);
  void Run(ReadyNode& item, Value* outputs, ReadyStack& ready);
  absl::Status RunKernel(const ReadyNode& item, Value* outputs, ReadyStack& ready);
  absl::Status RunTimed(const PlanNode& node, KernelContext& context);
  absl::Status RunTraced(const ReadyNode& item, Value* outputs);
  void TraceConstants();
  StepTracer::Span NewSpan(const PlanNode& node) const;
  absl::Status Suspend(const ReadyNode& item);
  void Resume(Suspended& suspended, const absl::Status& status);
  absl::Status RunBuiltin(const PlanNode& node, Value* inputs, Value* outputs);
  KernelContext::Params ParamsFor(const ReadyNode& item, Value* outputs) const;
  void Share(ReadyStack& ready);
  void Leave();

  const Plan& plan_;
  LocalStep& step_;
  const Graph* const traced_;  // Null unless the run is traced.
  Cancellation& cancellation_;
  const absl::Span<const Tensor> arguments_;
  const absl::Span<Value> results_;
  std::function<void()> done_;
  std::optional<absl::Span<Value>> nested_arguments_;
  Dataflow dataflow_;
  bool is_timed_;
  std::atomic<int> num_active_ = 1;  // Stacks being drained, and kernels that are waiting.
  std::atomic<bool> has_resumed_ = false;
  std::atomic<bool> is_cut_short_ = false;
};

// Where an edge of `type` wants a tensor, a variable gives an alias of its value, through which
// later updates are seen. If no alias could show them, the variable itself travels on.
void ReadThrough(DataType type, Value& value);

absl::StatusOr<bool> ReadPredicate(Value& input);

// The tensor of a result once its step has ended: a variable is read only now.
absl::StatusOr<Tensor> TakeResult(Value& result, int index);

}  // namespace headrace

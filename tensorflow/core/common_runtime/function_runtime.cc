#include "tensorflow/core/common_runtime/function_runtime.h"

#include "tensorflow/core/common_runtime/cancellation_link.h"
#include "tensorflow/core/common_runtime/compiled_graph.h"
#include "tensorflow/core/common_runtime/gpu/gpu_kernel.h"
#include "tensorflow/core/graph/function_body.h"
#include "tensorflow/core/platform/denormals.h"

namespace headrace {
namespace {

class PlannedFunction final : public FunctionRunner::Function {
 public:
  explicit PlannedFunction(std::unique_ptr<const CompiledGraph> body) : body_(std::move(body)) {}

  void Call(Step& step, std::vector<Tensor> arguments, FunctionRunner::Done done) const override {
    const absl::StatusOr<const Executor*> executor = body_->ExecutorFor(arguments);
    if (!executor.ok()) return done(executor.status());
    auto* call = new Invocation{std::move(arguments),
                                std::vector<Value>((*executor)->plan().num_results), std::nullopt};
    const auto finish = [call, &step, done = std::move(done)] {
      absl::StatusOr<std::vector<Tensor>> results = Collect(*call, step);
      delete call;
      done(std::move(results));
    };
    call->execution
        .emplace(**executor, static_cast<LocalStep&>(step), call->arguments,
                 absl::MakeSpan(call->results), finish)
        .Start();
  }

 private:
  struct Invocation {
    std::vector<Tensor> arguments;
    std::vector<Value> results;
    std::optional<Execution> execution;
  };

  static absl::StatusOr<std::vector<Tensor>> Collect(Invocation& call, Step& step) {
    TF_RETURN_IF_ERROR(step.cancellation().reason());
    std::vector<Tensor> results(call.results.size());
    for (int i = 0; i < results.size(); ++i) {
      TF_ASSIGN_OR_RETURN(results[i], TakeResult(call.results[i], i));
    }
    return results;
  }

  const std::unique_ptr<const CompiledGraph> body_;
};

class CallKernel final : public AsyncKernel {
 public:
  explicit CallKernel(std::shared_ptr<const FunctionRunner::Function> function)
      : function_(std::move(function)) {}

  void ComputeAsync(KernelContext& ctx, Done done) override {
    std::vector<Tensor> arguments(ctx.num_inputs());
    for (int i = 0; i < ctx.num_inputs(); ++i) arguments[i] = ctx.input(i);
    auto finish = [&ctx, done = std::move(done)](absl::StatusOr<std::vector<Tensor>> results) {
      if (!results.ok()) return done(results.status());
      for (int i = 0; i < ctx.num_outputs(); ++i) ctx.SetOutput(i, std::move((*results)[i]));
      done(absl::OkStatus());
    };
    function_->Call(ctx.step(), std::move(arguments), std::move(finish));
  }

 private:
  const std::shared_ptr<const FunctionRunner::Function> function_;
};

}  // namespace

void FunctionRuntime::AddFunctions(const FunctionLibrary& library) {
  const std::lock_guard lock(mutex_);
  for (const auto& [name, function] : library.functions()) {
    if (library_.Find(name) == nullptr && library_.Add(*function).ok()) limits_.Forget();
  }
}

absl::StatusOr<std::shared_ptr<Kernel>> FunctionRuntime::KernelFor(const NodeInfo& node,
                                                                   Device& device) {
  const std::lock_guard lock(mutex_);
  if (library_.Find(node.op().name) == nullptr) {
    return device.memory() != nullptr ? CreateGpuKernel(node, device) : CreateKernel(node, device);
  }
  TF_ASSIGN_OR_RETURN(auto function, Instantiate({node.op().name, node.attrs()}, device));
  return std::make_shared<CallKernel>(std::move(function));
}

absl::StatusOr<std::shared_ptr<const FunctionRunner::Function>> FunctionRuntime::Instantiate(
    const FunctionRef& function, Device& device) {
  const std::lock_guard lock(mutex_);
  TF_RETURN_IF_ERROR(limits_.Check(function));
  TF_ASSIGN_OR_RETURN(Graph body, InstantiateFunction(library_, function));
  const auto kernel_for = [&](const Node& node) { return KernelFor(*node.info, device); };
  TF_ASSIGN_OR_RETURN(auto compiled,
                      CompiledGraph::Make(std::move(body), device, mode_, kernel_for));
  return std::make_shared<const PlannedFunction>(std::move(compiled));
}

absl::StatusOr<std::vector<Tensor>> FunctionRuntime::CallAndWait(
    const Function& function, Device& device, std::vector<Tensor> arguments,
    Cancellation& cancellation, std::chrono::milliseconds timeout, bool mostly_waits) {
  const ScopedFlushDenormals flush;
  LocalStep::Options options;
  options.timeout = timeout;
  options.mostly_waits = mostly_waits;
  LocalStep step(device.pool(), *this, options);
  const CancellationLink link(&cancellation, step.cancellation());
  absl::StatusOr<std::vector<Tensor>> results;
  step.Hold();
  function.Call(step, std::move(arguments), [&](absl::StatusOr<std::vector<Tensor>> outcome) {
    results = std::move(outcome);
    step.Release();
  });
  TF_RETURN_IF_ERROR(step.Wait());
  return results;
}

const FunctionDef* FunctionRuntime::FindFunction(std::string_view name) {
  const std::lock_guard lock(mutex_);
  return library_.Find(name);
}

}  // namespace headrace

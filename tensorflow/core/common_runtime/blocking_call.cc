// The part of FunctionRuntime that serves threads outside any step.
#include "absl/cleanup/cleanup.h"
#include "tensorflow/core/common_runtime/function_runtime.h"
#include "tensorflow/core/common_runtime/local_step.h"
#include "tensorflow/core/platform/denormals.h"

namespace headrace {

absl::StatusOr<std::vector<Tensor>> FunctionRuntime::CallAndWait(
    const Function& function, Device& device, std::vector<Tensor> arguments,
    Cancellation& cancellation, std::chrono::milliseconds timeout) {
  const ScopedFlushDenormals flush;
  LocalStep::Options options;
  options.timeout = timeout;
  LocalStep step(device.pool(), *this, options);
  const std::optional<Cancellation::Token> link = cancellation.Subscribe(
      [&step](const absl::Status& reason) { step.cancellation().Cancel(reason); });
  if (!link.has_value()) return cancellation.reason();
  const absl::Cleanup unlink = [&] { cancellation.Unsubscribe(*link); };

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

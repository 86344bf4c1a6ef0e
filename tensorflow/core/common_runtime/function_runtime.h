#pragma once

#include <memory>
#include <mutex>

#include "tensorflow/core/common_runtime/call_limits.h"
#include "tensorflow/core/framework/calls/blocking_runner.h"
#include "tensorflow/core/framework/function_library.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/public/session.h"

namespace headrace {

// Runs library functions as plans, each on its caller's device. Thread-safe.
class FunctionRuntime final : public BlockingFunctionRunner {
 public:
  explicit FunctionRuntime(CompilerMode mode = CompilerMode::kOn) : mode_(mode) {}

  // Brings in the functions that are new. The others stay, since earlier plans may yet call them.
  void AddFunctions(const FunctionLibrary& library);

  // The registered kernel for a node, or one that calls the function that it names.
  absl::StatusOr<std::shared_ptr<Kernel>> KernelFor(const NodeInfo& node, Device& device);

  absl::StatusOr<std::shared_ptr<const Function>> Instantiate(const FunctionRef& function,
                                                              Device& device) override;
  absl::StatusOr<std::vector<Tensor>> CallAndWait(const Function& function, Device& device,
                                                  std::vector<Tensor> arguments,
                                                  Cancellation& cancellation,
                                                  std::chrono::milliseconds timeout,
                                                  bool mostly_waits) override;
  const FunctionDef* FindFunction(std::string_view name) override;

 private:
  const CompilerMode mode_;
  std::recursive_mutex mutex_;
  FunctionLibrary library_;
  CallLimits limits_{library_};
};

}  // namespace headrace

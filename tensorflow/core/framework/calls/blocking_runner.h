#pragma once

#include <chrono>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/device.h"
#include "tensorflow/core/framework/function_library.h"
#include "tensorflow/core/framework/step.h"

namespace headrace {

// Calls functions for threads that belong to no step and may wait, such as an input pipeline's.
// Those threads must end before the kernel that started them is destroyed.
class BlockingFunctionRunner : public FunctionRunner {
 public:
  // Runs the function as a step of its own, so its failure cancels nothing else. A timeout of zero
  // means none. `mostly_waits` says that it spends its time on a queue or a py_func, say.
  virtual absl::StatusOr<std::vector<Tensor>> CallAndWait(const Function& function, Device& device,
                                                          std::vector<Tensor> arguments,
                                                          Cancellation& cancellation,
                                                          std::chrono::milliseconds timeout,
                                                          bool mostly_waits) = 0;

  // Null if there is none.
  virtual const FunctionDef* FindFunction(std::string_view name) = 0;
};

}  // namespace headrace

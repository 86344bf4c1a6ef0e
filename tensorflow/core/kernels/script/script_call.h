// How a PyFunc node reaches its function. The kernel only queues a call; threads of the front end
// take calls and answer them. So a function may block, or run a session, without holding a pool
// worker, and the runtime never enters an interpreter that is shutting down.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {

class ScriptCall {
 public:
  // Until this is called, and whenever `can_answer` returns zero, nodes fail instead of waiting.
  static void Accept(int (*can_answer)());

  // Queues a call for a node.
  static void Start(KernelContext& ctx, AsyncKernel::Done done);

  // Waits for a call, which the caller must answer.
  static std::shared_ptr<ScriptCall> Next();

  ScriptCall(KernelContext& ctx, AsyncKernel::Done done);

  // The call owns these, so they outlast a cancelled step.
  const std::string& token() const { return token_; }
  std::vector<Tensor>& arguments() { return arguments_; }

  // Ends the node with results that own their memory, unless it was cancelled meanwhile.
  void Answer(absl::StatusOr<std::vector<Tensor>> results);

 private:
  class Queue;

  absl::Status CopyArguments();
  absl::Status SetOutputs(std::vector<Tensor> results);

  const std::string token_;
  std::vector<Tensor> arguments_;
  Queue* taken_from_ = nullptr;

  // Whoever sets the flag calls `done_`. Once it is set, nobody else may use the context.
  std::atomic<bool> is_claimed_ = false;
  KernelContext& ctx_;
  const AsyncKernel::Done done_;
  Cancellation::Token subscription_ = 0;
};

}  // namespace headrace

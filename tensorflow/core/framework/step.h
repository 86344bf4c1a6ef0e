// What the kernels of one run share.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tensorflow/core/framework/attr_value.h"
#include "tensorflow/core/framework/resource.h"
#include "tensorflow/core/lib/cancellation.h"

namespace headrace {

class Device;
class Step;

// Pairs each _Send with its _Recv by key. A tensor without a value stands for a dead token.
class Rendezvous {
 public:
  using Receiver = std::function<void(absl::StatusOr<Tensor>)>;

  virtual ~Rendezvous() = default;

  // Never blocks.
  virtual absl::Status Send(const std::string& key, Tensor value) = 0;

  // Calls `receiver` once, perhaps at once: with the value, or with why the step was cancelled.
  virtual void Receive(const std::string& key, Receiver receiver) = 0;
};

// Calls the functions of a graph's library.
class FunctionRunner {
 public:
  using Done = std::function<void(absl::StatusOr<std::vector<Tensor>>)>;

  // A function with its attributes bound, ready to run any number of times at once.
  class Function {
   public:
    virtual ~Function() = default;
    virtual void Call(Step& step, std::vector<Tensor> arguments, Done done) const = 0;
  };

  virtual ~FunctionRunner() = default;

  virtual absl::StatusOr<std::shared_ptr<const Function>> Instantiate(const FunctionRef& function,
                                                                      Device& device) = 0;
};

class Step {
 public:
  virtual ~Step() = default;

  // Cancelled by the first failure, a timeout, or the session's closing.
  virtual Cancellation& cancellation() = 0;
  virtual Rendezvous& rendezvous() = 0;
  virtual FunctionRunner& functions() = 0;

  // For state that ends with the step, such as a loop's stacks.
  virtual ResourceManager& resources() = 0;
};

}  // namespace headrace

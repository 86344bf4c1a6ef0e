// What the cursors of one pass over a dataset share: functions, cancellation and threads.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "tensorflow/core/framework/calls/blocking_runner.h"
#include "tensorflow/core/framework/kernel.h"

namespace headrace::data {

using Element = std::vector<Tensor>;

// A node's function, with the tensors that follow the arguments in every call.
struct Closure {
  std::string key;  // Tells two uses of one function apart, so that each has its own random state.
  FunctionRef function;
  Element captured;
};
using ClosurePtr = std::shared_ptr<const Closure>;

// The function in the attribute `attr`, which captures the inputs named `captured`, if any.
absl::StatusOr<ClosurePtr> ReadClosure(const KernelContext& ctx, std::string_view attr,
                                       std::string_view captured);

// The inputs of that name, fit to outlive the step.
absl::StatusOr<Element> RetainInputs(const KernelContext& ctx, std::string_view name);

// Thread-safe.
class Pipeline {
 public:
  struct Instance {
    std::shared_ptr<const FunctionRunner::Function> function;
    bool is_stateful = false;
    bool is_live = false;
  };

  // Takes over the stateless functions of `previous`, if any, which saves compiling them again.
  explicit Pipeline(const KernelContext& ctx, Pipeline* previous = nullptr);
  ~Pipeline();
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;

  Device& device() const { return device_; }
  BlockingFunctionRunner& functions() const { return functions_; }
  Cancellation& cancellation() { return cancellation_; }

  // A closure has one instance for the pipeline's life, so its random ops go on from epoch to
  // epoch.
  absl::StatusOr<Instance> Instantiate(const Closure& closure);

  // Whether a function deals with the world outside: Python, queues, variables. It matters when
  // such a function is called, and it may wait for the consumer, so it is never run in chunks.
  bool is_live() const { return is_live_.load(std::memory_order_relaxed); }

  // How often this was called with `key` before.
  int64_t CountPass(const std::string& key);

  // Whether the pipeline was made before the process forked, and so has lost any threads.
  bool is_inherited() const;

 private:
  Device& device_;
  BlockingFunctionRunner& functions_;
  const int generation_;
  Cancellation cancellation_;
  std::atomic<bool> is_live_ = false;
  std::mutex mutex_;
  absl::flat_hash_map<std::string, Instance> instances_;
  absl::flat_hash_map<std::string, int64_t> passes_;
};

// Starts a thread that ends soon after its pipeline is cancelled. At exit, every pipeline is
// cancelled and such threads are waited for, so that none meets a destroyed library.
std::thread StartThread(std::function<void()> body);

// Calls `callback` when `source` is cancelled, or at once if it is, for as long as this lives.
class OnCancel {
 public:
  OnCancel(Cancellation& source, const std::function<void(const absl::Status&)>& callback)
      : source_(source), token_(source.Subscribe(callback)) {
    if (!token_.has_value()) callback(source.reason());
  }
  ~OnCancel() {
    if (token_.has_value()) source_.Unsubscribe(*token_);
  }
  OnCancel(const OnCancel&) = delete;
  OnCancel& operator=(const OnCancel&) = delete;

 private:
  Cancellation& source_;
  const std::optional<Cancellation::Token> token_;
};

}  // namespace headrace::data

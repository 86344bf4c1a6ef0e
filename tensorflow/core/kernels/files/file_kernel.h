#pragma once

#include <string>
#include <thread>
#include <utility>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {

// Runs a function that waits for files on a thread of its own, so that it holds none of the pool's.
template <KernelFunction kCompute>
class FileKernel final : public AsyncKernel {
 public:
  void ComputeAsync(KernelContext& ctx, Done done) override {
    try {
      std::thread([&ctx, done] { done(Run(ctx)); }).detach();
    } catch (const std::system_error&) {  // There are no more threads to be had.
      done(Run(ctx));
    }
  }

 private:
  static absl::Status Run(KernelContext& ctx) {
    try {
      return kCompute(ctx);
    } catch (const std::exception&) {
      return errors::FromCurrentException();
    }
  }
};

// Element `i` of a string input.
inline const std::string& TextInput(const KernelContext& ctx, int input, int64_t i = 0) {
  return ctx.input(input).data<std::string>()[i];
}

}  // namespace headrace

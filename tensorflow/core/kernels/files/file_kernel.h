#pragma once

#include <string>

#include "tensorflow/core/kernels/resources/monitor.h"
#include "tensorflow/core/platform/files/interruption.h"

namespace headrace {

// Runs a function that waits for files on a thread of its own, so that it holds none of the pool's.
template <KernelFunction kCompute>
class FileKernel final : public AsyncKernel {
 public:
  void ComputeAsync(KernelContext& ctx, Done done) override {
    const absl::Status started = RunOffPool([&ctx, done] { done(Run(ctx)); });
    if (!started.ok()) done(started);
  }

 private:
  static absl::Status Run(KernelContext& ctx) {
    try {
      const files::Interruption interruption(ctx.step().cancellation());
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

// The last step of a beam search.

#include <algorithm>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

absl::Status GatherTree(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const auto* tokens = ctx.input(0).data<int32_t>();
  const auto* parents = ctx.input(1).data<int32_t>();
  const int32_t end_token = *ctx.input(3).data<int32_t>();
  auto* beams = output->mutable_data<int32_t>();
  const int64_t steps = output->dim(0);
  const int64_t width = output->dim(2);
  const int64_t stride = output->dim(1) * width;
  for (int64_t column = 0; column < stride; ++column) {
    const int64_t batch = column / width;
    const int64_t length = std::min(steps, ctx.input(2).IntAt(batch));
    int64_t beam = column % width;
    for (int64_t time = length - 1; time >= 0; --time) {
      if (beam < 0 || beam >= width) {
        return errors::InvalidArgument("Saw invalid parent id ", beam,
                                       " at (batch, time, beam) = (", batch, ", ", time, ", ",
                                       column % width, ")");
      }
      const int64_t source = time * stride + batch * width + beam;
      beams[time * stride + column] = tokens[source];
      beam = parents[source];
    }
    bool ended = false;
    for (int64_t time = 0; time < steps; ++time) {
      int32_t& token = beams[time * stride + column];
      ended = ended || time >= length || token == end_token;
      if (ended) token = end_token;
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("GatherTree", kCpu, GatherTree);

}  // namespace
}  // namespace headrace

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/math/reduction.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace {
namespace {

// Any tensor with a channel axis, as [outer, channels, inner].
Shape AroundChannels(const Shape& shape, bool channels_first) {
  const int axis = channels_first ? 1 : shape.rank() - 1;
  return {shape.Product(0, axis), shape.dim(axis), shape.Product(axis + 1, shape.rank())};
}

class BiasAddKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    channels_first_ = IsChannelsFirst(node);
    TF_ASSIGN_OR_RETURN(add_, Pointwise::Find("Add", node.attr<DataType>("T")));
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* output, ctx.ReuseInputOrAllocateOutput({0}, 0));
    const Tensor& bias = ctx.input(1);
    if (!channels_first_) return Map(ctx, add_, ctx.input(0), bias, *output);
    Tensor planes = output->Reshaped(AroundChannels(output->shape(), true));
    return Map(ctx, add_, ctx.input(0), bias.Reshaped({bias.dim(0), 1}), planes);
  }

 private:
  bool channels_first_ = false;
  Pointwise add_;
};
REGISTER_KERNEL("BiasAdd", kCpu, MakeKernel<BiasAddKernel>).Types("T", kNumberTypes);
REGISTER_KERNEL("BiasAddV1", kCpu, MakeKernel<BiasAddKernel>).Types("T", kNumberTypes);

class BiasAddGradKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    channels_first_ = IsChannelsFirst(node);
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    const Tensor grad =
        ctx.input(0).Reshaped(AroundChannels(ctx.input(0).shape(), channels_first_));
    TF_ASSIGN_OR_RETURN(Tensor sums, Reduce(ctx, Reduction::kSum, grad, {0, 2}, {grad.dim(1)}));
    if (sums.SharesBufferWith(grad)) {  // The op does not declare that it aliases its input.
      TF_ASSIGN_OR_RETURN(sums, sums.Clone(ctx.device().allocator()));
    }
    ctx.SetOutput(0, std::move(sums));
    return absl::OkStatus();
  }

 private:
  bool channels_first_ = false;
};
REGISTER_KERNEL("BiasAddGrad", kCpu, MakeKernel<BiasAddGradKernel>).Types("T", kNumberTypes);

}  // namespace
}  // namespace headrace

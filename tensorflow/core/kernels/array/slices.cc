// Kernels that read or write a box within a tensor.

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/array/strided_copy.h"
#include "tensorflow/core/ops/array/slice_plan.h"

namespace headrace {
namespace {

absl::Status Slice(KernelContext& ctx) {
  const Tensor& input = ctx.input(0);
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  const Window source = Window::At(input.shape().dims(), ctx.input(1).ToInts());
  return SetOutputToBox(ctx, 0, shape->dims(), input, source);
}
REGISTER_KERNEL("Slice", kCpu, Slice);

// A kernel whose inputs 1 to 3 are a subscript.
class SubscriptKernel : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    masks_ = SliceMasks::Of(node);
    return absl::OkStatus();
  }

 protected:
  struct Box {
    Dims sizes;
    Window window;
  };

  absl::StatusOr<Box> Locate(const KernelContext& ctx, const Shape& whole) const {
    const Dims begin = ctx.input(1).ToInts();
    const Dims end = ctx.input(2).ToInts();
    TF_ASSIGN_OR_RETURN(const SlicePlan plan,
                        PlanSlice(whole.dims(), masks_, &begin, &end, ctx.input(3).ToInts()));
    Box box = {plan.count, Window::Dense(whole.dims())};
    for (int axis = 0; axis < whole.rank(); ++axis) {
      box.window.Narrow(axis, plan.first[axis], plan.step[axis]);
    }
    return box;
  }

  absl::Status Write(const KernelContext& ctx, Tensor& whole, const Tensor& part) const {
    TF_ASSIGN_OR_RETURN(const Box box, Locate(ctx, whole.shape()));
    StridedCopy(ctx, box.sizes, whole, box.window, part, Window::Dense(box.sizes));
    return absl::OkStatus();
  }

 private:
  SliceMasks masks_;
};

class StridedSliceKernel final : public SubscriptKernel {
  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(const Box box, Locate(ctx, ctx.input(0).shape()));
    return SetOutputToBox(ctx, 0, box.sizes, ctx.input(0), box.window);
  }
};
REGISTER_KERNEL("StridedSlice", kCpu, MakeKernel<StridedSliceKernel>);

class StridedSliceGradKernel final : public SubscriptKernel {
  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* output, AllocateZeroedOutput(ctx, 0));
    return Write(ctx, *output, ctx.input(4));
  }
};
REGISTER_KERNEL("StridedSliceGrad", kCpu, MakeKernel<StridedSliceGradKernel>);

class StridedSliceAssignKernel final : public SubscriptKernel {
  absl::Status Compute(KernelContext& ctx) override {
    ctx.ForwardInput(0, 0);
    Tensor value = ctx.input(4);
    if (value.SharesBufferWith(ctx.input(0))) {
      TF_ASSIGN_OR_RETURN(value, value.Clone(ctx.device().allocator()));
    }
    if (IsPlain(value.dtype())) return Write(ctx, ctx.mutable_input(0), value);

    // Strings cannot change beside a reader. The lock keeps writes to other slices from being lost.
    Variable& variable = ctx.variable(0);
    const std::lock_guard lock(variable.update_mutex());
    TF_ASSIGN_OR_RETURN(Tensor updated, variable.value().Clone(ctx.device().allocator()));
    if (updated.shape() != ctx.input(0).shape()) {
      return errors::Aborted(variable.name(), " changed shape while a slice was being assigned");
    }
    TF_RETURN_IF_ERROR(Write(ctx, updated, value));
    variable.Replace(std::move(updated));
    return absl::OkStatus();
  }
};
REGISTER_KERNEL("StridedSliceAssign", kCpu, MakeKernel<StridedSliceAssignKernel>);

}  // namespace
}  // namespace headrace

// Making, reading and assigning resource variables.

#include "tensorflow/core/kernels/state/variable_access.h"
#include "tensorflow/core/kernels/state/variable_rows.h"

namespace headrace {
namespace {

class VarHandleKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& device) override {
    const auto& container = node.attr<std::string>("container");
    const auto& shared_name = node.attr<std::string>("shared_name");
    handle_ =
        Tensor::Scalar(ResourceHandle{device.name(), container.empty() ? "localhost" : container,
                                      shared_name.empty() ? node.name() : shared_name});
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    ctx.SetOutput(0, handle_);
    return absl::OkStatus();
  }

 private:
  Tensor handle_;
};
REGISTER_KERNEL("VarHandleOp", kCpu, MakeKernel<VarHandleKernel>);
REGISTER_KERNEL("VarHandleOp", kGpu, MakeKernel<VarHandleKernel>).Types("dtype", kGpuVariableTypes);

// An alias of the value behind input 0. Fails with FailedPrecondition if there is none.
absl::StatusOr<Tensor> PeekAtVariable(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto variable, FindResourceVariable(ctx, 0));
  const std::shared_lock lock(variable->mutex);
  TF_RETURN_IF_ERROR(CheckResourceValue(ctx, 0, variable->value, variable->value.dtype()));
  return variable->value;
}

absl::Status VarIsInitialized(KernelContext& ctx) {
  const absl::Status status = PeekAtVariable(ctx).status();
  if (!status.ok() && !absl::IsFailedPrecondition(status)) return status;
  ctx.SetOutput(0, Tensor::Scalar(status.ok()));
  return absl::OkStatus();
}
REGISTER_KERNEL("VarIsInitializedOp", kCpu, VarIsInitialized);
REGISTER_KERNEL("VarIsInitializedOp", kGpu, VarIsInitialized);

absl::Status ReadVariable(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor value, PeekAtVariable(ctx));
  TF_RETURN_IF_ERROR(CheckResourceValue(ctx, 0, value, ctx.output_type(0)));
  ctx.SetOutput(0, std::move(value));
  return absl::OkStatus();
}
REGISTER_KERNEL("ReadVariableOp", kCpu, ReadVariable);
REGISTER_KERNEL("ReadVariableOp", kGpu, ReadVariable);

absl::Status ReadVariableShape(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor value, PeekAtVariable(ctx));
  Tensor* const output = &ctx.output_value(0).tensor;  // On the host, whatever the device.
  TF_ASSIGN_OR_RETURN(*output, Tensor::Allocate(ctx.output_type(0), {value.rank()}));
  return Dispatch(kIndexTypes, output->dtype(), [&](auto zero) {
    for (int axis = 0; axis < value.rank(); ++axis) {
      auto& size = output->mutable_data<decltype(zero)>()[axis];
      size = value.dim(axis);
      if (size != value.dim(axis)) {
        return errors::InvalidArgument("The shape ", value.shape(), " does not fit in int32");
      }
    }
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("VariableShape", kCpu, ReadVariableShape);
REGISTER_KERNEL("VariableShape", kGpu, ReadVariableShape);

absl::Status AssignVariable(KernelContext& ctx) {
  const Tensor& value = ctx.input(1);
  TF_ASSIGN_OR_RETURN(const auto variable, FindResourceVariable(ctx, 0, /*create=*/true));
  TF_ASSIGN_OR_RETURN(Tensor replacement, ExclusiveCopy(ctx, value));
  const std::unique_lock lock(variable->mutex);
  if (variable->value.has_value()) {
    TF_RETURN_IF_ERROR(CheckResourceValue(ctx, 0, variable->value, value.dtype()));
  }
  variable->value = std::move(replacement);
  return absl::OkStatus();
}
REGISTER_KERNEL("AssignVariableOp", kCpu, AssignVariable);
REGISTER_KERNEL("AssignVariableOp", kGpu, AssignVariable).AnyMemory();

absl::Status DestroyResource(KernelContext& ctx) {
  const auto& handle = ctx.input(0).scalar<ResourceHandle>();
  const absl::Status status = ctx.device().resources().Delete(handle.container, handle.name);
  const bool ignored = absl::IsNotFound(status) && ctx.attr<bool>("ignore_lookup_error");
  return ignored ? absl::OkStatus() : status;
}
REGISTER_KERNEL("DestroyResourceOp", kCpu, DestroyResource);
REGISTER_KERNEL("DestroyResourceOp", kGpu, DestroyResource);

// Holds the lock throughout: an alias would make a concurrent update copy the whole table.
absl::Status GatherFromVariable(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto variable, FindResourceVariable(ctx, 0));
  const std::shared_lock lock(variable->mutex);
  const Tensor& table = variable->value;
  TF_RETURN_IF_ERROR(CheckResourceValue(ctx, 0, table, ctx.output_type(0)));
  TF_ASSIGN_OR_RETURN(const PartialShape shape, CheckResourceShapes(ctx, {&table, 1}));
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0, shape.ToShape()));
  const int64_t* batch_dims = ctx.node().FindAttr<int64_t>("batch_dims");
  TF_ASSIGN_OR_RETURN(const VariableRows picked,
                      batch_dims != nullptr
                          ? VariableRows::AtIndices(table.shape(), ctx.input(1), *batch_dims)
                          : VariableRows::AtCoordinates(table.shape(), ctx.input(1)));
  const int64_t row_bytes = picked.length * table.element_size();
  ctx.ParallelFor(picked.rows.size(), 2 * row_bytes, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      CopyElements(table.dtype(), output->mutable_bytes() + i * row_bytes,
                   table.bytes() + picked.rows[i] * row_bytes, picked.length);
    }
  });
  return absl::OkStatus();
}
REGISTER_KERNEL("ResourceGather", kCpu, GatherFromVariable);
REGISTER_KERNEL("ResourceGatherNd", kCpu, GatherFromVariable);

}  // namespace
}  // namespace headrace

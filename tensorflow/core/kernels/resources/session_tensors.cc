// Tensors that last from one run to the next, as resources of their device.

#include <atomic>

#include "tensorflow/core/kernels/resources/handles.h"

namespace headrace {
namespace {

constexpr std::string_view kSessionTensors = "session_tensors";  // Their container.

struct SessionTensor final : Resource {
  explicit SessionTensor(Tensor value) : value(std::move(value)) {}
  const Tensor value;
};

absl::Status GetSessionHandle(KernelContext& ctx) {
  static std::atomic<uint64_t> count = 0;
  TF_ASSIGN_OR_RETURN(const Tensor value, SnapshotOfInput(ctx, 0));
  const std::string name = absl::StrCat(ctx.node().name(), ";", count++, ";", ctx.device().name());
  ctx.SetOutput(0, Tensor::Scalar(name));
  const auto make = [&] {
    return std::shared_ptr<Resource>(std::make_shared<SessionTensor>(value));
  };
  return ctx.device().resources().LookUpOrCreate<Resource>(kSessionTensors, name, make).status();
}
REGISTER_KERNEL("GetSessionHandle", kCpu, GetSessionHandle);

absl::StatusOr<Tensor> FindSessionTensor(const KernelContext& ctx) {
  const auto& name = ctx.input(0).scalar<std::string>();
  const auto kept = ctx.device().resources().LookUp<SessionTensor>(kSessionTensors, name);
  if (kept.ok()) return (*kept)->value;
  return errors::InvalidArgument("The tensor with handle '", name, "' is not in the session store");
}

absl::Status GetSessionTensor(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor value, FindSessionTensor(ctx));
  if (value.dtype() != ctx.output_type(0)) {
    return errors::InvalidArgument("The tensor is ", value.dtype(), ", not ", ctx.output_type(0));
  }
  ctx.SetOutput(0, std::move(value));
  return absl::OkStatus();
}
REGISTER_KERNEL("GetSessionTensor", kCpu, GetSessionTensor);

absl::Status DeleteSessionTensor(KernelContext& ctx) {
  TF_RETURN_IF_ERROR(FindSessionTensor(ctx).status());
  return ctx.device().resources().Delete(kSessionTensors, ctx.input(0).scalar<std::string>());
}
REGISTER_KERNEL("DeleteSessionTensor", kCpu, DeleteSessionTensor);

}  // namespace
}  // namespace headrace

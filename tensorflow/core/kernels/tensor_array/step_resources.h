// Resources that end with their step. A kernel's handle is its first input or its first output.
#pragma once

#include <atomic>
#include <memory>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {

// A new name each time, since a node in a loop makes a resource in every iteration.
inline std::string UniqueStepResourceName() {
  static std::atomic<uint64_t> count = 0;
  return absl::StrCat(count++);
}

// Outputs a handle to the resource `name`, which `create` makes unless it exists.
inline absl::Status OutputStepResource(KernelContext& ctx, std::string name,
                                       ResourceManager::Factory create) {
  TF_RETURN_IF_ERROR(ctx.step().resources().LookUpOrCreate<Resource>("", name, create).status());
  TF_ASSIGN_OR_RETURN(Tensor* const handle, ctx.AllocateOutput(0));
  *handle->mutable_data<ResourceHandle>() = {ctx.device().name(), "", std::move(name)};
  return absl::OkStatus();
}

inline const std::string& StepResourceName(const KernelContext& ctx) {
  return ctx.input(0).scalar<ResourceHandle>().name;
}

template <typename T>
absl::StatusOr<std::shared_ptr<T>> FindStepResource(const KernelContext& ctx) {
  auto found = ctx.step().resources().LookUp<T>("", StepResourceName(ctx));
  if (!absl::IsNotFound(found.status())) return found;
  return errors::InvalidArgument(
      "The TensorArray or stack has already been closed, or it is from "
      "another run");
}

inline absl::Status CloseStepResource(KernelContext& ctx) {
  TF_RETURN_IF_ERROR(FindStepResource<Resource>(ctx).status());
  return ctx.step().resources().Delete("", StepResourceName(ctx));
}

}  // namespace headrace

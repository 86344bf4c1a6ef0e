// Optionals, which hold an element or nothing.
#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {
namespace {

absl::Status OptionalFromValue(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Element value, RetainInputs(ctx, "components"));
  return SetOptional(ctx, std::move(value));
}
REGISTER_KERNEL("OptionalFromValue", kCpu, OptionalFromValue);

absl::Status OptionalNone(KernelContext& ctx) { return SetOptional(ctx, std::nullopt); }
REGISTER_KERNEL("OptionalNone", kCpu, OptionalNone);

absl::StatusOr<const OptionalElement*> ReadOptional(const KernelContext& ctx) {
  const auto* optional = std::any_cast<OptionalElement>(&ctx.input(0).scalar<Variant>());
  if (optional == nullptr) return errors::InvalidArgument("The variant holds no optional");
  return optional;
}

absl::Status OptionalHasValue(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const OptionalElement* optional, ReadOptional(ctx));
  ctx.SetOutput(0, Tensor::Scalar(optional->value.has_value()));
  return absl::OkStatus();
}
REGISTER_KERNEL("OptionalHasValue", kCpu, OptionalHasValue);

absl::Status OptionalGetValue(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const OptionalElement* optional, ReadOptional(ctx));
  if (optional->value.has_value()) return SetElement(ctx, *optional->value);
  return errors::InvalidArgument("The given optional does not have a value.");
}
REGISTER_KERNEL("OptionalGetValue", kCpu, OptionalGetValue);

}  // namespace
}  // namespace headrace::data

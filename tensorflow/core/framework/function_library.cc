#include "tensorflow/core/framework/function_library.h"

#include "tensorflow/core/framework/op_registry.h"

namespace headrace {

absl::Status FunctionLibrary::Add(FunctionDef function) {
  const std::string name = function.signature.name;
  if (LookUpOp(name).ok()) {
    return errors::InvalidArgument("Cannot add function '", name,
                                   "' because an op or a function of that name exists");
  }
  functions_[name] = std::make_shared<const FunctionDef>(std::move(function));
  return absl::OkStatus();
}

absl::Status FunctionLibrary::SetGradient(const std::string& function,
                                          const std::string& gradient) {
  const std::string& held = gradients_.try_emplace(function, gradient).first->second;
  if (held == gradient) return absl::OkStatus();
  return errors::InvalidArgument("Cannot make '", gradient, "' the gradient of '", function,
                                 "', which already has '", held, "'");
}

const FunctionDef* FunctionLibrary::Find(std::string_view name) const {
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : found->second.get();
}

absl::StatusOr<const OpDef*> FunctionLibrary::LookUpOp(std::string_view name) const {
  if (const FunctionDef* function = Find(name)) return &function->signature;
  return headrace::LookUpOp(name);
}

}  // namespace headrace

// Declaring ops.
//
//   REGISTER_OP("AddN")
//       .Input("inputs: N * T")   // Also "x: T", "x: int32", "ref: Ref(T)", "all: Tlist".
//       .Output("sum: T")
//       .Attr("N: int >= 1")
//       .Attr("T: {numbertype, variant}")
//       .SetShapeFn(MergedShape)
//       .Doc("Adds tensors of one shape.");
//
// An attribute is "name: type", then optionally " >= minimum" and " = default".
//   Types: string, int, float, bool, type, shape, tensor, func; {'A', 'B'}; {float, int32};
//     numbertype, realnumbertype, quantizedtype; list(...) of any of those.
//   Defaults: 'text', 3, 0.5, true, int32, [1, 1]; for a shape, unknown or [].
#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/op_def.h"

namespace headrace {

// Collects a declaration's text, which is parsed only when the op is first used.
class OpBuilder {
 public:
  OpBuilder(std::string_view name, std::string_view file);

  OpBuilder& Input(std::string_view declaration);
  OpBuilder& Output(std::string_view declaration);
  OpBuilder& Attr(std::string_view declaration);
  OpBuilder& Doc(std::string_view text);
  OpBuilder& SetShapeFn(ShapeFn shape_fn);
  OpBuilder& SetIsStateful();
  OpBuilder& SetIsCommutative();
  OpBuilder& SetIsAggregate();
  OpBuilder& SetAllowsUninitializedInput();
  OpBuilder& SetAliasesInput();

  // Adds a part that several ops share.
  OpBuilder& With(void (*part)(OpBuilder&));

  absl::StatusOr<const OpDef*> Build();

 private:
  absl::Status Parse();

  OpDef op_;
  std::vector<std::string> inputs_;
  std::vector<std::string> outputs_;
  std::vector<std::string> attrs_;
  std::once_flag parsed_;
  absl::Status status_;
};

// Ops are registered while a library loads. Lookups are thread-safe, and their results live
// forever.
OpBuilder& RegisterOp(std::string_view name, std::string_view file);
absl::StatusOr<const OpDef*> LookUpOp(std::string_view name);
absl::StatusOr<std::vector<const OpDef*>> AllOps();  // By name.

#define REGISTER_OP(name)                                                 \
  [[maybe_unused]] static ::headrace::OpBuilder& TF_UNIQUE_NAME(tf_op_) = \
      ::headrace::RegisterOp(name, __FILE__)

}  // namespace headrace

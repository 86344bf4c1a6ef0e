// Updates of some slices of a variable. Repeated indices take effect in order.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/state/update_shapes.h"

namespace headrace {
namespace {

absl::Status ScatterNdUpdateShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape variable, VariableShape(c, 0));
  TF_ASSIGN_OR_RETURN(const PartialShape slices, NdSlicesShape(variable, c.Input("indices")));
  if (!slices.IsCompatibleWith(c.Input("updates"))) {
    return errors::InvalidArgument(
        "Must have updates.shape = indices.shape[:-1] + params.shape[indices.shape[-1]:], got "
        "updates.shape ",
        c.Input("updates"), ", indices.shape ", c.Input("indices"), ", params.shape ", variable);
  }
  if (c.num_outputs() > 0) c.SetOutput(0, variable);
  return absl::OkStatus();
}

void IntoRef(OpBuilder& op) { op.Input("ref: Ref(T)").Output("output_ref: Ref(T)"); }
void IntoResource(OpBuilder& op) { op.Input("ref: resource"); }

void ScatterArguments(OpBuilder& op, std::string_view type_attr, bool use_locking) {
  op.Input("indices: Tindices")
      .Input("updates: T")
      .Attr(type_attr)
      .Attr("Tindices: {int32, int64}")
      .Attr(use_locking ? "use_locking: bool = true" : "use_locking: bool = false");
}
void OfAnyType(OpBuilder& op) { ScatterArguments(op, "T: type", true); }
void OfNumbers(OpBuilder& op) { ScatterArguments(op, "T: numbertype", false); }
void OfOrderedNumbers(OpBuilder& op) {
  ScatterArguments(op, "T: {half, bfloat16, float, double, int32, int64}", false);
}

void IntoRows(OpBuilder& op) { op.With(IntoRef).SetShapeFn(ScatterShape); }
REGISTER_OP("ScatterUpdate").With(IntoRows).With(OfAnyType).Doc("`ref[indices] = updates`.");
REGISTER_OP("ScatterAdd").With(IntoRows).With(OfNumbers).Doc("`ref[indices] += updates`.");
REGISTER_OP("ScatterSub").With(IntoRows).With(OfNumbers).Doc("`ref[indices] -= updates`.");
REGISTER_OP("ScatterMul").With(IntoRows).With(OfNumbers).Doc("`ref[indices] *= updates`.");
REGISTER_OP("ScatterDiv").With(IntoRows).With(OfNumbers).Doc("`ref[indices] /= updates`.");
REGISTER_OP("ScatterMin")
    .With(IntoRows)
    .With(OfOrderedNumbers)
    .Doc("`ref[indices] = minimum(ref[indices], updates)`.");
REGISTER_OP("ScatterMax")
    .With(IntoRows)
    .With(OfOrderedNumbers)
    .Doc("`ref[indices] = maximum(ref[indices], updates)`.");

void ByCoordinates(OpBuilder& op) {
  op.SetShapeFn(ScatterNdUpdateShape)
      .Doc(
          "Replaces, adds to or subtracts from the slices whose coordinates are the rows of "
          "`indices`.");
}
REGISTER_OP("ScatterNdUpdate").With(IntoRef).With(OfAnyType).With(ByCoordinates);
REGISTER_OP("ScatterNdAdd").With(IntoRef).With(OfNumbers).With(ByCoordinates);
REGISTER_OP("ScatterNdSub").With(IntoRef).With(OfNumbers).With(ByCoordinates);
REGISTER_OP("ResourceScatterNdUpdate").With(IntoResource).With(OfAnyType).With(ByCoordinates);
REGISTER_OP("ResourceScatterNdAdd").With(IntoResource).With(OfAnyType).With(ByCoordinates);
REGISTER_OP("ResourceScatterNdSub").With(IntoResource).With(OfAnyType).With(ByCoordinates);

}  // namespace
}  // namespace headrace

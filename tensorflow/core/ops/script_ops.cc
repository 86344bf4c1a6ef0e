// Ops that call a function of the front end.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

void ScriptSignature(OpBuilder& op) {
  op.Input("input: Tin").Output("output: Tout");
  op.Attr("token: string").Attr("Tin: list(type) >= 0").Attr("Tout: list(type) >= 0");
  op.SetShapeFn([](ShapeContext&) { return absl::OkStatus(); });
}
REGISTER_OP("PyFunc")
    .With(ScriptSignature)
    .SetIsStateful()
    .Doc("Calls the Python function that this process knows as `token`.");
REGISTER_OP("PyFuncStateless")
    .With(ScriptSignature)
    .Doc("PyFunc, for a function whose results depend on its arguments alone.");

}  // namespace
}  // namespace headrace

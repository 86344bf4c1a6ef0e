// Control flow made of library functions. TensorFlow 1.14 stores it within a dataset's functions.
#include "tensorflow/core/framework/op_registry.h"

namespace headrace {
namespace {

void IfSignature(OpBuilder& op) {
  op.Input("cond: Tcond").Input("input: Tin").Output("output: Tout");
  op.Attr("Tcond: type").Attr("Tin: list(type) >= 0").Attr("Tout: list(type) >= 0");
  op.Attr("then_branch: func").Attr("else_branch: func");
  op.Doc("Calls one function or the other on `input`, as the boolean scalar `cond` says.");
}
REGISTER_OP("If")
    .With(IfSignature)
    .Attr("output_shapes: list(shape) = []")
    .SetIsStateful()
    .Doc(R"(Is StatelessIf for branches that may have state.
output_shapes: Ignored: the outputs' shapes are unknown until they are made.)");
REGISTER_OP("StatelessIf").With(IfSignature);

void WhileSignature(OpBuilder& op) {
  op.Input("input: T").Output("output: T");
  op.Attr("T: list(type) >= 0").Attr("cond: func").Attr("body: func");
  op.Doc("Replaces `input` by `body(input)` while `cond(input)`, a boolean scalar, is true.");
}
REGISTER_OP("While")
    .With(WhileSignature)
    .Attr("output_shapes: list(shape) = []")
    .Attr("parallel_iterations: int = 10")
    .SetIsStateful()
    .Doc(R"(Is StatelessWhile for functions that may have state.
output_shapes: Ignored: the outputs' shapes are unknown until they are made.
parallel_iterations: Ignored: iterations run one after another.)");
REGISTER_OP("StatelessWhile").With(WhileSignature);

}  // namespace
}  // namespace headrace

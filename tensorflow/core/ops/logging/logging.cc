// Ops that report on a run.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status FirstInputIsScalar(ShapeContext& c) { return c.CheckRank(0, 0); }

REGISTER_OP("Assert")
    .Input("condition: bool")
    .Input("data: T")
    .Attr("T: list(type) >= 1")
    .Attr("summarize: int = 3")
    .SetIsStateful()
    .SetShapeFn(FirstInputIsScalar)
    .Doc(R"(Fails unless `condition` is true, with `data` in the message.
summarize: How many elements of each tensor to show; all if negative.)");

REGISTER_OP("Print")
    .Input("input: T")
    .Input("data: U")
    .Output("output: T")
    .Attr("T: type")
    .Attr("U: list(type) >= 0")
    .Attr("message: string = ''")
    .Attr("first_n: int = -1")
    .Attr("summarize: int = 3")
    .SetIsStateful()
    .SetAliasesInput()
    .SetShapeFn(UnchangedShape)
    .Doc(R"(Passes `input` on, and writes `message` and `data` to standard error.
first_n: How many times to write; always if negative.
summarize: How many elements of each tensor to show; all if negative.)");

REGISTER_OP("PrintV2")
    .Input("input: string")
    .Attr("output_stream: string = 'stderr'")
    .Attr("end: string = '\n'")
    .SetIsStateful()
    .SetShapeFn(FirstInputIsScalar)
    .Doc(R"(Writes `input`, then `end`.
output_stream: "stdout", "stderr", or "file://PATH" to append to a file.)");

REGISTER_OP("Timestamp")
    .Output("ts: double")
    .SetIsStateful()
    .SetShapeFn(ScalarShape)
    .Doc("The seconds since 1970, at the moment when it runs.");

}  // namespace
}  // namespace headrace

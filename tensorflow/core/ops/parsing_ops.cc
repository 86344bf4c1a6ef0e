// Ops that read values out of strings.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

REGISTER_OP("StringToNumber")
    .Input("string_tensor: string")
    .Output("output: out_type")
    .Attr("out_type: {float, double, int32, int64} = float")
    .SetShapeFn(UnchangedShape)
    .Doc("Reads a number from each string, which may have white space around it.");

}  // namespace
}  // namespace headrace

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

absl::Status DecodeRawShape(ShapeContext& c) {
  c.SetOutput("output", Concatenate(c.Input("bytes"), PartialShape::OfRank(1)));
  return absl::OkStatus();
}
REGISTER_OP("DecodeRaw")
    .Input("bytes: string")
    .Output("output: out_type")
    .Attr(
        "out_type: {half, float, double, int32, uint16, uint8, int16, int8, int64, complex64, "
        "complex128, bool}")
    .Attr("little_endian: bool = true")
    .SetShapeFn(DecodeRawShape)
    .Doc("Reads the bytes of equally long strings as numbers, which make a new last axis.");

}  // namespace
}  // namespace headrace

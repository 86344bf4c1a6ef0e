// Elementwise ops on the bits of integers.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

void OnBits(OpBuilder& op) {
  op.Input("x: T").Attr("T: {int8, int16, int32, int64, uint8, uint16, uint32, uint64}");
  op.SetShapeFn(BroadcastShape);
}
void BinaryOnBits(OpBuilder& op) { op.With(OnBits).Input("y: T").Output("z: T"); }

REGISTER_OP("Invert").With(OnBits).Output("y: T").Doc("`~x`.");
REGISTER_OP("PopulationCount").With(OnBits).Output("y: uint8").Doc("Counts the bits that are set.");
REGISTER_OP("BitwiseAnd").With(BinaryOnBits).SetIsCommutative().Doc("`x & y`.");
REGISTER_OP("BitwiseOr").With(BinaryOnBits).SetIsCommutative().Doc("`x | y`.");
REGISTER_OP("BitwiseXor").With(BinaryOnBits).SetIsCommutative().Doc("`x ^ y`.");
REGISTER_OP("LeftShift").With(BinaryOnBits).Doc("`x << y`, with `y` clamped to [0, bits - 1].");
REGISTER_OP("RightShift").With(BinaryOnBits).Doc("`x >> y`, with `y` clamped to [0, bits - 1].");

}  // namespace
}  // namespace headrace

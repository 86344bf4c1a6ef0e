// Elementwise functions of two tensors, which are broadcast together.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/math/types.h"

namespace headrace {
namespace {

void Binary(OpBuilder& op) {
  op.Input("x: T").Input("y: T").Output("z: T").SetShapeFn(BroadcastShape);
}

void Arithmetic(OpBuilder& op) {
  op.With(Binary).Attr(
      "T: {bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, "
      "complex128}");
}
REGISTER_OP("Add")
    .With(Binary)
    .Attr(
        "T: {bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, "
        "complex128, string}")
    .Doc("`x + y`. Strings are joined.");
REGISTER_OP("AddV2").With(Arithmetic).SetIsCommutative().SetIsAggregate().Doc("`x + y`.");
REGISTER_OP("Sub").With(Arithmetic).Doc("`x - y`.");
REGISTER_OP("Mul").With(Arithmetic).SetIsCommutative().Doc("`x * y`.");
REGISTER_OP("Div").With(Arithmetic).Doc("`x / y`. Integers round toward zero.");
REGISTER_OP("RealDiv").With(Arithmetic).Doc("`x / y`. Integers round toward zero.");
REGISTER_OP("FloorDiv").With(Arithmetic).Doc("`x / y`, rounded down.");
REGISTER_OP("TruncateDiv").With(Arithmetic).Doc("`x / y`, rounded toward zero.");

void Modulo(OpBuilder& op) {
  op.With(Binary).Attr("T: {int32, int64, bfloat16, half, float, double}");
}
REGISTER_OP("FloorMod").With(Modulo).Doc("The remainder of FloorDiv, which has the sign of `y`.");
REGISTER_OP("TruncateMod").With(Modulo).Doc("The remainder of TruncateDiv, with the sign of `x`.");
REGISTER_OP("Mod").With(Modulo).Doc("An old name of TruncateMod.");

void Guarded(OpBuilder& op) {
  op.With(Binary).Attr("T: {half, float, double, complex64, complex128}");
}
REGISTER_OP("DivNoNan").With(Guarded).Doc("`x / y`, but 0 where `y` is 0.");
REGISTER_OP("MulNoNan").With(Guarded).Doc("`x * y`, but 0 where `y` is 0, whatever `x` is.");
REGISTER_OP("Xdivy").With(Guarded).Doc("`x / y`, but 0 where `x` is 0.");
REGISTER_OP("Xlogy").With(Guarded).Doc("`x * log(y)`, but 0 where `x` is 0.");

REGISTER_OP("Pow").With(Binary).Attr(math_types::kSigned).Doc("`x ** y`.");
REGISTER_OP("Maximum").With(Binary).Attr(math_types::kSignedReal).Doc("The larger, or any NaN.");
REGISTER_OP("Minimum").With(Binary).Attr(math_types::kSignedReal).Doc("The smaller, or any NaN.");
REGISTER_OP("SquaredDifference")
    .With(Binary)
    .Attr(math_types::kSigned)
    .SetIsCommutative()
    .Doc("`|x - y| ** 2`.");

REGISTER_OP("Atan2")
    .Input("y: T")
    .Input("x: T")
    .Output("z: T")
    .Attr(math_types::kFloat)
    .SetShapeFn(BroadcastShape)
    .Doc("The angle of the point (x, y), in [-pi, pi].");

REGISTER_OP("NextAfter")
    .Input("x1: T")
    .Input("x2: T")
    .Output("output: T")
    .Attr("T: {double, float} = float")
    .SetShapeFn(BroadcastShape)
    .Doc("The number next to `x1`, on the side of `x2`.");

REGISTER_OP("Complex")
    .Input("real: T")
    .Input("imag: T")
    .Output("out: Tout")
    .Attr("T: {float, double} = float")
    .Attr("Tout: {complex64, complex128} = complex64")
    .SetShapeFn(BroadcastShape)
    .Doc("`real + 1j * imag`.");

void SpecialResult(OpBuilder& op) {
  op.Output("z: T").Attr(math_types::kWideFloat).SetShapeFn(BroadcastShape);
}
void Special(OpBuilder& op) { op.Input("a: T").Input("x: T").With(SpecialResult); }
REGISTER_OP("Igamma").With(Special).Doc("The regularised lower incomplete gamma function P(a, x).");
REGISTER_OP("Igammac").With(Special).Doc("The regularised upper incomplete gamma function, 1 - P.");
REGISTER_OP("IgammaGradA").With(Special).Doc("The derivative of Igamma by `a`.");
REGISTER_OP("Polygamma").With(Special).Doc("The derivative of order `a` of Digamma.");
REGISTER_OP("Zeta")
    .Input("x: T")
    .Input("q: T")
    .With(SpecialResult)
    .Doc("Hurwitz's zeta function: the sum of `(q + k) ** -x` for k = 0, 1, 2, ...");

void Comparison(OpBuilder& op) {
  op.Input("x: T").Input("y: T").Output("z: bool").SetShapeFn(BroadcastShape);
}
REGISTER_OP("Less").With(Comparison).Attr(math_types::kReal).Doc("`x < y`.");
REGISTER_OP("LessEqual").With(Comparison).Attr(math_types::kReal).Doc("`x <= y`.");
REGISTER_OP("Greater").With(Comparison).Attr(math_types::kReal).Doc("`x > y`.");
REGISTER_OP("GreaterEqual").With(Comparison).Attr(math_types::kReal).Doc("`x >= y`.");

void Equality(OpBuilder& op) {
  op.With(Comparison).Attr("T: {numbertype, string, bool}").SetIsCommutative();
}
REGISTER_OP("Equal").With(Equality).Doc("`x == y`.");
REGISTER_OP("NotEqual").With(Equality).Doc("`x != y`.");

REGISTER_OP("ApproximateEqual")
    .With(Comparison)
    .Attr(math_types::kNumber)
    .Attr("tolerance: float = 0.00001")
    .SetIsCommutative()
    .SetShapeFn(MergedShape)
    .Doc("`|x - y| < tolerance`, for tensors of one shape.");

void Logical(OpBuilder& op) {
  op.Input("x: bool").Input("y: bool").Output("z: bool");
  op.SetIsCommutative().SetShapeFn(BroadcastShape);
}
REGISTER_OP("LogicalAnd").With(Logical).Doc("`x and y`.");
REGISTER_OP("LogicalOr").With(Logical).Doc("`x or y`.");

}  // namespace
}  // namespace headrace

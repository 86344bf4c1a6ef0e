// Elementwise functions of one tensor, and the ops that give their gradients.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/math/types.h"

namespace headrace {
namespace {

template <const std::string_view& kTypes>
void Unary(OpBuilder& op) {
  op.Input("x: T").Output("y: T").Attr(kTypes).SetShapeFn(UnchangedShape);
}
constexpr auto kOfFloat = Unary<math_types::kFloat>;
constexpr auto kOfInexact = Unary<math_types::kInexact>;
constexpr auto kOfSigned = Unary<math_types::kSigned>;

REGISTER_OP("Abs").With(Unary<math_types::kSignedReal>).Doc("`|x|`.");
REGISTER_OP("Neg").With(kOfSigned).Doc("`-x`.");
REGISTER_OP("Sign").With(kOfSigned).Doc("`x / |x|`; 0 for zero and for NaN.");
REGISTER_OP("Square").With(kOfSigned).Doc("`x * x`.");
REGISTER_OP("Reciprocal").With(kOfSigned).Doc("`1 / x`.");
REGISTER_OP("Inv").With(kOfSigned).Doc("An old name of Reciprocal.");

REGISTER_OP("Floor").With(kOfFloat).Doc("Rounds down.");
REGISTER_OP("Ceil").With(kOfFloat).Doc("Rounds up.");
REGISTER_OP("Rint").With(kOfFloat).Doc("Rounds to the nearest integer; ties go to the even one.");
REGISTER_OP("Round").With(kOfSigned).Doc("Rounds to the nearest integer; ties go to the even one.");

REGISTER_OP("Sqrt").With(kOfInexact).Doc("The square root.");
REGISTER_OP("Rsqrt").With(kOfInexact).Doc("`1 / sqrt(x)`.");
REGISTER_OP("Exp").With(kOfInexact).Doc("`e ** x`.");
REGISTER_OP("Expm1").With(kOfInexact).Doc("`exp(x) - 1`, accurate near zero.");
REGISTER_OP("Log").With(kOfInexact).Doc("The natural logarithm.");
REGISTER_OP("Log1p").With(kOfInexact).Doc("`log(1 + x)`, accurate near zero.");
REGISTER_OP("Sigmoid").With(kOfInexact).Doc("`1 / (1 + exp(-x))`.");

REGISTER_OP("Sin").With(kOfInexact).Doc("The sine of an angle in radians.");
REGISTER_OP("Cos").With(kOfInexact).Doc("The cosine of an angle in radians.");
REGISTER_OP("Tan").With(kOfSigned).Doc("The tangent of an angle in radians.");
REGISTER_OP("Asin").With(kOfSigned).Doc("The inverse sine, in [-pi / 2, pi / 2].");
REGISTER_OP("Acos").With(kOfSigned).Doc("The inverse cosine, in [0, pi].");
REGISTER_OP("Atan").With(kOfSigned).Doc("The inverse tangent, in [-pi / 2, pi / 2].");
REGISTER_OP("Sinh").With(kOfInexact).Doc("The hyperbolic sine.");
REGISTER_OP("Cosh").With(kOfInexact).Doc("The hyperbolic cosine.");
REGISTER_OP("Tanh").With(kOfInexact).Doc("The hyperbolic tangent.");
REGISTER_OP("Asinh").With(kOfInexact).Doc("The inverse hyperbolic sine.");
REGISTER_OP("Acosh").With(kOfInexact).Doc("The inverse hyperbolic cosine.");
REGISTER_OP("Atanh").With(kOfInexact).Doc("The inverse hyperbolic tangent.");

REGISTER_OP("Erf").With(kOfFloat).Doc("Gauss's error function.");
REGISTER_OP("Erfc").With(kOfFloat).Doc("`1 - erf(x)`, accurate for large `x`.");
REGISTER_OP("Lgamma").With(kOfFloat).Doc("`log(|gamma(x)|)`.");
REGISTER_OP("Digamma").With(kOfFloat).Doc("The derivative of Lgamma; infinite at its poles.");
REGISTER_OP("BesselI0e").With(kOfFloat).Doc("`exp(-|x|)` times the modified Bessel function I0.");
REGISTER_OP("BesselI1e").With(kOfFloat).Doc("`exp(-|x|)` times the modified Bessel function I1.");

void GradientFromResult(OpBuilder& op) {
  op.Input("y: T").Input("dy: T").Output("z: T").Attr(math_types::kInexact).SetShapeFn(MergedShape);
  op.Doc("The gradient of a function's input, from its result `y` and the gradient `dy` of that.");
}
REGISTER_OP("InvGrad").With(GradientFromResult);
REGISTER_OP("ReciprocalGrad").With(GradientFromResult);
REGISTER_OP("RsqrtGrad").With(GradientFromResult);
REGISTER_OP("SigmoidGrad").With(GradientFromResult);
REGISTER_OP("SqrtGrad").With(GradientFromResult);
REGISTER_OP("TanhGrad").With(GradientFromResult);

void FloatTest(OpBuilder& op) {
  op.Input("x: T").Output("y: bool").Attr(math_types::kFloat).SetShapeFn(UnchangedShape);
}
REGISTER_OP("IsNan").With(FloatTest).Doc("Which elements are NaN.");
REGISTER_OP("IsInf").With(FloatTest).Doc("Which elements are infinite.");
REGISTER_OP("IsFinite").With(FloatTest).Doc("Which elements are neither NaN nor infinite.");

REGISTER_OP("LogicalNot")
    .Input("x: bool")
    .Output("y: bool")
    .SetShapeFn(UnchangedShape)
    .Doc("`not x`.");

REGISTER_OP("Cast")
    .Input("x: SrcT")
    .Output("y: DstT")
    .Attr("SrcT: type")
    .Attr("DstT: type")
    .Attr("Truncate: bool = false")
    .SetShapeFn(UnchangedShape)
    .Doc(R"(Converts between numbers and bools. Floats become integers by rounding toward zero.
Truncate: Whether a float becomes a narrower one by rounding toward zero, not to the nearest.)");

void ComplexToReal(OpBuilder& op) {
  op.Attr("T: {complex64, complex128} = complex64").Attr("Tout: {float, double} = float");
  op.SetShapeFn(UnchangedShape);
}
void ComplexPart(OpBuilder& op) { op.Input("input: T").Output("output: Tout").With(ComplexToReal); }
REGISTER_OP("Real").With(ComplexPart).Doc("The real part.");
REGISTER_OP("Imag").With(ComplexPart).Doc("The imaginary part.");
REGISTER_OP("Angle").With(ComplexPart).Doc("The argument, in [-pi, pi].");
REGISTER_OP("ComplexAbs").Input("x: T").Output("y: Tout").With(ComplexToReal).Doc("The modulus.");

REGISTER_OP("Conj")
    .Input("input: T")
    .Output("output: T")
    .Attr("T: {complex64, complex128, variant} = complex64")
    .SetShapeFn(UnchangedShape)
    .Doc("The complex conjugate.");

}  // namespace
}  // namespace headrace

// Pointwise activations and their gradients. The kernels are with the other pointwise ones.

#include "tensorflow/core/ops/nn/rules.h"

namespace headrace::nn_rules {
namespace {

void Activation(OpBuilder& op) {
  op.Input("features: T").Output("activations: T").SetShapeFn(UnchangedShape);
}
void GradFromFeatures(OpBuilder& op) {
  op.Input("gradients: T").Input("features: T").Output("backprops: T").SetShapeFn(MergedShape);
  op.Doc("Multiplies `gradients` by the activation's slope at `features`.");
}
void GradFromOutputs(OpBuilder& op) {
  op.Input("gradients: T").Input("outputs: T").Output("backprops: T").SetShapeFn(MergedShape);
  op.Doc("Multiplies `gradients` by the activation's slope where it yields `outputs`.");
}

REGISTER_OP("Relu").With(Activation).Attr("T: {realnumbertype, qint8}").Doc("`max(features, 0)`.");
REGISTER_OP("ReluGrad").With(GradFromFeatures).Attr("T: realnumbertype");

REGISTER_OP("Relu6").With(Activation).Attr("T: realnumbertype").Doc("`min(max(features, 0), 6)`.");
REGISTER_OP("Relu6Grad").With(GradFromFeatures).Attr("T: realnumbertype");

void LeakyAttrs(OpBuilder& op) {
  op.Attr("alpha: float = 0.2").Attr("T: {half, bfloat16, float, double} = float");
}
REGISTER_OP("LeakyRelu")
    .With(Activation)
    .With(LeakyAttrs)
    .Doc("`features` where it is positive, and `alpha * features` elsewhere.");
REGISTER_OP("LeakyReluGrad").With(GradFromFeatures).With(LeakyAttrs);

REGISTER_OP("Elu")
    .With(Activation)
    .With(FloatT)
    .Doc("`features` where it is positive, and `exp(features) - 1` elsewhere.");
REGISTER_OP("EluGrad").With(GradFromOutputs).With(FloatT);

REGISTER_OP("Selu")
    .With(Activation)
    .With(FloatT)
    .Doc("`1.0507 * features` where it is positive, and `1.7581 * (exp(features) - 1)` elsewhere.");
REGISTER_OP("SeluGrad").With(GradFromOutputs).With(FloatT);

REGISTER_OP("Softplus").With(Activation).With(FloatT).Doc("`log(exp(features) + 1)`.");
REGISTER_OP("SoftplusGrad").With(GradFromFeatures).With(FloatT);

REGISTER_OP("Softsign").With(Activation).With(FloatT).Doc("`features / (abs(features) + 1)`.");
REGISTER_OP("SoftsignGrad").With(GradFromFeatures).With(FloatT);

}  // namespace
}  // namespace headrace::nn_rules

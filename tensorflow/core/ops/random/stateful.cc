// Random tensors whose stream continues from run to run.

#include "tensorflow/core/ops/random/rules.h"

namespace headrace::random_rules {
namespace {

void RandomFloats(OpBuilder& op) {
  op.Input("shape: T").Output("output: dtype").With(Seeded);
  op.Attr("dtype: {half, bfloat16, float, double}").Attr("T: {int32, int64}");
  op.SetShapeFn(RandomShape);
}
REGISTER_OP("RandomUniform").With(RandomFloats).Doc("Draws uniformly from [0, 1).");
REGISTER_OP("RandomStandardNormal").With(RandomFloats).Doc("Draws from the standard normal.");
REGISTER_OP("TruncatedNormal")
    .With(RandomFloats)
    .Doc("Draws from the standard normal, within (-2, 2).");

REGISTER_OP("RandomUniformInt")
    .Input("shape: T")
    .Input("minval: Tout")
    .Input("maxval: Tout")
    .Output("output: Tout")
    .With(Seeded)
    .Attr("Tout: {int32, int64}")
    .Attr("T: {int32, int64}")
    .SetShapeFn(RandomIntShape)
    .Doc(
        "Draws from [minval, maxval) by a remainder, so a range near the type's is drawn "
        "unevenly.");

REGISTER_OP("RandomShuffle")
    .Input("value: T")
    .Output("output: T")
    .With(Seeded)
    .Attr("T: type")
    .SetShapeFn(UnchangedShape)
    .Doc("Puts the rows of `value` in a random order.");

REGISTER_OP("Multinomial")
    .Input("logits: T")
    .Input("num_samples: int32")
    .Output("output: output_dtype")
    .With(Seeded)
    .Attr("T: realnumbertype")
    .Attr("output_dtype: {int32, int64} = int64")
    .SetShapeFn(MultinomialShape)
    .Doc(R"(Draws class numbers from the softmax of each row.
logits: One that is not finite is never drawn. A row of nothing else yields the number of classes.)");

absl::Status SamplesPerParameterShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(RandomShape(c));
  c.SetOutput(0, Concatenate(c.outputs()[0].shape, c.Input(1)));
  return absl::OkStatus();
}
REGISTER_OP("RandomGamma")
    .Input("shape: S")
    .Input("alpha: T")
    .Output("output: T")
    .With(Seeded)
    .Attr("S: {int32, int64}")
    .Attr("T: {half, float, double}")
    .SetShapeFn(SamplesPerParameterShape)
    .Doc(
        "Draws `shape` values from the gamma distribution of each `alpha`; NaN unless it is "
        "positive.");
REGISTER_OP("RandomGammaGrad")
    .Input("alpha: T")
    .Input("sample: T")
    .Output("output: T")
    .Attr("T: {float, double}")
    .SetShapeFn(BroadcastShape)
    .Doc("The derivative by `alpha` of a gamma sample that keeps its quantile.");
REGISTER_OP("RandomPoissonV2")
    .Input("shape: S")
    .Input("rate: R")
    .Output("output: dtype")
    .With(Seeded)
    .Attr("S: {int32, int64}")
    .Attr("R: {half, float, double, int32, int64} = double")
    .Attr("dtype: {half, float, double, int32, int64} = int64")
    .SetShapeFn(SamplesPerParameterShape)
    .Doc("Draws `shape` counts from the Poisson distribution of each `rate`.");

}  // namespace
}  // namespace headrace::random_rules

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

absl::Status ParameterizedTruncatedNormalShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(RandomShape(c));
  const PartialShape& shape = c.outputs()[0].shape;
  if (shape.rank() == 0) return errors::InvalidArgument("shape must have at least one element");
  for (int i = 1; i < c.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const PartialShape given, c.InputWithRankAtMost(i, 1));
    if (given.rank() < 1 || given.dim(0) == 1 || MergeDims(given.dim(0), shape.dim(0)).ok())
      continue;
    return errors::InvalidArgument(c.node().InputName(i),
                                   " must have length 1 or shape[0] = ", shape.dim(0), ", not ",
                                   given.dim(0));
  }
  return absl::OkStatus();
}
REGISTER_OP("ParameterizedTruncatedNormal")
    .Input("shape: T")
    .Input("means: dtype")
    .Input("stdevs: dtype")
    .Input("minvals: dtype")
    .Input("maxvals: dtype")
    .Output("output: dtype")
    .With(Seeded)
    .Attr("dtype: {half, bfloat16, float, double}")
    .Attr("T: {int32, int64}")
    .SetShapeFn(ParameterizedTruncatedNormalShape)
    .Doc("Normal values between two bounds. Each parameter is one number, or one for each row.");

}  // namespace
}  // namespace headrace::random_rules

// Random tensors that are pure functions of a seed.

#include "tensorflow/core/ops/random/rules.h"

namespace headrace::random_rules {
namespace {

template <absl::Status (*kRule)(ShapeContext&)>
absl::Status WithSeed(ShapeContext& c) {
  if (!c.Input("seed").IsCompatibleWith({2})) {
    return errors::InvalidArgument("seed must have shape [2], not ", c.Input("seed"));
  }
  return kRule(c);
}

void StatelessFloats(OpBuilder& op) {
  op.Input("shape: T")
      .Input("seed: Tseed")
      .Output("output: dtype")
      .Attr("dtype: {half, bfloat16, float, double} = float")
      .Attr("T: {int32, int64} = int32")
      .Attr("Tseed: {int32, int64} = int64")
      .SetShapeFn(WithSeed<RandomShape>);
}
REGISTER_OP("StatelessRandomUniform").With(StatelessFloats).Doc("RandomUniform, from `seed`.");
REGISTER_OP("StatelessRandomNormal")
    .With(StatelessFloats)
    .Doc("RandomStandardNormal, from `seed`.");
REGISTER_OP("StatelessTruncatedNormal").With(StatelessFloats).Doc("TruncatedNormal, from `seed`.");

REGISTER_OP("StatelessRandomUniformInt")
    .Input("shape: T")
    .Input("seed: Tseed")
    .Input("minval: dtype")
    .Input("maxval: dtype")
    .Output("output: dtype")
    .Attr("dtype: {int32, int64}")
    .Attr("T: {int32, int64}")
    .Attr("Tseed: {int32, int64} = int64")
    .SetShapeFn(WithSeed<RandomIntShape>)
    .Doc("RandomUniformInt, from `seed`.");

REGISTER_OP("StatelessMultinomial")
    .Input("logits: T")
    .Input("num_samples: int32")
    .Input("seed: Tseed")
    .Output("output: output_dtype")
    .Attr("T: realnumbertype")
    .Attr("Tseed: {int32, int64} = int64")
    .Attr("output_dtype: {int32, int64} = int64")
    .SetShapeFn(WithSeed<MultinomialShape>)
    .Doc("Multinomial, from `seed`.");

}  // namespace
}  // namespace headrace::random_rules

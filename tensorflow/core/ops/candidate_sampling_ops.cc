// Draws classes for sampled losses.

#include "tensorflow/core/ops/random/rules.h"

namespace headrace::random_rules {
namespace {

absl::StatusOr<PartialShape> TrueClasses(const ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape classes, c.InputWithRank("true_classes", 2));
  const int64_t num_true = c.attr<int64_t>("num_true");
  if (num_true < 0 || !MergeDims(classes.dim(1), num_true).ok()) {
    return errors::InvalidArgument("true_classes must have num_true = ", num_true,
                                   " columns, but has shape ", classes);
  }
  return classes.WithDim(1, num_true);
}

absl::Status SamplerShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape classes, TrueClasses(c));
  c.SetOutput("sampled_candidates", {c.attr<int64_t>("num_sampled")});
  c.SetOutput("true_expected_count", classes);
  c.SetOutput("sampled_expected_count", {c.attr<int64_t>("num_sampled")});
  return absl::OkStatus();
}

void Sampler(OpBuilder& op) {
  op.Input("true_classes: int64")
      .Output("sampled_candidates: int64")
      .Output("true_expected_count: float")
      .Output("sampled_expected_count: float")
      .Attr("num_true: int >= 1")
      .Attr("num_sampled: int >= 1")
      .Attr("unique: bool")
      .SetShapeFn(SamplerShape);
}
void RangeSampler(OpBuilder& op) { op.With(Sampler).Attr("range_max: int >= 1").With(Seeded); }

REGISTER_OP("AllCandidateSampler")
    .With(Sampler)
    .With(Seeded)
    .Doc(R"(Yields each class below `num_sampled`.
seed: Ignored: nothing is random.
seed2: Ignored too.)");
REGISTER_OP("UniformCandidateSampler").With(RangeSampler).Doc("Draws every class equally often.");
REGISTER_OP("LogUniformCandidateSampler")
    .With(RangeSampler)
    .Doc("Draws class `c` in proportion to `log((c + 2) / (c + 1))`.");
REGISTER_OP("LearnedUnigramCandidateSampler")
    .With(RangeSampler)
    .Doc("Draws each class in proportion to one plus its count among earlier true classes.");
REGISTER_OP("FixedUnigramCandidateSampler")
    .With(Sampler)
    .Attr("range_max: int >= 1")
    .Attr("vocab_file: string = ''")
    .Attr("distortion: float = 1")
    .Attr("num_reserved_ids: int = 0")
    .Attr("num_shards: int >= 1 = 1")
    .Attr("shard: int >= 0 = 0")
    .Attr("unigrams: list(float) = []")
    .With(Seeded)
    .Doc("Draws each class in proportion to its weight to the power `distortion`.");

absl::Status AccidentalHitsShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(TrueClasses(c).status());
  for (int i = 0; i < c.num_outputs(); ++i) c.SetOutput(i, PartialShape::OfRank(1));
  return c.CheckRank("sampled_candidates", 1);
}
REGISTER_OP("ComputeAccidentalHits")
    .Input("true_classes: int64")
    .Input("sampled_candidates: int64")
    .Output("indices: int32")
    .Output("ids: int64")
    .Output("weights: float")
    .Attr("num_true: int")
    .Attr("seed: int = 0")
    .Attr("seed2: int = 0")
    .SetShapeFn(AccidentalHitsShape)
    .Doc(R"(For each true class that was drawn: its row, its last place in the draw, and -FLT_MAX.
seed: Ignored: nothing is random.
seed2: Ignored too.)");

}  // namespace
}  // namespace headrace::random_rules

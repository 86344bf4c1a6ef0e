// The last step of a beam search.

#include "tensorflow/core/ops/nn/rules.h"

namespace headrace::nn_rules {
namespace {

absl::Status GatherTreeShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape steps, c.InputWithRank("step_ids", 3));
  TF_RETURN_IF_ERROR(ExpectShape(c, 1, steps));
  TF_RETURN_IF_ERROR(ExpectShape(c, 2, {steps.dim(1)}));
  TF_RETURN_IF_ERROR(c.InputWithRank("end_token", 0).status());
  c.SetOutput("beams", steps);
  return absl::OkStatus();
}
REGISTER_OP("GatherTree")
    .Input("step_ids: T")
    .Input("parent_ids: T")
    .Input("max_sequence_lengths: int32")
    .Input("end_token: T")
    .Output("beams: T")
    .Attr("T: {int32}")
    .SetShapeFn(GatherTreeShape)
    .Doc(R"(Spells out each beam, by following its parents back from its last step.
step_ids: The token that each beam chose: `[time, batch, beam]`.
parent_ids: The beam of the step before that it continued.
max_sequence_lengths: The number of steps of each of the batch.
beams: All is `end_token` after those steps, and after the first `end_token`.)");

}  // namespace
}  // namespace headrace::nn_rules

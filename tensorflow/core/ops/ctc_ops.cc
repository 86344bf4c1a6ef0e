// Connectionist temporal classification. Inputs are logits of shape [time, batch, classes], and the
// last class is the blank.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::StatusOr<int64_t> CtcBatchSize(const ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape inputs, c.InputWithRank("inputs", 3));
  TF_ASSIGN_OR_RETURN(const PartialShape lengths, c.InputWithRank("sequence_length", 1));
  if (inputs.dim(2) == 0) {
    return errors::InvalidArgument("inputs must have at least the blank class");
  }
  const absl::StatusOr<int64_t> batch = MergeDims(inputs.dim(1), lengths.dim(0));
  if (!batch.ok()) return errors::Append(batch.status(), ": len(sequence_length) != batch_size");
  return batch;
}

absl::Status CtcLossShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const int64_t batch, CtcBatchSize(c));
  TF_ASSIGN_OR_RETURN(const PartialShape values, c.InputWithRank("labels_values", 1));
  if (!c.Input("labels_indices").IsCompatibleWith({values.dim(0), 2})) {
    return errors::InvalidArgument(
        "labels_indices must hold a pair for each of labels_values, but "
        "their shapes are ",
        c.Input("labels_indices"), " and ", values);
  }
  c.SetOutput("loss", {batch});
  c.SetOutput("gradient", {c.Input("inputs").dim(0), batch, c.Input("inputs").dim(2)});
  return absl::OkStatus();
}
REGISTER_OP("CTCLoss")
    .Input("inputs: float")
    .Input("labels_indices: int64")
    .Input("labels_values: int32")
    .Input("sequence_length: int32")
    .Output("loss: float")
    .Output("gradient: float")
    .Attr("preprocess_collapse_repeated: bool = false")
    .Attr("ctc_merge_repeated: bool = true")
    .Attr("ignore_longer_outputs_than_inputs: bool = false")
    .SetShapeFn(CtcLossShape)
    .Doc("The negative log-probability of each sequence's labels, over all their alignments.");

// The outputs are the indices, then the values, then the shapes of the paths, and last their
// scores.
absl::Status CtcDecoderShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const int64_t batch, CtcBatchSize(c));
  const int paths = c.num_outputs() / 3;
  const auto* width = c.node().FindAttr<int64_t>("beam_width");
  if (width != nullptr && *width < paths) {
    return errors::InvalidArgument("top_paths = ", paths, " is more than beam_width = ", *width);
  }
  for (int i = 0; i < paths; ++i) {
    c.SetOutput(i, {kUnknownDim, 2});
    c.SetOutput(paths + i, {kUnknownDim});
    c.SetOutput(2 * paths + i, {2});
  }
  c.SetOutput("log_probability", {batch, paths});
  return absl::OkStatus();
}
REGISTER_OP("CTCGreedyDecoder")
    .Input("inputs: float")
    .Input("sequence_length: int32")
    .Output("decoded_indices: int64")
    .Output("decoded_values: int64")
    .Output("decoded_shape: int64")
    .Output("log_probability: float")
    .Attr("merge_repeated: bool = false")
    .SetShapeFn(CtcDecoderShape)
    .Doc(R"(Takes the best class at each time, and drops the blanks.
log_probability: Minus the sum of those classes' inputs.)");
REGISTER_OP("CTCBeamSearchDecoder")
    .Input("inputs: float")
    .Input("sequence_length: int32")
    .Output("decoded_indices: top_paths * int64")
    .Output("decoded_values: top_paths * int64")
    .Output("decoded_shape: top_paths * int64")
    .Output("log_probability: float")
    .Attr("beam_width: int >= 1")
    .Attr("top_paths: int >= 1")
    .Attr("merge_repeated: bool = true")
    .SetShapeFn(CtcDecoderShape)
    .Doc("Finds the likeliest labellings, keeping `beam_width` prefixes at each time.");

}  // namespace
}  // namespace headrace

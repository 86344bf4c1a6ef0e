// Ops that read tensors out of serialized Example and SequenceExample messages.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/parsing/example_layout.h"

namespace headrace {
namespace {

// `outer` is the axes that come before those of one feature.
void SetGroupShapes(ShapeContext& c, const FeatureGroup& group, const PartialShape& outer) {
  const int64_t rank = outer.rank() + 1;
  for (int i = 0; i < group.num_sparse(); ++i) {
    c.SetOutput(group.first_output + i, {kUnknownDim, rank});
    c.SetOutput(group.first_output + group.num_sparse() + i, {kUnknownDim});
    c.SetOutput(group.first_output + 2 * group.num_sparse() + i, {rank});
  }
  for (int i = 0; i < group.num_dense(); ++i) {
    c.SetOutput(group.first_dense_output() + i, Concatenate(outer, group.dense_shapes[i]));
  }
}

absl::Status CheckFeatureDefaults(const ShapeContext& c, const ExampleLayout& layout) {
  for (int i = 0; i < layout.features.num_dense(); ++i) {
    const PartialShape& given = c.Input(layout.first_default + i);
    const PartialShape& shape = layout.features.dense_shapes[i];
    TF_ASSIGN_OR_RETURN(const int64_t count, given.NumElements());
    if (count == kUnknownDim) continue;
    if (shape.IsFullyDefined() ? count != 0 && given != shape : count != 1) {
      return errors::InvalidArgument(
          c.node().InputName(layout.first_default + i), " has shape ", given, ", but must be ",
          shape.IsFullyDefined() ? "empty or like the feature's" : "one value to pad the feature's",
          " shape ", shape);
    }
  }
  return absl::OkStatus();
}

absl::Status ParseExamplesShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const ExampleLayout layout, ReadExampleLayout(c.node()));
  TF_ASSIGN_OR_RETURN(const PartialShape batch, c.InputWithRank(0, layout.is_batch ? 1 : 0));
  if (layout.is_batch) {
    TF_ASSIGN_OR_RETURN(const PartialShape names, c.InputWithRank(1, 1));
    if (names.dim(0) != 0 && !names.IsCompatibleWith(batch)) {
      return errors::InvalidArgument(
          "Expected len(names) == len(serialized), but got: ", names.dim(0), " vs. ", batch.dim(0));
    }
  }
  // Where keys are inputs, they lie between the second input and the defaults.
  for (int key = 2; key < layout.first_default; ++key) TF_RETURN_IF_ERROR(c.CheckRank(key, 0));
  if (layout.is_sequence && !layout.is_batch) TF_RETURN_IF_ERROR(c.CheckRank(1, 1));
  TF_RETURN_IF_ERROR(CheckFeatureDefaults(c, layout));

  SetGroupShapes(c, layout.features, batch);
  if (!layout.is_sequence) return absl::OkStatus();
  SetGroupShapes(c, layout.lists, Concatenate(batch, PartialShape::OfRank(1)));
  for (int i = layout.lists.end_output(); i < c.num_outputs(); ++i) c.SetOutput(i, batch);
  return absl::OkStatus();
}

void ExampleFeatureAttrs(OpBuilder& op) {
  op.Attr("sparse_types: list({float, int64, string}) >= 0")
      .Attr("Tdense: list({float, int64, string}) >= 0")
      .Attr("dense_shapes: list(shape) >= 0")
      .SetShapeFn(ParseExamplesShape);
}

REGISTER_OP("ParseExample")
    .Input("serialized: string")
    .Input("names: string")
    .Input("sparse_keys: Nsparse * string")
    .Input("dense_keys: Ndense * string")
    .Input("dense_defaults: Tdense")
    .Output("sparse_indices: Nsparse * int64")
    .Output("sparse_values: sparse_types")
    .Output("sparse_shapes: Nsparse * int64")
    .Output("dense_values: Tdense")
    .Attr("Nsparse: int >= 0")
    .Attr("Ndense: int >= 0")
    .With(ExampleFeatureAttrs)
    .Doc(R"(Reads features from a vector of Example messages.
names: Empty, or what to call each record in an error.
dense_defaults: For records that lack the feature. If one is empty, the feature is required.
dense_shapes: If a first size is unknown, records are padded to the longest with the default.)");

REGISTER_OP("ParseSingleExample")
    .Input("serialized: string")
    .Input("dense_defaults: Tdense")
    .Output("sparse_indices: num_sparse * int64")
    .Output("sparse_values: sparse_types")
    .Output("sparse_shapes: num_sparse * int64")
    .Output("dense_values: Tdense")
    .Attr("num_sparse: int >= 0")
    .Attr("sparse_keys: list(string) >= 0")
    .Attr("dense_keys: list(string) >= 0")
    .With(ExampleFeatureAttrs)
    .Doc("Like ParseExample, for one message.");

void SequenceExampleResults(OpBuilder& op) {
  op.Output("context_sparse_indices: Ncontext_sparse * int64")
      .Output("context_sparse_values: context_sparse_types")
      .Output("context_sparse_shapes: Ncontext_sparse * int64")
      .Output("context_dense_values: Tcontext_dense")
      .Output("feature_list_sparse_indices: Nfeature_list_sparse * int64")
      .Output("feature_list_sparse_values: feature_list_sparse_types")
      .Output("feature_list_sparse_shapes: Nfeature_list_sparse * int64")
      .Output("feature_list_dense_values: feature_list_dense_types")
      .Attr("Ncontext_sparse: int >= 0 = 0")
      .Attr("Ncontext_dense: int >= 0 = 0")
      .Attr("Nfeature_list_sparse: int >= 0 = 0")
      .Attr("Nfeature_list_dense: int >= 0 = 0")
      .Attr("context_sparse_types: list({float, int64, string}) >= 0 = []")
      .Attr("Tcontext_dense: list({float, int64, string}) >= 0 = []")
      .Attr("feature_list_dense_types: list({float, int64, string}) >= 0 = []")
      .Attr("context_dense_shapes: list(shape) >= 0 = []")
      .Attr("feature_list_sparse_types: list({float, int64, string}) >= 0 = []")
      .Attr("feature_list_dense_shapes: list(shape) >= 0 = []")
      .SetShapeFn(ParseExamplesShape);
}

REGISTER_OP("ParseSingleSequenceExample")
    .Input("serialized: string")
    .Input("feature_list_dense_missing_assumed_empty: string")
    .Input("context_sparse_keys: Ncontext_sparse * string")
    .Input("context_dense_keys: Ncontext_dense * string")
    .Input("feature_list_sparse_keys: Nfeature_list_sparse * string")
    .Input("feature_list_dense_keys: Nfeature_list_dense * string")
    .Input("context_dense_defaults: Tcontext_dense")
    .Input("debug_name: string")
    .With(SequenceExampleResults)
    .Doc(R"(Reads a SequenceExample message. The first axis of a feature list is its steps.
feature_list_dense_missing_assumed_empty: The keys of the dense lists that are not required.)");

REGISTER_OP("ParseSequenceExample")
    .Input("serialized: string")
    .Input("debug_name: string")
    .Input("context_dense_defaults: Tcontext_dense")
    .Attr("feature_list_dense_missing_assumed_empty: list(string) >= 0")
    .Attr("context_sparse_keys: list(string) >= 0")
    .Attr("context_dense_keys: list(string) >= 0")
    .Attr("feature_list_sparse_keys: list(string) >= 0")
    .Attr("feature_list_dense_keys: list(string) >= 0")
    .With(SequenceExampleResults)
    .Output("feature_list_dense_lengths: Nfeature_list_dense * int64")
    .Doc("Reads a vector of SequenceExample messages. Dense lists are padded with zeros.");

}  // namespace
}  // namespace headrace

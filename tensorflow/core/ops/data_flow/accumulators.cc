// Accumulators, which add up the gradients of several workers and drop those that are stale.

#include "tensorflow/core/ops/data_flow/handle_ops.h"

namespace headrace {
namespace {

void MakesAccumulator(OpBuilder& op) {
  op.Output("handle: Ref(string)")
      .Attr("dtype: numbertype")
      .Attr("shape: shape")
      .With(SharedByName)
      .Attr("reduction_type: {'MEAN', 'SUM'} = 'MEAN'")
      .SetShapeFn(NewHandleShape);
}
REGISTER_OP("ConditionalAccumulator").With(MakesAccumulator).Doc("Adds up dense gradients.");
REGISTER_OP("SparseConditionalAccumulator")
    .With(MakesAccumulator)
    .Doc("Adds up sparse gradients. A row's mean is over the gradients that have that row.");

absl::Status CheckAccumulatorArgument(ShapeContext& c) { return c.CheckRank(1, 0); }

REGISTER_OP("AccumulatorNumAccumulated")
    .Input("handle: Ref(string)")
    .Output("num_accumulated: int32")
    .SetShapeFn(ScalarShape)
    .Doc("The number of gradients since the last take.");

REGISTER_OP("AccumulatorSetGlobalStep")
    .Input("handle: Ref(string)")
    .Input("new_global_step: int64")
    .SetShapeFn(CheckAccumulatorArgument)
    .Doc("Sets the step before which gradients are stale.");

REGISTER_OP("AccumulatorApplyGradient")
    .Input("handle: Ref(string)")
    .Input("local_step: int64")
    .Input("gradient: dtype")
    .Attr("dtype: numbertype")
    .SetShapeFn(CheckAccumulatorArgument)
    .Doc("Adds a gradient, unless `local_step` is stale.");

REGISTER_OP("AccumulatorTakeGradient")
    .Input("handle: Ref(string)")
    .Input("num_required: int32")
    .Output("average: dtype")
    .Attr("dtype: numbertype")
    .SetShapeFn(CheckAccumulatorArgument)
    .Doc("Waits for `num_required` gradients, takes their total or mean, and advances the step.");

absl::Status SparseAccumulatorApplyShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRank("gradient_indices", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape values, c.InputWithRankAtLeast("gradient_values", 1));
  if (!MergeDims(indices.dim(0), values.dim(0)).ok()) {
    return errors::InvalidArgument("There are ", indices.dim(0), " indices for ", values.dim(0),
                                   " rows of values");
  }
  return CheckAccumulatorArgument(c);
}
REGISTER_OP("SparseAccumulatorApplyGradient")
    .Input("handle: Ref(string)")
    .Input("local_step: int64")
    .Input("gradient_indices: int64")
    .Input("gradient_values: dtype")
    .Input("gradient_shape: int64")
    .Attr("dtype: numbertype")
    .Attr("has_known_shape: bool")
    .SetShapeFn(SparseAccumulatorApplyShape)
    .Doc("Adds some rows of a gradient, unless `local_step` is stale.");

REGISTER_OP("SparseAccumulatorTakeGradient")
    .Input("handle: Ref(string)")
    .Input("num_required: int32")
    .Output("indices: int64")
    .Output("values: dtype")
    .Output("shape: int64")
    .Attr("dtype: numbertype")
    .SetShapeFn(CheckAccumulatorArgument)
    .Doc("AccumulatorTakeGradient for the rows that were given, in order.");

}  // namespace
}  // namespace headrace

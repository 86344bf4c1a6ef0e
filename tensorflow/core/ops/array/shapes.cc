// Ops that tell shapes, or compute with shapes and axes.

#include <algorithm>

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

void WithIndexOutput(OpBuilder& op) { op.Attr("T: type").Attr("out_type: {int32, int64} = int32"); }

absl::Status ShapeShape(ShapeContext& c) {
  for (int i = 0; i < c.num_inputs(); ++i) {
    c.SetOutput(i, {c.Input(i).has_rank() ? c.Input(i).rank() : kUnknownDim});
  }
  return absl::OkStatus();
}
REGISTER_OP("Shape")
    .Input("input: T")
    .Output("output: out_type")
    .With(WithIndexOutput)
    .SetShapeFn(ShapeShape)
    .Doc("Yields the sizes of `input`, as a vector.");

REGISTER_OP("ShapeN")
    .Input("input: N * T")
    .Output("output: N * out_type")
    .Attr("N: int >= 1")
    .With(WithIndexOutput)
    .SetShapeFn(ShapeShape)
    .Doc("Yields the shape of each input.");

REGISTER_OP("Size")
    .Input("input: T")
    .Output("output: out_type")
    .With(WithIndexOutput)
    .SetShapeFn(ScalarShape)
    .Doc("Yields the number of elements in `input`.");

REGISTER_OP("Rank")
    .Input("input: T")
    .Output("output: int32")
    .Attr("T: type")
    .SetShapeFn(ScalarShape)
    .Doc("Yields the number of axes of `input`.");

absl::Status BroadcastArgsShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape s0, c.InputWithRank("s0", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape s1, c.InputWithRank("s1", 1));
  const bool known = s0.IsFullyDefined() && s1.IsFullyDefined();
  c.SetOutput("r0", {known ? std::max(s0.dim(0), s1.dim(0)) : kUnknownDim});
  return absl::OkStatus();
}
REGISTER_OP("BroadcastArgs")
    .Input("s0: T")
    .Input("s1: T")
    .Output("r0: T")
    .Attr("T: {int32, int64} = int32")
    .SetShapeFn(BroadcastArgsShape)
    .Doc("Yields the shape that the shapes `s0` and `s1` broadcast to.");

absl::Status BroadcastGradientArgsShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("s0", 1));
  TF_RETURN_IF_ERROR(c.CheckRank("s1", 1));
  SetEveryOutput(c, {kUnknownDim});
  return absl::OkStatus();
}
REGISTER_OP("BroadcastGradientArgs")
    .Input("s0: T")
    .Input("s1: T")
    .Output("r0: T")
    .Output("r1: T")
    .Attr("T: {int32, int64} = int32")
    .SetShapeFn(BroadcastGradientArgsShape)
    .Doc("For each of two shapes, yields the axes to sum over to undo their broadcast.");

absl::Status ConcatOffsetShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("concat_dim", 0));
  PartialShape common = {kUnknownDim};
  for (int i = 1; i < c.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(common, Merge(common, c.Input(i)));
    c.SetOutput(i - 1, c.Input(i));
  }
  return absl::OkStatus();
}
REGISTER_OP("ConcatOffset")
    .Input("concat_dim: int32")
    .Input("shape: N * int32")
    .Output("offset: N * int32")
    .Attr("N: int >= 2")
    .SetShapeFn(ConcatOffsetShape)
    .Doc("Yields where tensors of these shapes begin within their concatenation.");

absl::Status InvertPermutationShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape x, c.InputWithRank("x", 1));
  c.SetOutput("y", x);
  return absl::OkStatus();
}
REGISTER_OP("InvertPermutation")
    .Input("x: T")
    .Output("y: T")
    .Attr("T: {int32, int64} = int32")
    .SetShapeFn(InvertPermutationShape)
    .Doc("Yields `y` such that `y[x[i]] = i`.");

absl::Status UnravelIndexShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape dims, c.InputWithRank("dims", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRankAtMost("indices", 1));
  c.SetOutput("output", Concatenate(dims, indices));
  return absl::OkStatus();
}
REGISTER_OP("UnravelIndex")
    .Input("indices: Tidx")
    .Input("dims: Tidx")
    .Output("output: Tidx")
    .Attr("Tidx: {int32, int64} = int32")
    .SetShapeFn(UnravelIndexShape)
    .Doc("Turns flat positions in an array of shape `dims` into columns of coordinates.");

}  // namespace
}  // namespace headrace

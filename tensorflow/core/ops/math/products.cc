// Products of matrices and of vectors.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/math/types.h"

namespace headrace {
namespace {

// The matrix shape of the product of the last two axes of each.
absl::StatusOr<PartialShape> ProductShape(const PartialShape& a, bool flip_a, const PartialShape& b,
                                          bool flip_b) {
  const auto inner = MergeDims(a.dim(flip_a ? -2 : -1), b.dim(flip_b ? -1 : -2));
  if (!inner.ok()) {
    return errors::Append(inner.status(), ". Matrix size-incompatible: In[0]: ", a, ", In[1]: ", b);
  }
  return PartialShape({a.dim(flip_a ? -1 : -2), b.dim(flip_b ? -2 : -1)});
}

absl::Status MatMulShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape a, c.InputWithRank("a", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape b, c.InputWithRank("b", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape product,
                      ProductShape(a, c.attr<bool>("transpose_a"), b, c.attr<bool>("transpose_b")));
  c.SetOutput("product", product);
  return absl::OkStatus();
}
REGISTER_OP("MatMul")
    .Input("a: T")
    .Input("b: T")
    .Output("product: T")
    .Attr("transpose_a: bool = false")
    .Attr("transpose_b: bool = false")
    .Attr(math_types::kSigned)
    .SetShapeFn(MatMulShape)
    .Doc("Multiplies two matrices, either of which may be transposed first.");
REGISTER_OP("SparseMatMul")
    .Input("a: Ta")
    .Input("b: Tb")
    .Output("product: float")
    .Attr("transpose_a: bool = false")
    .Attr("transpose_b: bool = false")
    .Attr("a_is_sparse: bool = false")
    .Attr("b_is_sparse: bool = false")
    .Attr("Ta: {float, bfloat16} = float")
    .Attr("Tb: {float, bfloat16} = float")
    .SetShapeFn(MatMulShape)
    .Doc(R"(MatMul in float.
a_is_sparse: Ignored: a hint that `a` is mostly zeros.
b_is_sparse: Ignored too.)");

template <auto kCombineBatches>
absl::Status BatchMatMulShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape x, c.InputWithRankAtLeast("x", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape y, c.InputWithRankAtLeast("y", 2));
  TF_ASSIGN_OR_RETURN(const PartialShape product,
                      ProductShape(x, c.attr<bool>("adj_x"), y, c.attr<bool>("adj_y")));
  TF_ASSIGN_OR_RETURN(const PartialShape batch, kCombineBatches(x.DropBack(2), y.DropBack(2)));
  c.SetOutput("output", Concatenate(batch, product));
  return absl::OkStatus();
}
void BatchProduct(OpBuilder& op) {
  op.Input("x: T").Input("y: T").Output("output: T").Attr(math_types::kSigned);
  op.Attr("adj_x: bool = false").Attr("adj_y: bool = false");
}
REGISTER_OP("BatchMatMul")
    .With(BatchProduct)
    .SetShapeFn(BatchMatMulShape<Merge>)
    .Doc("Multiplies the matrices in the last two axes, or their conjugate transposes.");
REGISTER_OP("BatchMatMulV2")
    .With(BatchProduct)
    .SetShapeFn(BatchMatMulShape<Broadcast>)
    .Doc("Like BatchMatMul, but the leading axes are broadcast together.");

absl::Status CrossShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape a, c.InputWithRankAtLeast("a", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape b, c.InputWithRankAtLeast("b", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape shape, Merge(a, b));
  TF_RETURN_IF_ERROR(MergeDims(shape.dim(-1), 3).status());
  return MergedShape(c);
}
REGISTER_OP("Cross")
    .Input("a: T")
    .Input("b: T")
    .Output("product: T")
    .Attr(math_types::kReal)
    .SetShapeFn(CrossShape)
    .Doc("The cross products of the vectors in the last axis, whose size is 3.");

}  // namespace
}  // namespace headrace

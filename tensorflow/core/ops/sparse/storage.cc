// Turning sparse tensors into dense stand-ins, which can be queued and batched, and back.

#include "tensorflow/core/ops/sparse/parts.h"

namespace headrace {
namespace {

void StoredSparse(OpBuilder& op) {
  op.Input("sparse_indices: int64").Input("sparse_values: T").Input("sparse_shape: int64");
  op.Attr("T: type");
}
void RestoredSparse(OpBuilder& op) {
  op.Output("sparse_indices: int64").Output("sparse_values: dtype").Output("sparse_shape: int64");
  op.Attr("dtype: type");
}
void TensorsMapAttrs(OpBuilder& op) {
  op.Attr("container: string = ''").Attr("shared_name: string = ''").SetIsStateful();
}

// The rule for one stand-in of shape `kSizes`, or for one per row of the sparse tensor.
template <bool kPerRow, int64_t... kSizes>
absl::Status StandInShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const SparseSizes sizes, SparseInput(c, 0));
  if (kPerRow && sizes.rank != kUnknownDim && sizes.rank < 2) {
    return errors::InvalidArgument("Rank of input SparseTensor should be > 1, but saw rank: ",
                                   sizes.rank);
  }
  const PartialShape one(Dims{kSizes...});
  c.SetOutput(0, Concatenate(PartialShape::OfRank(kPerRow ? 1 : 0), one));
  return absl::OkStatus();
}

REGISTER_OP("SerializeSparse")
    .With(StoredSparse)
    .Output("serialized_sparse: out_type")
    .Attr("out_type: {string, variant} = string")
    .SetShapeFn(StandInShape<false, 3>)
    .Doc("Yields the indices, values and shape as three TensorProtos, or three variants.");
REGISTER_OP("SerializeManySparse")
    .With(StoredSparse)
    .Output("serialized_sparse: out_type")
    .Attr("out_type: {string, variant} = string")
    .SetShapeFn(StandInShape<true, 3>)
    .Doc("SerializeSparse for each slice along the first axis.");
REGISTER_OP("AddSparseToTensorsMap")
    .With(StoredSparse)
    .Output("sparse_handle: int64")
    .With(TensorsMapAttrs)
    .SetShapeFn(StandInShape<false>)
    .Doc("Keeps a sparse tensor in the map named `shared_name`, or as this op, under a new key.");
REGISTER_OP("AddManySparseToTensorsMap")
    .With(StoredSparse)
    .Output("sparse_handles: int64")
    .With(TensorsMapAttrs)
    .SetShapeFn(StandInShape<true>)
    .Doc("AddSparseToTensorsMap for each slice along the first axis.");

absl::Status DeserializeSparseShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape serialized, c.InputWithRankAtLeast(0, 1));
  if (!MergeDims(serialized.dim(-1), 3).ok()) {
    return errors::InvalidArgument("Serialized sparse should have 3 as the last dimension, not ",
                                   serialized);
  }
  SetSparseOutput(c, {});
  return absl::OkStatus();
}
REGISTER_OP("DeserializeSparse")
    .Input("serialized_sparse: Tserialized")
    .With(RestoredSparse)
    .Attr("Tserialized: {string, variant} = string")
    .SetShapeFn(DeserializeSparseShape)
    .Doc("Stacks serialized sparse tensors of one rank along new leading axes, padding each axis.");
REGISTER_OP("DeserializeManySparse")
    .Input("serialized_sparse: string")
    .With(RestoredSparse)
    .SetShapeFn([](ShapeContext& c) -> absl::Status {
      TF_RETURN_IF_ERROR(c.CheckRank(0, 2));
      return DeserializeSparseShape(c);
    })
    .Doc("DeserializeSparse for a matrix of strings.");
REGISTER_OP("TakeManySparseFromTensorsMap")
    .Input("sparse_handles: int64")
    .With(RestoredSparse)
    .With(TensorsMapAttrs)
    .SetShapeFn([](ShapeContext& c) {
      SetSparseOutput(c, {});
      return c.CheckRank(0, 1);
    })
    .Doc("Removes sparse tensors from the map named `shared_name`, and stacks them.");

}  // namespace
}  // namespace headrace

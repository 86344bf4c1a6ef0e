// Ops that combine the rows of a tensor that have the same segment id.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"
#include "tensorflow/core/ops/math/types.h"

namespace headrace {
namespace {

// Makes the output `rows` of the shape `row`. Their number is the input `count`, if there is one.
absl::Status SetSegments(ShapeContext& c, int count, const PartialShape& row) {
  std::optional<int64_t> rows;
  if (count < c.num_inputs()) {
    TF_ASSIGN_OR_RETURN(rows, c.InputInt(count));
  }
  if (rows.value_or(0) < 0) {
    return errors::InvalidArgument(c.node().InputName(count), " must not be negative: ", *rows);
  }
  c.SetOutput(0, Concatenate({rows.value_or(kUnknownDim)}, row));
  return absl::OkStatus();
}

absl::Status SortedSegmentShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape data, c.InputWithRankAtLeast("data", 1));
  TF_ASSIGN_OR_RETURN(const PartialShape ids, c.InputWithRank("segment_ids", 1));
  if (!MergeDims(data.dim(0), ids.dim(0)).ok()) {
    return errors::InvalidArgument(
        "segment_ids should be the same size as dimension 0 of input: ", ids, " vs. ", data);
  }
  return SetSegments(c, 2, data.DropFront(1));
}
template <const std::string_view& kTypes>
void SortedSegment(OpBuilder& op) {
  op.Input("data: T").Input("segment_ids: Tindices").Output("output: T");
  op.Attr(kTypes).Attr("Tindices: {int32, int64}").SetShapeFn(SortedSegmentShape);
}
constexpr auto kSortedNumbers = SortedSegment<math_types::kNumber>;
constexpr auto kSortedReals = SortedSegment<math_types::kReal>;
REGISTER_OP("SegmentSum").With(kSortedNumbers).Doc("Adds rows by their sorted ids.");
REGISTER_OP("SegmentProd").With(kSortedNumbers).Doc("Multiplies rows by their sorted ids.");
REGISTER_OP("SegmentMean").With(kSortedNumbers).Doc("Averages rows by sorted ids; 0 if none.");
REGISTER_OP("SegmentMax").With(kSortedReals).Doc("The maximum of rows by sorted ids; 0 if none.");
REGISTER_OP("SegmentMin").With(kSortedReals).Doc("The minimum of rows by sorted ids; 0 if none.");

absl::Status UnsortedSegmentShape(ShapeContext& c) {
  const PartialShape& data = c.Input("data");
  const PartialShape& ids = c.Input("segment_ids");
  if (!data.has_rank() || !ids.has_rank()) return SetSegments(c, 2, PartialShape::Unknown());
  if (ids.rank() > data.rank() || !ids.IsCompatibleWith(data.Slice(0, ids.rank()))) {
    return errors::InvalidArgument("data.shape = ", data,
                                   " does not start with segment_ids.shape = ", ids);
  }
  return SetSegments(c, 2, data.DropFront(ids.rank()));
}
template <const std::string_view& kTypes>
void UnsortedSegment(OpBuilder& op) {
  op.Input("data: T").Input("segment_ids: Tindices").Input("num_segments: Tnumsegments");
  op.Output("output: T").Attr(kTypes).Attr("Tindices: {int32, int64}");
  op.Attr("Tnumsegments: {int32, int64} = int32").SetShapeFn(UnsortedSegmentShape);
}
REGISTER_OP("UnsortedSegmentSum")
    .With(UnsortedSegment<math_types::kNumber>)
    .Doc("Adds rows by their ids. Those with negative ids are dropped.");
REGISTER_OP("UnsortedSegmentProd")
    .With(UnsortedSegment<math_types::kNumber>)
    .Doc("Multiplies rows by their ids. Those with negative ids are dropped.");
REGISTER_OP("UnsortedSegmentMax")
    .With(UnsortedSegment<math_types::kReal>)
    .Doc("The maximum of rows by their ids; the lowest finite number if there are none.");
REGISTER_OP("UnsortedSegmentMin")
    .With(UnsortedSegment<math_types::kReal>)
    .Doc("The minimum of rows by their ids; the highest finite number if there are none.");

absl::Status SparseSegmentShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape data, c.InputWithRankAtLeast(0, 1));
  TF_ASSIGN_OR_RETURN(const PartialShape indices, c.InputWithRank("indices", 1));
  TF_RETURN_IF_ERROR(Merge(indices, c.Input("segment_ids")).status());
  return SetSegments(c, 3, data.DropFront(1));
}
template <const std::string_view& kTypes>
void ChosenRows(OpBuilder& op) {
  op.Input("indices: Tidx").Input("segment_ids: int32").Output("output: T");
  op.Attr(kTypes).Attr("Tidx: {int32, int64} = int32").SetShapeFn(SparseSegmentShape);
}
void SparseSum(OpBuilder& op) {
  op.Input("data: T").With(ChosenRows<math_types::kReal>);
  op.Doc("Adds the rows `data[indices]` by their sorted ids.");
}
void SparseMean(OpBuilder& op) {
  op.Input("data: T").With(ChosenRows<math_types::kWideFloat>);
  op.Doc("Averages the rows `data[indices]` by their sorted ids.");
}
void SparseSqrtN(OpBuilder& op) {
  op.Input("data: T").With(ChosenRows<math_types::kWideFloat>);
  op.Doc("Adds the rows `data[indices]` by their sorted ids, and divides by the count's root.");
}
void Counted(OpBuilder& op) {
  op.Input("num_segments: Tnumsegments").Attr("Tnumsegments: {int32, int64} = int32");
}
void SparseGradient(OpBuilder& op) {
  op.Input("grad: T").With(ChosenRows<math_types::kWideFloat>).Input("output_dim0: int32");
  op.Doc("The gradient of `data`, which has `output_dim0` rows.");
}
REGISTER_OP("SparseSegmentSum").With(SparseSum);
REGISTER_OP("SparseSegmentSumWithNumSegments").With(SparseSum).With(Counted);
REGISTER_OP("SparseSegmentMean").With(SparseMean);
REGISTER_OP("SparseSegmentMeanWithNumSegments").With(SparseMean).With(Counted);
REGISTER_OP("SparseSegmentMeanGrad").With(SparseGradient);
REGISTER_OP("SparseSegmentSqrtN").With(SparseSqrtN);
REGISTER_OP("SparseSegmentSqrtNWithNumSegments").With(SparseSqrtN).With(Counted);
REGISTER_OP("SparseSegmentSqrtNGrad").With(SparseGradient);

}  // namespace
}  // namespace headrace

// Crossing features.

#include "tensorflow/core/ops/sparse/parts.h"

namespace headrace {
namespace {

absl::Status SparseCrossShape(ShapeContext& c) {
  const int count = c.node().InputRange("indices").size();
  if (c.node().InputRange("values").size() != count) {
    return errors::InvalidArgument("Expected ", count, " input values, got ",
                                   c.node().InputRange("values").size());
  }
  if (c.attr<bool>("hashed_output") != (c.attr<DataType>("out_type") == DataType::kInt64)) {
    return errors::InvalidArgument("out_type must be int64 with hashed_output, and string without");
  }
  for (int i = 0; i < count; ++i) {
    TF_ASSIGN_OR_RETURN(const SparseSizes sizes, SparseInput(c, i, count + i, 2 * count + i));
    TF_RETURN_IF_ERROR(MergeRanks(sizes.rank, 2).status());
  }
  for (int i = 3 * count; i < c.num_inputs(); ++i) TF_RETURN_IF_ERROR(c.CheckRank(i, 2));
  SetSparseOutput(c, {kUnknownDim, 2});
  return absl::OkStatus();
}
REGISTER_OP("SparseCross")
    .Input("indices: N * int64")
    .Input("values: sparse_types")
    .Input("shapes: N * int64")
    .Input("dense_inputs: dense_types")
    .Output("output_indices: int64")
    .Output("output_values: out_type")
    .Output("output_shape: int64")
    .Attr("N: int >= 0")
    .Attr("hashed_output: bool")
    .Attr("num_buckets: int >= 0")
    .Attr("hash_key: int")
    .Attr("sparse_types: list({int64, string}) >= 0")
    .Attr("dense_types: list({int64, string}) >= 0")
    .Attr("out_type: {int64, string}")
    .Attr("internal_type: {int64, string}")
    .SetShapeFn(SparseCrossShape)
    .Doc(R"(For each row of some matrices, lists every way to take one value from each.
hashed_output: Whether a combination is hashed, starting from `hash_key`, or joined by `_X_`.
num_buckets: If positive, the modulus of the hashes.
internal_type: Makes no difference to the result.)");
REGISTER_OP("SparseFeatureCross")
    .Input("indices: N * int64")
    .Input("values: sparse_types")
    .Input("shapes: N * int64")
    .Input("dense: dense_types")
    .Output("output_indices: int64")
    .Output("output_values: out_type")
    .Output("output_shape: int64")
    .Attr("N: int >= 0")
    .Attr("hashed_output: bool")
    .Attr("num_buckets: int >= 0")
    .Attr("sparse_types: list({int64, string}) >= 0")
    .Attr("dense_types: list({int64, string}) >= 0")
    .Attr("out_type: {int64, string}")
    .Attr("internal_type: {int64, string}")
    .SetShapeFn(SparseCrossShape)
    .Doc(R"(Is SparseCross with an older and weaker hash, which has no key.
internal_type: Makes no difference to the result.)");

}  // namespace
}  // namespace headrace

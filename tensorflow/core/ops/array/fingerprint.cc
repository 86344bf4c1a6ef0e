// Hashing the rows of a tensor.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

absl::Status FingerprintShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape data, c.InputWithRankAtLeast("data", 1));
  TF_RETURN_IF_ERROR(c.CheckRank("method", 0));
  c.SetOutput("fingerprint", {data.dim(0), 8});
  return absl::OkStatus();
}
REGISTER_OP("Fingerprint")
    .Input("data: T")
    .Input("method: string")
    .Output("fingerprint: uint8")
    .Attr("T: type")
    .SetShapeFn(FingerprintShape)
    .Doc("Hashes the bytes of each row of data to eight. The method must be farmhash64.");

}  // namespace
}  // namespace headrace

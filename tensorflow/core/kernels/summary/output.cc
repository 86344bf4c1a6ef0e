#include "tensorflow/core/kernels/summary/output.h"

#include <limits>

#include "absl/strings/escaping.h"
#include "utf8_validity.h"

namespace headrace {

absl::Status CheckSummaryTag(std::string_view tag) {
  if (utf8_range::IsStructurallyValid(tag)) return absl::OkStatus();
  return errors::InvalidArgument("The tag '", absl::CHexEscape(tag), "' is not UTF-8");
}

absl::StatusOr<std::string> SummaryTag(const KernelContext& ctx) {
  const Tensor& tag = ctx.input(0);
  if (tag.rank() > 1 || tag.num_elements() != 1) {
    return errors::InvalidArgument("tag must be scalar, but has shape ", tag.shape());
  }
  TF_RETURN_IF_ERROR(CheckSummaryTag(tag.scalar<std::string>()));
  return tag.scalar<std::string>();
}

absl::Status SetSummaryOutput(KernelContext& ctx, const tensorflow::Summary& summary) {
  const size_t size = summary.ByteSizeLong();
  if (size > std::numeric_limits<int32_t>::max()) {
    return errors::InvalidArgument("The summary has ", size, " bytes; the limit is 2 GB");
  }
  ctx.SetOutput(0, Tensor::Scalar(summary.SerializeAsString()));
  return absl::OkStatus();
}

}  // namespace headrace

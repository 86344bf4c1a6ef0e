// Summaries that hold values as they are, and the merging of summaries.

#include <set>

#include "tensorflow/core/kernels/summary/output.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace {
namespace {

absl::Status ScalarSummary(KernelContext& ctx) {
  const Tensor& tags = ctx.input(0);
  const Tensor& values = ctx.input(1);
  if (tags.shape() != values.shape()) {
    const std::string which =
        tags.num_elements() == 1 ? absl::StrCat(" (tag '", tags.scalar<std::string>(), "')") : "";
    return errors::InvalidArgument("tags and values not the same shape: ", tags.shape(),
                                   " != ", values.shape(), which);
  }
  tensorflow::Summary summary;
  for (const std::string& tag : tags.flat<std::string>()) {
    TF_RETURN_IF_ERROR(CheckSummaryTag(tag));
    summary.add_value()->set_tag(tag);
  }
  TF_RETURN_IF_ERROR(Dispatch(kRealTypes, values.dtype(), [&](auto zero) {
    const auto* next = values.data<decltype(zero)>();
    for (auto& value : *summary.mutable_value()) {
      value.set_simple_value(static_cast<float>(*next++));
    }
    return absl::OkStatus();
  }));
  return SetSummaryOutput(ctx, summary);
}
REGISTER_KERNEL("ScalarSummary", kCpu, ScalarSummary);

absl::Status TensorSummary(KernelContext& ctx) {
  tensorflow::Summary summary;
  tensorflow::Summary::Value& value = *summary.add_value();
  value.set_node_name(ctx.node().name());
  TF_RETURN_IF_ERROR(ToProto(ctx.input(0), *value.mutable_tensor()));
  return SetSummaryOutput(ctx, summary);
}
REGISTER_KERNEL("TensorSummary", kCpu, TensorSummary);

absl::Status TensorSummaryV2(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const std::string tag, SummaryTag(ctx));
  tensorflow::Summary summary;
  tensorflow::Summary::Value& value = *summary.add_value();
  value.set_tag(tag);
  TF_RETURN_IF_ERROR(ToProto(ctx.input(1), *value.mutable_tensor()));
  const Tensor& metadata = ctx.input(2);
  if (metadata.num_elements() != 1 ||
      !value.mutable_metadata()->ParseFromString(metadata.scalar<std::string>())) {
    return errors::InvalidArgument("The metadata of '", tag, "' is not one SummaryMetadata");
  }
  return SetSummaryOutput(ctx, summary);
}
REGISTER_KERNEL("TensorSummaryV2", kCpu, TensorSummaryV2);

absl::Status MergeSummary(KernelContext& ctx) {
  tensorflow::Summary merged;
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    for (const std::string& bytes : ctx.input(i).flat<std::string>()) {
      if (!merged.MergeFromString(bytes)) {
        return errors::InvalidArgument("Could not parse one of the summary inputs: inputs[", i,
                                       "] is not a serialized Summary");
      }
    }
  }
  std::set<std::string_view> tags;
  for (const tensorflow::Summary::Value& value : merged.value()) {
    // TensorSummary's values have a node's name instead.
    if (!value.tag().empty() && !tags.insert(value.tag()).second) {
      return errors::InvalidArgument("Duplicate tag ", value.tag(), " found in summary inputs");
    }
  }
  return SetSummaryOutput(ctx, merged);
}
REGISTER_KERNEL("MergeSummary", kCpu, MergeSummary);

}  // namespace
}  // namespace headrace

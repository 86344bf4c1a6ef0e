// What the summary kernels share.
#pragma once

#include <string>
#include <string_view>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/framework/summary.pb.h"

namespace headrace {

// A tag must be UTF-8, or no reader could parse the summary.
absl::Status CheckSummaryTag(std::string_view tag);

// Input 0, which must be one valid tag.
absl::StatusOr<std::string> SummaryTag(const KernelContext& ctx);

absl::Status SetSummaryOutput(KernelContext& ctx, const tensorflow::Summary& summary);

}  // namespace headrace

#include "tensorflow/core/common_runtime/call_limits.h"

#include <algorithm>

namespace headrace {
namespace {

absl::Status CallsTooDeep(std::string_view function) {
  return errors::InvalidArgument("Calls nest more than ", CallLimits::kMaxDepth,
                                 " deep, through function ", function);
}

}  // namespace

absl::Status CallLimits::Check(const FunctionRef& call) {
  Extent total;
  absl::Status status = AddCall(call.name, call.attrs, 0, total);
  if (!status.ok()) Forget();  // Some measurements were left unfinished.
  return status;
}

absl::Status CallLimits::AddCall(const std::string& name, const AttrMap& attrs, int level,
                                 Extent& total) {
  if (const FunctionDef* function = library_.Find(name)) {
    if (level >= kMaxDepth) return CallsTooDeep(name);
    TF_ASSIGN_OR_RETURN(const Extent extent, Measure(*function, level));
    if (level + extent.depth > kMaxDepth) return CallsTooDeep(name);
    total = {std::max(total.depth, extent.depth), total.nodes + extent.nodes};
  }
  for (const auto& [key, value] : attrs) {
    if (const auto* named = value.get_if<FunctionRef>()) {
      TF_RETURN_IF_ERROR(AddCall(named->name, named->attrs, level, total));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<CallLimits::Extent> CallLimits::Measure(const FunctionDef& function, int level) {
  const std::string& name = function.signature.name;
  if (const auto [known, is_new] = extents_.try_emplace(&function); !is_new) {
    if (known->second.has_value()) return *known->second;
    return errors::InvalidArgument("Function ", name, " is recursive, which is not supported");
  }
  Extent extent = {0, static_cast<int64_t>(function.nodes.size())};
  for (const NodeDef& node : function.nodes) {
    TF_RETURN_IF_ERROR(AddCall(node.op, node.attrs, level + 1, extent));
  }
  if (extent.nodes > kMaxNodes) {
    return errors::InvalidArgument("Function ", name, " has more than ", kMaxNodes,
                                   " nodes, counting those of every call that it makes");
  }
  ++extent.depth;
  extents_[&function] = extent;
  return extent;
}

}  // namespace headrace

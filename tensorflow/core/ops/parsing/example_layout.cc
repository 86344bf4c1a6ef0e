#include "tensorflow/core/ops/parsing/example_layout.h"

namespace headrace {
namespace {

// Checks that the attributes which count or name a kind of feature agree on `count`.
absl::Status CheckFeatureCount(const NodeInfo& node, const std::string& kind, int64_t count) {
  for (const std::string& name : {"N" + kind, "num_" + kind, kind + "_keys", kind + "_shapes"}) {
    const auto found = node.attrs().find(name);
    if (found == node.attrs().end()) continue;
    const AttrValue& value = found->second;
    const int64_t stated = value.type().is_list ? value.list_size() : node.attr<int64_t>(name);
    if (stated != count) {
      return errors::InvalidArgument(name, " speaks of ", stated, " features, but there are types ",
                                     "for ", count);
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<FeatureGroup> ReadFeatureGroup(const NodeInfo& node, const std::string& prefix,
                                              std::string_view dense_types, int first_output) {
  const FeatureGroup group = {
      node.attr<DataTypes>(prefix + "sparse_types"), node.attr<DataTypes>(dense_types),
      node.attr<std::vector<PartialShape>>(prefix + "dense_shapes"), first_output};
  TF_RETURN_IF_ERROR(CheckFeatureCount(node, prefix + "sparse", group.num_sparse()));
  TF_RETURN_IF_ERROR(CheckFeatureCount(node, prefix + "dense", group.num_dense()));
  for (const PartialShape& shape : group.dense_shapes) {
    const bool may_pad = prefix.empty() && shape.rank() > 0;
    const PartialShape fixed = may_pad && shape.dim(0) == kUnknownDim ? shape.DropFront(1) : shape;
    if (!fixed.IsFullyDefined()) {
      return errors::InvalidArgument(prefix, "dense_shapes has ", shape, ", but every size ",
                                     may_pad ? "after the first " : "", "must be known");
    }
    TF_RETURN_IF_ERROR(fixed.NumElements().status());
  }
  return group;
}

}  // namespace

absl::StatusOr<ExampleLayout> ReadExampleLayout(const NodeInfo& node) {
  const std::string& op = node.op().name;
  ExampleLayout layout;
  layout.is_batch = op == "ParseExample" || op == "ParseSequenceExample";
  layout.is_sequence = op == "ParseSingleSequenceExample" || op == "ParseSequenceExample";
  if (layout.is_sequence) {
    TF_ASSIGN_OR_RETURN(layout.features, ReadFeatureGroup(node, "context_", "Tcontext_dense", 0));
    TF_ASSIGN_OR_RETURN(layout.lists,
                        ReadFeatureGroup(node, "feature_list_", "feature_list_dense_types",
                                         layout.features.end_output()));
    layout.first_default = node.InputRange("context_dense_defaults").begin;
  } else {
    TF_ASSIGN_OR_RETURN(layout.features, ReadFeatureGroup(node, "", "Tdense", 0));
    layout.first_default = node.InputRange("dense_defaults").begin;
  }
  return layout;
}

}  // namespace headrace

// The kernel of the four ops that parse examples.

#include <algorithm>

#include "absl/strings/escaping.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/parsing/columns.h"
#include "tensorflow/core/ops/parsing/example_layout.h"

namespace headrace {
namespace {

// Yields the strings of the attribute or the inputs with a given name. They outlive the parser.
using KeySource = absl::FunctionRef<std::vector<std::string_view>(const std::string&)>;

// Parses one of the maps in each record.
class GroupParser {
 public:
  GroupParser(const ExampleLayout& layout, FeatureFinder::Map map, KeySource keys)
      : map_(map), is_batch_(layout.is_batch) {
    const bool has_lists = map == FeatureFinder::Map::kFeatureLists;
    const FeatureGroup& group = has_lists ? layout.lists : layout.features;
    const std::string prefix = has_lists ? "feature_list_" : layout.is_sequence ? "context_" : "";
    const std::vector<std::string_view> sparse_keys = keys(prefix + "sparse_keys");
    for (int i = 0; i < group.num_sparse(); ++i) {
      Add(sparse_keys[i], group.sparse_types[i], group.first_output + i).output_stride =
          group.num_sparse();
    }
    const std::vector<std::string_view> dense_keys = keys(prefix + "dense_keys");
    std::vector<std::string_view> optional;
    if (has_lists) optional = keys("feature_list_dense_missing_assumed_empty");
    for (int i = 0; i < group.num_dense(); ++i) {
      ColumnSpec& spec = Add(dense_keys[i], group.dense_types[i], group.first_dense_output() + i);
      const PartialShape& shape = group.dense_shapes[i];
      spec.form = shape.IsFullyDefined() ? ColumnSpec::Form::kFixed : ColumnSpec::Form::kPadded;
      spec.shape = (shape.IsFullyDefined() ? shape : shape.DropFront(1)).ToShape();
      spec.default_input = layout.first_default + i;
      spec.length_output = group.end_output() + i;
      spec.is_required = std::count(optional.begin(), optional.end(), spec.key) == 0;
    }
  }

  absl::Status Parse(KernelContext& ctx, absl::Span<const std::string> names) const {
    constexpr size_t kQuotedBytes = 40;
    const auto serialized = ctx.input(0).flat<std::string>();
    const int64_t slots = finder_.num_slots();
    absl::InlinedVector<FeatureFinder::Found, 8> found(serialized.size() * slots);
    const FoundRecords records = {ctx.input(0).num_elements(), is_batch_, names, found.data(),
                                  slots};
    for (int64_t i = 0; i < records.count; ++i) {
      if (finder_.Find(serialized[i], map_, found.data() + i * slots)) continue;
      return errors::InvalidArgument(records.Label(i), "Index: ", i,
                                     ".  Could not parse example input, whose ",
                                     serialized[i].size(), " bytes start '",
                                     absl::CHexEscape(serialized[i].substr(0, kQuotedBytes)), "'");
    }
    const auto write = map_ == FeatureFinder::Map::kFeatures ? WriteFeature : WriteFeatureList;
    for (const ColumnSpec& spec : specs_) TF_RETURN_IF_ERROR(write(ctx, records, spec));
    return absl::OkStatus();
  }

 private:
  ColumnSpec& Add(std::string_view key, DataType type, int output) {
    ColumnSpec& spec = specs_.emplace_back();
    spec.key = key;
    spec.type = type;
    spec.slot = finder_.Add(key);
    spec.output = output;
    return spec;
  }

  FeatureFinder::Map map_;
  bool is_batch_;
  FeatureFinder finder_;
  std::vector<ColumnSpec> specs_;
};

class ParseExamplesKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& /*device*/) override {
    TF_ASSIGN_OR_RETURN(layout_, ReadExampleLayout(node));
    if (layout_.is_sequence) {
      names_input_ = node.InputRange("debug_name").begin;
    } else if (layout_.is_batch) {
      names_input_ = node.InputRange("names").begin;
    }
    // The two older ops take their keys as inputs.
    if (layout_.is_batch != layout_.is_sequence) return absl::OkStatus();
    attrs_ = node.attrs();
    parsers_ = MakeParsers([&](const std::string& name) {
      const auto& keys = *attrs_.at(name).get_if<std::vector<std::string>>();
      return std::vector<std::string_view>(keys.begin(), keys.end());
    });
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    if (!parsers_.empty()) return Run(parsers_, ctx);
    const std::vector<GroupParser> parsers = MakeParsers([&](const std::string& name) {
      std::vector<std::string_view> keys;
      const ArgRange range = ctx.node().InputRange(name);
      for (int i = range.begin; i < range.end; ++i) {
        for (const std::string& key : ctx.input(i).flat<std::string>()) keys.push_back(key);
      }
      return keys;
    });
    return Run(parsers, ctx);
  }

 private:
  std::vector<GroupParser> MakeParsers(KeySource keys) const {
    std::vector<GroupParser> parsers;
    parsers.emplace_back(layout_, FeatureFinder::Map::kFeatures, keys);
    if (layout_.is_sequence) parsers.emplace_back(layout_, FeatureFinder::Map::kFeatureLists, keys);
    return parsers;
  }

  absl::Status Run(const std::vector<GroupParser>& parsers, KernelContext& ctx) const {
    absl::Span<const std::string> names;
    if (names_input_) names = ctx.input(*names_input_).flat<std::string>();
    for (const GroupParser& parser : parsers) TF_RETURN_IF_ERROR(parser.Parse(ctx, names));
    return absl::OkStatus();
  }

  ExampleLayout layout_;
  std::optional<int> names_input_;
  AttrMap attrs_;  // Holds the keys that `parsers_` view.
  std::vector<GroupParser> parsers_;
};
REGISTER_KERNEL("ParseExample", kCpu, MakeKernel<ParseExamplesKernel>);
REGISTER_KERNEL("ParseSingleExample", kCpu, MakeKernel<ParseExamplesKernel>);
REGISTER_KERNEL("ParseSequenceExample", kCpu, MakeKernel<ParseExamplesKernel>);
REGISTER_KERNEL("ParseSingleSequenceExample", kCpu, MakeKernel<ParseExamplesKernel>);

}  // namespace
}  // namespace headrace

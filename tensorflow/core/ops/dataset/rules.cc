#include "tensorflow/core/ops/dataset/rules.h"

namespace headrace {
namespace {

absl::Status CheckScalarArguments(const ShapeContext& c) {
  for (const ArgDef& arg : c.node().op().inputs) {
    if (arg.type == DataType::kInvalid) continue;
    const bool is_list = arg.name == "filenames" || arg.name == "optimizations" ||
                         arg.name == "select_cols" || arg.name == "padded_shapes";
    const ArgRange range = c.node().InputRange(arg.name);
    for (int i = range.begin; i < range.end; ++i) {
      TF_RETURN_IF_ERROR(is_list ? c.InputWithRankAtMost(i, 1).status() : c.CheckRank(i, 0));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ScalarArgumentsShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckScalarArguments(c));
  return ScalarShape(c);
}

absl::Status ElementShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(CheckScalarArguments(c));
  const auto& shapes = c.attr<std::vector<PartialShape>>("output_shapes");
  if (shapes.size() != c.num_outputs()) {
    return errors::InvalidArgument("`output_shapes` must be the same length as `output_types` (",
                                   shapes.size(), " vs. ", c.num_outputs(), ")");
  }
  for (int i = 0; i < c.num_outputs(); ++i) c.SetOutput(i, shapes[i]);
  return absl::OkStatus();
}

void ElementAttrs(OpBuilder& op) {
  op.Attr("output_types: list(type) >= 1").Attr("output_shapes: list(shape) >= 1");
}

void YieldsHandle(OpBuilder& op) { op.Output("handle: variant").SetShapeFn(ScalarArgumentsShape); }

void YieldsDataset(OpBuilder& op) { op.With(YieldsHandle).With(ElementAttrs); }

}  // namespace headrace

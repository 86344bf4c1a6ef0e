#include "tensorflow/compiler/region/lowering.h"

namespace headrace {

Lowered Lower(const Lowering& node) {
  if (node.inputs.empty() || node.outputs.empty() || !node.outputs[0].IsFullyDefined() ||
      node.outputs[0].ToShape().num_elements() == 0) {
    return {};
  }
  // With such an output, only sums and products can have empty data, and at either end.
  const bool takes_axes = node.node->op().name == "Sum" || node.node->op().name == "Mean";
  if (node.inputs[0].size() == 0 ||
      (!takes_axes && node.inputs.back().size() == 0 && node.inputs.size() <= 3)) {
    return {};
  }
  for (const auto family : {LowerArithmetic, LowerView, LowerLayer}) {
    Lowered results = family(node);
    if (results.empty()) continue;
    if (node.builder.has_failed()) break;
    for (size_t i = 0; i < results.size(); ++i) {
      if (node.outputs[i].IsFullyDefined()) results[i].shape = node.outputs[i];
    }
    return results;
  }
  return {};
}

}  // namespace headrace

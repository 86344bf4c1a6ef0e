// Rounding floats as quantisation would, so that training can adapt to it.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/framework/shape_context.h"

namespace headrace {
namespace {

// The inputs are the values, after their gradient if there is one, then perhaps min and max.
template <int kValues, int kLimitRank>
absl::Status FakeQuantShape(ShapeContext& c) {
  const int64_t bits = c.attr<int64_t>("num_bits");
  if (bits < 2 || bits > 16) {
    return errors::InvalidArgument("num_bits must be between 2 and 16, inclusive, not ", bits);
  }
  PartialShape values;
  for (int i = 0; i < kValues; ++i) {
    TF_ASSIGN_OR_RETURN(const PartialShape input, c.InputWithRankAtLeast(i, kLimitRank));
    TF_ASSIGN_OR_RETURN(values, Merge(values, input));
  }
  PartialShape limits = kLimitRank == 0 ? PartialShape::Scalar() : PartialShape{values.dim(-1)};
  for (int i = kValues; i < c.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(limits, Merge(limits, c.Input(i)));
  }
  for (int i = 0; i < c.num_outputs(); ++i) c.SetOutput(i, i == 0 ? values : limits);
  return absl::OkStatus();
}

void QuantizationLevels(OpBuilder& op) {
  op.Attr("num_bits: int = 8").Attr("narrow_range: bool = false");
}
void FixedLimits(OpBuilder& op) {
  op.Attr("min: float = -6.0").Attr("max: float = 6.0").With(QuantizationLevels);
}
void LearnedLimits(OpBuilder& op) {
  op.Input("min: float").Input("max: float").With(QuantizationLevels);
}
void FakeQuant(OpBuilder& op) {
  op.Input("inputs: float").Output("outputs: float");
  op.Doc(R"(Rounds to evenly spaced levels from `min` to `max`, shifted so that zero is one of them.
num_bits: There are 2^num_bits levels, or one fewer with `narrow_range`.)");
}
void FakeQuantGradient(OpBuilder& op) {
  op.Input("gradients: float").Input("inputs: float");
  op.Doc("Passes `gradients` on to the inputs within the limits, and else to the nearer limit.");
}
void LearnedLimitGradients(OpBuilder& op) {
  op.With(FakeQuantGradient).With(LearnedLimits).Output("backprops_wrt_input: float");
  op.Output("backprop_wrt_min: float").Output("backprop_wrt_max: float");
}

REGISTER_OP("FakeQuantWithMinMaxArgs")
    .With(FakeQuant)
    .With(FixedLimits)
    .SetShapeFn(FakeQuantShape<1, 0>);
REGISTER_OP("FakeQuantWithMinMaxVars")
    .With(FakeQuant)
    .With(LearnedLimits)
    .SetShapeFn(FakeQuantShape<1, 0>);
REGISTER_OP("FakeQuantWithMinMaxVarsPerChannel")
    .With(FakeQuant)
    .With(LearnedLimits)
    .SetShapeFn(FakeQuantShape<1, 1>);
REGISTER_OP("FakeQuantWithMinMaxArgsGradient")
    .With(FakeQuantGradient)
    .With(FixedLimits)
    .Output("backprops: float")
    .SetShapeFn(FakeQuantShape<2, 0>);
REGISTER_OP("FakeQuantWithMinMaxVarsGradient")
    .With(LearnedLimitGradients)
    .SetShapeFn(FakeQuantShape<2, 0>);
REGISTER_OP("FakeQuantWithMinMaxVarsPerChannelGradient")
    .With(LearnedLimitGradients)
    .SetShapeFn(FakeQuantShape<2, 1>);

}  // namespace
}  // namespace headrace

// Pointwise ops and sums. A simplification changes no result, but for the sign of a zero.

#include <cmath>

#include "tensorflow/compiler/region/lowering.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace {
namespace {

std::string_view PrimitiveOf(std::string_view op) {
  static const auto& aliases = *new absl::flat_hash_map<std::string_view, std::string_view>{
      {"AddV2", "Add"},   {"Inv", "Reciprocal"}, {"InvGrad", "ReciprocalGrad"},
      {"RealDiv", "Div"}, {"Rint", "Round"},     {"SelectV2", "Select"}};
  const auto found = aliases.find(op);
  return found == aliases.end() ? op : found->second;
}

Use PowerOf(ListingBuilder& b, const Use& x, std::optional<float> exponent) {
  if (exponent == 1) return x;
  if (exponent == 2) return b.Map("Square", {x});
  if (exponent == 3) return b.Map("Mul", {b.Map("Square", {x}), x});
  if (exponent == -1) return b.Map("Reciprocal", {x});
  return b.Fail();
}

// The result has the shape of `x` where that is all that is left.
Use Binary(ListingBuilder& b, std::string_view op, const Use& x, const Use& y) {
  const std::optional<float> right = b.UniformValue(y);
  if (op == "Pow") return PowerOf(b, x, right);
  if ((op == "Add" || op == "Sub") && right == 0) return x;
  if ((op == "Mul" || op == "Div") && right == 1) return x;
  if ((op == "Add" && b.UniformValue(x) == 0) || (op == "Mul" && b.UniformValue(x) == 1)) return y;
  int exponent = 0;
  if (op == "Div" && right && std::frexp(*right, &exponent) == 0.5 && std::abs(exponent) < 100) {
    return b.Map("Mul", {x, b.Scalar(1 / *right)});
  }
  return b.Map(op, {x, y});
}

// The shape of a vector that lies along the channels of `x`.
Dims ChannelShape(const Lowering& l) {
  Dims shape(l.shape(0).size(), 1);
  const size_t axis = IsChannelsFirst(*l.node) ? 1 : shape.size() - 1;
  shape[axis] = l.shape(0)[axis];
  return shape;
}

Lowered LowerReduction(const Lowering& l, bool is_mean) {
  const std::optional<Dims> axes = l.ints(1);
  if (!axes) return {};
  Dims kept = l.shape(0);
  for (const int64_t axis : *axes) kept[axis < 0 ? axis + kept.size() : axis] = 1;
  const Use sum = l.builder.Sum(l.inputs[0], kept);
  const int64_t terms = l.inputs[0].size() / Shape(kept).num_elements();
  if (!is_mean || terms == 1) return {sum};
  return {Binary(l.builder, "Div", sum, l.builder.Scalar(static_cast<double>(terms)))};
}

// Yields a value that may still have to be broadcast.
std::optional<Use> LowerPointwise(const Lowering& l) {
  ListingBuilder& b = l.builder;
  const std::vector<Use>& in = l.inputs;
  const std::string& op = l.node->op().name;
  if (op == "AddN") {
    Use sum = in[0];
    for (size_t i = 1; i < in.size(); ++i) sum = Binary(b, "Add", sum, in[i]);
    return sum;
  }
  if (op == "BiasAdd" || op == "BiasAddV1") {
    return b.Map("Add", {in[0], {in[1].value, PartialShape(ChannelShape(l))}});
  }
  if (op == "Select") {  // A vector chooses whole rows.
    Dims condition = l.shape(0);
    condition.resize(l.shape(1).size(), 1);
    return b.Map("Select", {{in[0].value, PartialShape(condition)}, in[1], in[2]});
  }
  if (op == "ClipByValue") return b.Map("Maximum", {b.Map("Minimum", {in[0], in[2]}), in[1]});
  if (op == "LeakyRelu" || op == "LeakyReluGrad") {
    if (l.dtype() != DataType::kFloat) return std::nullopt;
    const Use alpha = b.Scalar(l.node->attr<float>("alpha"));
    if (op == "LeakyRelu") return b.Map(op, {in[0], alpha});
    return b.Map("Mul", {b.Map("LeakyReluSlope", {in[1], alpha}), in[0]});
  }
  const std::string_view primitive = PrimitiveOf(op);
  const DataType type = b[in.back()].dtype;
  if (op == "Cast" && type == l.dtype()) return in[0];
  if (op != "Pow" && LaneFunction::Find(primitive, type, l.dtype()) == nullptr) return std::nullopt;
  if (in.size() == 2 && type == l.dtype()) return Binary(b, primitive, in[0], in[1]);
  return b.Map(primitive, in, l.dtype());
}

}  // namespace

Lowered LowerArithmetic(const Lowering& l) {
  ListingBuilder& b = l.builder;
  const std::string& op = l.node->op().name;
  if (op == "Sum" || op == "Mean") return LowerReduction(l, op == "Mean");
  if (op == "BiasAddGrad") return {b.Sum(l.inputs[0], ChannelShape(l))};
  if (op == "L2Loss") {
    const Use sum = b.Sum(b.Map("Square", {l.inputs[0]}), Dims(l.shape(0).size(), 1));
    return {b.Map("Mul", {sum, b.Scalar(0.5)})};
  }
  const std::optional<Use> result = LowerPointwise(l);
  return result ? Lowered{b.BroadcastTo(*result, l.output_shape())} : Lowered{};
}

}  // namespace headrace

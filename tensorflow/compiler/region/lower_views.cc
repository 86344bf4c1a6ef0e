// Ops that only pick elements. A loop that reads their results reads their inputs instead.

#include "tensorflow/compiler/region/lowering.h"
#include "tensorflow/core/ops/array/slice_plan.h"

namespace headrace {
namespace {

// The box of `sizes` at `corner`.
Use BoxOf(const Lowering& l, const Use& whole, const Dims& corner, const Dims& sizes) {
  const Dims strides = RowMajorStrides(whole.shape.dims());
  int64_t offset = 0;
  for (size_t i = 0; i < corner.size(); ++i) offset += corner[i] * strides[i];
  return l.builder.View(whole, sizes, Access::Strided(sizes, strides, offset));
}

// Each output in turn takes its share of an axis.
Lowered Parts(const Lowering& l, const Use& whole, int64_t axis) {
  Dims sizes = whole.shape.dims();
  Dims corner(sizes.size());
  if (axis < 0) axis += whole.shape.rank();
  const int64_t rest = whole.size() / sizes[axis];
  Lowered parts;
  for (const PartialShape& output : l.outputs) {
    sizes[axis] = output.ToShape().num_elements() / rest;
    parts.push_back(sizes[axis] > 0 ? BoxOf(l, whole, corner, sizes) : l.builder.Fail());
    corner[axis] += sizes[axis];
  }
  return parts;
}

// An offset may differ on every run, so the program is not guarded on one.
std::optional<Dims> FixedInts(const Lowering& l, int input) {
  const Tensor& constant = l.builder[l.inputs[input]].constant;
  return constant.has_value() ? std::optional(constant.ToInts()) : std::nullopt;
}

Lowered LowerStridedSlice(const Lowering& l) {
  const std::optional<Dims> begin = FixedInts(l, 1);
  const std::optional<Dims> end = FixedInts(l, 2);
  const std::optional<Dims> steps = FixedInts(l, 3);
  if (!begin || !end || !steps) return {};
  const absl::StatusOr<SlicePlan> plan =
      PlanSlice(l.shape(0), SliceMasks::Of(*l.node), &*begin, &*end, *steps);
  if (!plan.ok()) return {};
  Dims strides = RowMajorStrides(l.shape(0));
  int64_t offset = 0;
  for (size_t i = 0; i < strides.size(); ++i) {
    offset += plan->first[i] * strides[i];
    if (plan->count[i] > 1) strides[i] *= plan->step[i];
  }
  return {l.builder.View(l.inputs[0], plan->shape, Access::Strided(plan->count, strides, offset))};
}

Lowered LowerTile(const Lowering& l) {
  const Dims from = RowMajorStrides(l.shape(0));
  Dims sizes;
  Dims strides;
  for (size_t i = 0; i < from.size(); ++i) {
    sizes.insert(sizes.end(), {l.output_shape()[i] / l.shape(0)[i], l.shape(0)[i]});
    strides.insert(strides.end(), {0, from[i]});
  }
  return {l.builder.View(l.inputs[0], l.output_shape(), Access::Strided(sizes, strides))};
}

Lowered LowerTranspose(const Lowering& l) {
  const std::optional<Dims> order = l.ints(1);
  if (!order) return {};
  const Dims from = RowMajorStrides(l.shape(0));
  Dims strides;
  for (const int64_t axis : *order) strides.push_back(from[axis < 0 ? axis + from.size() : axis]);
  return {
      l.builder.View(l.inputs[0], l.output_shape(), Access::Strided(l.output_shape(), strides))};
}

Lowered Filled(const Lowering& l, int value) {
  if (l.dtype() != DataType::kFloat) return {};
  return {l.builder.BroadcastTo(l.builder.Scalar(value), l.output_shape())};
}

}  // namespace

Lowered LowerView(const Lowering& l) {
  const std::string& op = l.node->op().name;
  if (op == "Fill") return {l.builder.BroadcastTo(l.inputs[1], l.output_shape())};
  if (op == "ZerosLike") return Filled(l, 0);
  if (op == "OnesLike") return Filled(l, 1);
  if (op == "BroadcastTo" || op == "Snapshot") {
    return {l.builder.BroadcastTo(l.inputs[0], l.output_shape())};
  }
  if (op == "Tile") return LowerTile(l);
  if (op == "Transpose") return LowerTranspose(l);
  if (op == "StridedSlice") return LowerStridedSlice(l);
  if (op == "Unpack") return Parts(l, l.inputs[0], l.node->attr<int64_t>("axis"));
  if (op == "Split" || op == "SplitV") {
    const std::optional<Dims> axis = l.ints(op == "Split" ? 0 : 2);
    if (axis) return Parts(l, l.inputs[op == "Split" ? 1 : 0], (*axis)[0]);
  }
  if (op == "Slice") {
    const std::optional<Dims> corner = FixedInts(l, 1);
    if (corner) return {BoxOf(l, l.inputs[0], *corner, l.output_shape())};
  }
  return {};
}

}  // namespace headrace

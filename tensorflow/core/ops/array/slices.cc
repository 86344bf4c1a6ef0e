// Ops that read or write a box within a tensor.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"
#include "tensorflow/core/ops/array/slice_plan.h"

namespace headrace {
namespace {

absl::Status SliceShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape input, InputWithRankOfLength(c, 0, {1, 2}));
  if (!input.has_rank()) return absl::OkStatus();
  c.SetOutput("output", PartialShape::OfRank(input.rank()));
  const Dims unknown(input.rank(), kUnknownInt);
  const Dims begin = c.InputPartialInts("begin").value_or(unknown);
  Dims sizes = c.InputPartialInts("size").value_or(unknown);
  for (int axis = 0; axis < input.rank(); ++axis) {
    const bool has_first = begin[axis] != kUnknownInt || c.InputValue("begin") != nullptr;
    const bool known = has_first && input.dim(axis) != kUnknownDim;
    const int64_t limit = known ? input.dim(axis) : std::numeric_limits<int64_t>::max();
    const int64_t first = has_first ? begin[axis] : 0;
    if (first < 0 || first > limit) {
      return errors::InvalidArgument("Expected begin[", axis, "] in [0, ",
                                     known ? absl::StrCat(limit) : "?", "], but got ", first);
    }
    int64_t& size = sizes[axis];
    if (size == kUnknownInt && c.InputValue("size") == nullptr) {
      size = kUnknownDim;
    } else if (size == -1) {
      size = known ? limit - first : kUnknownDim;
    } else if (size < 0 || size > limit - first) {
      return errors::InvalidArgument("Expected size[", axis, "] in [0, ",
                                     known ? absl::StrCat(limit - first) : "?", "], but got ",
                                     size);
    }
  }
  c.SetOutput("output", PartialShape(sizes));
  return absl::OkStatus();
}
REGISTER_OP("Slice")
    .Input("input: T")
    .Input("begin: Index")
    .Input("size: Index")
    .Output("output: T")
    .Attr("T: type")
    .Attr("Index: {int32, int64}")
    .SetShapeFn(SliceShape)
    .Doc("Yields the box of `size` whose corner is at `begin`. A size of -1 reaches to the end.");

void WithSubscript(OpBuilder& op) {
  op.Input("begin: Index")
      .Input("end: Index")
      .Input("strides: Index")
      .Attr("T: type")
      .Attr("Index: {int32, int64}")
      .Attr("begin_mask: int = 0")
      .Attr("end_mask: int = 0")
      .Attr("ellipsis_mask: int = 0")
      .Attr("new_axis_mask: int = 0")
      .Attr("shrink_axis_mask: int = 0");
}

// The shape of what the node's subscript picks from a tensor of shape `whole`.
absl::StatusOr<PartialShape> SubscriptShape(ShapeContext& c, const PartialShape& whole) {
  PartialShape items = {kUnknownDim};
  for (const char* name : {"begin", "end", "strides"}) {
    if (!items.IsCompatibleWith(c.Input(name))) {
      return errors::InvalidArgument(
          "Expected begin, end, and strides to be 1D equal size tensors, but got shapes ",
          c.Input("begin"), ", ", c.Input("end"), ", and ", c.Input("strides"));
    }
    TF_ASSIGN_OR_RETURN(items, Merge(items, c.Input(name)));
  }
  const std::optional<Dims> strides = c.InputInts("strides");
  if (!whole.has_rank() || !strides) return PartialShape::Unknown();
  const std::optional<Dims> begin = c.InputInts("begin");
  const std::optional<Dims> end = c.InputInts("end");
  TF_ASSIGN_OR_RETURN(const SlicePlan plan,
                      PlanSlice(whole.dims(), SliceMasks::Of(c.node()), begin ? &*begin : nullptr,
                                end ? &*end : nullptr, *strides));
  return PartialShape(plan.shape);
}

// For an op that writes its input `part` into a tensor of shape `whole`, and yields that.
absl::Status WrittenSliceShape(ShapeContext& c, const PartialShape& whole, const char* part) {
  TF_ASSIGN_OR_RETURN(const PartialShape slice, SubscriptShape(c, whole));
  if (!slice.IsCompatibleWith(c.Input(part))) {
    return errors::InvalidArgument("The slice has shape ", slice, ", but ", part, " has shape ",
                                   c.Input(part));
  }
  SetEveryOutput(c, whole);
  return absl::OkStatus();
}

absl::Status StridedSliceShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape slice, SubscriptShape(c, c.Input("input")));
  c.SetOutput("output", slice);
  return absl::OkStatus();
}
REGISTER_OP("StridedSlice")
    .Input("input: T")
    .With(WithSubscript)
    .Output("output: T")
    .SetShapeFn(StridedSliceShape)
    .Doc(R"(Yields `input[begin[0]:end[0]:strides[0], ...]`, as Python means it.
begin_mask: Bit i says that item i has no start.
end_mask: Bit i says that item i has no stop.
ellipsis_mask: Bit i says that item i is `...`.
new_axis_mask: Bit i says that item i is `None`.
shrink_axis_mask: Bit i says that item i is the single index `begin[i]`.)");

absl::Status StridedSliceGradShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape whole, c.InputAsShape("shape"));
  return WrittenSliceShape(c, whole, "dy");
}
REGISTER_OP("StridedSliceGrad")
    .Input("shape: Index")
    .With(WithSubscript)
    .Input("dy: T")
    .Output("output: T")
    .SetShapeFn(StridedSliceGradShape)
    .Doc("Yields zeros of `shape`, with `dy` in the slice that StridedSlice would read.");

absl::Status StridedSliceAssignShape(ShapeContext& c) {
  return WrittenSliceShape(c, c.Input("ref"), "value");
}
REGISTER_OP("StridedSliceAssign")
    .Input("ref: Ref(T)")
    .With(WithSubscript)
    .Input("value: T")
    .Output("output_ref: Ref(T)")
    .SetShapeFn(StridedSliceAssignShape)
    .Doc("Writes `value` into the slice of a variable that StridedSlice would read.");

absl::Status ResourceStridedSliceAssignShape(ShapeContext& c) {
  TF_RETURN_IF_ERROR(c.CheckRank("ref", 0));
  const std::vector<ShapeAndType>& contents = c.InputContents("ref");
  return WrittenSliceShape(c, contents.empty() ? PartialShape() : contents[0].shape, "value");
}
REGISTER_OP("ResourceStridedSliceAssign")
    .Input("ref: resource")
    .With(WithSubscript)
    .Input("value: T")
    .SetIsStateful()
    .SetShapeFn(ResourceStridedSliceAssignShape)
    .Doc("StridedSliceAssign for a resource variable.");

}  // namespace
}  // namespace headrace

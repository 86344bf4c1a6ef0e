// Ops that join tensors along an axis, and that take them apart again.

#include "tensorflow/core/framework/op_registry.h"
#include "tensorflow/core/ops/array/rules.h"

namespace headrace {
namespace {

absl::Status PackShape(ShapeContext& c) {
  PartialShape each;
  for (int i = 0; i < c.num_inputs(); ++i) {
    const absl::StatusOr<PartialShape> merged = Merge(each, c.Input(i));
    if (!merged.ok()) {
      return errors::Append(merged.status(), ". Shapes of all inputs must match, but values[", i,
                            "] has shape ", c.Input(i));
    }
    each = *merged;
  }
  if (!each.has_rank()) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(c.attr<int64_t>("axis"), each.rank() + 1));
  c.SetOutput("output", InsertDim(each, axis, c.num_inputs()));
  return absl::OkStatus();
}
REGISTER_OP("Pack")
    .Input("values: N * T")
    .Output("output: T")
    .Attr("N: int >= 1")
    .Attr("T: type")
    .Attr("axis: int = 0")
    .SetShapeFn(PackShape)
    .Doc("Stacks tensors of one shape along a new axis.");

absl::Status UnpackShape(ShapeContext& c) {
  const PartialShape& value = c.Input("value");
  if (!value.has_rank()) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(c.attr<int64_t>("axis"), value.rank()));
  if (!MergeDims(value.dim(axis), c.num_outputs()).ok()) {
    return errors::InvalidArgument("Dimension must be ", c.num_outputs(), " but is ",
                                   value.dim(axis), ", along axis ", axis, " of ", value);
  }
  SetEveryOutput(c, RemoveDim(value, axis));
  return absl::OkStatus();
}
REGISTER_OP("Unpack")
    .Input("value: T")
    .Output("output: num * T")
    .Attr("num: int >= 0")
    .Attr("T: type")
    .Attr("axis: int = 0")
    .SetShapeFn(UnpackShape)
    .Doc("Yields each of the `num` slices of `value` along `axis`, without that axis.");

absl::Status ConcatShape(ShapeContext& c) {
  const ArgRange values = c.node().InputRange("values");
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> given,
                      c.InputInt(values.begin == 0 ? values.end : 0));
  PartialShape shape;
  for (int i = values.begin; i < values.end && !shape.has_rank(); ++i) {
    if (c.Input(i).rank() == 0) {
      return errors::InvalidArgument("Can't concatenate scalars (use tf.stack instead)");
    }
    if (c.Input(i).has_rank()) shape = PartialShape::OfRank(c.Input(i).rank());
  }
  if (shape.has_rank() && given) {
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(*given, shape.rank()));
    int64_t total = 0;
    for (int i = values.begin; i < values.end; ++i) {
      TF_ASSIGN_OR_RETURN(const PartialShape part, c.InputWithRank(i, shape.rank()));
      const absl::StatusOr<PartialShape> merged = Merge(shape, part.WithDim(axis, kUnknownDim));
      if (!merged.ok()) {
        return errors::Append(merged.status(), ". Dimensions of inputs should match, but ",
                              c.node().InputName(i), " has shape ", part);
      }
      shape = *merged;
      TF_ASSIGN_OR_RETURN(total, AddDims(total, part.dim(axis)));
    }
    shape = shape.WithDim(axis, total);
  }
  c.SetOutput("output", shape);
  return absl::OkStatus();
}
REGISTER_OP("ConcatV2")
    .Input("values: N * T")
    .Input("axis: Tidx")
    .Output("output: T")
    .Attr("N: int >= 2")
    .Attr("T: type")
    .Attr("Tidx: {int32, int64} = int32")
    .SetShapeFn(ConcatShape)
    .Doc("Joins tensors along `axis`. Their other sizes must agree.");

REGISTER_OP("Concat")
    .Input("concat_dim: int32")
    .Input("values: N * T")
    .Output("output: T")
    .Attr("N: int >= 2")
    .Attr("T: type")
    .SetShapeFn(ConcatShape)
    .Doc("ConcatV2 with the axis first.");

// The axis to split along. If it is not known, gives the outputs their rank alone.
absl::StatusOr<std::optional<int>> SplitAxis(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const PartialShape value, c.InputWithRankAtLeast("value", 1));
  TF_ASSIGN_OR_RETURN(const std::optional<int64_t> given, c.InputInt("split_dim"));
  if (!value.has_rank()) return std::optional<int>();
  SetEveryOutput(c, PartialShape::OfRank(value.rank()));
  if (!given) return std::optional<int>();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(*given, value.rank(), "split_dim"));
  return std::optional(axis);
}

absl::Status SplitShape(ShapeContext& c) {
  TF_ASSIGN_OR_RETURN(const std::optional<int> axis, SplitAxis(c));
  if (!axis) return absl::OkStatus();
  const absl::StatusOr<int64_t> size = DivideDim(c.Input("value").dim(*axis), c.num_outputs());
  if (!size.ok()) {
    return errors::Append(size.status(),
                          ". Number of ways to split should evenly divide the split dimension");
  }
  SetEveryOutput(c, c.Input("value").WithDim(*axis, *size));
  return absl::OkStatus();
}
REGISTER_OP("Split")
    .Input("split_dim: int32")
    .Input("value: T")
    .Output("output: num_split * T")
    .Attr("num_split: int >= 1")
    .Attr("T: type")
    .SetShapeFn(SplitShape)
    .Doc("Cuts `value` into equal parts along an axis.");

absl::Status SplitVShape(ShapeContext& c) {
  if (!c.Input("size_splits").IsCompatibleWith({c.num_outputs()})) {
    return errors::InvalidArgument("size_splits must be a vector of ", c.num_outputs(),
                                   " sizes, but has shape ", c.Input("size_splits"));
  }
  TF_ASSIGN_OR_RETURN(const std::optional<int> axis, SplitAxis(c));
  if (!axis) return absl::OkStatus();
  const PartialShape& value = c.Input("value");
  SetEveryOutput(c, value.WithDim(*axis, kUnknownDim));
  const std::optional<Dims> sizes = c.InputInts("size_splits");
  if (!sizes) return absl::OkStatus();

  int64_t total = 0;
  int open_sizes = 0;
  for (const int64_t size : *sizes) {
    if (size < -1 || (size == -1 && ++open_sizes > 1)) {
      return errors::InvalidArgument("size_splits must be >= 0, but for one -1; it has ", size);
    }
    TF_ASSIGN_OR_RETURN(total, AddDims(total, size == -1 ? 0 : size));
  }
  const int64_t whole = value.dim(*axis);
  if (whole != kUnknownDim && (open_sizes == 0 ? total != whole : total > whole)) {
    return errors::InvalidArgument("Sum of output sizes must match the size along the split axis, ",
                                   whole, ", but size_splits is ", FormatDims(*sizes));
  }
  const int64_t rest = whole == kUnknownDim ? kUnknownDim : whole - total;
  for (int i = 0; i < c.num_outputs(); ++i) {
    c.SetOutput(i, value.WithDim(*axis, (*sizes)[i] == -1 ? rest : (*sizes)[i]));
  }
  return absl::OkStatus();
}
REGISTER_OP("SplitV")
    .Input("value: T")
    .Input("size_splits: Tlen")
    .Input("split_dim: int32")
    .Output("output: num_split * T")
    .Attr("num_split: int >= 1")
    .Attr("T: type")
    .Attr("Tlen: {int32, int64} = int64")
    .SetShapeFn(SplitVShape)
    .Doc("Cuts `value` into parts of the given sizes along an axis. One may be -1, for the rest.");

}  // namespace
}  // namespace headrace

// Kernels that move, pick or add entries of sparse tensors without computing on their values.

#include <algorithm>

#include "absl/strings/str_join.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/kernels/sparse/values.h"

namespace headrace {
namespace {

absl::Status SparseReorder(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx, 0));
  TF_ASSIGN_OR_RETURN(const Sparse output, PickedEntries(ctx, input, input.indices.Order()));
  ctx.SetOutput(1, output.values);
  return output.indices.SetOutput(ctx, 0);
}
REGISTER_KERNEL("SparseReorder", kCpu, SparseReorder);

// `sizes`, with any -1 replaced so that it has as many elements as `from`.
absl::StatusOr<Shape> ResolveSizes(const Shape& from, Dims sizes) {
  TF_ASSIGN_OR_RETURN(const int64_t total, from.CheckedNumElements());
  const Dims asked = sizes;
  const auto gap = std::find(sizes.begin(), sizes.end(), -1);
  if (gap != sizes.end()) *gap = 1;
  const absl::StatusOr<int64_t> known = Shape(sizes).CheckedNumElements();
  if (known.ok() && gap == sizes.end() && *known == total) return Shape(sizes);
  if (known.ok() && gap != sizes.end() && *known > 0 && total % *known == 0) {
    *gap = total / *known;
    return Shape(sizes);
  }
  std::string reason = "the requested shape is invalid";
  if (std::count(asked.begin(), asked.end(), -1) > 1) {
    reason = "only one output dimension may be -1";
  } else if (known.ok()) {
    reason = absl::StrCat("the requested shape ",
                          gap == sizes.end() ? "has " : "requires a multiple of ", *known);
  }
  return errors::InvalidArgument("Cannot reshape to [", absl::StrJoin(asked, ","),
                                 "]. Input to reshape is a tensor with ", total,
                                 " dense values, but ", reason);
}

absl::Status SparseReshape(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx.input(0), Tensor(), ctx.input(1)));
  TF_ASSIGN_OR_RETURN(const Shape shape, ResolveSizes(input.shape, ctx.input(2).ToInts()));
  TF_ASSIGN_OR_RETURN(Tensor* indices, ctx.AllocateOutput(0));
  if (indices->num_elements() > 0) {
    int64_t* tuple = indices->mutable_data<int64_t>();
    for (int64_t address : input.indices.Addresses(input.shape)) {
      for (int axis = shape.rank() - 1; axis > 0; --axis) {
        tuple[axis] = address % shape.dim(axis);
        address /= shape.dim(axis);
      }
      tuple[0] = address;
      tuple += shape.rank();
    }
  }
  return SetIntVectorOutput(ctx, 1, shape.dims());
}
REGISTER_KERNEL("SparseReshape", kCpu, SparseReshape);

absl::Status SparseConcat(KernelContext& ctx) {
  const int n = ctx.num_inputs() / 3;
  Coordinates indices(ctx.input(0).dim(1));
  std::vector<Tensor> parts;
  Dims sizes;
  for (int k = 0; k < n; ++k) {
    TF_ASSIGN_OR_RETURN(const Sparse input,
                        ReadSparse(ctx.input(k), ctx.input(n + k), ctx.input(2 * n + k)));
    TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.attr<int64_t>("concat_dim"),
                                                      input.shape.rank(), "concat_dim"));
    const int64_t offset = k == 0 ? 0 : sizes[axis];
    Dims before = input.shape.dims();
    before[axis] = offset;
    if (k > 0 && before != sizes) {
      return errors::InvalidArgument("Input shapes must match except along axis ", axis, ": ",
                                     input.shape, " cannot follow ", FormatDims(sizes));
    }
    sizes = before;
    TF_ASSIGN_OR_RETURN(sizes[axis], AddDims(offset, input.shape.dim(axis)));
    for (int64_t i = 0; i < input.indices.count(); ++i) {
      indices.Append(input.indices[i])[axis] += offset;
    }
    parts.push_back(input.values);
  }
  TF_ASSIGN_OR_RETURN(const Tensor values, JoinedValues(ctx, parts));
  const Sparse joined = {std::move(indices), values, Shape(sizes)};
  TF_ASSIGN_OR_RETURN(const Sparse output, PickedEntries(ctx, joined, joined.indices.Order()));
  return WriteSparse(ctx, output);
}
REGISTER_KERNEL("SparseConcat", kCpu, SparseConcat);

// The `entries` of `input`, as a tensor of `sizes` whose origin is at `start`.
absl::StatusOr<Sparse> Box(const KernelContext& ctx, const Sparse& input, const Positions& entries,
                           const Dims& start, const Dims& sizes) {
  Coordinates indices(input.shape.rank());
  for (const int64_t entry : entries) {
    int64_t* tuple = indices.Append(input.indices[entry]);
    for (size_t axis = 0; axis < start.size(); ++axis) tuple[axis] -= start[axis];
  }
  TF_ASSIGN_OR_RETURN(Tensor values, PickedValues(ctx, input.values, entries));
  return Sparse{std::move(indices), std::move(values), Shape(sizes)};
}

absl::Status SparseSplit(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx, 1));
  TF_ASSIGN_OR_RETURN(const int axis,
                      CanonicalAxis(ctx.input(0).IntAt(0), input.shape.rank(), "split_dim"));
  const int n = ctx.num_outputs() / 3;
  const int64_t length = input.shape.dim(axis);
  if (n > length) {
    return errors::InvalidArgument(
        "num_split should be between 1 and the splitting dimension size (", length, "), got ", n);
  }
  Positions ends(n);
  for (int64_t k = 1; k <= n; ++k) ends[k - 1] = length / n * k + std::min(k, length % n);
  std::vector<Positions> entries(n);
  for (int64_t i = 0; i < input.indices.count(); ++i) {
    const auto piece = std::upper_bound(ends.begin(), ends.end(), input.indices[i][axis]);
    entries[piece - ends.begin()].push_back(i);
  }
  Dims start(input.shape.rank(), 0);
  Dims sizes = input.shape.dims();
  for (int k = 0; k < n; ++k) {
    sizes[axis] = ends[k] - start[axis];
    TF_ASSIGN_OR_RETURN(const Sparse piece, Box(ctx, input, entries[k], start, sizes));
    TF_RETURN_IF_ERROR(WriteSparse(ctx, piece, k, n));
    start[axis] = ends[k];
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("SparseSplit", kCpu, SparseSplit);

absl::Status SparseSlice(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx, 0));
  const int rank = input.shape.rank();
  const Dims start = ctx.input(3).ToInts();
  Dims sizes = ctx.input(4).ToInts();
  for (int axis = 0; axis < rank; ++axis) {
    if (start[axis] < 0 || sizes[axis] < 0) {
      return errors::InvalidArgument("start and size must not be negative, but are ", start[axis],
                                     " and ", sizes[axis], " for axis ", axis);
    }
    sizes[axis] = std::clamp<int64_t>(input.shape.dim(axis) - start[axis], 0, sizes[axis]);
  }
  Positions entries;
  for (int64_t i = 0; i < input.indices.count(); ++i) {
    bool is_inside = true;
    for (int axis = 0; axis < rank; ++axis) {
      const int64_t offset = input.indices[i][axis] - start[axis];
      is_inside &= offset >= 0 && offset < sizes[axis];
    }
    if (is_inside) entries.push_back(i);
  }
  TF_ASSIGN_OR_RETURN(const Sparse output, Box(ctx, input, entries, start, sizes));
  return WriteSparse(ctx, output);
}
REGISTER_KERNEL("SparseSlice", kCpu, SparseSlice);

// A slice keeps the order of its entries, so one pass pairs them up.
absl::Status SparseSliceGrad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* result, ctx.AllocateOutput(0));
  std::fill_n(result->mutable_bytes(), result->num_bytes(), std::byte{0});
  const Coordinates whole = Coordinates::Unchecked(ctx.input(1));
  const Coordinates slice = Coordinates::Unchecked(ctx.input(3));
  const Dims start = ctx.input(2).ToInts();
  const RowCopier copy(result->dtype(), 1);
  int64_t next = 0;
  for (int64_t i = 0; i < whole.count() && next < slice.count(); ++i) {
    bool matches = true;
    for (size_t axis = 0; axis < start.size(); ++axis) {
      matches &= whole[i][axis] == slice[next][axis] + start[axis];
    }
    if (matches) copy(*result, i, ctx.input(0), next++);
  }
  if (next == slice.count()) return absl::OkStatus();
  return errors::InvalidArgument("output_indices[", next, "] does not come from input_indices");
}
REGISTER_KERNEL("SparseSliceGrad", kCpu, SparseSliceGrad);

absl::Status SparseFillEmptyRows(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse input, ReadSparse(ctx, 0));
  const int64_t count = input.indices.count();
  const int64_t rank = input.shape.rank();
  TF_ASSIGN_OR_RETURN(Tensor cursors, ctx.AllocateTemp(DataType::kInt64, {input.shape.dim(0)}));
  // How many entries each row has, and then where its next one goes.
  const absl::Span<int64_t> next = cursors.mutable_flat<int64_t>();
  std::fill(next.begin(), next.end(), 0);
  for (int64_t i = 0; i < count; ++i) ++next[input.indices[i][0]];
  const int64_t total = count + std::count(next.begin(), next.end(), 0);

  TF_ASSIGN_OR_RETURN(Tensor* indices, ctx.AllocateOutput(0, {total, rank}));
  TF_ASSIGN_OR_RETURN(Tensor* values, ctx.AllocateOutput(1, {total}));
  TF_ASSIGN_OR_RETURN(Tensor* is_empty, ctx.AllocateOutput(2, cursors.shape()));
  TF_ASSIGN_OR_RETURN(Tensor* places, ctx.AllocateOutput(3));
  int64_t* const tuples = indices->mutable_data<int64_t>();
  std::fill_n(tuples, total * rank, 0);
  const RowCopier copy(values->dtype(), 1);
  for (int64_t row = 0, place = 0; row < input.shape.dim(0); ++row) {
    const int64_t length = std::exchange(next[row], place);
    is_empty->mutable_data<bool>()[row] = length == 0;
    if (length == 0) {
      tuples[place * rank] = row;
      copy(*values, place, ctx.input(3), 0);
    }
    place += std::max<int64_t>(length, 1);
  }
  for (int64_t i = 0; i < count; ++i) {
    const int64_t place = next[input.indices[i][0]]++;
    std::copy_n(input.indices[i].data(), rank, tuples + place * rank);
    copy(*values, place, input.values, i);
    places->mutable_data<int64_t>()[i] = place;
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("SparseFillEmptyRows", kCpu, SparseFillEmptyRows);

absl::Status SparseFillEmptyRowsGrad(KernelContext& ctx) {
  const Tensor& grad = ctx.input(1);
  TF_ASSIGN_OR_RETURN(const Dims places,
                      CheckedIndices("reverse_index_map", ctx.input(0), grad.dim(0)));
  TF_ASSIGN_OR_RETURN(const Tensor picked, PickedValues(ctx, grad, places));
  Positions was_given(grad.dim(0), 0);
  for (const int64_t place : places) was_given[place] = 1;
  TF_ASSIGN_OR_RETURN(const Tensor sums, CombinedValues(ctx, "Add", grad, was_given, {2}));
  ctx.SetOutput(0, picked);
  ctx.SetOutput(1, sums.View(0, {}));
  return absl::OkStatus();
}
REGISTER_KERNEL("SparseFillEmptyRowsGrad", kCpu, SparseFillEmptyRowsGrad);

}  // namespace
}  // namespace headrace

// Kernels that tell shapes, or compute with shapes and axes.

#include <algorithm>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/rows/rows.h"

namespace headrace {
namespace {

absl::Status ShapeOfEach(KernelContext& ctx) {
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, i, ctx.input(i).shape().dims()));
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("Shape", kCpu, ShapeOfEach);
REGISTER_KERNEL("ShapeN", kCpu, ShapeOfEach);

absl::Status Size(KernelContext& ctx) {
  return SetIntOutput(ctx, 0, {}, {ctx.input(0).num_elements()});
}
REGISTER_KERNEL("Size", kCpu, Size);

absl::Status Rank(KernelContext& ctx) { return SetIntOutput(ctx, 0, {}, {ctx.input(0).rank()}); }
REGISTER_KERNEL("Rank", kCpu, Rank);

// Two shapes that broadcast together, with ones in front of the shorter.
absl::StatusOr<std::pair<Dims, Dims>> AlignedShapes(const KernelContext& ctx) {
  Dims a = ctx.input(0).ToInts();
  Dims b = ctx.input(1).ToInts();
  const size_t rank = std::max(a.size(), b.size());
  a.insert(a.begin(), rank - a.size(), 1);
  b.insert(b.begin(), rank - b.size(), 1);
  for (size_t axis = 0; axis < rank; ++axis) {
    if (a[axis] != b[axis] && a[axis] != 1 && b[axis] != 1) {
      return errors::InvalidArgument("Incompatible shapes: ", FormatDims(ctx.input(0).ToInts()),
                                     " vs. ", FormatDims(ctx.input(1).ToInts()));
    }
  }
  return std::pair(std::move(a), std::move(b));
}

absl::Status BroadcastArgs(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(auto shapes, AlignedShapes(ctx));
  auto& [a, b] = shapes;
  for (size_t axis = 0; axis < a.size(); ++axis) {
    if (a[axis] == 1) a[axis] = b[axis];
  }
  return SetIntVectorOutput(ctx, 0, a);
}
REGISTER_KERNEL("BroadcastArgs", kCpu, BroadcastArgs);

absl::Status BroadcastGradientArgs(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto shapes, AlignedShapes(ctx));
  const bool same = shapes.first == shapes.second && ctx.input(0).dim(0) == ctx.input(1).dim(0);
  for (const int side : {0, 1}) {
    const Dims& sizes = side == 0 ? shapes.first : shapes.second;
    Dims axes;
    for (int axis = 0; !same && axis < sizes.size(); ++axis) {
      if (sizes[axis] == 1) axes.push_back(axis);
    }
    TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, side, axes));
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("BroadcastGradientArgs", kCpu, BroadcastGradientArgs);

absl::Status ConcatOffset(KernelContext& ctx) {
  Dims others = ctx.input(1).ToInts();
  TF_ASSIGN_OR_RETURN(const int axis, CanonicalAxis(ctx.input(0).IntAt(0),
                                                    static_cast<int>(others.size()), "concat_dim"));
  Dims offset(others.size(), 0);
  for (int i = 0; i < ctx.num_outputs(); ++i) {
    const Dims sizes = ctx.input(i + 1).ToInts();
    others[axis] = sizes[axis];
    if (sizes != others) {
      return errors::InvalidArgument("All dimensions except ", axis, " must match, but shape[", i,
                                     "] is ", FormatDims(sizes), ", not ", FormatDims(others));
    }
    TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, i, offset));
    offset[axis] += sizes[axis];
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("ConcatOffset", kCpu, ConcatOffset);

absl::Status InvertPermutation(KernelContext& ctx) {
  constexpr int64_t kUnseen = -1;
  const int64_t n = ctx.input(0).num_elements();
  Dims position(n, kUnseen);
  for (int64_t i = 0; i < n; ++i) {
    const int64_t x = ctx.input(0).IntAt(i);
    if (x < 0 || x >= n) {
      return errors::InvalidArgument("x[", i, "] = ", x, " is not between 0 and ", n);
    }
    if (std::exchange(position[x], i) != kUnseen) {
      return errors::InvalidArgument("x[", i, "] = ", x, " is duplicated in the input");
    }
  }
  return SetIntVectorOutput(ctx, 0, position);
}
REGISTER_KERNEL("InvertPermutation", kCpu, InvertPermutation);

absl::Status UnravelIndex(KernelContext& ctx) {
  const Shape dims(ctx.input(1).ToInts());
  TF_ASSIGN_OR_RETURN(const int64_t size, dims.CheckedNumElements());
  TF_ASSIGN_OR_RETURN(Dims rest, CheckedIndices("indices", ctx.input(0), size));
  Dims coordinates(dims.rank() * rest.size());
  for (int axis = dims.rank() - 1; axis >= 0; --axis) {
    for (size_t i = 0; i < rest.size(); ++i) {
      coordinates[axis * rest.size() + i] = rest[i] % dims.dim(axis);
      rest[i] /= dims.dim(axis);
    }
  }
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  return SetIntOutput(ctx, 0, *shape, coordinates);
}
REGISTER_KERNEL("UnravelIndex", kCpu, UnravelIndex);

}  // namespace
}  // namespace headrace

#include "tensorflow/core/kernels/gpu/rows.h"

#include "tensorflow/core/kernels/gpu/copy.h"
#include "tensorflow/core/kernels/gpu/pointwise.h"

namespace headrace::gpu {
namespace {

// Rows of `length` elements as the widest words that they divide into.
DataType WordType(const Tensor& a, const Tensor& b, int64_t length) {
  const int64_t alignment = AddressOf(a) | AddressOf(b) | length * a.element_size();
  return alignment % 8 == 0 ? DataType::kUint64 : AsBits(a).dtype();
}

// `params` is [batches, outer, limit, length], and `indices` is [batches, picks].
absl::Status GatherRows(const KernelContext& ctx, const Tensor& params, const Tensor& indices,
                        int64_t batches, int64_t outer, int64_t limit, int64_t length,
                        Tensor& out) {
  if (out.num_elements() == 0) return absl::OkStatus();
  const DataType word = WordType(params, out, length);
  length = length * params.element_size() / SizeOf(word);
  const int64_t picks = indices.num_elements() / batches;
  const Shape sizes = {batches, outer, picks, length};
  Tensor words = out.Reinterpreted(word, sizes);
  return Loop(sizes.dims())
      .Read(indices, {picks, 0, 1, 0})
      .Pass(limit)
      .Pass(length)
      .Count({outer * limit * length, limit * length, 0, 1})
      .Table(params.Reinterpreted(word, {batches, outer, limit, length}))
      .Write(words)
      .Call(ctx, "array.cuh", "Gather");
}

bool HasAtomicSum(DataType type) {
  return type == DataType::kFloat || type == DataType::kDouble || type == DataType::kInt32 ||
         type == DataType::kInt64;
}

}  // namespace

Rows Rows::AtIndices(const Shape& whole, const Tensor& indices) {
  return {indices, whole.dim(0), whole.Product(1, whole.rank())};
}

absl::StatusOr<Rows> Rows::AtCoordinates(const KernelContext& ctx, const Shape& whole,
                                         const Tensor& indices) {
  const int depth = static_cast<int>(indices.dim(-1));
  Rows rows = {indices, whole.Product(0, depth), whole.Product(depth, whole.rank())};
  if (depth == 1) return rows;
  const int64_t count = indices.shape().Product(0, indices.rank() - 1);
  TF_ASSIGN_OR_RETURN(rows.indices, ctx.AllocateTemp(DataType::kInt64, {count}));
  Loop loop({count});
  loop.Table(indices).Count({depth}).Write(rows.indices);
  for (int axis = 0; axis < depth; ++axis) loop.Pass(whole.dim(axis));
  TF_RETURN_IF_ERROR(loop.Call(ctx, "array.cuh", "Flatten"));
  return rows;
}

absl::Status Gather(const KernelContext& ctx, const Tensor& params, const Tensor& indices, int axis,
                    int batch_dims, Tensor& out) {
  const Shape& shape = params.shape();
  return GatherRows(ctx, params, indices, shape.Product(0, batch_dims),
                    shape.Product(batch_dims, axis), shape.dim(axis),
                    shape.Product(axis + 1, shape.rank()), out);
}

absl::Status GatherNd(const KernelContext& ctx, const Tensor& params, const Tensor& indices,
                      Tensor& out) {
  TF_ASSIGN_OR_RETURN(const Rows rows, Rows::AtCoordinates(ctx, params.shape(), indices));
  return GatherRows(ctx, params, rows.indices, 1, 1, rows.limit, rows.length, out);
}

absl::Status Scatter(const KernelContext& ctx, std::string_view primitive, const Rows& rows,
                     const Tensor& updates, Tensor& target) {
  if (primitive.empty()) {
    return UpdateRows(ctx, "scatter.cuh", "[](auto update, auto& x) { x = update; }", rows,
                      AsBits(updates), {}, {AsBits(target)});
  }
  if ((primitive == "Add" || primitive == "Sub") && HasAtomicSum(target.dtype())) {
    return Loop({rows.indices.num_elements(), rows.length})
        .Read(rows.indices, {1, 0})
        .Pass(rows.limit)
        .Pass(rows.length)
        .Count({0, 1})
        .Read(updates)
        .Target(target)
        .Call(ctx, "scatter.cuh", primitive == "Add" ? "AddToRow<1>" : "AddToRow<-1>");
  }
  TF_ASSIGN_OR_RETURN(const std::string lambda, PrimitiveLambda(primitive, target.dtype()));
  return UpdateRows(ctx, "scatter.cuh",
                    absl::StrCat("[](auto update, auto& old) { old = ", lambda, "(old, update); }"),
                    rows, updates, {}, {target});
}

absl::Status UpdateRows(const KernelContext& ctx, std::string_view header, std::string_view rule,
                        const Rows& rows, const Tensor& updates, absl::Span<const Tensor> scalars,
                        absl::Span<const Tensor> targets) {
  const int64_t count = rows.indices.num_elements();
  if (count == 0 || rows.length == 0) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const Ranking sorted, Rank(ctx, rows.indices.Reshaped({1, count}), count));
  Loop loop({count, rows.length});
  for (const Tensor& scalar : scalars) loop.Read(scalar);
  loop.Count({1, 0}).Pass(count).Pass(rows.limit).Pass(rows.length).Count({0, 1});
  loop.Table(sorted.keys).Table(sorted.origins);
  loop.Table(updates).Pass(updates.num_elements() == 1 ? 0 : 1);
  for (const Tensor& target : targets) loop.Target(target);
  return loop.Run(ctx, header,
                  absl::StrCat("UpdateRow(", rule, ", ", loop.Values(scalars.size()), ");"));
}

absl::StatusOr<Ranking> Rank(const KernelContext& ctx, const Tensor& matrix, int64_t k) {
  constexpr int64_t kFirstFan = 64;
  constexpr int64_t kLaterFan = 8;
  Ranking ranking = {matrix, Tensor()};
  for (int64_t run = 1, fan = kFirstFan;; fan = kLaterFan) {
    const int64_t length = ranking.keys.dim(1);
    const int64_t span = run * fan;
    const int64_t kept = std::min(span, k);
    const Shape shape = {matrix.dim(0), length / span * kept + std::min(length % span, kept)};
    Ranking next;
    TF_ASSIGN_OR_RETURN(next.keys, ctx.AllocateTemp(matrix.dtype(), shape));
    TF_ASSIGN_OR_RETURN(next.origins, ctx.AllocateTemp(DataType::kInt64, shape));
    Loop loop({matrix.dim(0), length});
    loop.Count({1, 0}).Count({0, 1}).Pass(length).Pass(run).Pass(fan).Pass(kept).Pass(shape.dim(1));
    loop.Table(ranking.keys).Table(ranking.origins).Target(next.keys).Target(next.origins);
    TF_RETURN_IF_ERROR(loop.Call(ctx, "sort.cuh", "MergeRuns"));
    if (length <= span) return next;
    ranking = std::move(next);
    run = kept;
  }
}

}  // namespace headrace::gpu

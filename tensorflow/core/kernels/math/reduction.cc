#include "tensorflow/core/kernels/math/reduction.h"

#include <algorithm>
#include <limits>

#include "tensorflow/core/codegen/conversion.h"
#include "tensorflow/core/codegen/reducers.h"
#include "tensorflow/core/kernels/math/broadcast.h"

namespace headrace {
namespace {

// With AVX2, either block is a chain of 32 dependent additions.
constexpr int64_t kRowBlock = 1024;
constexpr int64_t kColumnBlock = 128;
constexpr int64_t kStripColumns = 512;  // The totals of a strip stay in the nearest cache.

int64_t BlocksIn(int64_t length, int64_t block) { return (length + block - 1) / block; }

// [outer, length] to [outer, blocks].
void ReduceRowBlocks(const KernelContext& ctx, const ReductionLoops& loops, const Tensor& x,
                     int64_t length, Tensor& out) {
  const int64_t size = x.element_size();
  const int64_t blocks = BlocksIn(length, kRowBlock);
  const int64_t cost = (std::min(length, kRowBlock) + 16) * size;
  ctx.ParallelFor(out.num_elements(), cost, [&](int64_t begin, int64_t end) {
    if (blocks == 1) {
      loops.rows(x.bytes() + begin * length * size, end - begin, length,
                 out.mutable_bytes() + begin * size);
      return;
    }
    for (int64_t i = begin; i < end; ++i) {
      const int64_t start = i % blocks * kRowBlock;
      loops.rows(x.bytes() + (i / blocks * length + start) * size, 1,
                 std::min(kRowBlock, length - start), out.mutable_bytes() + i * size);
    }
  });
}

// [outer, length, inner] to [outer, blocks, inner].
void ReduceColumnBlocks(const KernelContext& ctx, const ReductionLoops& loops, const Tensor& x,
                        int64_t length, int64_t inner, Tensor& out) {
  const int64_t size = x.element_size();
  const int64_t blocks = BlocksIn(length, kColumnBlock);
  const int64_t strips = BlocksIn(inner, kStripColumns);
  const int64_t cost = std::min(length, kColumnBlock) * std::min(inner + 8, kStripColumns) * size;
  ctx.ParallelFor(out.num_elements() / inner * strips, cost, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const int64_t block = i / strips;
      const int64_t column = i % strips * kStripColumns;
      const int64_t start = block % blocks * kColumnBlock;
      loops.columns(x.bytes() + ((block / blocks * length + start) * inner + column) * size,
                    std::min(kColumnBlock, length - start), std::min(kStripColumns, inner - column),
                    inner, out.mutable_bytes() + (block * inner + column) * size);
    }
  });
}

// Neighbouring axes that are all reduced, or all kept.
struct AxisRun {
  int64_t size;
  bool reduced;
};
using AxisRuns = absl::InlinedVector<AxisRun, 6>;

AxisRuns MergeAxes(const Shape& shape, absl::Span<const int64_t> axes) {
  AxisRuns runs;
  for (int axis = 0; axis < shape.rank(); ++axis) {
    if (shape.dim(axis) == 1) continue;
    const bool reduced = std::any_of(axes.begin(), axes.end(), [&](int64_t named) {
      return named == axis || named == axis - shape.rank();
    });
    if (runs.empty() || runs.back().reduced != reduced) runs.push_back({1, reduced});
    runs.back().size *= shape.dim(axis);
  }
  return runs;
}

// The index of the longest run that is still to be reduced, or -1.
int LongestRun(const AxisRuns& runs) {
  int longest = -1;
  for (int i = 0; i < runs.size(); ++i) {
    if (runs[i].reduced && runs[i].size > (longest < 0 ? 1 : runs[longest].size)) longest = i;
  }
  return longest;
}

template <typename T>
T Extreme(bool largest, bool finite) {
  if constexpr (std::is_integral_v<T>) {
    return largest ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  } else {
    const double most = !finite                       ? std::numeric_limits<double>::infinity()
                        : std::is_same_v<T, Half>     ? 65504
                        : std::is_same_v<T, BFloat16> ? 0x1.fep127
                        : std::is_same_v<T, float>    ? std::numeric_limits<float>::max()
                                                      : std::numeric_limits<double>::max();
    return static_cast<T>(largest ? most : -most);
  }
}

}  // namespace

absl::StatusOr<Tensor> Reduce(const KernelContext& ctx, Reduction reduction, const Tensor& x,
                              absl::Span<const int64_t> axes, const Shape& shape) {
  if (x.num_elements() == shape.num_elements()) return x.Reshaped(shape);
  if (x.num_elements() == 0) {
    TF_ASSIGN_OR_RETURN(const Tensor neutral, NeutralElement(reduction, x.dtype()));
    return Expanded(ctx, neutral, shape);
  }
  TF_ASSIGN_OR_RETURN(Tensor partial, Converted(ctx, x, AccumulatorType(x.dtype())));
  TF_ASSIGN_OR_RETURN(const ReductionLoops loops, FindReductionLoops(reduction, partial.dtype()));
  AxisRuns runs = MergeAxes(x.shape(), axes);
  for (int run = LongestRun(runs); run >= 0; run = LongestRun(runs)) {
    int64_t inner = 1;
    for (int i = run + 1; i < runs.size(); ++i) inner *= runs[i].size;
    const int64_t length = runs[run].size;
    runs[run].size = BlocksIn(length, inner == 1 ? kRowBlock : kColumnBlock);
    const int64_t count = partial.num_elements() / length * runs[run].size;
    TF_ASSIGN_OR_RETURN(Tensor next, ctx.AllocateTemp(partial.dtype(), {count}));
    if (inner == 1) {
      ReduceRowBlocks(ctx, loops, partial, length, next);
    } else {
      ReduceColumnBlocks(ctx, loops, partial, length, inner, next);
    }
    partial = std::move(next);
  }
  return Converted(ctx, partial.Reshaped(shape), x.dtype());
}

absl::StatusOr<Tensor> NeutralElement(Reduction reduction, DataType type, bool finite) {
  TF_ASSIGN_OR_RETURN(Tensor neutral, Tensor::Allocate(type, {}));
  if (reduction == Reduction::kMax || reduction == Reduction::kMin) {
    TF_RETURN_IF_ERROR(Dispatch(kRealTypes, StorageType(type), [&](auto zero) {
      using T = decltype(zero);
      *neutral.mutable_data<T>() = Extreme<T>(reduction == Reduction::kMin, finite);
      return absl::OkStatus();
    }));
    return neutral;
  }
  const bool is_one = reduction == Reduction::kProduct || reduction == Reduction::kAll;
  TF_ASSIGN_OR_RETURN(const Pointwise cast, Pointwise::Cast(DataType::kBool, type));
  cast.Run(kContiguous, &is_one, nullptr, neutral.mutable_bytes(), 1);
  return neutral;
}

}  // namespace headrace

#include "tensorflow/core/kernels/gpu/copy.h"

#include "tensorflow/core/kernels/gpu/loop.h"

namespace headrace::gpu {
namespace {

struct CopyAxis {
  int64_t size;
  int64_t to;
  int64_t from;
};
using CopyAxes = absl::InlinedVector<CopyAxis, 6>;

CopyAxes MergedAxes(const Dims& sizes, const Dims& to, const Dims& from) {
  CopyAxes axes;
  for (size_t i = 0; i < sizes.size(); ++i) {
    if (sizes[i] == 1) continue;
    if (!axes.empty() && axes.back().to == to[i] * sizes[i] &&
        axes.back().from == from[i] * sizes[i]) {
      axes.back() = {axes.back().size * sizes[i], to[i], from[i]};
    } else {
      axes.push_back({sizes[i], to[i], from[i]});
    }
  }
  return axes;
}

// The last two axes are the rows, along which `from` is contiguous, and the columns.
absl::Status CopyTransposing(const KernelContext& ctx, CopyAxes axes, const Box& to,
                             const Box& from) {
  constexpr int64_t kTile = 32;
  const CopyAxis rows = axes.end()[-2];
  const CopyAxis columns = axes.back();
  for (auto axis = axes.end() - 2; axis != axes.end(); ++axis) {
    *axis = {CeilDivide(axis->size, kTile), axis->to * kTile, axis->from * kTile};
  }
  Dims tiles;
  for (const CopyAxis& axis : axes) tiles.push_back(axis.size);

  Arguments arguments;
  arguments.AddAxes(tiles).AddInput(from.tensor, from.offset);
  for (const CopyAxis& axis : axes) arguments.Add(axis.from);
  arguments.AddOutput(to.tensor, to.offset);
  for (const CopyAxis& axis : axes) arguments.Add(axis.to);
  arguments.Add(rows.size).Add(columns.size).Add(columns.from).Add(rows.to);
  const std::string definitions = absl::StrCat("using T = ", TypeName(AsBits(to.tensor).dtype()),
                                               "; constexpr int kThreads = ", kThreads,
                                               ", kTile = ", kTile, ", kRank = ", axes.size(), ";");
  return LaunchFile(ctx, "transpose.cu", definitions,
                    {BlocksFor(Shape(tiles).num_elements(), 1), 1, kThreads}, arguments);
}

}  // namespace

absl::Status Copy(const KernelContext& ctx, const Dims& sizes, const Box& to, const Box& from) {
  constexpr int64_t kLeastTransposed = 8;  // Narrower tiles would leave most threads idle.
  if (Shape(sizes).num_elements() == 0) return absl::OkStatus();
  CopyAxes axes = MergedAxes(sizes, to.strides, from.strides);
  const auto rows =
      std::find_if(axes.begin(), axes.end(), [](const CopyAxis& axis) { return axis.from == 1; });
  if (axes.end() - rows > 1 && axes.back().to == 1 && axes.back().from > 1 &&
      std::min(rows->size, axes.back().size) >= kLeastTransposed) {
    std::rotate(rows, rows + 1, axes.end() - 1);
    return CopyTransposing(ctx, std::move(axes), to, from);
  }
  Tensor target = AsBits(to.tensor);
  return Loop(sizes)
      .Read(AsBits(from.tensor), from.strides, from.offset)
      .Write(target, to.strides, to.offset)
      .Run(ctx, "types.cuh", "v1 = v0;");
}

absl::Status JoinSmall(const KernelContext& ctx, int first, int count, int64_t rows, Tensor& out) {
  Tensor bits = AsBits(out);
  Loop loop({rows, out.num_elements() / rows});
  loop.Write(bits).Count({1, 0}).Count({0, 1});
  for (int i = first; i < first + count; ++i) {
    loop.Table(AsBits(ctx.input(i))).Pass(ctx.input(i).num_elements() / rows);
  }
  return loop.Call(ctx, "array.cuh", "Join");
}

Tensor AsBits(const Tensor& tensor) {
  const int64_t size = tensor.element_size();
  const DataType type = size == 1   ? DataType::kUint8
                        : size == 2 ? DataType::kUint16
                        : size == 4 ? DataType::kUint32
                                    : DataType::kUint64;
  return tensor.Reinterpreted(type, tensor.shape());
}

}  // namespace headrace::gpu

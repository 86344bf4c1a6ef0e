// Pooling over cells that the DNN library cannot take: those of a random grid, or of int64.

#include <algorithm>
#include <atomic>
#include <cmath>
#include <numeric>
#include <random>
#include <vector>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/random/philox.h"
#include "tensorflow/core/kernels/rows/rows.h"
#include "tensorflow/core/ops/nn/window.h"

namespace headrace {
namespace {

// The positions [begin, end) along one axis. Never empty.
struct Band {
  int64_t begin;
  int64_t end;
};

// A cell is where a band of rows meets a band of columns.
struct Grid {
  Shape images;  // NHWC.
  std::array<std::vector<Band>, 2> bands;
};

enum class GridPass { kMax, kMean, kMaxGradient, kMeanGradient };

// Works on the cells of one image at a time.
template <typename T>
struct CellPooler {
  template <typename Visit>
  void ForEachElement(Band rows, Band columns, Visit visit) const {
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      for (int64_t column = columns.begin; column < columns.end; ++column) {
        const int64_t at = (row * width + column) * depth;
        for (int64_t c = 0, n = depth; c < n; ++c) visit(at + c, c);
      }
    }
  }

  // Sets the cell's channels at `out`, or adds those of `gradient` to the image at `out`.
  void Run(GridPass pass, Band rows, Band columns, const T* x, const T* gradient, T* out) {
    const int64_t corner = (rows.begin * width + columns.begin) * depth;
    const auto area = static_cast<T>((rows.end - rows.begin) * (columns.end - columns.begin));
    switch (pass) {
      case GridPass::kMax:
        std::copy_n(x + corner, depth, out);
        ForEachElement(rows, columns, [&](auto at, auto c) { out[c] = std::max(out[c], x[at]); });
        break;
      case GridPass::kMean:
        std::fill_n(out, depth, 0);
        ForEachElement(rows, columns, [&](auto at, auto c) { out[c] += x[at]; });
        for (int64_t c = 0; c < depth; ++c) out[c] /= area;
        break;
      case GridPass::kMaxGradient:
        winners.resize(depth);
        std::iota(winners.begin(), winners.end(), corner);
        ForEachElement(rows, columns, [&](auto at, auto c) {
          if (x[at] > x[winners[c]]) winners[c] = at;
        });
        for (int64_t c = 0; c < depth; ++c) out[winners[c]] += gradient[c];
        break;
      case GridPass::kMeanGradient:
        ForEachElement(rows, columns, [&](auto at, auto c) { out[at] += gradient[c] / area; });
    }
  }

  int64_t width;
  int64_t depth;
  std::vector<int64_t> winners;
};

// Fills `output` from input 0 and, for a gradient, `pooled_gradient`.
absl::Status PoolGrid(const KernelContext& ctx, GridPass pass, const Grid& grid,
                      const Tensor* pooled_gradient, Tensor& output) {
  if (output.num_elements() == 0) return absl::OkStatus();
  const int64_t depth = grid.images.dim(3);
  const int64_t image_size = grid.images.Product(1, 4);
  const auto cells = static_cast<int64_t>(grid.bands[0].size() * grid.bands[1].size());
  return Dispatch(kWideFloatTypes + kIndexTypes, output.dtype(), [&](auto zero) {
    using T = decltype(zero);
    ctx.ParallelFor(grid.images.dim(0), image_size * sizeof(T), [&](int64_t begin, int64_t end) {
      CellPooler<T> pooler = {grid.images.dim(2), depth, {}};
      T* out = output.mutable_data<T>();
      for (int64_t image = begin; image < end; ++image) {
        const bool has_x = pass != GridPass::kMeanGradient;
        const T* x = has_x ? ctx.input(0).data<T>() + image * image_size : nullptr;
        if (pooled_gradient != nullptr) std::fill_n(out + image * image_size, image_size, 0);
        int64_t cell = image * cells * depth;
        for (const Band rows : grid.bands[0]) {
          for (const Band columns : grid.bands[1]) {
            const T* gradient = pooled_gradient ? pooled_gradient->data<T>() + cell : nullptr;
            pooler.Run(pass, rows, columns, x, gradient,
                       out + (pooled_gradient ? image * image_size : cell));
            cell += depth;
          }
        }
      }
    });
    return absl::OkStatus();
  });
}

absl::StatusOr<std::vector<Band>> BandsBetween(const Dims& edges, int64_t size, bool overlapping) {
  std::vector<Band> bands;
  for (size_t i = 1; i < edges.size(); ++i) {
    if (edges[i - 1] < 0 || edges[i - 1] >= edges[i] || edges[i] > size) {
      return errors::InvalidArgument("A pooling sequence must rise within [0, ", size,
                                     "], but has ", edges[i - 1], " and then ", edges[i]);
    }
    bands.push_back({edges[i - 1], edges[i] + (overlapping && edges[i] < size ? 1 : 0)});
  }
  return bands;
}

// Cuts [0, size) into `count` bands whose widths differ by at most one, and moves `stream` on.
Dims RandomEdges(int64_t size, int64_t count, bool spread_evenly, Philox& stream) {
  const int64_t narrow = size / count;
  Dims edges(count + 1, narrow);  // At first, the width that ends at each edge.
  edges[0] = 0;
  PhiloxReader reader(stream);
  if (size % count != 0 && spread_evenly) {
    // Edge i lies at about ratio * (i + phase). The limit keeps the outer bands' widths in range.
    const double ratio = static_cast<double>(size) / static_cast<double>(count);
    const double limit =
        std::min(static_cast<double>(narrow + 2) / ratio - 1,
                 static_cast<double>(size + 1 - narrow) / ratio - static_cast<double>(count - 1));
    const double phase = reader.Unit() * limit;
    stream = stream.Skip(1);
    for (int64_t i = 1; i < count; ++i) {
      edges[i] = static_cast<int64_t>(std::ceil(ratio * (static_cast<double>(i) + phase))) - 1;
    }
    edges[count] = size;
    return edges;
  }
  if (size % count != 0) {
    std::fill_n(edges.begin() + 1, size % count, narrow + 1);
    for (int64_t i = 0; i < count; ++i) {
      std::swap(edges[1 + i], edges[1 + i + reader.Word() % (count - i)]);
    }
    stream = stream.Skip((count + 3) / 4);
  }
  std::partial_sum(edges.begin(), edges.end(), edges.begin());
  return edges;
}

template <GridPass kPass>
class FractionalPoolKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    start_.key = node.attr<int64_t>("seed");
    start_.stream = node.attr<int64_t>("seed2");
    is_fixed_ = node.attr<bool>("deterministic");
    if (start_.key != 0 || start_.stream != 0) {
      if (is_fixed_) return absl::OkStatus();
      return errors::InvalidArgument("Both seed and seed2 should be 0 if deterministic is false");
    }
    std::random_device entropy;
    start_.key = Philox::Join(entropy(), entropy());
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    Philox stream = start_;
    if (!is_fixed_) stream.stream = runs_.fetch_add(1, std::memory_order_relaxed);
    Grid grid = {ctx.input(0).shape(), {}};
    for (const int axis : {1, 2}) {
      const int64_t size = grid.images.dim(axis);
      const Dims edges =
          RandomEdges(size, output->dim(axis), ctx.attr<bool>("pseudo_random"), stream);
      TF_RETURN_IF_ERROR(SetIntVectorOutput(ctx, axis, edges));
      TF_ASSIGN_OR_RETURN(grid.bands[axis - 1],
                          BandsBetween(edges, size, ctx.attr<bool>("overlapping")));
    }
    return PoolGrid(ctx, kPass, grid, nullptr, *output);
  }

 private:
  Philox start_;
  bool is_fixed_ = false;
  std::atomic<uint64_t> runs_ = 0;
};
REGISTER_KERNEL("FractionalMaxPool", kCpu, MakeKernel<FractionalPoolKernel<GridPass::kMax>>);
REGISTER_KERNEL("FractionalAvgPool", kCpu, MakeKernel<FractionalPoolKernel<GridPass::kMean>>);

template <GridPass kPass>
absl::Status FractionalPoolGrad(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  const int gradient = ctx.num_inputs() - 3;
  Grid grid = {output->shape(), {}};
  for (const int axis : {1, 2}) {
    TF_ASSIGN_OR_RETURN(grid.bands[axis - 1],
                        BandsBetween(ctx.input(gradient + axis).ToInts(), output->dim(axis),
                                     ctx.attr<bool>("overlapping")));
  }
  return PoolGrid(ctx, kPass, grid, &ctx.input(gradient), *output);
}
REGISTER_KERNEL("FractionalMaxPoolGrad", kCpu, FractionalPoolGrad<GridPass::kMaxGradient>);
REGISTER_KERNEL("FractionalAvgPoolGrad", kCpu, FractionalPoolGrad<GridPass::kMeanGradient>);

absl::Status Int64MaxPool(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Window window,
                      ctx.num_inputs() == 1
                          ? Window::FromNode(ctx.node())
                          : Window::FromInputs(ctx.node(), ctx.input(1), ctx.input(2)));
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  if (output->num_elements() == 0) return absl::OkStatus();
  const Shape& x = ctx.input(0).shape();
  Grid grid = {window.channels_first ? Shape{x.Product(0, 2), x.dim(2), x.dim(3), 1} : x, {}};
  for (const int axis : {0, 1}) {
    const int64_t size = grid.images.dim(axis + 1);
    const Window::Axis& steps = window.axes[axis];
    TF_ASSIGN_OR_RETURN(const Window::Extent extent, window.Slide(axis, size, steps.size));
    for (int64_t i = 0; i < extent.output_size; ++i) {
      const int64_t begin = i * steps.stride - extent.pad_before;
      grid.bands[axis].push_back({std::max<int64_t>(begin, 0), std::min(begin + steps.size, size)});
    }
  }
  return PoolGrid(ctx, GridPass::kMax, grid, nullptr, *output);
}
REGISTER_KERNEL("MaxPool", kCpu, Int64MaxPool).Types("T", {DataType::kInt64});
REGISTER_KERNEL("MaxPoolV2", kCpu, Int64MaxPool).Types("T", {DataType::kInt64});

}  // namespace
}  // namespace headrace

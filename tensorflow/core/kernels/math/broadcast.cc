#include "tensorflow/core/kernels/math/broadcast.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

namespace headrace {
namespace {

// Less work than this, in ParallelFor's unit, is not worth asking the pool about.
constexpr int64_t kInlineBytes = 32 << 10;

// Rows shorter than kShortRowBytes are gathered into tiles, so that one loop covers many.
constexpr int64_t kShortRowBytes = 512;
constexpr int64_t kTileBytes = 8 << 10;

absl::Status StatusOfFault(const char* fault) {
  return fault == nullptr ? absl::OkStatus() : errors::InvalidArgument(fault);
}

// ParallelFor for a body that returns a loop's fault.
absl::Status ForRanges(const KernelContext& ctx, int64_t count, int64_t bytes_per_item,
                       absl::FunctionRef<const char*(int64_t, int64_t)> body) {
  std::atomic<const char*> fault = nullptr;
  ctx.ParallelFor(count, bytes_per_item, [&](int64_t begin, int64_t end) {
    if (const char* found = body(begin, end)) fault = found;
  });
  return StatusOfFault(fault);
}

// For operands that are each whole, or a single element.
absl::Status MapFlat(const KernelContext& ctx, const Pointwise& function, Form form,
                     const std::byte* x, const std::byte* y, Tensor& out) {
  const int64_t n = out.num_elements();
  if (n * function.bytes_per_item() <= kInlineBytes) {
    return StatusOfFault(n == 0 ? nullptr : function.Run(form, x, y, out.mutable_bytes(), n));
  }
  return ForRanges(ctx, n, function.bytes_per_item(), [&](int64_t begin, int64_t end) {
    const int64_t skip = begin * function.operand_size();
    return function.Run(form, form == kScalarX ? x : x + skip, form == kScalarY ? y : y + skip,
                        out.mutable_bytes() + begin * function.result_size(), end - begin);
  });
}

// The result's axes, innermost first and at least two, with neighbours merged where both operands
// allow. Axis 0 runs along a row, and the others number the rows.
class BroadcastAxes {
 public:
  struct Axis {
    int64_t size;
    std::array<int64_t, 2> strides;  // In each operand, in bytes; 0 where it is repeated.
  };

  BroadcastAxes(const Tensor& x, const Tensor& y, const Tensor& out) {
    const auto shape_of = [&](const Tensor& operand) {
      return &(operand.num_elements() == out.num_elements() ? out : operand).shape();
    };
    const std::array<const Shape*, 2> shapes = {shape_of(x), shape_of(y)};
    std::array<int64_t, 2> spans = {x.element_size(), y.element_size()};
    for (int back = 1; back <= out.rank(); ++back) {
      Axis axis = {out.dim(-back), {0, 0}};
      if (axis.size == 1) continue;
      bool continues = !axes_.empty();
      for (int i = 0; i < 2; ++i) {
        if (back <= shapes[i]->rank() && shapes[i]->dim(-back) != 1) {
          axis.strides[i] = spans[i];
          spans[i] *= axis.size;
        }
        continues = continues && (axis.strides[i] == 0) == (axes_.back().strides[i] == 0);
      }
      if (continues) {
        axes_.back().size *= axis.size;
      } else {
        axes_.push_back(axis);
      }
    }
    while (axes_.size() < 2) axes_.push_back({1, {0, 0}});
  }

  const Axis& operator[](int axis) const { return axes_[axis]; }

  // Where a row starts in an operand.
  int64_t Offset(int operand, int64_t row) const {
    int64_t offset = 0;
    for (size_t axis = 1; axis + 1 < axes_.size(); ++axis) {
      offset += row % axes_[axis].size * axes_[axis].strides[operand];
      row /= axes_[axis].size;
    }
    return offset + row * axes_.back().strides[operand];
  }

 private:
  absl::InlinedVector<Axis, 6> axes_;
};

// Writes each of `count` elements `times` times. May write up to 32 bytes beyond them.
template <int kSize>
void RepeatEach(const std::byte* from, int64_t count, int64_t times, std::byte* to) {
  for (int64_t i = 0; i < count; ++i, to += times * kSize) {
    std::array<std::byte, 32> pattern;
    for (int at = 0; at < 32; at += kSize) std::memcpy(&pattern[at], from + i * kSize, kSize);
    for (int64_t at = 0; at < times * kSize; at += 32) std::memcpy(to + at, pattern.data(), 32);
  }
}

// Presents consecutive short rows of an operand as contiguous memory.
class RowTile {
 public:
  RowTile(const BroadcastAxes& axes, int operand, int64_t element_size)
      : columns_(axes[0].size),
        element_size_(element_size),
        repeats_element_(axes[0].strides[operand] == 0),
        repeats_row_(axes[1].strides[operand] == 0) {}

  const std::byte* Rows(const std::byte* first, int64_t rows) {
    if (!repeats_element_ && !repeats_row_) return first;
    if (first == source_ && rows <= rows_) return buffer_.data();
    source_ = first;
    rows_ = rows;
    if (repeats_element_) {
      const auto repeat = element_size_ == 4   ? RepeatEach<4>
                          : element_size_ == 8 ? RepeatEach<8>
                          : element_size_ == 2 ? RepeatEach<2>
                          : element_size_ == 1 ? RepeatEach<1>
                                               : RepeatEach<16>;
      repeat(first, repeats_row_ ? 1 : rows, repeats_row_ ? rows * columns_ : columns_,
             buffer_.data());
    } else {
      const int64_t row_bytes = columns_ * element_size_;
      std::memcpy(buffer_.data(), first, row_bytes);
      for (int64_t done = 1; done < rows; done *= 2) {
        std::memcpy(&buffer_[done * row_bytes], buffer_.data(),
                    std::min(done, rows - done) * row_bytes);
      }
    }
    return buffer_.data();
  }

 private:
  const int64_t columns_;
  const int64_t element_size_;
  const bool repeats_element_;
  const bool repeats_row_;
  const std::byte* source_ = nullptr;  // What the buffer holds.
  int64_t rows_ = 0;
  alignas(64) std::array<std::byte, kTileBytes + 32> buffer_;
};

absl::Status MapShortRows(const KernelContext& ctx, const Pointwise& function,
                          const BroadcastAxes& axes, const Tensor& x, const Tensor& y,
                          Tensor& out) {
  const int64_t columns = axes[0].size;
  const int64_t tile_rows = kTileBytes / (columns * function.operand_size());
  const auto body = [&](int64_t begin, int64_t end) {
    RowTile x_tile(axes, 0, function.operand_size());
    RowTile y_tile(axes, 1, function.operand_size());
    const char* fault = nullptr;
    for (int64_t row = begin; row < end && fault == nullptr;) {
      const int64_t rows = std::min({tile_rows, end - row, axes[1].size - row % axes[1].size});
      fault = function.Run(kContiguous, x_tile.Rows(x.bytes() + axes.Offset(0, row), rows),
                           y_tile.Rows(y.bytes() + axes.Offset(1, row), rows),
                           out.mutable_bytes() + row * columns * function.result_size(),
                           rows * columns);
      row += rows;
    }
    return fault;
  };
  return ForRanges(ctx, out.num_elements() / columns, columns * function.bytes_per_item(), body);
}

absl::Status MapLongRows(const KernelContext& ctx, const Pointwise& function,
                         const BroadcastAxes& axes, const Tensor& x, const Tensor& y, Tensor& out) {
  const int64_t columns = axes[0].size;
  const std::array<int64_t, 2> steps = axes[0].strides;
  const Form form = steps[0] == 0 ? kScalarX : steps[1] == 0 ? kScalarY : kContiguous;
  const auto body = [&](int64_t begin, int64_t end) {
    const char* fault = nullptr;
    for (int64_t row = begin / columns; begin < end && fault == nullptr; ++row) {
      const int64_t column = begin - row * columns;
      const int64_t count = std::min(columns - column, end - begin);
      fault = function.Run(form, x.bytes() + axes.Offset(0, row) + column * steps[0],
                           y.bytes() + axes.Offset(1, row) + column * steps[1],
                           out.mutable_bytes() + begin * function.result_size(), count);
      begin += count;
    }
    return fault;
  };
  return ForRanges(ctx, out.num_elements(), function.bytes_per_item(), body);
}

[[gnu::noinline]] absl::Status MapBroadcasting(const KernelContext& ctx, const Pointwise& function,
                                               const Tensor& x, const Tensor& y, Tensor& out) {
  if (out.num_elements() == 0) return absl::OkStatus();
  const BroadcastAxes axes(x, y, out);
  const bool is_short = IsPlain(x.dtype()) && axes[0].size * x.element_size() < kShortRowBytes;
  return (is_short ? MapShortRows : MapLongRows)(ctx, function, axes, x, y, out);
}

}  // namespace

absl::Status Map(const KernelContext& ctx, const Pointwise& function, const Tensor& x,
                 Tensor& out) {
  return MapFlat(ctx, function, kContiguous, x.bytes(), x.bytes(), out);
}

absl::Status Map(const KernelContext& ctx, const Pointwise& function, const Tensor& x,
                 const Tensor& y, Tensor& out) {
  const bool x_is_whole = x.num_elements() == out.num_elements();
  const bool y_is_whole = y.num_elements() == out.num_elements();
  if ((x_is_whole && (y_is_whole || y.num_elements() == 1)) ||
      (y_is_whole && x.num_elements() == 1)) {
    const Form form = !x_is_whole ? kScalarX : !y_is_whole ? kScalarY : kContiguous;
    return MapFlat(ctx, function, form, x.bytes(), y.bytes(), out);
  }
  return MapBroadcasting(ctx, function, x, y, out);
}

absl::StatusOr<Tensor> Expanded(const KernelContext& ctx, const Tensor& x, const Shape& shape) {
  if (x.num_elements() == shape.num_elements()) return x.Reshaped(shape);
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(x.dtype(), shape));
  if (out.num_elements() == 0) return out;
  const BroadcastAxes axes(x, out, out);
  const int64_t columns = axes[0].size;
  const int64_t size = x.element_size();
  ctx.ParallelFor(out.num_elements() / columns, columns * size, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      std::byte* to = out.mutable_bytes() + row * columns * size;
      int64_t done = axes[0].strides[0] == 0 ? 1 : columns;
      CopyElements(x.dtype(), to, x.bytes() + axes.Offset(0, row), done);
      for (; done < columns; done *= 2) {
        CopyElements(x.dtype(), to + done * size, to, std::min(done, columns - done));
      }
    }
  });
  return out;
}

absl::StatusOr<Tensor> Converted(const KernelContext& ctx, const Tensor& x, DataType type) {
  if (x.dtype() == type) return x;
  TF_ASSIGN_OR_RETURN(const Pointwise cast, Pointwise::Cast(x.dtype(), type));
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(type, x.shape()));
  TF_RETURN_IF_ERROR(Map(ctx, cast, x, out));
  return out;
}

absl::Status SetConvertedOutput(KernelContext& ctx, int index, const Tensor& result) {
  TF_ASSIGN_OR_RETURN(Tensor output, Converted(ctx, result, ctx.output_type(index)));
  ctx.SetOutput(index, std::move(output));
  return absl::OkStatus();
}

}  // namespace headrace

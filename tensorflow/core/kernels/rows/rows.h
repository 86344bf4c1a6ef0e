// For kernels that move or add whole rows, at positions that are data.
#pragma once

#include <cstring>

#include "tensorflow/core/framework/kernel_context.h"

namespace headrace {

// Copies rows of one length between tensors of one type.
class RowCopier {
 public:
  RowCopier(DataType dtype, int64_t length)
      : dtype_(dtype), length_(length), bytes_(length * SizeOf(dtype)) {}

  int64_t bytes() const { return bytes_; }

  void operator()(Tensor& to, int64_t to_row, const Tensor& from, int64_t from_row) const {
    std::byte* out = to.mutable_bytes() + to_row * bytes_;
    const std::byte* in = from.bytes() + from_row * bytes_;
    if (!IsPlain(dtype_)) {
      CopyElements(dtype_, out, in, length_);
    } else if (bytes_ == 4) {  // A constant size saves the call.
      std::memcpy(out, in, 4);
    } else if (bytes_ == 8) {
      std::memcpy(out, in, 8);
    } else if (bytes_ > 0) {
      std::memcpy(out, in, bytes_);
    }
  }

 private:
  DataType dtype_;
  int64_t length_;
  int64_t bytes_;
};

// Adds `count` elements at `from` to those at `to`, or subtracts them. The two do not overlap.
using RowAdder = void (*)(std::byte* to, const std::byte* from, int64_t count);
absl::StatusOr<RowAdder> FindRowAdder(DataType dtype, bool subtract = false);

inline bool IsNarrowFloat(DataType dtype) {
  return dtype == DataType::kHalf || dtype == DataType::kBFloat16;
}

// Adds row i of `terms` to row rows[i] of `sums`, or subtracts it. Narrow floats are rounded once,
// however often a row is named. The tensors do not overlap.
absl::Status AddRows(Tensor& sums, absl::Span<const int64_t> rows, int64_t length,
                     const Tensor& terms, bool subtract = false);

// The elements of an integer tensor, each within [0, limit). They are copied because the tensor may
// be a variable, which another step could change after the check.
absl::StatusOr<Dims> CheckedIndices(std::string_view name, const Tensor& indices, int64_t limit);

// The same for `count` tuples of `depth` coordinates into the leading axes of `shape`: the position
// of each among the slices that those axes hold. An error calls the shape `shape_name`.
absl::StatusOr<Dims> CheckedAddresses(const Tensor& indices, int64_t count, int depth,
                                      const Shape& shape, std::string_view shape_name = "shape");

// Sets an int32 or int64 output. Fails if a value does not fit.
absl::Status SetIntOutput(KernelContext& ctx, int index, const Shape& shape,
                          absl::Span<const int64_t> values);
inline absl::Status SetIntVectorOutput(KernelContext& ctx, int index,
                                       absl::Span<const int64_t> values) {
  return SetIntOutput(ctx, index, {static_cast<int64_t>(values.size())}, values);
}

}  // namespace headrace

// The one loop behind nearly every GPU kernel: it visits each point of a box, for any types, rank
// and strides, and may reduce along some axes. The device's half is in device/loop.cuh.
//
//   gpu::Loop(out.shape().dims()).Read(x).Read(y).Write(out).Run(ctx, "types.cuh", "v2 = v0 + v1;")
//
// Sizes and strides are arguments of the launch, so new shapes seldom need new code. Indices have
// 64 bits. A launch never waits for the device.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/kernels/gpu/launch.h"

namespace headrace::gpu {

// Row-major strides for an array of shape `from`, with zeros where broadcasting to `to` repeats it.
Dims BroadcastStrides(const Dims& from, const Dims& to);
inline Dims DenseStrides(const Dims& sizes) { return BroadcastStrides(sizes, sizes); }

// A shape as [outer, size of the axis, inner].
inline Dims AroundAxis(const Shape& shape, int axis) {
  return {shape.Product(0, axis), shape.dim(axis), shape.Product(axis + 1, shape.rank())};
}

// The type that a body sees: float for the 16-bit floats, and otherwise the same.
constexpr DataType WideType(DataType type) {
  return type == DataType::kHalf || type == DataType::kBFloat16 ? DataType::kFloat : type;
}

// A way to make a total, from device/reducers.cuh.
struct Reducer {
  Reducer(std::string_view name, DataType terms);
  // For one whose terms are not numbers.
  Reducer(std::string full_name, int64_t size) : name(std::move(full_name)), term_size(size) {}

  std::string name;  // "Sum<float>"
  int64_t term_size;
};

// Each call adds an operand, which gives the body one value at each point. Strides and offsets
// count elements. Without strides, a tensor has an element for each point, or else is broadcast.
class Loop {
 public:
  explicit Loop(Dims sizes) : sizes_(std::move(sizes)) {}

  Loop& Read(const Tensor& x) { return Read(x, StridesOf(x)); }
  Loop& Read(const Tensor& x, Dims strides, int64_t offset = 0);
  // An output may lie exactly on an input.
  Loop& Write(Tensor& out) { return Write(out, DenseStrides(sizes_)); }
  Loop& Write(Tensor& out, Dims strides, int64_t offset = 0);
  Loop& Update(Tensor& x);
  // The body sets a term, and the terms are combined along the axes whose stride is 0. All of a
  // loop's totals must have the same such axes.
  Loop& Reduce(const Reducer& reducer, Tensor& out, Dims strides, int64_t offset = 0);
  // An int64 that is `first` plus each coordinate times its stride.
  Loop& Count(Dims strides, int64_t first = 0);
  // The same at every point.
  Loop& Pass(int64_t value);
  Loop& PassReal(double value);
  // A pointer to the tensor's elements, for a body that finds its own way there. If the tensor has
  // no value, a null pointer to int64.
  Loop& Table(const Tensor& x) { return AddAddress(x, /*is_written=*/false); }
  // The same, for a body that also writes there.
  Loop& Target(const Tensor& x) { return AddAddress(x, /*is_written=*/true); }
  int num_operands() const { return static_cast<int>(operands_.size()); }

  // "v2, v3, v4": the names of the values, from operand `first` on.
  std::string Values(int first = 0) const;

  // Runs C++ `statements` on the values. They may use what `header`, in device/, declares.
  absl::Status Run(const KernelContext& ctx, std::string_view header,
                   std::string_view statements) const;
  // Calls a function of the header with all the values.
  absl::Status Call(const KernelContext& ctx, std::string_view header,
                    std::string_view function) const;

 private:
  class Plan;
  enum class Role { kRead, kWrite, kUpdate, kTotal, kCount, kPass, kAddress };
  struct Operand {
    Role role;
    std::string_view type;
    int64_t word;  // An address, or a value's bits.
    Dims strides = {};
    int64_t element_size = 0;  // For a total, that of a term.
    se::Extent extent = {};
    std::string reducer = {};
  };
  using Operands = absl::InlinedVector<Operand, 12>;

  Dims StridesOf(const Tensor& x) const;
  Loop& AddAddress(const Tensor& x, bool is_written);
  Loop& AddTensor(Role role, const Tensor& x, Dims strides, int64_t offset);

  Dims sizes_;
  Operands operands_;
  int64_t terms_ = -1;  // In each total, if this loop only adds up parts.
};

}  // namespace headrace::gpu

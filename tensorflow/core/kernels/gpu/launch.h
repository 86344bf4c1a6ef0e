// Running the CUDA source of device/, which is embedded in the library and compiled on first use.
#pragma once

#include <string>
#include <string_view>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/stream_executor/gpu/gpu_stream.h"

namespace headrace::gpu {

inline constexpr int kWarp = 32;
inline constexpr int kThreads = 256;
// Enough blocks to keep the largest devices busy. It is fixed, so that sums do not vary by device.
inline constexpr int64_t kBlocksThatFill = 1024;

inline bool IsOnGpu(const KernelContext& ctx) { return ctx.device().memory() != nullptr; }

// Whether each of the node's inputs and outputs is a real number, a bool or a handle.
bool HasGpuTypes(const NodeInfo& node);

#define REGISTER_GPU_KERNEL(op, ...) \
  REGISTER_KERNEL(op, kGpu, __VA_ARGS__).If(::headrace::gpu::HasGpuTypes)

// What device code calls a type.
std::string_view TypeName(DataType type);

constexpr int64_t CeilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }

// The least power of two that reaches `count`, or else `most`.
int PowerOfTwoFor(int64_t count, int most);

// The blocks for a kernel that strides over `count` items.
uint32_t BlocksFor(int64_t count, int64_t items_per_block);

// As in device/teams.cuh.
struct Teams {
  int32_t size;
  int32_t spacing;
};

// How many threads should share `terms`.
int TeamSize(int64_t terms, int most);

inline int64_t AddressOf(const Tensor& x) {
  return x.has_value() ? reinterpret_cast<int64_t>(x.bytes()) : 0;
}

inline se::Extent ExtentOf(const Tensor& x, bool is_written) {
  return {x.has_value() ? x.bytes() : nullptr, x.has_value() ? x.num_bytes() : 0, is_written};
}

// A kernel's parameters, all of whose fields take 8 bytes, and the memory that they lead to.
class Arguments {
 public:
  Arguments& Add(int64_t word);
  Arguments& Add(Teams teams);
  // An `Axes` of device/axes.cuh.
  Arguments& AddAxes(const Dims& sizes);
  // The address of an element of `x`, which is null if that has no value.
  Arguments& AddInput(const Tensor& x, int64_t offset = 0) { return AddTensor(x, offset, false); }
  Arguments& AddOutput(const Tensor& x, int64_t offset = 0) { return AddTensor(x, offset, true); }
  // For an address that was added as a word.
  void Touch(const se::Extent& extent) { footprint_.push_back(extent); }

  const se::LaunchArguments& packed() const { return packed_; }
  se::Footprint footprint() const { return footprint_; }

 private:
  Arguments& AddTensor(const Tensor& x, int64_t offset, bool is_written);

  se::LaunchArguments packed_;
  absl::InlinedVector<se::Extent, 16> footprint_;
};

// The line that includes a file of device/.
std::string Include(std::string_view file);

// Runs the function `Main` of what `source` yields, which is asked once for each `key`.
absl::Status Launch(const KernelContext& ctx, std::string_view key,
                    absl::FunctionRef<std::string()> source, const se::LaunchShape& shape,
                    const Arguments& arguments);

// Runs a `.cu` file of device/, after the definitions that it asks for.
absl::Status LaunchFile(const KernelContext& ctx, std::string_view file,
                        std::string_view definitions, const se::LaunchShape& shape,
                        const Arguments& arguments);

}  // namespace headrace::gpu

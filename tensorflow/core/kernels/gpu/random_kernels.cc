// Uniform and normal numbers. A seed gives the ones that it gives on a CPU.

#include "tensorflow/core/kernels/gpu/loop.h"
#include "tensorflow/core/kernels/random/random_source.h"

namespace headrace::gpu {
namespace {

class GpuRandomKernel final : public Kernel {
 public:
  // From device/random.cuh, with its fields.
  explicit GpuRandomKernel(std::string_view distribution) : distribution_(distribution) {}

  absl::Status Init(const NodeInfo& node, Device& device) override {
    source_.Init(node);
    if (!node.op().is_stateful) return absl::OkStatus();
    TF_ASSIGN_OR_RETURN(position_, Tensor::Allocate(DataType::kUint64, {}, device.allocator()));
    return position_.SetZero();
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
    const int64_t n = out->num_elements();
    if (n == 0) return absl::OkStatus();
    int64_t low = 0;
    int64_t high = 0;
    if (out->dtype() == DataType::kInt32 || out->dtype() == DataType::kInt64) {
      low = ctx.input(ctx.num_inputs() - 2).IntAt(0);
      high = ctx.input(ctx.num_inputs() - 1).IntAt(0);
      if (low >= high) {
        return errors::InvalidArgument("Need minval < maxval, got ", low, " >= ", high);
      }
    }
    TF_ASSIGN_OR_RETURN(const Tensor start, Reserve(ctx, n * kBlocksPerOutput));
    const Philox origin = source_.Reserve(ctx, 0);
    Loop loop({CeilDivide(n, out->element_size() == 8 ? 2 : 4)});
    loop.Pass(low).Pass(high).Pass(kBlocksPerOutput).Pass(origin.key).Pass(origin.stream);
    loop.Table(start).Count({1}).Pass(n).Target(*out);
    return loop.Run(ctx, "random.cuh",
                    absl::StrCat("Draw(", distribution_, ", v3, v4, v5, v6, v7, v8);"));
  }

 private:
  // The stream's position is on the device. So each run's launches are the same, and can be
  // replayed as a CUDA graph.
  absl::StatusOr<Tensor> Reserve(const KernelContext& ctx, uint64_t blocks) {
    if (!position_.has_value()) return Tensor();
    TF_ASSIGN_OR_RETURN(Tensor start, ctx.AllocateTemp(DataType::kInt64, {}));
    Loop loop({});
    loop.Update(position_).Pass(blocks).Write(start);
    TF_RETURN_IF_ERROR(loop.Run(ctx, "types.cuh", "v2 = v0; v0 += v1;"));
    return start;
  }

  const std::string_view distribution_;
  RandomSource source_;
  Tensor position_;
};

[[maybe_unused]] const bool kGpuRandomsAreRegistered = [] {
  for (const auto& [stateful, stateless, distribution] :
       std::initializer_list<std::array<std::string_view, 3>>{
           {"RandomUniform", "StatelessRandomUniform", "Uniform{}"},
           {"RandomUniformInt", "StatelessRandomUniformInt", "UniformInt{v0, v1}"},
           {"RandomStandardNormal", "StatelessRandomNormal", "Normal{}"},
           {"TruncatedNormal", "StatelessTruncatedNormal", "Truncated{v2}"},
       }) {
    const auto make = [text = distribution] { return std::make_unique<GpuRandomKernel>(text); };
    RegisterKernel(stateful, kGpu, make).HostMemory();
    RegisterKernel(stateless, kGpu, make).HostMemory();
  }
  return true;
}();

}  // namespace
}  // namespace headrace::gpu

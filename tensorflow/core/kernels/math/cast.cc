#include <cmath>
#include <limits>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/math/primitive_ops.h"

namespace headrace {
namespace {

// `x` with all but the first `bits` of each fraction cleared, so that narrowing will not round.
absl::StatusOr<Tensor> WithFractionCut(const KernelContext& ctx, const Tensor& x, int bits) {
  TF_ASSIGN_OR_RETURN(const Tensor wide, Converted(ctx, x, DataType::kComplex128));
  TF_ASSIGN_OR_RETURN(Tensor cut, ctx.AllocateTemp(DataType::kComplex128, x.shape()));
  const uint64_t mask = ~uint64_t{0} << (FractionBits(DataType::kDouble) - bits);
  for (int64_t i = 0; i < 2 * x.num_elements(); ++i) {
    const double part = wide.data<double>()[i];
    cut.mutable_data<double>()[i] =
        std::isnan(part) ? part : absl::bit_cast<double>(absl::bit_cast<uint64_t>(part) & mask);
  }
  return cut;
}

class CastKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    const DataType from = node.input_types()[0];
    const DataType to = node.output_types()[0];
    if (from == to) return absl::OkStatus();
    if (node.attr<bool>("Truncate") && FractionBits(to) < FractionBits(from)) {
      kept_bits_ = FractionBits(to);
    }
    TF_ASSIGN_OR_RETURN(cast_, Pointwise::Cast(from, to));
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    const Tensor& x = ctx.input(0);
    if (x.dtype() == ctx.output_type(0)) return SetConvertedOutput(ctx, 0, x);
    if (kept_bits_ > 0) {
      TF_ASSIGN_OR_RETURN(const Tensor cut, WithFractionCut(ctx, x, kept_bits_));
      return SetConvertedOutput(ctx, 0, cut);
    }
    TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
    return Map(ctx, cast_, x, *out);
  }

 private:
  Pointwise cast_;
  int kept_bits_ = 0;  // Only when truncating.
};
REGISTER_KERNEL("Cast", kCpu, MakeKernel<CastKernel>);

}  // namespace
}  // namespace headrace

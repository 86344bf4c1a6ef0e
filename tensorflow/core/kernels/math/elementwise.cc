// Ops that are one pointwise primitive, or a short chain of them.

#include <algorithm>

#include "tensorflow/core/codegen/special_functions.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"

namespace headrace {
namespace {

class PrimitiveKernel final : public Kernel {
 public:
  explicit PrimitiveKernel(std::string_view primitive) : primitive_(primitive) {}

  absl::Status Init(const NodeInfo& node, Device&) override {
    is_unary_ = node.num_inputs() == 1;
    TF_ASSIGN_OR_RETURN(function_,
                        Pointwise::Find(primitive_, node.input_types()[0], node.output_types()[0]));
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    if (is_unary_) {
      TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0}, 0));
      return Map(ctx, function_, ctx.input(0), *out);
    }
    TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0, 1}, 0));
    return Map(ctx, function_, ctx.input(0), ctx.input(1), *out);
  }

 private:
  const std::string_view primitive_;
  Pointwise function_;
  bool is_unary_ = false;
};

[[maybe_unused]] const bool kPrimitivesAreRegistered = [] {
  for (const auto& [op, primitive] : PrimitiveOps()) {
    RegisterKernel(op, kCpu,
                   [name = primitive] { return std::make_unique<PrimitiveKernel>(name); });
  }
  return true;
}();

// Sets the output to second(first(input(x), y), input(z)).
absl::Status MapTwice(KernelContext& ctx, const Pointwise& first, int x, const Tensor& y,
                      const Pointwise& second, int z) {
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({x}, 0));
  TF_RETURN_IF_ERROR(Map(ctx, first, ctx.input(x), y, *out));
  return Map(ctx, second, *out, ctx.input(z), *out);
}

// LeakyRelu(features) and LeakyReluGrad(gradients, features).
class LeakyReluKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    const DataType type = node.output_types()[0];
    const char* primitive = node.num_inputs() == 1 ? "LeakyRelu" : "LeakyReluSlope";
    TF_ASSIGN_OR_RETURN(leak_, Pointwise::Find(primitive, type));
    TF_ASSIGN_OR_RETURN(multiply_, Pointwise::Find("Mul", type));
    TF_ASSIGN_OR_RETURN(const Pointwise cast, Pointwise::Cast(DataType::kFloat, type));
    TF_ASSIGN_OR_RETURN(alpha_, Tensor::Allocate(type, {}));
    cast.Run(kContiguous, &node.attr<float>("alpha"), nullptr, alpha_.mutable_bytes(), 1);
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    if (ctx.num_inputs() == 2) return MapTwice(ctx, leak_, 1, alpha_, multiply_, 0);
    TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0}, 0));
    return Map(ctx, leak_, ctx.input(0), alpha_, *out);
  }

 private:
  Pointwise leak_;
  Pointwise multiply_;
  Tensor alpha_;
};
REGISTER_KERNEL("LeakyRelu", kCpu, MakeKernel<LeakyReluKernel>);
REGISTER_KERNEL("LeakyReluGrad", kCpu, MakeKernel<LeakyReluKernel>);

absl::Status ClipByValue(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Pointwise minimum, Pointwise::Find("Minimum", ctx.output_type(0)));
  TF_ASSIGN_OR_RETURN(const Pointwise maximum, Pointwise::Find("Maximum", ctx.output_type(0)));
  return MapTwice(ctx, minimum, 0, ctx.input(2), maximum, 1);
}
REGISTER_KERNEL("ClipByValue", kCpu, ClipByValue);

class AddNKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    if (node.num_inputs() == 1) return absl::OkStatus();
    const DataType type = node.output_types()[0];
    widens_ = node.num_inputs() > 2 && (type == DataType::kHalf || type == DataType::kBFloat16);
    if (widens_) {
      TF_ASSIGN_OR_RETURN(widen_, Pointwise::Cast(type, DataType::kFloat));
      TF_ASSIGN_OR_RETURN(narrow_, Pointwise::Cast(DataType::kFloat, type));
    }
    TF_ASSIGN_OR_RETURN(add_, Pointwise::Find("Add", widens_ ? DataType::kFloat : type));
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    if (ctx.num_inputs() == 1) {
      ctx.ForwardInput(0, 0);
      return absl::OkStatus();
    }
    TF_ASSIGN_OR_RETURN(Tensor* out, ctx.ReuseInputOrAllocateOutput({0, 1}, 0));
    if (ctx.num_inputs() == 2) return Map(ctx, add_, ctx.input(0), ctx.input(1), *out);
    const int64_t size = out->element_size();
    const auto add = widens_ ? &AddNKernel::AddBlockAsFloats : &AddNKernel::AddBlock;
    ctx.ParallelFor(out->num_elements(), ctx.num_inputs() * size, [&](int64_t begin, int64_t end) {
      for (; begin < end; begin += kBlock) {
        (this->*add)(ctx, begin * size, std::min(kBlock, end - begin), out->mutable_bytes());
      }
    });
    return absl::OkStatus();
  }

 private:
  static constexpr int64_t kBlock = 2048;  // The partial sums stay in the nearest cache.

  void AddBlock(const KernelContext& ctx, int64_t offset, int64_t count, std::byte* out) const {
    for (int i = 1; i < ctx.num_inputs(); ++i) {
      add_.Run(kContiguous, (i == 1 ? ctx.input(0).bytes() : out) + offset,
               ctx.input(i).bytes() + offset, out + offset, count);
    }
  }

  void AddBlockAsFloats(const KernelContext& ctx, int64_t offset, int64_t count,
                        std::byte* out) const {
    float sum[kBlock];
    float term[kBlock];
    widen_.Run(kContiguous, ctx.input(0).bytes() + offset, nullptr, sum, count);
    for (int i = 1; i < ctx.num_inputs(); ++i) {
      widen_.Run(kContiguous, ctx.input(i).bytes() + offset, nullptr, term, count);
      add_.Run(kContiguous, sum, term, sum, count);
    }
    narrow_.Run(kContiguous, sum, nullptr, out + offset, count);
  }

  Pointwise add_;
  bool widens_ = false;
  Pointwise widen_;
  Pointwise narrow_;
};
REGISTER_KERNEL("AddN", kCpu, MakeKernel<AddNKernel>);
REGISTER_KERNEL("AccumulateNV2", kCpu, MakeKernel<AddNKernel>);

absl::Status ApproximateEqual(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Tensor x, Converted(ctx, ctx.input(0), DataType::kComplex128));
  TF_ASSIGN_OR_RETURN(const Tensor y, Converted(ctx, ctx.input(1), DataType::kComplex128));
  TF_ASSIGN_OR_RETURN(Tensor* out, ctx.AllocateOutput(0));
  const float tolerance = ctx.attr<float>("tolerance");
  for (int64_t i = 0; i < out->num_elements(); ++i) {
    const double distance = std::abs(x.data<complex128>()[i] - y.data<complex128>()[i]);
    out->mutable_data<bool>()[i] = distance < tolerance;
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("ApproximateEqual", kCpu, ApproximateEqual);

absl::Status Betainc(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
  std::array<Tensor, 3> operands;
  for (int i = 0; i < 3; ++i) {
    TF_ASSIGN_OR_RETURN(operands[i], Converted(ctx, ctx.input(i), DataType::kDouble));
    TF_ASSIGN_OR_RETURN(operands[i], Expanded(ctx, operands[i], *shape));
  }
  TF_ASSIGN_OR_RETURN(Tensor out, ctx.AllocateTemp(DataType::kDouble, *shape));
  ctx.ParallelFor(out.num_elements(), /*bytes_per_item=*/4096, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const auto at = [&](int operand) { return operands[operand].data<double>()[i]; };
      out.mutable_data<double>()[i] = special::IncompleteBeta(at(0), at(1), at(2));
    }
  });
  return SetConvertedOutput(ctx, 0, out);
}
REGISTER_KERNEL("Betainc", kCpu, Betainc);

}  // namespace
}  // namespace headrace

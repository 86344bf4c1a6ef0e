#include "tensorflow/compiler/region/product.h"

#include "tensorflow/core/framework/derived.h"
#include "tensorflow/core/kernels/window/window_kernel.h"

namespace headrace {
namespace {

class WeightKeepingScratch final : public TemporaryScratch {
 public:
  WeightKeepingScratch(const KernelContext& ctx, bool may_keep)
      : TemporaryScratch(ctx), ctx_(ctx), may_keep_(may_keep) {}

  absl::StatusOr<const void*> KeptWeights(absl::Span<const int64_t> layout, int64_t bytes,
                                          absl::FunctionRef<void(void*)> pack) override {
    if (!may_keep_) return nullptr;
    const Tensor& weights = ctx_.input(1);
    Dims key(layout.begin(), layout.end());
    key.push_back(reinterpret_cast<intptr_t>(weights.bytes()));  // It may be a view.
    const auto make = [&]() -> absl::StatusOr<Tensor> {
      TF_ASSIGN_OR_RETURN(Tensor packed,
                          Tensor::Allocate(DataType::kUint8, {bytes}, ctx_.device().allocator()));
      pack(packed.mutable_bytes());
      return packed;
    };
    TF_ASSIGN_OR_RETURN(const Tensor packed, weights.derived().Get(key, make));
    return packed.has_value() ? kept_.emplace_back(packed).bytes() : nullptr;
  }

 private:
  const KernelContext& ctx_;
  const bool may_keep_;
  absl::InlinedVector<Tensor, 1> kept_;
};

class ProductKernel final : public Kernel {
 public:
  explicit ProductKernel(const Product& product) : p_(product) {}

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(0));
    const bool adds_in_place = p_.addend != Product::kAbsent && p_.scale == Product::kAbsent &&
                               ctx.input(p_.addend).is_exclusive();
    TF_ASSIGN_OR_RETURN(Tensor result, adds_in_place ? ctx.input(p_.addend).Reshaped(*shape)
                                                     : ctx.AllocateTemp(DataType::kFloat, *shape));
    const auto data = [&](int input) {
      return input == Product::kAbsent ? nullptr : ctx.input(input).data<float>();
    };
    const se::Operands<float> operands = {data(0), data(1), result.mutable_data<float>()};
    const se::Epilogue epilogue = {data(p_.scale), data(p_.bias), data(p_.addend), p_.low, p_.high};
    WeightKeepingScratch scratch(ctx, p_.may_keep_weights && !ctx.input(1).is_borrowed());
    ctx.SetOutput(0, std::move(result));
    se::Stream& stream = ctx.device().stream();
    if (const auto* gemm = std::get_if<se::GemmShape>(&p_.geometry)) {
      return stream.blas().FusedGemm(*gemm, operands, epilogue, scratch);
    }
    const auto& [pass, window] = std::get<Product::Convolution>(p_.geometry);
    return stream.dnn().FusedConvolve(pass, window, operands, epilogue, scratch);
  }

 private:
  const Product p_;
};

}  // namespace

std::shared_ptr<Kernel> NewProductKernel(const Product& product) {
  return std::make_shared<ProductKernel>(product);
}

}  // namespace headrace

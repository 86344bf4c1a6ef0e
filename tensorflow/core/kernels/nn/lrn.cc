// Local response normalization: y = x * norm^-beta, where norm = bias + alpha * (sum of nearby
// x^2).

#include <algorithm>

#include "tensorflow/core/kernels/nn/nn_loops.h"
#include "tensorflow/core/kernels/nn/widened.h"

namespace headrace {
namespace {

// One thread's scratch for working through pixels.
class LrnPixel {
 public:
  LrnPixel(const NodeInfo& node, int64_t depth)
      : depth_(depth),
        radius_(std::min(node.attr<int64_t>("depth_radius"), depth)),
        bias_(node.attr<float>("bias")),
        alpha_(node.attr<float>("alpha")),
        beta_(node.attr<float>("beta")),
        terms_(depth + 2 * radius_),
        norm_(depth),
        gain_(depth) {}

  void Forward(const float* x, float* y) {
    FindGain(x);
    for (int64_t c = 0; c < depth_; ++c) y[c] = x[c] * gain_[c];
  }

  void Backward(const float* y_grad, const float* x, const float* y, float* x_grad) {
    FindGain(x);
    for (int64_t c = 0; c < depth_; ++c) terms_[radius_ + c] = y_grad[c] * y[c] / norm_[c];
    SumNearbyTerms(x_grad);
    const float factor = 2 * alpha_ * beta_;
    for (int64_t c = 0; c < depth_; ++c) {
      x_grad[c] = y_grad[c] * gain_[c] - factor * x[c] * x_grad[c];
    }
  }

 private:
  // A running sum would be cheaper, but loses the small terms that follow a large one.
  void SumNearbyTerms(float* sums) const {
    std::copy_n(terms_.data(), depth_, sums);
    for (int64_t shift = 1; shift < 2 * radius_; shift += 2) {
      const float* terms = terms_.data() + shift;
      for (int64_t c = 0; c < depth_; ++c) sums[c] += terms[c] + terms[c + 1];
    }
  }

  void FindGain(const float* x) {
    for (int64_t c = 0; c < depth_; ++c) terms_[radius_ + c] = x[c] * x[c];
    SumNearbyTerms(norm_.data());
    for (float& norm : norm_) norm = bias_ + alpha_ * norm;
    gain_ = norm_;
    GetNnLoops().matrix.raise(gain_.data(), depth_, -beta_);
  }

  const int64_t depth_;
  const int64_t radius_;
  const float bias_;
  const float alpha_;
  const float beta_;
  std::vector<float> terms_;  // Between `radius_` zeros on either side.
  std::vector<float> norm_;
  std::vector<float> gain_;
};

absl::Status Lrn(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor output, WideOutput(ctx, 0));
  std::array<Tensor, 3> inputs;
  for (int i = 0; i < ctx.num_inputs(); ++i) {
    TF_ASSIGN_OR_RETURN(inputs[i], WideInput(ctx, i));
  }
  const int64_t depth = output.dim(3);
  const int64_t pixels = depth == 0 ? 0 : output.num_elements() / depth;
  ctx.ParallelFor(pixels, 64 * depth, [&](int64_t begin, int64_t end) {
    LrnPixel pixel(ctx.node(), depth);
    for (int64_t at = begin * depth; at < end * depth; at += depth) {
      const auto input = [&](int i) { return inputs[i].data<float>() + at; };
      if (ctx.num_inputs() == 1) {
        pixel.Forward(input(0), output.mutable_data<float>() + at);
      } else {
        pixel.Backward(input(0), input(1), input(2), output.mutable_data<float>() + at);
      }
    }
  });
  return SetConvertedOutput(ctx, 0, output);
}
REGISTER_KERNEL("LRN", kCpu, Lrn);
REGISTER_KERNEL("LRNGrad", kCpu, Lrn);

}  // namespace
}  // namespace headrace

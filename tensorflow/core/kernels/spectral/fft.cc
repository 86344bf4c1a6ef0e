// Fourier transforms, an axis at a time and in double precision.

#include <algorithm>
#include <array>
#include <mutex>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/spectral/fft_plan.h"

namespace headrace {
namespace {

// The elements of a tensor along one axis.
struct Line {
  int64_t start;
  int64_t stride;
  int64_t count;
};

// Lines are conjugated on their way in and out of an inverse transform.
template <typename T>
void LoadLine(const Tensor& from, Line line, bool inverse, complex128* to) {
  const T* x = from.data<T>() + line.start;
  for (int64_t i = 0; i < line.count; ++i) {
    const complex128 value = x[i * line.stride];
    to[i] = inverse ? std::conj(value) : value;
  }
}

template <typename T>
void StoreLine(const complex128* from, Line line, bool inverse, Tensor& to) {
  T* y = to.mutable_data<T>() + line.start;
  const double scale = 1.0 / line.count;
  for (int64_t i = 0; i < line.count; ++i) {
    const complex128 value = inverse ? std::conj(from[i]) * scale : from[i];
    if constexpr (std::is_same_v<T, float>) {
      y[i * line.stride] = static_cast<float>(value.real());
    } else {
      y[i * line.stride] = T(value);
    }
  }
}

// `from` and `to` differ at most in the size of `axis`. Longer lines of `from` are cut, and a real
// `to` means that they hold only the first half of a spectrum.
void TransformAxis(const KernelContext& ctx, const FftPlan& plan, bool inverse, int axis,
                   const Tensor& from, Tensor& to) {
  const auto load = from.dtype() == DataType::kFloat       ? LoadLine<float>
                    : from.dtype() == DataType::kComplex64 ? LoadLine<complex64>
                                                           : LoadLine<complex128>;
  const auto store = to.dtype() == DataType::kFloat       ? StoreLine<float>
                     : to.dtype() == DataType::kComplex64 ? StoreLine<complex64>
                                                          : StoreLine<complex128>;
  const int64_t n = plan.length();
  const int64_t given = to.dtype() == DataType::kFloat ? n / 2 + 1 : n;
  const int64_t stride = to.shape().Product(axis + 1, to.rank());
  const int64_t lines = to.num_elements() / to.dim(axis);
  ctx.ParallelFor(lines, plan.buffer_size() * 64, [&](int64_t begin, int64_t end) {
    std::vector<complex128> buffer(plan.buffer_size());
    for (int64_t i = begin; i < end; ++i) {
      const auto line = [&](const Tensor& tensor, int64_t count) {
        return Line{i / stride * tensor.dim(axis) * stride + i % stride, stride, count};
      };
      load(from, line(from, given), inverse, buffer.data());
      for (int64_t k = given; k < n; ++k) buffer[k] = std::conj(buffer[n - k]);
      plan.Run(buffer.data());
      store(buffer.data(), line(to, to.dim(axis)), inverse, to);
    }
  });
}

class FftKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    const std::string& name = node.op().name;  // [I][R]FFT[2D|3D]
    inverse_ = name.front() == 'I';
    axes_ = name.back() == 'D' ? name[name.size() - 2] - '0' : 1;
    return absl::OkStatus();
  }

  absl::Status Compute(KernelContext& ctx) override {
    TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0));
    Tensor from = ctx.input(0);
    if (from.num_elements() == 0 || output->num_elements() == 0) {
      std::fill_n(output->mutable_bytes(), output->num_bytes(), std::byte{0});
      return absl::OkStatus();
    }
    for (int step = 0; step < axes_; ++step) {
      // Reals are read or written along the last axis, so that comes first, or last in an inverse.
      const int i = inverse_ ? step : axes_ - 1 - step;
      const int axis = from.rank() - axes_ + i;
      Tensor to = *output;
      if (step < axes_ - 1) {
        Dims sizes = from.shape().dims();
        sizes[axis] = output->dim(axis);
        TF_ASSIGN_OR_RETURN(to, ctx.AllocateTemp(DataType::kComplex128, Shape(sizes)));
      }
      const int64_t length = ctx.num_inputs() > 1 ? ctx.input(1).IntAt(i) : from.dim(axis);
      TransformAxis(ctx, *Plan(i, length), inverse_, axis, from, to);
      from = std::move(to);
    }
    return absl::OkStatus();
  }

 private:
  std::shared_ptr<const FftPlan> Plan(int i, int64_t length) {
    const std::lock_guard lock(mutex_);
    if (!plans_[i] || plans_[i]->length() != length) plans_[i] = std::make_shared<FftPlan>(length);
    return plans_[i];
  }

  bool inverse_ = false;
  int axes_ = 1;
  std::mutex mutex_;
  std::array<std::shared_ptr<const FftPlan>, 3> plans_;  // The latest for each axis.
};
REGISTER_KERNEL("FFT", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("FFT2D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("FFT3D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("IFFT", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("IFFT2D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("IFFT3D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("RFFT", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("RFFT2D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("RFFT3D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("IRFFT", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("IRFFT2D", kCpu, MakeKernel<FftKernel>);
REGISTER_KERNEL("IRFFT3D", kCpu, MakeKernel<FftKernel>);

}  // namespace
}  // namespace headrace

#include "tensorflow/core/kernels/spectral/fft_plan.h"

#include <algorithm>
#include <cmath>

namespace headrace {
namespace {

using Complex = FftPlan::Complex;

// exp(-2 pi i k / n)
Complex RootOfUnity(int64_t k, int64_t n) { return std::polar(1.0, -2 * M_PI * k / n); }

// Splits `stride` interleaved transforms of length `radix * count` into `radix` times as many of
// length `count`. A `kRadix` of 0 stands for any radix.
template <int kRadix>
void StockhamPass(int any_radix, int64_t count, int64_t stride, const Complex* roots,
                  const Complex* from, Complex* to) {
  const int radix = kRadix == 0 ? any_radix : kRadix;
  const int64_t gap = count * stride;
  for (int64_t base = 0; base < gap; base += stride) {
    for (int64_t q = 0; q < stride; ++q) {
      const Complex* x = from + base + q;
      Complex* y = to + base * radix + q;
      if constexpr (kRadix == 2) {
        y[0] = x[0] + x[gap];
        y[stride] = (x[0] - x[gap]) * roots[base];
      } else if constexpr (kRadix == 4) {
        const Complex even_sum = x[0] + x[2 * gap];
        const Complex even_difference = x[0] - x[2 * gap];
        const Complex odd_sum = x[gap] + x[3 * gap];
        const Complex odd_difference = x[gap] - x[3 * gap];
        const Complex turned(odd_difference.imag(), -odd_difference.real());
        y[0] = even_sum + odd_sum;
        y[stride] = (even_difference + turned) * roots[base];
        y[2 * stride] = (even_sum - odd_sum) * roots[2 * base];
        y[3 * stride] = (even_difference - turned) * roots[3 * base];
      } else {
        for (int j = 0; j < radix; ++j) {
          Complex sum = x[0];
          for (int k = 1, turn = j; k < radix; ++k, turn += j) {
            if (turn >= radix) turn -= radix;
            sum += x[k * gap] * roots[turn * gap];
          }
          y[j * stride] = sum * roots[j * base];
        }
      }
    }
  }
}

}  // namespace

FftPlan::FftPlan(int64_t length) : length_(length) {
  int64_t rest = length;
  for (const int radix : {4, 2, 3, 5, 7, 11, 13}) {
    for (; rest % radix == 0; rest /= radix) radices_.push_back(radix);
  }
  if (rest == 1) {
    roots_.resize(length);
    for (int64_t k = 0; k < length; ++k) roots_[k] = RootOfUnity(k, length);
    return;
  }

  int64_t size = 1;
  while (size < 2 * length - 1) size *= 2;
  padded_ = std::make_unique<FftPlan>(size);
  chirp_.resize(length);
  filter_.resize(padded_->buffer_size());
  for (int64_t k = 0, square = 0; k < length; ++k) {
    chirp_[k] = RootOfUnity(square, 2 * length);
    filter_[k] = filter_[(size - k) % size] = std::conj(chirp_[k]) / static_cast<double>(size);
    square = (square + 2 * k + 1) % (2 * length);  // A small angle stays accurate.
  }
  padded_->Run(filter_.data());
  filter_.resize(size);
}

void FftPlan::Run(Complex* buffer) const {
  return padded_ ? RunAsConvolution(buffer) : RunPasses(buffer);
}

void FftPlan::RunPasses(Complex* buffer) const {
  Complex* from = buffer;
  Complex* to = buffer + length_;
  int64_t stride = 1;
  for (const int radix : radices_) {
    const auto pass = radix == 4 ? StockhamPass<4> : radix == 2 ? StockhamPass<2> : StockhamPass<0>;
    pass(radix, length_ / (stride * radix), stride, roots_.data(), from, to);
    std::swap(from, to);
    stride *= radix;
  }
  if (from != buffer) std::copy_n(from, length_, buffer);
}

void FftPlan::RunAsConvolution(Complex* buffer) const {
  const int64_t size = padded_->length_;
  for (int64_t k = 0; k < length_; ++k) buffer[k] *= chirp_[k];
  std::fill(buffer + length_, buffer + size, Complex());
  padded_->Run(buffer);
  // The inverse transform is the forward one between two conjugations.
  for (int64_t k = 0; k < size; ++k) buffer[k] = std::conj(buffer[k] * filter_[k]);
  padded_->Run(buffer);
  for (int64_t k = 0; k < length_; ++k) buffer[k] = std::conj(buffer[k]) * chirp_[k];
}

}  // namespace headrace

#pragma once

#include <complex>
#include <cstdint>
#include <memory>
#include <vector>

namespace headrace {

// The forward Fourier transform of one positive length, in O(n log n). Immutable once made.
class FftPlan {
 public:
  using Complex = std::complex<double>;

  explicit FftPlan(int64_t length);

  int64_t length() const { return length_; }
  int64_t buffer_size() const { return 2 * (padded_ ? padded_->length_ : length_); }

  // Transforms the first length() of `buffer_size()` elements in place. The rest are scratch.
  void Run(Complex* buffer) const;

 private:
  void RunPasses(Complex* buffer) const;
  void RunAsConvolution(Complex* buffer) const;

  int64_t length_;

  // A length with only small factors takes a Stockham pass for each.
  std::vector<int> radices_;
  std::vector<Complex> roots_;  // exp(-2 pi i k / length)

  // Any other becomes a convolution whose length is a power of two (Bluestein's algorithm).
  std::unique_ptr<const FftPlan> padded_;
  std::vector<Complex> chirp_;   // exp(-pi i k^2 / length)
  std::vector<Complex> filter_;  // The spectrum of the chirp's conjugate, over the padded length.
};

}  // namespace headrace

// What the CTC loss and decoders share.
#pragma once

#include <algorithm>
#include <cmath>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/nn/nn_loops.h"

namespace headrace::ctc {

using Labels = std::vector<int32_t>;

inline constexpr double kLogZero = -HUGE_VAL;

// log(exp(a) + exp(b))
inline double LogAdd(double a, double b) {
  if (a == kLogZero || b == kLogZero) return a == kLogZero ? b : a;
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

// One example of a batch of logits.
class Sequence {
 public:
  Sequence(const Tensor& logits, const Tensor& lengths, int64_t example)
      : logits_(logits), example_(example), length_(lengths.IntAt(example)) {}

  int64_t length() const { return length_; }
  int64_t classes() const { return logits_.dim(2); }
  int32_t blank() const { return static_cast<int32_t>(classes() - 1); }

  // Where a frame starts, in the logits or a tensor of their shape.
  int64_t Offset(int64_t time) const { return (time * logits_.dim(1) + example_) * classes(); }
  const float* Logits(int64_t time) const { return logits_.data<float>() + Offset(time); }
  void LogProbabilities(int64_t time, float* out) const {
    GetNnLoops().floats.log_softmax(Logits(time), classes(), out);
  }

 private:
  const Tensor& logits_;
  const int64_t example_;
  const int64_t length_;
};

inline absl::Status CheckLengths(const Tensor& logits, const Tensor& lengths) {
  for (int64_t i = 0; i < lengths.num_elements(); ++i) {
    if (lengths.IntAt(i) < 0 || lengths.IntAt(i) > logits.dim(0)) {
      return errors::InvalidArgument("sequence_length(", i, ") = ", lengths.IntAt(i),
                                     " is not between 0 and ", logits.dim(0));
    }
  }
  return absl::OkStatus();
}

inline void MergeRepeats(Labels& labels) {
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
}

}  // namespace headrace::ctc

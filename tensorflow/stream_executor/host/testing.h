// Data for the tests and the benchmark of the host's routines.
#pragma once

#include <deque>
#include <random>
#include <vector>

#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// Small integers, whose sums are exact in any order.
template <typename T>
std::vector<T> SmallIntegers(int64_t count, std::mt19937& random) {
  std::vector<T> values(count);
  for (T& value : values) value = static_cast<T>(static_cast<int>(random() % 7) - 3);
  return values;
}

// After Rewind, hands out the same blocks again.
class RecyclingScratch final : public Scratch {
 public:
  absl::StatusOr<void*> AllocateBytes(int64_t bytes) override {
    if (next_ == blocks_.size()) blocks_.emplace_back();
    std::vector<Line>& block = blocks_[next_++];
    block.resize(std::max<size_t>(block.size(), bytes / sizeof(Line) + 1));
    return block.data();
  }
  void Rewind() { next_ = 0; }

 private:
  struct alignas(64) Line {
    char bytes[64];
  };
  std::deque<std::vector<Line>> blocks_;
  size_t next_ = 0;
};

// x, the filter and y of a convolution.
template <typename T>
struct ConvolutionData {
  ConvolutionData(const WindowShape& s, std::mt19937& random)
      : x(SmallIntegers<T>(s.batch * s.input_pixels() * s.input_channels, random)),
        filter(
            SmallIntegers<T>(s.taps() * s.input_channels / s.groups * s.output_channels, random)),
        y(SmallIntegers<T>(s.batch * s.output_pixels() * s.output_channels, random)) {}

  std::vector<T>& MadeBy(ConvolutionPass pass) {
    if (pass == ConvolutionPass::kForward) return y;
    return pass == ConvolutionPass::kInputGradient ? x : filter;
  }

  Operands<T> OperandsOf(ConvolutionPass pass) {
    return {pass == ConvolutionPass::kInputGradient ? y.data() : x.data(),
            pass == ConvolutionPass::kFilterGradient ? y.data() : filter.data(),
            MadeBy(pass).data()};
  }

  std::vector<T> x, filter, y;
};

inline constexpr ConvolutionPass kEveryPass[] = {
    ConvolutionPass::kForward, ConvolutionPass::kInputGradient, ConvolutionPass::kFilterGradient};

}  // namespace headrace::se

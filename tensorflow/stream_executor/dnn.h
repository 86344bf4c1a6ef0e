// Convolution and pooling.
#pragma once

#include <array>
#include <cstdint>

#include "tensorflow/stream_executor/routine.h"

namespace headrace::se {

// Output position `o` reads the input at `o * stride - pad + k * dilation`, for each k below
// `window`. What is outside the input is padding.
struct WindowAxis {
  int64_t input = 1;
  int64_t output = 1;
  int64_t window = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t pad = 0;
};

// Data is [batch, depth, height, width, channels], or has its channels right after the batch.
// Filters are [depth, height, width, input_channels / groups, output_channels]. No size is zero.
struct WindowShape {
  int64_t batch = 1;
  std::array<WindowAxis, 3> axes;  // Images leave the first at its defaults.
  int64_t input_channels = 1;
  int64_t output_channels = 1;
  int64_t groups = 1;
  bool channels_first = false;

  int64_t input_pixels() const { return axes[0].input * axes[1].input * axes[2].input; }
  int64_t output_pixels() const { return axes[0].output * axes[1].output * axes[2].output; }
  int64_t taps() const { return axes[0].window * axes[1].window * axes[2].window; }
};

// Each makes one of x, the filter and y (or its gradient) from two operands, `a` and `b`.
enum class ConvolutionPass {
  kForward,         // x, filter -> y
  kInputGradient,   // dy, filter -> dx
  kFilterGradient,  // x, dy -> dfilter
};

// Padding takes no part in a maximum or a mean. Ties go to the first position; NaN is the largest.
enum class PoolingPass {
  kMax,                // x -> y
  kMaxGradient,        // x, dy -> dx
  kMaxSecondGradient,  // x, ddx -> ddy
  kMean,               // x -> y
  kMeanGradient,       // nothing, dy -> dx
};

class Dnn {
 public:
  virtual ~Dnn() = default;

  virtual absl::Status Convolve(ConvolutionPass pass, const WindowShape& shape,
                                Operands<float> data, Scratch& scratch) = 0;
  virtual absl::Status Convolve(ConvolutionPass pass, const WindowShape& shape,
                                Operands<double> data, Scratch& scratch) = 0;

  // With channels last. It may round differently, and the filter's gradient takes no epilogue.
  virtual absl::Status FusedConvolve(ConvolutionPass pass, const WindowShape& shape,
                                     Operands<float> data, const Epilogue& epilogue,
                                     Scratch& scratch) = 0;

  virtual absl::Status Pool(PoolingPass pass, const WindowShape& shape, Operands<float> data,
                            Scratch& scratch) = 0;
  virtual absl::Status Pool(PoolingPass pass, const WindowShape& shape, Operands<double> data,
                            Scratch& scratch) = 0;
};

}  // namespace headrace::se

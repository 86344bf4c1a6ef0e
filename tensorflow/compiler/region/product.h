// A matrix product or a convolution in float, with its epilogue.
#pragma once

#include <memory>
#include <variant>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/stream_executor/stream.h"

namespace headrace {

struct Product {
  struct Convolution {
    se::ConvolutionPass pass;
    se::WindowShape shape;
  };
  static constexpr int kAbsent = -1;

  bool TakesEpilogue() const {
    const auto* convolution = std::get_if<Convolution>(&geometry);
    return convolution == nullptr || convolution->pass != se::ConvolutionPass::kFilterGradient;
  }

  std::variant<se::GemmShape, Convolution> geometry;
  bool may_keep_weights = false;  // Input 1 outlives the run, so its packed form may be reused.

  // The fields of se::Epilogue, with its tensors as the numbers of inputs.
  int scale = kAbsent;
  int bias = kAbsent;
  int addend = kAbsent;
  float low = se::Epilogue().low;
  float high = se::Epilogue().high;
};

std::shared_ptr<Kernel> NewProductKernel(const Product& product);

}  // namespace headrace

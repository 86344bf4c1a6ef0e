// Tensors as text, for people. A negative `limit` shows every element.
#pragma once

#include <string>

#include "tensorflow/core/framework/tensor.h"

namespace headrace {

// The first `limit` elements on one line, with no outer brackets: "[1 2][3...]...".
std::string SummarizeStart(const Tensor& tensor, int64_t limit);

// `limit` elements at each end of each axis, a row to a line: "[0 1 2 ... 7 8 9]".
std::string SummarizeEnds(const Tensor& tensor, int64_t limit);

}  // namespace headrace

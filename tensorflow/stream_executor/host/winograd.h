// Winograd's convolution: 4 times fewer multiplications for a 3 by 3 filter, and 2.8 for 5 by 5.
#pragma once

#include "tensorflow/core/platform/thread_pool.h"
#include "tensorflow/stream_executor/dnn.h"

namespace headrace::se {

// Whether it takes the shape: those filters on images, with stride 1, and whole vectors of
// channels.
bool FitsWinograd(const WindowShape& shape);

// How many tiles cover the result.
int64_t CountWinogradTiles(const WindowShape& shape);

// With channels last. Its result does not depend on the pool's size. An infinity or a NaN spreads
// to the whole of each tile that holds it.
absl::Status WinogradConvolve(ThreadPool& pool, ConvolutionPass pass, const WindowShape& shape,
                              Operands<float> data, const Epilogue& epilogue, Scratch& scratch);

}  // namespace headrace::se

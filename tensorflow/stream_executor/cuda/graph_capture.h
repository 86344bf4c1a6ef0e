// Making a CUDA graph in which pieces of work wait only for those whose memory they share.
#pragma once

#include <vector>

#include "tensorflow/stream_executor/cuda/context.h"
#include "tensorflow/stream_executor/gpu/gpu_stream.h"

namespace headrace::se::cuda {

inline constexpr size_t kMostCapturedPieces = 64;

// For each piece, a bit for each earlier one that it must wait for, less those that others imply.
// At most `width` pieces are left free to run at once.
std::vector<uint64_t> OrderPieces(absl::Span<const Footprint> pieces, int width);

using OwnedGraph = Owned<CUgraphExec_st, cuGraphExecDestroy>;

// `send` puts a piece on `stream`. Nothing runs, so after a failure, which yields null, the pieces
// can still be sent as they are.
OwnedGraph CaptureGraph(CUstream_st* stream, absl::Span<const Footprint> pieces,
                        absl::FunctionRef<absl::Status(size_t)> send);

}  // namespace headrace::se::cuda

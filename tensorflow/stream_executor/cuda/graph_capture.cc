#include "tensorflow/stream_executor/cuda/graph_capture.h"

#include <algorithm>

namespace headrace::se::cuda {
namespace {

bool Conflict(Footprint first, Footprint second) {
  for (const Extent& a : first) {
    for (const Extent& b : second) {
      const bool overlap = Address(a.start) < Address(b.start) + b.bytes &&
                           Address(b.start) < Address(a.start) + a.bytes;
      if (overlap && (a.is_written || b.is_written)) return true;
    }
  }
  return first.empty() || second.empty();
}

constexpr uint64_t Bit(size_t piece) { return uint64_t{1} << piece; }

absl::Status SendInOrder(CUstream_st* stream, const std::vector<uint64_t>& order,
                         absl::FunctionRef<absl::Status(size_t)> send) {
  std::vector<std::vector<CUgraphNode_st*>> last_nodes(order.size());
  for (size_t piece = 0; piece < order.size(); ++piece) {
    std::vector<CUgraphNode_st*> awaited;
    for (size_t earlier = 0; earlier < piece; ++earlier) {
      if ((order[piece] & Bit(earlier)) == 0) continue;
      awaited.insert(awaited.end(), last_nodes[earlier].begin(), last_nodes[earlier].end());
    }
    TF_RETURN_IF_ERROR(cuStreamUpdateCaptureDependencies_v2(
        stream, awaited.data(), nullptr, awaited.size(), CU_STREAM_SET_CAPTURE_DEPENDENCIES));
    TF_RETURN_IF_ERROR(send(piece));
    int state = 0;
    CUgraphNode_st* const* nodes = nullptr;
    size_t count = 0;
    TF_RETURN_IF_ERROR(
        cuStreamGetCaptureInfo_v3(stream, &state, nullptr, nullptr, &nodes, nullptr, &count));
    last_nodes[piece].assign(nodes, nodes + count);
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<uint64_t> OrderPieces(absl::Span<const Footprint> pieces, int width) {
  std::vector<uint64_t> direct(pieces.size());
  std::vector<uint64_t> all(pieces.size());
  std::vector<size_t> ends;  // Of the chains that the pieces so far form; the oldest first.
  for (size_t piece = 0; piece < pieces.size(); ++piece) {
    const auto follows = [&](size_t earlier) { return (all[piece] & Bit(earlier)) != 0; };
    const auto await = [&](size_t earlier) {
      direct[piece] = (direct[piece] & ~all[earlier]) | Bit(earlier);
      all[piece] |= all[earlier] | Bit(earlier);
    };
    for (size_t earlier = piece; earlier-- > 0;) {
      if (!follows(earlier) && Conflict(pieces[earlier], pieces[piece])) await(earlier);
    }
    if (const auto end = std::find_if(ends.rbegin(), ends.rend(), follows); end != ends.rend()) {
      ends.erase(std::next(end).base());
    } else if (ends.size() == width) {
      await(ends.front());
      ends.erase(ends.begin());
    }
    ends.push_back(piece);
  }
  return direct;
}

OwnedGraph CaptureGraph(CUstream_st* stream, absl::Span<const Footprint> pieces,
                        absl::FunctionRef<absl::Status(size_t)> send) {
  constexpr int kWidth = 4;  // A wider graph costs more to launch than it gains.
  if (!cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL).ok()) return nullptr;
  absl::Status status = SendInOrder(stream, OrderPieces(pieces, kWidth), send);
  CUgraph_st* captured = nullptr;
  status.Update(cuStreamEndCapture(stream, &captured));
  const Owned<CUgraph_st, cuGraphDestroy> graph(captured);
  CUgraphExec_st* executable = nullptr;
  if (status.ok()) status = cuGraphInstantiateWithFlags(&executable, captured, 0);
  return OwnedGraph(status.ok() ? executable : nullptr);
}

}  // namespace headrace::se::cuda

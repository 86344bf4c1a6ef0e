#include "tensorflow/stream_executor/cuda/small_copy.h"

namespace headrace::se::cuda {
namespace {

// A read of the host's memory takes a microsecond, so all are begun before the first is needed.
constexpr std::string_view kCopyChunks = R"(
struct alignas(16) Chunk { unsigned words[4]; };
extern "C" __global__ void Main(char* to, const char* from, unsigned bytes) {
  const unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * sizeof(Chunk);
  if (at >= bytes) return;
  if (at + sizeof(Chunk) <= bytes &&
      ((unsigned long long)to | (unsigned long long)from) % sizeof(Chunk) == 0) {
    *(Chunk*)(to + at) = from ? *(const Chunk*)(from + at) : Chunk{};
    return;
  }
  char part[sizeof(Chunk)];
#pragma unroll
  for (unsigned i = 0; i < sizeof(Chunk); ++i) part[i] = from && at + i < bytes ? from[at + i] : 0;
#pragma unroll
  for (unsigned i = 0; i < sizeof(Chunk); ++i) if (at + i < bytes) to[at + i] = part[i];
})";

}  // namespace

absl::Status SmallCopy(GpuStream& stream, void* to, const void* from, int64_t bytes) {
  TF_ASSIGN_OR_RETURN(const GpuFunction* function, stream.Load(kCopyChunks));
  return stream.Launch(*function, LaunchShape::Covering((bytes + 15) / 16),
                       LaunchArguments(to, from, static_cast<uint32_t>(bytes)),
                       {Writes(to, bytes), Reads(from, bytes)});
}

}  // namespace headrace::se::cuda

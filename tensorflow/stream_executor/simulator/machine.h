// Simulated GPUs. One thread does the work of all their streams, late and in any order that events
// allow. A GPU's memory is mapped only while its own work runs, so the host faults on touching it.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tensorflow/stream_executor/cuda/api/types.h"

namespace headrace::se::cuda::simulator {

struct Work {
  std::function<void()> run;
  std::shared_ptr<bool> awaits = nullptr;
  std::shared_ptr<bool> signals = nullptr;
  const CUctx_st* peer = nullptr;  // Whose memory it also reads.
};

// The driver's codes.
inline constexpr int kInvalidValue = 1;
inline constexpr int kInvalidContext = 201;
inline constexpr int kCapturing = 900;

// $HEADRACE_SIMULATOR_<name>
long Setting(const char* name, long otherwise);

// A function of the real library `file`, if $HEADRACE_SIMULATOR_TOOLKIT names its folder.
void* RealFunction(const char* file, const char* name);

// Tests read these through simulatorCount.
void Count(const std::string& what, long amount = 1);

// The calling thread's.
CUctx_st*& CurrentContext();

void* AllocateOn(const CUctx_st* context, size_t bytes);  // Pinned host memory for a null context.
bool Free(void* data);
bool Holds(const CUctx_st* context, const void* data, size_t bytes);
size_t BytesInUse(const CUctx_st* context);

CUstream_st* NewStream();
int Enqueue(CUstream_st* stream, Work work);
bool IsSignalled(const std::shared_ptr<bool>& signal);
void Await(const std::shared_ptr<bool>& signal);

}  // namespace headrace::se::cuda::simulator

struct CUctx_st {
  int ordinal;
};

struct CUgraphNode_st {
  headrace::se::cuda::simulator::Work work;
  std::vector<CUgraphNode_st*> awaited;
};

struct CUgraph_st {
  std::vector<std::shared_ptr<CUgraphNode_st>> nodes;
};

struct CUstream_st {
  CUctx_st* context;
  std::deque<headrace::se::cuda::simulator::Work> work = {};
  std::optional<CUgraph_st> captured = std::nullopt;
  std::vector<CUgraphNode_st*> next_awaits = {};  // During a capture.
};

// So that a definition that differs from functions.def does not compile.
namespace headrace::se::cuda::simulator {
template <typename Signature>
using Declared = Signature;
extern "C" {
#define TF_CUDA_FUNCTION(library, name, ...) Declared<__VA_ARGS__> name;
#define TF_CUDA_CONSTANT(name, value)
#include "tensorflow/stream_executor/cuda/api/functions.def"
}
}  // namespace headrace::se::cuda::simulator

// The real library's function, or null.
#define TF_REAL(file, name) reinterpret_cast<decltype(&name)>(RealFunction(file, #name))

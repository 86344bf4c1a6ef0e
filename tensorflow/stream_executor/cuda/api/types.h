// The types and constants that functions.def needs. An enumeration is an int here.
#pragma once

#include <cstddef>
#include <cstdint>

// These have NVIDIA's own tags, so that headers_test.py can compare the pointers exactly.
struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUgraphEdgeData_st;
struct CUgraphExec_st;
struct CUgraphNode_st;
struct CUgraph_st;
struct CUmod_st;
struct CUstream_st;
struct _nvrtcProgram;  // NOLINT
struct cublasContext;
struct cudnnContext;
struct cudnnConvolutionStruct;
struct cudnnFilterStruct;
struct cudnnPoolingStruct;
struct cudnnTensorStruct;
struct ncclComm;

namespace headrace::se::cuda {

using DevicePointer = unsigned long long;  // NOLINT
using Stride = long long;                  // NOLINT
using Program = _nvrtcProgram;
using ConvolutionDescriptor = cudnnConvolutionStruct;
using FilterDescriptor = cudnnFilterStruct;
using PoolingDescriptor = cudnnPoolingStruct;
using TensorDescriptor = cudnnTensorStruct;

// The three cudnnConvolution*AlgoPerf_t.
struct AlgorithmEstimate {
  int algo;
  int status;
  float time;
  size_t memory;
  int determinism;
  int mathType;
  int reserved[3];
};

struct NcclId {
  char internal[128];
};

#define TF_CUDA_FUNCTION(library, name, ...)
#define TF_CUDA_CONSTANT(name, value) inline constexpr int name = value;
#include "tensorflow/stream_executor/cuda/api/functions.def"

}  // namespace headrace::se::cuda

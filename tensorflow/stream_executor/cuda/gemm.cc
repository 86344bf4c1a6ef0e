#include <climits>

#include "tensorflow/stream_executor/cuda/cuda_libraries.h"

namespace headrace::se::cuda {

namespace {

// Without a workspace of ours, a captured call would allocate within its graph. Products that get
// different ones can run at the same time.
constexpr int kWorkspaceBits = 3;
constexpr int64_t kWorkspaceSize = 16 << 20;

// cuBLAS leaves most of the device idle on a small result of long sums, such as a gradient of
// weights. So those sums are cut into this many slices, which are multiplied as a batch.
int64_t SlicesFor(const GemmShape& shape) {
  constexpr int64_t kTilesThatFill = 512;
  constexpr int64_t kShortestSlice = 40;
  constexpr int64_t kMostSlices = 128;
  constexpr int64_t kFewestSlices = 4;
  const int64_t tiles = ((shape.m + 31) / 32) * ((shape.n + 31) / 32);
  const int64_t most = std::min({kTilesThatFill / tiles, shape.k / kShortestSlice, kMostSlices});
  for (int64_t slices = most; slices >= std::max(most / 4, kFewestSlices); --slices) {
    if (shape.k % slices == 0) return slices;
  }
  return 1;
}

constexpr std::string_view kAddSlices = R"(
extern "C" __global__ void Main(const float* slices, float* sum, int count, int size) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= size) return;
  float total = 0;
#pragma unroll 16
  for (int slice = 0; slice < count; ++slice) total += slices[slice * size + i];
  sum[i] = total;
})";

}  // namespace

absl::Status CudaLibraries::StartCublas() {
  if (cublas_ != nullptr) return absl::OkStatus();
  return queue_.Now([&](CUstream_st* stream) {
    cublasContext* handle = nullptr;
    DevicePointer workspaces = 0;
    TF_RETURN_IF_ERROR(cublasCreate_v2(&handle));
    TF_RETURN_IF_ERROR(cublasSetStream_v2(handle, stream));
    TF_RETURN_IF_ERROR(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    TF_RETURN_IF_ERROR(cuMemAlloc_v2(&workspaces, kWorkspaceSize << kWorkspaceBits));
    cublas_workspaces_ = reinterpret_cast<char*>(workspaces);
    cublas_ = handle;
    return absl::OkStatus();
  });
}

absl::Status CudaLibraries::Gemm(const GemmShape& shape, const GemmBatch& batch,
                                 TypedOperands data) {
  const std::lock_guard lock(mutex_);
  return Multiply(shape, batch, data);
}

// cuBLAS is column-major, so it is asked for the transpose: C' = op(B)' * op(A)'.
absl::Status CudaLibraries::Multiply(const GemmShape& shape, const GemmBatch& batch,
                                     TypedOperands data) {
  if (std::max({shape.m, shape.n, shape.k, batch.count}) > INT_MAX) {
    return errors::Unimplemented("cuBLAS takes sizes below 2^31, but this product has m=", shape.m,
                                 ", n=", shape.n, ", k=", shape.k, " and a batch of ", batch.count);
  }
  constexpr int kTypes[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F, CUDA_R_64F};
  const int type = kTypes[static_cast<int>(data.type)];
  const int compute = data.type == ElementType::kDouble ? CUBLAS_COMPUTE_64F
                      : data.type == ElementType::kFloat && allows_tf32_
                          ? CUBLAS_COMPUTE_32F_FAST_TF32
                          : CUBLAS_COMPUTE_32F;
  const int m = static_cast<int>(shape.m);
  const int n = static_cast<int>(shape.n);
  const int64_t slices =
      batch.count == 1 && data.type == ElementType::kFloat ? SlicesFor(shape) : 1;
  const int k = static_cast<int>(shape.k / slices);
  const int op_a = shape.transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
  const int op_b = shape.transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
  const int lda = shape.transpose_a ? m : static_cast<int>(shape.k);
  const int ldb = shape.transpose_b ? static_cast<int>(shape.k) : n;

  TF_RETURN_IF_ERROR(StartCublas());
  // By the result's address, which is the same on each step.
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  char* const workspace =
      cublas_workspaces_ +
      (Address(data.result) * kGoldenRatio >> (64 - kWorkspaceBits)) * kWorkspaceSize;
  // The slices' products take the second half of the workspace.
  const int64_t room = slices > 1 ? kWorkspaceSize / 2 : kWorkspaceSize;
  void* const products = slices > 1 ? workspace + room : data.result;
  const GemmBatch run = slices > 1 ? GemmBatch{slices, shape.transpose_a ? k * shape.m : k,
                                               shape.transpose_b ? k : k * shape.n}
                                   : batch;
  const auto multiply = [=, handle = cublas_](CUstream_st*) {
    TF_RETURN_IF_ERROR(cublasSetWorkspace_v2(handle, workspace, room));
    if (run.count == 1) {
      return cublasGemmEx(handle, op_b, op_a, n, m, k, One(data.type), data.b, type, ldb, data.a,
                          type, lda, Zero(data.type), products, type, n, compute,
                          CUBLAS_GEMM_DEFAULT);
    }
    return cublasGemmStridedBatchedEx(handle, op_b, op_a, n, m, k, One(data.type), data.b, type,
                                      ldb, run.b_stride, data.a, type, lda, run.a_stride,
                                      Zero(data.type), products, type, n, Stride{m} * n,
                                      static_cast<int>(run.count), compute, CUBLAS_GEMM_DEFAULT);
  };
  const auto bytes = [&](int64_t stride, int64_t matrix) {
    return ((batch.count - 1) * stride + matrix) * SizeOf(data.type);
  };
  const Extent result = Writes(data.result, bytes(shape.m * n, shape.m * n));
  const Extent scratch = Writes(workspace, kWorkspaceSize);
  // What cuBLAS refuses is a type, as an old device does bfloat16; so that is all a plan is for.
  TF_RETURN_IF_ERROR(
      Submit(product_plans_[static_cast<int>(data.type)],
             LaunchArguments(&cublasGemmEx, m, n, shape.k, op_a, op_b, batch, data),
             {Reads(data.a, bytes(batch.a_stride, shape.m * shape.k)),
              Reads(data.b, bytes(batch.b_stride, shape.n * shape.k)), result, scratch},
             multiply));
  if (slices == 1) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const GpuFunction* add, stream_.Load(kAddSlices));
  return stream_.Launch(*add, LaunchShape::Covering(shape.m * n),
                        LaunchArguments(products, data.result, static_cast<int>(slices), m * n),
                        {result, scratch});
}

}  // namespace headrace::se::cuda

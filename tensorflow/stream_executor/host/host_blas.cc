#include "tensorflow/stream_executor/host/host_blas.h"

#include <algorithm>

#include "tensorflow/stream_executor/host/onednn.h"

namespace headrace::se {
namespace {

class HostBlas final : public Blas {
 public:
  explicit HostBlas(ThreadPool& pool) : onednn_pool_(pool) {}

  absl::Status Gemm(const GemmShape& s, const float* a, const float* b, float* c) override {
    const dnnl_status_t status = dnnl_threadpool_interop_sgemm(
        s.transpose_a ? 'T' : 'N', s.transpose_b ? 'T' : 'N', s.m, s.n, s.k, 1, a,
        s.transpose_a ? s.m : s.k, b, s.transpose_b ? s.k : s.n, 0, c, s.n, &onednn_pool_);
    return status == dnnl_success ? absl::OkStatus() : errors::Internal("sgemm failed");
  }

  absl::Status Gemm(const GemmShape& s, const double* a, const double* b, double* c) override {
    std::fill_n(c, s.m * s.n, 0);
    for (int64_t i = 0; i < s.m; ++i) {
      for (int64_t p = 0; p < s.k; ++p) {
        const double x = s.transpose_a ? a[p * s.m + i] : a[i * s.k + p];
        for (int64_t j = 0; j < s.n; ++j) {
          c[i * s.n + j] += x * (s.transpose_b ? b[j * s.k + p] : b[p * s.n + j]);
        }
      }
    }
    return absl::OkStatus();
  }

 private:
  OneDnnPool onednn_pool_;
};

}  // namespace

std::unique_ptr<Blas> NewHostBlas(ThreadPool& pool) { return std::make_unique<HostBlas>(pool); }

}  // namespace headrace::se

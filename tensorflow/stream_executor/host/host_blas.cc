#include "tensorflow/stream_executor/host/host_blas.h"

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/gemm.h"
#include "tensorflow/stream_executor/host/onednn.h"

namespace headrace::se {
namespace {

// Ours wins while the right operand stays in the cache, since it starts at once and never packs the
// left one. oneDNN is better at streaming from memory, and has kernels for vectors.
bool SuitsOneDnn(const GemmShape& s) {
  const bool has_vector = s.m <= 2 || s.n <= 2;
  return has_vector ? s.m * s.n * s.k > 4096 : s.n * s.k * sizeof(float) > 2 * kBlockBytes;
}

class HostBlas final : public Blas {
 public:
  explicit HostBlas(ThreadPool& pool) : pool_(pool) {}

  absl::Status Gemm(const GemmShape& shape, const float* a, const float* b, float* c) override {
    if (SuitsOneDnn(shape)) return OneDnnGemm(pool_, shape, a, b, c);
    PackedGemm(pool_, shape, a, b, c);
    return absl::OkStatus();
  }

  absl::Status Gemm(const GemmShape& shape, const double* a, const double* b, double* c) override {
    PackedGemm(pool_, shape, a, b, c);
    return absl::OkStatus();
  }

 private:
  ThreadPool& pool_;
};

}  // namespace

std::unique_ptr<Blas> NewHostBlas(ThreadPool& pool) { return std::make_unique<HostBlas>(pool); }

}  // namespace headrace::se

// Prints the GFLOP/s of our routines and of oneDNN's, shape by shape: the grounds on which
// host_blas.cc and host_dnn.cc choose. `routines_benchmark [THREADS]`

#include <chrono>
#include <cstdio>

#include "tensorflow/core/platform/denormals.h"
#include "tensorflow/stream_executor/host/direct_convolution.h"
#include "tensorflow/stream_executor/host/gemm.h"
#include "tensorflow/stream_executor/host/onednn.h"
#include "tensorflow/stream_executor/host/testing.h"
#include "tensorflow/stream_executor/host/winograd.h"

namespace headrace::se {
namespace {

// The best of the calls that fit in 60 ms, and of at least four.
double Rate(double multiplications, absl::FunctionRef<void()> call) {
  using Clock = std::chrono::steady_clock;
  const auto stop = Clock::now() + std::chrono::milliseconds(60);
  auto best = Clock::duration::max();
  for (int calls = 0; calls < 4 || Clock::now() < stop; ++calls) {
    const auto start = Clock::now();
    call();
    best = std::min(best, Clock::now() - start);
  }
  return 2 * multiplications / std::chrono::duration<double, std::nano>(best).count();
}

void CompareGemms(ThreadPool& pool, std::mt19937& random) {
  std::printf("%-28s ours/oneDNN: A*B, A*B', A'*B\n", "m x n x k");
  const GemmShape shapes[] = {
      {128, 256, 784},  {128, 256, 256},  {784, 256, 128},   {128, 10, 256},    {64, 1024, 3136},
      {3136, 1024, 64}, {64, 3136, 1024}, {2000, 20, 20},    {20, 20, 2000},    {1024, 1024, 1024},
      {20, 800, 400},   {8, 1024, 1024},  {1, 1024, 1024},   {1024, 1, 1024},   {16, 16, 16},
      {1024, 256, 256}, {256, 256, 1024}, {1024, 256, 1024}, {256, 1024, 1024}, {128, 128, 64},
      {400, 800, 20}};
  for (GemmShape s : shapes) {
    const std::vector<float> a = SmallIntegers<float>(s.m * s.k, random);
    const std::vector<float> b = SmallIntegers<float>(s.k * s.n, random);
    std::vector<float> c(s.m * s.n);
    std::printf("%-28s", absl::StrCat(s.m, " x ", s.n, " x ", s.k).c_str());
    for (const int form : {0, 1, 2}) {
      s.transpose_b = form == 1;
      s.transpose_a = form == 2;
      const double work = 1.0 * s.m * s.n * s.k;
      std::printf(
          " %5.0f/%-5.0f",
          Rate(work,
               [&] { PackedGemm<float>(pool, s, {a.data(), b.data(), c.data()}).IgnoreError(); }),
          Rate(work, [&] { OneDnnGemm(pool, s, a.data(), b.data(), c.data()).IgnoreError(); }));
    }
    std::printf("\n");
  }
}

void CompareConvolutions(ThreadPool& pool, std::mt19937& random) {
  std::printf("\n%-28s direct/oneDNN/Winograd: y, dx, dfilter\n", "batch side in>out k/s groups");
  const std::array<int64_t, 7> layers[] = {
      {64, 28, 1, 32, 5, 1, 1},    {64, 14, 32, 64, 5, 1, 1},   {32, 32, 3, 16, 3, 1, 1},
      {32, 32, 16, 16, 3, 1, 1},   {32, 32, 16, 32, 3, 2, 1},   {32, 8, 64, 64, 3, 1, 1},
      {32, 16, 32, 32, 3, 1, 1},   {1, 28, 128, 128, 3, 1, 1},  {1, 224, 3, 64, 7, 2, 1},
      {1, 56, 64, 64, 3, 1, 1},    {1, 56, 256, 64, 1, 1, 1},   {8, 14, 256, 256, 3, 1, 1},
      {1, 7, 512, 512, 3, 1, 1},   {8, 7, 512, 2048, 1, 1, 1},  {8, 28, 8, 8, 3, 1, 1},
      {8, 14, 128, 128, 3, 1, 32}, {8, 28, 128, 128, 3, 1, 128}};
  for (const auto& [batch, side, in, out, window, stride, groups] : layers) {
    const WindowAxis axis = {side, (side - 1) / stride + 1, window, stride,
                             1,    (window - stride) / 2};
    const WindowShape s = {batch, {{{}, axis, axis}}, in, out, groups};
    std::printf("%-28s", absl::StrCat(batch, " ", side, " ", in, ">", out, " ", window, "/", stride,
                                      " ", groups)
                             .c_str());
    for (const ConvolutionPass pass : kEveryPass) {
      ConvolutionData<float> data(s, random);
      RecyclingScratch scratch;
      const auto rate = [&](auto routine, auto... epilogue) {
        return Rate(1.0 * batch * s.output_pixels() * s.taps() * in * out / groups, [&] {
          scratch.Rewind();
          routine(pool, pass, s, data.OperandsOf(pass), epilogue..., scratch).IgnoreError();
        });
      };
      std::printf(" %5.0f/%3.0f/%-5.0f", rate(DirectConvolve<float>, Epilogue()),
                  rate(OneDnnConvolve), FitsWinograd(s) ? rate(WinogradConvolve, Epilogue()) : 0);
    }
    std::printf("\n");
  }
}

}  // namespace
}  // namespace headrace::se

int main(int argc, char** argv) {
  const headrace::ScopedFlushDenormals flush;
  headrace::ThreadPool& pool = headrace::ThreadPool::Shared(argc > 1 ? std::atoi(argv[1]) : 0);
  std::mt19937 random(0);
  headrace::se::CompareGemms(pool, random);
  headrace::se::CompareConvolutions(pool, random);
}

#include "tensorflow/stream_executor/host/gemm.h"

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/microkernel.h"

namespace headrace::se {

template <typename T>
void PackedGemm(ThreadPool& pool, const GemmShape& s, const T* a, const T* b, T* c) {
  constexpr int64_t kDeepest = 256;  // A tile's rows of A then stay in the level-1 cache.
  const Microkernel<T>& kernel = Microkernel<T>::Get();
  const Pieces depths(s.k, DivideUp(s.k, kDeepest));

  // Tasks that share columns each pack them, so rows are cut only when there are too few columns.
  const double work = static_cast<double>(s.m) * kernel.RoundUp(s.n) * s.k;
  const int64_t threads = ThreadPool::InParallelRegion() ? 1 : pool.size();
  const auto tasks = static_cast<int64_t>(std::clamp<double>(work / kLeastTaskWork, 1, threads));
  const int64_t panels = DivideUp(s.n, kernel.panel_width);
  const int64_t most_panels = kBlockBytes / sizeof(T) / depths.size(0) / kernel.panel_width;
  int64_t cuts = DivideUp(panels, most_panels);
  if (s.n >= s.m / 2 || cuts >= tasks) cuts = DivideUp(cuts, tasks) * tasks;
  const Pieces columns(s.n, cuts, kernel.panel_width);
  const Pieces rows(s.m, DivideUp(tasks, columns.count()), kernel.kRows);

  const int64_t a_row = s.transpose_a ? 1 : s.k;
  const int64_t a_column = s.transpose_a ? s.m : 1;
  const int64_t b_row = s.transpose_b ? 1 : s.n;
  const int64_t b_column = s.transpose_b ? s.k : 1;
  pool.ForEach(columns.count() * rows.count(), [&](int64_t task) {
    const int64_t top = rows.begin(task % rows.count());
    const int64_t height = rows.size(task % rows.count());
    const int64_t left = columns.begin(task / rows.count());
    const int64_t width = columns.size(task / rows.count());
    T* block = ThreadBlock<T>();
    for (int64_t piece = 0; piece < depths.count(); ++piece) {
      const int64_t p = depths.begin(piece);
      const int64_t depth = depths.size(piece);
      kernel.pack({b + p * b_row + left * b_column, b_row, b_column, depth, width}, depth, block);
      kernel.multiply({a + top * a_row + p * a_column, {a_row}, height, depth, a_column}, block,
                      width, c + top * s.n + left, {s.n}, /*accumulate=*/piece > 0);
    }
  });
}

template void PackedGemm(ThreadPool&, const GemmShape&, const float*, const float*, float*);
template void PackedGemm(ThreadPool&, const GemmShape&, const double*, const double*, double*);

}  // namespace headrace::se

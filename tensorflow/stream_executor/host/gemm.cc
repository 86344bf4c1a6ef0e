#include "tensorflow/stream_executor/host/gemm.h"

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/microkernel.h"

namespace headrace::se {
namespace {

template <typename T>
class MatrixProduct {
 public:
  MatrixProduct(ThreadPool& pool, const GemmShape& shape, Operands<T> data, int64_t num_shares)
      : pool_(pool), s_(shape), data_(data), num_shares_(num_shares) {}

  // All of B, as the panels of one piece of its depth after those of another.
  absl::Status KeepPanels(Scratch& scratch) {
    const auto pack = [&](void* memory) {
      const Pieces columns = ColumnBlocks(1);
      pool_.ForEach(depths_.count() * columns.count(), [&](int64_t task) {
        const int64_t piece = task / columns.count();
        const int64_t left = columns.begin(task % columns.count());
        Pack(piece, left, columns.size(task % columns.count()),
             static_cast<T*>(memory) + KeptOffset(piece, left));
      });
    };
    const int64_t bytes = s_.k * kernel_.RoundUp(s_.n) * sizeof(T);
    TF_ASSIGN_OR_RETURN(const void* kept, scratch.KeptWeights({kMatrixPanels, s_.k, s_.n,
                                                               s_.transpose_b, depths_.size(0)},
                                                              bytes, pack));
    kept_ = static_cast<const T*>(kept);
    return absl::OkStatus();
  }

  // `partials` has room for a result for each share but the first.
  void Run(Epilogue epilogue, T* partials) {
    const bool accumulates = epilogue.addend == static_cast<const void*>(data_.result);
    if (accumulates) epilogue.addend = nullptr;
    const auto [rows, columns] = ChooseBlocks();
    const Pieces shares(depths_.count(), num_shares_);
    const int64_t a_row = s_.transpose_a ? 1 : s_.k;
    const int64_t a_column = s_.transpose_a ? s_.m : 1;
    ForEachTask(shares.count() * rows.count() * columns.count(), [&, rows = rows,
                                                                  columns = columns](int64_t task) {
      const int64_t left = columns.begin(task % columns.count());
      const int64_t width = columns.size(task % columns.count());
      const int64_t top = rows.begin((task /= columns.count()) % rows.count());
      const int64_t height = rows.size(task % rows.count());
      const int64_t share = task / rows.count();
      const int64_t corner = top * s_.n + left;
      T* c = (share == 0 ? data_.result : partials + (share - 1) * ShareSize()) + corner;
      for (int64_t i = 0; i < shares.size(share); ++i) {
        const int64_t piece = shares.begin(share) + i;
        const T* a = data_.a + top * a_row + depths_.begin(piece) * a_column;
        const T* panels = kept_ != nullptr ? kept_ + KeptOffset(piece, left)
                                           : Pack(piece, left, width, ThreadBlock<T>());
        kernel_.multiply({a, {a_row}, height, depths_.size(piece), a_column}, panels, width, c,
                         {s_.n}, i > 0 || (accumulates && share == 0),
                         i + 1 == depths_.count() ? epilogue.From(corner, left) : Epilogue());
      }
    });
    if constexpr (std::is_same_v<T, float>) {
      if (shares.count() > 1) AddShares(partials, shares.count() - 1, epilogue);
    }
  }

  int64_t ShareSize() const { return kernel_.RoundUp(s_.m * s_.n); }

 private:
  static constexpr int64_t kDeepest = 256;  // A tile's rows of A then stay in the level-1 cache.

  int64_t NumThreads() const {
    const double work = static_cast<double>(s_.m) * kernel_.RoundUp(s_.n) * s_.k;
    const int64_t threads = ThreadPool::InParallelRegion() ? 1 : pool_.size();
    return static_cast<int64_t>(std::clamp<double>(work / kLeastTaskWork, 1, threads));
  }

  void ForEachTask(int64_t count, absl::FunctionRef<void(int64_t)> body) {
    if (NumThreads() > 1) return pool_.ForEach(count, body);
    for (int64_t i = 0; i < count; ++i) body(i);
  }

  // Threads that write parts of the same rows take cache lines from each other; but threads that
  // share columns each pack them, which a few rows cannot repay.
  std::pair<Pieces, Pieces> ChooseBlocks() const {
    constexpr int64_t kRowsThatRepayPacking = 96;
    const int64_t tasks = DivideUp(NumThreads(), num_shares_);
    const bool cuts_columns = ColumnBlocks(1).count() >= 8 * tasks ||
                              (s_.m < tasks * kRowsThatRepayPacking &&
                               s_.n > std::max(s_.m, 4 * tasks * kernel_.panel_width));
    return {{s_.m, cuts_columns ? 1 : tasks, kernel_.kRows},
            ColumnBlocks(cuts_columns ? tasks : 1)};
  }

  void AddShares(const float* partials, int64_t count, const Epilogue& epilogue) {
    pool_.ParallelFor(s_.m, (count + 2) * s_.n * sizeof(float), [&](int64_t begin, int64_t end) {
      for (int64_t at = begin * s_.n; at < end * s_.n; at += s_.n) {
        float* row = data_.result + at;
        for (int64_t i = 0; i < count; ++i) {
          kernel_.finish({nullptr, nullptr, partials + i * ShareSize() + at}, row, s_.n, row);
        }
        if (!epilogue.IsEmpty()) kernel_.finish(epilogue.From(at, 0), row, s_.n, row);
      }
    });
  }

  // As many as make each fit a block, rounded up to a multiple of `multiple`.
  Pieces ColumnBlocks(int64_t multiple) const {
    const int64_t most_panels = kBlockBytes / sizeof(T) / depths_.size(0) / kernel_.panel_width;
    const int64_t cuts = DivideUp(DivideUp(s_.n, kernel_.panel_width), most_panels);
    return {s_.n, DivideUp(cuts, multiple) * multiple, kernel_.panel_width};
  }

  int64_t KeptOffset(int64_t piece, int64_t left) const {
    return depths_.begin(piece) * kernel_.RoundUp(s_.n) + left * depths_.size(piece);
  }

  const T* Pack(int64_t piece, int64_t left, int64_t width, T* panels) const {
    const int64_t row = s_.transpose_b ? 1 : s_.n;
    const int64_t column = s_.transpose_b ? s_.k : 1;
    const int64_t depth = depths_.size(piece);
    kernel_.pack({data_.b + depths_.begin(piece) * row + left * column, row, column, depth, width},
                 depth, panels);
    return panels;
  }

  ThreadPool& pool_;
  const GemmShape& s_;
  const Operands<T> data_;
  const Microkernel<T>& kernel_ = Microkernel<T>::Get();
  const int64_t num_shares_;  // Of the depth, which are summed apart.
  const Pieces depths_{s_.k, DivideUp(s_.k, kDeepest* num_shares_) * num_shares_};
  const T* kept_ = nullptr;
};

// A product that is deep beside its result is best cut along its depth: no two threads then pack or
// write the same thing. The number rests on the shape alone, since it changes the rounding.
int64_t CountShares(const GemmShape& s) {
  if (s.k < 512 || s.k < s.m || s.m * s.n > 1 << 18) return 1;
  return s.m * s.n <= 1 << 14 && s.k >= 4096 ? 8 : 2;
}

}  // namespace

template <typename T>
absl::Status PackedGemm(ThreadPool& pool, const GemmShape& shape, Operands<T> data,
                        const Epilogue& epilogue, Scratch* scratch) {
  constexpr int64_t kRowsThatHidePacking = 512;
  const int64_t shares = scratch != nullptr ? CountShares(shape) : 1;
  MatrixProduct<T> product(pool, shape, data, shares);
  T* partials = nullptr;
  if (shares > 1) {
    TF_ASSIGN_OR_RETURN(partials, scratch->Allocate<T>((shares - 1) * product.ShareSize()));
  }
  if (scratch != nullptr && shape.m < kRowsThatHidePacking) {
    TF_RETURN_IF_ERROR(product.KeepPanels(*scratch));
  }
  product.Run(epilogue, partials);
  return absl::OkStatus();
}

template absl::Status PackedGemm(ThreadPool&, const GemmShape&, Operands<float>, const Epilogue&,
                                 Scratch*);
template absl::Status PackedGemm(ThreadPool&, const GemmShape&, Operands<double>, const Epilogue&,
                                 Scratch*);

absl::Status WithEpilogue(ThreadPool& pool, int64_t rows, int64_t columns, float* result,
                          const Epilogue& epilogue, Scratch& scratch,
                          absl::FunctionRef<absl::Status(float*)> routine) {
  if (epilogue.IsEmpty()) return routine(result);
  TF_ASSIGN_OR_RETURN(float* plain, epilogue.addend == result ? scratch.Allocate<float>(rows * columns) : result);
  TF_RETURN_IF_ERROR(routine(plain));
  const auto finish = Microkernel<float>::Get().finish;
  pool.ParallelFor(rows, 3 * columns * sizeof(float), [&](int64_t begin, int64_t end) {
    for (int64_t at = begin * columns; at < end * columns; at += columns) {
      finish(epilogue.From(at, 0), plain + at, columns, result + at);
    }
  });
  return absl::OkStatus();
}

}  // namespace headrace::se

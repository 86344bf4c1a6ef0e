#include "tensorflow/stream_executor/host/gemm.h"

#include "tensorflow/stream_executor/host/blocking.h"
#include "tensorflow/stream_executor/host/microkernel.h"

namespace headrace::se {
namespace {

template <typename T>
class MatrixProduct {
 public:
  MatrixProduct(ThreadPool& pool, const GemmShape& shape, Operands<T> data)
      : pool_(pool), s_(shape), data_(data) {}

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
    TF_ASSIGN_OR_RETURN(
        const void* kept,
        scratch.KeptWeights({kMatrixPanels, s_.k, s_.n, s_.transpose_b}, bytes, pack));
    kept_ = static_cast<const T*>(kept);
    return absl::OkStatus();
  }

  void Run(Epilogue epilogue) {
    const bool accumulates = epilogue.addend == static_cast<const void*>(data_.result);
    if (accumulates) epilogue.addend = nullptr;

    // Tasks that share columns each pack them, so rows are cut only when there are too few columns.
    const double work = static_cast<double>(s_.m) * kernel_.RoundUp(s_.n) * s_.k;
    const int64_t threads = ThreadPool::InParallelRegion() ? 1 : pool_.size();
    const auto tasks = static_cast<int64_t>(std::clamp<double>(work / kLeastTaskWork, 1, threads));
    const bool cuts_columns = s_.n >= s_.m / 2 && s_.n >= 2 * tasks * kernel_.panel_width;
    const Pieces columns =
        ColumnBlocks(cuts_columns || ColumnBlocks(1).count() >= tasks ? tasks : 1);
    const Pieces rows(s_.m, DivideUp(tasks, columns.count()), kernel_.kRows);

    const int64_t a_row = s_.transpose_a ? 1 : s_.k;
    const int64_t a_column = s_.transpose_a ? s_.m : 1;
    pool_.ForEach(columns.count() * rows.count(), [&](int64_t task) {
      const int64_t top = rows.begin(task % rows.count());
      const int64_t height = rows.size(task % rows.count());
      const int64_t left = columns.begin(task / rows.count());
      const int64_t width = columns.size(task / rows.count());
      const int64_t corner = top * s_.n + left;
      for (int64_t piece = 0; piece < depths_.count(); ++piece) {
        const T* a = data_.a + top * a_row + depths_.begin(piece) * a_column;
        const T* panels = kept_ != nullptr ? kept_ + KeptOffset(piece, left)
                                           : Pack(piece, left, width, ThreadBlock<T>());
        kernel_.multiply({a, {a_row}, height, depths_.size(piece), a_column}, panels, width,
                         data_.result + corner, {s_.n}, accumulates || piece > 0,
                         piece + 1 == depths_.count() ? epilogue.From(corner, left) : Epilogue());
      }
    });
  }

 private:
  static constexpr int64_t kDeepest = 256;  // A tile's rows of A then stay in the level-1 cache.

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
  const Pieces depths_{s_.k, DivideUp(s_.k, kDeepest)};
  const T* kept_ = nullptr;
};

}  // namespace

template <typename T>
absl::Status PackedGemm(ThreadPool& pool, const GemmShape& shape, Operands<T> data,
                        const Epilogue& epilogue, Scratch* scratch) {
  constexpr int64_t kRowsThatRepayPacking = 512;
  MatrixProduct<T> product(pool, shape, data);
  if (scratch != nullptr && shape.m < kRowsThatRepayPacking) {
    TF_RETURN_IF_ERROR(product.KeepPanels(*scratch));
  }
  product.Run(epilogue);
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

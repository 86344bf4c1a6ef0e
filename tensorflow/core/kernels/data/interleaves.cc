// Datasets that make a dataset of each element, and take from several of those in turn.
#include "tensorflow/core/kernels/data/read_ahead.h"

namespace headrace::data {
namespace {

struct Interleaving {
  int64_t cycle_length = 1;
  int64_t block_length = 1;
  int64_t read_ahead = 0;  // The elements that each dataset's thread holds; 0 for no threads.
  bool is_sloppy = false;
};

class InterleaveCursor final : public Cursor {
 public:
  InterleaveCursor(const Scope& scope, const DatasetPtr& input, ClosurePtr function,
                   const Interleaving& interleaving)
      : Cursor(scope),
        input_(input->Open(scope)),
        function_(scope, std::move(function)),
        interleaving_(interleaving),
        is_sloppy_(interleaving.read_ahead > 0 && (interleaving.is_sloppy || scope.is_sloppy)) {}

 private:
  // Past this many places of the cycle, datasets get no thread.
  static constexpr size_t kMostThreads = 128;

  // A place in the cycle. A failure to fill it is reported when its turn comes.
  struct Place {
    CursorPtr cursor;
    absl::Status failure;
  };

  absl::StatusOr<bool> Advance(Element& element) override {
    const bool is_parallel = interleaving_.read_ahead > 0;
    while (is_parallel && input_ != nullptr && places_.size() < interleaving_.cycle_length) {
      TF_RETURN_IF_ERROR(scope().cancellation->reason());
      places_.emplace_back();
      Fill(places_.size() - 1);
    }
    while (input_ != nullptr || num_filled_ > 0) {
      if (turn_ == places_.size()) places_.emplace_back();
      if (is_sloppy_) TF_RETURN_IF_ERROR(TurnToReadyPlace());
      Place& place = places_[turn_];
      if (place.cursor == nullptr && place.failure.ok()) Fill(turn_);
      if (!place.failure.ok()) {
        --num_filled_;
        return std::exchange(place.failure, absl::OkStatus());
      }
      if (place.cursor != nullptr) {
        TF_ASSIGN_OR_RETURN(const bool found, place.cursor->Next(element));
        if (found) {
          if (++taken_in_turn_ == interleaving_.block_length) NextTurn();
          return true;
        }
        CursorPtr ended = std::move(place.cursor);
        --num_filled_;
        // Places are filled in the same order, only sooner.
        if (is_parallel) Fill(turn_, std::move(ended));
      }
      NextTurn();
    }
    return false;
  }

  void NextTurn() {
    taken_in_turn_ = 0;
    ++turn_;
    if (turn_ == interleaving_.cycle_length || (input_ == nullptr && turn_ == places_.size())) {
      turn_ = 0;
    }
  }

  // `ended` is the cursor that the place had, if it has just ended.
  void Fill(size_t index, CursorPtr ended = nullptr) {
    if (input_ == nullptr) return;
    Element element;
    const absl::StatusOr<bool> found = input_->Next(element);
    if (found.ok() && !*found) return input_.reset();
    const absl::StatusOr<DatasetPtr> dataset =
        found.ok() ? function_.MakeDataset(std::move(element)) : found.status();
    if (dataset.ok()) places_[index].cursor = Open(*dataset, index, std::move(ended));
    places_[index].failure = dataset.status();
    ++num_filled_;
  }

  CursorPtr Open(const DatasetPtr& dataset, size_t index, CursorPtr ended) {
    if (interleaving_.read_ahead == 0 || index >= kMostThreads) return dataset->Open(scope());
    if (ended != nullptr) {
      static_cast<ReadAhead&>(*ended).Reopen(dataset);
      return ended;
    }
    ReadAhead::Options options;
    options.may_reopen = true;
    options.size = interleaving_.read_ahead;
    if (is_sloppy_) options.on_ready = [this] { Wake(); };
    auto reader = std::make_unique<ReadAhead>(scope(), dataset, std::move(options));
    reader->Start();
    return reader;
  }

  void Wake() {
    const std::lock_guard lock(mutex_);
    changed_.notify_one();
  }

  // Moves on to the next place that can answer at once, waiting for one if need be.
  absl::Status TurnToReadyPlace() {
    const OnCancel on_cancel(*scope().cancellation, [this](const absl::Status&) { Wake(); });
    std::unique_lock lock(mutex_);
    for (; !scope().cancellation->cancelled(); changed_.wait(lock)) {
      for (size_t i = 0; i < places_.size(); ++i, NextTurn()) {
        const Place& place = places_[turn_];
        const bool is_ready = place.cursor == nullptr
                                  ? input_ != nullptr || !place.failure.ok()
                                  : turn_ >= kMostThreads || place.cursor->IsReady();
        if (is_ready) return absl::OkStatus();
      }
    }
    return scope().cancellation->reason();
  }

  CursorPtr input_;  // Null once it has ended.
  const BoundFunction function_;
  const Interleaving interleaving_;
  const bool is_sloppy_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Place> places_;  // After the two above, which its threads use.
  size_t num_filled_ = 0;
  size_t turn_ = 0;
  int64_t taken_in_turn_ = 0;
};

absl::Status SetInterleaveDataset(KernelContext& ctx, const Interleaving& interleaving) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const ClosurePtr function, ReadClosure(ctx, "f", "other_arguments"));
  const Traits traits = input->traits().Then(kUnknownCardinality);
  return SetDataset(ctx, MakeDataset<InterleaveCursor>(traits, input, function, interleaving));
}

absl::StatusOr<Interleaving> ReadCycle(const KernelContext& ctx) {
  Interleaving interleaving;
  TF_ASSIGN_OR_RETURN(interleaving.cycle_length, PositiveOrAutotuneInput(ctx, "cycle_length"));
  TF_ASSIGN_OR_RETURN(interleaving.block_length, PositiveInput(ctx, "block_length"));
  if (interleaving.cycle_length == kAutotune)
    interleaving.cycle_length = ctx.device().pool().size();
  return interleaving;
}

absl::Status FlatMapDataset(KernelContext& ctx) { return SetInterleaveDataset(ctx, {}); }
REGISTER_KERNEL("FlatMapDataset", kCpu, FlatMapDataset);

absl::Status InterleaveDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Interleaving interleaving, ReadCycle(ctx));
  return SetInterleaveDataset(ctx, interleaving);
}
REGISTER_KERNEL("InterleaveDataset", kCpu, InterleaveDataset);

absl::Status ParallelInterleaveDatasetV2(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Interleaving interleaving, ReadCycle(ctx));
  TF_RETURN_IF_ERROR(PositiveOrAutotuneInput(ctx, "num_parallel_calls").status());
  interleaving.read_ahead = interleaving.block_length;
  interleaving.is_sloppy = ctx.attr<bool>("sloppy");
  return SetInterleaveDataset(ctx, interleaving);
}
REGISTER_KERNEL("ParallelInterleaveDatasetV2", kCpu, ParallelInterleaveDatasetV2);

absl::Status ParallelInterleaveDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Interleaving interleaving, ReadCycle(ctx));
  TF_ASSIGN_OR_RETURN(interleaving.read_ahead, PositiveInput(ctx, "buffer_output_elements"));
  interleaving.is_sloppy = NamedInput(ctx, "sloppy").scalar<bool>();
  return SetInterleaveDataset(ctx, interleaving);
}
REGISTER_KERNEL("ExperimentalParallelInterleaveDataset", kCpu, ParallelInterleaveDataset);

}  // namespace
}  // namespace headrace::data

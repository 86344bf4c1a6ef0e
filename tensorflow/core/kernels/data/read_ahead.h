#pragma once

#include <condition_variable>
#include <list>
#include <optional>

#include "tensorflow/core/kernels/data/dataset.h"

namespace headrace::data {

// Reads a dataset on threads of its own, and may apply a function to the elements there. It is
// prefetching, the parallel map, and each input of a parallel interleave.
//
// Waking a thread costs more than most elements do, so they travel in chunks, whose size follows
// the time that the last ones took.
class ReadAhead final : public Cursor {
 public:
  struct Options {
    int64_t size = 1;     // Elements to hold or, with a function, calls at once; or kAutotune.
    ClosurePtr function;  // May be null.
    bool is_sloppy = false;
    std::function<void()> on_ready;  // Called, under no lock, when IsReady may have turned true.
    bool may_reopen = false;  // Whether its thread waits for Reopen. Only without a function.
  };

  ReadAhead(const Scope& scope, const DatasetPtr& input, Options options);
  ~ReadAhead() override;

  // The first Next does this too.
  void Start();

  // Goes on to another dataset, once Next has returned false. Starting and joining a thread would
  // cost more than a short dataset does, and far more on a busy machine.
  void Reopen(const DatasetPtr& input);

 private:
  struct Chunk {
    std::vector<absl::StatusOr<Element>> elements;
    bool is_complete = false;
  };

  Scope InnerScope();
  absl::StatusOr<bool> Advance(Element& element) override;
  bool HasBuffered() override;
  absl::StatusOr<bool> TakeChunk();
  std::list<Chunk>::iterator FindCompleteChunk();
  void Deepen();

  void Stop(const absl::Status& reason);
  void Work();
  bool MakeChunk();
  bool HasRoom() const;

  const Options options_;
  Cancellation stop_;  // Ends the threads, and whatever they wait for.
  std::optional<BoundFunction> function_;
  int64_t num_threads_ = 1;
  std::vector<std::thread> threads_;

  std::mutex input_mutex_;  // Taken before `mutex_`. Keeps chunks in the input's order.
  CursorPtr input_;

  std::mutex mutex_;
  std::condition_variable has_room_;
  std::condition_variable has_chunk_;
  std::list<Chunk> chunks_;
  int64_t num_held_ = 0;  // Elements that `chunks_` have room for.
  int64_t capacity_ = 1;
  int64_t chunk_size_ = 1;
  bool was_full_ = false;
  bool input_has_ended_ = false;

  // The consumer's own.
  std::vector<absl::StatusOr<Element>> taken_;
  size_t position_ = 0;
  int64_t element_bytes_ = 0;

  const OnCancel on_cancel_;  // Last, since it uses the rest.
};

}  // namespace headrace::data

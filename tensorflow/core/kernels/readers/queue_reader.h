#pragma once

#include <deque>
#include <memory>
#include <string>

#include "tensorflow/core/kernels/queues/queue.h"
#include "tensorflow/core/kernels/readers/record_formats.h"

namespace headrace {

struct ReaderProgress {
  int64_t files_started = 0;
  int64_t files_finished = 0;
  int64_t records = 0;
  std::string path;  // Of the file that was started last.
};

// Yields the records of the files that a queue names. Files are read off the pool, a stretch at a
// time, so most reads find their records waiting. Thread-safe.
class QueueReader final : public Monitor {
 public:
  explicit QueueReader(RecordFormat format) : format_(std::move(format)) {}

  const RecordFormat& format() const { return format_; }

  // Sets the outputs of `ctx` to vectors of up to `count` keys and values, all from one file; or
  // to one key and one value, if there is no `count`. A file that fails is then given up.
  void Read(KernelContext& ctx, const std::shared_ptr<Queue>& paths, std::optional<int64_t> count,
            const AsyncKernel::Done& done);

  ReaderProgress Progress();

  // Drops the present file. If `progress` has an unfinished one, starts that from its beginning.
  void Restore(ReaderProgress progress);

 private:
  struct OpenFile {
    RecordFormat format;
    std::string path;
    RecordCursor cursor;  // Only the thread that is loading touches it.
    std::deque<KeyedRecord> loaded;
    std::optional<absl::Status> end;  // What follows `loaded`, if that is known.
    bool is_loading = false;
  };

  // Ends with `needs_path` set if the caller must now dequeue the next path.
  Outcome TryRead(KernelContext& ctx, std::optional<int64_t> count, bool& needs_path);
  absl::Status Yield(KernelContext& ctx, std::optional<int64_t> count);
  void StartFile(const std::string& path);
  void FinishFile();

  // Does not keep `reader` alive, so that a wait for a pipe ends when the reader does.
  static void Load(const std::weak_ptr<QueueReader>& reader, OpenFile& file, int64_t at_least);
  static std::optional<absl::Status> ReadStretch(OpenFile& file, int64_t at_least,
                                                 std::deque<KeyedRecord>& records);

  const RecordFormat format_;
  ReaderProgress progress_;
  std::shared_ptr<OpenFile> file_;
  bool is_awaiting_path_ = false;
};

}  // namespace headrace

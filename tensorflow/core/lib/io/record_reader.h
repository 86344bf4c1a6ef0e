// Reading TFRecord files, whose format docs/internals/formats.md gives.
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "tensorflow/core/lib/io/input_stream.h"

namespace headrace::io {

// Not thread-safe.
class RecordReader {
 public:
  static absl::StatusOr<std::unique_ptr<RecordReader>> Open(
      std::string_view path, Compression compression = Compression::kNone, size_t buffer_size = 0);

  explicit RecordReader(std::unique_ptr<InputStream> stream) : stream_(std::move(stream)) {}

  // Sets `record`, which lasts until the next call, or returns false at the end of the file.
  // A damaged or truncated record is DataLoss, naming the file. Neither that nor the end moves the
  // reader, so a file that is still being written can be polled; to ignore errors, drop the file.
  absl::StatusOr<bool> Next(std::string_view* record);

  // Where the next record starts; and going back to such a place.
  uint64_t Tell() const { return stream_->Tell(); }
  absl::Status Seek(uint64_t offset) { return stream_->Seek(offset); }

 private:
  absl::Status Damaged(std::string_view how, std::string_view hint = "") const;

  const std::unique_ptr<InputStream> stream_;
};

}  // namespace headrace::io

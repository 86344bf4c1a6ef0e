// Reading text line by line.
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "tensorflow/core/lib/io/input_stream.h"

namespace headrace::io {

// At the start of `stream`, skips a UTF-8 byte order mark, and refuses a file marked as UTF-16.
absl::Status SkipByteOrderMark(InputStream& stream);

// Lines end in LF or CRLF, which is dropped; the last may lack it. Not thread-safe.
class LineReader {
 public:
  static absl::StatusOr<std::unique_ptr<LineReader>> Open(
      std::string_view path, Compression compression = Compression::kNone, size_t buffer_size = 0);

  explicit LineReader(std::unique_ptr<InputStream> stream) : stream_(std::move(stream)) {}

  // Sets `line`, which lasts until the next call, or returns false at the end of the file.
  absl::StatusOr<bool> Next(std::string_view* line);

  // Where the next line starts; and going back to such a place.
  uint64_t Tell() const { return stream_->Tell(); }
  absl::Status Seek(uint64_t offset) { return stream_->Seek(offset); }

 private:
  const std::unique_ptr<InputStream> stream_;
};

}  // namespace headrace::io

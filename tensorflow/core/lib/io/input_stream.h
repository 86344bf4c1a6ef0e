// Reading a file from front to back.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "tensorflow/core/lib/io/compression.h"
#include "tensorflow/core/platform/files/file_system.h"

namespace headrace::io {

// A buffered stream of a file's uncompressed bytes. Not thread-safe. The end is not final: a later
// call sees what has been appended since.
class InputStream {
 public:
  static constexpr size_t kDefaultBufferSize = size_t{256} << 10;
  static constexpr size_t kMaxRecordSize = size_t{1} << 31;  // The most that one can Peek.

  // A `buffer_size` of 0 means the default. It is a hint, kept between 4 kB and 16 MB.
  static absl::StatusOr<std::unique_ptr<InputStream>> Open(
      std::string_view path, Compression compression = Compression::kNone, size_t buffer_size = 0);

  // All the buffered bytes, without consuming them: at least `size`, unless the file ends first.
  // The view lasts until the next call of anything but Consume. Memory grows only as bytes arrive,
  // so `size` may come from the file itself.
  absl::StatusOr<std::string_view> Peek(size_t size) {
    if (end_ - begin_ >= size) return Buffered();
    return Fill(size);
  }

  // Drops the first `size` bytes of what Peek returned.
  void Consume(size_t size) { begin_ += size; }

  // The next `size` bytes, or fewer at the end of the file. The view lasts as Peek's does.
  absl::StatusOr<std::string_view> Read(size_t size);

  // Moves to an uncompressed offset. Past the end, reads yield nothing. In a compressed file this
  // costs as much as reading up to `offset`.
  absl::Status Seek(uint64_t offset);

  uint64_t Tell() const { return end_offset_ - (end_ - begin_); }

  const RandomAccessFile& file() const { return *file_; }
  const std::string& name() const { return file_->name(); }
  Compression compression() const { return compression_; }

 private:
  InputStream(std::unique_ptr<RandomAccessFile> file, Compression compression, size_t buffer_size);

  std::string_view Buffered() const { return {buffer_.get() + begin_, end_ - begin_}; }
  absl::StatusOr<std::string_view> Fill(size_t size);
  absl::Status MakeRoom(size_t size);

  const std::unique_ptr<RandomAccessFile> file_;
  const Compression compression_;
  std::unique_ptr<Inflater> inflater_;  // Null for a plain file.
  std::unique_ptr<char[]> buffer_;
  size_t capacity_;
  size_t begin_ = 0;  // The unread bytes are buffer_[begin_, end_).
  size_t end_ = 0;
  uint64_t end_offset_ = 0;  // Where buffer_[end_] is in the stream.
};

}  // namespace headrace::io

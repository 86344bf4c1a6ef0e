#include "tensorflow/core/lib/io/input_stream.h"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "tensorflow/core/lib/errors.h"

namespace headrace::io {

absl::StatusOr<std::unique_ptr<InputStream>> InputStream::Open(std::string_view path,
                                                               Compression compression,
                                                               size_t buffer_size) {
  TF_ASSIGN_OR_RETURN(std::unique_ptr<RandomAccessFile> file, files::OpenForReading(path));
  buffer_size = buffer_size == 0 ? kDefaultBufferSize
                                 : std::clamp(buffer_size, size_t{4} << 10, size_t{16} << 20);
  return std::unique_ptr<InputStream>(new InputStream(std::move(file), compression, buffer_size));
}

InputStream::InputStream(std::unique_ptr<RandomAccessFile> file, Compression compression,
                         size_t buffer_size)
    : file_(std::move(file)),
      compression_(compression),
      buffer_(new char[buffer_size]),
      capacity_(buffer_size) {
  if (compression != Compression::kNone) {
    inflater_ = std::make_unique<Inflater>(*file_, compression);
  }
}

absl::StatusOr<std::string_view> InputStream::Read(size_t size) {
  TF_ASSIGN_OR_RETURN(std::string_view bytes, Peek(size));
  bytes = bytes.substr(0, size);
  Consume(bytes.size());
  return bytes;
}

absl::Status InputStream::Seek(uint64_t offset) {
  if (offset <= end_offset_ && end_offset_ - offset <= end_) {
    begin_ = end_ - (end_offset_ - offset);
    return absl::OkStatus();
  }
  if (inflater_ == nullptr) {
    begin_ = end_ = 0;
    end_offset_ = offset;
    return absl::OkStatus();
  }
  if (offset < Tell()) {
    inflater_ = std::make_unique<Inflater>(*file_, compression_);
    begin_ = end_ = end_offset_ = 0;
  }
  while (Tell() < offset) {
    TF_ASSIGN_OR_RETURN(const std::string_view bytes, Peek(1));
    if (bytes.empty()) break;
    Consume(std::min<uint64_t>(bytes.size(), offset - Tell()));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string_view> InputStream::Fill(size_t size) {
  if (size > kMaxRecordSize) {
    return errors::InvalidArgument("The record or line at ", Tell(), " in ", name(), " needs ",
                                   size, " bytes; the limit is 2 GiB");
  }
  while (end_ - begin_ < size) {
    TF_RETURN_IF_ERROR(MakeRoom(size));
    char* const room = buffer_.get() + end_;
    TF_ASSIGN_OR_RETURN(const size_t count, inflater_ == nullptr
                                                ? file_->Read(end_offset_, capacity_ - end_, room)
                                                : inflater_->Read(capacity_ - end_, room));
    if (count == 0) break;
    end_ += count;
    end_offset_ += count;
  }
  return Buffered();
}

// Moves the unread bytes to the front, and if they fill the buffer, doubles it.
absl::Status InputStream::MakeRoom(size_t size) {
  if (begin_ > 0) {
    std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  if (end_ < capacity_) return absl::OkStatus();
  std::unique_ptr<char[]> larger(new (std::nothrow) char[2 * capacity_]);
  if (larger == nullptr) {
    return errors::ResourceExhausted("No memory to hold ", size, " bytes of ", name());
  }
  std::memcpy(larger.get(), buffer_.get(), end_);
  buffer_ = std::move(larger);
  capacity_ *= 2;
  return absl::OkStatus();
}

}  // namespace headrace::io

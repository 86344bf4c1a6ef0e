// Writing TFRecord files, whose format docs/internals/formats.md gives.
#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include "tensorflow/core/lib/io/compression.h"
#include "tensorflow/core/platform/files/file_system.h"

namespace headrace::io {

// Not thread-safe.
class RecordWriter {
 public:
  static absl::StatusOr<std::unique_ptr<RecordWriter>> Open(
      std::string_view path, Compression compression = Compression::kNone,
      const DeflateOptions& options = {});

  explicit RecordWriter(std::unique_ptr<WritableFile> file) : file_(std::move(file)) {}

  absl::Status Write(std::string_view record);
  absl::Status Flush() { return file_->Flush(); }
  absl::Status Close() { return file_->Close(); }

 private:
  const std::unique_ptr<WritableFile> file_;
};

}  // namespace headrace::io

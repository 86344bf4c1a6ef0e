#include "tensorflow/core/lib/io/line_reader.h"

#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "tensorflow/core/lib/errors.h"

namespace headrace::io {

absl::Status SkipByteOrderMark(InputStream& stream) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  if (stream.Tell() != 0) return absl::OkStatus();
  TF_ASSIGN_OR_RETURN(const std::string_view start, stream.Peek(kUtf8Mark.size()));
  if (absl::StartsWith(start, "\xFF\xFE") || absl::StartsWith(start, "\xFE\xFF")) {
    return errors::InvalidArgument(stream.name(), " is marked as UTF-16; save it as UTF-8");
  }
  if (absl::StartsWith(start, kUtf8Mark)) stream.Consume(kUtf8Mark.size());
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<LineReader>> LineReader::Open(std::string_view path,
                                                             Compression compression,
                                                             size_t buffer_size) {
  TF_ASSIGN_OR_RETURN(auto stream, InputStream::Open(path, compression, buffer_size));
  return std::make_unique<LineReader>(std::move(stream));
}

absl::StatusOr<bool> LineReader::Next(std::string_view* line) {
  TF_RETURN_IF_ERROR(SkipByteOrderMark(*stream_));
  for (size_t searched = 0;;) {
    TF_ASSIGN_OR_RETURN(const std::string_view bytes, stream_->Peek(searched + 1));
    if (bytes.empty()) return false;
    const size_t newline = bytes.find('\n', searched);
    if (newline != std::string_view::npos || bytes.size() == searched) {
      *line = absl::StripSuffix(bytes.substr(0, newline), "\r");
      stream_->Consume(newline == std::string_view::npos ? searched : newline + 1);
      return true;
    }
    searched = bytes.size();
  }
}

}  // namespace headrace::io

#include "tensorflow/core/lib/io/record_reader.h"

#include <limits>

#include "absl/strings/match.h"
#include "tensorflow/core/lib/errors.h"
#include "tensorflow/core/lib/io/coding.h"

namespace headrace::io {
namespace {

constexpr size_t kChecksumSize = sizeof(uint32_t);
constexpr size_t kRecordHeaderSize = sizeof(uint64_t) + kChecksumSize;

// Whether `bytes` are followed in memory by their checksum.
bool IsIntact(std::string_view bytes) {
  return MaskCrc(Crc(bytes)) == LoadFixed<uint32_t>(bytes.data() + bytes.size());
}

std::string_view HintFromFirstBytes(std::string_view bytes) {
  if (absl::StartsWith(bytes, "\x1f\x8b")) return "; it seems to need compression_type GZIP";
  if (absl::StartsWith(bytes, "\x78\x9c")) return "; it seems to need compression_type ZLIB";
  return "; is it a TFRecord file?";
}

}  // namespace

absl::StatusOr<std::unique_ptr<RecordReader>> RecordReader::Open(std::string_view path,
                                                                 Compression compression,
                                                                 size_t buffer_size) {
  TF_ASSIGN_OR_RETURN(auto stream, InputStream::Open(path, compression, buffer_size));
  return std::make_unique<RecordReader>(std::move(stream));
}

absl::StatusOr<bool> RecordReader::Next(std::string_view* record) {
  TF_ASSIGN_OR_RETURN(std::string_view bytes, stream_->Peek(kRecordHeaderSize));
  if (bytes.empty()) return false;
  if (bytes.size() < kRecordHeaderSize) return Damaged("truncated");
  const auto length = LoadFixed<uint64_t>(bytes.data());
  if (!IsIntact(bytes.substr(0, sizeof(length))) || length > std::numeric_limits<int64_t>::max()) {
    return Damaged("corrupted", Tell() == 0 ? HintFromFirstBytes(bytes) : "");
  }
  const size_t size = kRecordHeaderSize + length + kChecksumSize;
  if (bytes.size() < size) {
    if (size > InputStream::kDefaultBufferSize && stream_->compression() == Compression::kNone) {
      TF_ASSIGN_OR_RETURN(const uint64_t file_size, stream_->file().Size());
      if (file_size != 0 && Tell() + size > file_size) return Damaged("truncated");
    }
    TF_ASSIGN_OR_RETURN(bytes, stream_->Peek(size));
    if (bytes.size() < size) return Damaged("truncated");
  }
  *record = bytes.substr(kRecordHeaderSize, length);
  if (!IsIntact(*record)) return Damaged("corrupted");
  stream_->Consume(size);
  return true;
}

absl::Status RecordReader::Damaged(std::string_view how, std::string_view hint) const {
  return errors::DataLoss(how, " record at ", Tell(), " in ", stream_->name(), hint);
}

}  // namespace headrace::io

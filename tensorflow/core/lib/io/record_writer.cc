#include "tensorflow/core/lib/io/record_writer.h"

#include "tensorflow/core/lib/errors.h"
#include "tensorflow/core/lib/io/coding.h"
#include "tensorflow/core/lib/io/input_stream.h"

namespace headrace::io {

absl::StatusOr<std::unique_ptr<RecordWriter>> RecordWriter::Open(std::string_view path,
                                                                 Compression compression,
                                                                 const DeflateOptions& options) {
  TF_ASSIGN_OR_RETURN(std::unique_ptr<WritableFile> file, files::OpenForWriting(path));
  TF_ASSIGN_OR_RETURN(file, Compressing(std::move(file), compression, options));
  return std::make_unique<RecordWriter>(std::move(file));
}

absl::Status RecordWriter::Write(std::string_view record) {
  const uint64_t length = record.size();
  if (sizeof(length) + length + 2 * sizeof(uint32_t) > InputStream::kMaxRecordSize) {
    return errors::InvalidArgument("A record has ", length, " bytes; the limit is 2 GiB");
  }
  for (const std::string_view part : {BytesOf(length), record}) {
    TF_RETURN_IF_ERROR(file_->Append(part));
    TF_RETURN_IF_ERROR(file_->Append(BytesOf(MaskCrc(Crc(part)))));
  }
  return absl::OkStatus();
}

}  // namespace headrace::io

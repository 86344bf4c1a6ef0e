#include "tensorflow/core/kernels/readers/record_formats.h"

#include <memory>

#include "absl/strings/strip.h"
#include "tensorflow/core/lib/io/line_reader.h"
#include "tensorflow/core/lib/io/record_reader.h"

namespace headrace {
namespace {

using NextRecord = absl::StatusOr<std::optional<KeyedRecord>>;

KeyedRecord RecordAt(const std::string& path, uint64_t place, std::string_view value) {
  return {absl::StrCat(path, ":", place), std::string(value)};
}

absl::StatusOr<RecordCursor> OpenIdentity(const std::string& path) {
  return RecordCursor([path]() -> NextRecord { return KeyedRecord{path, path}; });
}

absl::StatusOr<RecordCursor> OpenWholeFile(const std::string& path) {
  return RecordCursor([path]() -> NextRecord {
    TF_ASSIGN_OR_RETURN(std::string contents, files::ReadFile(path));
    return KeyedRecord{path, std::move(contents)};
  });
}

absl::StatusOr<RecordCursor> OpenLines(const std::string& path, int64_t header_lines) {
  TF_ASSIGN_OR_RETURN(const std::shared_ptr<io::LineReader> lines, io::LineReader::Open(path));
  return RecordCursor([=, number = int64_t{0}]() mutable -> NextRecord {
    while (true) {
      std::string_view line;
      TF_ASSIGN_OR_RETURN(const bool found, lines->Next(&line));
      if (!found) return std::nullopt;
      if (++number > header_lines) return RecordAt(path, number, line);
    }
  });
}

absl::StatusOr<RecordCursor> OpenTfRecords(const std::string& path, io::Compression compression) {
  TF_ASSIGN_OR_RETURN(const std::shared_ptr<io::RecordReader> records,
                      io::RecordReader::Open(path, compression));
  return RecordCursor([=]() -> NextRecord {
    const uint64_t offset = records->Tell();
    std::string_view record;
    TF_ASSIGN_OR_RETURN(const bool found, records->Next(&record));
    if (!found) return std::nullopt;
    return RecordAt(path, offset, record);
  });
}

struct FixedLayout {
  uint64_t header, record, footer, hop;
};

absl::StatusOr<RecordCursor> OpenFixedRecords(const std::string& path, FixedLayout layout,
                                              io::Compression compression) {
  TF_ASSIGN_OR_RETURN(const std::shared_ptr<io::InputStream> stream,
                      io::InputStream::Open(path, compression));
  TF_RETURN_IF_ERROR(stream->Seek(layout.header));
  return RecordCursor([=, number = uint64_t{0}]() mutable -> NextRecord {
    TF_ASSIGN_OR_RETURN(const std::string_view rest, stream->Peek(layout.record + layout.footer));
    if (rest.size() < layout.record + layout.footer) {
      if (layout.hop != 0 || rest.size() <= layout.footer) return std::nullopt;
      return errors::DataLoss(path, " is truncated: its last record has ",
                              rest.size() - layout.footer, " of ", layout.record, " bytes");
    }
    KeyedRecord record = RecordAt(path, number++, rest.substr(0, layout.record));
    TF_RETURN_IF_ERROR(stream->Read(layout.hop != 0 ? layout.hop : layout.record).status());
    return record;
  });
}

absl::StatusOr<uint64_t> CountAttr(const NodeInfo& node, std::string_view name, int64_t least) {
  const int64_t count = node.attr<int64_t>(name);
  if (count >= least) return count;
  return errors::InvalidArgument(name, " must be >= ", least, " not ", count);
}

}  // namespace

absl::StatusOr<RecordFormat> RecordFormat::Of(const NodeInfo& node) {
  const std::string kind(absl::StripSuffix(node.op().name, "V2"));
  if (kind == "IdentityReader") return RecordFormat{kind, true, OpenIdentity};
  if (kind == "WholeFileReader") return RecordFormat{kind, true, OpenWholeFile};
  if (kind == "TextLineReader") {
    TF_ASSIGN_OR_RETURN(const int64_t header_lines, CountAttr(node, "skip_header_lines", 0));
    return RecordFormat{kind, false,
                        [=](const auto& path) { return OpenLines(path, header_lines); }};
  }
  const bool is_tf_records = kind == "TFRecordReader";
  const auto* name = node.FindAttr<std::string>(is_tf_records ? "compression_type" : "encoding");
  TF_ASSIGN_OR_RETURN(const auto compression, io::ParseCompression(name != nullptr ? *name : ""));
  if (is_tf_records) {
    return RecordFormat{kind, false,
                        [=](const auto& path) { return OpenTfRecords(path, compression); }};
  }
  FixedLayout layout = {};
  TF_ASSIGN_OR_RETURN(layout.header, CountAttr(node, "header_bytes", 0));
  TF_ASSIGN_OR_RETURN(layout.record, CountAttr(node, "record_bytes", 1));
  TF_ASSIGN_OR_RETURN(layout.footer, CountAttr(node, "footer_bytes", 0));
  TF_ASSIGN_OR_RETURN(layout.hop, CountAttr(node, "hop_bytes", 0));
  return RecordFormat{
      kind, false, [=](const auto& path) { return OpenFixedRecords(path, layout, compression); }};
}

}  // namespace headrace

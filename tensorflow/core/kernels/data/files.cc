// Datasets that read files, one after another.
#include <algorithm>

#include "tensorflow/core/kernels/data/dataset.h"
#include "tensorflow/core/lib/io/line_reader.h"
#include "tensorflow/core/lib/io/record_reader.h"
#include "tensorflow/core/util/csv/csv.h"

namespace headrace::data {
namespace {

struct FileList {
  Tensor names;
  io::Compression compression = io::Compression::kNone;
  int64_t buffer_size = 0;
};

absl::StatusOr<FileList> ReadFileList(const KernelContext& ctx) {
  FileList files;
  TF_ASSIGN_OR_RETURN(files.names, ctx.input(0).Retained());
  if (ctx.node().op().name != "FixedLengthRecordDataset") {
    TF_ASSIGN_OR_RETURN(
        files.compression,
        io::ParseCompression(NamedInput(ctx, "compression_type").scalar<std::string>()));
  }
  files.buffer_size = IntInput(ctx, "buffer_size");
  if (files.buffer_size >= 0) return files;
  return errors::InvalidArgument("buffer_size must be >= 0, but is ", files.buffer_size);
}

// A file that cannot be opened or read is left behind, so that ignoring the error makes progress.
class FileCursor : public Cursor {
 public:
  FileCursor(const Scope& scope, FileList files) : Cursor(scope), files_(std::move(files)) {}

 protected:
  // `record` lasts until the next call.
  absl::StatusOr<bool> NextRecord(std::string_view& record) {
    while (true) {
      if (is_open_) {
        absl::StatusOr<bool> found = Read(record);
        is_open_ = found.ok() && *found;
        if (is_open_ || !found.ok()) return found;
      }
      if (num_opened_ == files_.names.num_elements()) return false;
      ++num_opened_;
      TF_ASSIGN_OR_RETURN(
          std::unique_ptr<io::InputStream> stream,
          io::InputStream::Open(file_name(), files_.compression, files_.buffer_size));
      TF_RETURN_IF_ERROR(Begin(std::move(stream)));
      is_open_ = true;
    }
  }

  const std::string& file_name() const { return files_.names.data<std::string>()[num_opened_ - 1]; }

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    std::string_view record;
    TF_ASSIGN_OR_RETURN(const bool found, NextRecord(record));
    if (found) element.push_back(Tensor::Scalar(std::string(record)));
    return found;
  }

  virtual absl::Status Begin(std::unique_ptr<io::InputStream> stream) = 0;
  virtual absl::StatusOr<bool> Read(std::string_view& record) = 0;

  const FileList files_;
  int64_t num_opened_ = 0;
  bool is_open_ = false;
};

template <typename Reader>
class ReaderCursor final : public FileCursor {
 public:
  using FileCursor::FileCursor;

 private:
  absl::Status Begin(std::unique_ptr<io::InputStream> stream) override {
    reader_.emplace(std::move(stream));
    return absl::OkStatus();
  }
  absl::StatusOr<bool> Read(std::string_view& record) override { return reader_->Next(&record); }

  std::optional<Reader> reader_;
};

template <typename Reader>
absl::Status ReaderDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const FileList files, ReadFileList(ctx));
  return SetDataset(ctx, MakeDataset<ReaderCursor<Reader>>({}, files));
}
REGISTER_KERNEL("TextLineDataset", kCpu, ReaderDataset<io::LineReader>);
REGISTER_KERNEL("TFRecordDataset", kCpu, ReaderDataset<io::RecordReader>);

struct FixedLengths {
  size_t header;
  size_t record;
  size_t footer;
};

class FixedLengthCursor final : public FileCursor {
 public:
  FixedLengthCursor(const Scope& scope, FileList files, const FixedLengths& lengths)
      : FileCursor(scope, std::move(files)), lengths_(lengths) {}

 private:
  absl::Status Begin(std::unique_ptr<io::InputStream> stream) override {
    stream_ = std::move(stream);
    TF_ASSIGN_OR_RETURN(const std::string_view header, stream_->Read(lengths_.header));
    return header.size() == lengths_.header ? absl::OkStatus() : Truncated();
  }

  absl::StatusOr<bool> Read(std::string_view& record) override {
    TF_ASSIGN_OR_RETURN(const std::string_view rest,
                        stream_->Peek(lengths_.record + lengths_.footer));
    if (rest.size() == lengths_.footer) return false;
    if (rest.size() < lengths_.record + lengths_.footer) return Truncated();
    record = rest.substr(0, lengths_.record);
    stream_->Consume(lengths_.record);
    return true;
  }

  absl::Status Truncated() const {
    return errors::DataLoss(file_name(), " is not a header of ", lengths_.header,
                            " bytes, whole records of ", lengths_.record, " and a footer of ",
                            lengths_.footer);
  }

  const FixedLengths lengths_;
  std::unique_ptr<io::InputStream> stream_;
};

absl::Status FixedLengthRecordDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const FileList files, ReadFileList(ctx));
  TF_ASSIGN_OR_RETURN(const size_t record, PositiveInput(ctx, "record_bytes"));
  const int64_t header = IntInput(ctx, "header_bytes");
  const int64_t footer = IntInput(ctx, "footer_bytes");
  if (header < 0 || footer < 0) {
    return errors::InvalidArgument("header_bytes and footer_bytes must be >= 0, but are ", header,
                                   " and ", footer);
  }
  const FixedLengths lengths = {static_cast<size_t>(header), record, static_cast<size_t>(footer)};
  return SetDataset(ctx, MakeDataset<FixedLengthCursor>({}, files, lengths));
}
REGISTER_KERNEL("FixedLengthRecordDataset", kCpu, FixedLengthRecordDataset);
REGISTER_KERNEL("FixedLengthRecordDatasetV2", kCpu, FixedLengthRecordDataset);

struct CsvLayout {
  CsvFormat format;
  bool has_header = false;
  Dims columns;  // Increasing; empty for all.
  Element defaults;
};

class CsvCursor final : public FileCursor {
 public:
  CsvCursor(const Scope& scope, FileList files, CsvLayout layout)
      : FileCursor(scope, std::move(files)),
        layout_(std::move(layout)),
        splitter_(layout_.format) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    std::string_view record;
    TF_ASSIGN_OR_RETURN(const bool found, NextRecord(record));
    if (!found) return false;
    const absl::Status status = Parse(record, element);
    if (!status.ok()) return errors::Append(status, ", in row ", row_, " of ", file_name());
    return true;
  }

  absl::Status Parse(std::string_view record, Element& element) {
    TF_RETURN_IF_ERROR(splitter_.Split(record));
    const std::vector<std::string_view>& fields = splitter_.fields();
    const Dims& columns = layout_.columns;
    const size_t needed = columns.empty() ? layout_.defaults.size() : columns.back() + size_t{1};
    if (fields.size() < needed || (columns.empty() && fields.size() > needed)) {
      return errors::InvalidArgument("Expect ", needed, " fields but have ", fields.size(),
                                     " in record");
    }
    element.resize(layout_.defaults.size());
    for (size_t i = 0; i < element.size(); ++i) {
      const Tensor& fallback = layout_.defaults[i];
      const int64_t column = columns.empty() ? static_cast<int64_t>(i) : columns[i];
      TF_ASSIGN_OR_RETURN(element[i], Tensor::Allocate(fallback.dtype(), {}));
      TF_RETURN_IF_ERROR(ConvertCsvField(fields[column], layout_.format, fallback, column, row_ - 1,
                                         element[i], 0));
    }
    return absl::OkStatus();
  }

  absl::Status Begin(std::unique_ptr<io::InputStream> stream) override {
    stream_ = std::move(stream);
    row_ = 0;
    TF_RETURN_IF_ERROR(io::SkipByteOrderMark(*stream_));
    std::string_view header;
    return layout_.has_header ? Read(header).status() : absl::OkStatus();
  }

  // With one column, a blank line is a missing value. With more, it is no row.
  absl::StatusOr<bool> Read(std::string_view& record) override {
    const bool has_one_column = layout_.defaults.size() == 1 && layout_.columns.empty();
    while (true) {
      TF_ASSIGN_OR_RETURN(const bool found, ReadRow(record));
      ++row_;
      if (!found || has_one_column || !record.empty()) return found;
    }
  }

  // A row ends at the first LF, CRLF or CR that is not within a quoted field.
  absl::StatusOr<bool> ReadRow(std::string_view& row) {
    std::string_view text;
    bool is_quoted = false;
    bool may_open = true;  // At a field's start, or after a quote that may be the first of two.
    size_t length = 0;
    for (;; ++length) {
      if (length + 2 > text.size()) {
        TF_ASSIGN_OR_RETURN(text, stream_->Peek(length + 2));
      }
      if (length == text.size()) break;
      const char c = text[length];
      if (!is_quoted && (c == '\n' || c == '\r')) break;
      const bool toggles = c == '"' && layout_.format.use_quotes && (is_quoted || may_open);
      is_quoted ^= toggles;
      may_open = toggles || c == layout_.format.delimiter;
    }
    row = text.substr(0, length);
    stream_->Consume(std::min(length + (text.substr(length, 2) == "\r\n" ? 2 : 1), text.size()));
    return !text.empty();
  }

  const CsvLayout layout_;
  CsvSplitter splitter_;
  std::unique_ptr<io::InputStream> stream_;
  int64_t row_ = 0;  // Counts from 1, with the header and blank lines.
};

absl::Status CsvDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const FileList files, ReadFileList(ctx));
  const auto& delimiter = NamedInput(ctx, "field_delim").scalar<std::string>();
  if (delimiter.size() != 1) {
    return errors::InvalidArgument("field_delim should be only 1 char, but is '", delimiter, "'");
  }
  CsvLayout layout;
  layout.format = {delimiter[0], NamedInput(ctx, "use_quote_delim").scalar<bool>(),
                   NamedInput(ctx, "na_value").scalar<std::string>()};
  layout.has_header = NamedInput(ctx, "header").scalar<bool>();
  layout.columns = NamedInput(ctx, "select_cols").ToInts();
  TF_ASSIGN_OR_RETURN(layout.defaults, RetainInputs(ctx, "record_defaults"));
  for (const Tensor& fallback : layout.defaults) {
    if (fallback.num_elements() <= 1) continue;
    return errors::InvalidArgument("A column has at most one default, not ", fallback.shape());
  }
  const Dims& columns = layout.columns;
  if (!columns.empty() && columns.size() != layout.defaults.size()) {
    return errors::InvalidArgument("select_cols should match output size: it has ", columns.size(),
                                   " columns, and record_defaults ", layout.defaults.size());
  }
  for (size_t i = 0; i < columns.size(); ++i) {
    if (columns[i] > (i == 0 ? -1 : columns[i - 1])) continue;
    return errors::InvalidArgument("select_cols should be strictly increasing indices from 0 on, ",
                                   "but select_cols[", i, "] = ", columns[i]);
  }
  return SetDataset(ctx, MakeDataset<CsvCursor>({}, files, layout));
}
REGISTER_KERNEL("ExperimentalCSVDataset", kCpu, CsvDataset);

}  // namespace
}  // namespace headrace::data

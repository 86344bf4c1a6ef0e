// Filling a lookup table from the lines of a text file.

#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "tensorflow/core/kernels/lookup/table.h"
#include "tensorflow/core/kernels/resources/handles.h"
#include "tensorflow/core/kernels/resources/monitor.h"
#include "tensorflow/core/lib/io/line_reader.h"
#include "tensorflow/core/platform/files/interruption.h"

namespace headrace {
namespace {

constexpr int64_t kWholeLine = -2;
constexpr int64_t kLineNumber = -1;

struct VocabularyLine {
  int64_t number;  // From 0.
  std::string text;
};

// The first `vocab_size` lines that are not blank. Blank lines may come between them only if line
// numbers are not used.
absl::StatusOr<std::vector<VocabularyLine>> ReadVocabulary(KernelContext& ctx,
                                                           const std::string& path) {
  const int64_t vocab_size = ctx.attr<int64_t>("vocab_size");
  const bool uses_numbers = ctx.attr<int64_t>("key_index") == kLineNumber ||
                            ctx.attr<int64_t>("value_index") == kLineNumber;
  const files::Interruption interruption(ctx.step().cancellation());
  TF_ASSIGN_OR_RETURN(const auto reader, io::LineReader::Open(path));
  std::vector<VocabularyLine> lines;
  for (int64_t number = 0, count = 0; count != vocab_size; ++number) {
    TF_RETURN_IF_ERROR(ctx.step().cancellation().reason());
    std::string_view text;
    TF_ASSIGN_OR_RETURN(const bool found, reader->Next(&text));
    if (!found && vocab_size == -1) break;
    if (!found) {
      return errors::InvalidArgument("Invalid vocab_size in ", path, ": expected ", vocab_size,
                                     " but got ", count);
    }
    if (text.empty()) continue;
    if (uses_numbers && number != count) {
      return errors::InvalidArgument("Invalid content in ", path, ": empty line found at line ",
                                     count + 1, ", which leaves the later lines' numbers in doubt");
    }
    lines.push_back({number, std::string(text)});
    ++count;
  }
  return lines;
}

bool ParseField(std::string_view text, std::string* value) {
  *value = text;
  return true;
}
bool ParseField(std::string_view text, int32_t* value) { return absl::SimpleAtoi(text, value); }
bool ParseField(std::string_view text, int64_t* value) { return absl::SimpleAtoi(text, value); }
bool ParseField(std::string_view text, float* value) { return absl::SimpleAtof(text, value); }
bool ParseField(std::string_view text, double* value) { return absl::SimpleAtod(text, value); }

absl::StatusOr<std::string> FieldOf(const VocabularyLine& line, int64_t index, char delimiter) {
  if (index == kWholeLine) return line.text;
  if (index == kLineNumber) return absl::StrCat(line.number);
  int64_t column = 0;
  for (const std::string_view field : absl::StrSplit(line.text, delimiter)) {
    if (column++ == index) return std::string(field);
  }
  return errors::InvalidArgument("Invalid number of columns: expected at least ",
                                 static_cast<uint64_t>(index) + 1, " but got ", column);
}

absl::StatusOr<Tensor> VocabularyColumn(const std::vector<VocabularyLine>& lines, int64_t index,
                                        char delimiter, DataType dtype, const std::string& path) {
  TF_ASSIGN_OR_RETURN(Tensor column, Tensor::Allocate(dtype, {static_cast<int64_t>(lines.size())}));
  for (size_t i = 0; i < lines.size(); ++i) {
    const absl::StatusOr<std::string> field = FieldOf(lines[i], index, delimiter);
    const auto parse = [&](auto zero) {
      if (ParseField(*field, column.mutable_data<decltype(zero)>() + i)) return absl::OkStatus();
      return errors::InvalidArgument("Field '", *field, "' is not a valid ", dtype);
    };
    const absl::Status status =
        field.ok() ? Dispatch(kIndexTypes + kWideFloatTypes + TypeList<std::string>(), dtype, parse)
                   : field.status();
    if (!status.ok()) return errors::Append(status, " in ", path, ", line ", lines[i].number + 1);
  }
  return column;
}

absl::Status FillFromTextFile(KernelContext& ctx, LookupTable& table) try {
  const auto& path = ctx.input(1).scalar<std::string>();
  const char delimiter = ctx.attr<std::string>("delimiter")[0];
  TF_ASSIGN_OR_RETURN(const auto lines, ReadVocabulary(ctx, path));
  TF_ASSIGN_OR_RETURN(const Tensor keys, VocabularyColumn(lines, ctx.attr<int64_t>("key_index"),
                                                          delimiter, table.spec().key.dtype, path));
  TF_ASSIGN_OR_RETURN(const Tensor values,
                      VocabularyColumn(lines, ctx.attr<int64_t>("value_index"), delimiter,
                                       table.spec().value.dtype, path));
  const absl::Status status = table.Import(keys, values);
  return status.ok() ? status : errors::Append(status, " in ", path);
} catch (const std::exception&) {
  return errors::FromCurrentException();
}

absl::Status StartFillFromTextFile(KernelContext& ctx, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const auto table, FollowHandle<LookupTable>(ctx));
  if (const auto& delimiter = ctx.attr<std::string>("delimiter"); delimiter.size() != 1) {
    return errors::InvalidArgument("delimiter should be only 1 char, not '", delimiter, "'");
  }
  if (table->spec().is_mutable) {
    return errors::InvalidArgument("Only a HashTable can be initialized from a file");
  }
  if (!table->is_initialized()) {
    return RunOffPool([&ctx, table, done] { done(FillFromTextFile(ctx, *table)); });
  }
  done(absl::OkStatus());  // Stored graphs share a table among the nodes that read one file.
  return absl::OkStatus();
}
REGISTER_HANDLE_KERNELS("InitializeTableFromTextFile",
                        MakeKernel<StartsKernel<StartFillFromTextFile>>);

}  // namespace
}  // namespace headrace

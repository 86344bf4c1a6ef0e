// Carrying a saved matrix over to a changed vocabulary.

#include <unordered_map>

#include "tensorflow/core/kernels/files/file_kernel.h"
#include "tensorflow/core/lib/io/line_reader.h"
#include "tensorflow/core/util/checkpoint/reader.h"

namespace headrace {
namespace {

// The first `count` lines of a file, which must have as many; with a negative count, all.
absl::StatusOr<std::vector<std::string>> ReadWords(const std::string& path, int64_t count) {
  TF_ASSIGN_OR_RETURN(const auto reader, io::LineReader::Open(path));
  std::vector<std::string> words;
  for (std::string_view line; count < 0 || words.size() < count; words.emplace_back(line)) {
    TF_ASSIGN_OR_RETURN(const bool more, reader->Next(&line));
    if (more) continue;
    if (count < 0) break;
    return errors::InvalidArgument(path, " has ", words.size(), " lines, but ", count,
                                   " are needed");
  }
  return words;
}

absl::Status GenerateVocabRemapping(KernelContext& ctx) {
  const int64_t offset = ctx.attr<int64_t>("new_vocab_offset");
  TF_ASSIGN_OR_RETURN(const int64_t end, AddDims(offset, ctx.attr<int64_t>("num_new_vocab")));
  TF_ASSIGN_OR_RETURN(const auto words, ReadWords(TextInput(ctx, 0), end));
  TF_ASSIGN_OR_RETURN(const auto old_words,
                      ReadWords(TextInput(ctx, 1), ctx.attr<int64_t>("old_vocab_size")));
  std::unordered_map<std::string_view, int64_t> old_ids;
  for (const std::string& word : old_words) {
    if (!old_ids.emplace(word, old_ids.size()).second) {
      return errors::FailedPrecondition(TextInput(ctx, 1), " has the line '", word, "' twice");
    }
  }
  TF_ASSIGN_OR_RETURN(Tensor* const remapping, ctx.AllocateOutput(0));
  int32_t present = 0;
  for (int64_t i = offset; i < end; ++i) {
    const auto found = old_ids.find(words[i]);
    remapping->mutable_data<int64_t>()[i - offset] = found == old_ids.end() ? -1 : found->second;
    present += found == old_ids.end() ? 0 : 1;
  }
  ctx.SetOutput(1, Tensor::Scalar(present));
  return absl::OkStatus();
}
REGISTER_KERNEL("GenerateVocabRemapping", kCpu, MakeKernel<FileKernel<GenerateVocabRemapping>>);

absl::Status LoadAndRemapMatrix(KernelContext& ctx) {
  const std::string& name = TextInput(ctx, 1);
  TF_ASSIGN_OR_RETURN(const auto reader, checkpoint::Reader::Open(TextInput(ctx, 0)));
  TF_ASSIGN_OR_RETURN(const Tensor old, reader->Read(name));
  TF_ASSIGN_OR_RETURN(Tensor* const matrix, ctx.AllocateOutput(0));
  const absl::Span<const int64_t> columns = ctx.input(3).flat<int64_t>();
  if (old.dtype() != DataType::kFloat || old.rank() != 2 ||
      (columns.empty() && old.dim(1) != matrix->dim(1))) {
    return errors::InvalidArgument(name, " has type ", old.dtype(), " and shape ", old.shape(),
                                   ", but a float matrix of ", matrix->dim(1),
                                   " columns is needed");
  }
  const absl::Span<const float> fresh = ctx.input(4).flat<float>();
  size_t used = 0;
  float* out = matrix->mutable_data<float>();
  for (const int64_t row : ctx.input(2).flat<int64_t>()) {
    for (int64_t j = 0; j < matrix->dim(1); ++j, ++out) {
      const int64_t column = columns.empty() ? j : columns[j];
      if (row >= old.dim(0) || column >= old.dim(1)) {
        return errors::InvalidArgument("Row ", row, " and column ", column, " are not in ", name,
                                       ", of shape ", old.shape());
      }
      if (row >= 0 && column >= 0) {
        *out = old.data<float>()[row * old.dim(1) + column];
      } else if (used++ < fresh.size()) {
        *out = fresh[used - 1];
      }
    }
  }
  if (used == fresh.size()) return absl::OkStatus();
  return errors::InvalidArgument("initializing_values has ", fresh.size(), " elements, but ", used,
                                 " are needed");
}
REGISTER_KERNEL("LoadAndRemapMatrix", kCpu, MakeKernel<FileKernel<LoadAndRemapMatrix>>);

}  // namespace
}  // namespace headrace

// Joining strings and splitting them.

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/ascii.h"
#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/string/elements.h"

namespace headrace {
namespace {

absl::Status StringJoin(KernelContext& ctx) {
  const auto& separator = ctx.attr<std::string>("separator");
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  for (int64_t i = 0; i < output->num_elements(); ++i) {
    std::string& joined = output->mutable_data<std::string>()[i];
    for (int part = 0; part < ctx.num_inputs(); ++part) {
      if (part > 0) joined += separator;
      joined += ctx.input(part).data<std::string>()[ctx.input(part).rank() == 0 ? 0 : i];
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("StringJoin", kCpu, StringJoin);

// The offsets of the elements that lie along `axes`, of which the last varies fastest.
std::vector<int64_t> OffsetsAlong(const Shape& shape, const std::vector<int>& axes) {
  Dims sizes;
  Dims strides;
  for (const int axis : axes) {
    sizes.push_back(shape.dim(axis));
    strides.push_back(shape.Product(axis + 1, shape.rank()));
  }
  return BoxOffsets(sizes, strides);
}

absl::Status ReduceJoin(KernelContext& ctx) {
  const Tensor& input = ctx.input(0);
  const auto& separator = ctx.attr<std::string>("separator");
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  if (input.num_elements() == 0) return absl::OkStatus();
  std::vector<int> reduced;
  for (const int32_t axis : ctx.input(1).flat<int32_t>()) {
    reduced.insert(reduced.begin(), axis < 0 ? axis + input.rank() : axis);
  }
  std::vector<int> kept;
  for (int axis = 0; axis < input.rank(); ++axis) {
    if (std::count(reduced.begin(), reduced.end(), axis) == 0) kept.push_back(axis);
  }
  const std::vector<int64_t> parts = OffsetsAlong(input.shape(), reduced);
  std::string* joined = output->mutable_data<std::string>();
  for (const int64_t first : OffsetsAlong(input.shape(), kept)) {
    for (const int64_t part : parts) {
      if (part > 0) *joined += separator;
      *joined += input.data<std::string>()[first + part];
    }
    ++joined;
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("ReduceJoin", kCpu, ReduceJoin);

using Pieces = std::vector<std::string_view>;

// Sets the outputs to a sparse matrix whose rows are the pieces that `split` appends.
absl::Status SplitRows(KernelContext& ctx,
                       absl::FunctionRef<void(std::string_view, Pieces&)> split) {
  Pieces pieces;
  std::vector<int64_t> lengths;
  for (const std::string& text : ctx.input(0).flat<std::string>()) {
    const size_t before = pieces.size();
    split(text, pieces);
    lengths.push_back(static_cast<int64_t>(pieces.size() - before));
  }
  const auto count = static_cast<int64_t>(pieces.size());
  const int64_t rows = ctx.input(0).num_elements();
  TF_ASSIGN_OR_RETURN(Tensor* const indices, ctx.AllocateOutput(0, {count, 2}));
  TF_ASSIGN_OR_RETURN(Tensor* const values, ctx.AllocateOutput(1, {count}));
  std::copy(pieces.begin(), pieces.end(), values->mutable_data<std::string>());
  int64_t* index = indices->mutable_data<int64_t>();
  int64_t columns = 0;
  for (int64_t row = 0; row < rows; ++row) {
    columns = std::max(columns, lengths[row]);
    for (int64_t column = 0; column < lengths[row]; ++column) {
      *index++ = row;
      *index++ = column;
    }
  }
  ctx.SetOutput(2, Tensor::Vector<int64_t>({rows, columns}));
  return absl::OkStatus();
}

absl::Status StringSplit(KernelContext& ctx) {
  const auto& delimiters = ctx.input(1).scalar<std::string>();
  const bool skip_empty = ctx.attr<bool>("skip_empty");
  return SplitRows(ctx, [&](std::string_view text, Pieces& pieces) {
    if (delimiters.empty() || text.empty()) {
      for (const char& byte : text) pieces.emplace_back(&byte, 1);
      return;
    }
    for (size_t begin = 0, end = 0; begin <= text.size(); begin = end + 1) {
      end = std::min(text.find_first_of(delimiters, begin), text.size());
      if (end > begin || !skip_empty) pieces.push_back(text.substr(begin, end - begin));
    }
  });
}
REGISTER_KERNEL("StringSplit", kCpu, StringSplit);

void SplitAtWhiteSpace(std::string_view text, int64_t max_splits, Pieces& pieces) {
  text = absl::StripLeadingAsciiWhitespace(text);
  for (int64_t splits = 1; !text.empty(); ++splits) {
    const size_t end = std::find_if(text.begin(), text.end(), absl::ascii_isspace) - text.begin();
    pieces.push_back(text.substr(0, end));
    text = absl::StripLeadingAsciiWhitespace(text.substr(end));
    if (splits == max_splits) return pieces.push_back(text);
  }
}

absl::Status StringSplitV2(KernelContext& ctx) {
  const auto& separator = ctx.input(1).scalar<std::string>();
  const auto max_splits = ctx.attr<int64_t>("maxsplit");
  return SplitRows(ctx, [&](std::string_view text, Pieces& pieces) {
    if (separator.empty() && max_splits != 0) return SplitAtWhiteSpace(text, max_splits, pieces);
    for (int64_t splits = 0; splits != max_splits; ++splits) {
      const size_t end = text.find(separator);
      if (end == std::string_view::npos) break;
      pieces.push_back(text.substr(0, end));
      text.remove_prefix(end + separator.size());
    }
    pieces.push_back(text);
  });
}
REGISTER_KERNEL("StringSplitV2", kCpu, StringSplitV2);

}  // namespace
}  // namespace headrace

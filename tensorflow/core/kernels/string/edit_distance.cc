#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "tensorflow/core/framework/kernel.h"

namespace headrace {
namespace {

// Each element is replaced by a number, which equal elements share.
using Symbols = std::vector<int64_t>;

int64_t Levenshtein(const Symbols& a, const Symbols& b) {
  // Entry j is the distance from the part of `a` seen so far to the first j symbols of `b`.
  std::vector<int64_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const int64_t symbol : a) {
    int64_t diagonal = row[0]++;
    for (size_t j = 0; j < b.size(); ++j) {
      const int64_t best = std::min({diagonal + (symbol != b[j]), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

std::string_view ElementBytes(const Tensor& values, int64_t i) {
  if (values.dtype() == DataType::kString) return values.data<std::string>()[i];
  const int64_t size = values.element_size();
  return {values.data<char>() + i * size, static_cast<size_t>(size)};
}

absl::Status EditDistance(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
  std::map<std::string_view, int64_t> symbols;
  std::map<int64_t, std::array<Symbols, 2>> pairs;  // Hypothesis and truth, by output element.
  for (const int side : {0, 1}) {
    const Tensor& indices = ctx.input(3 * side);
    const Tensor& values = ctx.input(3 * side + 1);
    for (int64_t i = 0; i < values.num_elements(); ++i) {
      const auto index = indices.flat<int64_t>().subspan(i * indices.dim(1), indices.dim(1));
      int64_t position = 0;
      for (int axis = 0; axis < output->rank(); ++axis) {
        if (index[axis] < 0 || index[axis] >= output->dim(axis)) {
          return errors::InvalidArgument(ctx.node().InputName(3 * side), "[", i, ", ", axis,
                                         "] = ", index[axis], " is not in [0, ", output->dim(axis),
                                         ")");
        }
        position = position * output->dim(axis) + index[axis];
      }
      const auto symbol = symbols.try_emplace(ElementBytes(values, i), symbols.size()).first;
      pairs[position][side].push_back(symbol->second);
    }
  }
  const bool normalize = ctx.attr<bool>("normalize");
  float* distances = output->mutable_data<float>();
  std::fill_n(distances, output->num_elements(), 0.0F);
  for (const auto& [position, pair] : pairs) {
    distances[position] = static_cast<float>(Levenshtein(pair[0], pair[1]));
    if (normalize) distances[position] /= static_cast<float>(pair[1].size());
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("EditDistance", kCpu, EditDistance)
    .Types("T", kNumberTypes + TypeList<bool, std::string>());

}  // namespace
}  // namespace headrace

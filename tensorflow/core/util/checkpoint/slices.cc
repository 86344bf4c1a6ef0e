#include "tensorflow/core/util/checkpoint/slices.h"

#include <algorithm>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace headrace::checkpoint {
namespace {

// The bytes of keys sort as their values do: the number of leading ones is the number of bytes.
// `value` is at least -1.
void AppendOrdered(std::string& key, int64_t value) {
  if (value < 0) return key.push_back('\x7f');
  int size = 1;
  while (size < 10 && value >> (7 * size - 1) != 0) ++size;
  const __uint128_t code = (((__uint128_t{1} << size) - 1) << (7 * size)) | value;
  while (size-- > 0) key.push_back(static_cast<char>(code >> (8 * size)));
}

// Where the element at `position` of the whole is, in a tensor that holds `box`.
int64_t OffsetIn(const Box& box, const Dims& position) {
  int64_t offset = 0;
  for (int axis = 0; axis < position.size(); ++axis) {
    offset = offset * box.shape.dim(axis) + position[axis] - box.corner[axis];
  }
  return offset;
}

}  // namespace

absl::StatusOr<Box> BoxOf(const Slice& slice, const Shape& whole) {
  if (slice.size() != whole.rank()) {
    return errors::InvalidArgument("A slice of rank ", slice.size(), " does not fit shape ", whole);
  }
  Dims corner;
  Dims sizes;
  for (int axis = 0; axis < whole.rank(); ++axis) {
    const auto [start, length] = slice[axis];
    corner.push_back(start);
    sizes.push_back(length == Extent::kWhole ? whole.dim(axis) : length);
    if (start < 0 || sizes.back() < 0 || sizes.back() > whole.dim(axis) - start) {
      return errors::InvalidArgument("Extent in dimension ", axis,
                                     " out of bounds: shape = ", whole, ", start = ", start,
                                     ", length = ", length);
    }
  }
  return Box{corner, Shape(sizes)};
}

std::optional<Box> Overlap(const Box& a, const Box& b) {
  Dims corner;
  Dims sizes;
  for (int axis = 0; axis < a.shape.rank(); ++axis) {
    corner.push_back(std::max(a.corner[axis], b.corner[axis]));
    const int64_t end =
        std::min(a.corner[axis] + a.shape.dim(axis), b.corner[axis] + b.shape.dim(axis));
    if (end <= corner.back()) return std::nullopt;
    sizes.push_back(end - corner.back());
  }
  return Box{corner, Shape(sizes)};
}

void CopyOverlap(const Tensor& from, const Box& from_box, Tensor& to, const Box& to_box) {
  const std::optional<Box> shared = Overlap(from_box, to_box);
  if (!shared.has_value()) return;
  const int rank = shared->shape.rank();
  const int64_t row_size = rank == 0 ? 1 : shared->shape.dim(-1);
  Dims position = shared->corner;
  for (int64_t rows = shared->shape.num_elements() / row_size; rows > 0; --rows) {
    CopyElements(to.dtype(), to.mutable_bytes() + OffsetIn(to_box, position) * to.element_size(),
                 from.bytes() + OffsetIn(from_box, position) * to.element_size(), row_size);
    for (int axis = rank - 2; axis >= 0; --axis) {
      if (++position[axis] < shared->corner[axis] + shared->shape.dim(axis)) break;
      position[axis] = shared->corner[axis];
    }
  }
}

absl::StatusOr<std::optional<SliceSpec>> ParseSliceSpec(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto malformed = [&] {
    return errors::InvalidArgument("Malformed shape_and_slice '", text,
                                   "': expected sizes and extents, as in '5 2 3,2:-'");
  };
  std::vector<std::string_view> words = absl::StrSplit(text, ' ', absl::SkipEmpty());
  if (words.size() < 2) return malformed();
  SliceSpec spec;
  for (const std::string_view range : absl::StrSplit(words.back(), ':')) {
    Extent& extent = spec.slice.emplace_back();
    if (range == "-") continue;
    const std::vector<std::string_view> numbers = absl::StrSplit(range, ',');
    if (numbers.size() != 2 || !absl::SimpleAtoi(numbers[0], &extent.start) ||
        !absl::SimpleAtoi(numbers[1], &extent.length)) {
      return malformed();
    }
  }
  words.pop_back();
  Dims sizes;
  for (const std::string_view word : words) {
    if (!absl::SimpleAtoi(word, &sizes.emplace_back())) return malformed();
  }
  spec.whole = Shape(sizes);
  TF_RETURN_IF_ERROR(spec.whole.CheckedNumElements().status());
  TF_ASSIGN_OR_RETURN(spec.box, BoxOf(spec.slice, spec.whole));
  return spec;
}

std::string SliceKey(std::string_view name, const Slice& slice) {
  std::string key(1, '\0');
  for (const char byte : name) {
    key.push_back(byte);
    if (byte == '\0' || byte == '\xff') key.push_back(static_cast<char>(~byte));
  }
  key.append({'\0', '\1'});
  if (!slice.empty()) key.push_back('\1');  // The rank takes one byte, or none if it is 0.
  key.push_back(static_cast<char>(slice.size()));
  for (const Extent& extent : slice) {
    AppendOrdered(key, extent.start);
    AppendOrdered(key, extent.length);
  }
  return key;
}

}  // namespace headrace::checkpoint

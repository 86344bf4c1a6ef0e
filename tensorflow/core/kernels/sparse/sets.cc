// Kernels on sets. A member is a tuple: the position of its set, then a number that sorts as its
// value does. Grouping such tuples sorts every set and finds its repeats, whatever the values'
// type.

#include <algorithm>
#include <map>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/kernels/math/broadcast.h"
#include "tensorflow/core/kernels/sparse/values.h"

namespace headrace {
namespace {

absl::StatusOr<Sparse> ReadSets(const KernelContext& ctx, int first, bool is_sparse) {
  if (is_sparse) {
    TF_ASSIGN_OR_RETURN(Sparse sets, ReadSparse(ctx, first));
    if (ctx.attr<bool>("validate_indices")) TF_RETURN_IF_ERROR(sets.indices.CheckOrder());
    return sets;
  }
  const Tensor& dense = ctx.input(first);
  Sparse sets = {Coordinates(dense.rank()), dense.Reshaped({dense.num_elements()}), dense.shape()};
  Dims tuple(dense.rank(), 0);
  for (int64_t i = 0; i < dense.num_elements(); ++i) {
    sets.indices.Append(tuple);
    for (int axis = dense.rank() - 1; axis >= 0 && ++tuple[axis] == dense.dim(axis); --axis) {
      tuple[axis] = 0;
    }
  }
  return sets;
}

// int64 numbers that compare as `values` do.
absl::StatusOr<Tensor> SortKeys(const KernelContext& ctx, const Tensor& values) {
  if (values.dtype() != DataType::kString) return Converted(ctx, values, DataType::kInt64);
  std::map<std::string_view, int64_t> ranks;
  for (const std::string& value : values.flat<std::string>()) ranks[value] = 0;
  int64_t next = 0;
  for (auto& [value, rank] : ranks) rank = next++;
  TF_ASSIGN_OR_RETURN(Tensor keys, ctx.AllocateTemp(DataType::kInt64, values.shape()));
  int64_t* key = keys.mutable_data<int64_t>();
  for (const std::string& value : values.flat<std::string>()) *key++ = ranks[value];
  return keys;
}

absl::StatusOr<Grouping> GroupMembers(const KernelContext& ctx, const Sparse& sets) {
  TF_ASSIGN_OR_RETURN(const Tensor keys, SortKeys(ctx, sets.values));
  Coordinates members(sets.indices.rank());
  for (int64_t i = 0; i < sets.indices.count(); ++i) {
    members.Append(sets.indices[i])[members.rank() - 1] = keys.data<int64_t>()[i];
  }
  return members.Group();
}

class SetOperationKernel final : public Kernel {
 public:
  absl::Status Init(const NodeInfo& node, Device&) override {
    const std::string& operation = node.attr<std::string>("set_operation");
    const bool is_union = operation == "union";
    keeps_[kInA] = is_union || operation == "a-b";
    keeps_[kInB] = is_union || operation == "b-a";
    keeps_[kInA | kInB] = is_union || operation == "intersection";
    if (keeps_[kInA] || keeps_[kInB] || keeps_[kInA | kInB]) return absl::OkStatus();
    return errors::InvalidArgument("Invalid set_operation '", operation,
                                   "': expected a-b, b-a, intersection or union");
  }

  absl::Status Compute(KernelContext& ctx) override {
    // A sparse operand is three inputs, and the first is sparse only if the second is.
    const bool a_is_sparse = ctx.num_inputs() == 6;
    TF_ASSIGN_OR_RETURN(Sparse both, ReadSets(ctx, 0, a_is_sparse));
    TF_ASSIGN_OR_RETURN(const Sparse b, ReadSets(ctx, a_is_sparse ? 3 : 1, ctx.num_inputs() > 2));
    const int64_t a_count = both.indices.count();
    both.indices.Extend(b.indices);
    TF_ASSIGN_OR_RETURN(both.values, JoinedValues(ctx, {both.values, b.values}));
    TF_ASSIGN_OR_RETURN(const Grouping members, GroupMembers(ctx, both));
    std::vector<uint8_t> sides(members.distinct.count(), 0);
    Positions source(members.distinct.count());
    for (int64_t i = 0; i < both.indices.count(); ++i) {
      sides[members.group_of[i]] |= i < a_count ? kInA : kInB;
      source[members.group_of[i]] = i;
    }

    const int last = both.shape.rank() - 1;
    Dims sizes = both.shape.dims();
    sizes[last] = 0;
    Coordinates indices(last + 1);
    Positions entries;
    for (int64_t m = 0, place = 0; m < members.distinct.count(); ++m) {
      const Coordinates::Tuple member = members.distinct[m];
      if (m > 0 && member.first(last) != members.distinct[m - 1].first(last)) place = 0;
      if (!keeps_[sides[m]]) continue;
      indices.Append(member)[last] = place++;
      entries.push_back(source[m]);
      sizes[last] = std::max(sizes[last], place);
    }
    TF_ASSIGN_OR_RETURN(const Tensor values, PickedValues(ctx, both.values, entries));
    return WriteSparse(ctx, {std::move(indices), values, Shape(sizes)});
  }

 private:
  static constexpr int kInA = 1;
  static constexpr int kInB = 2;

  std::array<bool, 4> keeps_ = {};  // By the operands that a member is in.
};
REGISTER_KERNEL("DenseToDenseSetOperation", kCpu, MakeKernel<SetOperationKernel>);
REGISTER_KERNEL("DenseToSparseSetOperation", kCpu, MakeKernel<SetOperationKernel>);
REGISTER_KERNEL("SparseToSparseSetOperation", kCpu, MakeKernel<SetOperationKernel>);

absl::Status SetSize(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const Sparse sets, ReadSets(ctx, 0, /*is_sparse=*/true));
  TF_ASSIGN_OR_RETURN(const Grouping members, GroupMembers(ctx, sets));
  TF_ASSIGN_OR_RETURN(Tensor* output, ctx.AllocateOutput(0, sets.shape.DropBack(1)));
  const absl::Span<int32_t> sizes = output->mutable_flat<int32_t>();
  std::fill(sizes.begin(), sizes.end(), 0);
  Dims column = sets.shape.dims();
  column.back() = 1;
  for (const int64_t set : members.distinct.Addresses(Shape(column))) ++sizes[set];
  return absl::OkStatus();
}
REGISTER_KERNEL("SetSize", kCpu, SetSize);

}  // namespace
}  // namespace headrace

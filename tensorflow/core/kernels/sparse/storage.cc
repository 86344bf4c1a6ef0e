// Turning sparse tensors into dense stand-ins, which can be queued and batched, and back.

#include <algorithm>
#include <array>
#include <mutex>
#include <unordered_map>

#include "tensorflow/core/framework/kernel.h"
#include "tensorflow/core/framework/tensor.pb.h"
#include "tensorflow/core/kernels/sparse/values.h"
#include "tensorflow/core/util/proto_convert.h"

namespace headrace {
namespace {

using SparseParts = std::array<Tensor, 3>;  // Indices, values and shape, not checked yet.

// Makes output 0, with a stand-in of shape `item` for the sparse input or, if `per_row`,
// for each slice along its first axis. `store` fills in each.
absl::Status StoreSparse(KernelContext& ctx, bool per_row, const Shape& item,
                         absl::FunctionRef<absl::Status(SparseParts, Tensor&, int64_t)> store) {
  if (!per_row) {
    TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0));
    SparseParts parts;
    for (int i = 0; i < 3; ++i) {
      TF_ASSIGN_OR_RETURN(parts[i], ctx.input(i).Retained());
    }
    return store(std::move(parts), *output, 0);
  }
  TF_ASSIGN_OR_RETURN(const Sparse sparse, ReadSparse(ctx, 0));
  const Shape shape = Concatenate({sparse.shape.dim(0)}, item).ToShape();
  TF_ASSIGN_OR_RETURN(Tensor* const output, ctx.AllocateOutput(0, shape));
  const Dims& sizes = sparse.shape.dims();
  const Tensor row_shape = Tensor::Vector(Positions(sizes.begin() + 1, sizes.end()));
  const int64_t rank = row_shape.num_elements();
  const Positions order = sparse.indices.Order();
  size_t begin = 0;
  for (int64_t row = 0; row < sizes[0]; ++row) {
    size_t end = begin;
    while (end < order.size() && sparse.indices[order[end]][0] == row) ++end;
    const auto entries = absl::MakeConstSpan(order).subspan(begin, end - begin);
    TF_ASSIGN_OR_RETURN(Tensor values, PickedValues(ctx, sparse.values, entries));
    TF_ASSIGN_OR_RETURN(Tensor indices, ctx.AllocateTemp(DataType::kInt64, {values.dim(0), rank}));
    auto* next = indices.mutable_data<int64_t>();
    for (const int64_t entry : entries) next = std::copy_n(&sparse.indices[entry][1], rank, next);
    TF_RETURN_IF_ERROR(store({std::move(indices), std::move(values), row_shape}, *output, row));
    begin = end;
  }
  return absl::OkStatus();
}

absl::StatusOr<Sparse> CheckedParts(const SparseParts& parts, DataType dtype) {
  const auto& [indices, values, shape] = parts;
  if (values.dtype() != dtype) {
    return errors::InvalidArgument("Requested SparseTensor of type ", dtype,
                                   " but its values have the type ", values.dtype());
  }
  if (indices.dtype() != DataType::kInt64 || shape.dtype() != DataType::kInt64 ||
      values.rank() != 1 || shape.rank() != 1 ||
      indices.shape() != Shape{values.dim(0), shape.dim(0)}) {
    return errors::InvalidArgument("Indices ", indices.dtype(), indices.shape(), ", values ",
                                   values.shape(), " and shape ", shape.dtype(), shape.shape(),
                                   " do not make a sparse tensor");
  }
  return ReadSparse(indices, values, shape);
}

// Sets the outputs to `items`, laid out along new leading axes of sizes `outer`.
absl::Status StackSparse(KernelContext& ctx, const std::vector<SparseParts>& items,
                         const Shape& outer) {
  if (items.empty()) {
    return errors::InvalidArgument("Must have at least 1 sparse tensor, to know their rank");
  }
  const int64_t rank = items[0][2].num_elements();
  Dims sizes = outer.dims();
  sizes.resize(outer.rank() + rank);
  Dims tuple(sizes.size());
  Coordinates indices(outer.rank() + rank);
  std::vector<Tensor> values;
  for (const SparseParts& parts : items) {
    TF_ASSIGN_OR_RETURN(const Sparse item, CheckedParts(parts, ctx.output_type(1)));
    if (item.shape.rank() != rank) {
      return errors::InvalidArgument("Inconsistent rank across SparseTensors: ", rank, " and ",
                                     item.shape.rank());
    }
    for (int axis = -1; axis >= -rank; --axis) {
      sizes.end()[axis] = std::max(sizes.end()[axis], item.shape.dim(axis));
    }
    for (int64_t i = 0; i < item.indices.count(); ++i) {
      std::copy_n(item.indices[i].begin(), rank, indices.Append(tuple) + outer.rank());
    }
    values.push_back(item.values);
    for (int axis = outer.rank(); axis-- > 0 && ++tuple[axis] == sizes[axis];) tuple[axis] = 0;
  }
  TF_ASSIGN_OR_RETURN(Tensor joined, JoinedValues(ctx, values));
  return WriteSparse(ctx, {std::move(indices), std::move(joined), Shape(sizes)});
}

template <bool kPerRow>
absl::Status SerializeSparse(KernelContext& ctx) {
  if (ctx.input(1).dtype() == DataType::kVariant) {  // They could then nest without end.
    return errors::Unimplemented("A sparse tensor of variants cannot be serialized");
  }
  const auto store = [](SparseParts parts, Tensor& output, int64_t row) -> absl::Status {
    for (int i = 0; i < 3; ++i) {
      if (output.dtype() == DataType::kVariant) {
        output.mutable_data<Variant>()[3 * row + i] = std::move(parts[i]);
      } else {
        tensorflow::TensorProto proto;
        TF_RETURN_IF_ERROR(ToProto(parts[i], proto));
        if (!proto.SerializeToString(&output.mutable_data<std::string>()[3 * row + i])) {
          return errors::InvalidArgument("A part of a sparse tensor is larger than 2 GB");
        }
      }
    }
    return absl::OkStatus();
  };
  return StoreSparse(ctx, kPerRow, {3}, store);
}
REGISTER_KERNEL("SerializeSparse", kCpu, SerializeSparse<false>);
REGISTER_KERNEL("SerializeManySparse", kCpu, SerializeSparse<true>);

absl::StatusOr<Tensor> StoredPart(const Tensor& serialized, int64_t i) {
  if (serialized.dtype() == DataType::kString) {
    tensorflow::TensorProto proto;
    if (proto.ParseFromString(serialized.data<std::string>()[i])) return FromProto(proto);
    return errors::InvalidArgument("Could not parse serialized proto: element ", i,
                                   " of serialized_sparse");
  }
  if (const auto* part = std::any_cast<Tensor>(&serialized.data<Variant>()[i])) return *part;
  return errors::InvalidArgument("Element ", i, " of serialized_sparse holds no tensor");
}

absl::Status DeserializeSparse(KernelContext& ctx) {
  const Tensor& serialized = ctx.input(0);
  std::vector<SparseParts> items(serialized.num_elements() / 3);
  for (int64_t i = 0; i < serialized.num_elements(); ++i) {
    TF_ASSIGN_OR_RETURN(items[i / 3][i % 3], StoredPart(serialized, i));
  }
  return StackSparse(ctx, items, serialized.shape().DropBack(1));
}
REGISTER_KERNEL("DeserializeSparse", kCpu, DeserializeSparse);
REGISTER_KERNEL("DeserializeManySparse", kCpu, DeserializeSparse);

// Sparse tensors that wait while their keys pass through a queue. Thread-safe.
class SparseTensorsMap final : public Resource {
 public:
  static absl::StatusOr<std::shared_ptr<SparseTensorsMap>> Of(const KernelContext& ctx) {
    const auto& shared_name = ctx.attr<std::string>("shared_name");
    return ctx.device().resources().LookUpOrCreate<SparseTensorsMap>(
        ctx.attr<std::string>("container"), shared_name.empty() ? ctx.node().name() : shared_name,
        [] { return std::shared_ptr<Resource>(std::make_shared<SparseTensorsMap>()); });
  }

  int64_t Add(SparseParts parts) {
    const std::lock_guard lock(mutex_);
    items_.emplace(next_key_, std::move(parts));
    return next_key_++;
  }

  // Takes all or, if a key is unknown, none.
  absl::StatusOr<std::vector<SparseParts>> Take(const Dims& keys) {
    const std::lock_guard lock(mutex_);
    std::vector<SparseParts> taken;
    for (const int64_t key : keys) {
      const auto found = items_.find(key);
      if (found == items_.end()) {
        return errors::InvalidArgument("Unable to find SparseTensor: ", key, " in the map");
      }
      taken.push_back(found->second);
    }
    for (const int64_t key : keys) items_.erase(key);
    return taken;
  }

 private:
  std::mutex mutex_;
  int64_t next_key_ = 0;
  std::unordered_map<int64_t, SparseParts> items_;
};

template <bool kPerRow>
absl::Status AddToTensorsMap(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto map, SparseTensorsMap::Of(ctx));
  return StoreSparse(ctx, kPerRow, {}, [&](SparseParts parts, Tensor& keys, int64_t row) {
    keys.mutable_data<int64_t>()[row] = map->Add(std::move(parts));
    return absl::OkStatus();
  });
}
REGISTER_KERNEL("AddSparseToTensorsMap", kCpu, AddToTensorsMap<false>);
REGISTER_KERNEL("AddManySparseToTensorsMap", kCpu, AddToTensorsMap<true>);

absl::Status TakeFromTensorsMap(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto map, SparseTensorsMap::Of(ctx));
  TF_ASSIGN_OR_RETURN(const std::vector<SparseParts> items, map->Take(ctx.input(0).ToInts()));
  return StackSparse(ctx, items, ctx.input(0).shape());
}
REGISTER_KERNEL("TakeManySparseFromTensorsMap", kCpu, TakeFromTensorsMap);

}  // namespace
}  // namespace headrace

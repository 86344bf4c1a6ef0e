#include "tensorflow/core/kernels/data/batches.h"

#include <algorithm>

namespace headrace::data {
namespace {

struct Padding {
  Dims sizes;  // kUnknownDim pads to the longest.
  Tensor value;
};

struct Batching {
  int64_t size;
  bool drops_remainder;
  std::vector<Padding> paddings;  // One per component, or none.
};

absl::Status CheckComponents(const std::vector<Element>& elements, const Element& like) {
  for (const Element& element : elements) {
    if (element.size() != like.size()) {
      return errors::InvalidArgument("Cannot batch an element of ", element.size(),
                                     " components where ", like.size(), " are expected");
    }
    for (size_t i = 0; i < like.size(); ++i) {
      if (element[i].dtype() == like[i].dtype()) continue;
      return errors::InvalidArgument("Cannot batch a ", element[i].dtype(), " tensor in component ",
                                     i, ", where ", like[i].dtype(), " is expected");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Tensor> AllocateBatch(Device& device, DataType dtype, int64_t count, Dims dims) {
  dims.insert(dims.begin(), count);
  return Tensor::Allocate(dtype, Shape(dims), device.allocator());
}

absl::StatusOr<Tensor> StackComponent(Device& device, std::vector<Element>& elements,
                                      size_t index) {
  const Tensor& first = elements[0][index];
  const auto count = static_cast<int64_t>(elements.size());
  for (int64_t i = 1; i < count; ++i) {
    if (elements[i][index].shape() == first.shape()) continue;
    return errors::InvalidArgument("Cannot batch tensors with different shapes in component ",
                                   index, ". First element had shape ", first.shape(),
                                   " and element ", i, " had shape ", elements[i][index].shape(),
                                   ".");
  }
  TF_ASSIGN_OR_RETURN(Tensor batch,
                      AllocateBatch(device, first.dtype(), count, first.shape().dims()));
  const int64_t length = first.num_elements();
  const int64_t bytes = first.num_bytes();
  device.pool().ParallelFor(count, bytes, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      Tensor& row = elements[i][index];
      if (row.dtype() == DataType::kString && row.is_exclusive()) {
        std::swap_ranges(row.mutable_data<std::string>(), row.mutable_data<std::string>() + length,
                         batch.mutable_data<std::string>() + i * length);
      } else {
        CopyElements(row.dtype(), batch.mutable_bytes() + i * bytes, row.bytes(), length);
      }
    }
  });
  return batch;
}

void FillWith(const Tensor& value, Tensor& tensor) {
  if (tensor.num_elements() == 0) return;
  CopyElements(value.dtype(), tensor.mutable_bytes(), value.bytes(), 1);
  for (int64_t filled = 1; filled < tensor.num_elements(); filled *= 2) {
    CopyElements(value.dtype(), tensor.mutable_bytes() + filled * value.element_size(),
                 tensor.bytes(), std::min(filled, tensor.num_elements() - filled));
  }
}

// Copies `from` into the first corner of a larger array, whose sizes are `sizes`.
void CopyToCorner(const Tensor& from, const Dims& sizes, std::byte* to) {
  if (from.num_elements() == 0) return;
  int outer_axes = std::max(from.rank() - 1, 0);
  while (outer_axes > 0 && from.dim(outer_axes) == sizes[outer_axes]) --outer_axes;
  const int64_t run = from.shape().Product(outer_axes, from.rank());
  const int64_t padded_run = Shape(sizes).Product(outer_axes, from.rank());
  const int64_t element_size = from.element_size();
  for (int64_t i = 0; i < from.num_elements() / run; ++i) {
    int64_t offset = 0;
    int64_t stride = padded_run;
    for (int64_t axis = outer_axes - 1, rest = i; axis >= 0; --axis) {
      offset += rest % from.shape().dims()[axis] * stride;
      rest /= from.shape().dims()[axis];
      stride *= sizes[axis];
    }
    CopyElements(from.dtype(), to + offset * element_size, from.bytes() + i * run * element_size,
                 run);
  }
}

absl::StatusOr<Tensor> PadComponent(Device& device, const std::vector<Element>& elements,
                                    size_t index, const Padding& padding) {
  Dims sizes = padding.sizes;
  for (const Element& element : elements) {
    const Shape& shape = element[index].shape();
    if (shape.rank() != sizes.size()) {
      return errors::InvalidArgument(
          "All elements in a batch must have the same rank as the padded shape for component ",
          index, ": expected rank ", sizes.size(), " but got shape ", shape);
    }
    for (int axis = 0; axis < shape.rank(); ++axis) {
      if (padding.sizes[axis] != kUnknownDim && shape.dim(axis) > sizes[axis]) {
        return errors::DataLoss("Attempted to pad to a smaller size than the input element: from ",
                                shape, " to ", FormatDims(padding.sizes), " in component ", index);
      }
      sizes[axis] = std::max(sizes[axis], shape.dim(axis));
    }
  }
  const auto count = static_cast<int64_t>(elements.size());
  TF_ASSIGN_OR_RETURN(Tensor batch, AllocateBatch(device, padding.value.dtype(), count, sizes));
  FillWith(padding.value, batch);
  for (int64_t i = 0; i < count; ++i) {
    CopyToCorner(elements[i][index], sizes, batch.mutable_bytes() + batch.num_bytes() / count * i);
  }
  return batch;
}

absl::StatusOr<Element> PadAndStack(Device& device, const std::vector<Element>& elements,
                                    const std::vector<Padding>& paddings) {
  Element batch;
  for (const Padding& padding : paddings) batch.push_back(padding.value);
  TF_RETURN_IF_ERROR(CheckComponents(elements, batch));
  for (size_t i = 0; i < batch.size(); ++i) {
    TF_ASSIGN_OR_RETURN(batch[i], PadComponent(device, elements, i, paddings[i]));
  }
  return batch;
}

class BatchCursor final : public Cursor {
 public:
  BatchCursor(const Scope& scope, const DatasetPtr& input, Batching batching)
      : Cursor(scope), input_(input->Open(scope)), batching_(std::move(batching)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    size_t count = 0;
    for (; count < batching_.size; ++count) {
      if (count == rows_.size()) rows_.emplace_back();
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(rows_[count]));
      if (!found) break;
    }
    rows_.resize(count);
    if (count == 0 || (count < batching_.size && batching_.drops_remainder)) return false;
    Device& device = scope().pipeline->device();
    TF_ASSIGN_OR_RETURN(element, batching_.paddings.empty()
                                     ? Stack(device, rows_)
                                     : PadAndStack(device, rows_, batching_.paddings));
    for (Element& row : rows_) row.clear();
    return true;
  }

  const CursorPtr input_;
  const Batching batching_;
  std::vector<Element> rows_;  // Kept between batches, for their memory.
};

absl::Status SetBatches(KernelContext& ctx, const DatasetPtr& input,
                        std::vector<Padding> paddings) {
  TF_ASSIGN_OR_RETURN(const int64_t size, PositiveInput(ctx, "batch_size"));
  const bool drops_remainder = ctx.node().op().inputs.back().name == "drop_remainder" &&
                               NamedInput(ctx, "drop_remainder").scalar<bool>();
  const int64_t rows = input->cardinality();
  const int64_t count = rows < 0 ? rows : rows / size + (rows % size > 0 && !drops_remainder);
  const Traits traits = input->traits().Then(count, static_cast<double>(size));
  const Batching batching = {size, drops_remainder, std::move(paddings)};
  return SetDataset(ctx, MakeDataset<BatchCursor>(traits, input, batching));
}

absl::Status BatchDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  return SetBatchDataset(ctx, input);
}
REGISTER_KERNEL("BatchDataset", kCpu, BatchDataset);
REGISTER_KERNEL("BatchDatasetV2", kCpu, BatchDataset);

absl::Status PaddedBatchDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  TF_ASSIGN_OR_RETURN(const Element shapes, RetainInputs(ctx, "padded_shapes"));
  TF_ASSIGN_OR_RETURN(const Element values, RetainInputs(ctx, "padding_values"));
  if (shapes.size() != values.size()) {
    return errors::InvalidArgument("There are ", shapes.size(), " padded shapes, but ",
                                   values.size(), " padding values");
  }
  std::vector<Padding> paddings;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const Dims sizes = shapes[i].ToInts();
    if (std::any_of(sizes.begin(), sizes.end(), [](int64_t size) { return size < kUnknownDim; })) {
      return errors::InvalidArgument("padded_shapes[", i, "] has a size below -1");
    }
    if (values[i].rank() != 0) {
      return errors::InvalidArgument("padding_values[", i, "] must be a scalar, but has shape ",
                                     values[i].shape());
    }
    paddings.push_back({sizes, values[i]});
  }
  return SetBatches(ctx, input, std::move(paddings));
}
REGISTER_KERNEL("PaddedBatchDataset", kCpu, PaddedBatchDataset);
REGISTER_KERNEL("PaddedBatchDatasetV2", kCpu, PaddedBatchDataset);

class UnbatchCursor final : public Cursor {
 public:
  UnbatchCursor(const Scope& scope, const DatasetPtr& input)
      : Cursor(scope), input_(input->Open(scope)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    while (row_ == num_rows_) {
      TF_ASSIGN_OR_RETURN(const bool found, input_->Next(batch_));
      if (!found) return false;
      TF_ASSIGN_OR_RETURN(num_rows_, CountRows());
      row_ = 0;
    }
    element.reserve(batch_.size());
    for (const Tensor& component : batch_) {
      const Shape shape = component.shape().DropFront(1);
      element.push_back(component.View(row_ * shape.num_elements(), shape));
    }
    ++row_;
    return true;
  }

  absl::StatusOr<int64_t> CountRows() const {
    for (const Tensor& component : batch_) {
      if (component.rank() == 0) return errors::InvalidArgument("A scalar cannot be unbatched");
      if (component.dim(0) == batch_[0].dim(0)) continue;
      return errors::InvalidArgument(
          "Input element must have the same batch size in each component, but has ",
          batch_[0].dim(0), " and ", component.dim(0));
    }
    return batch_.empty() ? 0 : batch_[0].dim(0);
  }

  const CursorPtr input_;
  Element batch_;
  int64_t row_ = 0;
  int64_t num_rows_ = 0;
};

absl::Status UnbatchDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  const Traits traits = input->traits().Then(kUnknownCardinality);
  return SetDataset(ctx, MakeDataset<UnbatchCursor>(traits, input));
}
REGISTER_KERNEL("ExperimentalUnbatchDataset", kCpu, UnbatchDataset);

}  // namespace

absl::StatusOr<Element> Stack(Device& device, std::vector<Element>& elements) {
  TF_RETURN_IF_ERROR(CheckComponents(elements, elements[0]));
  Element batch(elements[0].size());
  for (size_t i = 0; i < batch.size(); ++i) {
    TF_ASSIGN_OR_RETURN(batch[i], StackComponent(device, elements, i));
  }
  return batch;
}

absl::Status SetBatchDataset(KernelContext& ctx, const DatasetPtr& input) {
  return SetBatches(ctx, input, {});
}

}  // namespace headrace::data

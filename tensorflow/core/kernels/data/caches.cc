// Datasets that keep their first whole pass. docs/internals/formats.md describes a cache file.
#include "tensorflow/core/kernels/data/dataset.h"
#include "tensorflow/core/lib/io/record_reader.h"
#include "tensorflow/core/lib/io/record_writer.h"
#include "tensorflow/core/util/wire_format.h"

namespace headrace::data {
namespace {

class MemoryCache {
 public:
  DatasetPtr Get() {
    const std::lock_guard lock(mutex_);
    return contents_;
  }
  void Offer(std::vector<Element> elements) {
    const std::lock_guard lock(mutex_);
    if (contents_ != nullptr) return;
    contents_ = MakeListDataset(std::make_shared<std::vector<Element>>(std::move(elements)));
  }

 private:
  std::mutex mutex_;
  DatasetPtr contents_;  // Null until a pass has ended.
};

class MemoryFillingCursor final : public Cursor {
 public:
  MemoryFillingCursor(const Scope& scope, const DatasetPtr& input,
                      std::shared_ptr<MemoryCache> cache)
      : Cursor(scope), input_(input->Open(scope)), cache_(std::move(cache)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
    found ? elements_.push_back(element) : cache_->Offer(std::move(elements_));
    return found;
  }

  const CursorPtr input_;
  const std::shared_ptr<MemoryCache> cache_;
  std::vector<Element> elements_;
};

// Reads the file if it exists. If not, writes it under another name until the input ends.
class FileCacheCursor final : public Cursor {
 public:
  FileCacheCursor(const Scope& scope, DatasetPtr source, std::string path)
      : Cursor(scope), source_(std::move(source)), path_(std::move(path)) {}

 private:
  absl::StatusOr<bool> Advance(Element& element) override {
    if (has_failed_) return false;
    if (reader_ == nullptr && writer_ == nullptr) TF_RETURN_IF_ERROR(Check(Begin()));
    if (reader_ != nullptr) {
      absl::StatusOr<bool> found = ReadElement(element);
      TF_RETURN_IF_ERROR(Check(found.status()));
      return found;
    }
    TF_ASSIGN_OR_RETURN(const bool found, input_->Next(element));
    TF_RETURN_IF_ERROR(Check(found ? WriteElement(element) : writer_->Close()));
    return found;
  }

  // A failure of the file ends the pass, so that no cache is left with a gap.
  absl::Status Check(absl::Status status) {
    has_failed_ = !status.ok();
    return status;
  }

  absl::Status Begin() {
    if (files::Exists(path_)) {
      TF_ASSIGN_OR_RETURN(reader_, io::RecordReader::Open(path_));
      return absl::OkStatus();
    }
    TF_ASSIGN_OR_RETURN(std::unique_ptr<WritableFile> file, files::OpenForAtomicWriting(path_));
    input_ = source_->Open(scope());
    writer_ = std::make_unique<io::RecordWriter>(std::move(file));
    return absl::OkStatus();
  }

  absl::Status Write(const AttrValue& value) {
    TF_ASSIGN_OR_RETURN(const std::string bytes, Serialize(value));
    return writer_->Write(bytes);
  }

  absl::Status WriteElement(const Element& element) {
    TF_RETURN_IF_ERROR(Write(static_cast<int64_t>(element.size())));
    for (const Tensor& tensor : element) {
      if (tensor.dtype() != DataType::kVariant) {
        TF_RETURN_IF_ERROR(Write(tensor));
        continue;
      }
      TF_RETURN_IF_ERROR(Write(PartialShape(tensor.shape())));
      for (const Variant& item : tensor.flat<Variant>()) {
        const auto* part = std::any_cast<Tensor>(&item);
        if (part == nullptr) return errors::Unimplemented("A file cannot cache nested datasets");
        TF_RETURN_IF_ERROR(Write(*part));
      }
    }
    return absl::OkStatus();
  }

  absl::Status Damaged() const { return errors::DataLoss(path_, " is not a whole dataset cache"); }

  // At the end of the file, it has no value.
  absl::StatusOr<AttrValue> Read() {
    std::string_view bytes;
    TF_ASSIGN_OR_RETURN(const bool found, reader_->Next(&bytes));
    if (!found) return AttrValue();
    absl::StatusOr<AttrValue> value = ParseAttrValueProto(bytes);
    return value.ok() && value->has_value() ? value : Damaged();
  }

  absl::StatusOr<Tensor> ReadTensor() {
    TF_ASSIGN_OR_RETURN(const AttrValue value, Read());
    if (const auto* tensor = value.get_if<Tensor>()) return *tensor;
    const auto* shape = value.get_if<PartialShape>();
    if (shape == nullptr || !shape->IsFullyDefined() || !shape->NumElements().ok())
      return Damaged();
    std::vector<Variant> parts;
    while (parts.size() < shape->ToShape().num_elements()) {
      TF_ASSIGN_OR_RETURN(const AttrValue part, Read());
      if (part.get_if<Tensor>() == nullptr) return Damaged();
      parts.emplace_back(*part.get_if<Tensor>());
    }
    return Tensor::Vector(parts).Reshaped(shape->ToShape());
  }

  absl::StatusOr<bool> ReadElement(Element& element) {
    TF_ASSIGN_OR_RETURN(const AttrValue count, Read());
    if (!count.has_value()) return false;
    if (count.get_if<int64_t>() == nullptr) return Damaged();
    while (element.size() < *count.get_if<int64_t>()) {
      TF_ASSIGN_OR_RETURN(element.emplace_back(), ReadTensor());
    }
    return true;
  }

  const DatasetPtr source_;
  const std::string path_;
  CursorPtr input_;
  std::unique_ptr<io::RecordWriter> writer_;
  std::unique_ptr<io::RecordReader> reader_;
  bool has_failed_ = false;
};

absl::Status CacheDataset(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr input, AsDataset(ctx.input(0)));
  const auto& prefix = NamedInput(ctx, "filename").scalar<std::string>();
  if (!prefix.empty()) {
    const Traits traits = input->traits().Then(input->cardinality());
    return SetDataset(ctx, MakeDataset<FileCacheCursor>(traits, input, prefix + ".elements"));
  }
  const auto open = [input, cache = std::make_shared<MemoryCache>()](const Scope& scope) {
    const DatasetPtr contents = cache->Get();
    return contents != nullptr ? contents->Open(scope)
                               : std::make_unique<MemoryFillingCursor>(scope, input, cache);
  };
  return SetDataset(ctx,
                    std::make_shared<Dataset>(input->traits().Then(input->cardinality(), 1), open));
}
REGISTER_KERNEL("CacheDataset", kCpu, CacheDataset);

}  // namespace
}  // namespace headrace::data

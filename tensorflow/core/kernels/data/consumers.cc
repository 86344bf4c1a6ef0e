// Ops that go through a whole dataset within one step.
#include "tensorflow/core/kernels/data/dataset.h"
#include "tensorflow/core/lib/io/record_writer.h"
#include "tensorflow/core/platform/files/interruption.h"

namespace headrace::data {
namespace {

using Consumer = absl::Status (*)(KernelContext& ctx, const Scope& scope, Cursor& cursor);

// Reads the dataset that is input 0, on a thread of its own.
template <Consumer kConsume>
class ConsumerKernel final : public AsyncKernel {
 public:
  void ComputeAsync(KernelContext& ctx, Done done) override {
    StartThread([&ctx, done = std::move(done)] {
      absl::Status status;
      try {
        status = Consume(ctx);
      } catch (const std::exception&) {
        status = errors::FromCurrentException();
      }
      done(status);
    }).detach();
  }

 private:
  static absl::Status Consume(KernelContext& ctx) {
    TF_ASSIGN_OR_RETURN(const DatasetPtr dataset, AsDataset(ctx.input(0)));
    Pipeline pipeline(ctx);
    const OnCancel link(ctx.step().cancellation(), [&](const absl::Status& reason) {
      pipeline.cancellation().Cancel(reason);
    });
    const files::Interruption interruption(pipeline.cancellation());
    const Scope scope = {&pipeline, &pipeline.cancellation()};
    return kConsume(ctx, scope, *dataset->Open(scope));
  }
};

absl::Status TakeSingleElement(KernelContext& ctx, const Scope& /*scope*/, Cursor& cursor) {
  Element element;
  Element another;
  TF_ASSIGN_OR_RETURN(const bool has_one, cursor.Next(element));
  if (!has_one) return errors::InvalidArgument("Dataset was empty.");
  TF_ASSIGN_OR_RETURN(const bool has_more, cursor.Next(another));
  if (has_more) return errors::InvalidArgument("Dataset had more than one element.");
  return SetElement(ctx, std::move(element));
}
REGISTER_KERNEL("DatasetToSingleElement", kCpu, MakeKernel<ConsumerKernel<TakeSingleElement>>);

absl::Status Reduce(KernelContext& ctx, const Scope& scope, Cursor& cursor) {
  TF_ASSIGN_OR_RETURN(const ClosurePtr closure, ReadClosure(ctx, "f", "other_arguments"));
  TF_ASSIGN_OR_RETURN(Element state, RetainInputs(ctx, "initial_state"));
  const BoundFunction function(scope, closure);
  for (Element element;;) {
    TF_ASSIGN_OR_RETURN(const bool found, cursor.Next(element));
    if (!found) return SetElement(ctx, std::move(state));
    std::move(element.begin(), element.end(), std::back_inserter(state));
    TF_ASSIGN_OR_RETURN(state, function(std::move(state)));
  }
}
REGISTER_KERNEL("ReduceDataset", kCpu, MakeKernel<ConsumerKernel<Reduce>>);

absl::Status WriteRecords(KernelContext& ctx, const Scope& /*scope*/, Cursor& cursor) {
  TF_ASSIGN_OR_RETURN(
      const io::Compression compression,
      io::ParseCompression(NamedInput(ctx, "compression_type").scalar<std::string>()));
  TF_ASSIGN_OR_RETURN(
      std::unique_ptr<WritableFile> file,
      files::OpenForAtomicWriting(NamedInput(ctx, "filename").scalar<std::string>()));
  TF_ASSIGN_OR_RETURN(file, io::Compressing(std::move(file), compression));
  io::RecordWriter writer(std::move(file));
  for (Element element;;) {
    TF_ASSIGN_OR_RETURN(const bool found, cursor.Next(element));
    if (!found) return writer.Close();
    TF_RETURN_IF_ERROR(CheckScalar(element, DataType::kString, "A record"));
    TF_RETURN_IF_ERROR(writer.Write(element[0].scalar<std::string>()));
  }
}
REGISTER_KERNEL("ExperimentalDatasetToTFRecord", kCpu, MakeKernel<ConsumerKernel<WriteRecords>>);

absl::Status DatasetCardinality(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const DatasetPtr dataset, AsDataset(ctx.input(0)));
  ctx.SetOutput(0, Tensor::Scalar(dataset->cardinality()));
  return absl::OkStatus();
}
REGISTER_KERNEL("ExperimentalDatasetCardinality", kCpu, DatasetCardinality);

}  // namespace
}  // namespace headrace::data

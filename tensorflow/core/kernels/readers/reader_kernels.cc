// The ops on readers.

#include "tensorflow/core/kernels/readers/queue_reader.h"
#include "tensorflow/core/kernels/resources/handles.h"
#include "tensorflow/core/lib/io/coding.h"

namespace headrace {
namespace {

class ReaderKernel final : public HandleKernel {
 public:
  absl::Status Init(const NodeInfo& node, Device& device) override {
    TF_ASSIGN_OR_RETURN(format_, RecordFormat::Of(node));
    return HandleKernel::Init(node, device);
  }

 private:
  absl::StatusOr<std::shared_ptr<Resource>> Make(KernelContext&) override {
    return std::make_shared<QueueReader>(format_);
  }

  absl::Status Attach(KernelContext&, const std::shared_ptr<Resource>& resource) override {
    const auto* reader = dynamic_cast<QueueReader*>(resource.get());
    const bool suits = reader != nullptr && reader->format().kind == format_.kind;
    return suits ? absl::OkStatus() : SharedWithAnother(format_.kind);
  }

  RecordFormat format_;
};
REGISTER_HANDLE_KERNELS("FixedLengthRecordReader", MakeKernel<ReaderKernel>);
REGISTER_HANDLE_KERNELS("IdentityReader", MakeKernel<ReaderKernel>);
REGISTER_HANDLE_KERNELS("TFRecordReader", MakeKernel<ReaderKernel>);
REGISTER_HANDLE_KERNELS("TextLineReader", MakeKernel<ReaderKernel>);
REGISTER_HANDLE_KERNELS("WholeFileReader", MakeKernel<ReaderKernel>);

absl::Status StartRead(KernelContext& ctx, const AsyncKernel::Done& done) {
  TF_ASSIGN_OR_RETURN(const auto reader, FollowHandle<QueueReader>(ctx, 0));
  TF_ASSIGN_OR_RETURN(const auto paths, FollowHandle<Queue>(ctx, 1));
  if (paths->spec().dtypes != DataTypes{DataType::kString}) {
    return errors::InvalidArgument("A reader needs a queue of single strings, not a ",
                                   paths->spec().ToString());
  }
  std::optional<int64_t> count;
  if (ctx.num_inputs() > 2) count = ctx.input(2).IntAt(0);
  if (count.value_or(1) < 1) return errors::InvalidArgument("num_records = ", *count, " is < 1");
  reader->Read(ctx, paths, count, done);
  return absl::OkStatus();
}
REGISTER_HANDLE_KERNELS("ReaderRead", MakeKernel<StartsKernel<StartRead>>);
REGISTER_HANDLE_KERNELS("ReaderReadUpTo", MakeKernel<StartsKernel<StartRead>>);

template <int64_t ReaderProgress::* kCount>
absl::Status ReaderCount(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto reader, FollowHandle<QueueReader>(ctx));
  ctx.SetOutput(0, Tensor::Scalar(reader->Progress().*kCount));
  return absl::OkStatus();
}
REGISTER_HANDLE_KERNELS("ReaderNumRecordsProduced", ReaderCount<&ReaderProgress::records>);
REGISTER_HANDLE_KERNELS("ReaderNumWorkUnitsCompleted",
                        ReaderCount<&ReaderProgress::files_finished>);

absl::Status ResetReader(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto reader, FollowHandle<QueueReader>(ctx));
  reader->Restore({});
  return absl::OkStatus();
}
REGISTER_HANDLE_KERNELS("ReaderReset", ResetReader);

// A state is a protocol buffer: these counts under their tags, and then the path.
constexpr std::pair<char, int64_t ReaderProgress::*> kStateCounts[] = {
    {'\x08', &ReaderProgress::files_started},
    {'\x10', &ReaderProgress::files_finished},
    {'\x18', &ReaderProgress::records}};
constexpr char kStatePathTag = '\x22';

absl::StatusOr<std::shared_ptr<QueueReader>> SerializableReader(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(auto reader, FollowHandle<QueueReader>(ctx));
  if (reader->format().has_one_record_per_file) return reader;
  return errors::Unimplemented("The state of a ", reader->format().kind, " cannot be serialized");
}

absl::Status SerializeReader(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto reader, SerializableReader(ctx));
  const ReaderProgress progress = reader->Progress();
  std::string state;
  const auto append = [&](char tag, uint64_t number) {
    if (number != 0) io::AppendVarint(state += tag, number);
  };
  for (const auto& [tag, count] : kStateCounts) append(tag, progress.*count);
  append(kStatePathTag, progress.path.size());
  ctx.SetOutput(0, Tensor::Scalar(state + progress.path));
  return absl::OkStatus();
}
REGISTER_HANDLE_KERNELS("ReaderSerializeState", SerializeReader);

absl::Status RestoreReader(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto reader, SerializableReader(ctx));
  std::string_view state = ctx.input(1).scalar<std::string>();
  bool is_valid = true;
  const auto consume = [&](char tag) {
    uint64_t number = 0;
    if (!state.empty() && state.front() == tag) {
      state.remove_prefix(1);
      is_valid &= io::ConsumeVarint(state, number) && number >> 62 == 0;
    }
    return number;
  };
  ReaderProgress progress;
  for (const auto& [tag, count] : kStateCounts)
    progress.*count = static_cast<int64_t>(consume(tag));
  const uint64_t path_size = consume(kStatePathTag);
  if (!is_valid || path_size != state.size() || progress.files_finished > progress.files_started) {
    return errors::InvalidArgument("Could not parse state for ", reader->format().kind);
  }
  progress.path = state;
  reader->Restore(std::move(progress));
  return absl::OkStatus();
}
REGISTER_HANDLE_KERNELS("ReaderRestoreState", RestoreReader);

}  // namespace
}  // namespace headrace

// Saving and restoring.

#include "tensorflow/core/kernels/files/file_kernel.h"
#include "tensorflow/core/platform/files/file_system.h"
#include "tensorflow/core/util/checkpoint/reader.h"
#include "tensorflow/core/util/checkpoint/writer.h"

namespace headrace {
namespace {

// The inputs are a path, names, perhaps slices, and the tensors.
absl::Status Save(KernelContext& ctx) {
  const int count = static_cast<int>(ctx.input(1).num_elements());
  const int first = ctx.num_inputs() - count;
  std::vector<checkpoint::Item> items;
  for (int i = 0; i < count; ++i) {
    const std::string_view text = first > 2 ? TextInput(ctx, 2, i) : std::string_view();
    TF_ASSIGN_OR_RETURN(auto spec, checkpoint::ParseSliceSpec(text));
    items.push_back({TextInput(ctx, 1, i), std::move(spec), ctx.input(first + i)});
  }
  if (ctx.node().op().name != "SaveV2") return checkpoint::WriteV1(TextInput(ctx, 0), items);
  return checkpoint::WriteV2(TextInput(ctx, 0), items, ctx.step().cancellation());
}
REGISTER_KERNEL("Save", kCpu, MakeKernel<FileKernel<Save>>);
REGISTER_KERNEL("SaveSlices", kCpu, MakeKernel<FileKernel<Save>>);
REGISTER_KERNEL("SaveV2", kCpu, MakeKernel<FileKernel<Save>>);

absl::Status Restore(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(const auto reader, checkpoint::Reader::Open(TextInput(ctx, 0)));
  // Mistakes are found before the slow part begins.
  for (int i = 0; i < ctx.num_outputs(); ++i) {
    TF_ASSIGN_OR_RETURN(const auto* const entry, reader->Find(TextInput(ctx, 1, i)));
    if (entry->dtype != ctx.output_type(i)) {
      return errors::InvalidArgument("tensor_name = ", TextInput(ctx, 1, i), "; expected dtype ",
                                     ctx.output_type(i), " does not equal original dtype ",
                                     entry->dtype);
    }
  }
  for (int i = 0; i < ctx.num_outputs(); ++i) {
    TF_RETURN_IF_ERROR(ctx.step().cancellation().reason());
    const std::string_view text = ctx.num_inputs() > 2 ? TextInput(ctx, 2, i) : std::string_view();
    TF_ASSIGN_OR_RETURN(const auto spec, checkpoint::ParseSliceSpec(text));
    TF_ASSIGN_OR_RETURN(Tensor value, reader->Read(TextInput(ctx, 1, i), spec));
    ctx.SetOutput(i, std::move(value));
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("Restore", kCpu, MakeKernel<FileKernel<Restore>>);
REGISTER_KERNEL("RestoreSlice", kCpu, MakeKernel<FileKernel<Restore>>);
REGISTER_KERNEL("RestoreV2", kCpu, MakeKernel<FileKernel<Restore>>);

absl::Status MergeCheckpoints(KernelContext& ctx) {
  const absl::Span<const std::string> prefixes = ctx.input(0).flat<std::string>();
  TF_RETURN_IF_ERROR(checkpoint::MergeV2(prefixes, TextInput(ctx, 1)));
  if (ctx.attr<bool>("delete_old_dirs")) {
    for (const std::string& prefix : prefixes) {
      files::DeleteDirectory(files::Dirname(prefix)).IgnoreError();  // It may hold other files.
    }
  }
  return absl::OkStatus();
}
REGISTER_KERNEL("MergeV2Checkpoints", kCpu, MakeKernel<FileKernel<MergeCheckpoints>>);

}  // namespace
}  // namespace headrace

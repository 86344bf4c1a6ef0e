// Reading, writing and naming whole files.

#include <algorithm>

#include "absl/strings/str_format.h"
#include "tensorflow/core/kernels/files/file_kernel.h"
#include "tensorflow/core/platform/files/file_system.h"

namespace headrace {
namespace {

absl::Status ReadFile(KernelContext& ctx) {
  TF_ASSIGN_OR_RETURN(std::string contents, files::ReadFile(TextInput(ctx, 0)));
  ctx.SetOutput(0, Tensor::Scalar(std::move(contents)));
  return absl::OkStatus();
}
REGISTER_KERNEL("ReadFile", kCpu, MakeKernel<FileKernel<ReadFile>>);

absl::Status WriteFile(KernelContext& ctx) {
  TF_RETURN_IF_ERROR(files::MakeDirectories(files::Dirname(TextInput(ctx, 0))));
  return files::WriteFile(TextInput(ctx, 0), TextInput(ctx, 1));
}
REGISTER_KERNEL("WriteFile", kCpu, MakeKernel<FileKernel<WriteFile>>);

absl::Status MatchingFiles(KernelContext& ctx) {
  std::vector<std::string> paths;
  for (const std::string& pattern : ctx.input(0).flat<std::string>()) {
    TF_ASSIGN_OR_RETURN(const std::vector<std::string> matches, files::Glob(pattern));
    paths.insert(paths.end(), matches.begin(), matches.end());
  }
  std::sort(paths.begin(), paths.end());
  ctx.SetOutput(0, Tensor::Vector(paths));
  return absl::OkStatus();
}
REGISTER_KERNEL("MatchingFiles", kCpu, MakeKernel<FileKernel<MatchingFiles>>);

absl::Status ShardedFilename(KernelContext& ctx) {
  ctx.SetOutput(0, Tensor::Scalar(absl::StrFormat("%s-%05d-of-%05d", TextInput(ctx, 0),
                                                  ctx.input(1).IntAt(0), ctx.input(2).IntAt(0))));
  return absl::OkStatus();
}
REGISTER_KERNEL("ShardedFilename", kCpu, ShardedFilename);

absl::Status ShardedFilespec(KernelContext& ctx) {
  ctx.SetOutput(0, Tensor::Scalar(absl::StrFormat("%s-%s-of-%05d", TextInput(ctx, 0), "?????",
                                                  ctx.input(1).IntAt(0))));
  return absl::OkStatus();
}
REGISTER_KERNEL("ShardedFilespec", kCpu, ShardedFilespec);

}  // namespace
}  // namespace headrace

#include "tensorflow/core/kernels/readers/queue_reader.h"

#include <algorithm>
#include <iterator>

#include "tensorflow/core/platform/files/interruption.h"

namespace headrace {

void QueueReader::Read(KernelContext& ctx, const std::shared_ptr<Queue>& paths,
                       std::optional<int64_t> count, const AsyncKernel::Done& done) {
  const auto self = std::static_pointer_cast<QueueReader>(shared_from_this());
  const auto needs_path = std::make_shared<bool>(false);
  const auto go_on = [self, &ctx, paths, count, done, needs_path](const absl::Status& status) {
    if (!*needs_path) return done(status);
    paths->Dequeue(ctx.step(), 1, false, [self, &ctx, paths, count, done](const auto& elements) {
      absl::Status taken = elements.status();
      self->Update([&] {
        self->is_awaiting_path_ = false;
        if (!taken.ok()) return;
        const Tensor& path = elements->front().components[0];
        if (path.num_elements() == 1) return self->StartFile(path.scalar<std::string>());
        taken = errors::InvalidArgument("Expected to dequeue one string, not shape ", path.shape());
      });
      taken.ok() ? self->Read(ctx, paths, count, done) : done(taken);
    });
  };
  const auto attempt = [this, &ctx, count, needs_path] { return TryRead(ctx, count, *needs_path); };
  Await(ctx.step().cancellation(), {Line::kConsumers, attempt, go_on});
}

Monitor::Outcome QueueReader::TryRead(KernelContext& ctx, std::optional<int64_t> count,
                                      bool& needs_path) {
  if (file_ != nullptr && file_->loaded.empty() && file_->end) {
    const absl::Status end = *file_->end;
    FinishFile();
    TF_RETURN_IF_ERROR(end);
  }
  if (file_ == nullptr) {
    if (is_awaiting_path_) return std::nullopt;
    needs_path = is_awaiting_path_ = true;
    return absl::OkStatus();
  }
  const int64_t missing = count.value_or(1) - static_cast<int64_t>(file_->loaded.size());
  if (missing <= 0 || file_->end) return Yield(ctx, count);
  if (!file_->is_loading) {
    const std::weak_ptr self = std::static_pointer_cast<QueueReader>(shared_from_this());
    TF_RETURN_IF_ERROR(RunOffPool([self, file = file_, missing] { Load(self, *file, missing); }));
    file_->is_loading = true;
  }
  return std::nullopt;
}

absl::Status QueueReader::Yield(KernelContext& ctx, std::optional<int64_t> count) {
  std::deque<KeyedRecord>& loaded = file_->loaded;
  const int64_t size = std::min(count.value_or(1), static_cast<int64_t>(loaded.size()));
  const Shape shape = count ? Shape{size} : Shape();
  TF_ASSIGN_OR_RETURN(Tensor* keys, ctx.AllocateOutput(0, shape));
  TF_ASSIGN_OR_RETURN(Tensor* values, ctx.AllocateOutput(1, shape));
  for (int64_t i = 0; i < size; ++i, loaded.pop_front()) {
    keys->mutable_data<std::string>()[i] = std::move(loaded.front().key);
    values->mutable_data<std::string>()[i] = std::move(loaded.front().value);
  }
  progress_.records += size;
  const bool saw_end = format_.has_one_record_per_file || size < count.value_or(1);
  if (saw_end && file_->end->ok()) FinishFile();
  return absl::OkStatus();
}

void QueueReader::StartFile(const std::string& path) {
  file_ = std::make_shared<OpenFile>();
  file_->format = format_;
  file_->path = progress_.path = path;
  ++progress_.files_started;
}

void QueueReader::FinishFile() {
  file_ = nullptr;
  ++progress_.files_finished;
}

void QueueReader::Load(const std::weak_ptr<QueueReader>& reader, OpenFile& file, int64_t at_least) {
  const files::Interruption interruption([&] {
    return reader.expired() ? errors::Cancelled("The reader is gone") : absl::OkStatus();
  });
  std::deque<KeyedRecord> records;
  const std::optional<absl::Status> end = ReadStretch(file, at_least, records);
  const std::shared_ptr<QueueReader> self = reader.lock();
  if (self == nullptr) return;
  self->Update([&] {
    if (file.loaded.empty()) file.loaded.swap(records);
    std::move(records.begin(), records.end(), std::back_inserter(file.loaded));
    file.end = end;
    file.is_loading = false;
  });
}

std::optional<absl::Status> QueueReader::ReadStretch(OpenFile& file, int64_t at_least,
                                                     std::deque<KeyedRecord>& records) try {
  constexpr size_t kStretchBytes = size_t{1} << 20;
  if (!file.cursor) {
    TF_ASSIGN_OR_RETURN(file.cursor, file.format.open(file.path));
  }
  for (size_t bytes = 0;
       bytes < kStretchBytes || static_cast<int64_t>(records.size()) < at_least;) {
    TF_ASSIGN_OR_RETURN(std::optional<KeyedRecord> record, file.cursor());
    if (!record) return absl::OkStatus();
    bytes += sizeof(KeyedRecord) + record->key.size() + record->value.size();
    records.push_back(*std::move(record));
    if (file.format.has_one_record_per_file) return absl::OkStatus();
  }
  return std::nullopt;
} catch (const std::exception&) {
  return errors::FromCurrentException();
}

ReaderProgress QueueReader::Progress() {
  ReaderProgress progress;
  Update([&] { progress = progress_; });
  return progress;
}

void QueueReader::Restore(ReaderProgress progress) {
  Update([&] {
    file_ = nullptr;
    if (progress.files_started > progress.files_finished) StartFile(progress.path);
    progress_ = std::move(progress);
  });
}

}  // namespace headrace

#include "tensorflow/compiler/region/fused_loop.h"

#include <algorithm>

#include "absl/numeric/bits.h"

namespace headrace {
namespace {

constexpr int64_t kTileElements = 8192;
constexpr int64_t kJoinedColumns = 256;

// These bound the rounding error of a sum, which goes on in double after a tile or a few.
constexpr int64_t kMostSummedRows = 64;
constexpr int64_t kMostSummedColumns = 2048;

constexpr int64_t kFloatsPerLine = 16;

constexpr int64_t CeilDivide(int64_t a, int64_t b) { return (a + b - 1) / b; }

int64_t NumTargets(const Access& access) {
  int64_t count = 1;
  for (const Access::Axis axis : access.axes) count *= axis.stride != 0 ? axis.size : 1;
  return count;
}

}  // namespace

absl::StatusOr<std::shared_ptr<Kernel>> FusedLoop::Make(Spec spec) {
  auto kernel = std::make_shared<FusedLoop>();
  SharedAxes axes;
  for (const Operand& operand : spec.operands) {
    if (!axes.Add(operand.access)) return errors::Internal("A loop's operands share no axes");
  }
  kernel->size_ = spec.size;
  kernel->sizes_ = axes.Sizes(spec.size);
  for (Operand& operand : spec.operands) {
    const Dims strides = axes.Strides(operand.access, spec.size);
    const int64_t element_size = SizeOf(operand.dtype);
    kernel->streams_.push_back({std::move(operand), strides, element_size});
  }
  kernel->JoinRows();
  kernel->ChooseTiles(static_cast<int64_t>(3 * spec.operands.size() + spec.code.code().size() / 2));
  kernel->PlanSums(spec.code);
  kernel->FindReusableInputs(spec.code);

  LaneLoopSpec loop = {spec.code.code(), {}, kernel->tile_columns_};
  for (const Stream& stream : kernel->streams_) {
    loop.operands.push_back({stream.element_size,
                             kernel->tile_rows_ > 1 ? stream.strides.end()[-2] : 0,
                             stream.strides.back() != 0});
  }
  // AVX-512 would mask all of so tiny a loop's stores, and the next load stalls on such a store.
  constexpr int64_t kTinyLoop = 8;
  const LaneTarget widest = spec.size <= kTinyLoop ? LaneTarget::kAvx2 : LaneTarget::kAvx512;
  const LaneTarget target = std::min(BestLaneTarget(), widest);
  TF_ASSIGN_OR_RETURN(kernel->loop_, LaneLoop::Compile(loop, target));
  loop.columns = kernel->columns() - (kernel->tiles_across_ - 1) * kernel->tile_columns_;
  TF_ASSIGN_OR_RETURN(kernel->last_loop_, loop.columns == kernel->tile_columns_
                                              ? kernel->loop_
                                              : LaneLoop::Compile(loop, target));
  return kernel;
}

// Short rows would waste lanes, and make each addition to a column's sum wait for the one before.
void FusedLoop::JoinRows() {
  const auto can_join = [&](const Stream& stream) {
    if (stream.strides[1] == 0) return stream.strides[0] == 0;
    return stream.strides[0] == columns() ||
           (stream.strides[0] == 0 && stream.element_size == sizeof(float));
  };
  constexpr int64_t kWorthJoining = 2048;
  if (size_ < kWorthJoining || sizes_.size() > 2 ||
      !std::all_of(streams_.begin(), streams_.end(), can_join))
    return;
  while (rows() % 2 == 0 && 2 * columns() <= kJoinedColumns) {
    sizes_ = {rows() / 2, columns() * 2};
    for (Stream& stream : streams_) stream.strides[0] *= 2;
    num_joined_ *= 2;
  }
}

bool FusedLoop::IsRepeated(const Stream& stream) const {
  return num_joined_ > 1 && stream.strides[0] == 0 && stream.strides[1] == 1;
}

void FusedLoop::ChooseTiles(int64_t work_per_element) {
  constexpr int64_t kWorkPerTask = 96 << 10;  // In ParallelFor's unit.
  constexpr int64_t kMostTasks = 32;
  constexpr int64_t kGrain = 64;
  int64_t tasks = std::min(size_ / CeilDivide(kWorkPerTask, work_per_element), kMostTasks);
  int64_t most_rows = rows();
  int64_t most_columns = columns();
  for (const Stream& stream : streams_) {
    if (stream.use != Use::kSum) continue;
    const int64_t terms = size_ / NumTargets(stream.access);
    if (stream.strides.back() == 0) most_columns = kMostSummedColumns;
    if (stream.strides.back() == 0 && terms == columns() && terms <= most_columns) continue;
    most_rows = kMostSummedRows;
    tasks = std::min(tasks, std::max<int64_t>(terms / num_joined_ / kMostSummedRows, 2));
  }
  // A power of two of equal tiles divides evenly among a power of two of tasks.
  tasks = static_cast<int64_t>(absl::bit_floor<uint64_t>(std::max<int64_t>(tasks, 1)));
  const int64_t matrices = size_ / rows() / columns();
  const auto wanted = static_cast<int64_t>(absl::bit_ceil<uint64_t>(
      std::max({CeilDivide(tasks, matrices), CeilDivide(rows() * columns(), kTileElements),
                CeilDivide(rows(), most_rows)})));
  tile_rows_ = CeilDivide(rows(), wanted);
  tiles_down_ = CeilDivide(rows(), tile_rows_);
  const int64_t across = std::max(wanted / rows(), CeilDivide(columns(), most_columns));
  tile_columns_ = std::min(columns(), CeilDivide(CeilDivide(columns(), across), kGrain) * kGrain);
  tiles_across_ = CeilDivide(columns(), tile_columns_);
  num_tiles_ = matrices * tiles_down_ * tiles_across_;
  num_tasks_ = std::min(tasks, num_tiles_);
}

void FusedLoop::PlanSums(LaneBuilder& code) {
  for (int i = 0; i < streams_.size(); ++i) {
    Stream& stream = streams_[i];
    if (stream.use != Use::kSum) continue;
    if (stream.strides.back() == 0) {
      code.AddNumbered(LaneOp::kSumRow, i, stream.term);
    } else {
      const LaneValue sum = code.Add(LaneOp::kAdd, stream.term, code.AddNumbered(LaneOp::kLoad, i));
      code.AddNumbered(LaneOp::kStore, i, sum);
    }
    const int64_t count = NumTargets(stream.access) * (IsRepeated(stream) ? num_joined_ : 1);
    if (stream.strides.back() == 0 && count * tile_columns_ == size_)
      continue;  // One for each row.
    stream.shared_size = count;
    stream.shared_at = num_shared_sums_;
    num_shared_sums_ += CeilDivide(count, kFloatsPerLine) * kFloatsPerLine;
  }
}

void FusedLoop::FindReusableInputs(const LaneBuilder& code) {
  std::vector<int> loaded;  // Operands that are a whole input, and the only reading of it.
  for (const LaneInstruction& instruction : code.code()) {
    if (instruction.op != LaneOp::kLoad && instruction.op != LaneOp::kStore) continue;
    Stream& stream = streams_[instruction.number];
    const auto reads_too = [&](const Stream& other) {
      return other.use == Use::kLoad && other.port == stream.port;
    };
    if (stream.use == Use::kLoad && stream.port != kNoPort &&
        stream.access == Access::Dense(size_) &&
        std::count_if(streams_.begin(), streams_.end(), reads_too) == 1) {
      loaded.push_back(static_cast<int>(instruction.number));
    }
    for (const int operand : loaded) {
      if (stream.use == Use::kStore && streams_[operand].element_size == stream.element_size) {
        stream.reusable_inputs.push_back(streams_[operand].port);
      }
    }
  }
}

absl::StatusOr<Tensor*> FusedLoop::OutputFor(KernelContext& ctx, const Stream& stream) const {
  TF_ASSIGN_OR_RETURN(const Shape* shape, ctx.OutputShape(stream.port));
  Tensor& output = ctx.output_value(stream.port).tensor;
  for (const int port : stream.reusable_inputs) {
    const Tensor& input = ctx.input(port);
    if (input.num_elements() == size_ && input.is_exclusive()) {
      return &(output = input.Reinterpreted(stream.dtype, *shape));
    }
  }
  TF_ASSIGN_OR_RETURN(output, ctx.AllocateTemp(stream.dtype, *shape));
  return &output;
}

absl::Status FusedLoop::Compute(KernelContext& ctx) {
  Pointers bases;
  absl::InlinedVector<float, 4 * kJoinedColumns> repeated;
  for (const Stream& stream : streams_) {
    const Tensor* tensor = &stream.constant;
    if (stream.use != Use::kLoad) {
      TF_ASSIGN_OR_RETURN(tensor, OutputFor(ctx, stream));
    } else if (stream.port != kNoPort) {
      tensor = &ctx.input(stream.port);
    }
    bases.push_back(const_cast<std::byte*>(tensor->bytes()) +
                    stream.access.offset * stream.element_size);
  }
  if (num_joined_ > 1) {
    repeated.reserve(std::count_if(streams_.begin(), streams_.end(),
                                   [&](const Stream& stream) { return IsRepeated(stream); }) *
                     columns());
    for (size_t i = 0; i < streams_.size(); ++i) {
      if (streams_[i].use != Use::kLoad || !IsRepeated(streams_[i])) continue;
      const auto* row = reinterpret_cast<const float*>(bases[i]);
      bases[i] = reinterpret_cast<std::byte*>(repeated.end());
      for (int64_t k = 0; k < num_joined_; ++k)
        repeated.insert(repeated.end(), row, row + columns() / num_joined_);
    }
  }
  if (num_shared_sums_ > 0) return RunWithSharedSums(ctx, bases);
  const auto run_task = [&](int64_t task) {
    const int64_t end = FirstTileOf(task + 1);
    for (int64_t tile = FirstTileOf(task); tile < end; ++tile) RunTile(tile, bases, nullptr);
  };
  num_tiles_ == 1 ? RunTile(0, bases, nullptr) : ctx.device().pool().ForEach(num_tasks_, run_task);
  return absl::OkStatus();
}

void FusedLoop::RunTile(int64_t tile, const Pointers& bases, float* partial_sums) const {
  const auto rank = static_cast<int>(sizes_.size());
  Dims corner(rank);
  if (tile > 0) {
    corner[rank - 1] = tile % tiles_across_ * tile_columns_;
    corner[rank - 2] = (tile /= tiles_across_) % tiles_down_ * tile_rows_;
    tile /= tiles_down_;
    for (int axis = rank - 3; axis >= 0; tile /= sizes_[axis--]) corner[axis] = tile % sizes_[axis];
  }
  const int64_t height = std::min(tile_rows_, rows() - corner[rank - 2]);
  absl::InlinedVector<void*, 32> operands(streams_.size());
  for (size_t i = 0; i < streams_.size(); ++i) {
    const Stream& stream = streams_[i];
    int64_t at = 0;
    for (int axis = 0; axis < rank; ++axis) at += corner[axis] * stream.strides[axis];
    if (stream.shared_size > 0) {
      operands[i] = partial_sums + stream.shared_at + at;
    } else {
      operands[i] = bases[i] + at * stream.element_size;
      if (stream.use == Use::kSum) std::fill_n(static_cast<float*>(operands[i]), height, 0.0F);
    }
  }
  const bool is_last = corner[rank - 1] + tile_columns_ >= columns();
  (is_last ? last_loop_ : loop_)->Run(operands.data(), height);
}

// Each task sums in float for a while, and then adds that to its own sums in double.
absl::Status FusedLoop::RunWithSharedSums(KernelContext& ctx, const Pointers& bases) const {
  constexpr int64_t kElementsPerFlushed = 16;
  const int64_t n = num_shared_sums_;
  TF_ASSIGN_OR_RETURN(Tensor narrow, ctx.AllocateTemp(DataType::kFloat, {num_tasks_, n}));
  TF_ASSIGN_OR_RETURN(Tensor wide, ctx.AllocateTemp(DataType::kDouble, {num_tasks_, n}));
  const int64_t batch = std::max(kMostSummedRows / tile_rows_,
                                 CeilDivide(kElementsPerFlushed * n, tile_rows_ * tile_columns_));
  ctx.device().pool().ForEach(num_tasks_, [&](int64_t task) {
    float* __restrict partial = narrow.mutable_data<float>() + task * n;
    double* __restrict total = wide.mutable_data<double>() + task * n;
    std::fill_n(total, n, 0.0);
    const int64_t end = FirstTileOf(task + 1);
    for (int64_t tile = FirstTileOf(task); tile < end;) {
      std::fill_n(partial, n, 0.0F);
      for (const int64_t stop = std::min(tile + batch, end); tile < stop; ++tile) {
        RunTile(tile, bases, partial);
      }
      for (int64_t i = 0; i < n; ++i) total[i] += partial[i];
    }
  });
  double* total = wide.mutable_data<double>();
  for (int64_t task = 1; task < num_tasks_; ++task) {
    for (int64_t i = 0; i < n; ++i) total[i] += total[task * n + i];
  }
  for (size_t i = 0; i < streams_.size(); ++i) {
    if (streams_[i].shared_size == 0) continue;
    double* sums = total + streams_[i].shared_at;
    const int64_t count = NumTargets(streams_[i].access);
    for (int64_t j = streams_[i].shared_size - 1; j >= count; --j) sums[j - count] += sums[j];
    std::copy_n(sums, count, reinterpret_cast<float*>(bases[i]));
  }
  return absl::OkStatus();
}

bool FusedLoop::IsOneCall() const {
  const auto is_sum = [](const Stream& stream) { return stream.use == Use::kSum; };
  return num_tiles_ <= 1 && num_joined_ <= 1 &&
         std::none_of(streams_.begin(), streams_.end(), is_sum);
}

FusedLoop::Call FusedLoop::AsCall(absl::Span<std::byte* const> inputs,
                                  absl::Span<std::byte* const> outputs) const {
  Call call = {loop_->entry(), loop_.get(), rows(), {}};
  for (const Stream& stream : streams_) {
    std::byte* base = stream.port == kNoPort
                          ? const_cast<std::byte*>(stream.constant.bytes())
                          : (stream.use == Use::kLoad ? inputs : outputs)[stream.port];
    call.operands.push_back(base + stream.access.offset * stream.element_size);
  }
  return call;
}

}  // namespace headrace

#include "tensorflow/core/kernels/gpu/loop.h"

#include <algorithm>
#include <deque>

#include "absl/base/casts.h"

namespace headrace::gpu {
namespace {

// A smaller loop takes as long as its launch does, so one form of its code serves all its shapes.
constexpr int64_t kSmallLoop = 1 << 14;
constexpr int kSmallLoopRank = 4;
constexpr int64_t kVectorBytes = 16;
constexpr int64_t kMostLanes = 8;

}  // namespace

// Decides how threads share a loop out, and launches them.
class Loop::Plan {
 public:
  explicit Plan(const Loop& loop)
      : operands_(loop.operands_), terms_(loop.terms_), adds_up_parts_(terms_ >= 0) {
    const auto total = std::find_if(operands_.begin(), operands_.end(), IsTotal);
    total_ = total == operands_.end() ? nullptr : &*total;
    MergeAxes(loop.sizes_);
    if (!adds_up_parts_) terms_ = CountOf(reduced_);
  }

  absl::Status Run(const KernelContext& ctx, std::string_view header, std::string_view body) {
    if (CountOf(kept_) == 0) return absl::OkStatus();
    const bool is_small = CountOf(kept_) * CountOf(reduced_) < kSmallLoop;
    const AxisList whole_kept = total_ != nullptr ? kept_ : AxisList();
    if (!is_small) Vectorize();
    const size_t least_rank = !is_small ? 1 : total_ ? kSmallLoopRank / 2 : kSmallLoopRank;
    Pad(kept_, least_rank);
    if (total_ != nullptr) Pad(reduced_, least_rank);

    Arguments arguments;
    arguments.AddAxes(SizesOf(kept_));
    se::LaunchShape grid = {BlocksFor(CountOf(kept_), kThreads), 1, kThreads};
    if (total_ != nullptr) {
      const Teams teams = ChooseTeams();
      arguments.AddAxes(SizesOf(reduced_)).Add(teams);
      grid.blocks_x = BlocksFor(CountOf(kept_), kThreads / teams.size);
      grid.blocks_y = ChooseParts(teams, grid.blocks_x);
    }
    std::vector<Tensor> parts(total_ != nullptr ? operands_.size() : 0);
    for (size_t i = 0; i < operands_.size(); ++i) {
      AddOperand(i, arguments);
      if (!IsTotal(operands_[i])) continue;
      if (grid.blocks_y > 1) {
        const Shape shape = {grid.blocks_y, CountOf(whole_kept), operands_[i].element_size};
        TF_ASSIGN_OR_RETURN(parts[i], ctx.AllocateTemp(DataType::kUint8, shape));
      }
      arguments.AddOutput(parts[i]).Add(terms_);
    }
    const auto source = [&] { return Source(header, body); };
    TF_RETURN_IF_ERROR(Launch(ctx, Key(header, body), source, grid, arguments));
    return grid.blocks_y > 1 ? AddUpParts(ctx, whole_kept, parts) : absl::OkStatus();
  }

 private:
  using ByOperand = absl::InlinedVector<int64_t, 12>;
  struct Axis {
    int64_t size;
    ByOperand strides;
  };
  using AxisList = absl::InlinedVector<Axis, kSmallLoopRank>;

  static bool IsTotal(const Operand& operand) { return operand.role == Role::kTotal; }

  static Dims SizesOf(const AxisList& axes) {
    Dims sizes;
    for (const Axis& axis : axes) sizes.push_back(axis.size);
    return sizes;
  }
  static int64_t CountOf(const AxisList& axes) {
    int64_t count = 1;
    for (const Axis& axis : axes) count *= axis.size;
    return count;
  }

  void MergeAxes(const Dims& sizes) {
    for (size_t i = 0; i < sizes.size(); ++i) {
      if (sizes[i] == 1) continue;
      Axis axis = {sizes[i], {}};
      for (const Operand& operand : operands_) {
        axis.strides.push_back(operand.strides.empty() ? 0 : operand.strides[i]);
      }
      lanes_are_reduced_ = total_ != nullptr && total_->strides[i] == 0;
      AxisList& axes = lanes_are_reduced_ ? reduced_ : kept_;
      const auto continues = [&](int64_t outer, int64_t inner) {
        return outer == inner * sizes[i];
      };
      if (!axes.empty() && std::equal(axes.back().strides.begin(), axes.back().strides.end(),
                                      axis.strides.begin(), continues)) {
        axis.size *= axes.back().size;
        axes.pop_back();
      }
      axes.push_back(std::move(axis));
    }
  }

  void Pad(AxisList& axes, size_t rank) const {
    if (axes.size() >= rank) return;
    axes.insert(axes.begin(), rank - axes.size(), {1, ByOperand(operands_.size(), 0)});
  }

  // Whether a thread can take `width` neighbours along `lanes` with one load or store.
  bool Allows(size_t i, const Axis& lanes, int64_t width) const {
    const Operand& operand = operands_[i];
    if (operand.role == Role::kAddress) return false;  // Its accesses would not be coalesced.
    if (operand.role == Role::kCount || lanes.strides[i] == 0) return true;
    if (lanes.strides[i] != 1) return false;
    if (IsTotal(operand)) return true;
    const int64_t bytes = width * operand.element_size;
    const auto keeps_alignment = [&](const Axis& axis) {
      return &axis == &lanes || axis.strides[i] % width == 0;
    };
    return bytes <= kVectorBytes && operand.word % bytes == 0 &&
           std::all_of(kept_.begin(), kept_.end(), keeps_alignment) &&
           std::all_of(reduced_.begin(), reduced_.end(), keeps_alignment);
  }

  void Vectorize() {
    Axis& lanes = (lanes_are_reduced_ ? reduced_ : kept_).back();
    for (width_ = kMostLanes; width_ > 1; width_ /= 2) {
      bool is_allowed = lanes.size % width_ == 0;
      for (size_t i = 0; i < operands_.size(); ++i) is_allowed &= Allows(i, lanes, width_);
      if (is_allowed) break;
    }
    lane_steps_ = lanes.strides;
    lanes.size /= width_;
    for (int64_t& stride : lanes.strides) stride *= width_;
  }

  Teams ChooseTeams() const {
    constexpr int64_t kCached = 1 << 17;  // Points. Loads need then only use whole sectors.
    constexpr int kSector = 8;            // In floats.
    const int64_t totals = CountOf(kept_);
    const int64_t terms = CountOf(reduced_);
    if (lanes_are_reduced_) return {TeamSize(terms, kThreads), 1};
    // Neighbouring threads take neighbouring totals, since those lie together in memory.
    const int least_teams =
        PowerOfTwoFor(totals, totals * terms <= kCached ? kSector / width_ : kWarp);
    const int size = TeamSize(terms, kThreads / least_teams);
    return {size, kThreads / size};
  }

  uint32_t ChooseParts(const Teams& teams, int64_t blocks) const {
    // A thread waits for each term in turn, and a second launch takes as long as a few do.
    constexpr int64_t kMostTermsUnsplit = 6;
    constexpr int64_t kLeastTermsPerThread = 2;
    const int64_t each = CountOf(reduced_) / teams.size;
    if (adds_up_parts_ || each <= kMostTermsUnsplit) return 1;
    return std::max<int64_t>(std::min(kBlocksThatFill / blocks, each / kLeastTermsPerThread), 1);
  }

  void AddOperand(size_t i, Arguments& arguments) const {
    const Operand& operand = operands_[i];
    arguments.Add(operand.word).Touch(operand.extent);
    if (operand.role == Role::kPass || operand.role == Role::kAddress) return;
    for (const Axis& axis : kept_) arguments.Add(axis.strides[i]);
    for (const Axis& axis : reduced_) arguments.Add(axis.strides[i]);
    if (operand.role == Role::kCount) arguments.Add(width_ > 1 ? lane_steps_[i] : 0);
  }

  bool IsRepeated(size_t i) const {
    return operands_[i].role == Role::kRead && width_ > 1 && lane_steps_[i] == 0;
  }

  // All that Source depends on, at a fraction of its cost. It lasts until the thread's next call.
  std::string_view Key(std::string_view header, std::string_view body) const {
    thread_local std::string key;
    key = {static_cast<char>(kept_.size()), static_cast<char>(reduced_.size()),
           static_cast<char>(width_), static_cast<char>(lanes_are_reduced_)};
    for (size_t i = 0; i < operands_.size(); ++i) {
      key.append(operands_[i].type).append(operands_[i].reducer);
      key += static_cast<char>(2 * static_cast<int>(operands_[i].role) + IsRepeated(i));
    }
    return key.append(header).append(body);
  }

  std::string DeviceType(size_t i) const {
    constexpr std::array kNames = {"Read", "Write", "Update", "Total", "Count", "Pass", "Address"};
    const Operand& operand = operands_[i];
    return absl::StrCat(IsRepeated(i) ? "ReadRepeated" : kNames[static_cast<int>(operand.role)],
                        "<", operand.reducer, IsTotal(operand) ? ", " : "", operand.type, ">");
  }

  std::string Source(std::string_view header, std::string_view body) const {
    std::string classes, values, names, types, parameters;
    for (size_t i = 0; i < operands_.size(); ++i) {
      const char* comma = i == 0 ? "" : ", ";
      absl::StrAppend(&classes, comma, "class V", i);
      absl::StrAppend(&values, comma, "V", i, "& v", i);
      absl::StrAppend(&names, comma, "v", i);
      absl::StrAppend(&types, "using Operand", i, " = ", DeviceType(i), ";\n");
      absl::StrAppend(&parameters, ", const headrace::Operand", i, " v", i);
    }
    return absl::StrCat(
        Include(header), total_ ? Include("reducers.cuh") : "", "namespace headrace {\n",
        "constexpr int kRank = ", kept_.size() + reduced_.size(), ", kKeptRank = ", kept_.size(),
        ", kWidth = ", width_, ", kResults = ", lanes_are_reduced_ ? 1 : width_,
        ", kThreads = ", kThreads, ";\ntemplate <", classes, ">\n__forceinline__ void Body(",
        values, ") {\n", body, "\n}\n}\n", Include(total_ ? "reducing_loop.cuh" : "loop.cuh"),
        "namespace headrace {\n", types, "}\nextern \"C\" __global__ void __launch_bounds__(",
        kThreads, ") Main(const headrace::", total_ ? "ReducingAxes" : "Axes<headrace::kRank>",
        " axes", parameters, ") {\n  headrace::Map(axes, ", names, ");\n}\n");
  }

  absl::Status AddUpParts(const KernelContext& ctx, const AxisList& kept,
                          const std::vector<Tensor>& parts) const {
    Dims sizes = SizesOf(kept);
    sizes.insert(sizes.begin(), parts[total_ - operands_.data()].dim(0));
    Loop loop(sizes);
    loop.terms_ = terms_;
    std::deque<std::string> term_types;
    std::string body;
    for (size_t i = 0; i < operands_.size(); ++i) {
      if (!IsTotal(operands_[i])) continue;
      Operand total = operands_[i];
      total.strides = {0};
      for (const Axis& axis : kept) total.strides.push_back(axis.strides[i]);
      absl::StrAppend(&body, "v", loop.operands_.size() + 1, " = v", loop.operands_.size(), ";");
      loop.operands_.push_back({Role::kRead, term_types.emplace_back(total.reducer + "::Type"),
                                AddressOf(parts[i]), DenseStrides(sizes), total.element_size,
                                ExtentOf(parts[i], /*is_written=*/false)});
      loop.operands_.push_back(std::move(total));
    }
    return loop.Run(ctx, "reducers.cuh", body);
  }

  const Operands& operands_;
  const Operand* total_;  // The first, if there is any.
  int64_t terms_;
  const bool adds_up_parts_;
  AxisList kept_;
  AxisList reduced_;
  bool lanes_are_reduced_ = false;  // Lanes lie along the innermost axis.
  int64_t width_ = 1;
  ByOperand lane_steps_;
};

Dims BroadcastStrides(const Dims& from, const Dims& to) {
  Dims strides(to.size(), 0);
  int64_t stride = 1;
  for (size_t back = 1; back <= std::min(from.size(), to.size()); ++back) {
    const int64_t size = from.end()[-back];
    if (size == 1) continue;
    strides.end()[-back] = stride;
    stride *= std::max<int64_t>(size, 1);  // A stride of 0 would mark its axis as reduced.
  }
  return strides;
}

Reducer::Reducer(std::string_view name, DataType terms)
    : Reducer(absl::StrCat(name, "<", TypeName(terms), ">"), SizeOf(terms)) {}

Dims Loop::StridesOf(const Tensor& x) const {
  const bool is_whole = x.num_elements() == Shape(sizes_).num_elements();
  return BroadcastStrides(is_whole ? sizes_ : x.shape().dims(), sizes_);
}

Loop& Loop::AddTensor(Role role, const Tensor& x, Dims strides, int64_t offset) {
  operands_.push_back({role, TypeName(x.dtype()), AddressOf(x) + offset * x.element_size(),
                       std::move(strides), x.element_size(), ExtentOf(x, role != Role::kRead)});
  return *this;
}

Loop& Loop::Read(const Tensor& x, Dims strides, int64_t offset) {
  return AddTensor(Role::kRead, x, std::move(strides), offset);
}

Loop& Loop::Write(Tensor& out, Dims strides, int64_t offset) {
  return AddTensor(Role::kWrite, out, std::move(strides), offset);
}

Loop& Loop::Update(Tensor& x) { return AddTensor(Role::kUpdate, x, DenseStrides(sizes_), 0); }

Loop& Loop::Reduce(const Reducer& reducer, Tensor& out, Dims strides, int64_t offset) {
  AddTensor(Role::kTotal, out, std::move(strides), offset);
  operands_.back().reducer = reducer.name;
  operands_.back().element_size = reducer.term_size;
  return *this;
}

Loop& Loop::Count(Dims strides, int64_t first) {
  operands_.push_back({Role::kCount, "int64_t", first, std::move(strides)});
  return *this;
}

Loop& Loop::Pass(int64_t value) {
  operands_.push_back({Role::kPass, "int64_t", value});
  return *this;
}

Loop& Loop::PassReal(double value) {
  operands_.push_back({Role::kPass, "double", absl::bit_cast<int64_t>(value)});
  return *this;
}

Loop& Loop::AddAddress(const Tensor& x, bool is_written) {
  const DataType type = x.has_value() ? x.dtype() : DataType::kInt64;
  operands_.push_back(
      {Role::kAddress, TypeName(type), AddressOf(x), {}, 0, ExtentOf(x, is_written)});
  return *this;
}

std::string Loop::Values(int first) const {
  std::string names;
  for (int i = first; i < num_operands(); ++i) absl::StrAppend(&names, i == first ? "v" : ", v", i);
  return names;
}

absl::Status Loop::Run(const KernelContext& ctx, std::string_view header,
                       std::string_view statements) const {
  return Plan(*this).Run(ctx, header, statements);
}

absl::Status Loop::Call(const KernelContext& ctx, std::string_view header,
                        std::string_view function) const {
  return Run(ctx, header, absl::StrCat(function, "(", Values(), ");"));
}

}  // namespace headrace::gpu

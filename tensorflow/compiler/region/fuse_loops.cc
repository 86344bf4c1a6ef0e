// Loops join groups in program order. A group is open, and can grow or merge with others, until
// something outside it needs one of its results; so no merging makes a cycle. It then runs in the
// place of its last member.

#include <map>

#include "absl/container/flat_hash_set.h"
#include "tensorflow/compiler/region/fused_loop.h"
#include "tensorflow/compiler/region/gpu_loop.h"
#include "tensorflow/compiler/region/passes.h"

namespace headrace {
namespace {

struct GroupLimits {
  int cost;
  int streams;
  int broadcast_cost;  // Of a small value that is made again wherever a larger loop reads it.
};
// Longer code outgrows the processor's window of instructions, and more streams its prefetchers.
constexpr GroupLimits kCpuLimits = {96, 24, 0};
// A launch costs more than any arithmetic. Longer code compiles slowly.
constexpr GroupLimits kGpuLimits = {384, 32, 16};
constexpr int kMostRecomputed = 6;

// Which values a loop that broadcasts them makes for itself, from what they are made of.
class BroadcastInlining {
 public:
  BroadcastInlining(const Listing& listing, int most_cost)
      : listing_(listing), costs_(listing.values.size()) {
    for (const Instruction& instruction : listing.instructions) {
      const auto* loop = std::get_if<Elementwise>(&instruction.form);
      if (loop == nullptr || loop->sums_into) continue;
      int cost = std::max(loop->function->cost(), 1);
      for (size_t i = 0; i < loop->accesses.size(); ++i) {
        const ValueId operand = instruction.operands[i].value;
        const Access& access = loop->accesses[i];
        if (access.IsUniform() && listing.SizeOf(operand) == 1) {
          cost += costs_[operand];
        } else {
          cost += listing.IsDense(operand, access, loop->size) ? costs_[operand] : most_cost;
        }
      }
      if (cost <= most_cost) costs_[instruction.results[0]] = cost;
    }
  }

  bool IsInlined(ValueId value, int64_t loop_size) const {
    return costs_[value] > 0 && listing_.SizeOf(value) < loop_size;
  }
  int CostOf(ValueId value) const { return costs_[value]; }

 private:
  const Listing& listing_;
  std::vector<int> costs_;  // Zero for a value that is always read.
};

struct LoopGroup {
  std::vector<int> members;  // Instructions.
  std::vector<int>
      recomputed;  // Members of closed groups that are cheaper to repeat than to store.
  SharedAxes axes;
  int cost = 0;
  int streams = 0;
  bool is_open = true;
};

class LoopGrouper {
 public:
  LoopGrouper(const Listing& listing, const GroupLimits& limits, const BroadcastInlining& inlining)
      : listing_(listing),
        limits_(limits),
        inlining_(inlining),
        group_of_(listing.instructions.size()),
        is_stored_(listing.values.size()) {
    for (const Use& output : listing.outputs) is_stored_[output.value] = true;
  }

  // By the position of its last member.
  std::map<int, LoopGroup> Run() && {
    for (int i = 0; i < listing_.instructions.size(); ++i) {
      if (std::holds_alternative<Elementwise>(listing_.instructions[i].form)) {
        Join(i);
      } else {
        for (const Use& operand : listing_.instructions[i].operands) Store(operand.value);
      }
    }
    return std::move(groups_);
  }

 private:
  LoopGroup* GroupOf(ValueId value) {
    if (listing_.LoopThatMakes(value) == nullptr) return nullptr;
    return &groups_.at(group_of_[listing_.values[value].producer]);
  }

  void Store(ValueId value) {
    is_stored_[value] = true;
    if (LoopGroup* group = GroupOf(value)) group->is_open = false;
  }

  // Stores what a loop of `size` elements reads to get `value`, and returns how many streams.
  int StoreSources(ValueId value, int64_t size) {
    if (!inlining_.IsInlined(value, size)) {
      Store(value);
      return listing_.SizeOf(value) > 1;
    }
    int streams = 0;
    for (const Use& operand : listing_.instructions[listing_.values[value].producer].operands) {
      streams += StoreSources(operand.value, size);
    }
    return streams;
  }

  // Whether operand `i` is made by a loop, element by element as `instruction` reads it.
  bool IsInStep(int instruction, int i) const {
    const ValueId value = listing_.instructions[instruction].operands[i].value;
    const auto& loop = std::get<Elementwise>(listing_.instructions[instruction].form);
    const Elementwise* source = listing_.LoopThatMakes(value);
    return source != nullptr && !source->sums_into &&
           listing_.IsDense(value, loop.accesses[i], loop.size);
  }

  bool Include(int instruction, LoopGroup& group) const {
    const auto& loop = std::get<Elementwise>(listing_.instructions[instruction].form);
    group.cost += std::max(loop.function->cost(), 1);
    for (const Access& access : loop.accesses) {
      if (!group.axes.Add(access)) return false;
    }
    return !loop.sums_into || group.axes.Add(*loop.sums_into);
  }

  void Join(int position) {
    const std::vector<Use>& operands = listing_.instructions[position].operands;
    LoopGroup group;
    group.members = {position};
    Include(position, group);  // The builder has checked that it fits alone.
    const int64_t size = std::get<Elementwise>(listing_.instructions[position].form).size;
    for (int i = 0; i < operands.size(); ++i) {
      if (!IsInStep(position, i)) StoreSources(operands[i].value, size);
    }
    for (int i = 0; i < operands.size(); ++i) {
      const ValueId value = operands[i].value;
      const int source = IsInStep(position, i) ? group_of_[listing_.values[value].producer] : -1;
      if (source == position ||
          (source >= 0 && (Merge(source, group) || Recompute(value, group)))) {
        continue;
      }
      group.streams += StoreSources(value, size);
      if (inlining_.IsInlined(value, size)) group.cost += inlining_.CostOf(value);
    }
    group_of_[position] = position;
    groups_.emplace(position, std::move(group));
  }

  bool Merge(int source, LoopGroup& group) {
    LoopGroup& other = groups_.at(source);
    SharedAxes axes = group.axes;
    other.is_open = other.is_open && group.cost + other.cost <= limits_.cost &&
                    group.streams + other.streams <= limits_.streams && axes.Add(other.axes);
    if (!other.is_open) return false;
    for (const int member : other.members) group_of_[member] = group.members[0];
    group.members.insert(group.members.end(), other.members.begin(), other.members.end());
    group.recomputed.insert(group.recomputed.end(), other.recomputed.begin(),
                            other.recomputed.end());
    group.axes = axes;
    group.cost += other.cost;
    group.streams += other.streams;
    groups_.erase(source);
    return true;
  }

  // Repeats the few cheap steps that make `value` from one other tensor of its size.
  bool Recompute(ValueId value, LoopGroup& group) {
    std::vector<int> steps;
    std::vector<ValueId> leaves;
    if (!PlanRecomputing(value, steps, leaves)) return false;
    LoopGroup wider = {{}, {}, group.axes, group.cost};
    if (!std::all_of(steps.begin(), steps.end(), [&](int step) { return Include(step, wider); })) {
      return false;
    }
    group.recomputed.insert(group.recomputed.end(), steps.begin(), steps.end());
    group.axes = wider.axes;
    group.cost = wider.cost;
    group.streams += static_cast<int>(leaves.size());
    for (const ValueId leaf : leaves) is_stored_[leaf] = true;
    return true;
  }

  // Leaves its lists as they were if it fails.
  bool PlanRecomputing(ValueId value, std::vector<int>& steps, std::vector<ValueId>& leaves) const {
    const int step = listing_.values[value].producer;
    const Elementwise& loop = *listing_.LoopThatMakes(value);
    if (is_stored_[value] || loop.function->cost() > 1 || steps.size() == kMostRecomputed) {
      return false;
    }
    const std::pair before = {steps.size(), leaves.size()};
    steps.push_back(step);
    const std::vector<Use>& operands = listing_.instructions[step].operands;
    for (int i = 0; i < operands.size(); ++i) {
      const ValueId operand = operands[i].value;
      if (listing_.SizeOf(operand) < loop.size) continue;
      if (IsInStep(step, i) && PlanRecomputing(operand, steps, leaves)) continue;
      if (std::count(leaves.begin(), leaves.end(), operand) == 0) leaves.push_back(operand);
    }
    if (leaves.size() <= 1) return true;
    steps.resize(before.first);
    leaves.resize(before.second);
    return false;
  }

  const Listing& listing_;
  const GroupLimits& limits_;
  const BroadcastInlining& inlining_;
  std::map<int, LoopGroup> groups_;
  std::vector<int> group_of_;  // By instruction.
  std::vector<bool> is_stored_;
};

// Makes the one instruction that stands for a group.
class GroupWriter {
 public:
  GroupWriter(const Listing& listing, const BroadcastInlining& inlining, const LoopGroup& group)
      : listing_(listing),
        inlining_(inlining),
        inside_(group.members.begin(), group.members.end()) {
    inside_.insert(group.recomputed.begin(), group.recomputed.end());
    spec_.size = LoopAt(group.members[0]).size;
  }

  void AddResult(int member) {
    const ValueId result = listing_.instructions[member].results[0];
    const Elementwise& loop = LoopAt(member);
    const LaneValue value = Compute(member);
    const auto port = static_cast<int>(instruction_.results.size());
    const auto operand = static_cast<int>(spec_.operands.size());
    const DataType type = listing_.values[result].dtype;
    instruction_.results.push_back(result);
    if (instruction_.node == nullptr) instruction_.node = listing_.instructions[member].node;
    if (loop.sums_into) {
      spec_.operands.push_back({FusedLoop::Use::kSum, port, type, *loop.sums_into, {}, value});
    } else {
      spec_.operands.push_back({FusedLoop::Use::kStore, port, type, Access::Dense(spec_.size)});
      StoreLanes(spec_.code, type, operand, value);
    }
  }

  absl::StatusOr<Instruction> Finish(DeviceMemory* memory) && {
    if (instruction_.results.empty()) return Instruction();
    for (FusedLoop::Operand& operand : spec_.operands) {
      TF_ASSIGN_OR_RETURN(operand.constant, operand.constant.In(memory));
    }
    const auto make = memory != nullptr ? MakeGpuLoop : FusedLoop::Make;
    TF_ASSIGN_OR_RETURN(std::shared_ptr<Kernel> kernel, make(std::move(spec_)));
    instruction_.form = KernelCall{std::move(kernel), false, std::move(label_), memory != nullptr};
    return std::move(instruction_);
  }

 private:
  const Elementwise& LoopAt(int position) const {
    return std::get<Elementwise>(listing_.instructions[position].form);
  }

  LaneValue Compute(int position) {
    if (const auto found = computed_.find(position); found != computed_.end()) return found->second;
    const Elementwise& loop = LoopAt(position);
    LaneFunction::Inputs inputs = {kNoLaneValue, kNoLaneValue, kNoLaneValue};
    // Loads come last, so that they hold no register while other operands are computed.
    for (const bool loads : {false, true}) {
      for (size_t i = 0; i < loop.accesses.size(); ++i) {
        const ValueId value = listing_.instructions[position].operands[i].value;
        const int producer = listing_.values[value].producer;
        const bool is_inside = inside_.contains(producer) && !LoopAt(producer).sums_into &&
                               listing_.IsDense(value, loop.accesses[i], loop.size);
        if (is_inside != loads)
          inputs[i] = loads ? Read(value, loop.accesses[i]) : Compute(producer);
      }
    }
    absl::StrAppend(&label_, " ", loop.sums_into ? "Sum" : loop.function->name());
    return computed_[position] = loop.function->Append(spec_.code, inputs);
  }

  LaneValue Read(ValueId value, const Access& access) {
    if (!inlining_.IsInlined(value, spec_.size)) return Load(value, access);
    const int position = listing_.values[value].producer;
    const std::vector<Use>& operands = listing_.instructions[position].operands;
    LaneFunction::Inputs inputs = {kNoLaneValue, kNoLaneValue, kNoLaneValue};
    for (size_t i = 0; i < operands.size(); ++i) {
      const bool is_single = listing_.SizeOf(operands[i].value) == 1;
      inputs[i] = Read(operands[i].value, is_single ? Access::Strided({spec_.size}, {0}) : access);
    }
    return LoopAt(position).function->Append(spec_.code, inputs);
  }

  LaneValue Load(ValueId value, const Access& access) {
    const Definition& definition = listing_.values[value];
    const Tensor& constant = definition.constant;
    if (constant.has_value() && access.IsUniform()) {
      return ConstantLanes(spec_.code, definition.dtype,
                           constant.bytes() + access.offset * constant.element_size());
    }
    std::vector<Use>& inputs = instruction_.operands;
    const auto input = std::find_if(inputs.begin(), inputs.end(),
                                    [&](const Use& use) { return use.value == value; });
    const int port =
        constant.has_value() ? FusedLoop::kNoPort : static_cast<int>(input - inputs.begin());
    if (port == inputs.size()) inputs.push_back({value, definition.shape});
    auto operand =
        std::find_if(spec_.operands.begin(), spec_.operands.end(), [&](const auto& known) {
          return known.use == FusedLoop::Use::kLoad && known.port == port &&
                 known.access == access && known.constant.bytes() == constant.bytes();
        });
    if (operand == spec_.operands.end()) {
      operand = spec_.operands.insert(
          operand, {FusedLoop::Use::kLoad, port, definition.dtype, access, constant});
    }
    return LoadLanes(spec_.code, definition.dtype,
                     static_cast<int>(operand - spec_.operands.begin()));
  }

  const Listing& listing_;
  const BroadcastInlining& inlining_;
  absl::flat_hash_set<int> inside_;
  absl::flat_hash_map<int, LaneValue> computed_;
  FusedLoop::Spec spec_;
  Instruction instruction_;
  std::string label_ = "loop:";
};

}  // namespace

absl::Status FuseLoops(Listing& listing, DeviceMemory* memory) {
  const GroupLimits& limits = memory != nullptr ? kGpuLimits : kCpuLimits;
  const BroadcastInlining inlining(listing, limits.broadcast_cost);
  std::map<int, LoopGroup> groups = LoopGrouper(listing, limits, inlining).Run();
  std::vector<Instruction> fused(listing.instructions.size());
  // From the end, so that a group knows which of its results are read.
  std::vector<bool> is_read(listing.values.size());
  for (const Use& output : listing.outputs) is_read[output.value] = true;
  for (int i = static_cast<int>(fused.size()) - 1; i >= 0; --i) {
    if (const auto group = groups.find(i); group != groups.end()) {
      GroupWriter writer(listing, inlining, group->second);
      std::sort(group->second.members.begin(), group->second.members.end());
      for (const int member : group->second.members) {
        if (is_read[listing.instructions[member].results[0]]) writer.AddResult(member);
      }
      TF_ASSIGN_OR_RETURN(fused[i], std::move(writer).Finish(memory));
    } else if (std::holds_alternative<KernelCall>(listing.instructions[i].form)) {
      fused[i] = std::move(listing.instructions[i]);
    }
    for (const Use& operand : fused[i].operands) is_read[operand.value] = true;
  }
  listing.instructions = std::move(fused);
  return absl::OkStatus();
}

}  // namespace headrace

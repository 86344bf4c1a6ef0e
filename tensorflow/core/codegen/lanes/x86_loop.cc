// The x86-64 generator. A loop's body is the lane code for a few vectors, interleaved so that their
// chains of dependencies overlap. Registers go to the values that are needed soonest; the others,
// and all constants, are operands in memory.

#include <algorithm>

#include "tensorflow/core/codegen/lanes/generators.h"
#include "xbyak/xbyak.h"

namespace headrace {
namespace {

constexpr int kMostInterleaved = 4;

// Values that are the same in every column are made before the row starts.
bool IsSameAcrossRow(const LaneLoopSpec& spec, const LaneInstruction& instruction) {
  return instruction.op == LaneOp::kConstant ||
         (instruction.op == LaneOp::kLoad && !spec.operands[instruction.number].has_columns);
}

// The most values that are alive at once, those apart.
int PressureOf(const LaneLoopSpec& spec) {
  std::vector<bool> is_alive(spec.code.size());
  int alive = 0;
  int most = 1;
  for (int i = static_cast<int>(spec.code.size()) - 1; i >= 0; --i) {
    alive -= is_alive[i];
    for (const LaneValue input : spec.code[i].inputs) {
      if (input == kNoLaneValue || is_alive[input] || IsSameAcrossRow(spec, spec.code[input])) {
        continue;
      }
      is_alive[input] = true;
      most = std::max(most, ++alive);
    }
  }
  return most;
}

// Writes one loop's code. Vector register 0 and rax are scratch, rcx is the column, and rsi counts
// the rows.
class X86Writer : Xbyak::CodeGenerator {
 public:
  X86Writer(const LaneLoopSpec& spec, bool has_avx512, uint8_t* memory, size_t size)
      : CodeGenerator(size, memory),
        spec_(spec),
        has_avx512_(has_avx512),
        lanes_(has_avx512 ? 16 : 8),
        tail_(static_cast<int>(spec.columns % lanes_)),
        holders_(has_avx512 ? 32 : 16),
        homes_(spec.code.size()) {}

  // An upper bound.
  static size_t SizeFor(const LaneLoopSpec& spec) {
    return 1024 + 64 * spec.operands.size() + (2 * kMostInterleaved + 1) * 128 * spec.code.size();
  }

  // Without a frame on the stack, the code is only good if this returns true.
  bool Write(bool has_frame) {
    has_frame_ = has_frame;
    const size_t frame_size_at = Enter();
    Xbyak::Label next_row;
    L(next_row);
    StartRow();
    const int interleave = std::clamp<int>(
        static_cast<int>(holders_.size()) * 5 / 4 / PressureOf(spec_), 1, kMostInterleaved);
    const int64_t step = int64_t{interleave} * lanes_;
    const int64_t turns = spec_.columns <= kMostInterleaved * lanes_ ? 0 : spec_.columns / step;
    xor_(ecx, ecx);
    if (turns > 0) {
      Xbyak::Label next_columns;
      align(32);
      L(next_columns);
      WriteBody(interleave, /*ends_row=*/false);
      add(rcx, step);
      cmp(rcx, turns * step);
      jb(next_columns, T_NEAR);
    }
    const auto rest = static_cast<int>(spec_.columns - turns * step);
    if (rest > 0) WriteBody((rest + lanes_ - 1) / lanes_, /*ends_row=*/true);
    EndRow();
    dec(rsi);
    jnz(next_row, T_NEAR);
    Leave();
    if (has_frame) rewrite(frame_size_at, static_cast<uint64_t>(num_slots_) * kSlotBytes, 4);
    WriteConstants();
    if (hasUndefinedLabel()) throw Xbyak::Error(Xbyak::ERR_LABEL_IS_NOT_FOUND);
    return has_frame || num_slots_ == 0;
  }

 private:
  using Vector = Xbyak::Ymm;
  static constexpr int kNowhere = -1;
  static constexpr int kSlotBytes = 64;
  static constexpr int kVolatilePointers = 5;
  static constexpr std::array<int, 10> kPointers = {2, 8, 9, 10, 11, 3, 12, 13, 14, 15};

  // Where a value lies in memory: in the table of constants, or in a slot of the stack.
  struct Home {
    int constant = kNowhere;
    int slot = kNowhere;
  };

  // One instruction's result, for one of the interleaved vectors.
  struct Live {
    Home home;
    bool owns_home = false;
    int reg = kNowhere;
    std::vector<int> uses;  // The times that are still to come, latest first.
  };

  Vector Register(int number) const { return has_avx512_ ? Xbyak::Zmm(number) : Vector(number); }
  int NumPointerRegisters() const {
    return static_cast<int>(std::min(spec_.operands.size(), kPointers.size()));
  }

  Xbyak::Address At(Home home) {
    if (home.constant == kNowhere) return ptr[rsp + home.slot * kSlotBytes];
    return ptr[rip + constants_ + home.constant * lanes_ * 4];
  }
  Xbyak::Address TailMask() { return At({0}); }  // The table starts with it.

  int NewSlot() {
    if (free_slots_.empty()) return num_slots_++;
    const int slot = free_slots_.back();
    free_slots_.pop_back();
    return slot;
  }

  // Pointers that find no register take the first slots of the stack.
  Xbyak::Address SpilledPointer(int operand) { return qword[rsp + 8 * operand]; }
  Xbyak::Reg64 Pointer(int operand) {
    if (operand < kPointers.size()) return Xbyak::Reg64(kPointers[operand]);
    mov(rax, SpilledPointer(operand));
    return rax;
  }

  // Returns where the frame's size is to be written.
  size_t Enter() {
    for (int i = kVolatilePointers; i < NumPointerRegisters(); ++i) push(Pointer(i));
    if (has_frame_) {
      push(rbp);
      mov(rbp, rsp);
      and_(rsp, -kSlotBytes);
      sub(rsp, INT32_MAX);
    }
    const size_t frame_size_at = getSize() - 4;
    for (int i = 0; i < spec_.operands.size(); ++i) {
      mov(i < kPointers.size() ? Pointer(i) : rax, ptr[rdi + 8 * i]);
      if (i >= kPointers.size()) mov(SpilledPointer(i), rax);
    }
    if (spec_.operands.size() > kPointers.size()) {
      num_slots_ = static_cast<int>(spec_.operands.size()) * 8 / kSlotBytes + 1;
    }
    for (int i = 0; i < spec_.code.size(); ++i) {
      if (spec_.code[i].op == LaneOp::kConstant) {
        constant_bits_.push_back(spec_.code[i].number);
        homes_[i].constant = static_cast<int>(constant_bits_.size());
      } else if (spec_.code[i].op == LaneOp::kSumRow || IsSameAcrossRow(spec_, spec_.code[i])) {
        homes_[i].slot = NewSlot();
      }
    }
    if (has_avx512_) {
      mov(eax, (1 << tail_) - 1);
      kmovw(k1, eax);
    }
    return frame_size_at;
  }

  void Leave() {
    vzeroupper();
    if (has_frame_) leave();
    for (int i = NumPointerRegisters() - 1; i >= kVolatilePointers; --i) pop(Pointer(i));
    ret();
  }

  void WriteConstants() {
    align(kSlotBytes);
    L(constants_);
    for (int lane = 0; lane < lanes_; ++lane) dd(lane < tail_ ? ~0U : 0);
    for (const uint32_t bits : constant_bits_) {
      for (int lane = 0; lane < lanes_; ++lane) dd(bits);
    }
  }

  void StartRow() {
    const Vector scratch = Register(0);
    for (int i = 0; i < spec_.code.size(); ++i) {
      const LaneInstruction& instruction = spec_.code[i];
      const auto operand = static_cast<int>(instruction.number);
      if (homes_[i].slot == kNowhere) continue;
      if (instruction.op == LaneOp::kSumRow) {
        vxorps(scratch, scratch, scratch);
      } else if (spec_.operands[operand].element_size == 1) {
        movzx(eax, byte[Pointer(operand)]);
        vmovd(xmm0, eax);
        vbroadcastss(scratch, xmm0);
      } else {
        vbroadcastss(scratch, ptr[Pointer(operand)]);
      }
      vmovaps(At(homes_[i]), scratch);
    }
  }

  void EndRow() {
    for (int i = 0; i < spec_.code.size(); ++i) {
      if (spec_.code[i].op != LaneOp::kSumRow) continue;
      const Xbyak::RegExp quarters = rsp + homes_[i].slot * kSlotBytes;
      vmovaps(xmm0, ptr[quarters]);
      for (int quarter = 1; quarter < lanes_ / 4; ++quarter) {
        vaddps(xmm0, xmm0, ptr[quarters + 16 * quarter]);
      }
      vmovhlps(xmm1, xmm0, xmm0);
      vaddps(xmm0, xmm0, xmm1);
      vmovshdup(xmm1, xmm0);
      vaddss(xmm0, xmm0, xmm1);
      const Xbyak::Reg64 total = Pointer(static_cast<int>(spec_.code[i].number));
      vaddss(xmm0, xmm0, ptr[total]);
      vmovss(ptr[total], xmm0);
    }
    for (int i = 0; i < spec_.operands.size(); ++i) {
      const int64_t bytes = spec_.operands[i].row_stride * spec_.operands[i].element_size;
      if (bytes == 0) continue;
      mov(rax, bytes);
      i < kPointers.size() ? add(Pointer(i), rax) : add(SpilledPointer(i), rax);
    }
  }

  // Registers. Those of an instruction's inputs are pinned until it has been written.

  int Allocate() {
    int best = kNowhere;
    for (int reg = 1; reg < holders_.size(); ++reg) {
      if ((pinned_ >> reg & 1) != 0) continue;
      if (holders_[reg] == nullptr) return Pin(reg);
      if (best == kNowhere || holders_[reg]->uses.back() > holders_[best]->uses.back()) best = reg;
    }
    Live& evicted = *std::exchange(holders_[best], nullptr);
    evicted.reg = kNowhere;
    if (evicted.home.constant == kNowhere && evicted.home.slot == kNowhere) {
      evicted.home.slot = NewSlot();
      evicted.owns_home = true;
      vmovaps(At(evicted.home), Register(best));
    }
    return Pin(best);
  }

  int Pin(int reg) {
    pinned_ |= uint32_t{1} << reg;
    return reg;
  }

  Vector InRegister(Live& value) {
    if (value.reg == kNowhere) {
      value.reg = Allocate();
      holders_[value.reg] = &value;
      vmovaps(Register(value.reg), At(value.home));
    }
    return Register(Pin(value.reg));
  }

  // Calls write(operand) with the value's register, or else its place in memory.
  template <typename Write>
  void Anywhere(Live& value, Write write) {
    value.reg == kNowhere ? write(At(value.home)) : write(Register(value.reg));
  }

  bool EndsInRegister(const Live& value) const {
    return value.reg != kNowhere && value.uses.front() == now_;
  }

  // A register for the result: that of an input that ends here, if there is one.
  Vector Destination(std::initializer_list<Live*> inputs) {
    for (const Live* input : inputs) {
      if (EndsInRegister(*input)) return Register(result_ = input->reg);
    }
    return Register(result_ = Allocate());
  }

  // The same, holding `value`, for instructions that overwrite an input.
  Vector DestinationHolding(Live& value) {
    const Vector to = Destination({&value});
    if (value.reg != result_) Anywhere(value, [&](const auto& from) { vmovaps(to, from); });
    return to;
  }

  void WriteBody(int num_vectors, bool ends_row) {
    std::vector<Live> values(spec_.code.size() * num_vectors);
    const auto value_of = [&](LaneValue i, int vector) {
      if (i == kNoLaneValue) return static_cast<Live*>(nullptr);
      return &values[i * num_vectors + (IsSameAcrossRow(spec_, spec_.code[i]) ? 0 : vector)];
    };
    for (int time = static_cast<int>(values.size()) - 1; time >= 0; --time) {
      values[time].home = homes_[time / num_vectors];
      for (const LaneValue input : spec_.code[time / num_vectors].inputs) {
        if (input != kNoLaneValue) value_of(input, time % num_vectors)->uses.push_back(time);
      }
    }
    for (now_ = 0; now_ < values.size(); ++now_) {
      const LaneInstruction& instruction = spec_.code[now_ / num_vectors];
      if (IsSameAcrossRow(spec_, instruction)) continue;
      const int vector = now_ % num_vectors;
      std::array<Live*, 3> inputs;
      pinned_ = 0;
      result_ = kNowhere;
      for (int i = 0; i < inputs.size(); ++i) {
        inputs[i] = value_of(instruction.inputs[i], vector);
        if (inputs[i] != nullptr && inputs[i]->reg != kNowhere) Pin(inputs[i]->reg);
      }
      const int count = ends_row && vector == num_vectors - 1 && tail_ > 0 ? tail_ : lanes_;
      if (instruction.op == LaneOp::kSumRow) {
        WriteSum(*inputs[0], values[now_].home, count, vector == 0, vector == num_vectors - 1);
      } else if (instruction.op <= LaneOp::kStore) {
        WriteMove(instruction, inputs[0], vector, count);
      } else {
        WriteArithmetic(instruction, *inputs[0], inputs[1], inputs[2]);
      }
      Retire(inputs, values[now_]);
    }
  }

  void Retire(const std::array<Live*, 3>& inputs, Live& result) {
    for (Live* input : inputs) {
      if (input == nullptr) continue;
      input->uses.pop_back();
      if (!input->uses.empty()) continue;
      if (input->reg != kNowhere) holders_[input->reg] = nullptr;
      if (input->owns_home) free_slots_.push_back(input->home.slot);
    }
    if (result_ != kNowhere && !result.uses.empty()) holders_[result.reg = result_] = &result;
  }

  // The interleaved vectors gather in the scratch register, and only then join the running sum.
  void WriteSum(Live& value, Home sum, int count, bool is_first, bool is_last) {
    const Vector scratch = Register(0);
    Vector part = InRegister(value);
    if (count < lanes_) {
      const Vector whole = std::exchange(part, Register(Allocate()));
      vandps(part, whole, TailMask());
    }
    is_first ? vmovaps(scratch, part) : vaddps(scratch, scratch, part);
    if (!is_last) return;
    vaddps(scratch, scratch, At(sum));
    vmovaps(At(sum), scratch);
  }

  void WriteMove(const LaneInstruction& instruction, Live* stored, int vector, int count) {
    const auto operand = static_cast<int>(instruction.number);
    const auto size = static_cast<int>(spec_.operands[operand].element_size);
    const Vector reg = stored != nullptr ? InRegister(*stored) : Destination({});
    const Xbyak::RegExp at = Pointer(operand) + rcx * size + vector * lanes_ * size;
    if (has_avx512_ && stored != nullptr) {
      const Xbyak::Address to = count < lanes_ ? ptr[at] | k1 : ptr[at];
      size == 1 ? vpmovdb(to, reg) : vmovups(to, reg);
    } else if (has_avx512_) {
      const Vector to = count < lanes_ ? reg | k1 | T_z : reg;
      size == 1 ? vpmovzxbd(to, ptr[at]) : vmovups(to, ptr[at]);
    } else if (size == 1) {
      stored != nullptr ? StoreBytes(reg, at, count) : LoadBytes(reg, at, count);
    } else {
      stored != nullptr ? StoreWords(reg, at, count) : LoadWords(reg, at, count);
    }
  }

  void LoadBytes(const Vector& to, const Xbyak::RegExp& at, int count) {
    if (count == lanes_) return vpmovzxbd(to, ptr[at]);
    vpxor(xmm0, xmm0, xmm0);
    for (int i = 0; i < count; ++i) vpinsrb(xmm0, xmm0, ptr[at + i], i);
    vpmovzxbd(to, xmm0);
  }

  void StoreBytes(const Vector& from, const Xbyak::RegExp& at, int count) {
    vextracti128(xmm0, from, 1);
    vpackusdw(xmm0, Xbyak::Xmm(from.getIdx()), xmm0);
    vpackuswb(xmm0, xmm0, xmm0);
    if (count == lanes_) return vmovq(ptr[at], xmm0);
    for (int i = 0; i < count; ++i) vpextrb(ptr[at + i], xmm0, i);
  }

  void LoadWords(const Vector& to, const Xbyak::RegExp& at, int count) {
    if (count == lanes_) return vmovups(to, ptr[at]);
    if (count == 4) return vmovups(Xbyak::Xmm(to.getIdx()), ptr[at]);
    if (count == 1) return vmovss(Xbyak::Xmm(to.getIdx()), ptr[at]);
    vmovaps(to, TailMask());
    vmaskmovps(to, to, ptr[at]);
  }

  // In pieces, since a masked store is slow on some processors.
  void StoreWords(const Vector& from, const Xbyak::RegExp& at, int count) {
    if (count == lanes_) return vmovups(ptr[at], from);
    Xbyak::Xmm rest(from.getIdx());
    int done = 0;
    if (count >= 4) {
      vmovups(ptr[at], rest);
      done = 4;
      if (count > done) vextractf128(rest = xmm0, from, 1);
    }
    if ((count & 2) != 0) vmovlps(ptr[at + 4 * done], rest);
    if ((count & 1) != 0) vextractps(ptr[at + 4 * (count - 1)], rest, count & 2);
  }

  void WriteArithmetic(const LaneInstruction& instruction, Live& a, Live* b, Live* c) {
    if (instruction.op == LaneOp::kSelect) return WriteSelect(a, *b, *c);
    if (c != nullptr) return WriteMulAdd(instruction.op == LaneOp::kNegMulAdd, a, *b, *c);
    const Vector x = InRegister(a);
    if (b == nullptr) return WriteUnary(instruction, Destination({&a}), x);
    const Vector to = Destination({&a, b});
    Anywhere(*b, [&](const Xbyak::Operand& y) { WriteBinary(instruction, to, x, y); });
  }

  void WriteUnary(const LaneInstruction& instruction, const Vector& to, const Vector& x) {
    constexpr uint8_t kQuietly = 8;
    const auto number = static_cast<uint8_t>(instruction.number);
    switch (instruction.op) {
      case LaneOp::kSqrt:
        return vsqrtps(to, x);
      case LaneOp::kShiftLeft:
        return vpslld(to, x, number);
      case LaneOp::kShiftRight:
        return vpsrad(to, x, number);
      case LaneOp::kToFloat:
        return vcvtdq2ps(to, x);
      case LaneOp::kToNearestInt:
        return vcvtps2dq(to, x);
      default:
        has_avx512_ ? vrndscaleps(to, x, number | kQuietly) : vroundps(to, x, number | kQuietly);
    }
  }

  void WriteBinary(const LaneInstruction& instruction, const Vector& to, const Vector& x,
                   const Xbyak::Operand& y) {
    const auto compare = [&](const auto& mask) {
      if (instruction.op == LaneOp::kIntEqual) return vpcmpeqd(mask, x, y);
      if (instruction.op == LaneOp::kIntGreater) return vpcmpgtd(mask, x, y);
      vcmpps(mask, x, y, static_cast<uint8_t>(instruction.number));
    };
    switch (instruction.op) {
      case LaneOp::kAdd:
        return vaddps(to, x, y);
      case LaneOp::kSub:
        return vsubps(to, x, y);
      case LaneOp::kMul:
        return vmulps(to, x, y);
      case LaneOp::kDiv:
        return vdivps(to, x, y);
      case LaneOp::kMin:
        return vminps(to, x, y);
      case LaneOp::kMax:
        return vmaxps(to, x, y);
      case LaneOp::kAnd:
        return vandps(to, x, y);
      case LaneOp::kOr:
        return vorps(to, x, y);
      case LaneOp::kXor:
        return vxorps(to, x, y);
      case LaneOp::kAndNot:
        return vandnps(to, x, y);
      case LaneOp::kIntAdd:
        return vpaddd(to, x, y);
      case LaneOp::kIntSub:
        return vpsubd(to, x, y);
      case LaneOp::kIntMul:
        return vpmulld(to, x, y);
      default:
        if (!has_avx512_) return compare(to);
        compare(k2);
        vpmovm2d(to, k2);
    }
  }

  void WriteSelect(Live& mask, Live& yes, Live& no) {
    if (has_avx512_) {
      constexpr uint8_t kChoose = 0xca;  // The truth table of a ? b : c.
      const Vector second = InRegister(yes);
      const Vector to = DestinationHolding(mask);
      return Anywhere(no, [&](const auto& third) { vpternlogd(to, second, third, kChoose); });
    }
    const Vector chooser = InRegister(mask);
    const Vector first = InRegister(no);
    const Vector to = Destination({&mask, &yes, &no});
    Anywhere(yes, [&](const auto& second) { vblendvps(to, first, second, chooser); });
  }

  void WriteMulAdd(bool negates, Live& a, Live& b, Live& c) {
    if (!EndsInRegister(a) && EndsInRegister(b)) return WriteMulAdd(negates, b, a, c);
    if (EndsInRegister(a)) {
      const Vector factor = InRegister(b);
      const Vector to = DestinationHolding(a);
      return Anywhere(c, [&](const auto& term) {
        negates ? vfnmadd213ps(to, factor, term) : vfmadd213ps(to, factor, term);
      });
    }
    const bool swaps = a.reg == kNowhere;
    const Vector factor = InRegister(swaps ? b : a);
    const Vector to = DestinationHolding(c);
    Anywhere(swaps ? a : b, [&](const auto& other) {
      negates ? vfnmadd231ps(to, factor, other) : vfmadd231ps(to, factor, other);
    });
  }

  const LaneLoopSpec& spec_;
  const bool has_avx512_;
  const int lanes_;
  const int tail_;              // The columns in the last vector of a row, if it is not full.
  std::vector<Live*> holders_;  // By register.
  std::vector<Home> homes_;     // By instruction, for values that outlast a body.
  std::vector<uint32_t> constant_bits_;
  Xbyak::Label constants_;
  std::vector<int> free_slots_;
  int num_slots_ = 0;
  bool has_frame_ = true;

  // Of the instruction that is being written.
  int now_ = 0;
  uint32_t pinned_ = 0;
  int result_ = kNowhere;
};

// Its pages are writable at first and executable afterwards, but never both.
class X86Loop final : public LaneLoop {
 public:
  X86Loop(const LaneLoopSpec& spec, bool has_avx512)
      : size_(X86Writer::SizeFor(spec)), code_(pages_.alloc(size_), {&pages_}) {
    // Only for a few columns is the frame worth a second try.
    constexpr int64_t kFewColumns = 64;
    const auto write = [&](bool has_frame) {
      return X86Writer(spec, has_avx512, code_.get(), size_).Write(has_frame);
    };
    if (spec.columns > kFewColumns || !write(false)) write(true);
    if (!Xbyak::CodeArray::protect(code_.get(), size_, Xbyak::CodeArray::PROTECT_RE)) {
      throw Xbyak::Error(Xbyak::ERR_CANT_PROTECT);
    }
    entry_ = reinterpret_cast<decltype(entry_)>(code_.get());
  }

 private:
  struct Unmap {
    void operator()(uint8_t* code) const { pages->free(code); }
    Xbyak::MmapAllocator* pages;
  };

  Xbyak::MmapAllocator pages_;
  const size_t size_;
  const std::unique_ptr<uint8_t, Unmap> code_;
};

}  // namespace

absl::StatusOr<std::shared_ptr<const LaneLoop>> NewX86Loop(const LaneLoopSpec& spec,
                                                           bool has_avx512) {
  try {
    return std::make_shared<X86Loop>(spec, has_avx512);
  } catch (const Xbyak::Error& error) {
    return errors::Internal("Could not generate code: ", error.what());
  }
}

}  // namespace headrace

//! The target's intrinsics.

use smallvec::SmallVec;
use wavec_ir::{Intrinsic, Type, Value};
use wavec_isa::Op::{self as Hw, *};
use wavec_isa::{Dpp, Feature, Form, Mods, Reg};
use wavec_mach::convention::STACK_POINTER;
use wavec_mach::{Bank, Memory, Opcode, Operand, Part};

use crate::Selector;
use crate::emit::{Alu, ZERO, imm, word_of};
use crate::float::by_width;
use crate::modifiers::Source;

/// `hwreg(HW_REG_MODE, 4, 2)`: the f32 denormal mode.
const F32_DENORMAL_FIELD: u32 = 1 | 4 << 6 | 1 << 11;
/// The HSA trap handler's numbers for `llvm.trap` and `llvm.debugtrap`.
const TRAP_ID: u32 = 2;
const DEBUG_TRAP_ID: u32 = 3;

/// Intrinsics that are one vector instruction, chosen by the width of the first operand: 16, 32 or 64 bits.
#[rustfmt::skip]
fn vector_ops(intrinsic: Intrinsic) -> Option<[Option<Hw>; 3]> {
    use Intrinsic::*;
    let only = |op| [None, Some(op), None];
    let narrow = |half, single| [Some(half), Some(single), None];
    Some(match intrinsic {
        Rcp => [V_RCP_F16, V_RCP_F32, V_RCP_F64].map(Some),
        Rsq => [V_RSQ_F16, V_RSQ_F32, V_RSQ_F64].map(Some),
        Sqrt => [V_SQRT_F16, V_SQRT_F32, V_SQRT_F64].map(Some),
        Fract => [V_FRACT_F16, V_FRACT_F32, V_FRACT_F64].map(Some),
        FrexpMant => [V_FREXP_MANT_F16, V_FREXP_MANT_F32, V_FREXP_MANT_F64].map(Some),
        FrexpExp => [V_FREXP_EXP_I16_F16, V_FREXP_EXP_I32_F32, V_FREXP_EXP_I32_F64].map(Some),
        Class => [V_CMP_CLASS_F16, V_CMP_CLASS_F32, V_CMP_CLASS_F64].map(Some),
        DivFixup => [V_DIV_FIXUP_F16, V_DIV_FIXUP_F32, V_DIV_FIXUP_F64].map(Some),
        Exp2 => narrow(V_EXP_F16, V_EXP_F32),
        Log2 => narrow(V_LOG_F16, V_LOG_F32),
        Sin => narrow(V_SIN_F16, V_SIN_F32),
        Cos => narrow(V_COS_F16, V_COS_F32),
        FMed3 => narrow(V_MED3_F16, V_MED3_F32),
        TrigPreop => [None, None, Some(V_TRIG_PREOP_F64)],
        FMulLegacy => only(V_MUL_DX9_ZERO_F32),
        CvtPkRtz => only(V_CVT_PK_RTZ_F16_F32),
        MbcntLo => only(V_MBCNT_LO_U32_B32),
        MbcntHi => only(V_MBCNT_HI_U32_B32),
        Perm => only(V_PERM_B32),
        AlignByte => only(V_ALIGNBYTE_B32),
        UBfe => only(V_BFE_U32),
        SBfe => only(V_BFE_I32),
        MulU24 => only(V_MUL_U32_U24),
        MulI24 => only(V_MUL_I32_I24),
        MulHiU24 => only(V_MUL_HI_U32_U24),
        MulHiI24 => only(V_MUL_HI_I32_I24),
        Ffbh => only(V_CLZ_I32_U32),
        Ffbl => only(V_CTZ_I32_B32),
        SignedFfbh => only(V_CLS_I32),
        _ => return None,
    })
}

/// Intrinsics that are one scalar instruction with an effect, on the same operands.
fn effect_op(intrinsic: Intrinsic) -> Option<Hw> {
    use Intrinsic::*;
    Some(match intrinsic {
        BarrierSignal => S_BARRIER_SIGNAL,
        BarrierWait => S_BARRIER_WAIT,
        Waitcnt => S_WAITCNT,
        SetPrio => S_SETPRIO,
        Sleep => S_SLEEP,
        Nop => S_NOP,
        GetReg => S_GETREG_B32,
        SetReg => S_SETREG_B32,
        MemTime => S_MEMTIME,
        MemRealTime => S_MEMREALTIME,
        EndProgram => S_ENDPGM,
        DcacheInv => S_DCACHE_INV,
        DcacheInvVol => S_DCACHE_INV_VOL,
        DcacheWb => S_DCACHE_WB,
        DcacheWbVol => S_DCACHE_WB_VOL,
        BufferWbinvl1 => BUFFER_WBINVL1,
        BufferWbinvl1Vol => BUFFER_WBINVL1_VOL,
        Incperflevel => S_INCPERFLEVEL,
        Decperflevel => S_DECPERFLEVEL,
        Sethalt => S_SETHALT,
        SleepVar => S_SLEEP_VAR,
        TtracedataImm => S_TTRACEDATA_IMM,
        Getpc => S_GETPC_B64,
        WaitLoadcnt => S_WAIT_LOADCNT,
        WaitStorecnt => S_WAIT_STORECNT,
        WaitSamplecnt => S_WAIT_SAMPLECNT,
        WaitBvhcnt => S_WAIT_BVHCNT,
        WaitExpcnt => S_WAIT_EXPCNT,
        WaitDscnt => S_WAIT_DSCNT,
        WaitKmcnt => S_WAIT_KMCNT,

        _ => return None,
    })
}

impl Selector<'_> {
    pub(crate) fn intrinsic(&mut self, value: Value) {
        use Intrinsic::*;
        let intrinsic = Intrinsic::ALL[self.ir[value].imm as usize];
        if let Some(ops) = vector_ops(intrinsic) {
            return self.vector_intrinsic(value, intrinsic, ops);
        }
        if let Some(op) = effect_op(intrinsic) {
            return self.effect(value, op, self.ir.arg_count(value));
        }
        if self.direct(value, intrinsic) {
            return;
        }
        match intrinsic {
            CycleCounter | SteadyCounter => self.clock(value, intrinsic == SteadyCounter),
            DsAppend => self.wave_counter(value, DS_APPEND),
            DsConsume => self.wave_counter(value, DS_CONSUME),
            GwsInit | GwsBarrier | GwsSemaBr | GwsSemaP | GwsSemaV | GwsSemaReleaseAll => {
                self.wave_sync(value, intrinsic)
            }
            GlobalLoadTr64 => self.transposed_load(value, GLOBAL_LOAD_TR_B64),
            GlobalLoadTr128 => self.transposed_load(value, GLOBAL_LOAD_TR_B128),
            BarrierSignalIsFirst => {
                // Outside a workgroup the instruction leaves SCC alone, and the wave is the first.
                self.push(Opcode::Real(S_CMP_EQ_U32), &[], &[ZERO, ZERO]).memory = Memory::ORDERED;
                self.push_ordered(S_BARRIER_SIGNAL_ISFIRST, &[imm(self.number(value, 0))]);
                let is_first = self.mask_from_scc();
                self.define(value, is_first);
            }
            TraceData => {
                let data = self.word(self.ir.arg(value, 0));
                self.set_m0(data);
                self.push_ordered(S_TTRACEDATA, &[]);
            }
            Barrier | WaveBarrier => self.barrier(intrinsic == Barrier),
            SchedBarrier => self.hint(value, Opcode::SchedBarrier),
            SchedGroupBarrier => self.hint(value, Opcode::SchedGroupBarrier),
            IglpOpt => self.hint(value, Opcode::IglpOpt),
            AsyncMark | WaitAsyncMark if !self.target.has(Feature::LoadToLds) => {
                self.refuse(format!("{} has no loads into LDS to wait for", self.target.name()));
            }
            AsyncMark => self.push_ordered(S_WAITCNT, &[imm(Memory::NEW_MARK)]).memory |= Memory::MARK,
            WaitAsyncMark => {
                let count = (self.number(value, 0) & 0xffff).min(Memory::NEW_MARK - 1);
                self.push_ordered(S_WAITCNT, &[imm(count)]).memory |= Memory::MARK;
            }
            SendMsg | SendMsgHalt => {
                let payload = self.word(self.ir.arg(value, 1));
                self.set_m0(payload);
                self.effect(value, if intrinsic == SendMsg { S_SENDMSG } else { S_SENDMSGHALT }, 1);
            }
            SendMsgRtn => {
                self.effect(value, if self.ty(value) == Type::I64 { S_SENDMSG_RTN_B64 } else { S_SENDMSG_RTN_B32 }, 1)
            }
            StackSave => {
                let top = self.stack_address(STACK_POINTER);
                self.define(value, top);
            }
            StackRestore => {
                let top = self.word(self.ir.arg(value, 0));
                self.set_stack_address(top);
            }
            Trap | DebugTrap => self.trap(intrinsic == Trap),
            DivScale => self.div_scale(value),
            DivFmas => self.div_fmas(value),
            DivSteps => self.div_steps(value),
            Permlane16Swap | Permlane32Swap => self.lane_swap(value, intrinsic),
            _ => {
                let result = self.input(intrinsic).unwrap_or_else(|| self.lane_intrinsic(value, intrinsic));
                self.define(value, result);
            }
        }
    }

    fn vector_intrinsic(&mut self, value: Value, intrinsic: Intrinsic, ops: [Option<Hw>; 3]) {
        let ty = self.ty(self.ir.arg(value, 0));
        let op = ops.get(ty.bits() as usize / 32).copied().flatten().filter(|_| ty != Type::BF16);
        let Some(op) = op.filter(|&op| {
            self.ty(value) == Type::I1 || u32::from(self.target.def_dwords(op, 0)) == self.ty(value).dwords()
        }) else {
            return self.refuse(format!("llvm.{} is not supported on {ty}", intrinsic.name()));
        };
        let op = if op == V_DIV_FIXUP_F16 { self.first_supported(&[op, V_DIV_FIXUP_LEGACY_F16]) } else { op };
        if op == V_MED3_F32 && self.saturate(value, self.ir.operands(value)) {
            return;
        }
        let args = self.ir.args(value);
        let source =
            |arg: Value| if self.ty(arg).is_float() { self.float_source(arg, 0) } else { self.word(arg).into() };
        let sources: SmallVec<[Source; 3]> = args.map(source).collect();
        if op == V_FREXP_EXP_I16_F16 {
            let exponent = self.apply(op, &sources);
            let extended = self.bit_field(exponent, 0, 16, true);
            return self.define(value, extended);
        }
        let scalar = match intrinsic {
            Intrinsic::Ffbh => Some(S_CLZ_I32_U32),
            Intrinsic::Ffbl => Some(S_CTZ_I32_B32),
            Intrinsic::SignedFfbh => Some(S_CLS_I32),
            _ => None,
        };
        self.define_in_either(value, scalar, op, &sources);
    }

    fn number(&self, value: Value, index: usize) -> u32 {
        self.ir.as_constant(self.ir.arg(value, index)).expect("the verifier wants a constant") as u32
    }

    /// Emits `op` on the first `count` operands.
    fn effect(&mut self, value: Value, op: Hw, count: usize) {
        let mut sources = SmallVec::<[Operand; 2]>::new();
        for (index, arg) in self.ir.args(value).take(count).enumerate() {
            let word = self.word(arg);
            sources.push(match op {
                S_BARRIER_SIGNAL => word,
                S_SLEEP_VAR => self.in_scalar(word, 1),
                S_SENDMSG_RTN_B32 | S_SENDMSG_RTN_B64 => imm(self.number(value, 0) & 0xff),
                _ if index == 0 => imm(self.number(value, 0) & 0xffff),
                _ => self.in_scalar(word, 1),
            });
        }
        let dwords = self.ty(value).dwords() as u8;
        let result = (dwords > 0).then(|| self.temp(Bank::Scalar, dwords).into());
        let memory = if matches!(op, S_SETREG_B32 | S_GETREG_B32) {
            Memory::ORDERED | Memory::BOUNDARY
        } else {
            Memory::ORDERED
        };
        self.push(Opcode::Real(op), result.as_slice(), &sources).memory = memory;
        match result {
            // The counter has 48 bits, and these processors do not extend its sign.
            Some(counter) if op == S_GETPC_B64 && self.target.has(Feature::Gfx12Insts) => {
                let high = self.op(S_SEXT_I32_I16, &[word_of(counter, 1)]);
                self.define_words(value, &[word_of(counter, 0), high]);
            }
            Some(result) => self.define(value, result),
            None => {}
        }
    }

    fn hint(&mut self, value: Value, opcode: Opcode) {
        let numbers: SmallVec<[Operand; 3]> =
            (0..self.ir.arg_count(value)).map(|index| imm(self.number(value, index))).collect();
        self.push(opcode, &[], &numbers);
    }

    pub(crate) fn is_one_wave(&self) -> bool {
        self.ir.attributes.max_workgroup_size() <= self.target.wave_size()
    }

    fn barrier(&mut self, of_workgroup: bool) {
        if !of_workgroup || self.is_one_wave() {
            self.push(Opcode::MemoryFence, &[], &[]).memory = Memory::ORDERED;
        } else if self.target.has(Feature::SplitBarriers) {
            self.push_ordered(S_BARRIER_SIGNAL, &[imm(u32::MAX)]);
            self.push_ordered(S_BARRIER_WAIT, &[imm(0xffff)]);
        } else {
            self.push_ordered(S_BARRIER, &[]);
        }
    }

    fn trap(&mut self, fatal: bool) {
        // Before doorbell ids, the handler finds the queue in s[0:1]. The wave ends, so what was there is not missed.
        if fatal && !self.target.has(Feature::ApertureRegs) {
            let queue = self.input(Intrinsic::QueuePtr).expect("an input");
            self.push(Opcode::Real(S_MOV_B64), &[Operand::Reg(Reg::sgpr(0, 2))], &[queue]).memory =
                Memory::ORDERED | Memory::BOUNDARY;
        }
        self.push_ordered(S_TRAP, &[imm(if fatal { TRAP_ID } else { DEBUG_TRAP_ID })]);
    }

    pub(crate) fn dpp_controls(&self, update: Value) -> Dpp {
        let [ctrl, rows, banks, bound] = [2, 3, 4, 5].map(|index| self.number(update, index));
        Dpp { row_mask: rows as u8 & 15, bank_mask: banks as u8 & 15, bound_ctrl: bound != 0, ..Dpp::new(ctrl as u16) }
    }

    fn lane_intrinsic(&mut self, value: Value, intrinsic: Intrinsic) -> Operand {
        use Intrinsic::*;
        let first = self.ir.arg(value, 0);
        let word = |this: &mut Self, index: usize| this.word(this.ir.arg(value, index));
        let (mask_dwords, dwords) = (self.target.mask_dwords(), self.ty(value).dwords() as u8);
        match intrinsic {
            Ballot => match self.active_mask(first, true) {
                mask if dwords == mask_dwords => mask,
                mask if dwords == 1 => word_of(mask, 0),
                mask => self.collect(Bank::Scalar, &[mask, ZERO]),
            },
            InverseBallot => {
                let mut words = self.words_of(first);
                words.resize(mask_dwords.into(), ZERO);
                self.collect(Bank::Scalar, &words)
            }
            ReadFirstLane | ReadLane => match word(self, 0) {
                uniform if !self.is_vector(uniform) => uniform,
                lanes if intrinsic == ReadFirstLane => self.op(V_READFIRSTLANE_B32, &[lanes]),
                lanes => {
                    let lane = word(self, 1);
                    self.op(V_READLANE_B32, &[lanes, lane])
                }
            },
            WriteLane => {
                let sources = [0, 1, 2].map(|index| word(self, index));
                self.op(V_WRITELANE_B32, &sources)
            }
            UpdateDpp | MovDpp8 => self.dpp_move(value, intrinsic),
            Permlane16 | PermlaneX16 => {
                let sources = [1, 2, 3, 0].map(|index| word(self, index));
                let mut alu =
                    Alu::new(if intrinsic == Permlane16 { V_PERMLANE16_B32 } else { V_PERMLANEX16_B32 }, &sources);
                alu.mods.op_sel = (self.number(value, 4) | self.number(value, 5) << 1) as u8;
                self.emit(alu)[0]
            }
            Permlane64 if self.target.is_wave32() => word(self, 0),
            Permlane64 => {
                let source = word(self, 0);
                self.op(V_PERMLANE64_B32, &[source])
            }
            DsSwizzle => {
                let source = self.tuple(first, Bank::Vector);
                self.vector_load(
                    value,
                    DS_SWIZZLE_B32,
                    &[source],
                    (self.number(value, 1) & 0xffff) as i32,
                    Memory::NONE,
                )
            }
            DsPermute | DsBpermute | DsBpermuteFi => {
                let (address, data) = (self.lds_address(first, 0), self.tuple(self.ir.arg(value, 1), Bank::Vector));
                let op = match intrinsic {
                    DsPermute => DS_PERMUTE_B32,
                    DsBpermute => DS_BPERMUTE_B32,
                    _ => DS_BPERMUTE_FI_B32,
                };
                self.vector_load(value, op, &[address.operands[0], data], address.mods.offset, Memory::NONE)
            }
            DsReadTr4B64 | DsReadTr6B96 | DsReadTr8B64 | DsReadTr16B64 => {
                let ops = [DS_LOAD_B64_TR_B4, DS_LOAD_B96_TR_B6, DS_LOAD_B64_TR_B8, DS_LOAD_B64_TR_B16];
                let address = self.lds_address(first, 0);
                let op = ops[intrinsic as usize - DsReadTr4B64 as usize];
                // Loads into LDS that inlining has brought in have no scopes.
                let is_apart = self.filled_scopes.is_some() && self.ir[value].flags.has(wavec_ir::Flags::UNTRACKED);
                let memory = if is_apart { Memory::READS_LOCAL | Memory::UNTRACKED } else { Memory::READS_LOCAL };
                self.vector_load(value, op, &address.operands, address.mods.offset, memory)
            }
            _ => self.not_legal(value),
        }
    }

    fn transposed_load(&mut self, value: Value, op: Hw) {
        if !self.target.supports(op) {
            return self.refuse_missing(op);
        }
        if self.ty(value).bits() != 32 * u32::from(self.target.def_dwords(op, 0)) {
            return self.refuse(format!("`{op}` does not give {} in wave{}", self.ty(value), self.target.wave_size()));
        }
        let address = self.global_address(self.ir.arg(value, 0), 0);
        let result = self.vector_load(value, op, &address.operands, address.mods.offset, Memory::READS_GLOBAL);
        self.define(value, result);
    }

    fn vector_load(&mut self, value: Value, op: Hw, sources: &[Operand], offset: i32, memory: Memory) -> Operand {
        let result = self.temp(Bank::Vector, self.ty(value).dwords() as u8).into();
        let inst = self.push(Opcode::Real(op), &[result], sources);
        (inst.mods.offset, inst.memory) = (offset, memory);
        result
    }

    fn dpp_move(&mut self, value: Value, intrinsic: Intrinsic) -> Operand {
        let first = self.word(self.ir.arg(value, 0));
        let mut alu = Alu { form: Form::Dpp8, ..Alu::new(V_MOV_B32, &[first]) };
        if intrinsic == Intrinsic::MovDpp8 {
            alu.mods.family = self.number(value, 1) & 0xff_ffff;
        } else {
            let dpp = self.dpp_controls(value);
            let writes_all = dpp.bound_ctrl && dpp.row_mask == 15 && dpp.bank_mask == 15;
            alu.keep = Some(first).filter(|old| !writes_all && !matches!(old, Operand::Undef(_)));
            (alu.form, alu.sources[0]) = (Form::Dpp16, self.word(self.ir.arg(value, 1)));
            alu.mods.set_dpp(dpp);
        }
        let probe = wavec_isa::Inst::new(V_MOV_B32, &[Reg::vgpr(0, 1).into()], &[Reg::vgpr(0, 1).into()]);
        if let Err(why) =
            wavec_isa::encode(self.target, &probe.with_form(alu.form).with_mods(alu.mods), &mut Vec::new())
        {
            self.refuse(format!("llvm.{} cannot be compiled for {}: {why}", intrinsic.name(), self.target.name()));
            return ZERO;
        }
        self.emit(alu)[0]
    }

    fn lane_swap(&mut self, value: Value, intrinsic: Intrinsic) {
        let op = if intrinsic == Intrinsic::Permlane16Swap { V_PERMLANE16_SWAP_B32 } else { V_PERMLANE32_SWAP_B32 };
        let sources = [1, 0].map(|index| self.tuple(self.ir.arg(value, index), Bank::Vector));
        let mods = Mods { op_sel: (self.number(value, 2) | self.number(value, 3) << 1) as u8, ..Mods::default() };
        let results = self.emit(Alu { mods, carry_out: true, ..Alu::new(op, &sources) });
        self.define_words(value, &results);
    }

    fn div_scale(&mut self, value: Value) {
        let [mut numerator, mut denominator] = self.ir.operands(value).map(|arg| self.operand(arg));
        let (op, dwords) = (
            by_width(self.ty(value), [V_DIV_SCALE_F32, V_DIV_SCALE_F32, V_DIV_SCALE_F64]),
            self.ty(value).dwords() as u8,
        );
        // The first source must be one of the other two, so their banks are settled first.
        for index in 0..2 {
            if self.check(&Alu::new(op, &[denominator, denominator, numerator])).is_err() {
                let operand = if (index == 0) == self.is_vector(numerator) { &mut denominator } else { &mut numerator };
                *operand = self.in_vector(*operand, dwords);
            }
        }
        let scaled = if self.number(value, 2) != 0 { numerator } else { denominator };
        let [result, flag] = self.op_with_carry(op, &[scaled, denominator, numerator]);
        self.define(value, result);
        self.words.push(flag);
    }

    fn div_fmas(&mut self, value: Value) {
        let sources = self.ir.operands::<3>(value).map(|arg| self.float_source(arg, 0));
        let mut alu =
            self.fold(by_width(self.ty(value), [V_DIV_FMAS_F32, V_DIV_FMAS_F32, V_DIV_FMAS_F64]), &sources, &mut None);
        let flag = self.mask_in_registers(self.ir.arg(value, 3)).part().expect("a temporary");
        alu.sources.push(Part { pin: Some(self.target.vcc()), ..flag }.into());
        let [result, _] = self.emit(alu);
        self.define(value, result);
    }

    fn div_steps(&mut self, value: Value) {
        let [d, n, r] = self.ir.operands(value).map(|arg| Source::from(self.tuple(arg, Bank::Vector)));
        let (minus_d, one) = (d.negated(32), imm(1f32.to_bits()).into());
        self.set_f32_denormals(3);
        let fma = |this: &mut Self, sources: [Source; 3]| Source::from(this.apply(V_FMA_F32, &sources));
        let error = fma(self, [minus_d, r, one]);
        let reciprocal = fma(self, [error, r, r]);
        let estimate = self.apply(V_MUL_F32, &[n, reciprocal]).into();
        let residual = fma(self, [minus_d, estimate, n]);
        let quotient = fma(self, [residual, reciprocal, estimate]);
        let residual = fma(self, [minus_d, quotient, n]);
        self.set_f32_denormals(self.kernel.float_mode.denormals_32.into());
        self.define_words(value, &[residual, reciprocal, quotient].map(|source| source.field.word));
    }

    fn set_f32_denormals(&mut self, mode: u32) {
        let others = u32::from(self.kernel.float_mode.denormals_16_64);
        let inst = match self.target.supports(S_DENORM_MODE) {
            true => self.push_ordered(S_DENORM_MODE, &[imm(mode | others << 2)]),
            false => self.push_ordered(S_SETREG_IMM32_B32, &[imm(F32_DENORMAL_FIELD), imm(mode)]),
        };
        inst.memory |= Memory::BOUNDARY;
    }
}

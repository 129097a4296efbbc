//! Intrinsics that know where a lane is: in the launch, and among the lanes of its wave.

use wavec_ir::{Intrinsic, Op, low_mask};

use crate::float::Format;
use crate::integer::combine_integers;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::registers::{Bytes, Cell};
use crate::step::Step;
use crate::wave::Group;
use crate::{Fallible, lanes_of};

impl Step<'_> {
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, group: &Group, wave: u32) -> Fallible {
        use Intrinsic::*;
        let size = self.options.wave_size;
        let uniform = match intrinsic {
            WorkitemIdX | WorkitemIdY | WorkitemIdZ => {
                let axis = intrinsic as usize - WorkitemIdX as usize;
                self.each_lane(|_, lane| group.launch.work_item(wave * size + lane)[axis].into());
                return Ok(());
            }
            WorkgroupIdX | WorkgroupIdY | WorkgroupIdZ => group.id[intrinsic as usize - WorkgroupIdX as usize].into(),
            WaveId => wave.into(),
            WavefrontSize => size.into(),
            DispatchPtr => group.dispatch_packet,
            DispatchId => 0,
            QueuePtr => group.queue,
            KernargSegmentPtr => group.kernarg,
            ImplicitargPtr => group.implicitarg,
            GroupStaticSize => group.static_lds.into(),
            SharedAperture => SHARED_APERTURE,
            PrivateAperture => PRIVATE_APERTURE,
            MemTime | MemRealTime | CycleCounter | SteadyCounter => group.steps,
            Ballot => lanes_of(self.active).fold(0, |mask, lane| mask | self.get(0, lane) << lane),
            WaveBarrier | Waitcnt | SetPrio | Sleep | Nop | DebugTrap => return Ok(()),
            SchedBarrier | SchedGroupBarrier | IglpOpt | AsyncMark | WaitAsyncMark => return Ok(()),
            SleepVar | Incperflevel | Decperflevel | TraceData | TtracedataImm => return Ok(()),
            DcacheInv | DcacheInvVol | DcacheWb | DcacheWbVol | BufferWbinvl1 | BufferWbinvl1Vol => return Ok(()),
            WaitLoadcnt | WaitStorecnt | WaitSamplecnt | WaitBvhcnt | WaitExpcnt | WaitDscnt | WaitKmcnt => {
                return Ok(());
            }
            WaveReduce => self.reduce_lanes()?,
            Trap => return Err("the program traps".into()),
            SendMsg | SendMsgRtn | SendMsgHalt | Sethalt | GetReg | SetReg | Getpc | BarrierSignalIsFirst => {
                return Err("the interpreter has no hardware registers or messages".into());
            }
            GwsInit | GwsBarrier | GwsSemaBr | GwsSemaP | GwsSemaV | GwsSemaReleaseAll => {
                return Err("the interpreter has no global wave synchronization".into());
            }
            GlobalLoadTr64 | GlobalLoadTr128 => return Err("the interpreter has no transposing global loads".into()),
            _ if intrinsic.name().contains(".sr.") => return Err("the interpreter has no stochastic rounding".into()),
            _ => return self.across_lanes(intrinsic),
        };
        self.each_lane(|_, _| uniform);
        Ok(())
    }

    /// A difference starts from zero, and every other reduction from its first lane.
    fn reduce_lanes(&self) -> Fallible<u64> {
        use Op::*;
        let (ty, width) = (self.out.ty, self.out.ty.bits());
        let op = match Op::ALL.get(self.scalar(1) as usize) {
            _ if ty.is_vector() || width > 64 => None,
            Some(&op @ (FAdd | FSub | FMul | FMinNum | FMaxNum | FMinimum | FMaximum)) => ty.is_float().then_some(op),
            Some(&op @ (Add | Sub | Mul | And | Or | Xor | SMin | SMax | UMin | UMax)) => ty.is_int().then_some(op),
            _ => None,
        };
        let op = op.ok_or("this operation does not reduce this type")?;
        let combine = |a: u64, b: u64| match ty.is_float() {
            true => Format::of(ty, &self.function.attributes).apply(op, [a, b, 0]),
            false => combine_integers(op, width, u128::from(a), u128::from(b)) as u64 & low_mask(width),
        };
        let start = matches!(op, Sub | FSub).then_some(0);
        Ok(start.into_iter().chain(lanes_of(self.active).map(|lane| self.get(0, lane))).reduce(combine).unwrap_or(0))
    }

    fn is_active(&self, lane: u32) -> bool {
        self.active >> lane & 1 != 0
    }

    /// Gives each active lane an operand as some lane has it, or else zero.
    fn gather(&mut self, out: Cell, source: impl Fn(&Self, u32) -> Option<(usize, u32)>) {
        for lane in lanes_of(self.active) {
            let bytes = match source(self, lane) {
                Some((arg, from)) => self.registers.bytes(self.args[arg], from).into(),
                None => Bytes::from_elem(0, out.ty.bytes() as usize),
            };
            self.registers.set_bytes(out, lane, &bytes);
        }
    }

    fn across_lanes(&mut self, intrinsic: Intrinsic) -> Fallible {
        use Intrinsic::*;
        let (out, size) = (self.out, self.options.wave_size);
        let span = if self.options.permutes_within_32_lanes { 32 } else { size };
        let addressed = move |step: &Self, lane: u32| lane / span * span + (step.get(0, lane) / 4) as u32 % span;
        let if_active = |step: &Self, arg: usize, from: u32| step.is_active(from).then_some((arg, from));
        match intrinsic {
            MbcntLo | MbcntHi => self.each_lane(|step, lane| {
                let below = low_mask(lane) >> if intrinsic == MbcntHi { 32 } else { 0 };
                u64::from((step.get(0, lane) & below).count_ones()) + step.get(1, lane)
            }),
            InverseBallot => self.each_lane(|step, lane| step.scalar(0) >> lane),
            ReadFirstLane => self.gather(out, |step, _| Some((0, step.active.trailing_zeros()))),
            ReadLane => self.gather(out, |step, _| Some((0, step.scalar(1) as u32 % size))),
            WriteLane => self.gather(out, |step, lane| {
                Some(if lane == step.scalar(1) as u32 % size { (0, step.active.trailing_zeros()) } else { (2, lane) })
            }),
            UpdateDpp => {
                let [control, rows, banks, zero_if_missing] = [2, 3, 4, 5].map(|arg| self.scalar(arg) as u32);
                let source = |lane| dpp_source(control, lane, size);
                source(0).ok_or_else(|| format!("{control:#x} is not a DPP control"))?;
                self.gather(out, |step, lane| match source(lane).flatten().filter(|&from| step.is_active(from)) {
                    _ if rows >> (lane / 16) & banks >> (lane / 4 % 4) & 1 == 0 => Some((0, lane)),
                    Some(from) => Some((1, from)),
                    None => (zero_if_missing == 0).then_some((0, lane)),
                });
            }
            MovDpp8 => self.gather(out, |step, lane| {
                if_active(step, 0, lane & !7 | (step.scalar(1) >> (lane % 8 * 3) & 7) as u32)
            }),
            Permlane16 | PermlaneX16 | Permlane16Var | PermlaneX16Var => self.gather(out, |step, lane| {
                let chosen = match intrinsic {
                    Permlane16Var | PermlaneX16Var => step.get(2, lane) as u32 % 16,
                    _ => ((step.scalar(3) << 32 | step.scalar(2)) >> (lane % 16 * 4) & 15) as u32,
                };
                let from =
                    (lane & !15 | chosen) ^ if matches!(intrinsic, PermlaneX16 | PermlaneX16Var) { 16 } else { 0 };
                let [reads_inactive, zero_if_missing] = [2, 1].map(|back| step.scalar(step.args.len() - back) != 0);
                if reads_inactive || step.is_active(from) {
                    Some((1, from))
                } else {
                    (!zero_if_missing).then_some((0, lane))
                }
            }),
            Permlane64 => self.gather(out, |_, lane| Some((0, (lane ^ 32) % size))),
            Permlane16Swap | Permlane32Swap => {
                let distance = if intrinsic == Permlane16Swap { 16 } else { 32 % size };
                self.gather(out, |_, lane| Some(if lane & distance == 0 { (0, lane) } else { (1, lane ^ distance) }));
                for second in self.further(1) {
                    self.gather(second, |_, lane| {
                        Some(if lane & distance == 0 { (0, lane ^ distance) } else { (1, lane) })
                    });
                }
            }
            DsSwizzle => self.gather(out, |step, lane| if_active(step, 0, swizzle_source(step.scalar(1) as u32, lane))),
            DsBpermute => self.gather(out, |step, lane| if_active(step, 1, addressed(step, lane))),
            DsBpermuteFi => self.gather(out, |step, lane| Some((1, addressed(step, lane)))),
            DsPermute => self.gather(out, |step, lane| {
                lanes_of(step.active).filter(|&from| addressed(step, from) == lane).last().map(|from| (1, from))
            }),
            _ => return self.hardware(intrinsic),
        }
        Ok(())
    }
}

/// The lane that a DPP control reads, if there is one; `None` for a control that does not exist.
fn dpp_source(control: u32, lane: u32, size: u32) -> Option<Option<u32>> {
    let (row, position, count) = (lane & !15, lane % 16, control % 16);
    Some(match control {
        0..=0xff => Some(lane & !3 | control >> (lane % 4 * 2) & 3),
        0x101..=0x10f => (position + count < 16).then_some(lane + count),
        0x111..=0x11f => position.checked_sub(count).map(|position| row + position),
        0x121..=0x12f => Some(row + (position + 16 - count) % 16),
        0x130 => (lane + 1 < size).then_some(lane + 1),
        0x134 => Some((lane + 1) % size),
        0x138 => lane.checked_sub(1),
        0x13c => Some((lane + size - 1) % size),
        0x140 => Some(lane ^ 15),
        0x141 => Some(lane ^ 7),
        0x142 => row.checked_sub(1),
        0x143 => (lane >= 32).then_some(31),
        0x150..=0x15f => Some(row + count),
        0x160..=0x16f => Some(lane ^ count),
        _ => return None,
    })
}

fn swizzle_source(pattern: u32, lane: u32) -> u32 {
    let [low, middle, high] = [0, 5, 10].map(|first| pattern >> first & 31);
    let within = match pattern & 0xffff {
        0xe000.. => (lane.reverse_bits() >> 27 >> low.count_ones()) | lane & low,
        0xc000.. => lane & low | (lane + if high & 1 == 0 { middle } else { 32 - middle }) & !low,
        0x8000.. => lane & !3 | pattern >> (lane % 4 * 2) & 3,
        _ => (lane & low | middle) ^ high,
    };
    lane & 32 | within & 31
}

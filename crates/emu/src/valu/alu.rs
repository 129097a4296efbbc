//! The path of a vector instruction's operands: fetch with modifiers, compute in every lane, write under EXEC.
//!
//! An operation is a closure over one lane's values, such as `|a: f32, b: u32| ...`. Its parameter and result types
//! say how operands are fetched and written. The loop over the lanes has no branch on EXEC, so it vectorizes.

use super::lane::Lane;
use crate::float::{self, F16, Float, Format, NanRule, Round};
use crate::hardware::Hardware;
use crate::instruction::{Dpp, Field, Instruction, Operand, Type, Unused};
use crate::lanes::{Lanes, expand_mask, lanes_of, mask_where, shuffle, whole_halves};
use crate::simd::{Simd, vectorized};
use crate::wave::{Mode, Wave};

/// The low and the high word of a value in every lane.
pub type Words = [Lanes; 2];

/// Which elements of its operands an instruction is working on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Low,
    High,
}

/// An instruction's result, before it is written.
#[derive(Clone)]
#[repr(C, align(64))]
pub struct Output {
    pub words: Words,
    /// A carry or a similar flag for each lane.
    pub flags: Lanes,
    pub ty: Type,
    pub enabled: u64,
}

/// Space for operands, kept between instructions.
#[repr(C, align(64))]
pub struct Buffers {
    pub sources: [Words; 4],
    pub output: Output,
}

impl Default for Buffers {
    fn default() -> Self {
        let output = Output { words: [[0; 64]; 2], flags: [0; 64], ty: Type::Int32, enabled: 0 };
        Buffers { sources: [[[0; 64]; 2]; 4], output }
    }
}

pub struct Alu<'a> {
    pub wave: &'a Wave,
    pub hardware: &'a Hardware,
    pub instruction: &'a Instruction,
    pub buffers: &'a mut Buffers,
    pub lanes: usize,
    pub part: Part,
    /// The mode to work in. An operation that ignores part of the wave's mode changes it.
    pub mode: Mode,
}

/// Computes an instruction's result into the buffers.
pub type Operation = fn(&mut Alu);

/// The low and the high words of a source, wherever they are.
type View<'a> = [&'a Lanes; 2];

#[inline(always)]
fn views<'a, const N: usize>(in_place: [Option<View<'a>>; N], fetched: &'a [Words; 4]) -> [View<'a>; N] {
    let mut views = [[&fetched[0][0]; 2]; N];
    for index in 0..N {
        views[index] = in_place[index].unwrap_or([&fetched[index][0], &fetched[index][1]]);
    }
    views
}

#[inline(always)]
fn get<L: Lane>([low, high]: View, lane: usize) -> L {
    L::of_words(low[lane], if L::TYPE.bits() == 64 { high[lane] } else { 0 })
}

impl<'a> Alu<'a> {
    pub fn round<F: Float>(&self) -> Round {
        self.mode.round(F::FORMAT)
    }

    pub fn clamps(&self) -> bool {
        self.instruction.modifiers.clamp && self.hardware.integer_clamp
    }

    pub fn keep_denormals(&mut self) {
        self.mode.0 |= 0xf0;
    }

    /// Prepares for a minimum or maximum, and says what it does with NaNs.
    pub fn min_max_rule(&mut self) -> NanRule {
        if self.instruction.modifiers.propagates_nans {
            return NanRule::Propagate;
        }
        if !self.hardware.min_max_flush {
            self.keep_denormals();
        }
        if self.hardware.ieee_mode_bit && self.mode.has(Mode::IEEE) { NanRule::IgnoreQuiet } else { NanRule::Ignore }
    }

    #[inline(always)]
    pub fn unary<A: Lane, R: Lane>(&mut self, f: impl Fn(A) -> R) {
        self.apply(
            [A::TYPE],
            #[inline(always)]
            |[a], lane| f(get(a, lane)),
        );
    }

    #[inline(always)]
    pub fn binary<A: Lane, B: Lane, R: Lane>(&mut self, f: impl Fn(A, B) -> R) {
        self.apply(
            [A::TYPE, B::TYPE],
            #[inline(always)]
            |[a, b], lane| f(get(a, lane), get(b, lane)),
        );
    }

    /// An absent third source is zero.
    #[inline(always)]
    pub fn ternary<A: Lane, B: Lane, C: Lane, R: Lane>(&mut self, f: impl Fn(A, B, C) -> R) {
        self.apply(
            [A::TYPE, B::TYPE, C::TYPE],
            #[inline(always)]
            |[a, b, c], lane| f(get(a, lane), get(b, lane), get(c, lane)),
        );
    }

    /// [`Alu::ternary`] for an operation that vectorizes in most lanes. `usual` says in which, and `rare` does the rest.
    #[inline(always)]
    pub fn mostly<A: Lane, R: Lane>(&mut self, usual: impl Fn([A; 3]) -> (R, bool), rare: impl Fn([A; 3]) -> R) {
        let in_place = self.sources([A::TYPE; 3]);
        let (Buffers { sources, output }, lanes) = (&mut *self.buffers, self.lanes);
        let [a, b, c] = views(in_place, sources);
        let operands = move |lane| [get(a, lane), get(b, lane), get(c, lane)];
        output.compute(
            self.hardware.simd,
            lanes,
            #[inline(always)]
            |lane| usual(operands(lane)).0,
        );
        let exceptions = vectorized!(
            self.hardware.simd,
            !mask_where(
                #[inline(always)]
                |lane| usual(operands(lane)).1
            )
        );
        for lane in lanes_of(exceptions & output.enabled) {
            output.put(lane, rare(operands(lane)));
        }
        self.finish_as(R::TYPE);
    }

    #[inline(always)]
    fn apply<const N: usize, R: Lane>(&mut self, types: [Type; N], f: impl Fn([View; N], usize) -> R) {
        let in_place = self.sources(types);
        let views = views(in_place, &self.buffers.sources);
        self.buffers.output.compute(
            self.hardware.simd,
            self.lanes,
            #[inline(always)]
            move |lane| f(views, lane),
        );
        self.finish_as(R::TYPE);
    }

    /// Computes the result from sources that have been fetched.
    #[inline(always)]
    pub fn each_lane<R: Lane>(&mut self, f: impl Fn(&[Words; 4], usize) -> R) {
        let Buffers { sources, output } = &mut *self.buffers;
        output.compute(
            self.hardware.simd,
            self.lanes,
            #[inline(always)]
            |lane| f(sources, lane),
        );
        self.finish_as(R::TYPE);
    }

    #[inline(always)]
    fn finish_as(&mut self, ty: Type) {
        self.buffers.output.ty = ty;
        match ty {
            Type::F16 => self.finish::<F16>(),
            Type::F32 => self.finish::<f32>(),
            Type::F64 => self.finish::<f64>(),
            _ => {}
        }
    }

    #[inline(always)]
    fn sources<const N: usize>(&mut self, types: [Type; N]) -> [Option<View<'a>>; N] {
        let mut in_place = [None; N];
        for index in 0..N {
            in_place[index] = self.source(index, types[index]);
        }
        in_place
    }

    /// The registers of a source that needs no change. Any other source is fetched.
    #[inline(always)]
    fn source(&mut self, index: usize, ty: Type) -> Option<View<'a>> {
        let is_flushed = match ty {
            Type::F16 | Type::F64 => self.mode.flushes_inputs(Format::F64),
            Type::F32 => self.mode.flushes_inputs(Format::F32),
            _ => false,
        };
        let (wave, instruction): (&'a Wave, _) = (self.wave, self.instruction);
        let (selectors, negations) = self.selectors_and_negations();
        match (wave.registers(instruction.sources[index]), self.part) {
            _ if is_flushed => {}
            (registers @ [low, ..], Part::Whole) if instruction.modified_sources >> index & 1 == 0 => {
                return Some([low, registers.get(1).unwrap_or(low)]);
            }
            (pair @ [_, _], Part::Low | Part::High) if ty.bits() == 32 && negations >> index & 1 == 0 => {
                return Some([&pair[usize::from(selectors >> index & 1)]; 2]);
            }
            ([], Part::Whole) if instruction.modified_sources >> index & 1 == 0 => {
                let (value, words) = (wave.uniform(instruction.sources[index]), &mut self.buffers.sources[index]);
                fetch_uniform(self.hardware.simd, words, value, ty);
                return None;
            }
            _ => {}
        }
        self.fetch(index, ty);
        None
    }

    /// For the part in hand, a bit for each source.
    #[inline(always)]
    fn selectors_and_negations(&self) -> (u8, u8) {
        let modifiers = &self.instruction.modifiers;
        match self.part {
            Part::High => (modifiers.op_sel_hi, modifiers.neg_hi),
            _ => (modifiers.op_sel, modifiers.neg),
        }
    }

    /// Reads a source with all its modifiers.
    #[inline(never)]
    pub fn fetch(&mut self, index: usize, ty: Type) {
        vectorized!(self.hardware.simd, self.fetch_modified(index, ty));
    }

    #[inline(always)]
    fn fetch_modified(&mut self, index: usize, ty: Type) {
        let modifiers = &self.instruction.modifiers;
        let wide = ty.bits() == 64 || (self.part != Part::Whole && ty.bits() == 32);
        self.fetch_raw(index, ty, wide);
        let (selectors, negations) = self.selectors_and_negations();
        let words = &mut self.buffers.sources[index];
        if selectors >> index & 1 != 0 {
            match ty.bits() {
                16 => words[0].iter_mut().for_each(|word| *word >>= 16),
                32 if wide => words[0] = words[1],
                _ => {}
            }
        }
        let (negate, absolute) = (negations >> index & 1 != 0, modifiers.abs >> index & 1 != 0);
        if (negate || absolute) && ty != Type::Mask {
            let sign = if ty.bits() == 16 { 0x8000 } else { 0x8000_0000 };
            let (clear, flip) = (if absolute { sign } else { 0 }, if negate { sign } else { 0 });
            words[usize::from(ty.bits() == 64)].iter_mut().for_each(|word| *word = (*word & !clear) ^ flip);
        }
        match ty {
            Type::F16 if self.mode.flushes_inputs(Format::F16) => update(words, self.lanes, F16::flushed),
            Type::F32 if self.mode.flushes_inputs(Format::F32) => update(words, self.lanes, f32::flushed),
            Type::F64 if self.mode.flushes_inputs(Format::F64) => update(words, self.lanes, f64::flushed),
            _ => {}
        }
    }

    /// Reads a source through DPP or SDWA, but without the modifiers of VOP3.
    #[inline(always)]
    pub fn fetch_raw(&mut self, index: usize, ty: Type, wide: bool) {
        let (operand, modifiers) = (self.instruction.sources[index], &self.instruction.modifiers);
        let words = &mut self.buffers.sources[index];
        if let Operand::Vector { first, count } = operand {
            words[0] = self.wave.vectors[usize::from(first)];
            if wide && count > 1 {
                words[1] = self.wave.vectors[usize::from(first) + 1];
            }
        } else {
            spread(words, self.wave.uniform(operand), ty, wide);
        }
        if let (Some(dpp), 0) = (&modifiers.dpp, index) {
            self.buffers.output.enabled &= permute(dpp, self.wave, &mut words[..1 + usize::from(wide)]);
        }
        if let (Some(sdwa), 0 | 1) = (&modifiers.sdwa, index) {
            let Field { shift, bits } = sdwa.sources[index];
            let (left, right) = (32 - bits - shift, 32 - bits);
            match sdwa.sign_extend[index] {
                true => words[0].iter_mut().for_each(|word| *word = ((*word as i32) << left >> right) as u32),
                false => words[0].iter_mut().for_each(|word| *word = *word << left >> right),
            }
        }
    }

    /// Applies the output modifier, the clamp and the denormal mode.
    #[inline(always)]
    fn finish<F: Float + Lane>(&mut self) {
        let modifiers = &self.instruction.modifiers;
        if modifiers.omod != 0 || modifiers.clamp || self.mode.flushes_results(F::FORMAT) {
            vectorized!(self.hardware.simd, self.modify_result::<F>());
        }
    }

    #[inline(always)]
    fn modify_result<F: Float + Lane>(&mut self) {
        let (modifiers, mode, lanes) = (&self.instruction.modifiers, self.mode, self.lanes);
        let words = &mut self.buffers.output.words;
        let flushes = mode.flushes_results(F::FORMAT);
        let ieee = self.hardware.ieee_mode_bit && mode.has(Mode::IEEE);
        if modifiers.omod != 0 && (self.hardware.omod_in_any_mode || (flushes && !ieee)) {
            let factor = F::of([1.0, 2.0, 4.0, 0.5][usize::from(modifiers.omod)]);
            let scaled = |value| float::mul(value, factor, mode.round(F::FORMAT)).flushed();
            update(words, lanes, |value: F| if scaled(value).wide() == 0.0 { F::of_bits(0) } else { scaled(value) });
        }
        if flushes {
            update(words, lanes, F::flushed);
        }
        if modifiers.clamp {
            let nan_to_zero = mode.has(Mode::DX10_CLAMP) || !self.hardware.ieee_mode_bit;
            update(words, lanes, |value: F| float::saturate(value, nan_to_zero));
        }
    }
}

#[inline(always)]
fn put<L: Lane>(words: &mut Words, lane: usize, value: L) {
    words[0][lane] = value.words() as u32;
    if L::TYPE.bits() == 64 {
        words[1][lane] = (value.words() >> 32) as u32;
    }
}

#[inline(always)]
fn update<L: Lane>(words: &mut Words, lanes: usize, f: impl Fn(L) -> L) {
    for lane in 0..whole_halves(lanes) {
        put(words, lane, f(get([&words[0], &words[1]], lane)));
    }
}

#[inline(always)]
fn fetch_uniform(simd: Simd, words: &mut Words, value: u64, ty: Type) {
    match ty {
        Type::Mask => vectorized!(simd, words => spread(words, value, Type::Mask, false)),
        _ if ty.bits() == 64 => vectorized!(simd, words => spread(words, value, Type::Int64, true)),
        _ => vectorized!(simd, words => spread(words, value, Type::Int32, false)),
    }
}

/// Gives every lane a uniform `value`, or its own bit of a mask.
#[inline(always)]
fn spread(words: &mut Words, value: u64, ty: Type, wide: bool) {
    words[0] = if ty == Type::Mask { expand_mask(value) } else { [value as u32; 64] };
    if wide {
        words[1] = [(value >> 32) as u32; 64];
    }
}

/// Moves values between lanes, and returns the lanes that may write their result.
#[inline(always)]
fn permute(dpp: &Dpp, wave: &Wave, registers: &mut [Lanes]) -> u64 {
    let readable = if dpp.fetch_inactive { wave.all_lanes } else { wave.exec() };
    for register in registers {
        shuffle(register, wave.lanes, readable, &dpp.sources);
    }
    if dpp.zero_fill {
        return dpp.writable;
    }
    if readable == wave.all_lanes {
        return dpp.writable & mask_where(|lane| dpp.sources[lane] < wave.lanes as u8);
    }
    let mut has_source = [1; 64];
    shuffle(&mut has_source, wave.lanes, readable, &dpp.sources);
    dpp.writable & mask_where(|lane| has_source[lane] != 0)
}

impl Output {
    /// The loop over the lanes.
    #[inline(always)]
    fn compute<R: Lane>(&mut self, simd: Simd, lanes: usize, f: impl Fn(usize) -> R) {
        let output = self;
        vectorized!(simd, output => for lane in 0..whole_halves(lanes) {
            output.put(lane, f(lane));
        });
    }

    #[inline(always)]
    fn put<R: Lane>(&mut self, lane: usize, result: R) {
        put(&mut self.words, lane, result);
        if let Some(flag) = result.flag() {
            self.flags[lane] = flag.into();
        }
    }

    /// Writes the result to vector registers. A 16-bit result in the low half keeps the other if `keeps_high`.
    #[inline(always)]
    pub fn write(&mut self, wave: &mut Wave, instruction: &Instruction, keeps_high: bool) {
        let (result, modifiers) = (instruction.results[0], &instruction.modifiers);
        let (field, unused) = match &modifiers.sdwa {
            _ if self.ty.bits() == 64 => (Field::WHOLE, Unused::Zeroed),
            Some(sdwa) => (sdwa.result, sdwa.unused),
            None if self.ty.bits() == 16 && modifiers.high_result() => (Field { shift: 16, bits: 16 }, Unused::Kept),
            None if self.ty.bits() == 16 && keeps_high => (Field { shift: 0, bits: 16 }, Unused::Kept),
            None => (Field::WHOLE, Unused::Zeroed),
        };
        if field != Field::WHOLE {
            let (mask, spare) = (field.mask(), 32 - field.bits);
            let kept = if unused == Unused::Kept { !mask } else { 0 };
            for (word, old) in self.words[0].iter_mut().zip(&wave.registers(result)[0]) {
                *word = match unused {
                    Unused::SignExtended => (((*word as i32) << spare >> spare) << field.shift) as u32,
                    _ => *word << field.shift & mask | old & kept,
                };
            }
        }
        wave.write_lanes(result, 0, &self.words[0], self.enabled);
        if self.ty.bits() == 64 {
            wave.write_lanes(result, 1, &self.words[1], self.enabled);
        }
    }
}

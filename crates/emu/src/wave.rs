//! The state of a wave.

use crate::float::{Format, Round};
use crate::instruction::{Operand, scalar};
use crate::lanes::{Aligned, Lanes, Row, lane_bits, set_where};
use crate::rules::{Counters, StateId};

/// What uninitialized state holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Junk {
    /// Far from zero, no valid address, and a NaN as any kind of float.
    #[default]
    Usual,
    /// The sanitizer's twins have these.
    Inverted,
    Zero,
}

impl Junk {
    pub fn word(self, place: u32) -> u32 {
        let usual = 0xfff0_7fc1 | place.wrapping_mul(0x9e37_79b9) >> 8 & 0x000f_003e;
        match self {
            Junk::Usual => usual,
            Junk::Inverted => !usual,
            Junk::Zero => 0,
        }
    }

    /// What a scalar register holds at the start.
    pub fn scalar(self, number: u16) -> u32 {
        self.word(!u32::from(number))
    }

    /// Grows `bytes`, which are whole words, to `size`.
    pub fn extend(self, bytes: &mut Vec<u8>, size: usize) {
        let start = bytes.len() / 4;
        bytes.resize(size.next_multiple_of(4), 0);
        for (word, place) in bytes.as_chunks_mut().0[start..].iter_mut().zip(start as u32..) {
            *word = self.word(place).to_le_bytes();
        }
        bytes.truncate(size);
    }
}

/// The MODE register.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode(pub u32);

impl Mode {
    pub const DX10_CLAMP: u32 = 1 << 8;
    pub const IEEE: u32 = 1 << 9;
    pub const FP16_OVERFLOW: u32 = 1 << 23;
    pub const GPR_INDEXING: u32 = 1 << 27;

    #[inline]
    pub fn has(self, bit: u32) -> bool {
        self.0 & bit != 0
    }

    #[inline]
    fn field(self, first: u32, format: Format) -> u32 {
        self.0 >> (first + if format.width() == 32 { 0 } else { 2 }) & 3
    }

    #[inline]
    pub fn round(self, format: Format) -> Round {
        Round::from_field(self.field(0, format))
    }

    #[inline]
    pub fn flushes_inputs(self, format: Format) -> bool {
        self.field(4, format) & 1 == 0
    }

    #[inline]
    pub fn flushes_results(self, format: Format) -> bool {
        self.field(4, format) & 2 == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Running,
    AtBarrier,
    Ended,
}

#[derive(Clone)]
pub struct Wave {
    /// Its number in the workgroup.
    pub id: u32,
    pub lanes: usize,
    /// A bit for each of them.
    pub all_lanes: u64,
    pub pc: u64,
    pub status: Status,
    pub scalars: [u32; scalar::COUNT],
    pub scc: bool,
    pub mode: Mode,
    /// VGPRs, and AGPRs from [`crate::instruction::FIRST_AGPR`].
    pub vectors: Aligned<u32>,
    /// How many times the barrier must have opened for this wave to pass it.
    pub barrier_phase: Option<u64>,
    pub counters: Counters,
    pub hazards: StateId,
}

impl Wave {
    /// A wave with junk in every register.
    pub fn new(lanes: usize, vector_count: usize, junk: Junk) -> Wave {
        let register = |number: usize| std::array::from_fn(|lane| junk.word((number * 64 + lane) as u32));
        Wave {
            id: 0,
            lanes,
            all_lanes: u64::MAX >> (64 - lanes),
            pc: 0,
            status: Status::Running,
            scalars: std::array::from_fn(|number| junk.scalar(number as u16)),
            scc: junk == Junk::Usual,
            mode: Mode::default(),
            vectors: Aligned::new(&Vec::from_iter((0..vector_count).map(register))),
            barrier_phase: None,
            counters: Counters::default(),
            hazards: StateId::default(),
        }
    }

    #[inline]
    pub fn pair(&self, first: u16) -> u64 {
        u64::from(self.scalars[usize::from(first)]) | u64::from(self.scalars[usize::from(first) + 1]) << 32
    }

    #[inline]
    pub fn set_pair(&mut self, first: u16, value: u64) {
        self.scalars[usize::from(first)] = value as u32;
        self.scalars[usize::from(first) + 1] = (value >> 32) as u32;
    }

    #[inline]
    pub fn exec(&self) -> u64 {
        self.pair(scalar::EXEC) & self.all_lanes
    }

    #[inline]
    pub fn vcc(&self) -> u64 {
        self.pair(scalar::VCC) & self.all_lanes
    }

    pub fn m0(&self) -> u32 {
        self.scalars[usize::from(scalar::M0)]
    }

    /// Writes a lane mask, which takes one register or two.
    #[inline]
    pub fn set_mask(&mut self, first: u16, mask: u64) {
        self.write_scalar(Operand::Scalar { first, count: (self.lanes / 32) as u8 }, mask);
    }

    /// The value of an operand that is the same in all lanes.
    #[inline(always)]
    pub fn uniform(&self, operand: Operand) -> u64 {
        match operand {
            Operand::Scalar { first, count: 1 } => self.scalars[usize::from(first)].into(),
            Operand::Scalar { first, .. } => self.pair(first),
            Operand::Constant(bits) => bits,
            Operand::None => 0,
            _ => self.flag(operand).into(),
        }
    }

    #[inline(never)]
    fn flag(&self, operand: Operand) -> bool {
        match operand {
            Operand::Scc => self.scc,
            Operand::VccZero => self.vcc() == 0,
            Operand::ExecZero => self.exec() == 0,
            _ => false,
        }
    }

    #[inline]
    pub fn word(&self, operand: Operand) -> u32 {
        self.uniform(operand) as u32
    }

    #[inline]
    pub fn write_scalar(&mut self, operand: Operand, value: u64) {
        match operand {
            Operand::Scalar { first, count: 1 } => self.scalars[usize::from(first)] = value as u32,
            Operand::Scalar { first, .. } => self.set_pair(first, value),
            _ => {}
        }
    }

    /// The `index`th register of a vector operand; a uniform operand in every lane.
    #[inline(always)]
    pub fn register(&self, operand: Operand, index: usize) -> Row {
        Row(match operand {
            Operand::Vector { first, .. } => self.vectors[usize::from(first) + index],
            _ => [self.word(operand); 64],
        })
    }

    /// The registers of a scalar operand; none for another kind.
    #[inline]
    pub fn words(&self, operand: Operand) -> &[u32] {
        match operand {
            Operand::Scalar { first, count } => &self.scalars[first.into()..][..count.into()],
            _ => &[],
        }
    }

    /// `width` bits of a lane's operand, from bit `at`.
    pub fn lane_bits(&self, operand: Operand, lane: usize, at: u32, width: u32) -> u64 {
        match self.registers(operand) {
            [] => self.uniform(operand).checked_shr(at).unwrap_or(0) & u64::MAX >> (64 - width),
            registers => lane_bits(registers, lane, at, width),
        }
    }

    /// The registers of a vector operand; none for another kind.
    #[inline]
    pub fn registers(&self, operand: Operand) -> &[Lanes] {
        match operand {
            Operand::Vector { first, count } => &self.vectors[first.into()..][..count.into()],
            _ => &[],
        }
    }

    #[inline]
    pub fn registers_mut(&mut self, operand: Operand) -> &mut [Lanes] {
        match operand {
            Operand::Vector { first, count } => &mut self.vectors[first.into()..][..count.into()],
            _ => &mut [],
        }
    }

    /// Writes the `enabled` lanes of the `index`th register of a vector operand.
    #[inline(always)]
    pub fn write_lanes(&mut self, operand: Operand, index: usize, values: &Lanes, enabled: u64) {
        if let Some(register) = self.registers_mut(operand).get_mut(index) {
            set_where(register, enabled, |lane, _| values[lane]);
        }
    }
}

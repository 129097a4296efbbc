//! How long each instruction takes.

use crate::hardware::{Hardware, MatrixCore};
use crate::rules::{Footprint, Kind, MatrixPipe, Unit};

/// What the timing model knows of a compute unit.
#[derive(Clone, Debug)]
pub struct Rates {
    /// The cycles between two instructions of one wave.
    pub issue_interval: u64,
    pub simd_width: u64,
    /// The cycles from the end of a vector instruction until its result can be used.
    pub vector_latency: u64,
    /// How many times longer a 64-bit float operation takes than a 32-bit one.
    pub double_rate: u64,
    pub wmma_cycles: u64,
    pub lds_banks: usize,
    /// How many LDS arrays and vector caches the four SIMDs share.
    pub memory_pipes: usize,
    /// For each SIMD: its waves, its registers of one wave's width, and the unit in which those are given out.
    pub max_waves: usize,
    pub vgpr_file: usize,
    pub vgpr_block: usize,
}

impl Rates {
    pub fn of(version @ [major, minor, _]: [u8; 3], core: MatrixCore, wave_size: u32) -> Rates {
        let is_unified = !matches!(core, MatrixCore::None | MatrixCore::Cdna1);
        let is_large = matches!(version, [11, 0, 0 | 1] | [11, 5, 1] | [12, ..]);
        let halves = wave_size as usize / 32;
        let (max_waves, vgpr_file, vgpr_block) = match major {
            ..=9 if is_unified => (8, 512, 8),
            ..=9 => (10, 256, 4),
            10 if minor == 1 => (20, 1024 / halves, 8 / halves),
            _ if is_large => (16, 1536 / halves, 24 / halves),
            _ => (16, 1024 / halves, 16 / halves),
        };
        let is_rdna = major >= 10;
        Rates {
            issue_interval: if is_rdna { 1 } else { 4 },
            simd_width: if is_rdna { 32 } else { 16 },
            vector_latency: if is_rdna { 4 } else { 0 },
            double_rate: match version {
                _ if is_unified => 1,
                [9, 0, 6 | 8] | [7, 0, 1] => 2,
                [6, 0, 0] => 4,
                _ if major >= 11 => 32,
                _ => 16,
            },
            wmma_cycles: if major >= 12 { 16 } else { 32 },
            lds_banks: if core == MatrixCore::Cdna4 { 64 } else { 32 },
            memory_pipes: if is_rdna { 2 } else { 1 },
            max_waves,
            vgpr_file,
            vgpr_block,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pipe {
    Vector,
    Matrix,
    Transcendental,
    Scalar,
    None,
}

/// The cycles for which an instruction holds its wave and its pipe, and those until its result is ready.
pub struct Cost {
    pub pipe: Pipe,
    pub issue: u64,
    pub occupancy: u64,
    pub latency: u64,
}

impl Cost {
    pub fn of(footprint: &Footprint, hardware: &Hardware, lanes: u32) -> Cost {
        let (name, rates) = (footprint.name, &hardware.rates);
        // A GCN wave issues every fourth cycle. An RDNA wave issues every cycle, and takes two for 64 lanes.
        let (slot, pass) = (rates.issue_interval, u64::from(lanes) / rates.simd_width);
        let vector = |pipe, rate: u64| {
            let occupancy = pass * rate;
            Cost {
                pipe,
                issue: if pipe == Pipe::Vector { occupancy } else { pass },
                occupancy,
                latency: occupancy + rates.vector_latency,
            }
        };
        let is_wide_product = name.starts_with("v_mul_lo_u32")
            || name.contains("mul_hi") && !name.ends_with("24")
            || name.starts_with("v_mad_co");
        match footprint.unit {
            Unit::Valu => match footprint.matrix {
                // AMD's Matrix Instruction Calculator lists which of them let vector instructions run beside them.
                Some(timing) if timing.pipe == MatrixPipe::Xdl => vector(Pipe::Matrix, timing.passes.into()),
                Some(timing) => Cost { issue: pass, ..vector(Pipe::Vector, timing.passes.into()) },
                None if footprint.is(Kind::WMMA) => {
                    Cost { latency: rates.wmma_cycles, occupancy: rates.wmma_cycles, issue: pass, pipe: Pipe::Vector }
                }
                None if name.contains("f64") => {
                    vector(Pipe::Vector, rates.double_rate * if footprint.is(Kind::TRANSCENDENTAL) { 2 } else { 1 })
                }
                None if footprint.is(Kind::TRANSCENDENTAL) && slot == 1 => vector(Pipe::Transcendental, 4),
                None if footprint.is(Kind::TRANSCENDENTAL) => vector(Pipe::Vector, 4),
                None if is_wide_product && matches!(hardware.matrix_core, MatrixCore::None | MatrixCore::Cdna1) => {
                    vector(Pipe::Vector, 4)
                }
                None => vector(Pipe::Vector, 1),
            },
            Unit::Salu => Cost { pipe: Pipe::Scalar, issue: slot, occupancy: slot, latency: slot.max(2) },
            Unit::Control if matches!(name, "s_delay_alu" | "s_clause" | "s_wait_alu") => {
                Cost { pipe: Pipe::None, issue: 0, occupancy: 0, latency: 0 }
            }
            _ => Cost { pipe: Pipe::None, issue: slot * u64::from(footprint.wait_states), occupancy: 0, latency: 0 },
        }
    }
}

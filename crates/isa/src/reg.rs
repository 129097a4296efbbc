//! Physical registers, numbered the same way on every generation.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum File {
    /// Special registers included.
    Sgpr,
    Vgpr,
    Agpr,
}

/// A run of registers. `NULL`, `SCC`, `VCCZ` and `EXECZ` have one dword whatever the width of the operand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg {
    pub file: File,
    pub index: u16,
    pub dwords: u8,
}

impl Reg {
    pub const VCC: Reg = Reg::sgpr(106, 2);
    pub const VCC_LO: Reg = Reg::sgpr(106, 1);
    pub const VCC_HI: Reg = Reg::sgpr(107, 1);
    /// The first of 16 trap registers.
    pub const TTMP0: Reg = Reg::sgpr(108, 1);
    pub const M0: Reg = Reg::sgpr(124, 1);
    pub const NULL: Reg = Reg::sgpr(125, 1);
    pub const EXEC: Reg = Reg::sgpr(126, 2);
    pub const EXEC_LO: Reg = Reg::sgpr(126, 1);
    pub const EXEC_HI: Reg = Reg::sgpr(127, 1);
    pub const FLAT_SCRATCH: Reg = Reg::sgpr(128, 2);
    pub const FLAT_SCRATCH_LO: Reg = Reg::sgpr(128, 1);
    pub const FLAT_SCRATCH_HI: Reg = Reg::sgpr(129, 1);
    pub const XNACK_MASK: Reg = Reg::sgpr(130, 2);
    pub const TBA: Reg = Reg::sgpr(132, 2);
    pub const TMA: Reg = Reg::sgpr(134, 2);
    /// The apertures are read whole: their high halves cannot be named.
    pub const SHARED_BASE: Reg = Reg::sgpr(136, 2);
    pub const SHARED_LIMIT: Reg = Reg::sgpr(138, 2);
    pub const PRIVATE_BASE: Reg = Reg::sgpr(140, 2);
    pub const PRIVATE_LIMIT: Reg = Reg::sgpr(142, 2);
    pub const POPS_EXITING_WAVE_ID: Reg = Reg::sgpr(144, 1);
    pub const VCCZ: Reg = Reg::sgpr(145, 1);
    pub const EXECZ: Reg = Reg::sgpr(146, 1);
    pub const SCC: Reg = Reg::sgpr(147, 1);
    pub const LDS_DIRECT: Reg = Reg::sgpr(148, 1);

    /// One more than the greatest [`Reg::unit`].
    pub const UNITS: usize = 768;

    #[inline]
    pub const fn new(file: File, index: u16, dwords: u8) -> Reg {
        Reg { file, index, dwords }
    }

    #[inline]
    pub const fn sgpr(index: u16, dwords: u8) -> Reg {
        Reg::new(File::Sgpr, index, dwords)
    }

    #[inline]
    pub const fn vgpr(index: u16, dwords: u8) -> Reg {
        Reg::new(File::Vgpr, index, dwords)
    }

    #[inline]
    pub const fn agpr(index: u16, dwords: u8) -> Reg {
        Reg::new(File::Agpr, index, dwords)
    }

    pub const fn ttmp(index: u16, dwords: u8) -> Reg {
        Reg::sgpr(Reg::TTMP0.index + index, dwords)
    }

    /// A dense number for the first dword: scalar registers from 0, VGPRs from 256, AGPRs from 512.
    #[inline]
    pub const fn unit(self) -> usize {
        self.file as usize * 256 + self.index as usize
    }

    #[inline]
    pub const fn units(self) -> Range<usize> {
        self.unit()..self.unit() + self.dwords as usize
    }

    /// The one-dword register with this [`Reg::unit`].
    #[inline]
    pub const fn from_unit(unit: usize) -> Reg {
        Reg::new([File::Sgpr, File::Vgpr, File::Agpr][unit / 256], (unit % 256) as u16, 1)
    }

    /// `dwords` registers, starting `offset` into this run.
    #[inline]
    pub const fn part(self, offset: u8, dwords: u8) -> Reg {
        Reg::new(self.file, self.index + offset as u16, dwords)
    }

    #[inline]
    pub const fn overlaps(self, other: Reg) -> bool {
        self.unit() < other.units().end && other.unit() < self.units().end
    }

    /// A VGPR or an AGPR.
    #[inline]
    pub const fn is_vector(self) -> bool {
        !matches!(self.file, File::Sgpr)
    }

    /// VCC, EXEC, M0 and the other scalar registers that are not `sN`.
    #[inline]
    pub const fn is_special(self) -> bool {
        !self.is_vector() && self.index >= Reg::VCC.index
    }

    /// The special registers that have a name of their own, in LLVM's spelling.
    pub const NAMED: [(&'static str, Reg); 29] = [
        ("vcc", Reg::VCC),
        ("vcc_lo", Reg::VCC_LO),
        ("vcc_hi", Reg::VCC_HI),
        ("exec", Reg::EXEC),
        ("exec_lo", Reg::EXEC_LO),
        ("exec_hi", Reg::EXEC_HI),
        ("m0", Reg::M0),
        ("null", Reg::NULL),
        ("flat_scratch", Reg::FLAT_SCRATCH),
        ("flat_scratch_lo", Reg::FLAT_SCRATCH_LO),
        ("flat_scratch_hi", Reg::FLAT_SCRATCH_HI),
        ("xnack_mask", Reg::XNACK_MASK),
        ("xnack_mask_lo", Reg::XNACK_MASK.part(0, 1)),
        ("xnack_mask_hi", Reg::XNACK_MASK.part(1, 1)),
        ("tba", Reg::TBA),
        ("tba_lo", Reg::TBA.part(0, 1)),
        ("tba_hi", Reg::TBA.part(1, 1)),
        ("tma", Reg::TMA),
        ("tma_lo", Reg::TMA.part(0, 1)),
        ("tma_hi", Reg::TMA.part(1, 1)),
        ("src_shared_base", Reg::SHARED_BASE),
        ("src_shared_limit", Reg::SHARED_LIMIT),
        ("src_private_base", Reg::PRIVATE_BASE),
        ("src_private_limit", Reg::PRIVATE_LIMIT),
        ("src_pops_exiting_wave_id", Reg::POPS_EXITING_WAVE_ID),
        ("src_vccz", Reg::VCCZ),
        ("src_execz", Reg::EXECZ),
        ("src_scc", Reg::SCC),
        ("src_lds_direct", Reg::LDS_DIRECT),
    ];

    /// An aperture or status value, which can be read at any width and never written.
    #[inline]
    pub const fn is_read_only(self) -> bool {
        !self.is_vector() && self.index >= Reg::SHARED_BASE.index
    }

    /// The name of a special register other than a trap register.
    pub fn name(self) -> Option<&'static str> {
        let matches = |named: Reg| named == self || self.is_read_only() && named.index == self.index;
        Reg::NAMED.iter().find(|(_, named)| matches(*named)).map(|(name, _)| *name)
    }

    /// The prefix and number of a register that is not [named](Reg::name).
    pub(crate) fn prefix_and_number(self) -> (&'static str, u16) {
        match self.file {
            File::Vgpr => ("v", self.index),
            File::Agpr => ("a", self.index),
            File::Sgpr if (Reg::TTMP0.index..Reg::M0.index).contains(&self.index) => {
                ("ttmp", self.index - Reg::TTMP0.index)
            }
            File::Sgpr => ("s", self.index),
        }
    }
}

impl std::fmt::Display for Reg {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (prefix, first) = self.prefix_and_number();
        match (self.name(), self.dwords) {
            (Some(name), _) => f.write_str(name),
            (None, 0 | 1) => write!(f, "{prefix}{first}"),
            (None, dwords) => write!(f, "{prefix}[{first}:{}]", u32::from(first) + u32::from(dwords) - 1),
        }
    }
}

impl std::fmt::Debug for Reg {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

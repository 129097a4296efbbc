//! Instructions to bytes and back.
//!
//! `layout` says where fields lie. Each family's file has its encoder and its decoder side by side. The encoder is
//! the judge of what is legal: the decoder reads fields without checking them, and then asks the encoder.

mod buffer;
mod decoder;
mod dual;
mod encoder;
mod flat;
mod graphics;
mod layout;
mod lds;
mod operand;
mod refusal;
mod scalar;
mod vector;

pub use dual::{can_pair, dual_size, try_encode_dual};
pub use flat::lds_load_opcode;
pub use refusal::{Refusal, Slot};

use crate::{Encoding, Files, Flags, Form, Generation, Inst, Kind, Operand, Source, Target};
use decoder::Decoder;
use encoder::Encoder;
use wavec_base::{Diagnostic, Result};

/// An encoded instruction. A literal is the last dword.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Words {
    words: [u32; 5],
    count: u8,
}

impl Words {
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.words[..self.count.into()]
    }

    #[inline]
    pub fn append_to(&self, out: &mut Vec<u8>) {
        for word in self.as_slice() {
            out.extend_from_slice(&word.to_le_bytes());
        }
    }

    #[inline]
    fn push(&mut self, word: u32) {
        self.words[usize::from(self.count)] = word;
        self.count += 1;
    }
}

/// Encodes an instruction that is not half of a pair. A refusal costs nothing until its message is asked for.
pub fn try_encode(target: &Target, inst: &Inst) -> Result<Words, Refusal> {
    use Encoding::*;
    if inst.form.is_dual() {
        return Err(Refusal::rule("half of a VOPD pair cannot stand alone"));
    }
    let mut encoder = Encoder::new(target, inst, Default::default())?;
    encoder.check_operands()?;
    match encoder.site.encoding {
        Sop1 | Sop2 | Sopc | Sopk | Sopp => encoder.scalar(),
        Smem => encoder.scalar_memory(),
        Vop1 | Vop2 | Vopc | Vop3 | Vop3p | Vintrp | Vinterp | Vopd => encoder.vector(),
        Ldsdir => encoder.direct_load(),
        Ds => encoder.lds(),
        Flat | Global | Scratch => encoder.flat(),
        Mubuf | Mtbuf => encoder.buffer(),
        Mimg | Sample => encoder.image(),
        Exp => encoder.export(),
    }
    encoder.finish()
}

/// Appends an instruction's bytes, or refuses it if anything about it is illegal on the target.
#[inline]
pub fn encode(target: &Target, inst: &Inst, out: &mut Vec<u8>) -> Result<()> {
    try_encode(target, inst).map_err(|refusal| diagnostic(target, inst, refusal))?.append_to(out);
    Ok(())
}

/// Appends a VOPD pair, whatever the forms of `x` and `y` say.
pub fn encode_dual(target: &Target, x: &Inst, y: &Inst, out: &mut Vec<u8>) -> Result<()> {
    let words = try_encode_dual(target, x, y).map_err(|(half, refusal)| diagnostic(target, [x, y][half], refusal))?;
    words.append_to(out);
    Ok(())
}

/// Appends a run of instructions, in which each `DualX` is followed by its `DualY`.
pub fn encode_all(target: &Target, mut insts: &[Inst], out: &mut Vec<u8>) -> Result<()> {
    loop {
        insts = match insts {
            [x, y, rest @ ..] if x.form == Form::DualX && y.form == Form::DualY => {
                encode_dual(target, x, y, out)?;
                rest
            }
            [inst, rest @ ..] => {
                encode(target, inst, out)?;
                rest
            }
            [] => return Ok(()),
        };
    }
}

#[cold]
fn diagnostic(target: &Target, inst: &Inst, refusal: Refusal) -> Diagnostic {
    let mut text = String::new();
    crate::print(target, inst, &mut text);
    Diagnostic::new(format!("cannot encode `{text}`: {}", refusal.message(target, inst)))
}

/// The bytes of a legal instruction. Half of a VOPD pair counts as its short form; [`dual_size`] measures a pair.
#[inline]
pub fn size(target: &Target, inst: &Inst) -> u32 {
    let Some(site) = target.site(inst.op) else { return 0 };
    let form = target.resolve_site_form(inst.op, site, inst.form).unwrap_or(inst.form);
    let dwords = match form {
        Form::Vop3 if inst.op.info().has(Flags::SCALED) => 4,
        Form::Vop3 | Form::Sdwa | Form::Dpp16 | Form::Dpp8 => 2,
        Form::Vop3Dpp16 | Form::Vop3Dpp8 => 3,
        Form::DualX | Form::DualY => 1,
        Form::Short => {
            let layout = layout::layout(target.generation(), site.encoding);
            let more = match site.encoding {
                Encoding::Smem => u32::from(target.generation() == Generation::Gfx7 && inst.mods.offset > 1020),
                Encoding::Mimg if layout.has(layout::F::Nsa) => (inst.extra.regs().count() as u32).div_ceil(4),
                _ => 0,
            };
            u32::from(layout.dwords) + more
        }
    };
    4 * (dwords + u32::from(inst.has_literal(target)))
}

impl Inst {
    #[inline(always)]
    pub(crate) fn sources(&self, target: &Target) -> impl Iterator<Item = Source> + Clone {
        self.srcs.iter().map(|&operand| Source::of(target, operand))
    }

    /// Whether source `index` is a constant that needs a dword of its own.
    #[inline]
    pub fn is_literal(&self, target: &Target, index: usize) -> bool {
        let Operand::Const(bits) = self.srcs[index] else { return false };
        let ty = self.op.info().src_type(index, &self.mods);
        let inline = ty.files.has(Files::INLINE) && self.mods.literal >> index & 1 == 0;
        !(matches!(ty.kind, Kind::Field(_)) || inline && target.is_inline_constant(bits, ty))
    }

    #[inline]
    pub fn has_literal(&self, target: &Target) -> bool {
        (0..self.srcs.len()).any(|index| self.is_literal(target, index))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoded {
    pub inst: Inst,
    /// The `DualY` of a VOPD pair.
    pub second: Option<Inst>,
    /// In bytes.
    pub size: usize,
    /// Whether encoding it gives the same bytes. It does not if a field that the instruction ignores has an unusual value.
    pub exact: bool,
}

/// Decodes the instruction at the start of `bytes`; `None` if there is no legal one.
pub fn decode(target: &Target, bytes: &[u8]) -> Option<Decoded> {
    use Encoding::*;
    let mut decoder = Decoder::new(target, bytes)?;
    let mut second = None;
    match decoder.encoding {
        Sop1 | Sop2 | Sopc | Sopk | Sopp => decoder.scalar(),
        Smem => decoder.scalar_memory(),
        Vop1 | Vop2 | Vopc | Vop3 | Vop3p | Vintrp | Vinterp => decoder.vector(),
        Vopd => decoder.dual().map(|y| second = Some(y)),
        Ldsdir => decoder.direct_load(),
        Ds => decoder.lds(),
        Flat | Global | Scratch => decoder.flat(),
        Mubuf | Mtbuf => decoder.buffer(),
        Mimg | Sample => decoder.image(),
        Exp => decoder.export(),
    }?;
    let (inst, read) = decoder.finish();
    let again = match &second {
        Some(y) => try_encode_dual(target, &inst, y).ok()?,
        None => try_encode(target, &inst).ok()?,
    };
    Some(Decoded { inst, second, size: 4 * read.as_slice().len(), exact: again == read })
}

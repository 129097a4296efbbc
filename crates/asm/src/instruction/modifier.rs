//! Reads the modifiers that follow the operands, in any order.
//!
//! The encoder refuses a modifier that an instruction lacks. Those that share [`Mods::family`] are checked here, since
//! one family's would be taken for another's.

use super::Parser;
use super::mnemonic::Suffix;
use crate::cursor::{error_at, lower_case, without_prefix};
use wavec_base::Result;
use wavec_isa::syntax::{OpSelUse, names, op_sel_sources};
use wavec_isa::{
    Cache, Dpp, Encoding, Feature, Flags, Form, Image, Inst, Mods, Omod, Op, Sdwa, Sel, Target, Unit, Unused,
};

/// What the modifiers say about the form, and what belongs in the instruction only once that is chosen.
#[derive(Default)]
pub struct Modifiers {
    sdwa: Option<Sdwa>,
    has_dst_unused: bool,
    dpp: Option<Dpp>,
    has_dpp_control: bool,
    dpp8: Option<u32>,
    fetch_inactive: bool,
    /// Whether some modifier exists only in VOP3, whatever its value.
    needs_vop3: bool,
    /// The names so far, as their places in the text.
    seen: smallvec::SmallVec<[(u32, u32); 8]>,
    has_dim: bool,
    pub has_offset: bool,
    pub operands_read: usize,
}

impl Modifiers {
    pub fn sdwa(&mut self) -> &mut Sdwa {
        self.sdwa.get_or_insert_default()
    }

    fn dpp(&mut self) -> &mut Dpp {
        self.dpp.get_or_insert(Dpp::new(0))
    }

    fn set_dpp_control(&mut self, ctrl: u16) {
        (self.dpp().ctrl, self.has_dpp_control) = (ctrl, true);
    }

    /// The forms to try, in order.
    #[inline]
    pub fn forms(&self, suffix: Suffix) -> Result<&'static [Form], &'static str> {
        let (sdwa, dpp8) = (self.sdwa.is_some(), self.dpp8.is_some());
        let dpp = self.dpp.is_some() || self.fetch_inactive && !dpp8;
        let forms: &[Form] = match (sdwa, dpp, dpp8) {
            (false, false, false) if suffix == Suffix::Sdwa => return Ok(&[Form::Sdwa]),
            (false, false, false) if !matches!(suffix, Suffix::Dpp | Suffix::Vop3Dpp) => &[Form::Short, Form::Vop3],
            (true, false, false) if matches!(suffix, Suffix::None | Suffix::Sdwa) => return Ok(&[Form::Sdwa]),
            (false, true, false) if self.has_dpp_control && suffix != Suffix::Sdwa => &[Form::Dpp16, Form::Vop3Dpp16],
            (false, false, true) if suffix != Suffix::Sdwa => &[Form::Dpp8, Form::Vop3Dpp8],
            (false, _, false) if suffix != Suffix::Sdwa => {
                return Err("DPP needs a control, such as `quad_perm` or `row_shl`");
            }
            _ => return Err("the suffix and the modifiers do not belong to one form"),
        };
        Ok(match suffix {
            Suffix::Short => &forms[..1],
            Suffix::Vop3 | Suffix::Vop3Dpp => &forms[1..],
            _ if self.needs_vop3 => &forms[1..],
            _ => forms,
        })
    }

    #[inline]
    pub fn apply(&self, target: &Target, inst: &mut Inst) {
        match inst.form {
            Form::Sdwa => {
                let mut sdwa = self.sdwa.unwrap_or_default();
                let has_dst = !inst.op.info().defs().is_empty() && target.encoding(inst.op) != Some(Encoding::Vopc);
                // The conversions from 8-bit floats always write whole registers.
                let whole = matches!(
                    inst.op,
                    Op::V_CVT_F32_FP8 | Op::V_CVT_F32_BF8 | Op::V_CVT_PK_F32_FP8 | Op::V_CVT_PK_F32_BF8
                );
                if has_dst && !whole && !self.has_dst_unused {
                    sdwa.dst_unused = Unused::Preserve;
                }
                inst.mods.set_sdwa(sdwa);
            }
            Form::Dpp16 | Form::Vop3Dpp16 => {
                inst.mods.set_dpp(Dpp { fetch_inactive: self.fetch_inactive, ..self.dpp.unwrap_or(Dpp::new(0)) });
            }
            Form::Dpp8 | Form::Vop3Dpp8 => {
                inst.mods.family =
                    self.dpp8.unwrap_or(0) | if self.fetch_inactive { Mods::DPP8_FETCH_INACTIVE } else { 0 };
            }
            _ => {}
        }
    }
}

/// The modifiers that are one word. `no` in front leaves one off.
#[rustfmt::skip]
pub fn is_flag(word: &str) -> bool {
    matches!(
        word.strip_prefix("no").unwrap_or(word),
        "glc" | "slc" | "dlc" | "scc" | "sc0" | "sc1" | "nt" | "offen" | "idxen" | "addr64" | "lds" | "gds" | "tfe"
        | "clamp" | "high" | "row_mirror" | "row_half_mirror"
        | "unorm" | "da" | "r128" | "a16" | "lwe" | "d16" | "done" | "compr" | "vm" | "row_en"
    )
}

impl Parser<'_, '_> {
    /// The fields that are not zero when nothing is written.
    #[inline]
    pub(super) fn set_usual_modifiers(&mut self) {
        let (op, mods) = (self.inst.op, &mut self.inst.mods);
        match op.info().unit {
            Unit::Buffer if self.target.encoding(op) == Some(Encoding::Mtbuf) => mods.family = 1,
            Unit::Image if op.info().has(Flags::BVH) => mods.set_image(self.target.ray_query_fields()),
            _ => {}
        }
    }

    /// Refuses to guess a modifier that has no usual value.
    #[inline]
    pub(super) fn check_required_modifiers(&self) -> Result<()> {
        let info = self.inst.op.info();
        if info.unit == Unit::Image
            && !info.has(Flags::BVH)
            && self.target.has(Feature::Gfx10Insts)
            && !self.modifiers.has_dim
        {
            return Err(error_at(self.start, "an image instruction needs `dim`, such as `dim:SQ_RSRC_IMG_2D`"));
        }
        Ok(())
    }

    pub(super) fn modifier(&mut self) -> Result<()> {
        let (start, word) = (self.cursor.here(), self.cursor.run());
        let name = lower_case(word);
        let stem = without_prefix(word, "no").unwrap_or(word);
        let text = self.cursor.text;
        if self.modifiers.seen.iter().any(|&(from, to)| text[from as usize..to as usize].eq_ignore_ascii_case(stem)) {
            return Err(error_at(start, format!("`{stem}` is given twice")));
        }
        self.modifiers.seen.push(((self.cursor.position - stem.len()) as u32, self.cursor.position as u32));
        let known = if !self.cursor.eat(b':') {
            name.starts_with("no") || self.flag(&name)
        } else if self.inst.op.info().unit.is_valu() {
            self.vector_modifier(&name)? || self.lane_modifier(&name)?
        } else {
            self.memory_modifier(&name)?
        };
        if known {
            return Ok(());
        }
        let (mnemonic, processor) = (self.target.mnemonic(self.inst.op), self.target.name());
        Err(error_at(start, format!("`{mnemonic}` does not take `{word}` on {processor}")))
    }

    /// Returns whether the instruction may have it.
    fn flag(&mut self, name: &str) -> bool {
        let (info, mods) = (self.inst.op.info(), &mut self.inst.mods);
        let sc_names = self.target.has(Feature::CacheScBits) && info.unit != Unit::Smem;
        let old_names = !sc_names && !self.target.has(Feature::CacheScopes);
        match name {
            "glc" if old_names => mods.cache |= Cache::GLC,
            "slc" if old_names => mods.cache |= Cache::SLC,
            "dlc" if old_names => mods.cache |= Cache::DLC,
            "scc" if old_names => mods.cache |= Cache::SCC,
            "sc0" if sc_names => mods.cache |= Cache::SC0,
            "sc1" if sc_names => mods.cache |= Cache::SC1,
            "nt" if sc_names => mods.cache |= Cache::NT,
            "offen" => mods.offen = true,
            "idxen" => mods.idxen = true,
            "addr64" => mods.addr64 = true,
            "lds" => mods.lds = true,
            "gds" => mods.gds = true,
            "tfe" => mods.tfe = true,
            "clamp" => mods.clamp = true,
            "row_mirror" => self.modifiers.set_dpp_control(Dpp::ROW_MIRROR),
            "row_half_mirror" => self.modifiers.set_dpp_control(Dpp::ROW_HALF_MIRROR),
            "high" if info.has(Flags::ATTRIBUTE) => mods.set_interp(wavec_isa::Interp { high: true, ..mods.interp() }),
            "unorm" | "da" | "r128" | "a16" | "lwe" | "d16" if info.unit == Unit::Image => {
                let mut image = mods.image();
                let Image { unorm, da, r128, a16, lwe, d16, .. } = &mut image;
                let fields = [("unorm", unorm), ("da", da), ("r128", r128), ("a16", a16), ("lwe", lwe), ("d16", d16)];
                fields.into_iter().for_each(|(known, field)| *field |= known == name);
                mods.set_image(image);
            }
            "done" | "compr" | "vm" | "row_en" if info.unit == Unit::Export => {
                let mut export = mods.export();
                let wavec_isa::Export { done, compr, vm, row_en, .. } = &mut export;
                let fields = [("done", done), ("compr", compr), ("vm", vm), ("row_en", row_en)];
                fields.into_iter().for_each(|(known, field)| *field |= known == name);
                mods.set_export(export);
            }
            _ => return false,
        }
        true
    }

    fn small(&mut self, high: u8, what: &str) -> Result<u8> {
        self.bounded(high.into(), what).map(|value| value as u8)
    }

    /// `[a, b, ...]`, packed from the lowest bits up.
    fn list(&mut self, width: u32, counts: std::ops::RangeInclusive<u32>, what: &str) -> Result<u32> {
        let (start, mut bits, mut count) = (self.cursor.here(), 0, 0);
        self.cursor.expect(b'[')?;
        while count <= *counts.end() && (count == 0 || self.cursor.eat(b',')) {
            bits |= (self.bounded((1 << width) - 1, "the value")? as u32) << (width * count);
            count += 1;
        }
        if !counts.contains(&count) {
            return Err(error_at(start, format!("`{what}` takes {} values", counts.end())));
        }
        self.cursor.expect(b']').map(|()| bits)
    }

    fn bit_list(&mut self, what: &str) -> Result<u8> {
        self.list(1, 1..=4, what).map(|bits| bits as u8)
    }

    fn vector_modifier(&mut self, name: &str) -> Result<bool> {
        let (op, info) = (self.inst.op, self.inst.op.info());
        let (op_sel_use, encoding) = (OpSelUse::of(&self.target, op), self.target.encoding(op));
        let is_mfma = info.unit == Unit::Matrix && self.target.has(Feature::Mai);
        let mut matrix = self.inst.mods.matrix();
        match name {
            "mul" | "div" => {
                let (start, factor) = (self.cursor.here(), self.symbols.absolute(self.cursor)?);
                self.inst.mods.omod = match (name, factor) {
                    (_, 1) => Omod::None,
                    ("mul", 2) => Omod::Mul2,
                    ("mul", 4) => Omod::Mul4,
                    ("div", 2) => Omod::Div2,
                    _ => return Err(error_at(start, "the output modifiers are `mul:2`, `mul:4` and `div:2`")),
                };
            }
            "op_sel" => {
                let (bits, count) = (self.bit_list(name)?, op_sel_sources(op).min(3));
                // The value after the sources' is the def's.
                let def = if op_sel_use == OpSelUse::Halves { bits & 1 << count } else { 0 };
                self.inst.mods.op_sel |= bits & !def | if def != 0 { Mods::DEF_HI } else { 0 };
                self.modifiers.needs_vop3 = true;
            }
            "op_sel_hi" => self.inst.mods.op_sel_hi = self.bit_list(name)?,
            "neg_lo" if encoding == Some(Encoding::Vop3p) => self.inst.mods.neg |= self.bit_list(name)?,
            "neg_hi" => self.inst.mods.neg_hi = self.bit_list(name)?,
            "byte_sel" if op_sel_use == OpSelUse::SourceByte => {
                self.inst.mods.op_sel = self.small(3, name)?.reverse_bits() >> 6;
                self.modifiers.needs_vop3 = true;
            }
            "byte_sel" if op_sel_use == OpSelUse::DefByte => self.inst.mods.op_sel = self.small(3, name)? << 2,
            "index_key" if op_sel_use == OpSelUse::IndexKey => self.inst.mods.op_sel = self.small(3, name)?,
            "fi" | "bound_ctrl" if op_sel_use == OpSelUse::LaneControls => {
                let (value, is_bound) = (self.small(1, name)?, name == "bound_ctrl");
                self.inst.mods.op_sel |= if is_bound { 2 } else { value };
                self.modifiers.needs_vop3 = true;
            }
            "bitop3" if info.has(Flags::TRUTH_TABLE) => self.inst.mods.family = self.small(255, name)?.into(),
            "wait_exp" if encoding == Some(Encoding::Vinterp) => {
                let wait = self.small(7, name)?;
                self.inst.mods.set_interp(wavec_isa::Interp { wait, ..Default::default() });
            }
            "cbsz" | "abid" | "blgp" | "neg" if is_mfma => {
                match name {
                    "cbsz" => matrix.cbsz = self.small(7, name)?,
                    "abid" => matrix.abid = self.small(15, name)?,
                    _ if (name == "neg") != (info.has(Flags::DOUBLE) && self.target.has(Feature::Cdna3Insts)) => {
                        return Ok(false);
                    }
                    "blgp" => matrix.blgp = self.small(7, name)?,
                    _ => matrix.blgp = self.bit_list(name)?,
                }
                self.inst.mods.set_matrix(matrix);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// One of `names`, or its number.
    fn choice(&mut self, names: &[&str], what: &str) -> Result<usize> {
        if self.cursor.at_number() {
            self.small(names.len() as u8 - 1, "the value").map(usize::from)
        } else {
            self.cursor.one_of("", names, what)
        }
    }

    fn select(&mut self) -> Result<Sel> {
        self.choice(&names::SELECTS, "`BYTE_0` to `BYTE_3`, `WORD_0`, `WORD_1` or `DWORD`").map(|index| Sel::ALL[index])
    }

    /// SDWA and DPP.
    fn lane_modifier(&mut self, name: &str) -> Result<bool> {
        match name {
            "dst_sel" => self.modifiers.sdwa().dst_sel = self.select()?,
            "src0_sel" => self.modifiers.sdwa().src_sel[0] = self.select()?,
            "src1_sel" => self.modifiers.sdwa().src_sel[1] = self.select()?,
            "dst_unused" => {
                let index = self.choice(&names::UNUSED_BITS, "`UNUSED_PAD`, `UNUSED_SEXT` or `UNUSED_PRESERVE`")?;
                (self.modifiers.sdwa().dst_unused, self.modifiers.has_dst_unused) = (Unused::ALL[index], true);
            }
            "quad_perm" => {
                let ctrl = self.list(2, 4..=4, name)?;
                self.modifiers.set_dpp_control(ctrl as u16);
            }
            "dpp8" => self.modifiers.dpp8 = Some(self.list(3, 8..=8, name)?),
            "row_mask" => self.modifiers.dpp().row_mask = self.small(15, name)?,
            "bank_mask" => self.modifiers.dpp().bank_mask = self.small(15, name)?,
            // Old assembly wrote 0 for "reads zero", so before gfx11 both values turn it on.
            "bound_ctrl" => {
                self.modifiers.dpp().bound_ctrl = self.small(1, name)? == 1 || !self.target.has(Feature::Gfx11Insts)
            }
            "fi" => self.modifiers.fetch_inactive = self.small(1, name)? != 0,
            _ => {
                let mut controls = names::DPP_CONTROLS.iter().filter(|(known, ..)| *known == name).peekable();
                if controls.peek().is_none() {
                    return Ok(false);
                }
                let (start, value) = (self.cursor.here(), self.bounded(31, name)? as u16);
                let found = controls.find(|(_, _, low, high)| (*low..=*high).contains(&value));
                let (_, first, low, _) = found.ok_or_else(|| error_at(start, format!("`{name}` cannot be {value}")))?;
                self.modifiers.set_dpp_control(first + value - low);
            }
        }
        Ok(true)
    }

    fn memory_modifier(&mut self, name: &str) -> Result<bool> {
        let (op, info) = (self.inst.op, self.inst.op.info());
        let (two_addresses, scopes) = (info.has(Flags::TWO_ADDRESSES), self.target.has(Feature::CacheScopes));
        let (encoding, mods) = (self.target.encoding(op), self.inst.mods);
        match name {
            "offset" if op == Op::DS_SWIZZLE_B32 && self.cursor.eat_call("swizzle") => {
                self.inst.mods.offset = self.swizzle()? as i32
            }
            "offset" | "inst_offset" if !two_addresses => {
                let (low, high) = self.target.offset_field_range(op).into_inner();
                self.inst.mods.offset =
                    self.symbols.bounded(self.cursor, low.into(), high.into(), "the offset")? as i32;
                self.modifiers.has_offset = true;
            }
            "offset0" if two_addresses => self.inst.mods.offset = self.small(255, name)?.into(),
            "offset1" if two_addresses => self.inst.mods.offset1 = self.small(255, name)?,
            "th" if scopes => self.inst.mods.cache = mods.cache | Cache(self.temporal_hint()?),
            "scope" if scopes => {
                self.inst.mods.cache = mods.cache | Cache((self.choice(&names::SCOPES, "a scope")? as u8) << 3)
            }
            "format" if encoding == Some(Encoding::Mtbuf) => {
                self.inst.mods.family =
                    if self.cursor.eat(b'[') { self.format_list()? } else { self.small(127, name)?.into() };
            }
            "dfmt" | "nfmt" if encoding == Some(Encoding::Mtbuf) && !self.target.has(Feature::Gfx10Insts) => {
                let (shift, mask) = if name == "dfmt" { (0, 15) } else { (4, 7) };
                self.inst.mods.family =
                    mods.family & !(mask << shift) | u32::from(self.small(mask as u8, name)?) << shift;
            }
            "dmask" if info.unit == Unit::Image => {
                let dmask = self.small(15, name)?;
                self.inst.mods.set_image(Image { dmask, ..mods.image() });
            }
            "dim" if info.unit == Unit::Image => {
                let dim =
                    self.cursor.one_of("SQ_RSRC_IMG_", &names::DIMENSIONS, "a dimension such as `SQ_RSRC_IMG_2D`")?
                        as u8;
                self.inst.mods.set_image(Image { dim, ..mods.image() });
                self.modifiers.has_dim = true;
            }
            "wait_vdst" | "wait_va_vdst" if encoding == Some(Encoding::Ldsdir) => {
                let wait = self.small(15, name)?;
                self.inst.mods.set_interp(wavec_isa::Interp { wait, ..mods.interp() });
            }
            "wait_vm_vsrc" if encoding == Some(Encoding::Ldsdir) => {
                let wait_vm_vsrc = self.small(1, name)? != 0;
                self.inst.mods.set_interp(wavec_isa::Interp { wait_vm_vsrc, ..mods.interp() });
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn temporal_hint(&mut self) -> Result<u8> {
        if self.cursor.at_number() {
            return self.small(7, "the hint");
        }
        let ((prefix, hints), before) = (names::temporal_hints(self.inst.op), *self.cursor);
        let word = self.cursor.run().to_ascii_uppercase();
        let is_atomic = self.inst.op.info().has(Flags::ATOMIC);
        let hint = match without_prefix(&word, prefix) {
            None if word == "TH_DEFAULT" => Some(0),
            Some("BYPASS" | "RT_WB") if !is_atomic => Some(3),
            Some("RT_RETURN") if is_atomic => Some(1),
            name => hints.iter().position(|hint| !hint.is_empty() && Some(*hint) == name),
        };
        hint.map(|hint| hint as u8).ok_or_else(|| before.expected(&format!("a hint that starts with `{prefix}`")))
    }
}

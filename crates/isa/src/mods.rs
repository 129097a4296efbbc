//! Instruction modifiers.

/// Everything about an instruction but its op, form and operands. All zero means no modifier.
///
/// In the masks, bit `i` belongs to source `i`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mods {
    /// A memory offset in bytes. For DS instructions with two addresses it is the first offset, counted in elements;
    /// for `ds_swizzle_b32` it is the pattern.
    pub offset: i32,
    /// The fields that only one family has. Use [`Mods::dpp`], [`Mods::sdwa`], [`Mods::matrix`], [`Mods::image`],
    /// [`Mods::export`] or [`Mods::interp`]. It is the plain value of DPP8's selects (three bits a lane, and
    /// [`Mods::DPP8_FETCH_INACTIVE`]), of `v_bitop3`'s truth table, and of a typed buffer access's format field.
    pub family: u32,
    /// For packed operands, negates the low half.
    pub neg: u8,
    pub abs: u8,
    pub neg_hi: u8,
    /// Selects high halves; bit 3 is the def's. Where an instruction gives the hardware's field another use
    /// (`byte_sel`, `index_key`, the `fi` and `bound_ctrl` of `v_permlane16`), this is that field as it is.
    pub op_sel: u8,
    /// Which half feeds the high half of a packed result. Ordinary packed arithmetic sets every source's bit, as
    /// [`Mods::initial`] does.
    pub op_sel_hi: u8,
    /// Sources whose constant must be a literal even if it could be inline, as when a relocation will patch it.
    pub literal: u8,
    pub clamp: bool,
    pub omod: Omod,
    /// The second offset of a DS instruction with two addresses, in elements.
    pub offset1: u8,
    /// Leaves out the bit that makes an atomic return its result: that follows from the def.
    pub cache: Cache,
    pub offen: bool,
    pub idxen: bool,
    pub addr64: bool,
    /// A buffer, global or scratch load that writes LDS and has no def.
    pub lds: bool,
    pub gds: bool,
    /// The def has one more dword, for the access's status.
    pub tfe: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Omod {
    #[default]
    None,
    Mul2,
    Mul4,
    Div2,
}

impl Omod {
    pub const fn from_bits(bits: u32) -> Omod {
        [Omod::None, Omod::Mul2, Omod::Mul4, Omod::Div2][(bits & 3) as usize]
    }
}

wavec_base::flags! {
    /// Cache policy. gfx942 calls the same bits `SC0`, `NT` and `SC1`; gfx12 has a temporal hint and a scope instead.
    Cache: u8 {
        GLC = 1,
        SLC = 2,
        DLC = 4,
        SCC = 8,
        SC0 = 1,
        NT = 2,
        SC1 = 8,
        TH_NT = 1,
        TH_HT = 2,
        /// Last use for a load, write-back for a store; bypass at system scope.
        TH_LU = 3,
        TH_ATOMIC_NT = 2,
        SCOPE_SE = 1 << 3,
        SCOPE_DEV = 2 << 3,
        SCOPE_SYS = 3 << 3,
    }
}

impl Cache {
    /// gfx12's temporal hint, 0 to 7.
    pub const fn th(self) -> u8 {
        self.0 & 7
    }

    /// gfx12's scope: 0 for the CU, then shader engine, device and system.
    pub const fn scope(self) -> u8 {
        self.0 >> 3 & 3
    }
}

/// The controls of the `Dpp16` and `Vop3Dpp16` forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dpp {
    /// The hardware's `dpp_ctrl`: a quad permutation below 256, or one of this type's constants.
    pub ctrl: u16,
    pub row_mask: u8,
    pub bank_mask: u8,
    /// Lanes with no valid source read zero, instead of keeping their old result.
    pub bound_ctrl: bool,
    pub fetch_inactive: bool,
}

impl Dpp {
    /// Plus 1 to 15, like the next two.
    pub const ROW_SHL: u16 = 0x100;
    pub const ROW_SHR: u16 = 0x110;
    pub const ROW_ROR: u16 = 0x120;
    pub const WAVE_SHL: u16 = 0x130;
    pub const WAVE_ROL: u16 = 0x134;
    pub const WAVE_SHR: u16 = 0x138;
    pub const WAVE_ROR: u16 = 0x13c;
    pub const ROW_MIRROR: u16 = 0x140;
    pub const ROW_HALF_MIRROR: u16 = 0x141;
    pub const ROW_BCAST15: u16 = 0x142;
    pub const ROW_BCAST31: u16 = 0x143;
    /// Plus 0 to 15, like the next. CDNA calls it `row_newbcast`.
    pub const ROW_SHARE: u16 = 0x150;
    pub const ROW_XMASK: u16 = 0x160;

    /// With every row and bank enabled.
    pub const fn new(ctrl: u16) -> Dpp {
        Dpp { ctrl, row_mask: 15, bank_mask: 15, bound_ctrl: false, fetch_inactive: false }
    }
}

/// Part of a dword.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sel {
    Byte0,
    Byte1,
    Byte2,
    Byte3,
    Word0,
    Word1,
    #[default]
    Dword,
}

impl Sel {
    pub const ALL: [Sel; 7] = [Sel::Byte0, Sel::Byte1, Sel::Byte2, Sel::Byte3, Sel::Word0, Sel::Word1, Sel::Dword];
}

/// What SDWA does with the bits of the def that it does not select.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Unused {
    #[default]
    Pad,
    Sext,
    Preserve,
}

impl Unused {
    pub const ALL: [Unused; 3] = [Unused::Pad, Unused::Sext, Unused::Preserve];
}

/// The controls of the `Sdwa` form. The default selects whole dwords.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sdwa {
    pub dst_sel: Sel,
    pub dst_unused: Unused,
    pub src_sel: [Sel; 2],
    pub sext: [bool; 2],
}

/// The controls of an MFMA. For 64-bit floats on gfx942, `blgp` negates the sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Matrix {
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Image {
    pub dmask: u8,
    /// From gfx10: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array.
    pub dim: u8,
    pub unorm: bool,
    /// Before gfx10: the image is an array.
    pub da: bool,
    pub r128: bool,
    pub a16: bool,
    pub lwe: bool,
    pub d16: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Export {
    pub target: u8,
    pub done: bool,
    /// Sources 0 and 1 name the register for the first two 16-bit values, 2 and 3 for the others.
    pub compr: bool,
    pub vm: bool,
    pub row_en: bool,
}

/// The fields of interpolation and of direct LDS loads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Interp {
    pub attr: u8,
    pub channel: u8,
    pub high: bool,
    /// `wait_exp`, or `wait_vdst` on a load.
    pub wait: u8,
    pub wait_vm_vsrc: bool,
}

fn pack_bools<const N: usize>(bools: [bool; N]) -> u8 {
    bools.iter().enumerate().map(|(bit, &on)| u8::from(on) << bit).sum()
}

fn unpack_bools<const N: usize>(bits: u8) -> [bool; N] {
    std::array::from_fn(|bit| bits >> bit & 1 != 0)
}

impl Mods {
    /// The bit of `op_sel` that selects the high half of the def.
    pub const DEF_HI: u8 = 8;
    pub const DPP8_FETCH_INACTIVE: u32 = 1 << 24;

    #[inline]
    pub fn dpp(&self) -> Dpp {
        let [low, high, masks, bools] = self.family.to_le_bytes();
        let [bound_ctrl, fetch_inactive] = unpack_bools(bools);
        Dpp {
            ctrl: u16::from_le_bytes([low, high]),
            row_mask: masks >> 4,
            bank_mask: masks & 15,
            bound_ctrl,
            fetch_inactive,
        }
    }

    pub fn set_dpp(&mut self, dpp: Dpp) {
        let [low, high] = dpp.ctrl.to_le_bytes();
        let masks = dpp.row_mask << 4 | dpp.bank_mask & 15;
        self.family = u32::from_le_bytes([low, high, masks, pack_bools([dpp.bound_ctrl, dpp.fetch_inactive])]);
    }

    // Selects are stored as their distance from `Dword`, so that zero is the default.
    #[inline]
    pub fn sdwa(&self) -> Sdwa {
        let [dst, src0, src1, rest] = self.family.to_le_bytes();
        let sel = |stored: u8| Sel::ALL[6usize.saturating_sub(stored.into())];
        let dst_unused = Unused::ALL[usize::from(rest >> 2).min(2)];
        Sdwa { dst_sel: sel(dst), dst_unused, src_sel: [sel(src0), sel(src1)], sext: unpack_bools(rest) }
    }

    pub fn set_sdwa(&mut self, sdwa: Sdwa) {
        let [dst, src0, src1] = [sdwa.dst_sel, sdwa.src_sel[0], sdwa.src_sel[1]].map(|sel| 6 - sel as u8);
        self.family = u32::from_le_bytes([dst, src0, src1, (sdwa.dst_unused as u8) << 2 | pack_bools(sdwa.sext)]);
    }

    #[inline]
    pub fn matrix(&self) -> Matrix {
        let [cbsz, abid, blgp, _] = self.family.to_le_bytes();
        Matrix { cbsz, abid, blgp }
    }

    pub fn set_matrix(&mut self, matrix: Matrix) {
        self.family = u32::from_le_bytes([matrix.cbsz, matrix.abid, matrix.blgp, 0]);
    }

    pub fn image(&self) -> Image {
        let [dmask, dim, bools, _] = self.family.to_le_bytes();
        let [unorm, da, r128, a16, lwe, d16] = unpack_bools(bools);
        Image { dmask, dim, unorm, da, r128, a16, lwe, d16 }
    }

    pub fn set_image(&mut self, image: Image) {
        let Image { dmask, dim, unorm, da, r128, a16, lwe, d16 } = image;
        self.family = u32::from_le_bytes([dmask, dim, pack_bools([unorm, da, r128, a16, lwe, d16]), 0]);
    }

    pub fn export(&self) -> Export {
        let [target, bools, ..] = self.family.to_le_bytes();
        let [done, compr, vm, row_en] = unpack_bools(bools);
        Export { target, done, compr, vm, row_en }
    }

    pub fn set_export(&mut self, export: Export) {
        let Export { target, done, compr, vm, row_en } = export;
        self.family = u32::from_le_bytes([target, pack_bools([done, compr, vm, row_en]), 0, 0]);
    }

    pub fn interp(&self) -> Interp {
        let [attr, channel, wait, bools] = self.family.to_le_bytes();
        let [high, wait_vm_vsrc] = unpack_bools(bools);
        Interp { attr, channel, high, wait, wait_vm_vsrc }
    }

    pub fn set_interp(&mut self, interp: Interp) {
        let Interp { attr, channel, high, wait, wait_vm_vsrc } = interp;
        self.family = u32::from_le_bytes([attr, channel, wait, pack_bools([high, wait_vm_vsrc])]);
    }

    /// The modifiers under which `op` does its plain job: none, except `op_sel_hi` for packed arithmetic.
    #[inline]
    pub fn initial(op: crate::Op) -> Mods {
        let info = op.info();
        let op_sel_hi = if info.has(crate::Flags::PACKED) { (1 << info.srcs().len()) - 1 } else { 0 };
        Mods { op_sel_hi, ..Mods::default() }
    }

    /// Exchanges what belongs to sources 0 and 1. `form` says whether there are SDWA selects to exchange too.
    pub fn swap_sources(&mut self, form: crate::Form) {
        for mask in
            [&mut self.neg, &mut self.abs, &mut self.neg_hi, &mut self.op_sel, &mut self.op_sel_hi, &mut self.literal]
        {
            *mask = *mask & !3 | (*mask & 1) << 1 | *mask >> 1 & 1;
        }
        if form == crate::Form::Sdwa {
            let mut sdwa = self.sdwa();
            sdwa.src_sel.reverse();
            sdwa.sext.reverse();
            self.set_sdwa(sdwa);
        }
    }
}

//! Where each field lies in each encoding of each generation: the one source for the encoder and the decoder.

use crate::{Encoding, Generation};

macro_rules! fields {
    ($($variant:ident $refusal:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum F { $($variant,)* }

        impl F {
            const COUNT: usize = [$(F::$variant,)*].len();

            /// What to call the field when a value does not fit it.
            pub fn description(self) -> &'static str {
                match self { $(F::$variant => $refusal,)* }
            }
        }
    };
}

fields! {
    Op "the opcode" OpHi "the opcode" Segment "the segment"
    Dst "the destination" Sdst "the scalar destination" SdstUsed "a destination other than VCC"
    Src0 "the first source" Src1 "the second source" Src2 "the third source" Src3 "the fourth source"
    Imm "the immediate" Neg "neg" NegHi "neg_hi" Abs "abs" OpSel "op_sel" OpSelHi "op_sel_hi" OpSelHi2 "op_sel_hi"
    Clamp "clamp" Omod "the output modifier"
    Cbsz "cbsz" Abid "abid" Blgp "blgp" Acc "an AGPR" AccSrcs "an AGPR"
    Attr "the attribute" Channel "the channel" Wait "the wait count" WaitVmVsrc "wait_vm_vsrc"
    DstSel "dst_sel" DstUnused "dst_unused" Sel0 "src0_sel" Sel1 "src1_sel" Sext0 "sext" Sext1 "sext"
    Neg0 "neg" Neg1 "neg" Abs0 "abs" Abs1 "abs" Scalar0 "a scalar source" Scalar1 "a scalar source"
    Control "the DPP control" FetchInactive "fi" BoundCtrl "bound_ctrl" BankMask "bank_mask" RowMask "row_mask"
    Addr "the address" AddrUsed "the address" Base "the scalar base" Soffset "the scalar offset"
    SoffsetUsed "both an offset and an offset register" ImmUsed "the offset" Data "the data" Data1 "the second data"
    Offset "the offset" Offset1 "offset1" Offen "offen" Idxen "idxen" Addr64 "addr64" Lds "lds" Gds "gds" Tfe "tfe"
    Glc "glc" Slc "slc" Dlc "dlc" Scc "scc" Th "the temporal hint" Scope "the scope" Format "the format"
    Sampler "the sampler" Dmask "dmask" Dim "dim" Unorm "unorm" Da "da" R128 "r128" A16 "a16" Lwe "lwe" D16 "d16"
    Nsa "a list of addresses" Addr1 "the address" Addr2 "the address" Addr3 "the address" Addr4 "a fifth address"
    Enable "the channels" Target "the export target" Compr "compr" Done "done" Vm "vm" RowEn "row_en"
}

pub struct Layout {
    /// The fixed bits of the first dword.
    pub prefix: u32,
    pub dwords: u8,
    /// Each field's first bit and width. A field that is not there has no width.
    places: [(u8, u8); F::COUNT],
}

impl Layout {
    #[inline]
    pub fn place(&self, field: F) -> (u32, u32) {
        let (first, width) = self.places[field as usize];
        (first.into(), width.into())
    }

    #[inline]
    pub fn has(&self, field: F) -> bool {
        self.place(field).1 != 0
    }

    const fn new(prefix: u32, dwords: u8) -> Layout {
        Layout { prefix, dwords, places: [(0, 0); F::COUNT] }
    }

    const fn prefix(&self, prefix: u32) -> Layout {
        Layout { prefix, ..*self }
    }

    const fn with(&self, mut fields: &[(F, u8, u8)]) -> Layout {
        let mut places = self.places;
        while let [(field, first, width), rest @ ..] = fields {
            assert!(*first % 32 + *width <= 32, "the encoder sets a field within one dword");
            places[*field as usize] = (*first, *width);
            fields = rest;
        }
        Layout { places, ..*self }
    }
}

/// `NAME = base, Field first+width ...;` A width of 0 removes the base's field.
macro_rules! layouts {
    ($($name:ident = $base:expr, $($field:ident $first:literal + $width:literal)*;)*) => {
        $(pub static $name: Layout = $base.with(&[$((F::$field, $first, $width),)*]);)*
    };
}

layouts! {
    SOP1 = Layout::new(0xbe80_0000, 1), Src0 0+8 Op 8+8 Dst 16+7;
    SOP2 = Layout::new(0x8000_0000, 1), Src0 0+8 Src1 8+8 Dst 16+7 Op 23+7;
    SOPC = Layout::new(0xbf00_0000, 1), Src0 0+8 Src1 8+8 Op 16+7;
    SOPK = Layout::new(0xb000_0000, 1), Imm 0+16 Dst 16+7 Op 23+5;
    SOPP = Layout::new(0xbf80_0000, 1), Imm 0+16 Op 16+7;

    SMEM_6 = Layout::new(0xc000_0000, 1), Offset 0+8 ImmUsed 8+1 Base 9+6 Data 15+7 Op 22+5;
    SMEM_8 = Layout::new(0xc000_0000, 2), Base 0+6 Data 6+7 Glc 16+1 ImmUsed 17+1 Op 18+8 Offset 32+20;
    SMEM_9 = SMEM_8, SoffsetUsed 14+1 Offset 32+21 Soffset 57+7;
    SMEM_10 = Layout::new(0xf400_0000, 2), Base 0+6 Data 6+7 Dlc 14+1 Glc 16+1 Op 18+8 Offset 32+21 Soffset 57+7;
    SMEM_11 = SMEM_10, Dlc 13+1 Glc 14+1;
    SMEM_12 = SMEM_10, Dlc 0+0 Glc 0+0 Op 13+6 Scope 21+2 Th 23+2 Offset 32+24;

    VOP1 = Layout::new(0x7e00_0000, 1), Src0 0+9 Op 9+8 Dst 17+8;
    VOP2 = Layout::new(0, 1), Src0 0+9 Src1 9+8 Dst 17+8 Op 25+6;
    VOPC = Layout::new(0x7c00_0000, 1), Src0 0+9 Src1 9+8 Op 17+8;
    VOP3_6 = Layout::new(0xd000_0000, 2),
        Dst 0+8 Abs 8+3 Sdst 8+7 Clamp 11+1 Op 17+9 Src0 32+9 Src1 41+9 Src2 50+9 Omod 59+2 Neg 61+3;
    VOP3_8 = VOP3_6, Clamp 15+1 Op 16+10;
    VOP3_9 = VOP3_8, OpSel 11+4;
    VOP3_10 = VOP3_9.prefix(0xd400_0000),;
    VOP3P_9 = Layout::new(0xd380_0000, 2),
        Dst 0+8 NegHi 8+3 OpSel 11+3 OpSelHi2 14+1 Clamp 15+1 Op 16+7 Src0 32+9 Src1 41+9 Src2 50+9 OpSelHi 59+2 Neg 61+3;
    VOP3P_10 = VOP3P_9.prefix(0xcc00_0000),;
    MFMA = Layout::new(0xd380_0000, 2),
        Dst 0+8 Cbsz 8+3 Abid 11+4 Acc 15+1 Op 16+7 Src0 32+9 Src1 41+9 Src2 50+9 AccSrcs 59+2 Blgp 61+3;
    // Src2 and Src3 are the second half's sources, and Sdst its def without the lowest bit.
    VOPD = Layout::new(0xc800_0000, 2), Src0 0+9 Src1 9+8 OpHi 17+5 Op 22+4 Src2 32+9 Src3 41+8 Sdst 49+7 Dst 56+8;

    // The dword that follows the others.
    SDWA_8 = Layout::new(0, 1), Src0 0+8 DstSel 8+3 DstUnused 11+2 Clamp 13+1
        Sel0 16+3 Sext0 19+1 Neg0 20+1 Abs0 21+1 Sel1 24+3 Sext1 27+1 Neg1 28+1 Abs1 29+1;
    SDWA_9 = SDWA_8, Omod 14+2 Scalar0 23+1 Scalar1 31+1;
    SDWA_COMPARE_8 = SDWA_8, DstSel 0+0 DstUnused 0+0;
    SDWA_COMPARE_9 = SDWA_9, DstSel 0+0 DstUnused 0+0 Clamp 0+0 Omod 0+0 Sdst 8+7 SdstUsed 15+1;
    DPP16 = Layout::new(0, 1), Src0 0+8 Control 8+9 FetchInactive 18+1 BoundCtrl 19+1
        Neg0 20+1 Abs0 21+1 Neg1 22+1 Abs1 23+1 BankMask 24+4 RowMask 28+4;
    DPP8 = Layout::new(0, 1), Src0 0+8 Control 8+24;

    VINTRP_6 = Layout::new(0xc800_0000, 1), Src0 0+8 Channel 8+2 Attr 10+6 Op 16+2 Dst 18+8;
    VINTRP_8 = VINTRP_6.prefix(0xd400_0000),;
    VINTERP = Layout::new(0xcd00_0000, 2),
        Dst 0+8 Wait 8+3 OpSel 11+4 Clamp 15+1 Op 16+7 Src0 32+9 Src1 41+9 Src2 50+9 Neg 61+3;
    LDSDIR_11 = Layout::new(0xce00_0000, 1), Dst 0+8 Channel 8+2 Attr 10+6 Wait 16+4 Op 20+2;
    LDSDIR_12 = LDSDIR_11, WaitVmVsrc 23+1;

    DS_6 = Layout::new(0xd800_0000, 2), Offset 0+16 Offset1 8+8 Gds 17+1 Op 18+8 Addr 32+8 Data 40+8 Data1 48+8 Dst 56+8;
    DS_8 = DS_6, Gds 16+1 Op 17+8;
    DS_90A = DS_8, Acc 25+1;
    DS_12 = DS_6, Gds 0+0;

    FLAT_7 = Layout::new(0xdc00_0000, 2), Glc 16+1 Slc 17+1 Op 18+7 Addr 32+8 Data 40+8 Dst 56+8;
    FLAT_9 = FLAT_7, Offset 0+13 Lds 13+1 Segment 14+2 Base 48+7;
    FLAT_90A = FLAT_9, Scc 25+1 Acc 55+1;
    FLAT_942 = FLAT_90A, Lds 0+0 AddrUsed 13+1;
    FLAT_10 = FLAT_9, Offset 0+12 Dlc 12+1;
    FLAT_11 = FLAT_9, Lds 0+0 Dlc 13+1 Glc 14+1 Slc 15+1 Segment 16+2 AddrUsed 55+1;
    FLAT_12 = Layout::new(0xec00_0000, 3),
        Base 0+7 Op 14+8 Segment 24+2 Dst 32+8 AddrUsed 49+1 Scope 50+2 Th 52+3 Data 55+8 Addr 64+8 Offset 72+24;

    MUBUF_6 = Layout::new(0xe000_0000, 2), Offset 0+12 Offen 12+1 Idxen 13+1 Glc 14+1 Addr64 15+1 Lds 16+1 Op 18+7
        Addr 32+8 Data 40+8 Base 48+5 Slc 54+1 Tfe 55+1 Soffset 56+8;
    MUBUF_8 = MUBUF_6, Addr64 0+0 Slc 17+1;
    MUBUF_90A = MUBUF_8, Scc 15+1 Tfe 0+0 Acc 55+1;
    MUBUF_10 = MUBUF_6, Addr64 0+0 Dlc 15+1 Op 18+8;
    MUBUF_11 = MUBUF_10, Slc 12+1 Dlc 13+1 Lds 0+0 Tfe 53+1 Offen 54+1 Idxen 55+1;
    MTBUF_6 = MUBUF_6.prefix(0xe800_0000), Lds 0+0 Op 16+3 Format 19+7;
    MTBUF_8 = MTBUF_6, Addr64 0+0 Op 15+4;
    MTBUF_90A = MTBUF_8, Scc 53+1 Tfe 0+0 Acc 55+1;
    MTBUF_10 = MTBUF_6, Addr64 0+0 Dlc 15+1 OpHi 53+1;
    MTBUF_11 = MUBUF_11.prefix(0xe800_0000), Op 15+4 Format 19+7;
    MUBUF_12 = Layout::new(0xc400_0000, 3), Soffset 0+7 Op 14+7 Tfe 22+1 Data 32+8 Base 41+7 Scope 50+2 Th 52+3
        Format 55+7 Offen 62+1 Idxen 63+1 Addr 64+8 Offset 72+24;
    MTBUF_12 = MUBUF_12.prefix(0xc420_0000),;

    MIMG_6 = Layout::new(0xf000_0000, 2), Dmask 8+4 Unorm 12+1 Glc 13+1 Da 14+1 R128 15+1 Tfe 16+1 Lwe 17+1 Op 18+7
        Slc 25+1 Addr 32+8 Data 40+8 Base 48+5 Sampler 53+5;
    MIMG_8 = MIMG_6, D16 63+1;
    MIMG_9 = MIMG_8, R128 0+0 A16 15+1;
    MIMG_90A = MIMG_9, Scc 7+1 Tfe 0+0 Acc 16+1;
    MIMG_10 = MIMG_8, OpHi 0+1 Nsa 1+2 Dim 3+3 Dlc 7+1 Da 0+0 A16 62+1;
    MIMG_11 = Layout::new(0xf000_0000, 2), Nsa 0+1 Dim 2+3 Unorm 7+1 Dmask 8+4 Slc 12+1 Dlc 13+1 Glc 14+1 R128 15+1
        A16 16+1 D16 17+1 Op 18+8 Addr 32+8 Data 40+8 Base 48+5 Tfe 53+1 Lwe 54+1 Sampler 58+5;
    MIMG_12 = Layout::new(0xd000_0000, 3), Dim 0+3 R128 4+1 D16 5+1 A16 6+1 Op 14+8 Dmask 22+4 Data 32+8 Base 41+7
        Scope 50+2 Th 52+3 Tfe 55+1 Addr4 56+8 Addr 64+8 Addr1 72+8 Addr2 80+8 Addr3 88+8;
    SAMPLE = MIMG_12.prefix(0xe400_0000), Tfe 3+1 Unorm 13+1 Lwe 40+1 Addr4 0+0 Sampler 55+7;

    EXP_6 = Layout::new(0xf800_0000, 2),
        Enable 0+4 Target 4+6 Compr 10+1 Done 11+1 Vm 12+1 Src0 32+8 Src1 40+8 Src2 48+8 Src3 56+8;
    EXP_8 = EXP_6.prefix(0xc400_0000),;
    EXP_11 = EXP_6, Compr 0+0 Vm 0+0 RowEn 13+1;
}

/// The layout of an encoding that the generation has.
#[inline]
pub fn layout(generation: Generation, encoding: Encoding) -> &'static Layout {
    use {Encoding::*, Generation::*};
    match (encoding, generation) {
        (Sop1, _) => &SOP1,
        (Sop2, _) => &SOP2,
        (Sopc, _) => &SOPC,
        (Sopk, _) => &SOPK,
        (Sopp, _) => &SOPP,
        (Smem, Gfx6 | Gfx7) => &SMEM_6,
        (Smem, Gfx8) => &SMEM_8,
        (Smem, Gfx9 | Gfx90a | Gfx942) => &SMEM_9,
        (Smem, Gfx10 | Gfx103) => &SMEM_10,
        (Smem, Gfx11) => &SMEM_11,
        (Smem, Gfx12) => &SMEM_12,
        (Vop1, _) => &VOP1,
        (Vop2, _) => &VOP2,
        (Vopc, _) => &VOPC,
        (Vop3, Gfx6 | Gfx7) => &VOP3_6,
        (Vop3, Gfx8) => &VOP3_8,
        (Vop3, Gfx9 | Gfx90a | Gfx942) => &VOP3_9,
        (Vop3, _) => &VOP3_10,
        (Vop3p, Gfx9 | Gfx90a | Gfx942) => &VOP3P_9,
        (Vop3p, _) => &VOP3P_10,
        (Vopd, _) => &VOPD,
        (Vintrp, Gfx8 | Gfx9 | Gfx90a | Gfx942) => &VINTRP_8,
        (Vintrp, _) => &VINTRP_6,
        (Vinterp, _) => &VINTERP,
        (Ldsdir, Gfx12) => &LDSDIR_12,
        (Ldsdir, _) => &LDSDIR_11,
        (Ds, Gfx8 | Gfx9) => &DS_8,
        (Ds, Gfx90a | Gfx942) => &DS_90A,
        (Ds, Gfx12) => &DS_12,
        (Ds, _) => &DS_6,
        (Flat | Global | Scratch, Gfx6 | Gfx7 | Gfx8) => &FLAT_7,
        (Flat | Global | Scratch, Gfx9) => &FLAT_9,
        (Flat | Global | Scratch, Gfx90a) => &FLAT_90A,
        (Flat | Global | Scratch, Gfx942) => &FLAT_942,
        (Flat | Global | Scratch, Gfx10 | Gfx103) => &FLAT_10,
        (Flat | Global | Scratch, Gfx11) => &FLAT_11,
        (Flat | Global | Scratch, Gfx12) => &FLAT_12,
        (Mubuf, Gfx6 | Gfx7) => &MUBUF_6,
        (Mubuf, Gfx8 | Gfx9) => &MUBUF_8,
        (Mubuf, Gfx90a | Gfx942) => &MUBUF_90A,
        (Mubuf, Gfx10 | Gfx103) => &MUBUF_10,
        (Mubuf, Gfx11) => &MUBUF_11,
        (Mubuf, Gfx12) => &MUBUF_12,
        (Mtbuf, Gfx6 | Gfx7) => &MTBUF_6,
        (Mtbuf, Gfx8 | Gfx9) => &MTBUF_8,
        (Mtbuf, Gfx90a | Gfx942) => &MTBUF_90A,
        (Mtbuf, Gfx10 | Gfx103) => &MTBUF_10,
        (Mtbuf, Gfx11) => &MTBUF_11,
        (Mtbuf, Gfx12) => &MTBUF_12,
        (Mimg, Gfx6 | Gfx7) => &MIMG_6,
        (Mimg, Gfx8) => &MIMG_8,
        (Mimg, Gfx9) => &MIMG_9,
        (Mimg, Gfx90a | Gfx942) => &MIMG_90A,
        (Mimg, Gfx10 | Gfx103) => &MIMG_10,
        (Mimg, Gfx11) => &MIMG_11,
        (Mimg, Gfx12) => &MIMG_12,
        (Sample, _) => &SAMPLE,
        (Exp, Gfx8 | Gfx9 | Gfx90a | Gfx942) => &EXP_8,
        (Exp, Gfx11 | Gfx12) => &EXP_11,
        (Exp, _) => &EXP_6,
    }
}

pub fn sdwa_layout(generation: Generation, encoding: Encoding) -> &'static Layout {
    match (generation, encoding) {
        (Generation::Gfx8, Encoding::Vopc) => &SDWA_COMPARE_8,
        (Generation::Gfx8, _) => &SDWA_8,
        (_, Encoding::Vopc) => &SDWA_COMPARE_9,
        _ => &SDWA_9,
    }
}

/// The encoding that a first dword announces. The flat family comes back as `Flat`.
#[inline]
pub fn encoding_of(generation: Generation, word: u32) -> Option<Encoding> {
    use {Encoding::*, Generation::*};
    let gcn3 = (Gfx8..Gfx10).contains(&generation);
    let rdna = generation >= Gfx10;
    Some(match word >> 26 {
        0x1f if word >> 25 & 1 == 0 => Vopc,
        0x1f => Vop1,
        0..=0x1e => Vop2,
        0x20..=0x2b => Sop2,
        0x2c..=0x2f => match word >> 23 & 31 {
            0x1d => Sop1,
            0x1e => Sopc,
            0x1f => Sopp,
            _ => Sopk,
        },
        0x31 if gcn3 => Exp,
        0x31 if generation == Gfx12 => [Mubuf, Mtbuf][(word >> 21 & 1) as usize],
        0x30 | 0x31 if !rdna => Smem,
        0x32 if generation >= Gfx11 => Vopd,
        0x32 if !gcn3 => Vintrp,
        0x33 if rdna => *[Vop3p, Vinterp, Ldsdir].get((word >> 24 & 3) as usize)?,
        0x34 if generation == Gfx12 => Mimg,
        0x34 if gcn3 && word >> 23 & 7 == 7 => Vop3p,
        0x34 if !rdna => Vop3,
        0x35 if rdna => Vop3,
        0x35 if gcn3 => Vintrp,
        0x36 => Ds,
        0x39 if generation == Gfx12 => Sample,
        0x3b if generation == Gfx12 => Flat,
        0x3d if rdna => Smem,
        0x3e if !gcn3 => Exp,
        _ if generation == Gfx12 => return None,
        0x37 => Flat,
        0x38 => Mubuf,
        0x3a => Mtbuf,
        0x3c => Mimg,
        _ => return None,
    })
}

/// The flat family by the value of its segment field.
pub const SEGMENTS: [Encoding; 3] = [Encoding::Flat, Encoding::Scratch, Encoding::Global];

/// The VOP3 opcodes that a short encoding's instructions have.
#[inline]
pub fn vop3_opcodes(generation: Generation, encoding: Encoding) -> std::ops::Range<u32> {
    let gcn3 = (Generation::Gfx8..Generation::Gfx10).contains(&generation);
    match (encoding, gcn3) {
        (Encoding::Vopc, _) => 0..0x100,
        (Encoding::Vop2, _) => 0x100..0x140,
        (Encoding::Vop1, true) => 0x140..0x1c0,
        (Encoding::Vop1, false) => 0x180..0x200,
        (Encoding::Vintrp, true) => 0x270..0x273,
        (Encoding::Vintrp, false) => 0x200..0x203,
        _ => 0..0,
    }
}

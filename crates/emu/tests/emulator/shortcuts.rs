//! Code that has run before takes shortcuts. They must give what the instruction gives step by step.

use crate::{Kernel, PROLOGUE};

/// The random bits that an operand keeps, and those that it gains: any number, ordinary ones, zeros, denormals,
/// infinities, the largest numbers with NaNs, and the same two for halves.
const CLASSES: [(u32, u32); 8] = [
    (0xffff_ffff, 0),
    (0x83ff_83ff, 0x3c00_3c00),
    (0x8000_8000, 0),
    (0x807f_83ff, 0),
    (0x8000_0000, 0x7f80_0000),
    (0x80c0_0001, 0x7f00_0000),
    (0x8401_8401, 0x7800_7800),
    (0x87ff_ffff, 0x4000_0000),
];

/// Runs `instruction` on all pairs of classes in `v[4:9]`, and stores a checksum of `v[4:5]`, `v[10:11]` and VCC. The
/// further trips have random masks, and the last nine each change one bit of the mode.
fn checksum_kernel(cpu: &str, instruction: &str) -> Kernel {
    let (is_rdna, is_wave32) = (cpu.starts_with("gfx1"), cpu.starts_with("gfx1") && !cpu.ends_with("/64"));
    let gap = if is_rdna { "s_waitcnt_depctr 0" } else { "s_nop 7" };
    let set = |register: &str, to: &str| match is_wave32 {
        true => format!("s_mov_b32 {register}_lo, {to}"),
        false => format!("s_mov_b32 {register}_lo, {to}; s_mov_b32 {register}_hi, {to}"),
    };
    let mut body = format!("{PROLOGUE}; v_mov_b32 v2, 0; v_mov_b32 v3, v0; s_mov_b32 s8, 0; s_mov_b32 s9, 0x2c9277b5;");
    for (lane, (kept, gained)) in CLASSES.iter().enumerate() {
        body += &format!("s_mov_b32 s10, {kept:#x}; v_writelane_b32 v20, s10, {lane}; {gap};");
        body += &format!("s_mov_b32 s10, {gained:#x}; v_writelane_b32 v21, s10, {lane}; {gap};");
    }
    body += "again: s_and_b32 s10, s8, 7; s_bfe_u32 s11, s8, 0x30003; s_xor_b32 s12, s10, s11;";
    for (first, class) in [(4, 10), (6, 11), (8, 12)] {
        body += &format!("{gap}; v_readlane_b32 s14, v20, s{class}; v_readlane_b32 s15, v21, s{class}; {gap};");
        for register in first..first + 2 {
            body += "v_mul_lo_u32 v3, v3, s9; v_alignbit_b32 v3, v3, v3, 13; v_xor_b32 v3, 0x9e3779b9, v3;";
            body += &format!("v_and_b32 v{register}, s14, v3; v_or_b32 v{register}, s15, v{register};");
        }
    }
    body += &format!(
        "v_mov_b32 v10, v8; v_mov_b32 v11, v9; {gap}; v_readfirstlane_b32 s16, v3; v_readfirstlane_b32 s17, v6; {gap}
        s_cmp_lt_u32 s8, 64; s_cselect_b32 s18, -1, s16; s_cselect_b32 s19, 0, s17
        s_sub_u32 s20, s8, 80; s_lshl_b32 s20, 1, s20; s_cmp_lt_u32 s8, 80; s_cselect_b32 s20, 0, s20
        s_xor_b32 s20, s20, 0xf0; s_setreg_b32 hwreg(1, 0, 8), s20; {gap}
        s_lshr_b32 s20, s20, 8; s_setreg_b32 hwreg(1, 23, 1), s20; {}; {}; {gap}
        {instruction}; {gap}; {}; {gap};",
        set("vcc", "s19"),
        set("exec", "s18"),
        set("exec", "-1"),
    );
    for part in ["v4", "v5", "v10", "v11", "vcc_lo"] {
        body += &format!("v_mul_lo_u32 v2, v2, s9; v_alignbit_b32 v2, v2, v2, 11; v_xor_b32 v2, {part}, v2;");
    }
    body += "s_add_u32 s8, s8, 1; s_cmp_lt_u32 s8, 89; s_cbranch_scc1 again; global_store_dword v1, v2, s[4:5]";
    Kernel::new(cpu, &body)
}

fn assert_same_both_ways(cpu: &str, instructions: &[&str]) {
    for instruction in instructions {
        let mut kernel = checksum_kernel(cpu, instruction);
        let quick = kernel.run();
        // The timing model looks at every step.
        kernel.options.model_time = true;
        let stepped = kernel.run();
        assert_eq!(quick.words, stepped.words, "{instruction} on {cpu}");
        assert_eq!(quick.statistics.by_mnemonic, stepped.statistics.by_mnemonic, "{instruction} on {cpu}");
    }
}

#[test]
fn integer_operations() {
    #[rustfmt::skip]
    assert_same_both_ways("gfx942", &[
        "v_accvgpr_write_b32 a1, v4; v_accvgpr_mov_b32 a2, a1; v_accvgpr_read_b32 v10, a2",
        "v_cndmask_b32 v10, v4, v6, vcc", "v_cndmask_b32 v10, -|v4|, 1.0, s[16:17]",
        "v_lshlrev_b32 v10, v4, v6", "v_lshrrev_b32 v10, s16, v6", "v_ashrrev_i32 v4, v4, v6",
        "v_add_u32 v10, v4, v6", "v_sub_u32 v10, v4, v6", "v_sub_u32 v10, v4, v6 clamp", "v_add3_u32 v10, v4, v6, -3",
        "v_lshl_add_u32 v10, v4, v6, v8", "v_lshl_or_b32 v10, v4, v6, v8", "v_add_lshl_u32 v10, v4, v6, v8",
        "v_or_b32_sdwa v10, v4, s16 src0_sel:BYTE_2 src1_sel:WORD_1",
        "v_or_b32_sdwa v10, sext(v4), v6 src0_sel:BYTE_1",
        "v_mov_b32_sdwa v10, v4 dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE",
        "v_mov_b32_dpp v10, v4 row_shr:1", "v_pk_mov_b32 v[10:11], v[4:5], v[6:7] op_sel:[1,0]",
    ]);
}

#[test]
fn float_operations() {
    #[rustfmt::skip]
    assert_same_both_ways("gfx942", &[
        "v_add_f32 v10, v4, -v6", "v_sub_f32 v10, |v4|, v6", "v_mul_f32 v4, v4, v6", "v_mul_f32 v10, -s17, v6",
        "v_add_f32 v10, v4, v6 clamp", "v_add_f32 v10, v4, v6 mul:2",
        "v_fma_f32 v10, v4, -|v6|, v8", "v_fmac_f32 v10, v4, v6",
        "v_fmaak_f32 v10, v4, v6, 0x3e99999a", "v_fmamk_f32 v10, v4, 0x3e99999a, v6",
        "v_min_f32 v10, v4, v6", "v_max_f32 v10, v4, v6", "v_max3_f32 v10, v4, v6, v8",
        "v_rcp_f32 v10, v4", "v_exp_f32 v10, v4",
        "v_div_scale_f32 v10, vcc, v4, v4, v6", "v_div_scale_f32 v10, vcc, v6, v4, v6",
        "v_div_fmas_f32 v10, v4, v6, v8", "v_div_fixup_f32 v10, v8, v4, v6",
    ]);
}

#[test]
fn halves_and_pairs() {
    #[rustfmt::skip]
    assert_same_both_ways("gfx942", &[
        "v_cvt_f32_f16 v10, v4", "v_cvt_f32_f16_sdwa v10, -v4 src0_sel:WORD_1", "v_cvt_f16_f32 v10, v4",
        "v_cvt_f16_f32_sdwa v10, v4 dst_sel:WORD_1", "v_pack_b32_f16 v10, v4, -v6 op_sel:[1,0,0]",
        "v_pk_add_f32 v[4:5], v[4:5], v[6:7] op_sel:[1,0] op_sel_hi:[0,1] neg_lo:[0,1]",
        "v_pk_mul_f32 v[10:11], v[4:5], s[16:17] neg_hi:[1,0]", "v_pk_add_f32 v[10:11], v[4:5], 1.0 op_sel_hi:[1,0]",
        "v_pk_add_f32 v[10:11], v[4:5], 1.0", "v_pk_fma_f32 v[10:11], v[4:5], v[6:7], v[8:9]",
    ]);
}

#[test]
fn rdna_forms() {
    #[rustfmt::skip]
    assert_same_both_ways("gfx1100", &[
        "v_cvt_f32_f16 v10, v4.h", "v_cvt_f32_f16_e64 v10, -v4.h", "v_cvt_f16_f32 v10.l, v4", "v_cvt_f16_f32 v10.h, v4",
        "v_pack_b32_f16 v10, v4.h, 1.0", "v_cndmask_b32 v10, v4, v6, s16", "v_max_f32 v10, v4, v6",
        "v_div_scale_f32 v10, null, v4, v4, v6",
        "v_dual_mul_f32 v4, v5, v6 :: v_dual_add_f32 v5, v4, v7",
        "v_dual_fmac_f32 v10, v4, v6 :: v_dual_cndmask_b32 v11, v5, v7",
    ]);
    assert_same_both_ways("gfx1100/64", &["v_cndmask_b32 v10, v4, v6, vcc", "v_fma_f32 v10, v4, v6, v8"]);
}

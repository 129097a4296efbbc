//! Instructions whose meaning depends on modes, modifiers or other lanes. Answers are worked out from the manuals.

use wavec_emu::{Channel, ImageShape};

use crate::{Kernel, PROLOGUE};

/// What `body` leaves in `v2`, in each lane. `v0` holds the lane's number. Nothing in it needs to avoid hazards.
fn result(cpu: &str, body: &str) -> Vec<u32> {
    let gap = match cpu {
        "gfx1201" => "; s_wait_alu 0;",
        _ if cpu.starts_with("gfx11") => "; s_waitcnt_depctr 0; s_waitcnt 0;",
        _ => "; s_nop 15; s_nop 3; s_waitcnt 0;",
    };
    let body = format!("{PROLOGUE}; {body}; global_store_dword v1, v2, s[4:5]").replace(';', gap);
    Kernel::new(cpu, &body).run().words
}

#[test]
fn modes_and_modifiers() {
    #[rustfmt::skip]
    let cases = [
        // Denormals are flushed until the mode keeps them.
        ("gfx1100", "v_mul_f32 v2, 1.0, 5", 0),
        ("gfx1100", "s_denorm_mode 15; v_mul_f32 v2, 1.0, 5", 5),
        ("gfx1100", "s_round_mode 1; v_add_f32 v2, 1.0, 0x2f800000", 0x3f80_0001),
        ("gfx1100", "v_add_f32 v2, 2.0, -|4.0| clamp", 0),
        ("gfx942", "v_mov_b32 v3, 0x7fffffff; v_ldexp_f32 v2, 0.5, v3", 0x7f80_0000),
        ("gfx1100", "s_denorm_mode 15; v_ldexp_f32 v2, 1, 276", 0x7f00_0000),
        ("gfx1100", "s_denorm_mode 15; v_mov_b32 v3, 0x7f000000; v_ldexp_f32 v2, v3, -276", 1),
        // The output modifier counts only outside IEEE mode.
        ("gfx942", "v_add_f32 v2, 1.0, 1.0 mul:2", 0x4000_0000),
        ("gfx942", "s_setreg_imm32_b32 hwreg(1, 9, 1), 0; v_add_f32 v2, 1.0, 1.0 mul:2", 0x4080_0000),
        // A 16-bit result zeroes or keeps the other half.
        ("gfx942", "v_mov_b32 v2, -1; v_add_f16 v2, 1.0, 1.0", 0x0000_4000),
        ("gfx942", "v_mov_b32 v2, -1; v_fma_f16 v2, 1.0, 1.0, 1.0", 0xffff_4000),
        ("gfx1100", "v_mov_b32 v2, -1; v_add_f16 v2.h, 1.0, 1.0", 0x4000_ffff),
        ("gfx1100", "v_mov_b32 v2, 0x3c004400; v_fmac_f16_e32 v2.h, 2.0, v2.l", 0x4880_4400),
        ("gfx1201", "v_mov_b32 v2, 0x3c004400; v_fmac_f16_e64 v2.h, v2.l, 2.0", 0x4880_4400),
        ("gfx942", "v_pk_add_f16 v2, 1.0, 2.0", 0x0000_4200),
        ("gfx942", "v_pk_add_f16 v2, 1.0, 2.0 op_sel_hi:[0,0] neg_hi:[0,1]", 0xbc00_4200),
        ("gfx942", "v_mov_b32 v2, 0x80ff; v_mov_b32_sdwa v2, sext(v2) dst_sel:WORD_1 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_1", 0xff80_80ff),
        ("gfx942", "v_sub_u32 v2, 1, 2 clamp", 0),
        ("gfx1100", "v_mov_b32 v3, 0x01ff0302; v_dot4_i32_iu8 v2, v3, v3, 1 neg_lo:[1,0,0]", -240i32 as u32),
        // 1.5 and -448 as 8-bit floats, in each generation's format.
        ("gfx942", "v_mov_b32 v2, 0; v_mov_b32 v3, 0x3fc00000; v_cvt_pk_fp8_f32 v2, v3, -1.0 op_sel:[0,0,1]", 0xc044_0000),
        ("gfx1201", "v_mov_b32 v3, 0xfe3c; v_cvt_f32_fp8 v2, v3 byte_sel:1", 0xc3e0_0000),
        ("gfx1201", "v_mov_b32 v3, 0x3c0000; v_cvt_f32_fp8 v2, v3 byte_sel:2", 0x3fc0_0000),
        ("gfx950", "v_mov_b32 v3, 0x7000; v_cvt_scalef32_pk_f16_fp4 v2, v3, 2.0 op_sel:[1,0,0]", 0x4a00_0000),
        // Which operand is the greater of two equal ones.
        ("gfx90a", "s_max_i32 s8, 5, 5; v_mov_b32 v2, scc", 0),
        ("gfx942", "s_max_i32 s8, 5, 5; v_mov_b32 v2, scc", 1),
        ("gfx1151", "s_max_u32 s8, 5, 5; s_cselect_b32 s8, 1, 0; v_mov_b32 v2, s8", 1),
        // Both halves of a dual-issue instruction read first.
        ("gfx1100", "v_mov_b32 v2, 1; v_mov_b32 v3, 7; v_dual_mov_b32 v3, v2 :: v_dual_mov_b32 v2, v3", 7),
    ];
    for (cpu, body, expected) in cases {
        assert_eq!(result(cpu, body)[0], expected, "{cpu}: {body}");
    }
}

#[test]
fn lanes_exchange_values() {
    type Expected = fn(u32) -> u32;
    #[rustfmt::skip]
    let cases: [(&str, &str, Expected); 9] = [
        ("gfx942", "v_mov_b32 v2, 99; v_mov_b32 v2, v0 row_shr:2", |lane| if lane % 16 < 2 { 99 } else { lane - 2 }),
        ("gfx942", "v_mov_b32 v2, v0 row_shl:1 bound_ctrl:1", |lane| if lane % 16 == 15 { 0 } else { lane + 1 }),
        ("gfx942", "v_mov_b32 v2, 99; v_mov_b32 v2, v0 row_bcast:15 row_mask:0xa", |lane| if lane & 16 == 0 { 99 } else { lane / 16 * 16 - 1 }),
        ("gfx1100/64", "v_mov_b32 v2, v0 dpp8:[7,6,5,4,3,2,1,0]", |lane| lane ^ 7),
        ("gfx1100/64", "s_mov_b32 s8, 0x76543210; s_mov_b32 s9, 0xfedcba98; v_permlanex16_b32 v2, v0, s8, s9", |lane| lane ^ 16),
        ("gfx950", "v_mov_b32 v2, 99; v_mov_b32 v3, v0; v_permlane32_swap_b32 v2, v3", |lane| if lane < 32 { 99 } else { lane - 32 }),
        ("gfx942", "ds_swizzle_b32 v2, v0 offset:swizzle(SWAP,4)", |lane| lane ^ 4),
        ("gfx942", "ds_bpermute_b32 v2, v1, v0 offset:4", |lane| (lane + 1) % 64),
        ("gfx1100/64", "ds_bpermute_b32 v2, v1, v0 offset:4", |lane| lane & 32 | (lane + 1) & 31),
    ];
    for (cpu, body, expected) in cases {
        assert_eq!(result(cpu, body)[..64], (0..64).map(expected).collect::<Vec<_>>(), "{cpu}: {body}");
    }
}

#[test]
fn a_buffer_drops_what_is_out_of_range() {
    let words = result(
        "gfx942",
        "s_mov_b32 s6, 40; s_mov_b32 s7, 0x27000; buffer_load_dwordx2 v[4:5], v1, s[4:7], 0 offen; v_mov_b32 v2, v5",
    );
    assert_eq!(words[7..11], [8, 9, 0, 0]);
}

#[test]
fn a_matrix_product_follows_the_layout() {
    // With A[i][k] = i + 16k and B[k][j] = j + 16k, lane j + 16g has rows 4g to 4g + 3 of column j.
    let words =
        result("gfx942", "v_cvt_f32_u32 v3, v0; v_mfma_f32_16x16x4_f32 v[4:7], v3, v3, 1.0; v_cvt_u32_f32 v2, v5");
    for lane in 0..64 {
        let (row, column) = (lane / 16 * 4 + 1, lane % 16);
        assert_eq!(words[lane as usize], 1 + (0..4).map(|k| (row + 16 * k) * (column + 16 * k)).sum::<u32>());
    }
}

#[test]
fn the_rows_of_a_large_product_alternate_between_the_halves_of_the_wave() {
    // A[i][0] = i, the rest of A is 0, and B is all ones. Section 7.1.4.2 of the CDNA 3 manual gives the rows.
    let factors = "v_cvt_f16_u16 v4, v0; v_cmp_gt_u32 vcc, 32, v0; v_cndmask_b32 v4, 0, v4, vcc; v_mov_b32 v5, 0; \
        v_mov_b32 v6, 0x3c003c00; v_mov_b32 v7, v6; v_mfma_f32_32x32x8_f16 v[8:23], v[4:5], v[6:7], 0";
    for item in 0..16 {
        let words = result("gfx942", &format!("{factors}; v_cvt_u32_f32 v2, v{}", 8 + item));
        assert_eq!(words[..64], Vec::from_iter((0..64).map(|lane| item / 4 * 8 + lane / 32 * 4 + item % 4)));
    }
}

#[test]
fn images_are_sampled_and_stored() {
    // Lane x reads the second channel at (x + 2, 1), clamped to the edge, and stores it at (x, 0).
    let body = "s_load_dwordx2 s[4:5], s[0:1], 0; s_waitcnt lgkmcnt(0); s_load_dwordx8 s[8:15], s[4:5], 0; \
        s_mov_b64 s[16:17], 0x8012; s_mov_b64 s[18:19], 0; v_add_nc_u32 v2, 2, v0; v_cvt_f32_u32 v2, v2; \
        v_mov_b32 v3, 1.0; v_mov_b32 v1, 0; s_waitcnt lgkmcnt(0); \
        image_sample_lz v4, v[2:3], s[8:15], s[16:19] dmask:2 dim:SQ_RSRC_IMG_2D; s_waitcnt vmcnt(0); \
        image_store v4, v[0:1], s[8:15] dmask:1 dim:SQ_RSRC_IMG_2D";
    let mut kernel = Kernel::new("gfx1030", body);
    kernel.launch.images = vec![(0, ImageShape { width: 4, height: 2, channels: 2, channel: Channel::Integer32 })];
    assert_eq!(kernel.run().words[..10], [13, 0, 15, 0, 15, 0, 15, 0, 8, 9]);
}

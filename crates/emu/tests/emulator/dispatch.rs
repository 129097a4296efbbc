//! The state that a wave starts in.

use wavec_emu::Error;

use crate::{Kernel, PROLOGUE};

#[test]
fn ids_and_hidden_arguments_arrive() {
    let body = format!(
        "{PROLOGUE}; s_load_dword s6, s[0:1], 8; s_waitcnt lgkmcnt(0); v_lshl_add_u32 v1, s2, 9, v1; \
         v_mov_b32 v2, s6; v_lshl_or_b32 v2, v2, 16, v0; global_store_dword v1, v2, s[4:5]"
    );
    let words = Kernel::new("gfx942", &body).shaped(3, 2).run().words;
    assert!((0..384).all(|at| words[at] == (3 << 16) + at as u32 % 128) && words[384] == 384);
}

#[test]
fn preloading_skips_the_header() {
    let kernel = Kernel::new(
        "gfx942",
        "s_trap 2; .p2align 8; v_mov_b32 v1, 0; v_mov_b32 v2, 77; global_store_dword v1, v2, s[2:3]",
    );
    assert_eq!(kernel.with("user_sgpr_kernarg_preload_length 2; kernarg_size 16").run().words[0], 77);
}

#[test]
fn scratch_is_private_to_each_lane() {
    let body = format!(
        "{PROLOGUE}; s_mov_b32 s6, 4; scratch_store_dword off, v1, s6 offset:4; s_mov_b64 s[8:9], src_private_base; \
         v_mov_b32 v2, 8; v_mov_b32 v3, s9; flat_load_dword v4, v[2:3]; s_waitcnt vmcnt(0); global_store_dword v1, v4, s[4:5]"
    );
    for cpu in ["gfx942", "gfx1100"] {
        let words = Kernel::new(cpu, &body)
            .with("enable_private_segment 1; private_segment_fixed_size 12")
            .shaped(1, 2)
            .run()
            .words;
        assert!((0..64).all(|lane| words[lane] == lane as u32 * 4));
    }
}

#[test]
fn a_spill_touches_only_the_active_lanes() {
    let body = format!(
        "{PROLOGUE}; v_lshlrev_b32 v10, 3, v0; v_mov_b32 v2, 7; v_mov_b32 v4, 9; v_mov_b32 v5, 9; v_mov_b32 v3, 7; \
         scratch_store_dwordx2 off, v[0:1], off offset:4; s_mov_b32 exec_lo, 0xff; \
         scratch_store_dwordx2 off, v[2:3], off offset:4; s_mov_b32 exec_lo, 0xffff; \
         scratch_load_dwordx2 v[4:5], off, off offset:4; s_mov_b32 exec_lo, -1; s_waitcnt vmcnt(0); \
         global_store_dwordx2 v10, v[4:5], s[4:5]"
    );
    for cpu in ["gfx942", "gfx1100"] {
        let words = Kernel::new(cpu, &body).with("enable_private_segment 1; private_segment_fixed_size 12").run().words;
        let expected = (0..32).flat_map(|lane| match lane {
            0..8 => [7, 7],
            8..16 => [lane, lane * 4],
            _ => [9, 9],
        });
        assert_eq!(words[..64], Vec::from_iter(expected), "{cpu}");
    }
}

#[test]
fn a_wave_inherits_no_register_from_an_earlier_workgroup() {
    let body = format!(
        "{PROLOGUE}; v_accvgpr_read_b32 v3, a31; v_mov_b32 v2, v63; v_mov_b32 v63, 0; v_accvgpr_write_b32 a31, 0; \
         v_lshlrev_b32 v1, 3, v0; v_lshl_add_u32 v1, s2, 9, v1; global_store_dwordx2 v1, v[2:3], s[4:5]"
    );
    let words = Kernel::new("gfx942", &body).shaped(2, 1).run().words;
    assert!(words[..128] == words[128..256] && !words[..128].contains(&0));
}

#[test]
fn a_launch_that_the_runtime_would_refuse_is_refused() {
    let mut greedy = Kernel::new("gfx942", "");
    greedy.launch.dynamic_lds = 64 << 10;
    let mut misnamed = Kernel::new("gfx942", "");
    misnamed.launch.kernel = "other".into();
    for (kernel, message) in
        [(greedy, "LDS"), (misnamed, "the kernels are: k"), (Kernel::new("gfx942", "").shaped(1, 5), "at most 256")]
    {
        assert!(matches!(kernel.try_run(), Err(Error::Launch(refusal)) if refusal.message.contains(message)));
    }
}

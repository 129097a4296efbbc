//! Several threads give the results of one.

use crate::{Kernel, PROLOGUE};

/// Runs `body` in twelve workgroups, after enough idle steps for three threads. `v3` is four times the workgroup's id.
fn kernel(body: &str, threads: usize) -> Kernel {
    let idle = "s_movk_i32 s8, 10000; idle: s_sub_u32 s8, s8, 1; s_cbranch_scc0 idle; v_lshlrev_b32 v3, 2, s2";
    let mut kernel = Kernel::new("gfx1030", &format!("{PROLOGUE}; {idle}; s_mov_b32 exec_lo, 1; {body}")).shaped(12, 1);
    (kernel.launch.step_limit, kernel.options.threads) = (1_000_000, threads);
    kernel
}

/// How many threads' work was kept.
fn threads_kept(body: &str) -> usize {
    let (one, mut several) = (kernel(body, 1).run(), kernel(body, 3).run());
    let kept = std::mem::replace(&mut several.statistics.threads, 1);
    assert_eq!((one.words, one.statistics), (several.words, several.statistics), "{body}");
    kept
}

const LOAD: &str = "global_load_dword v2, v3, s[4:5]; s_waitcnt vmcnt(0)";

#[test]
fn independent_workgroups_share_the_threads() {
    assert_eq!(threads_kept(&format!("{LOAD}; v_mul_lo_u32 v2, v2, 7; global_store_dword v3, v2, s[4:5]")), 3);
    // The last workgroup's store wins, although it writes what was there at the start.
    assert_eq!(threads_kept("v_xor_b32 v2, 44, v3; global_store_dword v0, v2, s[4:5]"), 3);
}

#[test]
fn workgroups_that_communicate_stay_in_order() {
    let ticket =
        "global_atomic_add v2, v0, v3, s[4:5] offset:400 glc; s_waitcnt vmcnt(0); global_store_dword v3, v2, s[4:5]";
    assert_eq!(threads_kept(ticket), 1);
    // Each spins until the one before has cleared its word.
    let relay = format!(
        "spin: {LOAD}; v_cmp_ne_u32 vcc_lo, 0, v2; s_cbranch_vccnz spin; global_store_dword v3, v2, s[4:5] offset:4"
    );
    assert_eq!(threads_kept(&relay), 1);
    assert_eq!(
        threads_kept("s_memtime s[8:9]; s_waitcnt lgkmcnt(0); v_mov_b32 v2, s8; global_store_dword v3, v2, s[4:5]"),
        1
    );
}

#[test]
fn the_first_fault_is_the_one_reported() {
    let trap = "s_cmp_lt_u32 s2, 7; s_cbranch_scc1 1; s_trap 2";
    assert_eq!(kernel(trap, 3).fault().workgroup, [7, 0, 0]);
    let [one, several] = [1, 3].map(|threads| {
        let mut kernel = kernel("", threads);
        kernel.launch.step_limit = 190_000;
        kernel.fault()
    });
    assert_eq!(one, several);
}

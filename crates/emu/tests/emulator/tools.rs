//! The sanitizer, the trace and the timing model.

use wavec_emu::{FaultKind, Timing};

use crate::{Kernel, PROLOGUE};

fn sanitized(body: &str) -> Kernel {
    let mut kernel = Kernel::new("gfx1030", &format!("{PROLOGUE}; {body}"));
    kernel.options.sanitize = true;
    kernel
}

const STORE: &str = "global_store_dword v1, v2, s[4:5]";

#[test]
fn a_value_that_was_never_written_is_reported_where_it_matters() {
    for (body, message, lane) in [
        (format!("s_mov_b32 exec_lo, 7; v_mov_b32 v2, 0; s_mov_b32 exec_lo, -1; {STORE}"), "data of a store", 3),
        (format!("ds_read_b32 v2, v1; s_waitcnt lgkmcnt(0); {STORE}"), "data of a store", 0),
        ("v_and_b32 v2, 4, v9; ds_write_b32 v2, v1".into(), "an address", 0),
        ("s_cmp_eq_u32 s20, 0; s_cbranch_scc1 1; s_nop 0".into(), "a branch", 0),
    ] {
        let fault = sanitized(&body).fault();
        assert!(fault.kind == FaultKind::NeverWritten && fault.message.contains(message), "{fault}");
        assert_eq!(fault.lane, Some(lane));
    }
}

#[test]
fn junk_is_followed_lane_by_lane_through_lds_and_scratch() {
    for (store, load) in [
        ("ds_write_b32 v1, v1", "ds_read_b32 v2, v1"),
        ("scratch_store_b32 off, v1, off offset:4", "scratch_load_b32 v2, off, off offset:4"),
    ] {
        for (sink, message) in [
            (STORE, "data of a store"),
            ("v_and_b32 v2, 4, v2; global_load_dword v3, v2, s[4:5]", "an address"),
            ("v_cmp_gt_u32 vcc_lo, 0x1000, v2; s_cmp_eq_u32 vcc_lo, -1; s_cbranch_scc1 1; s_nop 0", "a branch"),
        ] {
            let kernel = |lanes: &str| {
                let body =
                    format!("s_mov_b32 exec_lo, {lanes}; {store}; s_mov_b32 exec_lo, -1; {load}; s_waitcnt 0; {sink}");
                let mut kernel = Kernel::new("gfx1101", &format!("{PROLOGUE}; {body}"));
                kernel.options.sanitize = true;
                kernel.with("enable_private_segment 1; private_segment_fixed_size 8")
            };
            kernel("-1").run();
            let fault = kernel("~0x20").fault();
            assert!(fault.kind == FaultKind::NeverWritten && fault.message.contains(message), "{fault}");
            assert!(fault.lane == Some(5) || message == "a branch", "{fault}");
        }
    }
}

#[test]
fn waves_of_one_workgroup_race_in_global_memory_too() {
    let exchange = |barrier| {
        let load = "v_xor_b32 v3, 128, v1; global_load_dword v2, v3, s[4:5]";
        sanitized(&format!("v_not_b32 v2, v0; {STORE}; s_waitcnt_vscnt null, 0; {barrier}; {load}")).shaped(1, 2)
    };
    exchange("s_barrier").run();
    assert_eq!(exchange("s_nop 0").fault().kind, FaultKind::Race);
}

#[test]
fn junk_may_be_copied_and_masked_off() {
    sanitized("v_lshl_or_b32 v2, v9, 16, v0; ds_write_b32 v1, v2; ds_read_b32 v2, v1; s_waitcnt lgkmcnt(0); global_store_short v1, v2, s[4:5]").run();
}

#[test]
fn a_missing_barrier_is_a_race() {
    let exchange = |barrier| {
        sanitized(&format!(
            "ds_write_b32 v1, v0; v_xor_b32 v3, 128, v1; s_waitcnt lgkmcnt(0); {barrier}; ds_read_b32 v2, v3"
        ))
        .shaped(1, 2)
    };
    exchange("s_barrier").run();
    let fault = exchange("s_nop 0").fault();
    assert!(fault.kind == FaultKind::Race && fault.message.contains("LDS address 0x80"), "{fault}");
}

#[test]
fn workgroups_race_unless_an_atomic_orders_them() {
    let counter = "v_mov_b32 v3, 0; global_atomic_add v4, v3, v0, s[4:5] offset:2000 glc; s_waitcnt vmcnt(0)";
    let update = format!("global_load_dword v2, v1, s[4:5]; s_waitcnt vmcnt(0); v_add_nc_u32 v2, 1, v2; {STORE}");
    sanitized(&format!("{counter}; {update}; {counter}")).shaped(3, 1).run();
    let fault = sanitized(&format!("{counter}; {update}")).shaped(3, 1).fault();
    assert!(fault.kind == FaultKind::Race && fault.message.contains("offset 0 of the buffer of argument 0"), "{fault}");
    // Writing the same value twice is harmless.
    sanitized(&format!("v_mov_b32 v2, 5; {STORE}")).shaped(3, 1).run();
}

#[test]
fn a_plain_load_may_race_only_with_a_compare_swap() {
    let after_load = |atomic| {
        let load =
            "v_and_b32 v1, 124, v1; global_load_dword v3, v1, s[4:5]; s_waitcnt vmcnt(0); v_add_nc_u32 v2, 1, v3";
        sanitized(&format!("{load}; {atomic}, s[4:5]")).shaped(1, 2)
    };
    after_load("global_atomic_cmpswap v1, v[2:3]").run();
    assert_eq!(after_load("global_atomic_add v1, v2").fault().kind, FaultKind::Race);
}

#[test]
fn the_trace_shows_results() {
    let mut kernel = Kernel::new("gfx1030", "v_min_u32 v2, 1, v0");
    kernel.options.trace = true;
    let output = kernel.run().output;
    assert!(output.lines().next().unwrap().ends_with("v2=0,1*31") && output.lines().count() == 2, "{output}");
}

fn timing(cpu: &str, repeated: &str) -> Timing {
    let mut kernel = Kernel::new(
        cpu,
        &format!("{PROLOGUE}; v_lshlrev_b32 v8, 7, v0; v_and_b32 v8, 1023, v8; s_nop 1; .rept 100; {repeated}; .endr"),
    );
    kernel.options.model_time = true;
    kernel.run().statistics.timing.unwrap()
}

#[test]
fn modelled_cycles_follow_the_issue_rates() {
    let cycles = |cpu, repeated| (timing(cpu, repeated).latency - timing(cpu, "").latency + 50) / 100;
    assert_eq!(cycles("gfx942", "v_add_f32 v2, v2, v2"), 4);
    assert_eq!(cycles("gfx942", "v_mfma_f32_32x32x8_f16 a[0:15], v[2:3], v[2:3], a[0:15]"), 32);
    assert_eq!([cycles("gfx1100", "v_add_f32 v2, v3, v3"), cycles("gfx1100", "v_add_f32 v2, v2, v2")], [1, 5]);
}

#[test]
fn a_loop_may_wait_at_a_barrier_before_it_signals() {
    let kernel = Kernel::new("gfx1201", "s_barrier_wait -1; v_mov_b32 v1, 0; s_barrier_signal -1");
    let object = kernel.code_object();
    let path = [0, 4, 8].map(|offset| object.kernels[0].entry + offset);
    assert_eq!(wavec_emu::time_path(&object, &kernel.target, &path, 1).map(|timing| timing.alone > 0), Some(true));
}

#[test]
fn the_model_sees_bank_conflicts_and_hidden_latency() {
    let (spread, bunched) = (timing("gfx942", "ds_read_b32 v2, v1"), timing("gfx942", "ds_read_b32 v2, v8"));
    assert_eq!((spread.bank_conflicts, bunched.bank_conflicts), (0, 100 * 2 * 7));
    let waiting = timing("gfx942", "global_load_dword v2, v1, s[4:5]; s_waitcnt vmcnt(0)");
    assert_eq!(waiting.resident_workgroups, 20);
    assert!(waiting.cycles_per_workgroup * 19 < waiting.latency);
}

#[test]
fn vector_work_runs_beside_the_matrix_instructions_that_allow_it() {
    let added = |product: &str| {
        let both = format!("{product}; v_mov_b32 v2, v1; v_mov_b32 v3, v1");
        let [alone, mixed] = [product, &both].map(|repeated| timing("gfx942", repeated));
        assert_eq!(mixed.profile.iter().filter(|sample| sample.text.starts_with("v_mfma")).count(), 100);
        (mixed.cycles_per_workgroup * 100 / alone.cycles_per_workgroup).saturating_sub(100)
    };
    assert!(added("v_mfma_f32_16x16x16_f16 v[4:7], v[0:1], v[0:1], 0") < 5);
    assert!(added("v_mfma_f32_16x16x4_f32 v[4:7], v0, v1, 0") > 20);
}

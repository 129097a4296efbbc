//! Each wait and hazard rule passes working code, and rejects it once the part in braces is deleted.

use wavec_emu::FaultKind;

use crate::Kernel;

/// `cases` are processors, a part of the message, and code. The run and the static check must agree.
fn expect(kind: FaultKind, cases: &[(&str, &str, &str)]) {
    for &(cpus, message, code) in cases {
        let (before, rest) = code.split_once('{').unwrap();
        let (cure, after) = rest.split_once('}').unwrap();
        for cpu in cpus.split(' ') {
            let start = match cpu {
                "gfx1201" => "s_load_b64 s[4:5], s[0:1], 0; s_wait_kmcnt 0",
                _ => "s_load_dwordx2 s[4:5], s[0:1], 0; s_waitcnt lgkmcnt(0)",
            };
            // A buffer resource in s[4:7], a zero in v1, and enough distance from them.
            let start =
                format!("{start}; s_mov_b32 s6, 64; s_mov_b32 s7, 0x27000; s_mov_b32 m0, -1; v_mov_b32 v1, 0; s_nop 7");
            let working = Kernel::new(cpu, &format!("{start}; {before}; {cure}; {after}"));
            working.run();
            assert_eq!(wavec_emu::check(&working.code_object()).unwrap(), [], "{cpu}: {code}");
            let broken = Kernel::new(cpu, &format!("{start}; {before}; {after}"));
            let (fault, findings) = (broken.fault(), wavec_emu::check(&broken.code_object()).unwrap());
            assert!(fault.kind == kind && fault.message.contains(message), "{cpu}: {code}: {fault}");
            assert_eq!(findings.first().map(|finding| finding.address), Some(fault.address), "{cpu}: {code}");
        }
    }
}

#[test]
fn a_deleted_wait_is_reported() {
    #[rustfmt::skip]
    expect(FaultKind::MissingWait, &[
        ("gfx900 gfx942 gfx1030 gfx1100", "v2 is read", "global_load_dword v2, v1, s[4:5] {s_waitcnt vmcnt(0)} v_mov_b32 v3, v2"),
        ("gfx942 gfx1100", "v2 is overwritten", "global_load_dword v2, v1, s[4:5] {s_waitcnt vmcnt(0)} v_mov_b32 v2, 0"),
        ("gfx942 gfx1100", "vmcnt(1)",
         "global_load_dword v2, v1, s[4:5]; global_load_dword v3, v1, s[4:5] {s_waitcnt vmcnt(1)} v_mov_b32 v4, v2"),
        // Stores count with loads only where they have no counter of their own.
        ("gfx942", "vmcnt(1)",
         "global_load_dword v2, v1, s[4:5]; global_store_dword v1, v1, s[4:5] {s_waitcnt vmcnt(1)} v_mov_b32 v4, v2"),
        ("gfx1100", "vmcnt(0)",
         "global_load_dword v2, v1, s[4:5]; global_store_dword v1, v1, s[4:5]; s_waitcnt vmcnt(1) {s_waitcnt vmcnt(0)} v_mov_b32 v4, v2"),
        // Scalar loads return in any order.
        ("gfx600 gfx942 gfx1100", "lgkmcnt(0)",
         "s_load_dword s8, s[4:5], 0; s_load_dword s9, s[4:5], 0; s_waitcnt lgkmcnt(1) {s_waitcnt lgkmcnt(0)} s_mov_b32 s10, s8"),
        ("gfx803 gfx942", "lgkmcnt(1)", "ds_read_b32 v2, v1; ds_read_b32 v3, v1 {s_waitcnt lgkmcnt(1)} v_mov_b32 v4, v2"),
        ("gfx1201", "s_wait_dscnt 0", "ds_load_b32 v2, v1; s_wait_kmcnt 0 {s_wait_dscnt 0} v_mov_b32 v4, v2"),
        ("gfx1201", "overwritten", "global_load_b32 v2, v1, s[4:5] {s_wait_loadcnt 0} global_load_b32 v2, v1, s[4:5]"),
        ("gfx600", "expcnt", "buffer_store_dword v1, off, s[4:7], 0 {s_waitcnt expcnt(0)} v_mov_b32 v1, 1"),
        // A full counter stalls the wave, which proves the oldest load complete.
        ("gfx803", "vmcnt(14)",
         "buffer_load_dword v2, off, s[4:7], 0; .rept 14; buffer_load_dword v3, off, s[4:7], 0; .endr \
          {buffer_load_dword v3, off, s[4:7], 0} v_mov_b32 v4, v2"),
        // What a loop leaves pending is still so at its top, and within the arithmetic that starts there.
        ("gfx942", "v2 is read",
         "s_mov_b32 s8, 2; top: v_nop; v_mov_b32 v3, v2; global_load_dword v2, v1, s[4:5] {s_waitcnt vmcnt(0)} \
          s_add_i32 s8, s8, -1; s_cmp_lg_u32 s8, 0; s_cbranch_scc1 top"),
    ]);
}

#[test]
fn a_deleted_nop_is_reported() {
    #[rustfmt::skip]
    expect(FaultKind::Hazard, &[
        ("gfx803 gfx942", "s_setreg", "s_setreg_b32 hwreg(1, 0, 2), s6; s_nop 0 {s_nop 0} s_getreg_b32 s8, hwreg(1)"),
        ("gfx600 gfx942", "selects a lane", "v_readfirstlane_b32 s8, v1; s_nop 2 {s_nop 0} v_readlane_b32 s9, v0, s8"),
        ("gfx600 gfx942", "v_div_fmas", "v_cmp_eq_u32 vcc, v0, v1; s_nop 2 {s_nop 0} v_div_fmas_f32 v2, v1, v1, v1"),
        ("gfx700 gfx900", "its data", "buffer_store_dwordx4 v[4:7], off, s[4:7], 0 {s_nop 0} v_mov_b32 v7, 0"),
        // The distance is counted along the path that is taken.
        ("gfx942", "its data",
         "global_store_dwordx4 v1, v[4:7], s[4:5]; s_branch join; s_nop 7; join: {s_nop 0} v_mov_b32 v7, 0"),
        ("gfx803 gfx942", "vector memory reads it",
         "v_readfirstlane_b32 s8, v1; s_nop 3 {s_nop 0} buffer_load_dword v2, off, s[4:7], s8"),
        ("gfx600", "scalar memory reads it", "v_readfirstlane_b32 s8, v1; s_nop 2 {s_nop 0} s_load_dword s9, s[4:5], s8"),
        ("gfx900", "writes M0", "s_mov_b32 m0, 0 {s_nop 0} s_movrels_b32 s8, s9"),
        ("gfx803 gfx942", "DPP", "v_mov_b32 v2, 1; s_nop 0 {s_nop 0} v_mov_b32 v3, v2 row_shr:1"),
        ("gfx942", "VALU reads it", "v_cmp_eq_u32 vcc, v0, v1; s_nop 0 {s_nop 0} v_cndmask_b32 v2, v0, v1, vcc"),
        ("gfx942", "transcendental", "v_rcp_f32 v2, v1 {s_nop 0} v_add_f32 v3, v2, v2"),
        ("gfx942", "part of a VGPR", "v_mov_b32_sdwa v2, v1 dst_sel:WORD_1 {s_nop 0} v_mov_b32 v3, v2"),
        ("gfx950", "v_permlane", "v_mov_b32 v2, 1; s_nop 0 {s_nop 0} v_permlane32_swap_b32 v2, v3"),
        // Code that has passed once is checked again when it is reached in another state.
        ("gfx942", "DPP",
         "s_mov_b32 s8, 3; top: s_sub_u32 s8, s8, 1; v_mov_b32 v3, v2 row_shr:1; s_cmp_gt_i32 s8, 1; s_cbranch_scc1 top; \
          v_cmpx_eq_u32 v1, v1; s_nop 0 {s_nop 0} s_cmp_gt_i32 s8, 0; s_cbranch_scc1 top"),
        ("gfx900", "XNACK", "global_load_dword v2, v1, s[4:5] {s_nop 0} global_load_dword v1, v1, s[4:5]"),
        ("gfx700", "VCCZ", "s_load_dword s8, s[4:5], 0; s_waitcnt lgkmcnt(0) {s_mov_b64 vcc, vcc} s_cbranch_vccz 0"),
    ]);
}

#[test]
fn matrix_wait_states_are_exact() {
    #[rustfmt::skip]
    expect(FaultKind::Hazard, &[
        ("gfx90a gfx942", "then a matrix", "v_mov_b32 v2, 0; s_nop 0 {s_nop 0} v_mfma_f32_4x4x1f32 v[8:11], v2, v2, 0"),
        ("gfx942", "7 wait states", "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], 0; s_nop 5 {s_nop 0} v_mov_b32 v2, v8"),
        ("gfx950", "20 wait states",
         "v_mfma_f32_32x32x4_2b_f16 a[0:31], v[2:3], v[2:3], 0; s_nop 15; s_nop 2 {s_nop 0} v_accvgpr_read_b32 v2, a31"),
        ("gfx942", "5 wait states",
         "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], 0; s_nop 3 {s_nop 0} v_mfma_f32_16x16x16_f16 v[16:19], v[2:3], v[2:3], v[10:13]"),
        ("gfx942", "being read", "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], v[12:15]; s_nop 1 {s_nop 0} v_mov_b32 v12, 0"),
        ("gfx90a", "18 wait states",
         "v_mfma_f64_16x16x4f64 v[8:15], v[2:3], v[2:3], 0; s_nop 15; s_nop 0 {s_nop 0} ds_write_b32 v1, v8"),
        ("gfx908", "10 wait states", "v_mfma_f32_16x16x4f32 a[0:3], v2, v2, a[0:3]; s_nop 8 {s_nop 0} v_accvgpr_read_b32 v2, a0"),
        ("gfx942", "dot product", "v_dot4_u32_u8 v2, v1, v1, v1; s_nop 1 {s_nop 0} v_mov_b32 v3, v2"),
    ]);
}

#[test]
fn rdna_hazards_need_their_cures() {
    #[rustfmt::skip]
    expect(FaultKind::Hazard, &[
        ("gfx1010", "VMEMtoScalar", "global_load_dword v2, v1, s[4:5]; s_nop 7 {s_waitcnt_depctr 0xffe3} s_mov_b32 s4, 0"),
        ("gfx1010", "SMEMtoVector", "s_load_dword s8, s[4:5], 0 {s_mov_b32 null, 0} v_readfirstlane_b32 s4, v1"),
        ("gfx1010", "VcmpxExecWAR", "s_mov_b32 s8, exec_lo {s_waitcnt_depctr 0xfffe} v_cmpx_eq_u32 v0, v1"),
        ("gfx1010", "LdsBranchVmem", "ds_read_b32 v2, v1; s_branch 0 {s_waitcnt_vscnt null, 0} global_load_dword v3, v1, s[4:5]"),
        ("gfx1010 gfx1100", "VcmpxPermlane", "v_cmpx_eq_u32 v0, v1; v_nop {v_mov_b32 v2, v2} v_permlane16_b32 v2, v3, s6, s6"),
        ("gfx1100", "TransUse", "v_rcp_f32 v2, v1; .rept 5; v_mov_b32 v4, 0; .endr {v_mov_b32 v4, 0} v_add_f32 v3, v2, v2"),
        ("gfx1100", "WMMA", "v_wmma_f32_16x16x16_f16 v[8:15], v[16:23], v[16:23], v[8:15] {v_nop} \
          v_wmma_f32_16x16x16_f16 v[24:31], v[8:15], v[16:23], v[24:31]"),
        ("gfx1100/64", "PartialForwarding",
         "v_mov_b32 v2, 0; s_mov_b64 exec, -1; v_mov_b32 v3, 0 {s_waitcnt_depctr 0x0fff} v_add_f32 v4, v2, v3"),
        ("gfx1100/64", "PartialForwarding",
         "v_mov_b16 v2.l, 0; s_mov_b64 exec, -1; v_mov_b32 v3, 0; v_mov_b16 v2.h, v3.l; \
          v_mov_b32 v5, 0; s_mov_b64 exec, -1; v_mov_b32 v3, 0 {s_waitcnt_depctr 0x0fff} v_add_f16 v4.h, v5.l, v3.l"),
        ("gfx1100/64", "MaskWrite",
         "v_cndmask_b32 v2, 0, 1, s[8:9]; s_mov_b64 s[8:9], 0 {s_waitcnt_depctr 0xfffe} s_mov_b32 s10, s8"),
        ("gfx1201", "SGPR pair", "v_mov_b32 v2, s9; s_mov_b32 s8, 0 {s_wait_alu 0xfffe} s_mov_b32 s10, s8"),
        ("gfx1201", "SGPR pair", "v_mov_b32 v2, s9; v_readfirstlane_b32 s8, v1 {s_wait_alu 0xf1ff} v_mov_b32 v2, s8"),
    ]);
}

#[test]
fn separate_image_addresses_stay_out_of_clauses_on_rdna_1() {
    let findings = |cpu, length: u32| {
        let load = |result, address| format!("image_load {result}, {address}, s[8:15] dmask:1 dim:SQ_RSRC_IMG_2D");
        let [a, b, c] = [load("v4", "v[0:1]"), load("v5", "v[2:3]"), load("v6", "[v3, v1]")];
        wavec_emu::check(&Kernel::new(cpu, &format!("s_clause {}; {a}; {b}; {c}", length - 1)).code_object()).unwrap()
    };
    assert!(findings("gfx1010", 3)[0].message.contains("NSAClauseBug"));
    assert_eq!([findings("gfx1010", 2), findings("gfx1030", 3)], [[], []]);
}

#[test]
fn a_strict_check_adds_what_llc_does_not_guard() {
    let loads = ".rept 5; global_load_dword v3, v2, s[4:5]; .endr";
    let long_clause =
        format!("global_load_dword v4, v1, s[4:5]; {loads} {{s_nop 0|}} global_load_dword v1, v2, s[4:5]");
    // The braces hold the right code, then the wrong.
    #[rustfmt::skip]
    let cases = [
        ("gfx942", "unlike",
         "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], 0; s_nop 3 {s_nop 0|} v_mfma_f32_16x16x4_f32 v[8:11], v2, v2, v[8:11]"),
        ("gfx942", "8 wait states",
         "v_mfma_f32_16x16x4_f32 v[8:11], v2, v2, 0; s_nop 6 {s_nop 0|} v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], v[8:11]"),
        ("gfx9-4-generic", "8 wait states", "v_mfma_f32_16x16x16_f16 v[8:11], v[2:3], v[2:3], 0; s_nop 6 {s_nop 0|} v_mov_b32 v2, v8"),
        ("gfx900 gfx942 gfx1010", "however far back", &long_clause),
        ("gfx942 gfx1010", "its own address", "{s_load_dword s0, s[0:1], 0|s_load_dwordx2 s[0:1], s[0:1], 0}"),
        ("gfx950", "SGPR offset", "buffer_store_dwordx4 v[4:7], off, s[4:7], s8 {s_nop 0|} v_mov_b32 v7, 0"),
        ("gfx942", "64-bit shift", "{v_lshlrev_b64 v[0:1], v62, v[0:1]|v_lshlrev_b64 v[0:1], v63, v[0:1]}"),
        ("gfx900", "VSKIP", "s_setreg_b32 hwreg(1), s6; s_nop 0 {s_nop 0|} v_mov_b32 v2, 0"),
        ("gfx1010", "saveexec", "ds_read_b32 v2, v1 {s_waitcnt_depctr 0xffe3|} s_and_saveexec_b32 s8, s9"),
        ("gfx1010", "NSAMaxSize5",
         "{image_sample_b_cl v9, [v0, v2, v1, v3, v5], s[8:15], s[16:19] dmask:1 dim:SQ_RSRC_IMG_3D\
          |image_sample_d v9, [v0, v2, v1, v3, v5, v4], s[8:15], s[16:19] dmask:1 dim:SQ_RSRC_IMG_2D}"),
        ("gfx1010", "v_writelane", "v_writelane_b32 v5, s6, 0 {s_nop 0|} image_load v4, [v3, v1], s[8:15] dmask:1 dim:SQ_RSRC_IMG_2D"),
        ("gfx1030/64", "second half", "{v_cmp_eq_u32 s[8:9], s9, v1|v_cmp_eq_u32 s[8:9], s8, v1}"),
        ("gfx1201", "s_setprio", "s_setprio 1 {s_nop 0|} s_getreg_b32 s8, hwreg(4)"),
    ];
    for (cpus, message, code) in cases {
        let [before, right, wrong, after] = code.split(['{', '|', '}']).collect::<Vec<_>>()[..] else {
            panic!("{code}")
        };
        for cpu in cpus.split(' ') {
            let [right, wrong] = [right, wrong].map(|part| {
                let kernel = Kernel::new(cpu, &format!("{before}; {part}; {after}"));
                Kernel { agprs: 0, ..kernel }.code_object()
            });
            assert_eq!(wavec_emu::check_strictly(&right).unwrap(), [], "{cpu}: {code}");
            assert_eq!(wavec_emu::check(&wrong).unwrap(), [], "{cpu}: {code}");
            let findings = wavec_emu::check_strictly(&wrong).unwrap();
            assert!(findings.iter().any(|finding| finding.message.contains(message)), "{cpu}: {code}: {findings:?}");
        }
    }
}

#[test]
fn the_static_check_follows_paths_that_do_not_run() {
    let kernel = Kernel::new("gfx942", "s_cbranch_execnz end; s_load_dword s8, s[0:1], 0; end: s_mov_b32 s9, s8");
    kernel.run();
    let findings = wavec_emu::check(&kernel.code_object()).unwrap();
    assert!(matches!(&findings[..], [finding] if finding.instruction.as_deref() == Some("s_mov_b32 s9, s8")));
}

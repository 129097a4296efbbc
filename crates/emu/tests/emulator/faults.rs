//! What stops a run, besides waits and hazards.

use wavec_emu::FaultKind;

use crate::{Kernel, PROLOGUE};

#[test]
fn a_fault_names_its_place() {
    let kernel =
        Kernel::new("gfx942", &format!("{PROLOGUE}; global_load_dword v2, v1, s[4:5] offset:3800")).shaped(1, 2);
    let fault = kernel.fault();
    assert_eq!((fault.kind, fault.wave, fault.lane), (FaultKind::Memory, 1, Some(10)));
    let text = fault.to_string();
    assert!(text.contains("offset 4096 from the buffer of argument 0") && text.contains("kernel k at 0x"), "{text}");
    assert!(text.contains("global_load_dword v2") && text.contains("workgroup 0,0,0, wave 1, lane 10"), "{text}");
}

#[test]
fn a_load_into_lds_waits_for_earlier_accesses_to_its_words() {
    let kernel = |access: &str| {
        Kernel::new("gfx942", &format!("{PROLOGUE}; s_mov_b32 m0, 256; {access}; global_load_lds_dword v1, s[4:5]"))
    };
    for access in [
        "ds_read_b32 v2, v1 offset:256",
        "ds_write_b8 v1, v1 offset:511",
        "ds_read_b32 v2, v1 offset:4",
        "ds_read_b32 v2, v1; ds_read_b32 v3, v1 offset:256; s_waitcnt lgkmcnt(1)",
    ] {
        assert_eq!(kernel(access).fault().kind, FaultKind::MissingWait, "{access}");
    }
    for access in [
        "ds_read_b32 v2, v1",
        "ds_write_b32 v1, v1 offset:512",
        "ds_read_b32 v2, v1 offset:256; ds_read_b32 v3, v1; s_waitcnt lgkmcnt(1)",
    ] {
        assert!(kernel(access).try_run().is_ok(), "{access}");
    }
}

#[test]
fn each_fault_has_its_kind() {
    let load_to_lds =
        format!("{PROLOGUE}; s_mov_b32 m0, 0; s_nop 0; global_load_lds_dword v1, s[4:5]; ds_read_b32 v2, v1");
    let lost_carry = format!("{PROLOGUE}; s_add_u32 s4, s4, 4000; s_load_dword s6, s[4:5], 0");
    let beyond_aperture = "s_mov_b64 s[4:5], src_shared_base; v_mov_b32 v2, -4; s_add_u32 s5, s5, -1; v_mov_b32 v3, s5; flat_load_dword v4, v[2:3] offset:4";
    for (cpu, kind, body) in [
        ("gfx942", FaultKind::Register, "v_mov_b32 v64, 0"),
        ("gfx942", FaultKind::Register, "v_accvgpr_write_b32 a32, 0"),
        ("gfx900", FaultKind::Register, "s_mov_b32 s47, 0; s_mov_b64 vcc, 0"),
        ("gfx1100", FaultKind::Register, "s_mov_b32 m0, 60; v_movrels_b32 v1, v4"),
        ("gfx942", FaultKind::MissingWait, &load_to_lds),
        ("gfx942", FaultKind::Memory, &lost_carry),
        ("gfx942", FaultKind::Memory, beyond_aperture),
        ("gfx942", FaultKind::Memory, "v_mov_b32 v1, 1024; ds_write_b32 v1, v1"),
        ("gfx942", FaultKind::Memory, "v_mov_b32 v1, 0; global_store_dword v1, v1, s[0:1]"),
        ("gfx942", FaultKind::Memory, "v_mov_b32 v1, 0; scratch_store_dword v1, v1, off"),
        ("gfx803", FaultKind::Memory, "v_mov_b32 v1, 0; ds_write_b32 v1, v1"),
        ("gfx1201", FaultKind::Barrier, "s_barrier_wait -1"),
        ("gfx1100", FaultKind::StepLimit, "top: s_branch top"),
        ("gfx1100", FaultKind::Trap, "s_trap 2"),
        ("gfx1100", FaultKind::Decoding, "s_setpc_b64 s[0:1]"),
        ("gfx900", FaultKind::Unsupported, "s_setvskip 0, 0"),
    ] {
        assert_eq!(Kernel::new(cpu, body).fault().kind, kind, "{body}");
    }
}

//! The expected encodings are llvm-mc 22's.

use wavec_isa::{Op::*, *};

fn target(id: &str) -> Target {
    Target::parse(id).unwrap()
}

fn v(index: u16) -> Operand {
    Reg::vgpr(index, 1).into()
}

fn s(index: u16) -> Operand {
    Reg::sgpr(index, 1).into()
}

fn text(target: &Target, inst: &Inst) -> String {
    let mut out = String::new();
    print(target, inst, &mut out);
    out
}

fn refusal(id: &str, inst: Inst) -> String {
    let mut out = Vec::new();
    let error = encode(&target(id), &inst, &mut out).unwrap_err();
    assert!(out.is_empty());
    error.message
}

#[test]
fn one_inst_has_each_generations_spelling_and_bits() {
    let cases: [(&str, &str, u32); 5] = [
        ("gfx600", "v_add_i32_e32 v0, vcc, s1, v2", 0x4a00_0401),
        ("gfx803", "v_add_u32_e32 v0, vcc, s1, v2", 0x3200_0401),
        ("gfx942", "v_add_co_u32_e32 v0, vcc, s1, v2", 0x3200_0401),
        ("gfx1010", "v_add_co_u32 v0, vcc_lo, s1, v2", 0xd70f_6a00),
        ("gfx1201", "v_add_co_u32 v0, vcc_lo, s1, v2", 0xd700_6a00),
    ];
    for (id, expected, first_word) in cases {
        let target = target(id);
        let inst = Inst::new(V_ADD_CO_U32, &[v(0), target.vcc().into()], &[s(1), v(2)]);
        assert_eq!(text(&target, &inst), expected);
        assert_eq!(try_encode(&target, &inst).unwrap().as_slice()[0], first_word, "{id}");
    }
}

#[test]
fn illegal_instructions_are_refused_with_a_reason() {
    let atomic = Inst::new(GLOBAL_ATOMIC_ADD_U32, &[], &[Reg::vgpr(0, 2).into(), Operand::None, v(2)]);
    let message = refusal("gfx803", atomic);
    assert!(message.contains("`flat-global-insts`") && message.contains("gfx900, "), "{message}");
    let fma = |a, b| Inst::new(V_FMA_F32, &[v(0)], &[a, b, v(1)]);
    let cases = [
        ("gfx900", fma(s(0), s(1)), "constant bus"),
        ("gfx900", fma(Operand::Const(1000), v(0)), "found the constant 0x3e8"),
        ("gfx1030", fma(Operand::Const(1000), Operand::Const(1001)), "second literal"),
        ("gfx90a", Inst::new(V_RCP_F64, &[Reg::vgpr(1, 2).into()], &[Operand::Const(0)]), "multiple of 2"),
        ("gfx900", Inst::new(V_MAC_F32, &[v(0)], &[v(1), v(2), v(3)]), "same register"),
        ("gfx900", Inst::new(V_CMP_EQ_U32, &[Reg::sgpr(0, 2).into()], &[v(1), v(2)]), "must be vcc"),
        ("gfx1100", Inst::new(V_ADD_F16, &[v(128)], &[v(1), v(2)]), "v127"),
        ("gfx900", Inst::new(S_MOV_B32, &[s(102)], &[s(0)]), "no register"),
        ("gfx900", Inst::with_imm(S_BRANCH, 32768), "16 bits"),
        ("gfx1030", atomic.with_mods(Mods { offset: 2048, ..Mods::default() }), "outside -2048 to 2047"),
        ("gfx1030", atomic.with_mods(Mods { neg: 1, ..Mods::default() }), "does not take neg"),
        ("gfx1030", atomic.with_mods(Mods { cache: Cache::GLC, ..Mods::default() }), "no destination"),
    ];
    for (id, inst, expected) in cases {
        let message = refusal(id, inst);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn packed_constants_fill_only_the_low_half() {
    let target = target("gfx1100");
    let [half, short, bfloat] = [V_PK_ADD_F16, V_PK_ADD_U16, V_DOT2_F32_BF16].map(|op| op.info().srcs()[0]);
    let cases = [
        (0x3c00, half, true),
        (0x3c00_3c00, half, false),
        (0x3c00, short, false),
        (0x3f80_0000, short, true),
        (0x0001_0001, short, false),
        (0xffff, short, false),
        (0xffff_ffff, short, true),
        (0x3f80, bfloat, true),
        (0x3c00_3c00, V_PK_FMAC_F16.info().srcs()[0], true),
    ];
    for (bits, ty, inline) in cases {
        assert_eq!(target.is_inline_constant(bits, ty), inline, "{bits:#x} as {ty:?}");
    }
    // The manual has dot products copy the constant to both halves, and LLVM does not.
    let sources = [Source::Const(0x3c00), Source::Vgpr, Source::Vgpr];
    let check = |op| target.check_sources(op, Form::Vop3, &Mods::initial(op), &sources);
    assert_eq!((check(V_PK_FMA_F16), check(V_DOT2_F32_F16)), (Ok(()), Err(Illegal::Constant(0))));
}

#[test]
fn sixteen_bit_constants_may_be_extended_either_way() {
    let ty = V_ADD_F16.info().srcs()[0];
    for bits in [0xffff, 0xffff_ffff, u64::MAX] {
        assert_eq!(target("gfx900").inline_code(bits, ty), Some(193));
    }
}

#[test]
fn the_constant_bus_blames_a_source_that_can_move() {
    let check = |id, op, sources: &[Source]| target(id).check_sources(op, Form::Vop3, &Mods::default(), sources);
    let (a, b) = (Source::Sgpr(1), Source::Sgpr(2));
    assert_eq!(check("gfx900", V_FMA_F32, &[a, a, a]), Ok(()));
    assert_eq!(check("gfx900", V_CNDMASK_B32, &[a, Source::Vgpr, b]), Err(Illegal::ConstantBus(0)));
    assert_eq!(check("gfx1030", V_CNDMASK_B32, &[a, Source::Vgpr, b]), Ok(()));
    assert_eq!(check("gfx1030", V_LSHLREV_B64, &[a, b]), Err(Illegal::ConstantBus(1)));
    assert_eq!(check("gfx900", V_WRITELANE_B32, &[a, Source::M0]), Ok(()));
}

#[test]
fn shrinking_finds_the_short_forms() {
    let literal = Operand::Const(0x4049_0fdb);
    let cases = [
        (Inst::new(V_FMA_F32, &[v(0)], &[v(1), s(2), v(0)]), "v_fmac_f32_e32 v0, s2, v1"),
        (Inst::new(V_FMA_F32, &[v(0)], &[v(1), v(2), literal]), "v_fmaak_f32 v0, v1, v2, 0x40490fdb"),
        (Inst::new(V_FMA_F32, &[v(0)], &[literal, s(1), v(2)]), "v_fmamk_f32 v0, s1, 0x40490fdb, v2"),
        (Inst::new(V_SUB_F32, &[v(0)], &[v(1), s(2)]), "v_subrev_f32_e32 v0, s2, v1"),
        (Inst::new(V_CMP_LT_I32, &[Reg::VCC_LO.into()], &[v(1), s(2)]), "v_cmp_gt_i32_e32 vcc_lo, s2, v1"),
        (Inst::new(V_CMP_LT_I32, &[s(0)], &[v(1), v(2)]), "v_cmp_lt_i32_e64 s0, v1, v2"),
        (Inst::new(V_MOV_B32, &[v(0)], &[Operand::Const(1 << 31)]), "v_bfrev_b32_e32 v0, 1"),
        (Inst::new(S_MOV_B32, &[s(0)], &[Operand::int(-1000)]), "s_movk_i32 s0, 0xfc18"),
        (Inst::new(S_MOV_B32, &[s(0)], &[Operand::Const(0xfc18)]), "s_mov_b32 s0, 0xfc18"),
        (Inst::new(S_CMP_LT_U32, &[], &[Operand::Const(40000), s(1)]), "s_cmpk_gt_u32 s1, 0x9c40"),
    ];
    let target = target("gfx1030");
    for (inst, expected) in cases {
        let mut inst = inst.with_form(Form::Vop3);
        shrink(&target, &mut inst);
        assert_eq!(text(&target, &inst), expected);
    }
}

#[test]
fn pairs_need_different_banks() {
    let (target, add) = (target("gfx1100"), |def, a, b| Inst::new(V_ADD_F32, &[v(def)], &[v(a), v(b)]));
    assert!(can_pair(&target, &add(0, 4, 8), &add(1, 5, 9)));
    assert!(!can_pair(&target, &add(0, 4, 8), &add(2, 5, 9)));
    assert!(!can_pair(&target, &add(0, 4, 8), &add(1, 8, 9)));
    assert!(!can_pair(&target.with_wave32(false), &add(0, 4, 8), &add(1, 5, 9)));
}

#[test]
fn every_processor_survives_its_id_and_its_elf_flags() {
    for processor in Processor::all() {
        let target = Target::new(processor);
        assert_eq!(Target::parse(&target.id()), Ok(target));
        assert_eq!(Target::from_elf_flags(target.elf_flags()), Ok(target));
    }
    assert_eq!(target("gfx90a:xnack-:sramecc+").elf_flags(), 0xe3f);
    assert_eq!(target("Tahiti").name(), "gfx600");
    assert!(Target::parse("gfx1100:xnack+").is_err() && target("gfx900").with_features("+wavefrontsize32").is_err());
    assert_eq!(target("gfx1030").with_ir_features("+mai-insts,+wavefrontsize64,+new").wave_size(), 64);
}

#[test]
fn budgets_are_the_inverse_of_occupancy() {
    for processor in Processor::all() {
        for target in [false, true].map(|wave32| Target::new(processor).with_wave32(wave32)) {
            for waves in 1..=target.max_waves() {
                assert!(target.waves_for_vgprs(target.vgpr_budget(waves)) >= waves);
                assert!(target.waves_for_sgprs(target.sgpr_budget(waves, 6) + 6) >= waves);
            }
        }
    }
    assert_eq!([96, 97].map(|vgprs| target("gfx1100").waves_for_vgprs(vgprs)), [16, 12]);
    assert_eq!([128, 129].map(|vgprs| target("gfx942").waves_for_vgprs(vgprs)), [4, 3]);
}

#[test]
fn wait_counts_are_packed_per_generation() {
    let wait = Waitcnt { vm: 17, lgkm: 0, ..Waitcnt::NONE };
    assert_eq!(["gfx803", "gfx900", "gfx1100"].map(|id| wait.pack(&target(id))), [0x007f, 0x4071, 0x4407]);
    assert_eq!(Waitcnt::unpack(&target("gfx900"), 0x4071), Waitcnt { vm: 17, exp: 7, lgkm: 0 });
}

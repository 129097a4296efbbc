//! Inline assembly, run on the emulator, which also checks waits and hazards.

use std::fs;

use crate::command::{scratch, wavec};

const CPUS: [&str; 7] = ["gfx700", "gfx803", "gfx908", "gfx942", "gfx1030", "gfx1100", "gfx1201"];

/// A kernel in which `body` makes `%result` from the lane's number `%id`, the uniform `%n` and `%slot`, its address.
fn kernel(body: &str) -> String {
    format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %n) {{
           %id = call i32 @llvm.amdgcn.workitem.id.x()
           %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
           {body}
           store i32 %result, ptr addrspace(1) %slot
           ret void
         }}"
    )
}

/// Runs 32 lanes with `%n` = 1000, on a buffer that holds ten times each lane's number.
fn check(name: &str, body: &str, expected: impl Fn(u32) -> u32) {
    let folder = scratch(&format!("inline-assembly-{name}"));
    let header = format!("{:<117}\n", "{'descr': '<u4', 'fortran_order': False, 'shape': (32,), }");
    let words = |value: &dyn Fn(u32) -> u32| (0..32).flat_map(|lane| value(lane).to_le_bytes()).collect::<Vec<_>>();
    fs::write(
        folder.join("a.npy"),
        [b"\x93NUMPY\x01\x00\x76\x00", header.as_bytes(), &words(&|lane| 10 * lane)].concat(),
    )
    .unwrap();
    fs::write(folder.join("k.ll"), kernel(body)).unwrap();
    for cpu in CPUS {
        let line = format!("run k.ll --target {cpu} --verify --kernel k --grid 1 --block 32 --out out a.npy i32:1000");
        let outcome = wavec(&folder, line.split(' '));
        assert_eq!(outcome.status, 0, "{cpu}: {}", outcome.stderr);
        assert!(fs::read(folder.join("out/a.npy")).unwrap().ends_with(&words(&expected)), "{cpu}");
    }
}

#[test]
fn operands_of_each_kind() {
    let body = r#"%x = call i32 asm "V_MAD_U32_U24 $0, $1, ${2:n}, $3; done", "=v,v,i,s"(i32 %id, i32 -3, i32 %n)
                  %wide = call i64 asm "s_bfm_b64 $0, $1, 4", "=s,r"(i32 40)
                  %high = lshr i64 %wide, 32
                  %y = trunc i64 %high to i32
                  %half = trunc i32 %x to i16
                  %same = call i16 asm "", "=v,0"(i16 %half)
                  %z = zext i16 %same to i32
                  %result = add i32 %y, %z"#;
    check("kinds", body, |lane| 3 * lane + 1000 + 0xfff);
}

#[test]
fn tied_and_early_outputs_keep_their_inputs_intact() {
    let body = r#"%all = call {i32, i32, i32} asm "v_mov_b32 $0, 7\0Av_xor_b32 $2, $2, $0\0Av_lshlrev_b32 $1, 8, $1\0Av_or_b32 $0, $5, $0",
                      "=&v,=&v,=&v,2,1,v"(i32 %id, i32 %id, i32 %id)
                  %a = extractvalue {i32, i32, i32} %all, 0
                  %b = extractvalue {i32, i32, i32} %all, 1
                  %c = extractvalue {i32, i32, i32} %all, 2
                  %ab = add i32 %a, %b
                  %abc = add i32 %ab, %c
                  %result = mul i32 %abc, %id"#;
    check("tied", body, |lane| ((lane | 7) + (lane << 8) + (lane ^ 7)) * lane);
}

#[test]
fn named_and_destroyed_registers() {
    let body = r#"%x = call i32 asm sideeffect "v_mov_b32 v0, 0\0Av_mov_b32 v1, 0\0Av_mov_b32 v2, m0\0As_mov_b32 s6, 0\0Av_or_b32 v9, v2, v20",
                      "={v9},{v20},{m0},~{v[0:1]},~{v2},~{s6},~{vcc}"(i32 %id, i32 64)
                  %y = call i32 asm "s_cmp_eq_u32 $1, 1000", "={scc},s"(i32 %n)
                  %sum = add i32 %x, %y
                  %more = add i32 %sum, %n
                  %result = add i32 %more, %id"#;
    check("named", body, |lane| (lane | 64) + 1 + 1000 + lane);
}

#[test]
fn lane_masks_go_in_and_out() {
    let body = r#"%low = call i1 asm "v_cmp_gt_u32_e64 $0, 9, $1", "=s,v"(i32 %id)
                  %odd = trunc i32 %id to i1
                  %both = and i1 %low, %odd
                  %result = call i32 asm "v_cndmask_b32_e64 $0, 2, 5, $1", "=v,s"(i1 %both)"#;
    check("masks", body, |lane| if lane < 9 && lane % 2 == 1 { 5 } else { 2 });
}

#[test]
fn waits_and_hazards_are_added_within_and_around_it() {
    let body = r#"store i32 20, ptr addrspace(1) %slot
                  %x = call i32 asm "flat_load_dword $0, $1\0Av_readfirstlane_b32 s20, $0\0Av_readlane_b32 s20, $2, s20\0Av_xor_b32 $0, s20, $0",
                      "=&v,v,v,~{s20}"(ptr addrspace(1) %slot, i32 3)
                  %result = add i32 %x, %id"#;
    check("waits", body, |lane| (20 ^ 3) + lane);
}

#[test]
fn what_cannot_be_compiled_is_refused_at_its_line() {
    let cases = [
        (r#"asm "v_mvo_b32 $0, 0", "=v"()"#, "did you mean `v_mov_b32`? (in `v_mvo_b32 v"),
        (r#"asm "v_mov_b32 $0, $1", "=v"()"#, "`$1` stands for no operand"),
        (r#"asm "1: s_branch 1b", "=v"()"#, "cannot branch"),
        (r#"asm "s_mov_b32 $0, x@abs32@lo", "=s"()"#, "`x`"),
        (r#"asm "", "=a"()"#, "no AGPRs"),
        (r#"asm "", "=v,i"(i32 %n)"#, "not a constant"),
        (r#"asm "", "=v,{v1},{v1}"(i32 %n, i32 %id)"#, "the same register"),
        (r#"asm "", "={v[0:1]}"()"#, "cannot hold"),
        (r#"asm "", "=v,1"(i32 %n)"#, "an output of its own"),
        (r#"asm "", "=v,v"()"#, "more constraints than operands"),
        (r#"asm "", "=x"()"#, "constraint `x`"),
    ];
    for (statement, expected) in cases {
        let options = wavec::Options { target: Some("gfx900".into()), ..wavec::Options::default() };
        let error =
            wavec::compile(kernel(&format!("%result = call i32 {statement}")).as_bytes(), &options).unwrap_err();
        assert!(error.message.contains(expected), "{statement}: {error}");
        assert_eq!(error.location.map(|at| at.line), Some(4), "{statement}");
    }
}

#[test]
fn a_wide_constant_outlives_a_statement_that_overwrites_it() {
    let body = r#"%n4 = lshr i32 %n, 8
                  %a = call i64 asm sideeffect "s_lshl_b64 $0, $1, $2", "=s,0,s,~{scc}"(i64 4294967301, i32 %n4)
                  %b = call i64 asm sideeffect "s_mov_b64 $0, $1", "=s,s"(i64 4294967301)
                  %sum = add i64 %a, %b
                  %high = lshr i64 %sum, 16
                  %both = add i64 %sum, %high
                  %result = trunc i64 %both to i32"#;
    check("wide-constant", body, |_| 45 + (9 << 16));
}

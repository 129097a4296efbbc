use wavec_ir::Op;

use crate::harness::{Column, check, legalized, operands, read, target};

const CPUS: [&str; 4] = ["gfx700", "gfx803", "gfx942", "gfx1010"];
const LDS: &str = "@lds = addrspace(3) global [64 x [512 x i8]] undef, align 16";

/// Defines `%p`: 512 aligned bytes of the lane's own, in some space, which start as `%a`.
fn scratch(space: u32, ty: &str) -> String {
    let place = match space {
        1 => String::from("%p = getelementptr i8, ptr addrspace(1) %a.at, i32 0"),
        3 => "%p = getelementptr [512 x i8], ptr addrspace(3) @lds, i32 %lane".into(),
        5 => "%p = alloca [512 x i8], align 16, addrspace(5)".into(),
        _ => "%own = alloca [512 x i8], align 16, addrspace(5)
              %shared = getelementptr [512 x i8], ptr addrspace(3) @lds, i32 %lane
              %own.flat = addrspacecast ptr addrspace(5) %own to ptr
              %shared.flat = addrspacecast ptr addrspace(3) %shared to ptr
              %odd = trunc i32 %lane to i1
              %p = select i1 %odd, ptr %own.flat, ptr %shared.flat"
            .into(),
    };
    format!("{place}\nstore {ty} %a, ptr addrspace({space}) %p, align 16\n")
}

#[test]
fn accesses_of_any_size_and_alignment() {
    const ALL: &str = "<16 x i32>";
    for ty in ["i1", "i16", "i24", "i32", "i56", "double", "<3 x i32>", "<7 x half>", "i128", "<11 x i1>", "<9 x i32>"]
    {
        let columns = [Column::random(ALL, 64, 1), Column::random(ty, 64, 2)];
        for (space, align) in [0, 1, 3, 5].into_iter().flat_map(|space| [1, 2, 4, 8, 16].map(|align| (space, align))) {
            let pointer = format!("ptr addrspace({space})");
            let start = scratch(space, ALL) + &format!("%q = getelementptr i8, {pointer} %p, i32 {align}\n");
            let store = format!("{start}store {ty} %b, {pointer} %q, align {align}\n");
            check(ty, format!("{store}%r = load {ty}, {pointer} %q, align {align}"), &columns)
                .with_prelude(LDS)
                .on(&CPUS)
                .run();
            if align == 4 {
                check(ALL, format!("{store}%r = load {ALL}, {pointer} %p, align 16"), &columns)
                    .with_prelude(LDS)
                    .on(&CPUS)
                    .run();
            }
        }
    }
}

#[test]
fn copies_moves_and_fills() {
    const ALL: &str = "<64 x i64>";
    let columns = [Column::random(ALL, 64, 1), Column::of("i32", (0..64).map(|row| row * 3 % 67))];
    for (space, length) in [(1, "%b"), (3, "%b"), (1, "0"), (1, "7"), (5, "100"), (1, "256"), (3, "291")] {
        let pointer = format!("ptr addrspace({space})");
        let at = |name, offset| format!("%{name} = getelementptr i8, {pointer} %p, i32 {offset}\n");
        let far = if length.len() == 3 && length != "100" {
            "ptr addrspace(1) align 8 %a.at".into()
        } else {
            format!("{pointer} align 8 %far")
        };
        let calls = [
            format!("memmove({pointer} align 4 %near, {pointer} align 16 %p"),
            format!("memmove({pointer} align 16 %p, {pointer} align 4 %near"),
            format!("memset({pointer} %near, i8 -85"),
            format!("memcpy({pointer} align 4 %near, {far}"),
        ];
        for call in calls.iter().filter(|call| space != 1 || !call.contains("%a.at")) {
            let call = format!("call void @llvm.{call}, i32 {length}, i1 0)\n%r = load {ALL}, {pointer} %p, align 8");
            let body = scratch(space, ALL) + &at("near", 4) + &at("far", 200) + &call;
            check(ALL, body, &columns).with_prelude(LDS).on(&["gfx942"]).run();
        }
    }
}

#[test]
fn atomics_in_every_space_and_width() {
    const INTEGER: [&str; 9] = ["xchg", "add", "and", "nand", "xor", "min", "uinc_wrap", "udec_wrap", "usub_cond"];
    let cases = [
        ("i8", &INTEGER[..]),
        ("i16", &["or", "usub_sat"]),
        ("i64", &INTEGER),
        ("half", &["fadd"]),
        ("float", &["fsub"]),
    ];
    for (ty, op) in cases.into_iter().flat_map(|(ty, ops)| ops.iter().map(move |op| (ty, op))) {
        let columns = [Column::random("i128", 64, 1), Column::of(ty, (0..64).map(|row| row * 0x1f3 % 0x3c00))];
        for (space, index) in [(0, 1), (1, 0), (3, 1), (5, 1)] {
            let pointer = format!("ptr addrspace({space})");
            let start = scratch(space, "i128") + &format!("%q = getelementptr {ty}, {pointer} %p, i32 {index}\n");
            let atomic = format!("atomicrmw {op} {pointer} %q, {ty} %b monotonic\n");
            let memory = format!("{start}%old = {atomic}%r = load i128, {pointer} %p");
            if !op.starts_with('f') {
                check("i128", memory, &columns).with_prelude(LDS).on(&["gfx803", "gfx942"]).run();
            }
            check(ty, format!("{start}%old = {atomic}%r = {atomic}"), &columns).with_prelude(LDS).on(&["gfx803"]).run();
        }
    }
}

#[test]
fn narrow_atomics_survive_their_neighbours() {
    let columns = operands("i32", 2, 64);
    let start = "%byte = and i32 %lane, 3\n%q = getelementptr i8, ptr addrspace(1) %a.all, i32 %byte\n";
    let finish = "fence seq_cst\ncall void @llvm.amdgcn.s.barrier()\n%r = load volatile i32, ptr addrspace(1) %a.all";
    let add = "%old = atomicrmw add ptr addrspace(1) %q, i8 7 monotonic\n";
    let exchange = "%seen = load i8, ptr addrspace(1) %q
                    call void @llvm.amdgcn.s.barrier()
                    %new = add i8 %seen, 1
                    %old = cmpxchg ptr addrspace(1) %q, i8 %seen, i8 %new monotonic monotonic\n";
    for atomic in [add, exchange] {
        check("i32", format!("{start}{atomic}{finish}"), &columns).on(&["gfx942"]).run();
    }
}

#[test]
fn atomics_are_native_only_where_that_is_safe() {
    let (fine, remote) = (", !amdgpu.no.fine.grained.memory !0", ", !amdgpu.no.remote.memory !0");
    let denormal = &format!("{fine}, !amdgpu.ignore.denormal.mode !0");
    let cases = [
        ("gfx803", "add", "i32", "", "", true),
        ("gfx803", "xor", "i32", "agent", "", false),
        ("gfx803", "xor", "i32", "", remote, true),
        ("gfx942", "xor", "i32", "agent", "", true),
        ("gfx942", "xor", "i32", "", "", false),
        ("gfx942", "fadd", "float", "agent", "", true),
        ("gfx942", "fmax", "float", "agent", fine, false),
        ("gfx90a", "fadd", "float", "agent", fine, false),
        ("gfx90a", "fadd", "float", "agent", denormal, true),
        ("gfx908", "fadd", "float", "agent", denormal, false),
        ("gfx90a", "fadd", "double", "agent", remote, false),
        ("gfx1100", "fadd", "float", "agent", "", false),
        ("gfx1100", "fadd", "float", "", fine, true),
        ("gfx1201", "fadd", "<2 x bfloat>", "agent", "", true),
    ];
    for (cpu, op, ty, scope, metadata, is_native) in cases {
        let text = format!(
            "define {ty} @f(ptr addrspace(1) %p, {ty} %v) {{
               %r = atomicrmw {op} ptr addrspace(1) %p, {ty} %v syncscope(\"{scope}\") monotonic{metadata}
               ret {ty} %r
             }}\n!0 = !{{}}"
        );
        let module = legalized(&read(&text), &target(cpu)).unwrap();
        let function = module.functions.values().next().unwrap();
        let found =
            function.blocks.values().flat_map(|block| &block.insts).any(|&value| function[value].op == Op::AtomicRmw);
        assert_eq!(found, is_native, "{cpu}: {text}");
    }
}

#[test]
fn null_survives_casts() {
    let columns = [Column::of("i32", [0, 16, u64::MAX])];
    let body = "%p = inttoptr i32 %a to ptr addrspace(3)
                %flat = addrspacecast ptr addrspace(3) %p to ptr
                %back = addrspacecast ptr %flat to ptr addrspace(3)
                %shared = call i1 @llvm.amdgcn.is.shared(ptr %flat)
                %null = icmp eq ptr %flat, null
                %address = ptrtoint ptr addrspace(3) %back to i32
                %marked = select i1 %null, i32 7, i32 %address
                %r = select i1 %shared, i32 %address, i32 %marked";
    check("i32", body, &columns).on(&CPUS).run();
}

#[test]
fn flat_accesses_are_refused_without_flat_instructions() {
    let module = read("define i32 @f(ptr %p) {\n%r = load i32, ptr %p\nret i32 %r\n}");
    assert!(legalized(&module, &target("gfx600")).unwrap_err().message.contains("no flat addressing"));
    assert!(legalized(&module, &target("gfx700")).is_ok());
}

#[test]
fn masked_accesses_touch_only_their_lanes() {
    const TY: &str = "<4 x i16>";
    let columns = [Column::random(TY, 64, 1), Column::random(TY, 64, 2), Column::random("<4 x i1>", 64, 3)];
    let calls = [
        "%r = call <4 x i16> @llvm.masked.load(ptr addrspace(1) %a.at, i32 8, <4 x i1> %c, <4 x i16> %b)",
        "call void @llvm.masked.store(<4 x i16> %b, ptr addrspace(1) align 8 %a.at, <4 x i1> %c)
         %r = load <4 x i16>, ptr addrspace(1) %a.at",
        "%wild = select <4 x i1> %c, <4 x i32> <i32 3, i32 2, i32 1, i32 0>, <4 x i32> splat (i32 -99999)
         %each = getelementptr i16, ptr addrspace(1) %a.at, <4 x i32> %wild
         %r = call <4 x i16> @llvm.masked.gather(<4 x ptr addrspace(1)> align 2 %each, <4 x i1> %c, <4 x i16> %b)",
    ];
    calls.into_iter().for_each(|body| check(TY, body, &columns).run());
}

#[test]
fn fat_pointers_become_buffer_accesses() {
    let columns = operands("i64", 2, 64);
    let start = "%resource = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %a.all, i16 0, i64 512, i32 0)
                 %base = addrspacecast ptr addrspace(8) %resource to ptr addrspace(7)
                 %own = getelementptr i64, ptr addrspace(7) %base, i32 %id
                 %high = getelementptr i8, ptr addrspace(7) %own, i32 6
                 %odd = trunc i32 %id to i1
                 %p = select i1 %odd, ptr addrspace(7) %own, ptr addrspace(7) %high
                 %v = trunc i64 %b to i16\n";
    for access in ["store i16 %v, ptr addrspace(7) %p", "%old = atomicrmw add ptr addrspace(7) %p, i16 %v monotonic"] {
        check("i64", format!("{start}{access}\n%r = load i64, ptr addrspace(7) %own"), &columns).run();
    }
}

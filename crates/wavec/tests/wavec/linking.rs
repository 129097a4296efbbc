//! Several inputs in one compilation, and calls between their functions.

use std::fs;

use wavec::emulator::{self, Argument, Launch};
use wavec::{CodeObject, Emit, Options};

use crate::command::{repository, scratch, wavec};

const MAIN: &str = "
@table = external addrspace(4) constant [2 x i32]
@__oclc_ISA_version = external addrspace(4) constant i32
declare i32 @scale(i32)
declare i32 @other_name(i32)
define internal i32 @helper(i32 %x) noinline { %r = add i32 %x, 1
  ret i32 %r }
define weak i32 @choice() { ret i32 1 }
define amdgpu_kernel void @k(ptr addrspace(1) %out) {
  %entry = load i32, ptr addrspace(4) getelementptr (i32, ptr addrspace(4) @table, i32 1)
  %isa = load i32, ptr addrspace(4) @__oclc_ISA_version
  %a = call i32 @helper(i32 %entry)
  %b = call i32 @scale(i32 %a)
  %c = call i32 @other_name(i32 %b)
  %d = call i32 @choice()
  store [3 x i32] zeroinitializer, ptr addrspace(1) %out
  %v0 = insertelement <3 x i32> poison, i32 %c, i32 0
  %v1 = insertelement <3 x i32> %v0, i32 %d, i32 1
  %v2 = insertelement <3 x i32> %v1, i32 %isa, i32 2
  store <3 x i32> %v2, ptr addrspace(1) %out, align 4
  ret void
}";

const LIBRARY: &str = "
@table = linkonce_odr addrspace(4) constant [2 x i32] [i32 5, i32 6]
@other_name = linkonce_odr alias i32 (i32), ptr @scale
define internal i32 @helper(i32 %x) noinline { %r = mul i32 %x, 10
  ret i32 %r }
define linkonce_odr i32 @scale(i32 %x) { %r = call i32 @helper(i32 %x)
  ret i32 %r }
define i32 @choice() { ret i32 2 }
define i32 @unused() { this body is never parsed }";

fn options(cpu: &str) -> Options {
    Options { target: Some(cpu.into()), verify: true, ..Options::default() }
}

fn run(sources: &[&str], cpu: &str, lanes: u32, words: usize) -> Vec<u32> {
    let sources: Vec<&[u8]> = sources.iter().map(|source| source.as_bytes()).collect();
    let code = CodeObject::parse(&wavec::compile_linked(&sources, &options(cpu)).unwrap()).unwrap();
    let mut arguments = [Argument::Buffer(vec![0; 4 * words])];
    emulator::run(&code, &Launch { dynamic_lds: 256, ..Launch::new("k", [1; 3], [lanes, 1, 1]) }, &mut arguments)
        .unwrap();
    let (Argument::Buffer(out) | Argument::Bytes(out)) = &arguments[0];
    out.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect()
}

#[test]
fn a_library_gives_only_what_is_used() {
    assert_eq!(run(&[MAIN, LIBRARY], "gfx90a", 1, 3), [700, 2, 9010]);
    let assembly = Options { emit: Emit::Assembly, ..options("gfx1100") };
    let assembly =
        String::from_utf8(wavec::compile_linked(&[MAIN.as_bytes(), LIBRARY.as_bytes()], &assembly).unwrap()).unwrap();
    assert!(!assembly.contains("unused") && !assembly.contains(".globl scale"));
}

#[test]
fn errors_name_the_file_at_fault() {
    let folder = scratch("link-errors");
    fs::write(folder.join("main.ll"), MAIN).unwrap();
    let faults = [
        ("define amdgpu_kernel void @k() { ret void }", "library.ll:1:1: error: `@k` is defined here and in input 1"),
        ("\ndefine i32 @scale(i32 %x) {\n  ret i32 %y }", "library.ll:3:"),
        ("define i32 @scale(i32 %x) {\n  %r = call i32 @llvm.amdgcn.wave.id()\n  ret i32 %r }", "library.ll:2:"),
        ("@scale = addrspace(1) global i32 0", "main.ll:4:1: error: `@scale` is of another kind"),
    ];
    for (library, message) in faults {
        fs::write(folder.join("library.ll"), library).unwrap();
        let outcome = wavec(&folder, "compile main.ll library.ll --target gfx900".split(' '));
        assert!(outcome.status == 1 && outcome.stderr.starts_with(message), "{}", outcome.stderr);
    }
}

#[test]
fn constructors_run_first_by_priority() {
    let constructor = |name: &str, priority: u32, digit: u32| {
        format!(
            "@llvm.global_ctors = appending addrspace(1) global [1 x {{ i32, ptr, ptr }}]
               [{{ i32, ptr, ptr }} {{ i32 {priority}, ptr @{name}, ptr null }}]
             @state = weak addrspace(1) global i32 1
             define internal void @{name}() {{
               %old = load i32, ptr addrspace(1) @state
               %shifted = mul i32 %old, 10
               %new = add i32 %shifted, {digit}
               store i32 %new, ptr addrspace(1) @state
               ret void
             }}"
        )
    };
    let kernel = "define amdgpu_kernel void @k(ptr addrspace(1) %out) { %v = load i32, ptr addrspace(1) @state
        store i32 %v, ptr addrspace(1) %out
        ret void }";
    assert_eq!(run(&[&(constructor("late", 200, 3) + kernel), &constructor("early", 101, 2)], "gfx1030", 1, 1), [123]);
}

#[test]
fn callees_reach_lds_and_dynamic_stacks() {
    let module = "
    @shared = internal addrspace(3) global [8 x i32] poison
    @own = internal addrspace(3) global [8 x i32] poison
    @dynamic = external addrspace(3) global [0 x i32]
    define internal i32 @callee(i32 %count) noinline {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %aligned = alloca i32, align 64, addrspace(5)
      %array = alloca i32, i32 %count, addrspace(5)
      %last = getelementptr i32, ptr addrspace(5) %array, i32 %id
      store volatile i32 100, ptr addrspace(5) %last
      %address = ptrtoint ptr addrspace(5) %aligned to i32
      %misaligned = urem i32 %address, 64
      store volatile i32 %misaligned, ptr addrspace(5) %aligned
      %s = getelementptr i32, ptr addrspace(3) @shared, i32 %id
      %d = getelementptr i32, ptr addrspace(3) @dynamic, i32 %id
      %a = load i32, ptr addrspace(3) %s
      %b = load volatile i32, ptr addrspace(5) %last
      %c = load volatile i32, ptr addrspace(5) %aligned
      store i32 1000, ptr addrspace(3) %d
      %ab = add i32 %a, %b
      %r = add i32 %ab, %c
      ret i32 %r
    }
    define amdgpu_kernel void @k(ptr addrspace(1) %out) {
      %id = call i32 @llvm.amdgcn.workitem.id.x()
      %s = getelementptr i32, ptr addrspace(3) @shared, i32 %id
      %o = getelementptr i32, ptr addrspace(3) @own, i32 %id
      %d = getelementptr i32, ptr addrspace(3) @dynamic, i32 %id
      store i32 %id, ptr addrspace(3) %s
      store volatile i32 10, ptr addrspace(3) %o
      %count = add i32 %id, 1
      %a = call i32 @callee(i32 %count)
      %b = load volatile i32, ptr addrspace(3) %o
      %c = load i32, ptr addrspace(3) %d
      %ab = add i32 %a, %b
      %r = add i32 %ab, %c
      %at = getelementptr i32, ptr addrspace(1) %out, i32 %id
      store i32 %r, ptr addrspace(1) %at
      ret void
    }";
    for cpu in ["gfx600", "gfx803", "gfx942", "gfx1030", "gfx1201"] {
        assert_eq!(run(&[module], cpu, 8, 8), (1110..1118).collect::<Vec<_>>(), "{cpu}");
    }
}

#[test]
fn each_input_can_be_compiled_by_itself() {
    let folder = scratch("each");
    for name in ["a.ll", "b.ll"] {
        fs::copy(repository().join("examples/saxpy.ll"), folder.join(name)).unwrap();
    }
    fs::write(folder.join("bad.ll"), "nonsense").unwrap();
    let outcome = wavec(&folder, "compile --each a.ll bad.ll b.ll --target gfx942 -o built".split(' '));
    assert!(outcome.status == 1 && outcome.stderr.starts_with("bad.ll:1:1"), "{}", outcome.stderr);
    let alone = wavec(&folder, "compile a.ll --target gfx942 -o -".split(' ')).stdout;
    assert!(["a", "b"].iter().all(|name| fs::read(folder.join(format!("built/{name}.hsaco"))).unwrap() == alone));
    assert_eq!(wavec(&folder, "compile --each a.ll ./a.ll --target gfx942".split(' ')).status, 2);
}

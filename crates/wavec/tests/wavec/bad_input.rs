//! What the command says to input that it cannot take. `conformance/limits.py` has the cases that are large or timed.

use std::fs;

use crate::command::{scratch, wavec};

fn kernel(body: &str) -> String {
    format!("define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %i) {{\n{body}\nret void\n}}\n")
}

/// The message, which must come with status 1 and no output.
fn refusal(test: &str, command: &str, input: &[u8]) -> String {
    let folder = scratch(test);
    fs::write(folder.join("in"), input).unwrap();
    let outcome = wavec(&folder, command.split(' ').chain(["in", "--target", "gfx1100"]));
    assert_eq!((outcome.status, fs::read_dir(folder).unwrap().count()), (1, 1), "{}", outcome.stderr);
    outcome.stderr
}

#[test]
fn what_reads_well_but_cannot_be_compiled_is_refused_at_its_line() {
    let matrix_in_a_loop = "br label %loop
        loop: %a = call <4 x float> @llvm.amdgcn.mfma.f32.4x4x1f32(float 1.0, float 1.0, <4 x float> poison, i32 0, i32 0, i32 0)
        %again = load volatile i1, ptr addrspace(5) null
        br i1 %again, label %loop, label %done
        done: store <4 x float> %a, ptr addrspace(1) %p";
    let private_to_lds =
        "call void @llvm.amdgcn.load.to.lds(ptr addrspace(5) null, ptr addrspace(3) null, i32 4, i32 0, i32 0)";
    let cases = [
        (kernel(matrix_in_a_loop), "in:3:", "lacks the feature `mai-insts`"),
        (kernel(private_to_lds), "in:2:", "do not fit this memory access"),
        (
            kernel("store volatile i8 1, ptr addrspace(3) @l") + "@l = addrspace(3) global [70000 x i8] poison",
            "in:1:",
            "LDS",
        ),
        ("@g = addrspace(4) constant [100000000000 x i8] zeroinitializer".into(), "in: ", "variable g"),
        (kernel("; CR\r; CRLF\r\n\r%c = sub i32 %d, 1"), "in:5:14", "`%d`"),
    ];
    for (module, place, cause) in cases {
        let message = refusal("bad-module", "compile", module.as_bytes());
        assert!(message.starts_with(place) && message.contains(cause), "{module}: {message}");
    }
}

#[test]
fn a_clash_with_the_constructors_kernel_is_the_modules_fault() {
    let module =
        "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @f, ptr null}]
        @__init_array_start = addrspace(4) constant i32 1
        define void @f() { ret void }";
    assert!(refusal("bad-constructors", "compile", module.as_bytes()).contains("`@__init_array_start`"));
}

#[test]
fn a_long_name_leaves_the_message_short() {
    let message = refusal("bad-name", "compile", kernel(&format!("add i32 %{}, 1", "x".repeat(9999))).as_bytes());
    assert!(message.len() < 1200 && message.contains("is not defined"), "{message}");
}

#[test]
fn an_endless_kernel_stops_at_the_step_limit() {
    let endless = kernel("br label %loop\nloop: store volatile i32 1, ptr addrspace(5) %a\nbr label %loop\nnever:")
        .replace("{\n", "{\n%a = alloca i32, addrspace(5)\n");
    for way in ["run", "run --interpret"] {
        let folder = scratch("endless");
        fs::write(folder.join("k.ll"), &endless).unwrap();
        let line = format!("{way} k.ll --target gfx942 --kernel k --grid 1 --block 64 --max-steps 5000 i64:0 i32:0");
        let outcome = wavec(&folder, line.split(' '));
        assert!(outcome.status == 1 && outcome.stderr.contains("5000"), "{}", outcome.stderr);
    }
}

#[test]
fn assembly_is_the_same_however_it_is_saved() {
    let assemble =
        |text: &[u8]| wavec::assemble(text, &wavec::Options { target: Some("gfx900".into()), ..Default::default() });
    let clean = assemble(b"s_nop 1\ns_endpgm\n").unwrap();
    for saved in [&b"\xef\xbb\xbfs_nop 1\r\ns_endpgm"[..], b"; caf\xe9\rs_nop 1 // \xff\rs_endpgm\r"] {
        assert_eq!(assemble(saved).unwrap(), clean);
    }
    assert!(
        refusal("bad-string", "asm", b"; caf\xe9\r\n.ascii \"caf\xe9\"")
            .starts_with("in:2:8: error: this string is not UTF-8")
    );
}

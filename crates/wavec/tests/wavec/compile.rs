//! `wavec compile`: its files, exit statuses and options.

use std::fs;
use std::path::PathBuf;

use crate::command::{repository, scratch, wavec};

fn with_saxpy(test: &str) -> PathBuf {
    let folder = scratch(test);
    fs::copy(repository().join("examples/saxpy.ll"), folder.join("saxpy.ll")).unwrap();
    folder
}

fn output_of(folder: &std::path::Path, line: &str) -> Vec<u8> {
    let outcome = wavec(folder, line.split(' ').chain(["-o", "-"]));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    outcome.stdout
}

#[test]
fn each_format_gets_a_name_after_the_input() {
    let folder = with_saxpy("names");
    for format in ["hsaco", "obj", "asm"] {
        assert_eq!(wavec(&folder, ["compile", "saxpy.ll", "--target", "gfx90a:xnack-", "--emit", format]).status, 0);
    }
    let elf_type = |name: &str| fs::read(folder.join(name)).unwrap()[16];
    assert_eq!((elf_type("saxpy.o"), elf_type("saxpy.hsaco")), (1, 3));
    assert!(fs::read_to_string(folder.join("saxpy.s")).unwrap().contains("amdgcn-amd-amdhsa--gfx90a:xnack-"));
}

#[test]
fn a_refusal_is_located_and_leaves_the_old_output() {
    let folder = scratch("refusal");
    fs::write(folder.join("bad.ll"), "define amdgpu_kernel void @k() {\n  %x = add i32 %y, 1\n  ret void\n}\n")
        .unwrap();
    fs::write(folder.join("out"), "old").unwrap();
    let outcome = wavec(&folder, "compile bad.ll --target gfx942 -o out".split(' '));
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.starts_with("bad.ll:2:") && outcome.stderr.contains("%y"), "{}", outcome.stderr);
    assert_eq!(fs::read(folder.join("out")).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_missing_instruction_names_the_processors_that_have_it() {
    let folder = repository().join("tests/cases/mfma_unlike_chain");
    let outcome = wavec(&folder, "compile kernel.gfx942.ll --target gfx1100 -o -".split(' '));
    assert_eq!(outcome.status, 1);
    assert!(outcome.stderr.contains("v_mfma") && outcome.stderr.contains("gfx90a"), "{}", outcome.stderr);
}

#[test]
fn unlike_matrix_instructions_pass_the_strict_check() {
    let folder = repository().join("tests/cases/mfma_unlike_chain");
    for (module, cpu) in
        [("gfx90a", "gfx90a"), ("gfx942", "gfx942"), ("gfx950", "gfx950"), ("gfx942", "gfx9-4-generic")]
    {
        let outcome = wavec(&folder, format!("check --strict kernel.{module}.ll --target {cpu}").split(' '));
        assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    }
}

#[test]
fn a_store_to_the_system_waits_for_earlier_accesses() {
    let folder = scratch("system_store");
    let store = |policy| {
        format!(
            "call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %r, i32 {policy}, i32 0, i32 {policy})"
        )
    };
    for (policy, waits) in [(16, false), (24, true)] {
        let text = format!(
            "define amdgpu_kernel void @k(ptr addrspace(8) %r) {{\n{}\n{}\nret void\n}}",
            store(0),
            store(policy)
        );
        fs::write(folder.join("k.ll"), text).unwrap();
        let assembly = String::from_utf8(output_of(&folder, "compile k.ll --target gfx1201 --emit asm")).unwrap();
        assert_eq!(assembly.contains("s_wait_storecnt"), waits, "{assembly}");
    }
}

#[test]
fn a_hidden_argument_is_not_taken_for_an_explicit_one() {
    let folder = scratch("hidden");
    let text = "define amdgpu_kernel void @k(i32 inreg \"amdgpu-hidden-argument\" %count) {\n  ret void\n}\n";
    fs::write(folder.join("k.ll"), text).unwrap();
    let outcome = wavec(&folder, "compile k.ll --target gfx942 -o -".split(' '));
    assert!(outcome.status == 1 && outcome.stderr.contains("k.ll:1:1: error: preloaded hidden"), "{}", outcome.stderr);
}

#[test]
fn completions_offer_options_and_processors() {
    for shell in ["bash", "fish", "zsh"] {
        let script = String::from_utf8(wavec(&repository(), ["completions", shell]).stdout).unwrap();
        assert!(script.contains("time-passes") && script.contains("gfx942"), "{shell}");
    }
}

#[test]
fn bad_usage_has_its_own_status() {
    let folder = with_saxpy("usage");
    for line in ["compile saxpy.ll --target gfx9999", "compile saxpy.ll --target gfx942 --emit exe", "compile"] {
        assert_eq!(wavec(&folder, line.split(' ')).status, 2, "{line}");
    }
}

#[test]
fn the_target_defaults_to_the_modules_own() {
    let folder = with_saxpy("own-target");
    assert_eq!(wavec(&folder, ["compile", "saxpy.ll"]).status, 1);
    let text =
        fs::read_to_string(folder.join("saxpy.ll")).unwrap().replace("#0 = {", "#0 = { \"target-cpu\"=\"tahiti\"");
    fs::write(folder.join("own.ll"), text).unwrap();
    assert_eq!(output_of(&folder, "compile own.ll"), output_of(&folder, "compile saxpy.ll --target gfx600"));
}

#[test]
fn windows_line_ends_and_a_byte_order_mark_change_nothing() {
    let folder = with_saxpy("crlf");
    let text = fs::read_to_string(folder.join("saxpy.ll")).unwrap().replace('\n', "\r\n");
    fs::write(folder.join("saved.ll"), [b"\xef\xbb\xbf; caf\xe9\r\n", text.as_bytes()].concat()).unwrap();
    assert_eq!(
        output_of(&folder, "compile saved.ll --target gfx1100"),
        output_of(&folder, "compile saxpy.ll --target gfx1100")
    );
}

#[test]
fn an_empty_module_is_valid() {
    let folder = scratch("empty");
    fs::write(folder.join("empty.ll"), "").unwrap();
    assert!(
        wavec::CodeObject::parse(&output_of(&folder, "compile empty.ll --target gfx942")).unwrap().kernels.is_empty()
    );
}

#[test]
fn every_pass_can_be_dumped_timed_and_verified() {
    let outcome = wavec(
        &with_saxpy("passes"),
        "compile saxpy.ll --target gfx942 --dump-after all --time-passes --verify".split(' '),
    );
    assert_eq!(outcome.status, 0);
    for (name, _) in wavec::pass_names() {
        assert!(
            outcome.stderr.contains(&format!("; after {name}\n")) && outcome.stderr.contains(&format!("\n{name} ")),
            "{name}"
        );
    }
}

#[test]
fn any_optional_pass_can_be_left_out_and_no_required_one() {
    let folder = with_saxpy("skip");
    for (name, required) in wavec::pass_names() {
        let outcome = wavec(&folder, ["check", "saxpy.ll", "--target", "gfx1100", "--verify", "--skip", name]);
        assert_eq!(outcome.status, i32::from(required), "{name}: {}", outcome.stderr);
    }
}

#[test]
fn contraction_is_only_on_request() {
    let folder = scratch("contract");
    let ir = "define amdgpu_kernel void @k(ptr addrspace(1) %p, float %a, float %b) {
        %x = load float, ptr addrspace(1) %p
        %m = fmul float %x, %a
        %s = fadd float %m, %b
        store float %s, ptr addrspace(1) %p
        ret void
    }";
    fs::write(folder.join("k.ll"), ir).unwrap();
    let fuses = |mode| {
        let assembly = output_of(&folder, &format!("compile k.ll --target gfx942 --emit asm --fp-contract {mode}"));
        String::from_utf8(assembly).unwrap().contains("v_fma")
    };
    assert!(fuses("fast") && !fuses("on"));
}

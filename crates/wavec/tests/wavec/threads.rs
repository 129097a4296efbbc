//! Threads change neither the output nor which error is reported.

use wavec::Options;

/// Long enough for reading, verifying and compiling to be shared out. `broken` kernels use an undefined value.
fn many_kernels(broken: &[usize]) -> String {
    let kernel = |number: usize| {
        let step = |index: usize| format!("  %value.{} = mul i32 %value.{index}, {}\n", index + 1, 3 + number + index);
        let (steps, last) = ((0..100).map(step).collect::<String>(), if broken.contains(&number) { 101 } else { 100 });
        format!(
            "define amdgpu_kernel void @k{number}(ptr addrspace(1) %p, i32 %value.0) {{\n{steps}  \
             store i32 %value.{last}, ptr addrspace(1) %p\n  ret void\n}}\n"
        )
    };
    (0..160).map(kernel).collect()
}

fn compile(text: &str, threads: usize) -> Result<Vec<u8>, String> {
    let options = Options { target: Some("gfx942".into()), threads, ..Options::default() };
    wavec::compile(text.as_bytes(), &options).map_err(|error| error.to_string())
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let text = many_kernels(&[]);
    assert!(compile(&text, 4).unwrap() == compile(&text, 1).unwrap());
}

#[test]
fn the_first_error_in_the_text_is_reported() {
    let text = many_kernels(&[40, 41, 42, 150]);
    let alone = compile(&many_kernels(&[40]), 1).unwrap_err();
    assert!(alone.contains("`%value.101` is not defined"), "{alone}");
    assert_eq!(compile(&text, 4).unwrap_err(), alone);
}

#[test]
fn every_thread_verifies() {
    for (old, new, finding) in [
        ("mul i32 %value.0, 150\n", "mul i32 %value.9, 150\n", "does not dominate"),
        ("  %value.1 = mul i32 %value.0, 150\n", "  %value.1 = call i32 @k0()\n", "cannot be called"),
    ] {
        let text = many_kernels(&[]).replace(old, new);
        let alone = compile(&text, 1).unwrap_err();
        assert!(alone.contains(finding), "{alone}");
        assert_eq!(compile(&text, 4).unwrap_err(), alone);
    }
}

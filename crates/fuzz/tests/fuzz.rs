use wavec_fuzz::{Case, Compiler, PROCESSORS, reduce};

#[test]
fn generated_kernels_agree_with_the_interpreter() {
    for seed in 0..130 {
        let (case, program) = Case::generate(seed, &PROCESSORS).unwrap();
        if let Err(failure) = case.check(&program.to_string(), &Compiler::Wavec) {
            panic!("{failure}\nTo reduce it: cargo run -p wavec-fuzz -- --from {seed} --count 1");
        }
    }
}

#[test]
fn kernels_that_once_failed_agree_with_the_interpreter() {
    let files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/found")).unwrap().collect();
    assert!(!files.is_empty());
    for path in files.into_iter().map(|entry| entry.unwrap().path()) {
        let text = std::fs::read_to_string(&path).unwrap();
        let outcome = Case::read(&text).unwrap().check(&text, &Compiler::Wavec);
        assert_eq!(outcome, Ok(()), "in {}", path.display());
    }
}

#[test]
fn a_reduced_kernel_is_short_and_still_runs() {
    let is_wanted = |text: &str| text.contains(" = xor ") && text.contains(" = phi ");
    let mut cases = (0..).map(|seed| Case::generate(seed, &["gfx942"]).unwrap());
    let is_long = |text: &str| is_wanted(text) && (200..400).contains(&text.lines().count());
    let (case, program) = cases.find(|(_, program)| is_long(&program.to_string())).unwrap();
    let file = case.save(&reduce(&program, is_wanted).to_string());
    assert!(is_wanted(&file) && file.lines().count() < 70, "{file}");
    assert_eq!(Case::read(&file).unwrap().check(&file, &Compiler::Wavec), Ok(()));
}

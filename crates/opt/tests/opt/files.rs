//! Each file of `files/` starts with `; CPU: PASS...` and ends with the IR that those passes give, as comments.
//! `WAVEC_BLESS=1 cargo test` writes that part anew.

use std::fs;

use wavec_isa::Target;

const MARKER: &str = "; Expected:\n";

#[test]
fn passes_give_the_expected_ir() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/opt/files")).unwrap();
    let paths: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    for path in paths {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (input, expected) = text.split_once(MARKER).unwrap_or((&text, ""));
        let actual = output(input);
        if std::env::var_os("WAVEC_BLESS").is_some() {
            fs::write(&path, [input, MARKER, &actual].concat()).unwrap();
        } else {
            assert!(actual == expected, "{} gives\n{actual}", path.display());
        }
    }
}

fn output(input: &str) -> String {
    let (cpu, names) = input.lines().next().and_then(|line| line[1..].split_once(':')).expect("a command line");
    let (target, mut module) = (Target::parse(cpu).unwrap(), crate::read(input));
    for name in names.split_whitespace() {
        match crate::PIPELINE.iter().find(|pass| pass.0 == name) {
            None if name == "inline" => crate::run_module_passes(&mut module),
            pass => crate::run_pass(&mut module, &target, pass.expect("a pass of this name").1),
        }
        wavec_ir::verify(&module).unwrap();
    }
    module.functions.values_mut().for_each(|function| function.sweep());
    let dump: String = module.functions.values().map(|function| format!("{function:#}")).collect();
    dump.lines().map(|line| format!("; {line}\n")).collect()
}

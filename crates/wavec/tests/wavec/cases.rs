//! The kernels in `tests/cases`, whose answers were computed on the host.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::command::{repository, scratch, wavec};

/// The elements of a `.npy` file. All NaNs are made alike, as the cases take any NaN for any other.
fn elements(path: &Path) -> (String, Vec<u64>) {
    let bytes = fs::read(path).unwrap();
    let (header, data) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
    let kind = str::from_utf8(header).unwrap().split('\'').nth(3).unwrap()[1..].to_owned();
    let size: usize = kind[1..].parse().unwrap();
    let infinity = [("f2", 0x7c00), ("f4", 0x7f80_0000), ("f8", 0x7ff << 52)].into_iter().find(|it| it.0 == kind);
    let element = |chunk: &[u8]| {
        let bits = chunk.iter().rev().fold(0u64, |bits, &byte| bits << 8 | u64::from(byte));
        let magnitude = bits & !(1 << (size * 8 - 1));
        if infinity.is_some_and(|(_, infinity)| magnitude > infinity) { u64::MAX } else { bits }
    };
    (kind.clone(), data.chunks(size).map(element).collect())
}

fn run_case(folder: &Path, case: &Value, cpu: &str, options: &[&str], out: &Path) -> Result<(), String> {
    assert!(case["rtol"] == 0 && case["atol"] == 0, "these cases are exact");
    let module = [format!("kernel.{cpu}.ll"), "kernel.ll".into()].into_iter().find(|name| folder.join(name).exists());
    let list =
        |key: &str| case[key].as_array().unwrap().iter().map(|it| it.to_string().replace('"', "")).collect::<Vec<_>>();
    let (grid, block, lds) = (list("grid").join(","), list("block").join(","), case["lds"].as_u64().unwrap_or(0));
    let kernel = case["kernel"].as_str().unwrap();
    let line = format!(
        "run {} --target {cpu} --kernel {kernel} --grid {grid} --block {block} --lds {lds} --out",
        module.unwrap()
    );
    let words = line.split(' ').chain(out.to_str()).chain(options.iter().copied()).map(String::from);
    let outcome = wavec(folder, words.chain(list("args")));
    if outcome.status != 0 {
        return Err(outcome.stderr);
    }
    for (name, expected) in case["expect"].as_object().unwrap() {
        if elements(&out.join(name)) != elements(&folder.join(expected.as_str().unwrap())) {
            return Err(format!("{name} is wrong"));
        }
    }
    Ok(())
}

fn check_all(cpus: &[&str], options: &[&str]) {
    let out = scratch(&format!("cases-{}{}", cpus[0], options.concat()));
    let (mut count, mut failures) = (0, Vec::new());
    for entry in fs::read_dir(repository().join("tests/cases")).unwrap() {
        let folder = entry.unwrap().path();
        let case: Value = serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        for cpu in cpus.iter().filter(|&&cpu| case["cpus"].as_array().unwrap().contains(&cpu.into())) {
            count += 1;
            failures.extend(
                run_case(&folder, &case, cpu, options, &out).err().map(|why| format!("{folder:?} on {cpu}: {why}")),
            );
        }
    }
    assert!(count >= 30 * cpus.len() && failures.is_empty(), "of {count}:\n{}", failures.join("\n"));
}

#[test]
fn gcn() {
    check_all(&["gfx600", "gfx700", "gfx803", "gfx900"], &["--verify"]);
}

#[test]
fn cdna() {
    check_all(&["gfx908", "gfx90a", "gfx942", "gfx950"], &["--verify"]);
}

#[test]
fn rdna() {
    check_all(&["gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201"], &["--verify"]);
}

#[test]
fn without_optimization() {
    check_all(&["gfx803", "gfx942", "gfx1100"], &["--verify", "-O0"]);
}

#[test]
fn interpreted() {
    check_all(&["gfx942"], &["--interpret"]);
}

#[test]
fn interpreted_after_the_last_generic_pass() {
    check_all(&["gfx1100"], &["--interpret", "--after", "prepare"]);
}

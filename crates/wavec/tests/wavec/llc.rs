//! `wavec llc`: LLVM's flags, and generic MIR.

use std::fs;

use crate::command::{repository, scratch, wavec};

const MIR: &str = "---
name: halves
body: |
  bb.0:
    liveins: $vgpr0
    %0:_(s32) = COPY $vgpr0
    %1:_(s16) = G_TRUNC %0
    %2:_(s16) = nnan G_FFLOOR %1 ; a comment
    %3:_(s32) = G_ANYEXT %2
    $vgpr0 = COPY %3
...
";

fn legalize(test: &str, mir: &str, cpu: &str) -> Result<String, String> {
    let folder = scratch(test);
    fs::write(folder.join("in.mir"), mir).unwrap();
    let outcome = wavec(&folder, ["llc", "-mtriple=amdgcn", "-mcpu", cpu, "-run-pass=legalizer", "in.mir", "-o", "-"]);
    assert!(outcome.status <= 1, "{}", outcome.stderr);
    if outcome.status == 0 { Ok(String::from_utf8(outcome.stdout).unwrap()) } else { Err(outcome.stderr) }
}

#[test]
fn mir_is_legalized_for_the_processor() {
    let widened = "
    %2:_(s32) = G_FPEXT %1(s16)
    %3:_(s32) = nnan G_FFLOOR %2
    %4:_(s16) = nnan G_FPTRUNC %3(s32)
";
    let old = legalize("llc-mir", MIR, "tahiti").unwrap();
    assert!(old.contains(widened), "{old}");
    assert!(legalize("llc-mir", MIR, "fiji").unwrap().contains("%2:_(s16) = nnan G_FFLOOR %1\n"));
    assert_eq!(legalize("llc-mir", &old, "tahiti").unwrap(), old);
    assert_eq!(legalize("llc-mir", &format!("\u{feff}{}", MIR.replace('\n', "\r\n")), "tahiti").unwrap(), old);
}

#[test]
fn mir_passes_on_a_long_vector_of_odd_elements() {
    let long = "%4:_(<129 x s255>) = COPY $vgpr1\n    %5:_(<129 x s255>) = G_FREEZE %4\n    $vgpr0 = COPY %5";
    let legal = legalize("llc-long", &MIR.replace("$vgpr0 = COPY %3", long), "fiji").unwrap();
    // Its elements are packed into dwords once, not for each register that is taken from it.
    assert!(legal.contains("s255>)") && legal.lines().count() < 20_000, "{} lines", legal.lines().count());
}

#[test]
fn mir_loses_the_blocks_that_nothing_reaches() {
    let unreached = "S_ENDPGM 0\n  bb.1:\n    %4:_(s1) = G_TRUNC %0\n    G_BRCOND %4, %bb.1\n...";
    assert!(
        !legalize("llc-unreached", &MIR.replace("...", &format!("    {unreached}")), "fiji").unwrap().contains("bb.1")
    );
}

#[test]
fn bad_mir_is_refused_at_its_line() {
    let cases = [
        ("G_FFLOOR %1", "G_FFLOOR %0"),
        ("G_FFLOOR %1", "G_FFLOOR %9"),
        ("G_FFLOOR", "G_NOTHING"),
        ("%2:_(s16)", "%2:_(q16)"),
        ("nnan G_FFLOOR %1", "liveins: $vgpr0"),
        ("%2:_(s16) = nnan G_FFLOOR %1", "bb.0:"),
    ];
    for (good, bad) in cases {
        let error = legalize("llc-bad-mir", &MIR.replace(good, bad), "fiji").unwrap_err();
        assert!(error.starts_with("in.mir:8:"), "{error}");
    }
    let on_a_vector = MIR.replace("$vgpr0 = COPY %3", "%4:_(<2 x s16>) = G_BITCAST %3\n    G_BRCOND %4, %bb.0");
    assert!(legalize("llc-bad-mir", &on_a_vector, "fiji").unwrap_err().starts_with("in.mir:11:"));
}

#[test]
fn assembly_goes_beside_the_input_by_default() {
    let folder = scratch("llc-defaults");
    fs::create_dir(folder.join("src")).unwrap();
    fs::copy(repository().join("examples/saxpy.ll"), folder.join("src/saxpy.ll")).unwrap();
    let status = |flags: &str| wavec(&folder, ["llc", "src/saxpy.ll"].into_iter().chain(flags.split(' '))).status;
    assert_eq!(status("-march=amdgcn --mcpu=gfx1100 -mattr=+wavefrontsize64 -O3"), 0);
    assert!(fs::read_to_string(folder.join("src/saxpy.s")).unwrap().contains(".wavefront_size: 64"));
    assert_eq!(status("-mcpu=gfx942 -filetype=obj"), 0);
    assert!(fs::read(folder.join("src/saxpy.o")).unwrap().starts_with(b"\x7fELF"));
    for flags in [
        "-mcpu=gfx942 -mtriple=amdgcn-amd-amdpal",
        "-mcpu=gfx942 -no-such-flag",
        "-mcpu=gfx9999",
        "-run-pass=legalizer",
    ] {
        assert_eq!(status(flags), 2, "{flags}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_named_llc_is_that_subcommand() {
    let link = scratch("llc-link").join("llc");
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_wavec"), &link).unwrap();
    let saxpy = repository().join("examples/saxpy.ll");
    let output = std::process::Command::new(link).args(["-mcpu=gfx900", "-o", "-"]).arg(saxpy).output().unwrap();
    assert!(String::from_utf8(output.stdout).unwrap().contains("s_endpgm"));
}

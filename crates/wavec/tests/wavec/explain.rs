//! `wavec explain`.

use serde_json::Value;

use crate::command::{scratch, wavec};

/// Holds `count` loaded values across a loop that divides, in a kernel whose name is markup.
fn kernel(count: usize, attributes: &str) -> String {
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let loads = each(&|i| format!("  %v{i} = load volatile i32, ptr addrspace(1) %p\n"));
    let stores = each(&|i| format!("  store volatile i32 %v{i}, ptr addrspace(1) %p\n"));
    format!(
        "define amdgpu_kernel void @\"<script>\"(ptr addrspace(1) %p, i32 %n) {attributes} {{
entry:
{loads}  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %x = load volatile i32, ptr addrspace(1) %p
  %q = udiv i32 %x, %i ; </div>
  store volatile i32 %q, ptr addrspace(1) %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
{stores}  ret void
}}"
    )
}

fn explain(name: &str, source: &str, arguments: &[&str]) -> String {
    let folder = scratch(name);
    std::fs::write(folder.join("k.ll"), source).unwrap();
    let outcome = wavec(&folder, ["explain", "k.ll", "--target", "gfx900"].iter().chain(arguments));
    assert_eq!(outcome.status, 0, "{}", outcome.stderr);
    String::from_utf8(outcome.stdout).unwrap()
}

fn function(json: &str) -> Value {
    serde_json::from_str::<Value>(json).unwrap()["functions"][0].take()
}

#[test]
fn lines_may_end_in_any_way() {
    let [lf, crlf, cr] =
        ["\n", "\r\n", "\r"].map(|end| explain("explain-ends", &kernel(2, "").replace('\n', end), &[]));
    assert_eq!([&crlf, &cr], [&lf; 2]);
}

#[test]
fn it_names_what_limits_occupancy_and_where_pressure_peaks() {
    let source = kernel(66, "\"amdgpu-flat-work-group-size\"=\"64,64\"");
    let found = function(&explain("explain-limits", &source, &["--json"]));
    let (kernel, used) = (&found["kernel"], found["kernel"]["vgprs"]["used"].as_u64().unwrap());
    // gfx900 has 256 VGPRs, so 64 allow four waves and 84 three.
    assert_eq!((&kernel["waves"], &kernel["limited_by"][0]), (&3.into(), &"VGPRs".into()));
    assert_eq!((&kernel["vgprs"]["excess"], &kernel["vgprs"]["spare"]), (&(used - 64).into(), &(84 - used).into()));
    let peak = &found["peak_pressure"]["vector"];
    assert!((68..=used).contains(&peak["live"].as_u64().unwrap()), "{peak}");
    assert_eq!((&peak["line"], &found["expansions"][0]["first_line"]), (&73.into(), &73.into()));
    assert_eq!(found["expansions"][0]["operation"], "udiv i32");
    assert_eq!(found["loops"][0]["mix"]["vector memory"], 2);
    assert!(found["loops"][0]["modelled_cycles"]["alone"].as_u64().unwrap() > 600);

    let with_lds = function(&explain("explain-lds", &source, &["--json", "--lds", "16384"]));
    assert_eq!((&with_lds["kernel"]["waves"], &with_lds["kernel"]["limited_by"][0]), (&1.into(), &"LDS bytes".into()));
}

#[test]
fn it_places_spills() {
    let source = kernel(80, "\"amdgpu-flat-work-group-size\"=\"1024,1024\"");
    let found = function(&explain("explain-spills", &source, &["--json"]));
    let spills = found["spills"].as_array().unwrap();
    assert!(spills.iter().map(|spill| spill["scratch_loads"].as_u64().unwrap()).sum::<u64>() >= 16, "{spills:?}");
    assert!(spills.iter().all(|spill| spill["line"].is_u64()), "{spills:?}");
    assert!(explain("explain-text", &source, &[]).contains("  spill       "));
}

#[test]
fn the_page_keeps_names_and_source_as_text() {
    let page = explain("explain-page", &kernel(2, ""), &["--html", "-"]);
    assert!(page.contains("<b>&#60;script&#62;</b>") && page.contains("; &#60;/div&#62;"), "{page}");
    assert_eq!(page.matches("<script>").count(), 1);
}

//! Images, and the oldest code object version, judged by their assembly.

use wavec::{Emit, Options};

fn assembly(cpu: &str, body: &str, after: &str) -> Result<String, String> {
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out, <8 x i32> %image, <4 x i32> %sampler) {{
           %id = call i32 @llvm.amdgcn.workitem.id.x()
           %x = uitofp i32 %id to float
           {body}
           ret void
         }}\n{after}"
    );
    let options = Options { target: Some(cpu.into()), emit: Emit::Assembly, verify: true, ..Options::default() };
    wavec::compile(text.as_bytes(), &options).map(|bytes| String::from_utf8(bytes).unwrap()).map_err(|it| it.message)
}

fn line_with(text: &str, word: &str) -> String {
    text.lines().find(|line| line.contains(word)).unwrap_or_else(|| panic!("no {word} in\n{text}")).into()
}

const SAMPLE: &str = "%r = call <2 x float> @llvm.amdgcn.image.sample.l.2darray(i32 9, float %x, float %x, float 1.0,
                          float 0.0, <8 x i32> %image, <4 x i32> %sampler, i1 0, i32 0, i32 0)
                      store <2 x float> %r, ptr addrspace(1) %out";

#[test]
fn a_sample_names_its_dimension_as_each_generation_wants() {
    for (cpu, ending) in [("gfx700", "dmask:0x9 da"), ("gfx1010", "_2D_ARRAY"), ("gfx1201", "_2D_ARRAY")] {
        let line = line_with(&assembly(cpu, SAMPLE, "").unwrap(), "image_sample_lz ");
        assert!(line.ends_with(ending), "{line}");
    }
    assert!(assembly("gfx942", SAMPLE, "").unwrap_err().contains("not available on gfx942"));
}

#[test]
fn an_image_that_differs_between_lanes_gets_a_loop() {
    let body = format!("%own = insertelement <8 x i32> %image, i32 %id, i32 0\n{}", SAMPLE.replace("%image", "%own"));
    let text = assembly("gfx1100", &body, "").unwrap();
    assert!(text.contains("v_readfirstlane_b32") && text.contains("s_cbranch_exec"), "{text}");
}

#[test]
fn a_load_is_not_reused_after_a_store_to_the_image() {
    let load = |name| {
        format!("%{name} = call float @llvm.amdgcn.image.load.1d(i32 1, i32 %id, <8 x i32> %image, i32 0, i32 0)\n")
    };
    let store = "call void @llvm.amdgcn.image.store.1d(float %x, i32 1, i32 %id, <8 x i32> %image, i32 0, i32 0)\n";
    let body = load("a") + store + &load("b") + "%r = fadd float %a, %b\nstore float %r, ptr addrspace(1) %out";
    let text = assembly("gfx1030", &body, "").unwrap();
    let order: Vec<&str> = text.split_whitespace().filter(|word| word.starts_with("image_")).collect();
    assert_eq!(order, ["image_load", "image_store", "image_load"]);
}

#[test]
fn version_4_finds_the_apertures_in_the_queue() {
    let body = "%p = inttoptr i32 %id to ptr addrspace(3)
                %flat = addrspacecast ptr addrspace(3) %p to ptr
                store ptr %flat, ptr addrspace(1) %out
                %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
                store volatile ptr addrspace(4) %hidden, ptr addrspace(1) %out";
    let flag = "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}";
    let text = assembly("gfx803", body, flag).unwrap();
    assert!(line_with(&text, "s_load_dword ").ends_with("0x40") && text.contains(".amdhsa_user_sgpr_queue_ptr 1"));
    assert!(line_with(&text, ".kernarg_segment_size").ends_with("136") && !text.contains("hidden_block_count"));
}

#[test]
fn a_callee_gets_the_aperture_that_lowering_asks_for() {
    let callee = "define internal void @f(ptr %p, ptr addrspace(3) %q, i64 %n) noinline {
                    %old = atomicrmw add ptr %p, i64 1 monotonic
                    call void @llvm.memmove(ptr %p, ptr addrspace(3) %q, i64 %n, i1 0)
                    ret void
                  }";
    let body = "%p = load ptr, ptr addrspace(1) %out
                %q = inttoptr i32 %id to ptr addrspace(3)
                %n = zext i32 %id to i64
                call void @f(ptr %p, ptr addrspace(3) %q, i64 %n)";
    assert!(assembly("gfx803", body, callee).unwrap().contains("hidden_private_base"));
}

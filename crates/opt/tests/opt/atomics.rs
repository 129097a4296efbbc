//! The interpreter applies a wave's atomics in the order of its lanes, which combining them must keep exactly.

use wavec_interp::{Argument, Launch, Options};
use wavec_ir::{Module, Op};
use wavec_isa::Target;

fn kernel(rmw: &str, ty: &str, operand: &str, guard: &str) -> String {
    format!(
        "define amdgpu_kernel void @main(ptr addrspace(1) %p, {ty} %same) {{
        entry:
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %third = urem i32 %id, 3
          %wide = zext i32 %id to i64
          %mixed = mul i64 %wide, -7046029254386353131
          %own = {} i64 %mixed to {ty}
          %takes_part = icmp {guard}
          br i1 %takes_part, label %atomic, label %done
        atomic:
          %old = atomicrmw {rmw} ptr addrspace(1) %p, {ty} {operand} monotonic
          %out = getelementptr {ty}, ptr addrspace(1) %p, i32 %id
          store {ty} %old, ptr addrspace(1) %out
          br label %done
        done:
          ret void
        }}",
        if ty == "i64" { "bitcast" } else { "trunc" }
    )
}

fn is_combined(module: &Module) -> bool {
    module.functions.values().any(|function| function.listed().any(|value| function[value].op == Op::Ctpop))
}

#[test]
fn each_lane_sees_what_it_would_have() {
    for rmw in ["add", "sub", "and", "or", "xor", "max", "min", "umax", "umin"] {
        for (ty, bytes, cpu) in
            [("i32", 4, "gfx942"), ("i64", 8, "gfx942"), ("i32", 4, "gfx1100"), ("i64", 8, "gfx1100")]
        {
            for operand in ["%same", "%own"] {
                let target = Target::parse(cpu).unwrap();
                let run = |module: &Module| {
                    let mut arguments = [Argument::Buffer(vec![0x5a; 512]), Argument::Bytes(vec![0x93; bytes])];
                    let launch = Launch::new("main", [1; 3], [target.wave_size(), 1, 1]);
                    let options = Options { wave_size: target.wave_size(), ..Options::default() };
                    wavec_interp::run(module, &launch, &mut arguments, &options).unwrap();
                    arguments
                };
                let mut module = crate::read(&kernel(rmw, ty, operand, "ne i32 %third, 0"));
                let expected = run(&module);
                crate::run_pass(&mut module, &target, wavec_opt::combine_atomics);
                assert!(is_combined(&module) && run(&module) == expected, "{rmw} {ty} {operand} on {cpu}");
            }
        }
    }
}

#[test]
fn a_lane_that_the_program_chose_is_left_alone() {
    let mut module = crate::read(&kernel("add", "i32", "%same", "eq i32 %id, 1"));
    crate::run_pass(&mut module, &Target::parse("gfx942").unwrap(), wavec_opt::combine_atomics);
    assert!(!is_combined(&module));
}

//! Accesses of adjacent bytes become one, however their addresses are spelled.

use wavec::emulator::Argument;

use crate::narrow::run;
use crate::quality::{count, instructions};

/// Past an instruction's own offset, a part of the constant goes into the base. Neighbours may get different parts.
#[test]
fn loads_join_around_the_reach_of_an_offset() {
    for first in [2040, 2048, 4088, 4096, 8184, 8192] {
        // The last word comes first, so the joined load moves above its own address.
        let load = |word: u32| {
            format!(
                "%at{word} = getelementptr inbounds i8, ptr addrspace(1) %own, i64 {}
                %x{word} = load i32, ptr addrspace(1) %at{word}\n",
                first + 4 * word
            )
        };
        let text = format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i64 %zero) {{
                %id = call i32 @llvm.amdgcn.workitem.id.x()
                %wide = zext i32 %id to i64
                %index = xor i64 %wide, %zero
                %own = getelementptr inbounds <4 x i32>, ptr addrspace(1) %in, i64 %index
                {}
                %low = mul i32 %x0, %x1
                %high = shl i32 %x2, 16
                %some = add i32 %low, %high
                %all = xor i32 %some, %x3
                %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
                store i32 %all, ptr addrspace(1) %to
                ret void
            }}",
            (0..4).rev().map(load).collect::<String>()
        );
        let answer = |lane: u32| {
            let x = first / 4 + 4 * lane;
            (x * (x + 1) + ((x + 2) << 16)) ^ (x + 3)
        };
        for cpu in ["gfx900", "gfx1030", "gfx1100"] {
            let (code, _) = instructions("joining", cpu, &text);
            assert_eq!(count(&code, "global_load"), 1, "{code:#?}");
            let words = (0..4096u32).flat_map(u32::to_le_bytes).collect();
            let mut arguments = [Argument::Buffer(vec![0; 256]), Argument::Buffer(words), Argument::Bytes(vec![0; 8])];
            let bytes = run(&text, cpu, 64, &mut arguments);
            assert_eq!(bytes, (0..64).map(answer).flat_map(u32::to_le_bytes).collect::<Vec<_>>(), "{cpu} at {first}");
        }
    }
}

//! A matrix loop whose operands would be held across barriers reads them late, and gets the same results.

use wavec::emulator::Argument;

use crate::latency::BARRIER;
use crate::narrow::run;
use crate::quality::{count, instructions};

const LANES: u32 = 128;
const TILES: u32 = 64;
const TRIPS: u32 = 3;

/// On each trip a lane reads 256 dwords of the table, which other waves wrote, passes two barriers, and multiplies them
/// by ones. Between the barriers it stores at `note`, and after the products it fills its row anew.
fn kernel(note: u32, trips: &str) -> String {
    let each = |line: &dyn Fn(u32) -> String| (0..TILES).map(|tile| line(tile) + "\n").collect::<String>();
    let reads = each(&|n| {
        format!(
            "%at{n} = getelementptr i8, ptr addrspace(3) %other, i32 {}
            %tile{n} = load <4 x i32>, ptr addrspace(3) %at{n}, align 16",
            n * 16
        )
    });
    let products = each(&|n| {
        format!(
            "%sum{} = call <8 x i32> @llvm.amdgcn.wmma.i32.16x16x16.iu8.v8i32.v4i32(i1 false, <4 x i32> %tile{n}, i1 false,
                <4 x i32> %ones, <8 x i32> %sum{n}, i1 false)",
            n + 1
        )
    });
    format!(
        "@lds = internal addrspace(3) global [8192 x i8] poison, align 16
        define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, i32 %n) #0 {{
        entry:
            %id = call i32 @llvm.amdgcn.workitem.id.x()
            %wave = lshr i32 %id, 5
            %first = call i32 @llvm.amdgcn.readfirstlane(i32 %wave)
            %by_wave = call i32 @llvm.umax.i32(i32 %n, i32 %first)
            %factors = getelementptr i8, ptr addrspace(3) @lds, i32 8000
            store <4 x i32> splat (i32 16843009), ptr addrspace(3) %factors
            %own = getelementptr <4 x i32>, ptr addrspace(3) @lds, i32 %id
            %noted = getelementptr i8, ptr addrspace(3) %own, i32 {note}
            %half = and i32 %id, 64
            %opposite = xor i32 %half, 64
            %other = getelementptr <4 x i32>, ptr addrspace(3) @lds, i32 %opposite
            %mark = add i32 %wave, 1
            %row = insertelement <4 x i32> zeroinitializer, i32 %mark, i32 0
            store <4 x i32> %row, ptr addrspace(3) %own
            br label %loop
        loop:
            %i = phi i32 [0, %entry], [%next, %loop]
            %sum0 = phi <8 x i32> [zeroinitializer, %entry], [%sum{TILES}, %loop]
            {BARRIER}
            {reads}
            {BARRIER}
            store i32 0, ptr addrspace(3) %noted
            {BARRIER}
            %ones = load <4 x i32>, ptr addrspace(3) %factors
            {products}
            %next = add i32 %i, 1
            %fresh = insertelement <4 x i32> %row, i32 %next, i32 1
            store <4 x i32> %fresh, ptr addrspace(3) %own
            %more = icmp ult i32 %next, {trips}
            br i1 %more, label %loop, label %end
        end:
            %r = extractelement <8 x i32> %sum{TILES}, i32 0
            %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
            store i32 %r, ptr addrspace(1) %to
            ret void
        }}
        attributes #0 = {{ \"amdgpu-flat-work-group-size\"=\"{LANES},{LANES}\" }}"
    )
}

/// The kernel with a barrier of its own after the products.
fn with_guard(text: &str) -> String {
    text.replace("%next = ", &format!("{BARRIER}\n%next = "))
}

/// Checks the results, and returns the barriers and the scratch instructions.
fn check(name: &str, text: &str) -> (usize, usize) {
    let mut arguments = [Argument::Buffer(vec![0; 4 * LANES as usize]), Argument::Bytes(TRIPS.to_le_bytes().into())];
    let bytes = run(text, "gfx1100", LANES, &mut arguments);
    let results: Vec<u32> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let rows = |lane: u32| (0..TILES).map(move |tile| (lane & 64 ^ 64) + tile);
    let sum = |lane| (0..TRIPS).flat_map(|trip| rows(lane).map(move |row| row / 32 + 1 + trip)).sum::<u32>();
    assert_eq!(results, (0..LANES).map(sum).collect::<Vec<_>>(), "{name}");
    let code = instructions(name, "gfx1100", text).0;
    (count(&code, "s_barrier"), count(&code, "scratch_"))
}

#[test]
fn operands_are_read_after_barriers_instead_of_spilled() {
    assert_eq!(check("late", &kernel(2048, "%n")), (4, 0));
}

#[test]
fn reads_stay_before_a_store_that_any_lane_could_see() {
    for note in [0, 2032] {
        let (barriers, spills) = check("overwritten", &kernel(note, "%n"));
        assert!(barriers == 3 && spills > 0, "{note}: {barriers} barriers, {spills} spills");
    }
}

#[test]
fn a_barrier_that_already_guards_the_store_is_enough() {
    assert_eq!(check("guarded", &with_guard(&kernel(2048, "%n"))), (4, 0));
}

#[test]
fn reads_stay_where_waves_may_be_out_of_step() {
    let text = kernel(2048, "%by_wave");
    for (expected, text) in [(4, with_guard(&text)), (3, text)] {
        let (barriers, spills) = check("by-wave", &text);
        assert!(barriers == expected && spills > 0, "{barriers} barriers, {spills} spills");
    }
}

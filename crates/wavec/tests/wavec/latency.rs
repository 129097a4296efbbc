//! Transformations that save waits and slow instructions. Each kernel must get the host's answers, and a certain shape.

use wavec::emulator::Argument;

use crate::narrow::run;
use crate::quality::{count, instructions, outline};

const CPUS: [&str; 6] = ["gfx803", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];
const WORDS: u32 = 1024;
pub const BARRIER: &str = "fence syncscope(\"workgroup\") release
    call void @llvm.amdgcn.s.barrier()
    fence syncscope(\"workgroup\") acquire";

fn input(index: u32) -> u32 {
    (index + 1).wrapping_mul(0x9e37_79b9)
}

struct Kernel {
    text: String,
    lanes: u32,
}

impl Kernel {
    /// `body` makes the lane's result `%r` from `%in`, `%n`, its `%id` and its own word of the input, `%x`.
    fn new(lanes: u32, body: &str) -> Kernel {
        let text = format!(
            "@lds = internal addrspace(3) global [256 x i32] poison
            define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in, i32 %n) #0 {{
            entry:
                %id = call i32 @llvm.amdgcn.workitem.id.x()
                %own = getelementptr i32, ptr addrspace(1) %in, i32 %id
                %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
                %x = load i32, ptr addrspace(1) %own
                {}
                store i32 %r, ptr addrspace(1) %to
                ret void
            }}
            attributes #0 = {{ \"amdgpu-flat-work-group-size\"=\"{lanes},{lanes}\" }}
            !0 = !{{float 2.5}}",
            body.replace("BARRIER", BARRIER)
        );
        Kernel { text, lanes }
    }

    fn results(&self, cpu: &str, n: u32) -> Vec<u32> {
        let words = (0..WORDS).flat_map(|index| input(index).to_le_bytes()).collect();
        let out = Argument::Buffer(vec![0; 4 * WORDS as usize]);
        let mut arguments = [out, Argument::Buffer(words), Argument::Bytes(n.to_le_bytes().into())];
        let bytes = run(&self.text, cpu, self.lanes, &mut arguments);
        bytes.as_chunks().0.iter().take(self.lanes as usize).map(|&word| u32::from_le_bytes(word)).collect()
    }

    fn check(&self, n: u32, on_host: impl Fn(u32) -> u32) {
        let expected: Vec<u32> = (0..self.lanes).map(on_host).collect();
        CPUS.iter().for_each(|cpu| assert_eq!(self.results(cpu, n), expected, "{cpu}, n = {n}\n{}", self.text));
    }

    fn code(&self, cpu: &str) -> Vec<String> {
        instructions(&format!("latency-{:?}", std::thread::current().id()), cpu, &self.text).0
    }

    /// Loads, waits for them, barriers and branches.
    fn outline(&self) -> String {
        let kinds = [("global_load", 'L'), ("s_waitcnt vmcnt", 'w'), ("s_barrier", '|'), ("s_cbranch", 'b')];
        outline(&self.code("gfx942"), &kinds)
    }
}

/// Arithmetic that makes a kernel long enough to be allowed a longer loop, and what it does.
fn padding(from: &str) -> String {
    let step = |n| format!("%m{n} = mul i32 %p{n}, %p{n}\n%p{} = add i32 %m{n}, 1\n", n + 1);
    format!("%p0 = add i32 {from}, 0\n{}%r = add i32 %p40, 0", (0..40).map(step).collect::<String>())
}

fn padded(word: u32) -> u32 {
    (0..40).fold(word, |word, _| word.wrapping_mul(word).wrapping_add(1))
}

#[test]
fn two_trips_of_a_loop_load_together() {
    for (lane_bits, store) in [(0, ""), (3, ""), (0, "store i32 %sum, ptr addrspace(1) %to")] {
        let kernel = Kernel::new(
            64,
            &format!(
                "%extra = and i32 %id, {lane_bits}
                %trips = add i32 %n, %extra
                br label %loop
            loop:
                %i = phi i32 [0, %entry], [%next, %loop]
                %total = phi i32 [0, %entry], [%sum, %loop]
                %at = getelementptr inbounds [64 x i32], ptr addrspace(1) %own, i32 %i
                %item = load i32, ptr addrspace(1) %at
                %scaled = mul i32 %total, 3
                %sum = add i32 %scaled, %item
                {store}
                %next = add nuw nsw i32 %i, 1
                %more = icmp slt i32 %next, %trips
                br i1 %more, label %loop, label %end
            end:
                %both = add i32 %sum, %next
                {}",
                padding("%both")
            ),
        );
        assert!(kernel.outline().replace('b', "").contains("LLw"), "{:#?}", kernel.code("gfx942"));
        // The last reads the buffer to its end, so a load too many would fault.
        for n in [1, 2, 3, 4, WORDS / 64 - lane_bits] {
            kernel.check(n, |lane| {
                let trips = n + (lane & lane_bits);
                let sum = (0..trips).fold(0u32, |sum, i| sum.wrapping_mul(3).wrapping_add(input(lane + 64 * i)));
                padded(sum.wrapping_add(trips))
            });
        }
    }
}

#[test]
fn a_trip_reads_what_the_one_before_has_stored() {
    let body = format!(
        "br label %loop
    loop:
        %i = phi i32 [0, %entry], [%next, %loop]
        %next = add nuw nsw i32 %i, 1
        %at = getelementptr inbounds [64 x i32], ptr addrspace(1) %to, i32 %i
        %item = load i32, ptr addrspace(1) %at
        %sum = add i32 %item, %x
        %spread = mul i32 %next, %n
        %later = getelementptr inbounds [64 x i32], ptr addrspace(1) %to, i32 %spread
        store i32 %sum, ptr addrspace(1) %later
        %more = icmp ult i32 %spread, 9
        br i1 %more, label %loop, label %end
    end:
        {}",
        padding("%sum")
    );
    Kernel::new(64, &body).check(1, |lane| padded(input(lane).wrapping_mul(9)));
}

/// Lanes below `%n` divide, and then come to `next`. The others go to `otherwise`.
fn conditional(otherwise: &str, next: &str) -> String {
    format!(
        "%is_low = icmp ult i32 %id, %n
        br i1 %is_low, label %low, label %{otherwise}
    low:
        %quotient = udiv i32 %x, %n
        %at = getelementptr i32, ptr addrspace(1) %own, i32 {}
        br label %{next}",
        WORDS - 64
    )
}

#[test]
fn a_load_starts_before_a_conditional_that_all_its_lanes_leave() {
    let body = conditional("join", "join")
        + "
    join:
        %first = phi i32 [%quotient, %low], [%x, %entry]
        %far = getelementptr i32, ptr addrspace(1) %own, i32 100
        %second = load i32, ptr addrspace(1) %far
        %r = add i32 %first, %second";
    let kernel = Kernel::new(64, &body);
    assert!(kernel.outline().starts_with("LL"), "{}", kernel.outline());
    kernel.check(7, |lane| (input(lane) / if lane < 7 { 7 } else { 1 }).wrapping_add(input(lane + 100)));
}

#[test]
fn a_load_that_a_branch_guards_stays_behind_it() {
    let body = conditional("join", "guarded")
        + "
    guarded:
        %loaded = load i32, ptr addrspace(1) %at
        %sum = add i32 %loaded, %quotient
        br label %join
    join:
        %r = phi i32 [%sum, %guarded], [%x, %entry]";
    let on_host =
        |lane| if lane < 64 { (input(lane) / 64).wrapping_add(input(lane + WORDS - 64)) } else { input(lane) };
    Kernel::new(128, &body).check(64, on_host);
}

/// Swaps `%x` between the ends of a workgroup of `last + 1` lanes, as `%y`.
fn exchange(last: u32) -> String {
    format!(
        "%slot = getelementptr i32, ptr addrspace(3) @lds, i32 %id
        store i32 %x, ptr addrspace(3) %slot
        BARRIER
        %other = sub i32 {last}, %id
        %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %other
        %y = load i32, ptr addrspace(3) %theirs\n"
    )
}

#[test]
fn unwritten_memory_is_read_before_a_barrier_and_not_invalidated() {
    let read = "%far = getelementptr i32, ptr addrspace(1) %own, i32 256
        %z = load i32, ptr addrspace(1) %far
        %r = add i32 %y, %z";
    let kernel = Kernel::new(256, &(exchange(255) + read));
    assert!(kernel.outline().starts_with("LLw|"), "{}", kernel.outline());
    assert_eq!(count(&kernel.code("gfx1100"), "buffer_gl0_inv"), 0);
    kernel.check(0, |lane| input(255 - lane).wrapping_add(input(lane + 256)));
}

#[test]
fn written_memory_is_read_after_a_barrier_and_invalidated() {
    let body = "store i32 %x, ptr addrspace(1) %to
        BARRIER
        %other = sub i32 255, %id
        %theirs = getelementptr i32, ptr addrspace(1) %out, i32 %other
        %r = load i32, ptr addrspace(1) %theirs
        BARRIER";
    let kernel = Kernel::new(256, body);
    assert_eq!(count(&kernel.code("gfx1100"), "buffer_gl0_inv"), 2);
    kernel.check(0, |lane| input(255 - lane));
}

#[test]
fn one_wave_does_not_wait_between_its_lds_accesses() {
    let kernel = Kernel::new(32, &(exchange(31) + "%r = add i32 %y, 0"));
    let order = outline(&kernel.code("gfx942"), &[("ds_write", 'S'), ("ds_read", 'L'), ("s_waitcnt", 'w')]);
    assert!(order.contains("SL"), "{order}");
    kernel.check(0, |lane| input(31 - lane));
}

#[test]
fn a_shuffle_of_known_lanes_needs_no_address() {
    for flipped in [1, 3, 4, 8, 13, 16, 21] {
        let body = format!(
            "%low = call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
            %lane = call i32 @llvm.amdgcn.mbcnt.hi(i32 -1, i32 %low)
            %source = xor i32 %lane, {flipped}
            %address = shl i32 %source, 2
            %r = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %x)"
        );
        // The last lanes are inactive, and give zero.
        let kernel = Kernel::new(59, &body);
        CPUS.iter().for_each(|cpu| assert_eq!(count(&kernel.code(cpu), "ds_bpermute"), 0));
        kernel.check(0, |lane| if lane ^ flipped < 59 { input(lane ^ flipped) } else { 0 });
    }
}

#[test]
fn hidden_arguments_are_loaded_with_the_others() {
    let body = conditional("join", "inner")
        + "
    inner:
        %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
        %field = getelementptr i8, ptr addrspace(4) %hidden, i64 12
        %size = load i16, ptr addrspace(4) %field
        %wide = zext i16 %size to i32
        %sum = add i32 %wide, %quotient
        br label %join
    join:
        %r = phi i32 [%sum, %inner], [0, %entry]";
    let kernel = Kernel::new(64, &body);
    let order = outline(&kernel.code("gfx942"), &[("s_load", 'L'), ("s_waitcnt lgkm", 'w')]);
    assert_eq!(order.trim_start_matches('L'), "w");
    kernel.check(9, |lane| if lane < 9 { input(lane) / 9 + 64 } else { 0 });
}

#[test]
fn powers_and_exponents_take_their_short_forms() {
    let sigmoid = "%whole = mul i32 %id, -3
        %exponent = sitofp i32 %whole to float
        %power = call float @llvm.exp2(float %exponent)
        %sum = fadd float %power, 1.0
        %r = bitcast float %sum to i32";
    let kernel = Kernel::new(64, sigmoid);
    assert_eq!(count(&kernel.code("gfx942"), "v_ldexp") + count(&kernel.code("gfx942"), "v_cndmask"), 0);
    kernel.check(0, |lane| (0.125f64.powi(lane.cast_signed()) as f32 + 1.0).to_bits());

    // Zero, denormals and normal numbers.
    let exponent = "%shift = and i32 %id, 31
        %bits = lshr i32 1500000000, %shift
        %single = bitcast i32 %bits to float
        %double = fpext float %single to double
        %parts = call {double, i32} @llvm.frexp(double %double)
        %r = extractvalue {double, i32} %parts, 1";
    let kernel = Kernel::new(32, exponent);
    assert!(kernel.code("gfx1100").iter().all(|line| !line.contains("f64")));
    kernel.check(0, |lane| match f64::from(f32::from_bits(1_500_000_000 >> lane)).to_bits() >> 52 {
        0 => 0,
        biased => (biased as u32).wrapping_sub(1022),
    });
}

#[test]
fn a_loose_division_by_a_constant_is_a_product() {
    let body = "%whole = uitofp i32 %x to float
        %quotient = fdiv float %whole, 255.0, !fpmath !0
        %r = bitcast float %quotient to i32";
    let kernel = Kernel::new(64, body);
    assert_eq!(count(&kernel.code("gfx942"), "v_rcp"), 0);
    for (lane, bits) in (0..).zip(kernel.results("gfx942", 0)) {
        assert!(bits.abs_diff((input(lane) as f32 / 255.0).to_bits()) <= 2);
    }
}

#[test]
fn two_roundings_to_half_share_an_instruction() {
    let round = |name: &str, from: &str| {
        format!(
            "%{name}.number = and i32 {from}, 4095
            %{name}.bits = mul i32 %{name}.number, 2048
            %{name}.sum = or i32 %{name}.bits, u0x45800000
            %{name}.single = bitcast i32 %{name}.sum to float
            %{name}.half = fptrunc float %{name}.single to half\n"
        )
    };
    let divide = "%a = fpext half %a.half to float
        %b = fpext half %b.half to float
        %quotient = fdiv float %a, %b
        %r = bitcast float %quotient to i32";
    let kernel = Kernel::new(64, &(round("a", "%x") + &round("b", "%id") + divide));
    assert_eq!(count(&kernel.code("gfx950"), "v_cvt_pk_f16_f32"), 1);
    // From 4096 on, halves are four apart.
    let rounded = |word: u32| ((4096 + (word & 4095)) as f32 / 4.0).round_ties_even() * 4.0;
    kernel.check(0, |lane| (rounded(input(lane)) / rounded(lane)).to_bits());
}

#[test]
fn only_an_operand_that_may_be_denormal_is_scaled() {
    // Each lane has a power of four. The first 11 are denormal.
    let root = |before: &str, operand: &str, after: &str| {
        let body = format!(
            "%twice = shl i32 %id, 1
            %exponent = sub i32 %twice, 148
            %number = call float @llvm.ldexp(float 1.0, i32 %exponent)
            {before}
            %root = call float @llvm.sqrt(float {operand}), !fpmath !0
            %bits = bitcast float %root to i32
            {after}"
        );
        let kernel = Kernel::new(64, &body);
        (count(&kernel.code("gfx942"), "v_ldexp") > 1, kernel)
    };
    let number = |lane: u32| 4f64.powi(lane.cast_signed() - 74) as f32;
    for (addend, is_scaled) in [(4f32, false), (0.0, true)] {
        let sum = format!("%sum = fadd float %number, {addend:?}");
        let (scales, kernel) = root(&sum, "%sum", "%r = add i32 %bits, 0");
        assert_eq!(scales, is_scaled);
        for (lane, bits) in (0..).zip(kernel.results("gfx942", 0)) {
            assert!(bits.abs_diff((number(lane) + addend).sqrt().to_bits()) <= 1);
        }
    }
    for (limit, is_scaled) in [(f32::MIN_POSITIVE, false), (1e-42, true)] {
        let test = format!(
            "%is_small = fcmp olt float %number, {:#018x}\nbr i1 %is_small, label %join, label %large\nlarge:",
            f64::from(limit).to_bits()
        );
        let (scales, kernel) =
            root(&test, "%number", "br label %join\njoin:\n%r = phi i32 [0, %entry], [%bits, %large]");
        assert_eq!(scales, is_scaled);
        kernel.check(0, |lane| if number(lane) < limit { 0 } else { number(lane).sqrt().to_bits() });
    }
}

#[test]
fn a_read_of_lds_sinks_to_a_later_branch_but_not_past_a_write() {
    for (write, first) in [("", 'b'), ("store i32 0, ptr addrspace(3) %theirs", 'L')] {
        let body = exchange(63)
            + &format!(
                "%is_low = icmp ult i32 %id, %n
                br i1 %is_low, label %low, label %middle
            low:
                %quotient = udiv i32 %x, %n
                {write}
                br label %middle
            middle:
                %first = phi i32 [%quotient, %low], [%x, %entry]
                %is_odd = trunc i32 %first to i1
                br i1 %is_odd, label %odd, label %join
            odd:
                %remainder = urem i32 %y, %first
                br label %join
            join:
                %r = phi i32 [%remainder, %odd], [%first, %middle]"
            );
        let kernel = Kernel::new(64, &body);
        let found = outline(&kernel.code("gfx942"), &[("ds_read", 'L'), ("s_cbranch", 'b')]);
        assert!(found.starts_with(first), "{found}");
        kernel.check(40, |lane| match input(lane) / if lane < 40 { 40 } else { 1 } {
            first if first % 2 == 1 => input(63 - lane) % first,
            first => first,
        });
    }
}

#[test]
fn an_array_in_a_vector_is_not_copied_for_one_element() {
    let step = |n: u32| {
        format!(
            "%low{n} = extractelement <8 x i32> %v{n}, i32 {n}
            %high{n} = extractelement <8 x i32> %v{n}, i32 {next}
            %swaps{n} = icmp ugt i32 %low{n}, %high{n}
            br i1 %swaps{n}, label %swap{n}, label %b{next}
        swap{n}:
            store volatile i32 0, ptr addrspace(1) %to
            %half{n} = insertelement <8 x i32> %v{n}, i32 %high{n}, i32 {n}
            %both{n} = insertelement <8 x i32> %half{n}, i32 %low{n}, i32 {next}
            br label %b{next}
        b{next}:
            %v{next} = phi <8 x i32> [%both{n}, %swap{n}], [%v{n}, %b{n}]\n",
            next = n + 1
        )
    };
    let fill =
        |n| format!("%w{n} = mul i32 %x, {}\n%u{} = insertelement <8 x i32> %u{n}, i32 %w{n}, i32 {n}\n", n + 3, n + 1);
    let body = format!(
        "%u0 = bitcast <8 x i32> zeroinitializer to <8 x i32>
        {}%v0 = bitcast <8 x i32> %u8 to <8 x i32>
        br label %b0
    b0:
        {}%r = extractelement <8 x i32> %v7, i32 7",
        (0..8).map(fill).collect::<String>(),
        (0..7).map(step).collect::<String>()
    );
    let kernel = Kernel::new(64, &body);
    let code = kernel.code("gfx942");
    assert!(count(&code, "v_mov") + count(&code, "v_swap") <= 14, "{code:#?}");
    kernel.check(0, |lane| (3..11).map(|factor| input(lane).wrapping_mul(factor)).max().unwrap());
}

#[test]
fn an_unfused_multiply_add_serves_where_denormals_are_flushed() {
    let body = "%a = uitofp i32 %x to float
        %square = fmul float %a, %a
        %b = fmul float %a, 0x4200000020000000
        %difference = fsub float %square, %b
        %r = bitcast float %difference to i32";
    for (mode, mads) in [("ieee", 0), ("preserve-sign", 1)] {
        let mut kernel = Kernel::new(64, body);
        kernel.text = kernel.text.replace("#0 = {", &format!("#0 = {{ \"denormal-fp-math-f32\"=\"{mode}\""));
        assert_eq!(count(&kernel.code("gfx803"), "v_ma"), mads);
        kernel.check(0, |lane| {
            let a = input(lane) as f32;
            (a * a - a * 2f32.powi(33).next_up()).to_bits()
        });
    }
}

#[test]
fn a_short_block_that_waits_for_its_load_is_skipped() {
    let kernel = Kernel::new(
        64,
        "%wanted = icmp ult i32 %id, %n
        br i1 %wanted, label %more, label %end
    more:
        %at = getelementptr inbounds i32, ptr addrspace(1) %own, i32 64
        %item = load i32, ptr addrspace(1) %at
        %sum = add i32 %item, %x
        br label %end
    end:
        %r = phi i32 [%x, %entry], [%sum, %more]",
    );
    assert_eq!(count(&kernel.code("gfx942"), "s_cbranch_execz"), 1);
    for n in [0, 40] {
        kernel.check(n, |lane| input(lane).wrapping_add(if lane < n { input(lane + 64) } else { 0 }));
    }
}

#[test]
fn uniform_selects_share_their_comparison() {
    let kernel = Kernel::new(
        64,
        "br label %search
    search:
        %low = phi i32 [0, %entry], [%next_low, %search]
        %high = phi i32 [1000, %entry], [%next_high, %search]
        %both = add i32 %low, %high
        %middle = lshr i32 %both, 1
        %square = mul i32 %middle, %middle
        %over = icmp ugt i32 %square, %n
        %next_high = select i1 %over, i32 %middle, i32 %high
        %after = add i32 %middle, 1
        %next_low = select i1 %over, i32 %low, i32 %after
        %open = icmp slt i32 %next_low, %next_high
        br i1 %open, label %search, label %end
    end:
        %r = add i32 %next_low, %x",
    );
    assert_eq!(count(&kernel.code("gfx942"), "s_cmp"), 2, "{:#?}", kernel.code("gfx942"));
    [0, 99, 100, 54321].into_iter().for_each(|n| kernel.check(n, |lane| input(lane).wrapping_add(n.isqrt() + 1)));
}

#[test]
fn neighbours_are_told_apart_through_a_truncated_index() {
    let kernel = Kernel::new(
        64,
        "%spread = shl i32 %id, 1
        %wide = zext i32 %spread to i64
        %shift = sext i32 %n to i64
        %index = add i64 %wide, %shift
        %next = add i64 %index, 1
        %i = trunc i64 %index to i32
        %j = trunc i64 %next to i32
        %middle = getelementptr i32, ptr addrspace(3) @lds, i32 8
        %left = getelementptr i32, ptr addrspace(3) %middle, i32 %i
        %right = getelementptr i32, ptr addrspace(3) %middle, i32 %j
        store i32 %x, ptr addrspace(3) %right
        store i32 %id, ptr addrspace(3) %left
        %kept = load i32, ptr addrspace(3) %right
        BARRIER
        %seen = load i32, ptr addrspace(3) %right
        %r = add i32 %kept, %seen",
    );
    assert_eq!(count(&kernel.code("gfx942"), "ds_read"), 1);
    [0, 5, u32::MAX].into_iter().for_each(|n| kernel.check(n, |lane| input(lane).wrapping_mul(2)));
}

#[test]
fn lds_loads_pair_across_a_store_to_other_bytes() {
    for (stored, pairs) in [(0, 1), (128, 0)] {
        let kernel = Kernel::new(
            64,
            &format!(
                "%low = getelementptr i32, ptr addrspace(3) @lds, i32 %id
                %high = getelementptr i32, ptr addrspace(3) %low, i32 128
                store i32 %x, ptr addrspace(3) %low
                store i32 %id, ptr addrspace(3) %high
                BARRIER
                %a = load i32, ptr addrspace(3) %low
                %between = getelementptr i32, ptr addrspace(3) %low, i32 {stored}
                store i32 %n, ptr addrspace(3) %between
                %b = load i32, ptr addrspace(3) %high
                %r = add i32 %a, %b"
            ),
        );
        ["gfx600", "gfx942"].iter().for_each(|cpu| assert_eq!(count(&kernel.code(cpu), "ds_read2"), pairs, "{cpu}"));
        kernel.check(77, |lane| input(lane).wrapping_add(if stored == 0 { lane } else { 77 }));
    }
}

#[test]
fn a_loop_that_tests_last_is_not_rotated() {
    let kernel = Kernel::new(
        64,
        "br label %loop
    loop:
        %i = phi i32 [0, %entry], [%next, %back]
        %total = phi i32 [0, %entry], [%r, %back]
        %at = getelementptr i32, ptr addrspace(1) %in, i32 %total
        %low = getelementptr i32, ptr addrspace(1) %at, i32 %id
        %item = load i32, ptr addrspace(1) %low
        %r = and i32 %item, 255
        %next = add i32 %i, 1
        %more = icmp ult i32 %next, %n
        br i1 %more, label %back, label %end
    back:
        br label %loop
    end:",
    );
    assert_eq!(count(&kernel.code("gfx942"), "global_load"), 1);
    kernel.check(3, |lane| (0..3).fold(0, |at, _| input(at + lane) & 255));
}

#[test]
fn far_pairs_of_lds_words_share_their_base() {
    // Two words at each of these, which only an instruction with two addresses reads at once.
    let starts = [255, 301, 401, 511];
    let read = |(n, start): (usize, &u32)| {
        format!(
            "%at{n} = getelementptr inbounds nuw i32, ptr addrspace(3) %row, i32 {start}
            %both{n} = load <2 x i32>, ptr addrspace(3) %at{n}, align 4
            %s{} = add <2 x i32> %s{n}, %both{n}\n",
            n + 1
        )
    };
    let fill = |n| {
        format!(
            "%i{n} = add i32 %id, {}
            %to{n} = getelementptr i32, ptr addrspace(3) @lds, i32 %i{n}
            store i32 %i{n}, ptr addrspace(3) %to{n}\n",
            n * 64
        )
    };
    let mut kernel = Kernel::new(
        64,
        &format!(
            "{}BARRIER
            %row = getelementptr inbounds nuw i32, ptr addrspace(3) @lds, i32 %id
            %s0 = add <2 x i32> zeroinitializer, zeroinitializer
            {}%low = extractelement <2 x i32> %s4, i32 0
            %high = extractelement <2 x i32> %s4, i32 1
            %r = mul i32 %low, %high",
            (0..9).map(fill).collect::<String>(),
            starts.iter().enumerate().map(read).collect::<String>()
        ),
    );
    kernel.text = kernel.text.replace("[256 x i32]", "[576 x i32]");
    let code = kernel.code("gfx942");
    assert!(code.iter().any(|line| line.starts_with("ds_read2_b32") && line.contains("offset0:145")), "{code:#?}");
    let sum = |from: u32| starts.iter().map(|start| start + from).sum::<u32>();
    kernel.check(0, |lane| sum(lane) * sum(lane + 1));
}

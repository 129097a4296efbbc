use wavec_base::Random;
use wavec_interp::{Approximation, Argument, Launch, Options, call, run};
use wavec_ir::{Element, Function, Intrinsic, Matrix, MatrixFamily, Op, Value};

fn function(text: &str) -> Function {
    wavec_llvm::read(text.as_bytes()).unwrap().functions.values().next().unwrap().clone()
}

/// The first result of a function for each row.
fn results<const N: usize>(function: &Function, rows: &[[u128; N]], options: &Options) -> Vec<u128> {
    let rows: Vec<&[u128]> = rows.iter().map(|row| &row[..]).collect();
    call(function, &rows, options).unwrap().iter().map(|row| row[0]).collect()
}

/// Checks `%r = {inst}` on `%a` and `%b`, where `T` is the operand type and `R` the result's.
fn check(ty: &str, result: &str, inst: &str, rows: &[[u128; 2]], expected: impl Fn(u128, u128) -> Option<u128>) {
    let text = format!("define R @f(T %a, T %b) {{ %r = {inst}  ret R %r }}").replace('T', ty).replace('R', result);
    for (&[a, b], got) in rows.iter().zip(results(&function(&text), rows, &Options::default())) {
        assert!(expected(a, b).is_none_or(|it| it == got), "{inst} on {ty} {a:#x}, {b:#x} gives {got:#x}");
    }
}

/// Numbers of every length and both signs, with long runs of equal bits.
fn pairs(bits: u32) -> Vec<[u128; 2]> {
    let mut random = Random::new(bits.into());
    let mut number = || {
        let number = (u128::from(random.bits()) << 64 | u128::from(random.bits())) >> (128 - bits);
        let number = (number >> random.below(bits as usize)) << (random.below(2) * random.below(bits as usize));
        (if random.one_in(2) { !number } else { number }) & u128::MAX >> (128 - bits)
    };
    (0..1000).map(|_| [number(), number()]).collect()
}

macro_rules! integers_agree_with_rust {
    ($($name:ident $u:ty, $i:ty;)*) => {$(
        #[test]
        fn $name() {
            const BITS: u32 = <$u>::BITS;
            let (ty, rows) = (format!("i{BITS}"), pairs(BITS));
            let operations: &[(&str, fn($u, $u) -> Option<$u>)] = &[
                ("sub T %a, %b", |a, b| Some(a.wrapping_sub(b))),
                ("mul T %a, %b", |a, b| Some(a.wrapping_mul(b))),
                ("udiv T %a, %b", |a, b| a.checked_div(b)),
                ("sdiv T %a, %b", |a, b| (a as $i).checked_div(b as $i).map(|it| it as $u)),
                ("srem T %a, %b", |a, b| (a as $i).checked_rem(b as $i).map(|it| it as $u)),
                ("ashr T %a, %b", |a, b| (b < BITS as $u).then(|| (a as $i >> b) as $u)),
                ("call T @llvm.fshl(T %a, T %a, T %b)", |a, b| Some(a.rotate_left(b as u32))),
                ("call T @llvm.fshr(T %a, T %a, T %b)", |a, b| Some(a.rotate_right(b as u32))),
                ("call T @llvm.smin(T %a, T %b)", |a, b| Some((a as $i).min(b as $i) as $u)),
                ("call T @llvm.sadd.sat(T %a, T %b)", |a, b| Some((a as $i).saturating_add(b as $i) as $u)),
                ("call T @llvm.usub.sat(T %a, T %b)", |a, b| Some(a.saturating_sub(b))),
                ("call T @llvm.abs(T %a, i1 false)", |a, _| Some((a as $i).unsigned_abs())),
                ("call T @llvm.ctlz(T %a, i1 false)", |a, _| Some(a.leading_zeros() as $u)),
                ("call T @llvm.cttz(T %a, i1 false)", |a, _| Some(a.trailing_zeros() as $u)),
                ("call T @llvm.bitreverse(T %a)", |a, _| Some(a.reverse_bits())),
                ("call T @llvm.scmp(T %a, T %b)", |a, b| Some((a as $i).cmp(&(b as $i)) as $u)),
            ];
            for (inst, expected) in operations {
                check(&ty, &ty, inst, &rows, |a, b| expected(a as $u, b as $u).map(u128::from));
            }
            let text = "define i1 @f(T %a, T %b) { %p = call { T, i1 } @llvm.smul.with.overflow(T %a, T %b)
                %r = extractvalue { T, i1 } %p, 1  ret i1 %r }".replace('T', &ty);
            for (&[a, b], got) in rows.iter().zip(results(&function(&text), &rows, &Options::default())) {
                assert_eq!(got == 1, (a as $i).checked_mul(b as $i).is_none());
            }
            check(&ty, "float", "sitofp T %a to R", &rows, |a, _| Some((a as $i as f32).to_bits().into()));
            check(&ty, "double", "uitofp T %a to R", &rows, |a, _| Some((a as $u as f64).to_bits().into()));
            let saturated = |a, _| Some((f32::from_bits(a as u32) as $i as $u).into());
            check("float", &ty, "call R @llvm.fptosi.sat(T %a)", &pairs(32), saturated);
        }
    )*};
}

integers_agree_with_rust! {
    bytes_agree_with_rust u8, i8;
    longs_agree_with_rust u64, i64;
    wide_integers_agree_with_rust u128, i128;
}

fn single(bits: u128) -> f32 {
    f32::from_bits(bits as u32)
}

fn single_bits(value: f32) -> Option<u128> {
    Some(if value.is_nan() { 0x7fc0_0000 } else { value.to_bits().into() })
}

#[test]
fn floats_agree_with_the_host() {
    let rows = pairs(32);
    let float = |inst, expected: fn(f32, f32) -> f32| {
        check("float", "float", inst, &rows, |a, b| single_bits(expected(single(a), single(b))));
    };
    float("fadd T %a, %b", |a, b| a + b);
    float("fmul T %a, %b", |a, b| a * b);
    float("fdiv T %a, %b", |a, b| a / b);
    float("call T @llvm.fma(T %a, T 0x3FF0000020000000, T %b)", |a, b| a.mul_add(1.0 + f32::EPSILON, b));
    float("call T @llvm.sqrt(T %a)", |a, _| a.sqrt());
    float("call T @llvm.ldexp(T %a, i32 -100)", |a, _| a * 2f32.powi(-100));
    check("double", "float", "fptrunc T %a to R", &pairs(64), |a, _| single_bits(f64::from_bits(a as u64) as f32));
}

#[test]
fn narrow_floats_round_once_and_flush_on_request() {
    // Just above the midpoint of two floats: rounding the sum to a double first would lose the excess.
    let fused = function(
        "define float @f(float %a, float %b, float %c) { %r = call float @llvm.fma(float %a, float %b, float %c)  ret float %r }",
    );
    assert_eq!(results(&fused, &[[0x3f80_0800, 0x3f80_0800, 0x0d00_0000]], &Options::default()), [0x3f80_1001]);
    let rows =
        [[0x477f_efff, 0x7bff], [0x477f_f000, 0x7c00], [0x3300_0000, 0], [0x3300_0001, 1], [0xb87f_e000, 0x8400]];
    check("float", "half", "fptrunc T %a to R", &rows, |_, expected| Some(expected));
    check("float", "bfloat", "fptrunc T %a to R", &[[0x3f80_8000, 0x3f80], [0x3f81_8000, 0x3f82]], |_, it| Some(it));
    let halve = |mode| {
        let text = format!(
            "define float @f(float %a) \"denormal-fp-math-f32\"=\"{mode}\" {{ %r = fmul float %a, 0.5  ret float %r }}"
        );
        results(&function(&text), &[[0x8080_0000], [4]], &Options::default())
    };
    assert_eq!(halve("ieee"), [0x8040_0000, 2]);
    assert_eq!(halve("preserve-sign,ieee"), [0x8000_0000, 0]);
    assert_eq!(halve("ieee,preserve-sign"), [0x8040_0000, 0]);
}

#[test]
fn the_documented_division_sequence_rounds_correctly() {
    let divide = function(
        "define double @f(double %x, double %y) {
           %ds = call { double, i1 } @llvm.amdgcn.div.scale(double %x, double %y, i1 false)
           %ns = call { double, i1 } @llvm.amdgcn.div.scale(double %x, double %y, i1 true)
           %d = extractvalue { double, i1 } %ds, 0
           %n = extractvalue { double, i1 } %ns, 0
           %scaled = extractvalue { double, i1 } %ns, 1
           %minus = fneg double %d
           %r0 = call double @llvm.amdgcn.rcp(double %d)
           %e0 = call double @llvm.fma(double %minus, double %r0, double 1.0)
           %r1 = call double @llvm.fma(double %r0, double %e0, double %r0)
           %e1 = call double @llvm.fma(double %minus, double %r1, double 1.0)
           %r2 = call double @llvm.fma(double %r1, double %e1, double %r1)
           %q = fmul double %n, %r2
           %rest = call double @llvm.fma(double %minus, double %q, double %n)
           %near = call double @llvm.amdgcn.div.fmas(double %rest, double %r2, double %q, i1 %scaled)
           %r = call double @llvm.amdgcn.div.fixup(double %near, double %y, double %x)
           ret double %r }",
    );
    let mut random = Random::new(1);
    let rows: Vec<[u128; 2]> = (0..20_000).map(|_| [(); 2].map(|()| random.bits().into())).collect();
    for approximation in Approximation::ALL {
        for (row, got) in rows.iter().zip(results(&divide, &rows, &Options { approximation, ..Options::default() })) {
            let [x, y, got] = [row[0], row[1], got].map(|bits| f64::from_bits(bits as u64));
            assert!(got == x / y || got.is_nan() && (x / y).is_nan(), "{x:e} / {y:e} gives {got:e}");
        }
    }
}

#[test]
fn approximations_err_as_asked() {
    let rcp = function("define float @f(float %a) { %r = call float @llvm.amdgcn.rcp(float %a)  ret float %r }");
    let rows = [3.0f32, 2.0, 1e-40].map(|value| [value.to_bits().into()]);
    let with = |approximation| results(&rcp, &rows, &Options { approximation, ..Options::default() });
    assert_eq!(with(Approximation::AwayFromZero), [0x3eaa_aaab, 0x3f00_0000, 0x7f80_0000]);
    assert_eq!(with(Approximation::TowardZero), [0x3eaa_aaaa, 0x3f00_0000, 0x7f80_0000]);
    let segment = "call T @llvm.amdgcn.trig.preop(T %a, i32 0)";
    check("double", "double", segment, &[[0, 0x3fe4_5f30_6dc9_c882]], |_, two_over_pi| Some(two_over_pi));
}

#[test]
fn packed_numbers_and_minifloats_have_their_documented_values() {
    let word = |inst, rows: &[[u128; 2]]| check("i32", "i32", inst, rows, |_, expected| Some(expected));
    word("call T @llvm.amdgcn.sdot4(T %a, T u0xff020304, T 100, i1 false)", &[[0x0501_ff01, 98]]);
    word("call T @llvm.amdgcn.udot8(T %a, T -1, T -20, i1 true)", &[[0x10, 0xffff_fffb], [0x11, 0xffff_ffff]]);
    word("call T @llvm.amdgcn.msad.u8(T %a, T u0x00100005, T 1)", &[[0xff20_ff01, 21]]);
    word("call T @llvm.amdgcn.bitop3(T %a, T u0xcc, T u0xaa, T u0x2e)", &[[0xf0, 0x2e]]);
    // 240 is the largest FNUZ value, and 448 the largest of OCP's.
    let rows = [1.0f32, -0.0, 247.0, 248.0, 464.0, 465.0, 0.001].map(|value| [value.to_bits().into()]);
    let pack = function(
        "define i32 @f(float %a) { %r = call i32 @llvm.amdgcn.cvt.pk.fp8.f32(float %a, float 0.0, i32 7, i1 false)  ret i32 %r }",
    );
    let with = |ocp_fp8| results(&pack, &rows, &Options { ocp_fp8, ..Options::default() });
    assert_eq!(with(false), [0x40, 0, 0x7f, 0x80, 0x80, 0x80, 1]);
    assert_eq!(with(true), [0x38, 0x80, 0x77, 0x78, 0x7e, 0x7f, 1]);
    let unpack = "call R @llvm.amdgcn.cvt.scalef32.pk.f16.fp4(T %a, float 4.0, T 1)";
    check("i32", "<2 x half>", unpack, &[[0xf100, 0xce00_4000]], |_, expected| Some(expected));
}

#[test]
fn lanes_exchange_values() {
    let rows: Vec<[u128; 2]> = (0..64).map(|lane| [lane, 99]).collect();
    let moves = |inst, expected: fn(u128) -> u128| check("i32", "i32", inst, &rows, |lane, _| Some(expected(lane)));
    moves("call T @llvm.amdgcn.update.dpp(T %b, T %a, T 274, T 15, T 15, i1 false)", |it| {
        if it % 16 < 2 { 99 } else { it - 2 }
    });
    moves("call T @llvm.amdgcn.update.dpp(T %b, T %a, T 257, T 1, T 15, i1 true)", |it| {
        if it > 15 { 99 } else { (it + 1) % 16 }
    });
    moves("call T @llvm.amdgcn.update.dpp(T %b, T %a, T 27, T 15, T 15, i1 true)", |it| it ^ 3);
    moves("call T @llvm.amdgcn.permlanex16(T %b, T %a, T 1985229328, T -19088744, i1 false, i1 false)", |it| it ^ 16);
    moves("call T @llvm.amdgcn.ds.swizzle(T %a, T 8223)", |it| it ^ 8);
    moves("call T @llvm.amdgcn.ds.bpermute(T %b, T %a)", |_| 24);
    moves("call T @llvm.amdgcn.writelane(T %b, T 5, T %a)", |it| if it == 5 { 99 } else { it });
    moves("call T @llvm.amdgcn.mbcnt.hi(T -1, T %b)", |it| 99 + it.saturating_sub(32));
}

/// With A and B all ones and each entry of C different, every entry must grow by the number of terms.
#[test]
fn every_matrix_operation_visits_each_entry_once() {
    let one = |element| match element {
        Element::F64 => ("double", "1.0", 64),
        Element::F32 | Element::Xf32 => ("float", "1.0", 32),
        Element::F16 => ("half", "1.0", 16),
        Element::Bf16 => ("bfloat", "1.0", 16),
        Element::Fp8 | Element::Mixed => ("i8", "56", 8),
        Element::Bf8 => ("i8", "60", 8),
        Element::I32 => ("i32", "1", 32),
        Element::I8 => ("i8", "1", 8),
        Element::I4 => ("i4", "1", 4),
    };
    for matrix in Matrix::ALL {
        let [m, k, blocks] = [matrix.m, matrix.k, matrix.blocks].map(u32::from);
        let is_mfma = matches!(matrix.family, MatrixFamily::Mfma | MatrixFamily::ScaledMfma | MatrixFamily::SparseMfma);
        let stored = if matrix.family.is_sparse() { k / 2 } else { k };
        for wave_size in [32, 64].into_iter().filter(|&size| size == 64 || !is_mfma) {
            let [a, b] = [(one(matrix.a), stored), (one(matrix.b), k)].map(|((ty, one, bits), k)| {
                format!("<{} x {ty}> splat ({ty} {one})", (m * k * blocks / wave_size).max(32 / bits))
            });
            let (count, element) = (m * m * blocks / wave_size, one(matrix.accumulator).0);
            let (ty, dot) = (format!("<{count} x {element}>"), if element == "i32" { "" } else { ".0" });
            let entries = |base| {
                let entries: Vec<String> = (0..count).map(|it| format!("{element} {}{dot}", base + it)).collect();
                format!("<{}>", entries.join(", "))
            };
            let c = format!("{ty} {}", entries(0));
            let args = match matrix.family {
                MatrixFamily::Mfma => format!("{a}, {b}, {c}{}", ", i32 0".repeat(3)),
                MatrixFamily::ScaledMfma => format!("{a}, {b}, {c}, i32 0, i32 0, i32 0, i32 126, i32 1, i32 32768"),
                MatrixFamily::Wmma => format!("{a}, {b}, {c}"),
                MatrixFamily::WmmaHalf => format!("{a}, {b}, {c}, i1 false"),
                MatrixFamily::WmmaInt => format!("i1 true, {a}, i1 true, {b}, {c}, i1 false"),
                MatrixFamily::SparseMfma => format!("{a}, {b}, {c}, i32 u0x9d8c9d8c, i32 0, i32 1"),
                MatrixFamily::SparseWmma => format!("{a}, {b}, {c}, i32 u0x9d8c9d8c"),
                MatrixFamily::SparseWmmaInt => format!("i1 true, {a}, i1 true, {b}, {c}, i32 u0x9d8c9d8c, i1 false"),
            };
            let (compare, name, expected) =
                (if dot.is_empty() { "icmp eq" } else { "fcmp oeq" }, matrix.name, entries(stored));
            let text = format!(
                "define i1 @f() {{ %d = call {ty} @llvm.amdgcn.{name}({args})  %same = {compare} {ty} %d, {expected}
                   %all = call i1 @llvm.vector.reduce.and(<{count} x i1> %same)  ret i1 %all }}"
            );
            let options = Options { wave_size, ocp_fp8: true, ..Options::default() };
            match call(&function(&text), &vec![&[][..]; wave_size as usize], &options) {
                Ok(lanes) => assert!(lanes.iter().all(|lane| lane[0] == 1), "{name} in wave{wave_size}"),
                Err(error) => assert!(error.message.contains("no layout for this sparse matrix"), "{error}"),
            }
        }
    }
}

/// Lane `n` leaves after `n` trips. Odd lanes take an early back edge, and must still wait for the others.
const LOOP: &str = "define i64 @f(i32 %n) {
    entry: br label %head
    head: %i = phi i32 [0, %entry], [%next, %body], [%next, %even]
      %before = phi i64 [0, %entry], [%here, %body], [%here, %even]
      %here = call i64 @llvm.amdgcn.ballot(i1 true)
      %next = add i32 %i, 1
      %done = icmp eq i32 %i, %n
      br i1 %done, label %exit, label %body
    body: %odd = trunc i32 %n to i1
      br i1 %odd, label %head, label %even
    even: br label %head
    exit: %all = call i64 @llvm.amdgcn.ballot(i1 true)
      %high = shl i64 %all, 8
      %r = or i64 %high, %before
      ret i64 %r }";

#[test]
fn lanes_run_iterations_together_and_reconverge() {
    assert_eq!(results(&function(LOOP), &[[0], [1], [2], [3]], &Options::default()), [0xf00, 0xf0f, 0xf0e, 0xf0c]);
}

#[test]
fn a_false_claim_of_uniformity_is_found() {
    let function = function(LOOP);
    let claim = |op: Op| {
        let is_uniform = |_, value: Value| function[value].op == op;
        call(&function, &[&[0], &[2]], &Options { is_uniform: Some(&is_uniform), ..Options::default() })
    };
    assert!(claim(Op::Phi).is_ok() && claim(Op::Add).is_ok());
    assert!(claim(Op::Or).unwrap_err().message.contains("differs between lanes 0 and 1"));
}

/// Runs 128 work-items over a buffer of as many words, each holding its index.
fn launch(body: &str, rest: &str) -> Result<Vec<u32>, String> {
    let text = format!(
        "define amdgpu_kernel void @k(ptr addrspace(1) %out) {{
           %id = call i32 @llvm.amdgcn.workitem.id.x()
           %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
           {body}
           ret void }} {rest}"
    );
    let module = wavec_llvm::read(text.as_bytes()).unwrap();
    let mut arguments = [Argument::Buffer((0..128u32).flat_map(u32::to_le_bytes).collect())];
    let launch = Launch { step_limit: 100_000, ..Launch::new("k", [1; 3], [128, 1, 1]) };
    run(&module, &launch, &mut arguments, &Options::default()).map_err(|error| error.message)?;
    let [Argument::Buffer(bytes)] = arguments else { unreachable!() };
    Ok(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())
}

#[test]
fn waves_meet_at_a_barrier_inside_a_call() {
    let body = "%copy = alloca i32, addrspace(5)
        store i32 %id, ptr addrspace(5) %copy
        %other = call i32 @swap(ptr addrspace(5) byval(i32) %copy)
        %kept = load i32, ptr addrspace(5) %copy
        %r = sub i32 %other, %kept
        store i32 %r, ptr addrspace(1) %own";
    let rest = "@lds = addrspace(3) global [128 x i32] poison
        define i32 @swap(ptr addrspace(5) byval(i32) %p) {
          %id = load i32, ptr addrspace(5) %p
          store i32 0, ptr addrspace(5) %p
          %mine = getelementptr i32, ptr addrspacecast (ptr addrspace(3) @lds to ptr), i32 %id
          store i32 %id, ptr %mine
          call void @llvm.amdgcn.s.barrier()
          %index = xor i32 %id, 64
          %theirs = getelementptr i32, ptr addrspace(3) @lds, i32 %index
          %r = load i32, ptr addrspace(3) %theirs
          ret i32 %r }";
    assert_eq!(launch(body, rest).unwrap(), [[64; 64], [-64i32 as u32; 64]].concat());
}

#[test]
fn variadic_arguments_are_packed_by_the_word() {
    let body = "%record = alloca [3 x i16], addrspace(5)
        store [3 x i16] [i16 1, i16 2, i16 300], ptr addrspace(5) %record
        %wide = zext i32 %id to i64
        %r = call i32 (i32, ...) @sum(i32 4000, ptr addrspace(5) byval([3 x i16]) align 2 %record, i8 20, i64 %wide)
        store i32 %r, ptr addrspace(1) %own";
    let rest = "define i32 @sum(i32 %first, ...) {
          %list = alloca ptr, addrspace(5)
          call void @llvm.va_start.p5(ptr addrspace(5) %list)
          %at = load ptr, ptr addrspace(5) %list
          %all = load <{ i32, i16, i16, i8, [3 x i8], i32 }>, ptr %at, align 4
          %a = extractvalue <{ i32, i16, i16, i8, [3 x i8], i32 }> %all, 1
          %b = extractvalue <{ i32, i16, i16, i8, [3 x i8], i32 }> %all, 3
          %c = extractvalue <{ i32, i16, i16, i8, [3 x i8], i32 }> %all, 5
          %x = zext i16 %a to i32  %y = zext i8 %b to i32
          %s = add i32 %x, %y  %t = add i32 %s, %c  %r = add i32 %t, %first
          call void @llvm.va_end.p5(ptr addrspace(5) %list)
          ret i32 %r }";
    assert_eq!(launch(body, rest).unwrap(), Vec::from_iter(4320..4448));
}

#[test]
fn a_restored_stack_is_used_again() {
    let body = "%top = call ptr addrspace(5) @llvm.stacksave.p5()
        %first = alloca i32, i32 %id, addrspace(5)
        call void @llvm.stackrestore.p5(ptr addrspace(5) %top)
        %second = alloca i32, i32 %id, addrspace(5)
        %same = icmp eq ptr addrspace(5) %first, %second
        %r = zext i1 %same to i32
        store i32 %r, ptr addrspace(1) %own";
    assert_eq!(launch(body, "").unwrap(), [1; 128]);
}

#[test]
fn buffers_are_range_checked_by_the_word() {
    let body =
        "%rsrc = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc(ptr addrspace(1) %out, i16 0, i64 12, i32 0)
        %at = shl i32 %id, 3
        %pair = call <2 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %rsrc, i32 %at, i32 400, i32 0)
        call void @llvm.amdgcn.raw.ptr.buffer.store(<2 x i32> %pair, ptr addrspace(8) %rsrc, i32 %at, i32 0, i32 0)
        %second = extractelement <2 x i32> %pair, i32 1
        %far = getelementptr i32, ptr addrspace(1) %out, i32 5
        %old = atomicrmw add ptr addrspace(1) %far, i32 %second monotonic";
    assert_eq!(launch(body, "").unwrap()[..6], [100, 101, 102, 3, 4, 5 + 101]);
}

#[test]
fn faults_are_reported() {
    let faults = [
        (
            "%p = getelementptr i8, ptr addrspace(1) %own, i32 4  store i32 0, ptr addrspace(1) %p",
            "lane 63: a write of 4",
        ),
        ("%v = load i32, ptr addrspace(1) %own, align 8", "lane 1: the address"),
        ("store i8 0, ptr addrspace(3) null", "outside the 0 bytes of LDS"),
        ("br label %again  again: br label %again  end:", "limit of 100000 steps"),
        ("call void @llvm.trap()", "traps"),
        ("call void @deep()", "calls nest"),
        ("call void null()", "no function is at 0x0"),
    ];
    for (body, cause) in faults {
        let error = launch(body, "define void @deep() { call void @deep()  ret void }").unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

/// So that a new row in the table of intrinsics cannot be forgotten here.
#[test]
fn every_intrinsic_is_known() {
    use wavec_ir::{AddressSpace, Builder, Terminator, Type};
    fn ty(word: &str) -> Type {
        let word = word.trim_start_matches(['#', '!']);
        match (word, word.split_at(1)) {
            ("I" | "J" | "T" | "W", _) => Type::I32,
            ("f32" | "F", _) => Type::F32,
            ("f64", _) => Type::F64,
            ("f16", _) => Type::F16,
            ("bf16", _) => Type::BF16,
            (_, ("i", bits)) => Type::int(bits.parse().unwrap()),
            (_, ("v", rest)) => {
                let (lanes, element) = rest.split_at(rest.find(char::is_alphabetic).unwrap());
                ty(element).with_lanes(lanes.parse().unwrap())
            }
            (_, (_, space)) => Type::pointer(AddressSpace::from_number(space.parse().unwrap_or(3)).unwrap()),
        }
    }
    for &intrinsic in Intrinsic::ALL {
        let mut function = Function::default();
        let (entry, (results, operands)) = (function.add_block(), intrinsic.signature().split_once(':').unwrap());
        let args: Vec<Value> = operands.split_whitespace().map(|word| function.constant(ty(word), 0)).collect();
        let mut builder = Builder::new(&mut function, entry);
        builder.intrinsic(intrinsic, results.split_whitespace().next().map_or(Type::VOID, ty), &args);
        builder.terminate(Terminator::Return(Default::default()));
        if let Err(error) = call(&function, &[&[]], &Options::default()) {
            let expected =
                ["traps", "the interpreter has no", "needs all 64 lanes", "does not reduce", "outside the 0 bytes"];
            assert!(expected.iter().any(|cause| error.message.contains(cause)), "{error}");
        }
    }
}

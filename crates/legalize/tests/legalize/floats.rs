use crate::harness::{Column, FLUSH, bits_of, check, legalized, operands, read, target};

const SCALARS: [&str; 4] = ["half", "bfloat", "float", "double"];
const TYPES: [&str; 7] = ["half", "bfloat", "float", "double", "<3 x half>", "<3 x bfloat>", "<3 x float>"];
const ROWS: usize = 1024;

fn call(ty: &str, name: &str, count: usize) -> String {
    let args = ["a", "b", "c"].map(|arg| format!("{ty} %{arg}"));
    format!("%r = call {ty} @llvm.{name}({})", args[..count].join(", "))
}

#[test]
fn roundings_keep_the_sign_of_zero() {
    for ty in SCALARS {
        let columns = operands(ty, 1, ROWS);
        for name in ["ceil", "floor", "trunc", "rint", "round"] {
            check(ty, call(ty, name, 1), &columns).run();
        }
    }
    let edges =
        [-0.5, -0.0, 0.5, -1.5, 2.5, 0.499_999_999_999_999_94, 4_503_599_627_370_495.5, -4_503_599_627_370_497.0];
    for name in ["ceil", "floor", "trunc", "rint", "round"] {
        check("double", call("double", name, 1), &[Column::of("double", edges.map(f64::to_bits))]).run();
        check("<2 x double>", call("<2 x double>", name, 1), &operands("<2 x double>", 1, 128)).run();
    }
}

#[test]
fn arithmetic_and_signs() {
    for ty in TYPES {
        let columns = operands(ty, 3, ROWS);
        for op in ["fadd", "fsub", "fmul"] {
            check(ty, format!("%r = {op} {ty} %a, %b"), &columns).run();
        }
        check(ty, format!("%r = fneg {ty} %a"), &columns).run();
        for (name, count) in
            [("fabs", 1), ("canonicalize", 1), ("copysign", 2), ("fma", 3), ("minimum", 2), ("maximum", 2)]
        {
            check(ty, call(ty, name, count), &columns).run();
        }
        for name in ["minimumnum", "maximumnum"] {
            check(ty, call(ty, name, 2), &columns).run();
        }
    }
}

#[test]
fn a_tiny_addend_breaks_the_tie_of_a_narrow_fma() {
    // (1 + 2^-k) * 1.5 lies half-way between two neighbours.
    for (ty, a, b, tiny) in [("half", 0x6c01, 0x3e00, 0x0001), ("bfloat", 0x3f81, 0x3fc0, 0x0080)] {
        let columns =
            [Column::of(ty, [a, a, a + 2, a + 2]), Column::of(ty, [b]), Column::of(ty, [tiny, tiny | 0x8000])];
        check(ty, call(ty, "fma", 3), &columns).run();
    }
}

#[test]
fn comparisons_and_classes() {
    for ty in ["half", "bfloat"] {
        for predicate in ["oeq", "olt", "uge", "uno"] {
            check("i1", format!("%r = fcmp {predicate} {ty} %a, %b"), &operands(ty, 2, ROWS)).run();
        }
        for mask in [0x155, 0x266, 0x078, 0x380] {
            check("i1", format!("%r = call i1 @llvm.is.fpclass({ty} %a, i32 {mask})"), &operands(ty, 1, 0)).run();
        }
    }
}

#[test]
fn exponents() {
    for ty in SCALARS {
        for exponent in ["i8", "i32", "i64"] {
            let columns = [Column::random(ty, ROWS, 1), Column::random(exponent, ROWS, 2)];
            check(ty, format!("%r = call {ty} @llvm.ldexp({ty} %a, {exponent} %b)"), &columns).run();
        }
        let split = format!("%p = call {{{ty}, i32}} @llvm.frexp({ty} %a)\n%f = extractvalue {{{ty}, i32}} %p, 0\n");
        let join = format!("%e = extractvalue {{{ty}, i32}} %p, 1\n%r = call {ty} @llvm.ldexp({ty} %f, i32 %e)");
        check(ty, format!("{split}%r = freeze {ty} %f"), &operands(ty, 1, ROWS)).run();
        check(ty, split + &join, &[Column::random(ty, ROWS, 3)]).run();
    }
}

#[test]
fn conversions_between_floats() {
    for from in SCALARS {
        for to in SCALARS.into_iter().filter(|to| bits_of(to) != bits_of(from)) {
            let op = if bits_of(to) < bits_of(from) { "fptrunc" } else { "fpext" };
            check(to, format!("%r = {op} {from} %a to {to}"), &operands(from, 1, 4 * ROWS)).run();
        }
    }
    check("<3 x bfloat>", "%r = fptrunc <3 x float> %a to <3 x bfloat>", &operands("<3 x float>", 1, ROWS)).run();
}

#[test]
fn conversions_with_integers() {
    for integer in ["i1", "i8", "i24", "i32", "i33", "i64", "i128", "i200"] {
        for ty in SCALARS {
            let (integers, floats) = (operands(integer, 1, ROWS), [Column::random(ty, ROWS, 1)]);
            for sign in ["s", "u"] {
                check(ty, format!("%r = {sign}itofp {integer} %a to {ty}"), &integers).run();
                let saturated = format!("call {integer} @llvm.fpto{sign}i.sat({ty} %a)");
                check(integer, format!("%r = {saturated}"), &floats).run();
                // Within the range, the two conversions agree.
                let body = format!(
                    "%whole = {saturated}
                     %back = {sign}itofp {integer} %whole to {ty}
                     %truncated = call {ty} @llvm.trunc({ty} %a)
                     %same = fcmp oeq {ty} %back, %truncated
                     %next = add {integer} %whole, 1
                     %below_limit = icmp {sign}gt {integer} %next, %whole
                     %above = sub {integer} %whole, 1
                     %above_limit = icmp slt {integer} %above, %whole
                     %inside = and i1 %below_limit, %above_limit
                     %fits = and i1 %same, %inside
                     %safe = select i1 %fits, {ty} %a, {ty} 0.0
                     %r = fpto{sign}i {ty} %safe to {integer}"
                );
                check(integer, body, &[Column::random(ty, ROWS / 4, 2)]).on(&["gfx600", "gfx1201"]).run();
            }
        }
    }
}

/// A divisor whose significand is all ones needs more of `v_rcp_f32` than one ulp. The manuals promise it, but the
/// interpreter's errors do not.
fn dividends_and_divisors() -> [Column; 2] {
    let is_all_ones = |bits: u64| bits.trailing_ones() >= 23;
    let divisors = Column::random("float", 4 * ROWS, 2).map(|bits| if is_all_ones(bits) { bits ^ 4 } else { bits });
    [Column::random("float", 4 * ROWS, 1), divisors]
}

#[test]
fn division_and_square_root_round_correctly() {
    for ty in ["half", "bfloat"] {
        check(ty, format!("%r = fdiv {ty} %a, %b"), &operands(ty, 2, 4 * ROWS)).run();
    }
    check("double", "%r = fdiv double %a, %b", &operands("double", 2, 4 * ROWS)).run();
    let all_ones = [
        Column::of("double", [1.0f64, 3.0, 1e-5].map(f64::to_bits)),
        Column::of("double", [1f64.next_down(), f64::MAX].map(f64::to_bits)),
    ];
    check("double", "%r = fdiv double %a, %b", &all_ones).run();
    check("half", "%r = fdiv half 1.0, %a", &operands("half", 1, 0)).run();
    for mode in ["", FLUSH] {
        check("float", "%r = fdiv float %a, %b", &dividends_and_divisors()).with_attributes(mode).run();
    }
    for (ty, mode) in [("float", ""), ("float", FLUSH), ("double", ""), ("bfloat", "")] {
        check(ty, call(ty, "sqrt", 1), &operands(ty, 1, 4 * ROWS)).with_attributes(mode).run();
    }
    check("half", call("half", "sqrt", 1), &operands("half", 1, 0)).within(1).run();
}

#[test]
fn divisions_that_share_a_reciprocal_round_correctly() {
    let columns = dividends_and_divisors();
    for mode in ["", FLUSH] {
        let divide = |body: &str, ty| check(ty, body, &columns).with_attributes(mode).run();
        divide("%r = fdiv float 1.0, %b", "float");
        divide("%r = fdiv float -1.0, %b", "float");
        for divisor in [3.0f32, -0.1, 255.0, 1f32.next_up(), 1e-37, 8e37, 3e38, 1e-40] {
            divide(&format!("%r = fdiv float %a, {:#018x}", f64::from(divisor).to_bits()), "float");
        }
        let three = "%x = insertelement <3 x float> <float 0.0, float 7.0, float 1.0>, float %a, i32 0
            %one = insertelement <3 x float> poison, float %b, i32 0
            %y = shufflevector <3 x float> %one, <3 x float> poison, <3 x i32> zeroinitializer
            %r = fdiv <3 x float> %x, %y";
        divide(three, "<3 x float>");
        let thrice = "%x = fdiv float 7.0, %b\n%y = fdiv float %x, %b\n%r = fdiv float %a, %b";
        divide(thrice, "float");
    }
}

#[test]
fn loose_division_and_square_root() {
    let columns = dividends_and_divisors();
    for mode in ["", FLUSH] {
        check("float", "%r = fdiv float %a, %b, !fpmath !0", &columns).with_attributes(mode).within(3).run();
        check("float", "%r = fdiv float %a, %b, !fpmath !1", &columns).with_attributes(mode).run();
        check("float", "%r = fdiv float -1.0, %b, !fpmath !1", &columns).with_attributes(mode).within(1).run();
        check("float", call("float", "sqrt", 1) + ", !fpmath !1", &columns).with_attributes(mode).within(1).run();
    }
}

#[test]
fn remainders_are_exact() {
    for ty in ["half", "bfloat", "float", "double", "<2 x float>"] {
        check(ty, format!("%r = frem {ty} %a, %b"), &operands(ty, 2, if ty == "double" { 64 } else { 256 })).run();
    }
}

#[test]
fn exponentials_and_logarithms() {
    let limits = (0..2048).map(|step| u64::from((step as f32 * 0.152 - 160.0).to_bits()));
    let (limits, everywhere) = ([Column::of("float", limits)], operands("float", 1, 4 * ROWS));
    for (name, ulps) in [("exp2", 2), ("log2", 2), ("exp", 3), ("exp10", 3), ("log", 3), ("log10", 3)] {
        for (columns, mode) in [(&limits[..], ""), (&everywhere, ""), (&limits, FLUSH), (&everywhere, FLUSH)] {
            check("float", call("float", name, 1), columns).with_attributes(mode).within(ulps).run();
        }
        check("half", call("half", name, 1), &operands("half", 1, 0)).within(1).run();
    }
}

#[test]
fn powers_have_the_right_signs_and_limits() {
    let numbers =
        [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 2.0, -2.0, 3.0, -3.0, 1.5, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
    let bits = numbers.map(|number| u64::from(number.to_bits()));
    let bases = Column::of("float", bits.into_iter().flat_map(|base| [base; 14]));
    check("float", call("float", "pow", 2), &[bases.clone(), Column::of("float", bits)]).within(16).run();
    let columns = [bases, Column::of("i32", (-7..7).map(|power: i64| power as u64))];
    for power in ["%b", "0", "5", "-6"] {
        check("float", format!("%r = call float @llvm.powi(float %a, i32 {power})"), &columns).within(32).run();
    }
}

#[test]
fn sines_and_cosines() {
    let columns = [Column::of("float", [0.3f32, 1.0, -1.0, 2.0, 4.0, -5.5].map(|angle| angle.to_bits().into()))];
    for name in ["sin", "cos"] {
        check("float", call("float", name, 1), &columns).within(32).run();
    }
}

#[test]
fn functions_of_doubles_are_refused_in_place() {
    let text = "define double @f(double %x) {\n%r = call double @llvm.exp(double %x)\nret double %r\n}";
    let error = legalized(&read(text), &target("gfx942")).unwrap_err();
    assert_eq!(error.message, "`fexp` is not supported on double");
    assert!(text[error.loc.offset().unwrap()..].contains("@llvm.exp"));
}

use wavec_base::Random;
use wavec_ir::low_mask;

use crate::harness::{Column, bits_of, check, operands};

const TYPES: [&str; 14] =
    ["i1", "i5", "i8", "i16", "i24", "i32", "i33", "i64", "i65", "i128", "i256", "<3 x i16>", "<5 x i8>", "<2 x i64>"];
const SCALARS: [&str; 11] = *TYPES.first_chunk().unwrap();
const ROWS: usize = 256;

fn booleans(ty: &str) -> String {
    ty.split_once(" x ").map_or("i1".into(), |(lanes, _)| format!("{lanes} x i1>"))
}

#[test]
fn arithmetic_and_logic() {
    for ty in TYPES {
        let columns = operands(ty, 2, ROWS);
        for op in ["add", "sub", "mul", "and", "or", "xor"] {
            check(ty, format!("%r = {op} {ty} %a, %b"), &columns).run();
        }
    }
}

#[test]
fn limits_and_saturation() {
    for ty in TYPES {
        let columns = operands(ty, 2, ROWS);
        for name in ["smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"] {
            check(ty, format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} %b)"), &columns).run();
        }
    }
}

#[test]
fn overflow_bits() {
    for ty in TYPES {
        let (columns, pair) = (operands(ty, 2, ROWS), format!("{{{ty}, {}}}", booleans(ty)));
        for name in ["uadd", "usub", "sadd", "ssub", "umul", "smul"] {
            let body = format!(
                "%p = call {pair} @llvm.{name}.with.overflow({ty} %a, {ty} %b)
                 %value = extractvalue {pair} %p, 0
                 %overflow = extractvalue {pair} %p, 1
                 %mask = sext {} %overflow to {ty}
                 %r = xor {ty} %value, %mask",
                booleans(ty)
            );
            check(ty, body.replace("sext i1 %overflow to i1\n", "freeze i1 %overflow\n"), &columns).run();
        }
    }
}

#[test]
fn comparisons() {
    for ty in TYPES {
        let columns = operands(ty, 2, ROWS);
        for predicate in ["eq", "ne", "ult", "uge", "ugt", "ule", "slt", "sge", "sgt", "sle"] {
            check(&booleans(ty), format!("%r = icmp {predicate} {ty} %a, %b"), &columns).run();
        }
    }
    for (name, ty) in [("scmp", "i8"), ("ucmp", "i32"), ("scmp", "i65")] {
        check("i2", format!("%r = call i2 @llvm.{name}({ty} %a, {ty} %b)"), &operands(ty, 2, ROWS)).run();
    }
}

#[test]
fn counts_and_reversals() {
    for ty in TYPES {
        let columns = operands(ty, 1, ROWS);
        for call in ["ctlz(T %a, i1 0)", "cttz(T %a, i1 0)", "abs(T %a, i1 0)", "ctpop(T %a)", "bitreverse(T %a)"] {
            check(ty, format!("%r = call {ty} @llvm.{}", call.replace('T', ty)), &columns).run();
        }
    }
    for ty in ["i16", "i32", "i48", "i64", "i128", "<3 x i16>"] {
        check(ty, format!("%r = call {ty} @llvm.bswap({ty} %a)"), &operands(ty, 1, ROWS)).run();
    }
}

#[test]
fn shifts() {
    for ty in SCALARS {
        let bits = bits_of(ty);
        let columns = [Column::random(ty, 2 * ROWS, 1), Column::below(ty, 2 * ROWS, bits)];
        let funnel = operands(ty, 3, ROWS);
        for amount in ["%b".into(), (bits - 1).to_string(), (bits / 2).to_string(), "0".into()] {
            for op in ["shl", "lshr", "ashr"] {
                check(ty, format!("%r = {op} {ty} %a, {amount}"), &columns).run();
            }
            for name in ["ushl.sat", "sshl.sat"] {
                check(ty, format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} {amount})"), &columns).run();
            }
            for (name, low) in [("fshl", "%c"), ("fshr", "%c"), ("fshl", "%a")] {
                check(ty, format!("%r = call {ty} @llvm.{name}({ty} %a, {ty} {low}, {ty} {amount})"), &funnel).run();
            }
        }
    }
    for op in ["shl", "lshr", "ashr"] {
        let body = format!("%n = and <3 x i16> %b, splat (i16 15)\n%r = {op} <3 x i16> %a, %n");
        check("<3 x i16>", body, &operands("<3 x i16>", 2, ROWS)).run();
    }
}

#[test]
fn vectors_of_bytes() {
    let columns = operands("<7 x i8>", 2, ROWS);
    for (op, amount) in [("shl", 3), ("lshr", 7), ("lshr", 0), ("ashr", 2)] {
        check("<7 x i8>", format!("%r = {op} <7 x i8> %a, splat (i8 {amount})"), &columns).run();
    }
    check("<7 x i16>", "%r = sext <7 x i8> %a to <7 x i16>", &columns).run();
}

#[test]
fn extensions_and_truncations() {
    for (index, narrow) in SCALARS.into_iter().enumerate() {
        for wide in &SCALARS[index + 1..] {
            let columns = [Column::random(wide, 64, 1)];
            for extend in ["zext", "sext"] {
                check(wide, format!("%n = trunc {wide} %a to {narrow}\n%r = {extend} {narrow} %n to {wide}"), &columns)
                    .run();
            }
        }
    }
}

const DIVISIONS: [&str; 4] = ["udiv", "urem", "sdiv", "srem"];

#[test]
fn division_of_every_width() {
    for ty in ["i5", "i8", "i16", "i24", "i32", "i33", "i64", "i65", "i128"] {
        let columns = operands(ty, 2, ROWS);
        for op in DIVISIONS {
            // Zero and -1 may be undefined as divisors.
            let body = format!(
                "%next = add {ty} %b, 1
                 %undefined = icmp ult {ty} %next, 2
                 %d = select i1 %undefined, {ty} 1, {ty} %b
                 %r = {op} {ty} %a, %d"
            );
            check(ty, body, &columns).on(&["gfx803"]).run();
        }
    }
}

/// Dividends next to multiples of their divisors, where an estimate that is slightly off gives a wrong quotient.
fn near_multiples(ty: &str, bits: u32, divisor: Option<u64>, rows: usize) -> [Column; 2] {
    let (mut random, most) = (Random::new(bits.into()), low_mask(bits));
    let mut pair = |_| {
        let d = divisor.unwrap_or_else(|| ((random.bits() & most) >> random.below(bits as usize)).max(1)).max(1);
        let n = *random.clone().pick(&[most, most >> 1, (most >> 1) + 1, random.bits(), random.bits()]) & most;
        ((n / d * d).wrapping_add(*random.pick(&[0, 1, u64::MAX, d - 1, n % d])) & most, d)
    };
    let (dividends, divisors): (Vec<u64>, Vec<u64>) = (0..rows).map(&mut pair).unzip();
    [Column::of(ty, dividends), Column::of(ty, divisors)]
}

/// Tells the compiler that only the low bits of an operand count.
fn narrowed(op: &str, ty: &str, bits: u32, name: &str) -> String {
    let (spare, shift) = (bits_of(ty) - bits, if op.starts_with('s') { "ashr" } else { "lshr" });
    format!("%{name}.up = shl {ty} %{name}, {spare}\n%{name}.low = {shift} {ty} %{name}.up, {spare}\n")
}

#[test]
fn division_near_multiples_with_known_bits() {
    for (ty, widths) in [("i32", &[19, 20, 21, 22, 24, 31, 32][..]), ("i64", &[20, 31, 32, 33, 38, 57, 63, 64])] {
        for (&bits, op) in widths.iter().flat_map(|bits| DIVISIONS.map(|op| (bits, op))) {
            let body =
                narrowed(op, ty, bits, "a") + &narrowed(op, ty, bits, "b") + &format!("%r = {op} {ty} %a.low, %b.low");
            check(ty, body, &near_multiples(ty, bits, None, 1024)).on(&["gfx803", "gfx1201"]).run();
        }
    }
}

#[test]
fn quotient_and_remainder_of_short_and_long_operands() {
    let columns = [
        Column::random("i64", 1024, 1),
        Column::random("i64", 1024, 2).map(|d| if d == u64::MAX { 3 } else { d.max(1) }),
    ];
    for (sign, bits) in [("u", 12), ("u", 32), ("u", 64), ("s", 32), ("s", 64)] {
        let both = format!("%q = {sign}div i64 %a.low, %b\n%m = {sign}rem i64 %a.low, %b\n%r = xor i64 %q, %m");
        check("i64", narrowed(sign, "i64", bits, "a") + &both, &columns).run();
    }
}

#[test]
fn division_by_constants() {
    let divisors = [1, 2, 3, 7, 10, 14, 64, 641, 1_000_003, i32::MAX.into(), i32::MIN.into(), -2, -3, -7, 0x5555_5556];
    for (ty, bits) in [("i32", 12), ("i32", 31), ("i32", 32), ("i64", 32), ("i64", 40), ("i64", 64)] {
        let wide = [i64::MIN, i64::MAX, 0x1_0000_0001, 1 << 40, 7 << 33, (1 << 62) + 1];
        for &divisor in divisors.iter().chain(wide.iter().filter(|_| ty == "i64")) {
            let columns = near_multiples(ty, bits, Some(divisor.unsigned_abs()), 64);
            for op in DIVISIONS {
                let body = narrowed(op, ty, bits, "a") + &format!("%r = {op} {ty} %a.low, {divisor}");
                check(ty, body, &columns).on(&["gfx942"]).run();
            }
        }
    }
    for (op, divisor) in [("udiv", 12), ("udiv", 8), ("sdiv", -12), ("sdiv", 7)] {
        let body = narrowed(op, "i64", 50, "a")
            + &format!("%m = mul i64 %a.low, {divisor}\n%r = {op} exact i64 %m, {divisor}");
        check("i64", body, &operands("i64", 1, 64)).run();
    }
}

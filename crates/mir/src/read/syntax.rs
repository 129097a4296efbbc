//! Cuts a line of MIR into its parts.

use wavec_ir::{Access, AccessFlags, Flags, Ordering};

use crate::llt::Llt;
use crate::names::{self, meaning};

/// The message of a refusal; the caller knows the place.
pub type Parsed<T> = Result<T, String>;

/// `results = flags opcode operands :: memory operands`
pub struct Line<'t> {
    pub results: Vec<&'t str>,
    pub flags: Flags,
    pub opcode: &'t str,
    pub operands: Vec<&'t str>,
    pub memory: Vec<&'t str>,
}

/// Splits at commas outside brackets.
pub fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let is_separator = |c: char| {
        depth += i32::from(matches!(c, '(' | '<')) - i32::from(matches!(c, ')' | '>'));
        c == ',' && depth == 0
    };
    text.split(is_separator).map(str::trim).filter(|item| !item.is_empty()).collect()
}

impl<'t> Line<'t> {
    pub fn parse(text: &'t str) -> Line<'t> {
        let (text, memory) = text.split_once("::").unwrap_or((text, ""));
        let (results, mut rest) = text.split_once('=').unwrap_or(("", text));
        let mut flags = Flags::NONE;
        loop {
            let (word, operands) = rest.trim_start().split_once(' ').unwrap_or((rest.trim(), ""));
            let Some(flag) = meaning(names::FLAGS, word) else {
                let (results, operands, memory) = (split_list(results), split_list(operands), split_list(memory));
                return Line { results, flags, opcode: word, operands, memory };
            };
            (flags, rest) = (flags | flag, operands);
        }
    }
}

/// The name of `%name:_(type)`, and its type if it has one.
pub fn register(text: &str) -> Parsed<(&str, Option<Llt>)> {
    let text = text.trim_start_matches("killed ").trim_start_matches("dead ");
    let name = text.strip_prefix('%').ok_or_else(|| format!("expected a virtual register, found `{text}`"))?;
    let ty = match name.split_once('(') {
        Some((_, ty)) => {
            Some(ty.strip_suffix(')').and_then(Llt::parse).ok_or_else(|| format!("bad type in `{text}`"))?)
        }
        None => None,
    };
    Ok((name.split([':', '(']).next().unwrap_or_default().trim(), ty))
}

/// What stands in `function(...)`.
pub fn argument<'t>(text: &'t str, function: &str) -> Parsed<&'t str> {
    let inner = text.strip_prefix(function).and_then(|rest| rest.strip_prefix('(')?.strip_suffix(')'));
    inner.ok_or_else(|| format!("expected `{function}(...)`, found `{text}`"))
}

pub fn number<T: std::str::FromStr>(text: &str) -> Parsed<T> {
    text.trim().parse().map_err(|_| format!("expected a number, found `{text}`"))
}

/// The little-endian words of `i32 -5` or `i1 true`, sign-extended.
pub fn integer(text: &str, bits: u32) -> Parsed<Vec<u64>> {
    let literal = text.rsplit(' ').next().unwrap_or_default();
    let digits = match literal {
        "true" => "1",
        "false" => "0",
        _ => literal.trim_start_matches('-'),
    };
    let mut words = vec![0u64; bits.div_ceil(64) as usize];
    let sign = if literal.starts_with('-') { -1 } else { 1 };
    for digit in digits.chars() {
        let digit = digit.to_digit(10).ok_or_else(|| format!("expected an integer, found `{text}`"))?;
        words.iter_mut().fold(i128::from(digit) * sign, |carry, word| {
            let sum = i128::from(*word) * 10 + carry;
            *word = sum as u64;
            sum >> 64
        });
    }
    Ok(words)
}

/// The bits of `float 1.0`, `half 0xH3C00` or a double in hexadecimal, which may also stand for a float.
pub fn float(text: &str) -> Parsed<u64> {
    let bad = || format!("expected a float, found `{text}`");
    let (ty, literal) = text.split_once(' ').ok_or_else(bad)?;
    let hexadecimal = |digits| u64::from_str_radix(digits, 16).map_err(|_| bad());
    let value = match literal.trim().strip_prefix("0x") {
        Some(digits) if digits.starts_with(['H', 'R']) => return hexadecimal(&digits[1..]),
        Some(digits) => f64::from_bits(hexadecimal(digits)?),
        None => number(literal)?,
    };
    match ty {
        "half" => Ok(half::f16::from_f64(value).to_bits().into()),
        "bfloat" => Ok(half::bf16::from_f64(value).to_bits().into()),
        "float" => Ok((value as f32).to_bits().into()),
        "double" => Ok(value.to_bits()),
        _ => Err(bad()),
    }
}

/// The type in memory and the promises of `(volatile load (s32), align 2, addrspace 1)`.
pub fn memory_operand(text: &str) -> Parsed<(Llt, Access)> {
    let items = split_list(argument(text, "")?);
    let (first, mut access) = (items.first().copied().unwrap_or_default(), Access::default());
    let sized = first.split(" from ").next().and_then(|rest| rest.split(" into ").next()?.split(" on ").next());
    let (words, size) = sized.and_then(|sized| sized.rsplit_once(" (").or(sized.rsplit_once(' '))).unwrap_or_default();
    let ty = match size.strip_suffix(')') {
        Some(ty) => Llt::parse(ty),
        None => Llt::parse(&format!("s{}", number::<u32>(size)?.saturating_mul(8))),
    };
    let ty = ty.ok_or_else(|| format!("bad type in `{text}`"))?;
    for word in words.split_whitespace() {
        if let Some(ordering) = meaning(names::ORDERINGS, word) {
            let is_first = access.ordering == Ordering::NotAtomic;
            *(if is_first { &mut access.ordering } else { &mut access.failure_ordering }) = ordering;
        } else if let Ok(scope) = argument(word, "syncscope") {
            let scope = scope.trim_matches('"');
            let ordinary = scope.strip_suffix("one-as").map(|scope| scope.trim_end_matches('-'));
            let known = meaning(names::SCOPES, ordinary.unwrap_or(scope));
            access.scope = known.ok_or_else(|| format!("unknown scope `{scope}`"))?;
            access.flags |= ordinary.map_or(AccessFlags::NONE, |_| AccessFlags::ONE_SPACE);
        }
        access.flags |= meaning(names::ACCESS_FLAGS, word).unwrap_or_default();
    }
    let align = match items.iter().find_map(|item| item.strip_prefix("align ")) {
        Some(align) => number(align)?,
        None => ty.bits().div_ceil(8).next_power_of_two(),
    };
    if !u32::is_power_of_two(align) {
        return Err(format!("the alignment in `{text}` is no power of two"));
    }
    let aux = if text.contains("addrspace") { 0 } else { names::SPACE_UNSTATED };
    Ok((ty, Access { align_log2: align.ilog2() as u8, aux, ..access }))
}

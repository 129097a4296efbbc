//! C's `printf`, with OpenCL's vectors, over the bytes that a kernel sends.

use crate::float::{F16, Float};
use crate::memory::little_endian;

/// The widest field that is honoured.
const MAX_WIDTH: usize = 4096;

/// Where a format's arguments come from.
struct Arguments<'a> {
    bytes: &'a [u8],
    /// Each argument's size. Without sizes, a number takes 8 bytes, and a string is padded to a multiple of 8.
    sizes: Option<std::vec::IntoIter<usize>>,
}

fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

impl<'a> Arguments<'a> {
    fn next(&mut self, is_string: bool) -> &'a [u8] {
        let size = match &mut self.sizes {
            Some(sizes) => sizes.next().unwrap_or(0),
            None if is_string => (until_nul(self.bytes).len() + 1).next_multiple_of(8),
            None => 8,
        };
        let (argument, rest) = self.bytes.split_at(size.min(self.bytes.len()));
        self.bytes = rest;
        argument
    }
}

/// Prints a host call's message: the format, then its arguments.
pub fn print_message(message: &[u8], output: &mut Vec<u8>) {
    let mut arguments = Arguments { bytes: message, sizes: None };
    print(until_nul(arguments.next(true)), &mut arguments, output);
}

/// Prints a printf buffer's records. `formats` are the metadata's strings: `ID:COUNT:SIZE:...:FORMAT` in OpenCL,
/// and `0:0:HASH,FORMAT` in HIP, whose records start with their size and flags.
pub fn print_records(mut records: &[u8], formats: &[String], output: &mut Vec<u8>) {
    let is_hip = formats.iter().any(|format| format.starts_with("0:0:"));
    while let Some((&head, rest)) = records.split_first_chunk() {
        let head = u32::from_le_bytes(head);
        let mut arguments = Arguments { bytes: rest, sizes: None };
        if is_hip {
            let Some((record, after)) = rest.split_at_checked((head as usize >> 2).wrapping_sub(4)) else { return };
            arguments.bytes = record;
            if head & 2 == 0 {
                print_message(record, output);
            } else {
                let prefix = format!("0:0:{:x},", little_endian(arguments.next(false)));
                let format = formats.iter().find_map(|format| format.strip_prefix(&prefix));
                print(format.unwrap_or_default().as_bytes(), &mut arguments, output);
            }
            records = after;
        } else {
            let Some((sizes, format)) = formats.iter().find_map(|format| opencl_format(format, head)) else { return };
            records =
                rest.get(sizes.iter().fold(0, |sum: usize, &size| sum.saturating_add(size))..).unwrap_or_default();
            arguments.sizes = Some(sizes.into_iter());
            print(format.as_bytes(), &mut arguments, output);
        }
    }
}

fn opencl_format(entry: &str, id: u32) -> Option<(Vec<usize>, String)> {
    let (count, rest) = entry.strip_prefix(&format!("{id}:"))?.split_once(':')?;
    let mut fields = rest.splitn(count.parse::<usize>().ok()?.checked_add(1)?, ':');
    let sizes = fields.by_ref().take(count.parse().ok()?).map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let escapes = ["\\n", "\\r", "\\a", "\\b", "\\f", "\\v", "\\72"].into_iter();
    let escapes = escapes.zip(["\n", "\r", "\x07", "\x08", "\x0c", "\x0b", ":"]);
    Some((sizes, escapes.fold(fields.next()?.to_owned(), |text, (escape, plain)| text.replace(escape, plain))))
}

#[derive(Default)]
struct Specification {
    flags: Vec<u8>,
    width: usize,
    precision: Option<usize>,
    /// The bits of an integer that count.
    bits: u32,
    conversion: u8,
}

fn take_while<'a>(text: &mut &'a [u8], wanted: &[u8]) -> &'a [u8] {
    let (taken, rest) = text.split_at(text.iter().take_while(|byte| wanted.contains(byte)).count());
    *text = rest;
    taken
}

fn take_number(text: &mut &[u8], arguments: &mut Arguments) -> i32 {
    if !take_while(text, b"*").is_empty() {
        return (little_endian(arguments.next(false)) as i32).clamp(-(MAX_WIDTH as i32), MAX_WIDTH as i32);
    }
    take_while(text, b"0123456789")
        .iter()
        .fold(0, |number, digit| (number * 10 + i32::from(digit - b'0')).min(MAX_WIDTH as i32))
}

fn print(mut format: &[u8], arguments: &mut Arguments, output: &mut Vec<u8>) {
    while let Some(&byte) = format.split_off_first() {
        if byte != b'%' {
            output.push(byte);
            continue;
        }
        let mut flags = take_while(&mut format, b"-+ #0").to_vec();
        let width = take_number(&mut format, arguments);
        flags.extend((width < 0).then_some(b'-'));
        let has_precision = !take_while(&mut format, b".").is_empty();
        let precision =
            has_precision.then(|| take_number(&mut format, arguments)).and_then(|digits| digits.try_into().ok());
        let count = if take_while(&mut format, b"v").is_empty() {
            1
        } else {
            take_number(&mut format, arguments).max(1) as usize
        };
        let bits = match take_while(&mut format, b"hlLzjt") {
            b"hh" => 8,
            b"h" => 16,
            b"" | b"hl" => 32,
            _ => 64,
        };
        let Some(&conversion) = format.split_off_first() else { return };
        let specification = Specification { flags, width: width.unsigned_abs() as usize, precision, bits, conversion };
        let argument = if conversion == b'%' { &[0][..] } else { arguments.next(conversion == b's') };
        // A vector of three is stored like one of four.
        let elements = argument.chunks((argument.len() / count.next_power_of_two()).max(1)).take(count);
        output.extend(elements.map(|element| specification.apply(element)).collect::<Vec<_>>().join(&b","[..]));
    }
}

impl Specification {
    fn apply(&self, argument: &[u8]) -> Vec<u8> {
        let has = |flag| self.flags.contains(&flag);
        let sign = |negative| match negative {
            true => "-",
            false => ["+", " "].into_iter().find(|flag| has(flag.as_bytes()[0])).unwrap_or(""),
        };
        let (value, spare) = (little_endian(argument), 64 - self.bits);
        let (signed, truncated) = ((value << spare) as i64 >> spare, value << spare >> spare);
        let digits = |text: String| format!("{text:0>0$}", self.precision.unwrap_or(1)).into_bytes();
        let mut zero_fills = has(b'0') && self.precision.is_none();
        let (prefix, body) = match self.conversion.to_ascii_lowercase() {
            b'%' => return b"%".to_vec(),
            b'c' => ("", vec![value as u8]),
            b's' => ("", until_nul(argument).iter().copied().take(self.precision.unwrap_or(usize::MAX)).collect()),
            b'd' | b'i' => (sign(signed < 0), digits(signed.unsigned_abs().to_string())),
            b'u' => ("", digits(truncated.to_string())),
            b'o' => (if has(b'#') && truncated != 0 { "0" } else { "" }, digits(format!("{truncated:o}"))),
            b'x' => (if has(b'#') && truncated != 0 { "0x" } else { "" }, digits(format!("{truncated:x}"))),
            b'p' => ("0x", digits(format!("{value:x}"))),
            conversion => {
                let number = match argument.len() {
                    2 => F16::of_bits(value).wide(),
                    4 => f32::of_bits(value).wide(),
                    _ => f64::from_bits(value),
                };
                zero_fills = has(b'0') && number.is_finite();
                (sign(number.is_sign_negative()), self.float(number.abs(), conversion).into_bytes())
            }
        };
        let filler = if zero_fills && !has(b'-') { b'0' } else { b' ' };
        let padding = vec![filler; self.width.saturating_sub(prefix.len() + body.len())];
        let text = match () {
            _ if has(b'-') => [prefix.as_bytes(), &body, &padding],
            _ if zero_fills => [prefix.as_bytes(), &padding, &body],
            _ => [&padding, prefix.as_bytes(), &body],
        };
        if self.conversion.is_ascii_uppercase() { text.concat().to_ascii_uppercase() } else { text.concat() }
    }

    fn float(&self, number: f64, conversion: u8) -> String {
        let precision = self.precision.unwrap_or(6);
        let scientific = |digits: usize| {
            let text = format!("{number:.digits$e}");
            text.split_once('e').map_or((text.clone(), 0), |(mantissa, exponent)| {
                (mantissa.to_owned(), exponent.parse::<i32>().unwrap_or(0))
            })
        };
        let trimmed = |text: String| match text.contains('.') && !self.flags.contains(&b'#') {
            true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => text,
        };
        match conversion {
            _ if !number.is_finite() => if number.is_nan() { "nan" } else { "inf" }.to_owned(),
            b'e' => format!("{}e{:+03}", scientific(precision).0, scientific(precision).1),
            b'g' => match scientific(precision.max(1) - 1) {
                (mantissa, exponent) if exponent < -4 || exponent >= precision.max(1) as i32 => {
                    format!("{}e{exponent:+03}", trimmed(mantissa))
                }
                (_, exponent) => trimmed(format!("{number:.*}", (precision.max(1) as i32 - 1 - exponent) as usize)),
            },
            b'a' => {
                let mantissa =
                    trimmed(format!("{}.{:013x}", u8::from(number.is_normal()), number.to_bits() & ((1 << 52) - 1)));
                format!("0x{mantissa}p{:+}", if number == 0.0 { 0 } else { number.exponent_field().max(1) - 1023 })
            }
            _ => format!("{number:.precision$}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_print_as_in_c() {
        let mut message = b"%+05d|%-4s|%#X|%*lu|%.2f|%e|%g|%g|%a|%c%%\0\0\0\0\0\0\0".to_vec();
        let floats = [2.675, 1234.5, 0.0001, 1e10, 1.5].map(f64::to_bits);
        let words = [-7i32 as u32 as u64, 0x6968, 255, 3, 9].into_iter().chain(floats).chain([33]);
        message.extend(words.flat_map(u64::to_le_bytes));
        let mut output = Vec::new();
        print_message(&message, &mut output);
        assert_eq!(
            String::from_utf8(output).unwrap(),
            "-0007|hi  |0XFF|  9|2.67|1.234500e+03|0.0001|1e+10|0x1.8p+0|!%"
        );
    }

    #[test]
    fn records_find_their_formats() {
        let records: Vec<u8> = [1, 5, 1f32.to_bits(), 2f32.to_bits()].into_iter().flat_map(u32::to_le_bytes).collect();
        let mut output = Vec::new();
        print_records(&records, &["1:2:4:8:%d\\72 %.1v2hlf\\n".into()], &mut output);
        assert_eq!(output, b"5: 1.0,2.0\n");
    }
}

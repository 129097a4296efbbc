//! The words of the command line that describe a launch.

use std::path::PathBuf;

/// One kernel argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    File(PathBuf),
    Value(Vec<u8>),
}

impl Word {
    pub fn parse(text: &str) -> Result<Word, String> {
        if text.to_ascii_lowercase().ends_with(".npy") {
            return Ok(Word::File(text.into()));
        }
        let (kind, value) = text.split_once(':').unwrap_or_default();
        let bytes = match kind {
            "i8" => integer(value, 1),
            "i16" => integer(value, 2),
            "i32" => integer(value, 4),
            "i64" => integer(value, 8),
            "f32" => value.parse::<f32>().ok().map(|number| number.to_le_bytes().to_vec()),
            "f64" => value.parse::<f64>().ok().map(|number| number.to_le_bytes().to_vec()),
            "bytes" => return hexadecimal(value).map(Word::Value).ok_or("expected pairs of hexadecimal digits".into()),
            _ => return Err("expected FILE.npy, or i8:, i16:, i32:, i64:, f32:, f64: or bytes: before a value".into()),
        };
        bytes.map(Word::Value).ok_or(format!("expected a number of type {kind}"))
    }
}

/// The low bytes of a decimal or `0x` integer.
fn integer(text: &str, size: usize) -> Option<Vec<u8>> {
    let number = match text.to_ascii_lowercase().split_once("0x") {
        Some((sign @ ("" | "-" | "+"), digits)) => i128::from_str_radix(&format!("{sign}{digits}"), 16),
        _ => text.parse(),
    };
    Some(number.ok()?.to_le_bytes()[..size].to_vec())
}

fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    let digits: Vec<u32> = text.chars().map(|digit| digit.to_digit(16)).collect::<Option<_>>()?;
    let (pairs, odd) = digits.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|&[high, low]| (high << 4 | low) as u8).collect())
}

/// One to three sizes. Those left out are 1.
pub fn parse_dimensions(text: &str) -> Result<[u32; 3], String> {
    let mut sizes = [1; 3];
    for (index, size) in text.split(',').enumerate() {
        let size = size.trim().parse().ok().filter(|&size| size > 0).ok_or("expected positive whole numbers")?;
        *sizes.get_mut(index).ok_or("expected at most three sizes")? = size;
    }
    Ok(sizes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_become_little_endian_bytes() {
        let cases: [(&str, &[u8]); 5] = [
            ("i8:257", &[1]),
            ("i16:-2", &[0xfe, 0xff]),
            ("i32:-0x10", &[0xf0, 0xff, 0xff, 0xff]),
            ("f32:1.0", &[0, 0, 0x80, 0x3f]),
            ("bytes:0aFF", &[10, 255]),
        ];
        for (text, bytes) in cases {
            assert_eq!(Word::parse(text), Ok(Word::Value(bytes.to_vec())));
        }
        assert!(["7", "i32:1.5", "bytes:abc", "u32:1"].iter().all(|text| Word::parse(text).is_err()));
    }

    #[test]
    fn missing_dimensions_are_one() {
        assert_eq!(parse_dimensions("4,2"), Ok([4, 2, 1]));
        assert!(parse_dimensions("1,1,1,1").is_err() && parse_dimensions("0").is_err());
    }
}

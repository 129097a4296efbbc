//! NumPy's `.npy` files, as the buffers of a kernel.
//!
//! A kernel sees the elements in row-major order and little-endian, however the file stores them. The result is
//! written with the input's own header, so its type and shape cannot change.

use wavec_emu::{Channel, ImageShape};

const MAGIC: &[u8] = b"\x93NUMPY";

/// All of a `.npy` file but its elements.
#[derive(Debug)]
pub struct Layout {
    header: Vec<u8>,
    shape: Vec<usize>,
    column_major: bool,
    /// The size of the units whose bytes the file has in reverse, or 1.
    reversed_unit: usize,
    /// What the elements would be in an image.
    channel: Option<Channel>,
}

impl Layout {
    /// Splits a file into its layout and the bytes that the kernel sees.
    pub fn read(file: &[u8]) -> Result<(Layout, Vec<u8>), String> {
        let (start, length) = match file.strip_prefix(MAGIC) {
            Some(&[1, _, a, b, ..]) => (10, usize::from(u16::from_le_bytes([a, b]))),
            Some(&[2 | 3, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([a, b, c, d]) as usize),
            _ => return Err("this is not a .npy file".into()),
        };
        let (header, data) = file.split_at_checked(start + length).ok_or("the .npy header is cut short")?;
        let text = String::from_utf8_lossy(&header[start..]);
        let field = |key: &str| {
            let (_, value) = text.rsplit_once(&format!("'{key}':")).ok_or(format!("the .npy header has no {key}"))?;
            Ok::<_, String>(value.trim_start())
        };
        let shape = parse_shape(field("shape")?).ok_or("the .npy header has a malformed shape")?;
        let (item_size, reversed_unit) = parse_type(field("descr")?)
            .ok_or("the array's elements are not plain numbers or bytes; save records with array.view(numpy.uint8)")?;
        if shape.iter().try_fold(item_size, |size, &n| size.checked_mul(n)) != Some(data.len()) {
            return Err(format!("{} bytes of data do not fit the shape {shape:?}", data.len()));
        }
        let column_major = field("fortran_order")?.starts_with("True");
        let channel = match field("descr")?.get(2..5) {
            Some("u1'") => Some(Channel::Unorm8),
            Some("u2'") => Some(Channel::Unsigned16),
            Some("i4'" | "u4'") => Some(Channel::Integer32),
            Some("f2'") => Some(Channel::F16),
            Some("f4'") => Some(Channel::F32),
            _ => None,
        };
        let layout = Layout { header: header.to_vec(), shape, column_major, reversed_unit, channel };
        let bytes = layout.convert(data, layout.shape.iter().copied());
        Ok((layout, bytes))
    }

    /// The array as an image, if it can be one.
    pub fn image(&self) -> Option<ImageShape> {
        let (height, width, channels) = match self.shape[..] {
            [height, width] => (height, width, 1),
            [height, width, channels] => (height, width, channels),
            _ => return None,
        };
        Some(ImageShape {
            width: width.try_into().ok()?,
            height: height.try_into().ok()?,
            channels: channels.try_into().ok()?,
            channel: self.channel?,
        })
    }

    /// The file that holds `bytes`.
    pub fn write(&self, bytes: &[u8]) -> Vec<u8> {
        [&self.header[..], &self.convert(bytes, self.shape.iter().rev().copied())].concat()
    }

    /// Swaps the byte order and the axes, if the file needs it. `axes` are those of `data`, the fastest first.
    fn convert(&self, data: &[u8], axes: impl DoubleEndedIterator<Item = usize> + Clone) -> Vec<u8> {
        let mut result = data.to_vec();
        if self.column_major && !data.is_empty() {
            let item_size = data.len() / self.shape.iter().product::<usize>();
            for (index, item) in data.chunks(item_size).enumerate() {
                let (_, target) = axes.clone().fold((index, 0), |(rest, target), n| (rest / n, target * n + rest % n));
                result[target * item_size..][..item_size].copy_from_slice(item);
            }
        }
        if self.reversed_unit > 1 {
            result.chunks_mut(self.reversed_unit).for_each(<[u8]>::reverse);
        }
        result
    }
}

fn parse_shape(text: &str) -> Option<Vec<usize>> {
    let (axes, _) = text.strip_prefix('(')?.split_once(')')?;
    axes.split(',').map(str::trim).filter(|axis| !axis.is_empty()).map(|axis| axis.parse().ok()).collect()
}

/// The item size and the reversed unit of a type such as `'<f4'`.
fn parse_type(text: &str) -> Option<(usize, usize)> {
    let (name, _) = text.strip_prefix('\'')?.split_once('\'')?;
    let size: usize = name.get(2..)?.parse().ok()?;
    match name.as_bytes()[..2] {
        [b'>', b'c'] => Some((size, size / 2)),
        [b'>', b'i' | b'u' | b'f'] => Some((size, size)),
        [b'<' | b'|' | b'=', b'b' | b'i' | b'u' | b'f' | b'c' | b'V' | b'S'] => Some((size, 1)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(descr: &str, column_major: &str, shape: &str, data: &[u8]) -> Vec<u8> {
        let text = format!("{{'descr': '{descr}', 'fortran_order': {column_major}, 'shape': {shape}, }}\n");
        [MAGIC, &[1, 0, text.len() as u8, 0], text.as_bytes(), data].concat()
    }

    #[test]
    fn kernels_see_row_major_little_endian_data() {
        for (saved, seen) in [
            (file("|u1", "True", "(2, 3)", &[1, 4, 2, 5, 3, 6]), [1, 2, 3, 4, 5, 6]),
            (file(">i2", "False", "(3,)", &[2, 1, 4, 3, 6, 5]), [1, 2, 3, 4, 5, 6]),
        ] {
            let (layout, bytes) = Layout::read(&saved).unwrap();
            assert_eq!(bytes, seen);
            assert_eq!(layout.write(&bytes), saved);
        }
    }

    #[test]
    fn other_files_are_refused() {
        assert!(Layout::read(b"1,2,3").is_err());
        assert!(Layout::read(&file("|O", "False", "()", &[0; 8])).is_err());
        assert!(Layout::read(&file("<f4", "False", "(2,)", &[0; 7])).is_err());
    }
}

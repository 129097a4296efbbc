//! Loads, stores and samples of two-dimensional images with one mip level.
//!
//! A kernel takes an image's resource from the runtime and passes it on unread, but for its size. So only resources
//! made here are understood: their texels lie row by row, and their format is in a word that kernels ignore.
//! Samplers are read as the manuals' "Image Sampler" table defines them. Filtering is exact, which hardware's is not.

use wavec_launch::{Channel, ImageShape};

use super::spaces::{Place, Spaces};
use crate::fault::{Step, memory_fault, unsupported};
use crate::float::{F16, Float};
use crate::hardware::{Hardware, Layout};
use crate::instruction::{ImageControls, Instruction};
use crate::lanes::lanes_of;
use crate::wave::Wave;

const CHANNELS: [Channel; 5] = [Channel::Unorm8, Channel::Unsigned16, Channel::Integer32, Channel::F16, Channel::F32];
const TYPE_2D: u32 = 9 << 28;
const MARK: u32 = 0x5eed << 16;

/// The runtime's image object: the hardware's resource, then OpenCL's channel type and order, and the width.
pub fn image_object(hardware: &Hardware, address: u64, shape: ImageShape) -> Vec<u8> {
    let ImageShape { width, height, channels, channel } = shape;
    let is_rdna = hardware.resource_layout >= Layout::Gfx10;
    let size = (u128::from(width - 1) << if is_rdna { 62 } else { 64 }) | u128::from(height - 1) << 78;
    let mut bytes = (u128::from(address >> 8) | size | u128::from(TYPE_2D) << 96).to_le_bytes().to_vec();
    let number = CHANNELS.iter().position(|&known| known == channel).unwrap_or(0);
    let (channel_type, order) = ([2, 12, 13, 14, 15][number], [1, 3, 6, 8][usize::from(channels) - 1]);
    let rest = [width, height, MARK | u32::from(channels) << 8 | number as u32, 0, channel_type, order, width, 0];
    bytes.extend(rest.into_iter().flat_map(u32::to_le_bytes));
    bytes
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operation {
    Load,
    Store,
    Sample,
    Size,
}

struct Image {
    address: u64,
    shape: ImageShape,
}

impl Image {
    fn of(resource: &[u32]) -> Step<Image> {
        let &[low, high, _, _, width, height, format, _] = resource else {
            return unsupported("short image resources");
        };
        let channels = (format >> 8) as u8;
        let is_known = format & !0xffff == MARK && (1..=4).contains(&channels) && width > 0 && height > 0;
        let Some(&channel) = CHANNELS.get(format as usize & 0xff).filter(|_| is_known) else {
            return Err(memory_fault("the resource is not that of an image argument"));
        };
        Ok(Image {
            address: (u64::from(low) | u64::from(high & 0xff) << 32) << 8,
            shape: ImageShape { width, height, channels, channel },
        })
    }

    fn place(&self, [x, y]: [i64; 2], channel: usize) -> Option<Place> {
        let ImageShape { width, height, channels, .. } = self.shape;
        let is_inside = (0..width.into()).contains(&x) && (0..height.into()).contains(&y) && channel < channels.into();
        let texel = || (y as u64).wrapping_mul(width.into()).wrapping_add(x as u64).wrapping_mul(channels.into());
        let offset = || (texel() + channel as u64).wrapping_mul(self.shape.channel.bytes() as u64);
        is_inside.then(|| Place::Global(self.address.wrapping_add(offset())))
    }

    /// A texel's four channels as a register holds them; `outside` if there is no such texel.
    fn read(&self, spaces: &mut Spaces, position: [i64; 2], outside: [u32; 4]) -> Step<[u32; 4]> {
        if self.place(position, 0).is_none() {
            return Ok(outside);
        }
        let is_integer = matches!(self.shape.channel, Channel::Unsigned16 | Channel::Integer32);
        let mut texel = [0, 0, 0, if is_integer { 1 } else { 1f32.to_bits() }];
        for (value, place) in texel.iter_mut().zip((0..4).map_while(|channel| self.place(position, channel))) {
            let mut bytes = [0; 4];
            spaces.read(place, &mut bytes[..self.shape.channel.bytes()])?;
            *value = match (self.shape.channel, u32::from_le_bytes(bytes)) {
                (Channel::Unorm8, raw) => (raw as f32 / 255.0).to_bits(),
                (Channel::F16, raw) => (F16(raw as u16).wide() as f32).to_bits(),
                (_, raw) => raw,
            };
        }
        Ok(texel)
    }

    fn write(&self, spaces: &mut Spaces, position: [i64; 2], texel: [u32; 4]) -> Step {
        for (value, place) in texel.into_iter().zip((0..4).map_while(|channel| self.place(position, channel))) {
            let raw = match self.shape.channel {
                Channel::Unorm8 => ((f32::from_bits(value) * 255.0).round_ties_even() as u8).into(),
                Channel::F16 => F16::of(f32::from_bits(value).into()).0.into(),
                Channel::Unsigned16 => value.min(0xffff),
                Channel::Integer32 | Channel::F32 => value,
            };
            spaces.write(place, &raw.to_le_bytes()[..self.shape.channel.bytes()])?;
        }
        Ok(())
    }

    fn sample(&self, spaces: &mut Spaces, sampler: &[u32], in_texels: bool, coordinates: [f32; 2]) -> Step<[u32; 4]> {
        let &[modes, _, filters, border] = sampler else { return unsupported("this sampler") };
        let sizes = [self.shape.width, self.shape.height];
        let scale = |axis: usize| if in_texels || modes & 1 << 15 != 0 { 1.0 } else { sizes[axis] as f32 };
        let [x, y] = [0, 1].map(|axis| coordinates[axis] * scale(axis));
        let border = [[0.0; 4], [0.0, 0.0, 0.0, 1.0], [1.0; 4], [0.0; 4]][(border >> 30) as usize].map(f32::to_bits);
        let mut texel = |position: [f32; 2]| {
            let position =
                [0, 1].map(|axis| address(position[axis].floor() as i32, sizes[axis], modes >> (axis * 3) & 7));
            self.read(spaces, position, border)
        };
        if filters >> 20 & 1 == 0 {
            return texel([x, y]);
        }
        let (left, top, mut sums) = (x - 0.5, y - 0.5, [0f32; 4]);
        for (right, down) in [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)] {
            let weight = ((1.0 - right - (left - left.floor())) * (1.0 - down - (top - top.floor()))).abs();
            sums.iter_mut()
                .zip(texel([left + right, top + down])?)
                .for_each(|(sum, value)| *sum += weight * f32::from_bits(value));
        }
        Ok(sums.map(f32::to_bits))
    }
}

/// Applies a sampler's clamp mode. What stays outside takes the border's colour.
fn address(position: i32, size: u32, mode: u32) -> i64 {
    let (position, size) = (i64::from(position), i64::from(size));
    let mirrored_once = if mode % 2 == 1 { position.max(!position) } else { position };
    match mode {
        0 => position.rem_euclid(size),
        1 => position.rem_euclid(2 * size).min((!position).rem_euclid(2 * size)),
        2 | 3 => mirrored_once.clamp(0, size - 1),
        _ => mirrored_once,
    }
}

impl Operation {
    /// `stem` is the mnemonic without `image_`.
    pub fn parse(stem: &str) -> Option<Operation> {
        Some(match stem {
            "load" | "load_mip" => Operation::Load,
            "store" | "store_mip" => Operation::Store,
            "sample" | "sample_lz" | "sample_l" => Operation::Sample,
            "get_resinfo" => Operation::Size,
            _ => return None,
        })
    }

    pub fn execute(self, wave: &mut Wave, instruction: &Instruction, spaces: &mut Spaces) -> Step {
        let [_, resource, sampler, data, _] = instruction.sources;
        let Some(controls) = instruction.modifiers.image.as_deref().filter(|controls| controls.is_plain) else {
            return unsupported("image accesses with d16, or of other than two dimensions");
        };
        if wave.exec() == 0 {
            return Ok(());
        }
        let image = Image::of(wave.words(resource))?;
        let channels = || lanes_of(controls.channels.into());
        for lane in lanes_of(wave.exec()) {
            spaces.lane = lane;
            let coordinates = coordinates(wave, controls, lane);
            let position = coordinates
                .map(|word| if controls.packed_addresses { i64::from(word as i16) } else { i64::from(word as i32) });
            let texel = match self {
                Operation::Size => Ok([image.shape.width, image.shape.height, 1, 1]),
                Operation::Load => image.read(spaces, position, [0; 4]),
                Operation::Sample => {
                    let float = |word: u32| {
                        if controls.packed_addresses { F16(word as u16).wide() as f32 } else { f32::from_bits(word) }
                    };
                    image.sample(spaces, wave.words(sampler), controls.in_texels, coordinates.map(float))
                }
                Operation::Store => {
                    let mut texel = [0; 4];
                    channels()
                        .zip(wave.registers(data))
                        .for_each(|(channel, register)| texel[channel] = register[lane]);
                    image.write(spaces, position, texel).map(|()| texel)
                }
            };
            let texel = texel.map_err(|trap| trap.in_lane(lane))?;
            for (register, channel) in wave.registers_mut(instruction.results[0]).iter_mut().zip(channels()) {
                register[lane] = texel[channel];
            }
        }
        Ok(())
    }
}

fn coordinates(wave: &Wave, controls: &ImageControls, lane: usize) -> [u32; 2] {
    let register = |index: usize| wave.vectors.get(usize::from(*controls.addresses.get(index)?));
    let word = |index: usize| register(index).map_or(0, |register| register[lane]);
    if controls.packed_addresses { [word(0), word(0) >> 16] } else { [word(0), word(1)] }
}

#[cfg(test)]
mod tests {
    use super::address;

    #[test]
    fn clamp_modes() {
        let row = |mode| [-5, -1, 0, 3, 4, 9].map(|position| address(position, 4, mode));
        assert_eq!(
            [row(0), row(1), row(2), row(6)],
            [[3, 3, 0, 3, 0, 1], [3, 0, 0, 3, 3, 1], [0, 0, 0, 3, 3, 3], [-5, -1, 0, 3, 4, 9]]
        );
    }
}

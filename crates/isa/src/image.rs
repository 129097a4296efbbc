//! The sizes of an image instruction's operands, which follow from its op and modifiers.

use crate::{Feature, Flags, Image, Mods, Op, Target};

/// For each `dim`.
const COORDINATES: [u8; 8] = [1, 2, 3, 3, 2, 3, 3, 4];
const GRADIENT_AXES: [u8; 8] = [1, 2, 3, 2, 1, 2, 2, 2];

/// The parts of a ray query, in dwords.
pub(crate) fn ray_parts(op: Op, a16: bool) -> &'static [u8] {
    let parts: &[u8] = match op {
        Op::IMAGE_BVH_INTERSECT_RAY => &[1, 1, 3, 3, 3],
        Op::IMAGE_BVH64_INTERSECT_RAY => &[2, 1, 3, 3, 3],
        Op::IMAGE_BVH8_INTERSECT_RAY => &[2, 2, 3, 3, 1],
        _ => &[2, 2, 3, 3, 2],
    };
    &parts[..parts.len() - usize::from(a16)]
}

impl Target {
    /// The image fields that a ray query must have, apart from `a16`.
    pub fn ray_query_fields(&self) -> Image {
        Image { dmask: 15, unorm: !self.has(Feature::Gfx12Insts), r128: true, ..Image::default() }
    }

    /// The dwords of an image instruction's data or result.
    pub fn image_data_dwords(&self, op: Op, mods: &Mods) -> u8 {
        let image = mods.image();
        let values = match op {
            Op::IMAGE_BVH8_INTERSECT_RAY | Op::IMAGE_BVH_DUAL_INTERSECT_RAY => 10,
            _ if op.info().has(Flags::GATHER) && (op != Op::IMAGE_MSAA_LOAD || self.has(Feature::Gfx11Insts)) => 4,
            _ => image.dmask.count_ones().max(1) as u8,
        };
        let packed = image.d16 && !self.has(Feature::UnpackedD16);
        u8::from(mods.tfe) + if packed { values.div_ceil(2) } else { values }
    }

    /// The dwords of an image instruction's address. Before gfx10 the descriptor decides, and this is the least.
    pub fn image_address_dwords(&self, op: Op, mods: &Mods) -> u8 {
        let (info, image) = (op.info(), mods.image());
        if info.has(Flags::BVH) {
            return ray_parts(op, image.a16).iter().sum();
        }
        let dim = usize::from(image.dim & 7);
        let gradients = match (info.has(Flags::GRADIENTS), info.has(Flags::G16)) {
            (false, _) => 0,
            (true, false) => 2 * GRADIENT_AXES[dim],
            (true, true) => GRADIENT_AXES[dim].next_multiple_of(2),
        };
        let coordinates = if op == Op::IMAGE_GET_RESINFO { 0 } else { COORDINATES[dim] };
        let rest = coordinates + u8::from(info.has(Flags::LOD));
        info.components + gradients + if image.a16 { rest.div_ceil(2) } else { rest }
    }
}

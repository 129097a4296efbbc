//! What an access to an image or a formatted buffer does. It travels as the access's constant second operand.

/// The hardware converts each texel from the format that its resource names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelKind {
    /// An image's texel at whole coordinates. An atomic's operation is `Access::rmw`.
    Image,
    CompareExchange,
    Sample,
    /// One component of each of the four texels that a sample would blend.
    Gather,
    /// One component of four samples of a multisampled texel.
    Samples,
    /// The image's size.
    Size,
    /// The level of detail that a sample would use.
    Level,
    Buffer,
    /// A buffer, in the format [`Texel::format`].
    TypedBuffer,
}

wavec_base::flags! {
    /// Those up to `OFFSET` each add a suffix to the instruction's name, in this order.
    TexelFlags: u16 {
        MIP = 1,
        COMPARE = 1 << 1,
        BIAS = 1 << 2,
        GRADIENTS = 1 << 3,
        COARSE_GRADIENTS = 1 << 4,
        LEVEL = 1 << 5,
        LEVEL_ZERO = 1 << 6,
        CLAMP = 1 << 7,
        OFFSET = 1 << 8,
        /// Components have 16 bits, and are packed in pairs.
        HALF_DATA = 1 << 9,
        HALF_COORDINATES = 1 << 10,
        HALF_GRADIENTS = 1 << 11,
        UNNORMALIZED = 1 << 12,
        /// The result ends in a dword that says whether the texel was resident, or with the next flag, in range.
        STATUS = 1 << 13,
        LEVEL_WARNING = 1 << 14,
        /// A buffer's address is an index and an offset, rather than an offset alone.
        INDEXED = 1 << 15,
    }
}

impl TexelFlags {
    /// As in the names of both intrinsics and instructions.
    pub const SUFFIXES: [(TexelFlags, &str); 9] = [
        (Self::MIP, "mip"),
        (Self::COMPARE, "c"),
        (Self::BIAS, "b"),
        (Self::GRADIENTS, "d"),
        (Self::COARSE_GRADIENTS, "cd"),
        (Self::LEVEL, "l"),
        (Self::LEVEL_ZERO, "lz"),
        (Self::CLAMP, "cl"),
        (Self::OFFSET, "o"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Texel {
    pub kind: TexelKind,
    pub flags: TexelFlags,
    /// An index into [`Texel::DIMENSIONS`], which is also the hardware's number.
    pub dimension: u8,
    /// A bit for each of red, green, blue and alpha.
    pub components: u8,
    pub format: u8,
}

impl Texel {
    /// The name in intrinsics, the number of coordinates, and how many of them have gradients.
    pub const DIMENSIONS: [(&str, usize, usize); 8] = [
        ("1d", 1, 1),
        ("2d", 2, 2),
        ("3d", 3, 3),
        ("cube", 3, 2),
        ("1darray", 2, 1),
        ("2darray", 3, 2),
        ("2dmsaa", 3, 2),
        ("2darraymsaa", 4, 2),
    ];

    pub fn new(kind: TexelKind) -> Texel {
        Texel { kind, flags: TexelFlags::NONE, dimension: 0, components: 0, format: 0 }
    }

    pub fn is_buffer(self) -> bool {
        matches!(self.kind, TexelKind::Buffer | TexelKind::TypedBuffer)
    }

    pub fn has_sampler(self) -> bool {
        matches!(self.kind, TexelKind::Sample | TexelKind::Gather | TexelKind::Level)
    }

    /// How many values a load gives or a store takes.
    pub fn count(self) -> u32 {
        if matches!(self.kind, TexelKind::Gather | TexelKind::Samples) { 4 } else { self.components.count_ones() }
    }

    pub fn to_bits(self) -> u64 {
        let [low, high] = self.flags.0.to_le_bytes();
        u64::from_le_bytes([self.components, self.dimension, self.kind as u8, self.format, low, high, 0, 0])
    }

    pub fn from_bits(bits: u64) -> Option<Texel> {
        use TexelKind::*;
        let [components, dimension, kind, format, low, high, ..] = bits.to_le_bytes();
        let kinds = [Image, CompareExchange, Sample, Gather, Samples, Size, Level, Buffer, TypedBuffer];
        let (kind, flags) = (*kinds.get(usize::from(kind))?, TexelFlags(u16::from_le_bytes([low, high])));
        (dimension < 8 && components < 16).then_some(Texel { kind, flags, dimension, components, format })
    }
}

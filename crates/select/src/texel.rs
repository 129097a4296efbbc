//! Accesses to images and formatted buffers.

use wavec_ir::{Op, Rmw, Texel, TexelFlags as Flag, TexelKind as Kind, Type, Value};
use wavec_isa::{Feature, Image, Mods, Op as Hw};
use wavec_mach::{Bank, Opcode, Operand};

use crate::Selector;
use crate::bytes::Byte;
use crate::emit::{ZERO, word_of};
use crate::values::Words;

/// An address of more dwords than this must be padded to sixteen.
const MAX_EXACT_ADDRESS: usize = 12;
const MAX_SEPARATE_ADDRESSES: usize = 5;

fn atomic_name(rmw: Rmw, ty: Type) -> Option<&'static str> {
    Some(match rmw {
        Rmw::Xchg => "swap",
        Rmw::Add => "add_uint",
        Rmw::Sub => "sub_uint",
        Rmw::And => "and",
        Rmw::Or => "or",
        Rmw::Xor => "xor",
        Rmw::SMax => "max_int",
        Rmw::SMin => "min_int",
        Rmw::UMax => "max_uint",
        Rmw::UMin => "min_uint",
        Rmw::UIncWrap => "inc_uint",
        Rmw::UDecWrap => "dec_uint",
        Rmw::FAdd if ty == Type::V2F16 => "pk_add_f16",
        Rmw::FAdd if ty == Type::V2BF16 => "pk_add_bf16",
        Rmw::FAdd => "add_flt",
        Rmw::FMax => "max_flt",
        Rmw::FMin => "min_flt",
        _ => return None,
    })
}

impl Selector<'_> {
    /// The instruction's name follows from the kind of access and its flags.
    fn texel_op(&self, value: Value, texel: Texel) -> Option<Hw> {
        let op = self.ir[value].op;
        let verb = if op == Op::TexelStore { "store" } else { "load" };
        let mut name = String::with_capacity(40);
        name.extend(match texel.kind {
            Kind::Image if op == Op::TexelAtomic => {
                ["image_atomic_", atomic_name(self.ir.access(value).rmw, self.ty(value))?]
            }
            Kind::Image => ["image_", verb],
            Kind::CompareExchange => ["image_atomic_", "cmpswap"],
            Kind::Sample => ["image_", "sample"],
            Kind::Gather => ["image_", "gather4"],
            // The earlier instruction of this name does something else.
            Kind::Samples if !self.target.has(Feature::Gfx11Insts) => return None,
            Kind::Samples => ["image_", "msaa_load"],
            Kind::Size => ["image_", "get_resinfo"],
            Kind::Level => ["image_", "get_lod"],
            Kind::Buffer => ["buffer_", verb],
            Kind::TypedBuffer => ["tbuffer_", verb],
        });
        name.extend(Flag::SUFFIXES.iter().filter(|row| texel.flags.has(row.0)).flat_map(|row| ["_", row.1]));
        if texel.is_buffer() {
            let size = if texel.flags.has(Flag::HALF_DATA) { "_d16" } else { "" };
            name.extend([size, "_format_", &"xyzw"[..texel.count() as usize]]);
        }
        // Where memory instructions can use AGPRs, the bit that asked for a status chooses those.
        if texel.flags.has(Flag::STATUS) && self.target.has(Feature::UnifiedVgprFile) {
            return None;
        }
        // Without the instructions made for them, gradients have the size of the coordinates.
        let (half_gradients, has_g16) =
            (texel.flags.has(Flag::HALF_GRADIENTS), self.target.supports(Hw::IMAGE_SAMPLE_D_G16));
        let has_gradients = texel.flags.has_any(Flag::GRADIENTS | Flag::COARSE_GRADIENTS);
        if half_gradients && (has_g16 || !texel.flags.has(Flag::HALF_COORDINATES)) {
            name.push_str("_g16");
        } else if has_gradients && !has_g16 && half_gradients != texel.flags.has(Flag::HALF_COORDINATES) {
            return None;
        }
        Hw::from_name(&name)
    }

    /// If a plain image load has words that nothing reads, leaves them out of `texel` and returns the mask of the rest.
    fn drop_unused_components(&self, value: Value, texel: &mut Texel) -> Option<u8> {
        let is_plain = matches!(texel.kind, Kind::Image | Kind::Sample)
            && !texel.flags.has_any(Flag::HALF_DATA | Flag::STATUS | Flag::LEVEL_WARNING | Flag::COMPARE)
            && self.ty(value).dwords() == texel.count();
        let wanted = self.usage.words_read(value).filter(|wanted| is_plain && wanted.count_ones() < texel.count())?;
        let present = (0..4).filter(|component| texel.components >> component & 1 != 0);
        texel.components = present.zip(0..).fold(0, |mask, (component, word)| mask | (wanted >> word & 1) << component);
        Some(wanted)
    }

    pub(crate) fn texel(&mut self, value: Value) {
        let (mut texel, [resource, _, scalars, address, data]) = (self.ir.texel(value), self.ir.operands(value));
        let wanted = self.drop_unused_components(value, &mut texel);
        let lacks = |flag, feature| texel.flags.has(flag) && !self.target.has(feature);
        let op = self.texel_op(value, texel);
        let Some(op) = op
            .filter(|_| !lacks(Flag::HALF_DATA, Feature::Insts16) && !lacks(Flag::HALF_COORDINATES, Feature::Packed16))
        else {
            return self.refuse(format!(
                "{} has no instruction for this access to an image or a formatted buffer",
                self.target.name()
            ));
        };
        let (mods, mut sources, more_addresses) = match texel.is_buffer() {
            true => self.format_operands(texel, resource, scalars, address),
            false => self.image_operands(op, texel, resource, scalars, address),
        };
        let is_unpacked = texel.flags.has(Flag::HALF_DATA) && self.target.has(Feature::UnpackedD16);
        let has_status = texel.flags.has_any(Flag::STATUS | Flag::LEVEL_WARNING);
        let dwords = match self.ir[value].op {
            Op::TexelLoad if wanted.is_some() => texel.count(),
            Op::TexelLoad if is_unpacked => texel.count() + u32::from(has_status),
            Op::TexelAtomic => self.ty(data).dwords(),
            _ => self.ty(value).dwords(),
        } as u8;
        if is_unpacked && self.ir[value].op != Op::TexelLoad {
            let half = |index: u32| {
                let field = self.field(data, index * 2, 2);
                self.lowered(field)
            };
            let halves: Words = (0..texel.count()).map(half).collect();
            sources.push(self.collect(Bank::Vector, &halves));
        } else if self.ir[value].op != Op::TexelLoad {
            sources.push(self.tuple(data, Bank::Vector));
        }
        let overwritten = sources.get(3).copied().filter(|_| self.usage.count(value) > 0);
        sources.extend(more_addresses);
        // An atomic returns its result in its data.
        sources.extend(overwritten);
        // A load that reports a failure writes nothing else.
        sources.extend(has_status.then(|| self.collect(Bank::Vector, &[ZERO; 5][..dwords.into()])));
        let returns = self.ir[value].op == Op::TexelLoad || self.usage.count(value) > 0;
        let result = returns.then(|| self.temp(Bank::Vector, dwords).into());
        let (cache, memory) = (self.cache_policy(value), self.order_of(value, self.ir[value].op != Op::TexelLoad));
        let inst = self.push(Opcode::Real(op), result.as_slice(), &sources);
        (inst.mods, inst.memory, inst.keeps) = (Mods { cache, ..mods }, memory, has_status || overwritten.is_some());
        let Some(result) = result else { return };
        if !is_unpacked {
            let word = |index: u8| match wanted {
                Some(wanted) if wanted >> index & 1 == 0 => Operand::Undef(1),
                Some(wanted) => word_of(result, (wanted & ((1 << index) - 1)).count_ones() as u8),
                None => word_of(result, index),
            };
            let words: Words = (0..self.ty(value).dwords() as u8).map(word).collect();
            return self.define_words(value, &words);
        }
        let byte = |half: u8, byte| {
            if half < texel.count() as u8 { Byte::From(word_of(result, half), byte) } else { Byte::Any }
        };
        let pair = |low: u8| self.compose([byte(low, 0), byte(low, 1), byte(low + 1, 0), byte(low + 1, 1)]);
        let mut words: Words = (0..texel.count() as u8).step_by(2).map(pair).collect();
        words.extend(has_status.then(|| word_of(result, dwords - 1)));
        self.define_words(value, &words);
    }

    fn format_operands(
        &mut self,
        texel: Texel,
        resource: Value,
        scalar_offset: Value,
        address: Value,
    ) -> (Mods, Words, Words) {
        let words = self.words_of(address);
        let index = texel.flags.has(Flag::INDEXED).then_some(words[0]);
        let (lane_offset, offset) = match words[words.len() - 1] {
            Operand::Const(offset) if offset < 1 << 12 => (ZERO, offset as i32),
            word => (word, 0),
        };
        let address = self.buffer_operands(resource, index, lane_offset, scalar_offset, offset);
        let mods = Mods { family: texel.format.into(), tfe: texel.flags.has(Flag::STATUS), ..address.mods };
        (mods, address.operands[..].into(), Words::new())
    }

    /// Also gives the addresses after the first.
    fn image_operands(
        &mut self,
        op: Hw,
        texel: Texel,
        resource: Value,
        sampler: Value,
        address: Value,
    ) -> (Mods, Words, Words) {
        let (has, names_dimension) = (|flag| texel.flags.has(flag), self.target.has(Feature::Nsa));
        let mut mods = Mods { tfe: has(Flag::STATUS), ..Mods::default() };
        mods.set_image(Image {
            dmask: texel.components,
            dim: if names_dimension { texel.dimension } else { 0 },
            da: !names_dimension
                && matches!(
                    Texel::DIMENSIONS[usize::from(texel.dimension)].0,
                    "cube" | "1darray" | "2darray" | "2darraymsaa"
                ),
            // Without a sampler, coordinates count texels.
            unorm: has(Flag::UNNORMALIZED)
                || !texel.has_sampler() && (texel.kind == Kind::Samples || !self.target.has(Feature::Gfx12Insts)),
            r128: false,
            a16: has(Flag::HALF_COORDINATES),
            lwe: has(Flag::LEVEL_WARNING),
            d16: has(Flag::HALF_DATA),
        });
        let mut addresses = self.image_addresses(op, address);
        let sampler = if texel.has_sampler() { self.tuple(sampler, Bank::Scalar) } else { Operand::None };
        let sources = Words::from_slice(&[addresses.remove(0), self.tuple(resource, Bank::Scalar), sampler]);
        (mods, sources, addresses)
    }

    /// One run of registers, or separate ones where that saves copies or the processor knows no other way.
    fn image_addresses(&mut self, op: Hw, address: Value) -> Words {
        let mut words = self.words_of(address);
        let is_scattered = self.as_range(&words).is_none() && words.len() <= MAX_SEPARATE_ADDRESSES;
        // Separate addresses then cost a clause, which one copy saved is not worth.
        let has_bugs = self.target.has(Feature::NsaBugs);
        let count = if self.target.has(Feature::Gfx12Insts) {
            // A sampler takes the place of one.
            let samples = op == Hw::IMAGE_MSAA_LOAD || op.info().srcs()[2].bits > 0;
            words.len().min(MAX_SEPARATE_ADDRESSES - usize::from(samples))
        } else if is_scattered && self.target.has(Feature::Nsa) && (words.len() > 2 || !has_bugs) {
            words.len()
        } else {
            1
        };
        if count == 1 && words.len() > MAX_EXACT_ADDRESS {
            words.resize(16, Operand::Undef(1));
        }
        let mut addresses: Words = words[..count - 1].iter().map(|&word| self.in_vector(word, 1)).collect();
        addresses.push(self.tuple_of(address, count as u8 - 1, &words[count - 1..], Bank::Vector));
        addresses
    }
}

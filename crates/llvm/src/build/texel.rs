//! Calls of the intrinsics that access images and formatted buffers.

use smallvec::SmallVec;
use wavec_ir::{Access, Op, Rmw, Texel, TexelFlags as Flag, TexelKind as Kind, Type, Value};

use super::Body;
use super::callee::{Callee, atomic_operation};
use crate::Result;

type Values = SmallVec<[Value; 12]>;

/// `name` lacks its `llvm.amdgcn.image.`.
pub fn image_callee(name: &str) -> Option<Callee> {
    let (name, dimension) = name.rsplit_once('.')?;
    let dimension = Texel::DIMENSIONS.iter().position(|row| row.0 == dimension)? as u8;
    let (stem, mut rest) = name.split_once('.').unwrap_or((name, ""));
    let mut rmw = Rmw::Xchg;
    let (op, kind) = match (stem, rest) {
        ("atomic", "cmpswap") => (Op::TexelAtomic, Kind::CompareExchange),
        ("atomic", _) => {
            rmw = match rest {
                "add.flt" | "pk.add.f16" | "pk.add.bf16" => Rmw::FAdd,
                "min.flt" => Rmw::FMin,
                "max.flt" => Rmw::FMax,
                _ => atomic_operation(rest)?,
            };
            (Op::TexelAtomic, Kind::Image)
        }
        ("msaa", "load") => (Op::TexelLoad, Kind::Samples),
        ("load", "" | "mip") => (Op::TexelLoad, Kind::Image),
        ("store", "" | "mip") => (Op::TexelStore, Kind::Image),
        ("sample", _) => (Op::TexelLoad, Kind::Sample),
        ("gather4", _) => (Op::TexelLoad, Kind::Gather),
        ("getresinfo", "") => (Op::TexelLoad, Kind::Size),
        ("getlod", "") => (Op::TexelLoad, Kind::Level),
        _ => return None,
    };
    if matches!(stem, "atomic" | "msaa") {
        rest = "";
    }
    let flag = |word| Flag::SUFFIXES.iter().find(|row| row.1 == word).map(|row| row.0);
    let flags = rest.split_terminator('.').try_fold(Flag::NONE, |flags, word| Some(flags | flag(word)?))?;
    Some(Callee::Texel { op, rmw, texel: Texel { flags, dimension, ..Texel::new(kind) } })
}

/// `name` lacks its `llvm.amdgcn.raw.` or `llvm.amdgcn.struct.`, and any `ptr.`.
pub fn format_callee(name: &str, indexed: bool) -> Option<Callee> {
    let (op, kind) = match name {
        "buffer.load.format" => (Op::TexelLoad, Kind::Buffer),
        "buffer.store.format" => (Op::TexelStore, Kind::Buffer),
        "tbuffer.load" => (Op::TexelLoad, Kind::TypedBuffer),
        "tbuffer.store" => (Op::TexelStore, Kind::TypedBuffer),
        _ => return None,
    };
    let flags = if indexed { Flag::INDEXED } else { Flag::NONE };
    Some(Callee::Texel { op, rmw: Rmw::Xchg, texel: Texel { flags, ..Texel::new(kind) } })
}

/// The operands of a call that have not been read yet.
struct Operands<'a>(&'a [Value]);

impl<'a> Operands<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [Value]> {
        match self.0.split_off(..count) {
            Some(taken) => Ok(taken),
            None => refuse!("this intrinsic has too few operands"),
        }
    }

    fn next(&mut self) -> Result<Value> {
        Ok(self.take(1)?[0])
    }
}

/// The operands of the access, before its data is packed.
struct Parts {
    resource: Value,
    /// The sampler, or a buffer's scalar offset.
    scalars: Value,
    address: Values,
}

impl Body {
    /// `results` are the call's: the data, and perhaps a status. Returns a value for each.
    pub(super) fn texel(
        &mut self,
        op: Op,
        rmw: Rmw,
        mut texel: Texel,
        results: &[Type],
        args: &[Value],
    ) -> Result<Values> {
        let mut args = Operands(args);
        let data = args.take(match (op, texel.kind) {
            (Op::TexelLoad, _) => 0,
            (_, Kind::CompareExchange) => 2,
            _ => 1,
        })?;
        let ty = match (op, data, results) {
            (Op::TexelLoad, _, &[ty] | &[ty, Type::I32]) => ty,
            (Op::TexelStore, &[data], []) => self.ty(data),
            (Op::TexelAtomic, _, &[ty]) if data.iter().all(|&data| self.ty(data) == ty) => ty,
            _ => refuse!("the result does not fit this intrinsic"),
        };
        match (op, ty.bits(), ty.element_bits()) {
            (Op::TexelAtomic, 32 | 64, _) => texel.components = (1 << (ty.dwords() * data.len() as u32)) - 1,
            (Op::TexelLoad | Op::TexelStore, ..=128, 32) | (Op::TexelLoad | Op::TexelStore, ..=64, 16) => {
                texel.components = (1 << ty.lanes()) - 1;
                texel.flags |= if ty.element_bits() == 16 { Flag::HALF_DATA } else { Flag::NONE };
            }
            _ => refuse!("a texel cannot be accessed as {ty}"),
        }
        let parts = match texel.is_buffer() {
            true => self.format_parts(&mut texel, &mut args)?,
            false => self.image_parts(op, &mut texel, &mut args)?,
        };
        let [policy] = super::intrinsics::exactly(args.0)?;
        if texel.is_buffer() && results.len() == 2 {
            texel.flags |= Flag::STATUS;
        }
        let has_status = texel.flags.has_any(Flag::STATUS | Flag::LEVEL_WARNING);
        if has_status && op != Op::TexelLoad {
            refuse!("only a load can report a texel's status");
        }
        if texel.components == 0 && !has_status {
            return Ok(results.iter().map(|&ty| self.function.undef(ty)).collect());
        }
        texel.components = texel.components.max(1);
        let access = Access { rmw, ..self.policy_access(policy, 4)? };
        let bits = texel.count() * ty.element_bits();
        let data = match data {
            [] => self.function.undef(Type::I32),
            _ if op == Op::TexelStore => self.resized(Type::I32.with_lanes(bits.div_ceil(32)), data[0], bits),
            _ => self.at().merge(ty.with_lanes(ty.lanes() * data.len() as u32), data),
        };
        let address = self.at().merge(Type::I32.with_lanes(parts.address.len() as u32), &parts.address);
        let args = [parts.resource, self.function.constant(Type::I64, texel.to_bits()), parts.scalars, address, data];
        if op != Op::TexelLoad {
            let old = self.at().access(op, results.first().copied().unwrap_or(Type::VOID), &args, access);
            return Ok(Values::from_elem(old, results.len()));
        }
        let dwords = bits.div_ceil(32);
        let loaded = self.at().access(op, Type::I32.with_lanes(dwords + u32::from(has_status)), &args, access);
        let status =
            if has_status { self.at().unmerge(Type::I32, loaded, dwords * 32) } else { self.function.undef(Type::I32) };
        Ok([self.resized(ty, loaded, bits), status].into_iter().take(results.len()).collect())
    }

    /// Up to `bits` low bits of a value, padded with undefined ones.
    fn resized(&mut self, ty: Type, value: Value, bits: u32) -> Value {
        let bits = bits.min(ty.bits()).min(self.ty(value).bits());
        if bits == ty.bits() {
            return self.at().unmerge(ty, value, 0);
        }
        let pieces = [self.at().unmerge(Type::int(bits), value, 0), self.function.undef(Type::int(ty.bits() - bits))];
        self.at().merge(ty, &pieces)
    }

    fn format_parts(&mut self, texel: &mut Texel, args: &mut Operands) -> Result<Parts> {
        let resource = args.next()?;
        let address = args.take(1 + usize::from(texel.flags.has(Flag::INDEXED)))?.into();
        let scalars = args.next()?;
        if texel.kind == Kind::TypedBuffer {
            texel.format = self.immediate(args.next()?)? as u8 & 0x7f;
        }
        Ok(Parts { resource, scalars, address })
    }

    /// The operands are in the order of the hardware's address: offsets, bias, reference, gradients, coordinates.
    fn image_parts(&mut self, op: Op, texel: &mut Texel, args: &mut Operands) -> Result<Parts> {
        if op != Op::TexelAtomic {
            texel.components = self.immediate(args.next()?)? as u8 & 15;
        }
        let (flags, (_, coordinates, axes)) = (texel.flags, Texel::DIMENSIONS[usize::from(texel.dimension)]);
        let mut address = Values::new();
        for _ in [Flag::OFFSET, Flag::BIAS, Flag::COMPARE].into_iter().filter(|&flag| flags.has(flag)) {
            self.pack(args.take(1)?, &mut address)?;
        }
        for _ in 0..if flags.has_any(Flag::GRADIENTS | Flag::COARSE_GRADIENTS) { 2 } else { 0 } {
            texel.flags |= if self.pack(args.take(axes)?, &mut address)? { Flag::HALF_GRADIENTS } else { Flag::NONE };
        }
        let count = match texel.kind {
            Kind::Size => 1,
            _ => coordinates + usize::from(flags.has_any(Flag::MIP | Flag::LEVEL | Flag::CLAMP)),
        };
        let mut coordinates = args.take(count)?;
        // Level zero needs no operand.
        if flags.has_any(Flag::MIP | Flag::LEVEL) && self.function.as_constant(coordinates[count - 1]) == Some(0) {
            let level = if flags.has(Flag::LEVEL) { Flag::LEVEL_ZERO } else { Flag::NONE };
            (texel.flags, coordinates) =
                (texel.flags.without(Flag::MIP | Flag::LEVEL) | level, &coordinates[..count - 1]);
        }
        texel.flags |= if self.pack(coordinates, &mut address)? { Flag::HALF_COORDINATES } else { Flag::NONE };
        let (resource, mut scalars) = (args.next()?, self.function.undef(Type::I32));
        if texel.has_sampler() {
            scalars = args.next()?;
            texel.flags |= if self.immediate(args.next()?)? != 0 { Flag::UNNORMALIZED } else { Flag::NONE };
        }
        let reports = [Flag::NONE, Flag::STATUS, Flag::LEVEL_WARNING, Flag::STATUS | Flag::LEVEL_WARNING];
        let Some(&reports) = reports.get(self.immediate(args.next()?)? as usize) else {
            refuse!("the texture failure control of this intrinsic must be 0 to 3")
        };
        texel.flags |= reports;
        Ok(Parts { resource, scalars, address })
    }

    /// Appends numbers of one size as dwords, and returns whether they have 16 bits.
    fn pack(&mut self, numbers: &[Value], dwords: &mut Values) -> Result<bool> {
        let ty = self.ty(numbers[0]);
        if !matches!(ty.bits(), 16 | 32) || numbers.iter().any(|&number| self.ty(number) != ty) {
            refuse!("an image's coordinates must be numbers of one type, of 16 or 32 bits");
        }
        for group in numbers.chunks(32 / ty.bits() as usize) {
            let high = group.get(1).copied().unwrap_or(self.function.undef(ty));
            dwords.push(if ty.bits() == 32 { group[0] } else { self.at().merge(Type::I32, &[group[0], high]) });
        }
        Ok(ty.bits() == 16)
    }
}

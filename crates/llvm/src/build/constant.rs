//! Constants, and their two uses: as operands and as initializers.

use smallvec::SmallVec;
use wavec_base::size_limit;
use wavec_ir::{AddressSpace, Flags, Initializer, Op, StoredAddress, SymbolId, Type, Value, low_mask, sign_extend};

use super::budget::VALUE_COST;
use super::memory::Step;
use super::{Body, Context, Definition, Name, Operand, Ty};
use crate::{MAX_NESTING, Result};

/// Up to the last byte that is not zero.
const MAX_INITIALIZER_BYTES: u64 = size_limit(1 << 28);
/// Bitcode shares constants, so a few records can describe a huge tree.
const MAX_CONSTANT_STEPS: u32 = size_limit(1 << 26) as u32;

wavec_base::id!(
    /// An index into [`Context::constants`].
    ConstantId,
    "constant"
);

/// The bits of a vector's element, or `None` if it is undefined.
pub type Lane = Option<u64>;

#[derive(Clone, Debug)]
pub enum Constant {
    Zero,
    Undef,
    /// A scalar, as little-endian words.
    Bits(SmallVec<[u64; 2]>),
    /// The scalars of an array or a vector, of at most 64 bits each.
    Data(Vec<u64>),
    /// The members of an aggregate or a vector.
    Members(Vec<ConstantId>),
    Splat(ConstantId),
    Address(Name),
    /// A cast, a binary operation, a comparison or a selection.
    Expression {
        op: Op,
        imm: u32,
        operands: Vec<ConstantId>,
    },
    Gep {
        source: Ty,
        flags: Flags,
        operands: Vec<ConstantId>,
    },
    /// Only a call can use it.
    Assembly(Box<super::AssemblySource>),
    /// An error, if anything uses it.
    Refused(String),
}

/// A number, or a symbol's address plus that number.
type Relocatable = (Option<SymbolId>, u64);

impl Context {
    /// Accounts for one more level of a constant.
    fn deeper(&self, depth: u32) -> Result<u32> {
        self.constant_steps.set(self.constant_steps.get() + 1);
        if depth >= MAX_NESTING {
            refuse!("constants and aliases may nest at most {MAX_NESTING} deep");
        }
        if self.constant_steps.get() > MAX_CONSTANT_STEPS {
            refuse!("the module's constants expand to more than {MAX_CONSTANT_STEPS} parts");
        }
        Ok(depth + 1)
    }

    pub fn add_constant(&mut self, ty: Ty, constant: Constant) -> ConstantId {
        self.constants.push((ty, constant));
        ConstantId(self.constants.len() as u32 - 1)
    }

    pub(super) fn constant(&self, id: ConstantId) -> Result<&(Ty, Constant)> {
        match self.constants.get(id.index()) {
            Some((_, Constant::Refused(reason))) => refuse!("{reason}"),
            Some(constant) => Ok(constant),
            None => refuse!("a constant refers to one that does not exist"),
        }
    }

    fn check_count(&self, ty: Ty, count: usize) -> Result<()> {
        let expected = if let Ty::Simple(vector) = ty { vector.lanes().into() } else { self.types.member_count(ty) };
        if expected != count as u64 {
            refuse!("a constant of type {} has {expected} members, not {count}", self.types.name(ty));
        }
        Ok(())
    }

    /// The type and offset of a member of an aggregate or a vector.
    fn member_of(&self, ty: Ty, index: usize) -> Result<(Ty, u64)> {
        Ok(match ty {
            Ty::Simple(vector) => (Ty::Simple(vector.element()), index as u64 * u64::from(vector.element().bytes())),
            _ => self.types.member(ty, index as u64).map(|member| (member.ty, member.offset))?,
        })
    }

    /// Lists the lanes of a scalar or vector constant, if all are plain numbers of at most 64 bits.
    pub fn lanes(&self, id: ConstantId, lanes: &mut Vec<Lane>) -> bool {
        let Ok(&(Ty::Simple(ty), ref constant)) = self.constant(id) else { return false };
        let scalar = |constant: &Constant| match constant {
            Constant::Zero => Some(Some(0)),
            Constant::Undef => Some(None),
            Constant::Bits(words) => Some(words.first().copied()),
            _ => None,
        };
        let member = |id: &ConstantId| {
            self.constant(*id).ok().filter(|member| member.0 == Ty::Simple(ty.element())).and_then(|it| scalar(&it.1))
        };
        let repeat = |lane: Option<Lane>| lane.into_iter().cycle().take(ty.lanes() as usize);
        lanes.clear();
        match constant {
            Constant::Data(data) => lanes.extend(data.iter().copied().map(Some)),
            Constant::Members(members) if members.len() == ty.lanes() as usize => {
                lanes.extend(members.iter().map_while(member))
            }
            Constant::Splat(element) => lanes.extend(repeat(member(element))),
            _ => lanes.extend(repeat(scalar(constant))),
        }
        ty.element_bits() <= 64 && lanes.len() == ty.lanes() as usize
    }

    fn relocatable(&self, id: ConstantId, depth: u32) -> Result<Relocatable> {
        let depth = self.deeper(depth)?;
        let (ty, constant) = self.constant(id)?;
        let ty = ty.simple()?;
        let value = match constant {
            _ if ty.is_vector() || ty.bits() > 64 => None,
            Constant::Zero | Constant::Undef => Some((None, 0)),
            Constant::Bits(words) => words.first().map(|&bits| (None, bits)),
            Constant::Address(name) => match self.names[name.index()].definition {
                Definition::Symbol(symbol) => (self.symbol_type(symbol).bits() == 64).then_some((Some(symbol), 0)),
                Definition::Alias(target) => Some(self.relocatable(target, depth)?),
                _ => refuse!("`@{}` is not defined", self.text(*name)),
            },
            Constant::Gep { source, operands, .. } if !operands.is_empty() => {
                let (symbol, mut offset) = self.relocatable(operands[0], depth)?;
                let mut current = *source;
                for (position, &index) in operands[1..].iter().enumerate() {
                    let (None, bits) = self.relocatable(index, depth)? else { refuse!("an index must be a number") };
                    let index = sign_extend(bits, self.constant(index)?.0.simple()?.bits()) as u64;
                    offset = offset.wrapping_add(match self.types.step(&mut current, position, Some(index))? {
                        Step::Field(offset) => offset,
                        Step::Stride(stride) => stride.wrapping_mul(index),
                    });
                }
                Some((symbol, offset))
            }
            Constant::Expression { op, operands, .. } => self.relocatable_expression(*op, ty, operands, depth)?,
            _ => None,
        };
        match value {
            Some((None, bits)) => Ok((None, bits & low_mask(ty.bits()))),
            Some(address) if ty.bits() == 64 => Ok(address),
            _ => refuse!("an initializer can hold only numbers, and 64-bit addresses with a constant offset"),
        }
    }

    fn relocatable_expression(&self, op: Op, to: Type, args: &[ConstantId], depth: u32) -> Result<Option<Relocatable>> {
        let values = args.iter().map(|&arg| self.relocatable(arg, depth)).collect::<Result<Vec<_>>>()?;
        let null = |ty: Type| match ty.space() {
            Some(AddressSpace::Local | AddressSpace::Private | AddressSpace::Region) => u32::MAX.into(),
            _ => 0,
        };
        Ok(match (op, &values[..]) {
            (Op::Bitcast | Op::PtrToInt | Op::IntToPtr | Op::Trunc | Op::ZExt, &[value]) => Some(value),
            (Op::AddrSpaceCast, &[value]) => match self.constant(args[0])?.0.simple()? {
                from if value == (None, null(from)) => Some((None, null(to))),
                from => (from.bits() == 64 && to.bits() == 64).then_some(value),
            },
            (Op::Add, &[(symbol, a), (None, b)] | &[(None, a), (symbol, b)]) => Some((symbol, a.wrapping_add(b))),
            (Op::Sub, &[(symbol, a), (None, b)]) => Some((symbol, a.wrapping_sub(b))),
            _ => None,
        })
    }

    pub(super) fn listed_symbols(&self, list: ConstantId) -> Vec<SymbolId> {
        self.members(list).iter().filter_map(|&member| self.named_symbol(member, true)).collect()
    }

    pub(super) fn members(&self, aggregate: ConstantId) -> &[ConstantId] {
        if let Ok((_, Constant::Members(members))) = self.constant(aggregate) { members } else { &[] }
    }

    /// The symbol behind casts and aliases, and with `inside` behind offsets too.
    pub(super) fn named_symbol(&self, mut id: ConstantId, inside: bool) -> Option<SymbolId> {
        for _ in 0..MAX_NESTING {
            id = match &self.constant(id).ok()?.1 {
                Constant::Expression { operands, .. } | Constant::Gep { operands, .. }
                    if inside || operands.len() == 1 =>
                {
                    *operands.first()?
                }
                Constant::Address(name) => match self.names[name.index()].definition {
                    Definition::Symbol(symbol) => return Some(symbol),
                    Definition::Alias(target) => target,
                    _ => return None,
                },
                _ => return None,
            };
        }
        None
    }

    pub(super) fn initializer(&self, value: ConstantId, ty: Ty) -> Result<Initializer> {
        self.types.expect(ty, self.constant(value)?.0)?;
        let mut initializer = Initializer::default();
        self.write(&mut initializer, value, 0, 0)?;
        Ok(initializer)
    }

    fn write(&self, image: &mut Initializer, id: ConstantId, offset: u64, depth: u32) -> Result<()> {
        let depth = self.deeper(depth)?;
        let &(ty, ref constant) = self.constant(id)?;
        let mut lanes = Vec::new();
        match (constant, ty) {
            (Constant::Zero | Constant::Undef, _) => {}
            (_, Ty::Simple(vector)) if vector.is_vector() && self.lanes(id, &mut lanes) => {
                let width = vector.element_bits();
                for (index, lane) in lanes.iter().enumerate() {
                    put_bits(image, offset, index as u32 * width, lane.unwrap_or(0) & low_mask(width))?;
                }
            }
            (Constant::Bits(words), Ty::Simple(scalar)) if !scalar.is_vector() => {
                for (first, word) in (0..scalar.bits()).step_by(64).zip(words) {
                    put_bits(image, offset, first, word & low_mask(scalar.bits() - first))?;
                }
            }
            (Constant::Data(data), _) => {
                self.check_count(ty, data.len())?;
                for (index, bits) in data.iter().enumerate() {
                    let (member, at) = self.member_of(ty, index)?;
                    put_bits(image, offset + at, 0, bits & low_mask(member.simple()?.bits()))?;
                }
            }
            (Constant::Members(_), Ty::Simple(vector)) if vector.element_bits() % 8 != 0 => {
                refuse!("an initializer of type {vector} is not supported")
            }
            (Constant::Members(members), _) => {
                self.check_count(ty, members.len())?;
                for (index, &member) in members.iter().enumerate() {
                    let (expected, at) = self.member_of(ty, index)?;
                    self.types.expect(expected, self.constant(member)?.0)?;
                    if self.types.leaf_count(expected) > 0 {
                        self.write(image, member, offset + at, depth)?;
                    }
                }
            }
            _ => match self.relocatable(id, depth)? {
                (Some(target), addend) => image.addresses.push(StoredAddress { offset, target, addend: addend as i64 }),
                (None, bits) => put_bits(image, offset, 0, bits)?,
            },
        }
        Ok(())
    }
}

fn put_bits(image: &mut Initializer, offset: u64, first_bit: u32, bits: u64) -> Result<()> {
    let bits = u128::from(bits) << (first_bit % 8);
    let start = offset + u64::from(first_bit / 8);
    let end = start + u64::from((128 - bits.leading_zeros()).div_ceil(8));
    if bits != 0 {
        if end > MAX_INITIALIZER_BYTES {
            refuse!("an initializer may have at most 256 MiB of data");
        }
        extend_with_zeros(&mut image.bytes, end as usize);
        image.bytes[start as usize..end as usize].iter_mut().zip(bits.to_le_bytes()).for_each(|(to, byte)| *to |= byte);
    }
    Ok(())
}

/// A long gap comes from fresh zeroed pages, which cost nothing until they are written.
fn extend_with_zeros(bytes: &mut Vec<u8>, length: usize) {
    if length > 2 * bytes.capacity() {
        let earlier = std::mem::replace(bytes, vec![0; length]);
        bytes[..earlier.len()].copy_from_slice(&earlier);
    } else if length > bytes.len() {
        bytes.resize(length, 0);
    }
}

impl Body {
    /// An undefined lane repeats a defined one, which keeps a splat a splat.
    pub fn vector(&mut self, ty: Type, lanes: &[Lane]) -> Value {
        match lanes.iter().find_map(|&lane| lane) {
            Some(fill) => self.function.vector_constant(ty, |index| lanes[index as usize].unwrap_or(fill)),
            None => self.function.undef(ty),
        }
    }

    pub fn address(&mut self, context: &Context, name: Name, depth: u32) -> Result<Operand> {
        let (symbol, op, index) = match context.names[name.index()].definition {
            Definition::Symbol(symbol @ SymbolId::Function(id)) => (symbol, Op::FunctionAddress, id.0),
            Definition::Symbol(symbol @ SymbolId::Global(id)) => (symbol, Op::GlobalAddress, id.0),
            Definition::Alias(target) => return self.expand(context, target, depth),
            Definition::Intrinsic(_) => refuse!("`@{}` has no address", context.text(name)),
            Definition::Missing => refuse!("`@{}` is not defined", context.text(name)),
        };
        let value = self.function.floating(op, context.symbol_type(symbol), index);
        Ok(self.operand(value))
    }

    /// Makes a constant's value. Expressions become instructions of the current block.
    pub fn expand(&mut self, context: &Context, id: ConstantId, depth: u32) -> Result<Operand> {
        let depth = context.deeper(depth)?;
        let &(ty, ref constant) = context.constant(id)?;
        self.spend(VALUE_COST + if let Ty::Simple(simple) = ty { simple.lanes().into() } else { 0 })?;
        let types = &context.types;
        let mut lanes = std::mem::take(&mut self.lanes);
        let plain = context.lanes(id, &mut lanes).then(|| ty.simple().map(|ty| self.vector(ty, &lanes)));
        self.lanes = lanes;
        if let Some(value) = plain {
            return Ok(self.operand(value?));
        }
        let expand_all = |body: &mut Body, ids: &[ConstantId]| {
            ids.iter().map(|&id| body.expand(context, id, depth)).collect::<Result<SmallVec<[Operand; 4]>>>()
        };
        let operand = match constant {
            Constant::Zero => self.for_leaves(types, ty, |body, leaf, _| Ok(body.function.constant(leaf.0, 0)))?,
            Constant::Undef => self.for_leaves(types, ty, |body, leaf, _| Ok(body.function.undef(leaf.0)))?,
            Constant::Bits(words) => {
                let scalar = self.function.wide_constant(ty.simple()?.element(), words);
                let value = self.splat(scalar, ty.simple()?.lanes());
                self.operand(value)
            }
            Constant::Splat(element) => {
                let scalar = self.expand(context, *element, depth)?;
                types.expect(Ty::Simple(ty.simple()?.element()), scalar.ty)?;
                let value = self.splat(scalar.value()?, ty.simple()?.lanes());
                self.operand(value)
            }
            Constant::Data(data) => {
                context.check_count(ty, data.len())?;
                self.for_leaves(types, ty, |body, (leaf, _), index| match data.get(index) {
                    Some(&bits) if !leaf.is_vector() => Ok(body.function.constant(leaf, bits)),
                    _ => refuse!("this constant does not fit its type"),
                })?
            }
            Constant::Members(members) => {
                context.check_count(ty, members.len())?;
                let mut leaves = Vec::new();
                for (index, member) in expand_all(self, members)?.iter().enumerate() {
                    types.expect(context.member_of(ty, index)?.0, member.ty)?;
                    leaves.extend(self.leaves(types, *member));
                }
                if let (Ty::Simple(vector), 2..) = (ty, leaves.len()) {
                    leaves = vec![self.at().merge(vector, &leaves)];
                }
                if leaves.len() as u64 != types.leaf_count(ty) {
                    refuse!("this constant does not fit its type");
                }
                self.for_leaves(types, ty, |_, _, index| Ok(leaves[index]))?
            }
            Constant::Refused(reason) => refuse!("{reason}"),
            Constant::Assembly(_) => refuse!("inline assembly can only be called"),
            Constant::Address(name) => self.address(context, *name, depth)?,
            Constant::Gep { source, flags, operands } => {
                let operands = expand_all(self, operands)?;
                self.gep(types, *source, *flags, &operands)?
            }
            Constant::Expression { op, imm, operands } => match (op, &expand_all(self, operands)?[..]) {
                (Op::Select, &[condition, a, b]) => self.select(types, condition, a, b, Flags::NONE)?,
                (Op::ICmp | Op::FCmp, &[a, b]) => self.compare(*op, *imm, a.value()?, b.value()?, Flags::NONE),
                (_, &[a, b]) => self.arithmetic(*op, &[a.value()?, b.value()?], Flags::NONE),
                (_, &[from]) => self.cast(*op, from.value()?, ty.simple()?, Flags::NONE)?,
                _ => refuse!("this constant expression has the wrong number of operands"),
            },
        };
        types.expect(ty, operand.ty)?;
        Ok(operand)
    }
}

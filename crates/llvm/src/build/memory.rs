//! Address arithmetic, allocations, loads, stores and atomics.

use wavec_ir::{Access, AccessFlags, AddressSpace, Block, Flags, IntPredicate, Op, Ordering, Scope, Type, Value};

use super::{Body, Operand, Shape, Ty, Types};
use crate::{Result, lossy};

const MAX_SLOT_BYTES: u64 = 1 << 30;

/// What one index of a `getelementptr` does.
pub(super) enum Step {
    Field(u64),
    Stride(u64),
}

pub fn alignment(bytes: u64) -> Result<u32> {
    if !bytes.is_power_of_two() || bytes > 1 << 32 {
        refuse!("an alignment must be a power of two up to 2^32, not {bytes}");
    }
    Ok(bytes.min(1 << 31) as u32)
}

pub fn sync_scope(name: &[u8], access: &mut Access) -> Result<()> {
    let one_space = if name == b"one-as" { Some(&b""[..]) } else { name.strip_suffix(b"-one-as") };
    access.scope = match one_space.unwrap_or(name) {
        b"" => Scope::System,
        // Without clusters, a cluster's scope is the agent's.
        b"agent" | b"cluster" => Scope::Agent,
        b"workgroup" => Scope::Workgroup,
        b"wavefront" => Scope::Wavefront,
        b"singlethread" => Scope::SingleThread,
        _ => refuse!("unknown synchronization scope \"{}\"", lossy(name)),
    };
    if one_space.is_some() {
        access.flags |= AccessFlags::ONE_SPACE;
    }
    Ok(())
}

impl Types {
    /// Moves `current` to the type that the index at `position` selects.
    #[inline]
    pub(super) fn step(&self, current: &mut Ty, position: usize, index: Option<u64>) -> Result<Step> {
        match (self.shape(*current), *current) {
            _ if position == 0 => {}
            (Some(Shape::Array { element, .. }), _) => *current = *element,
            (Some(Shape::Struct { .. }), _) => {
                let Some(index) = index else { refuse!("a struct's field must be chosen by a constant") };
                let member = self.member(*current, index)?;
                *current = member.ty;
                return Ok(Step::Field(member.offset));
            }
            (None, Ty::Simple(vector)) if vector.element_bits() % 8 == 0 => {
                *current = Ty::Simple(vector.element());
                return Ok(Step::Stride(vector.element().bytes().into()));
            }
            _ => refuse!("cannot index into {}", self.name(*current)),
        }
        Ok(Step::Stride(self.layout(*current)?.size))
    }
}

impl Body {
    /// The number in every lane of a constant index.
    #[inline]
    fn constant_index(&self, index: Value) -> Option<u64> {
        let ty = self.ty(index);
        if !ty.is_vector() {
            return self.function.as_signed_constant(index).map(|number| number as u64);
        }
        let width = ty.element_bits();
        let lane = |lane| wavec_ir::sign_extend(self.function.constant_bits(index, lane * width, width), width) as u64;
        let is_splat = self.function[index].op == Op::Const && width <= 64;
        (is_splat && (1..ty.lanes()).all(|other| lane(other) == lane(0))).then(|| lane(0))
    }

    /// `operands` are the pointer and the indices. Constant offsets are summed and added last, where an address mode
    /// can take them.
    pub fn gep(&mut self, types: &Types, source: Ty, flags: Flags, operands: &[Operand]) -> Result<Operand> {
        let Some((base, indices)) = operands.split_first() else { refuse!("`getelementptr` needs a pointer") };
        let Some(space) = base.ty.simple()?.space() else { refuse!("`getelementptr` needs a pointer") };
        let mut lanes = 1;
        for operand in operands {
            match operand.ty.simple()?.lanes() {
                count if lanes == 1 || count == 1 || count == lanes => lanes = lanes.max(count),
                _ => refuse!("the vectors of a `getelementptr` must have one length"),
            }
        }
        self.spend(u64::from(lanes - 1) * operands.len() as u64)?;
        let offset_type = space.offset_type().with_lanes(lanes);
        let mut pointer = self.splat(base.value()?, lanes);
        let (mut current, mut constant, mut add_flags) = (source, 0u64, flags);
        for (position, index) in indices.iter().enumerate() {
            let index = index.value()?;
            if !self.ty(index).is_int() {
                refuse!("an index must be an integer, not {}", self.ty(index));
            }
            let number = self.constant_index(index);
            match (types.step(&mut current, position, number)?, number) {
                (Step::Field(offset), _) => constant = constant.wrapping_add(offset),
                (Step::Stride(stride), Some(number)) => constant = constant.wrapping_add(stride.wrapping_mul(number)),
                (Step::Stride(0), None) => {}
                (Step::Stride(stride), None) => {
                    if constant != 0 && !flags.has(Flags::NUW) {
                        // A negative index that overtakes the constant may step outside the object.
                        add_flags = Flags::NONE;
                    }
                    let index = self.splat(index, lanes);
                    let index = self.at().resize(Op::SExt, offset_type, index);
                    let offset = self.scale(index, stride, flags.without(Flags::INBOUNDS));
                    pointer = self.emit(Op::PtrAdd, self.ty(pointer), &[pointer, offset], 0, add_flags);
                }
            }
        }
        if constant != 0 {
            let offset = self.function.splat(offset_type, constant);
            pointer = self.emit(Op::PtrAdd, self.ty(pointer), &[pointer, offset], 0, add_flags);
        }
        Ok(self.operand(pointer))
    }

    #[inline]
    fn scale(&mut self, index: Value, stride: u64, flags: Flags) -> Value {
        let ty = self.ty(index);
        let (op, factor) = match stride {
            1 => return index,
            _ if stride.is_power_of_two() && stride.ilog2() + 1 < ty.element_bits() => (Op::Shl, stride.ilog2().into()),
            _ => (Op::Mul, stride),
        };
        let factor = self.function.splat(ty, factor);
        self.emit(op, ty, &[index, factor], 0, flags)
    }

    /// An allocation in the flat space, as front ends for other targets write it, is a private one that is cast.
    pub fn alloca(&mut self, types: &Types, ty: Ty, count: Value, align: u32, space: AddressSpace) -> Result<Operand> {
        let layout = types.layout(ty)?;
        let align = if align == 0 { layout.align } else { align };
        if !matches!(space, AddressSpace::Private | AddressSpace::Flat) {
            refuse!("`alloca` must be in address space 5");
        }
        let count_number = self.check_count(count)?;
        let size = layout.size.saturating_mul(count_number.unwrap_or(1));
        if size > MAX_SLOT_BYTES {
            refuse!("an `alloca` may have at most 1 GiB");
        }
        let private = if count_number.is_some() && self.block == Block::ENTRY {
            self.function.add_slot(size as u32, align)
        } else {
            let bytes = if count_number.is_some() {
                self.function.constant(Type::I32, size)
            } else {
                let count = self.at().resize(Op::ZExt, Type::I32, count);
                self.scale(count, size, Flags::NONE)
            };
            self.emit(Op::DynamicAlloca, Type::pointer(AddressSpace::Private), &[bytes], align, Flags::NONE)
        };
        let pointer = self.at().cast(Op::AddrSpaceCast, Type::pointer(space), private);
        Ok(self.operand(pointer))
    }

    fn check_count(&self, count: Value) -> Result<Option<u64>> {
        if !self.ty(count).is_int() || self.ty(count).is_vector() {
            refuse!("the count of an `alloca` must be an integer");
        }
        Ok(self.function.as_constant(count))
    }

    /// Sets the alignment, where 0 asks for that of the type.
    #[inline]
    fn prepare(&self, types: &Types, ty: Ty, pointer: Value, align: u32, access: &mut Access) -> Result<()> {
        if !self.ty(pointer).is_pointer() || self.ty(pointer).is_vector() {
            refuse!("an address must be a pointer, not {}", self.ty(pointer));
        }
        let align = match access.ordering {
            _ if align != 0 && access.ordering == Ordering::NotAtomic => align,
            Ordering::NotAtomic => types.layout(ty)?.align,
            _ => ty.simple().map(|ty| if align == 0 { ty.bytes().next_power_of_two() } else { align })?,
        };
        access.align_log2 = align.trailing_zeros() as u8;
        Ok(())
    }

    #[inline]
    pub fn load(&mut self, types: &Types, ty: Ty, pointer: Value, align: u32, mut access: Access) -> Result<Operand> {
        self.prepare(types, ty, pointer, align, &mut access)?;
        self.for_leaves(types, ty, |body, (ty, offset), _| {
            let address = body.at().offset_pointer(pointer, offset);
            Ok(body.at().access(Op::Load, ty, &[address], access.at_offset(offset)))
        })
    }

    #[inline]
    pub fn store(&mut self, types: &Types, data: Operand, to: Value, align: u32, mut access: Access) -> Result<()> {
        self.prepare(types, data.ty, to, align, &mut access)?;
        self.for_leaves(types, data.ty, |body, (_, offset), index| {
            let (address, value) = (body.at().offset_pointer(to, offset), body.leaf(data, index));
            Ok(body.at().access(Op::Store, Type::VOID, &[address, value], access.at_offset(offset)))
        })?;
        Ok(())
    }

    pub fn atomic_rmw(&mut self, types: &Types, args: [Value; 2], align: u32, mut access: Access) -> Result<Operand> {
        let ty = self.ty(args[1]);
        self.prepare(types, Ty::Simple(ty), args[0], align, &mut access)?;
        let old = self.at().access(Op::AtomicRmw, ty, &args, access);
        Ok(self.operand(old))
    }

    /// `args` are the pointer, the expected value and the new one. The result pairs the old value with success.
    pub fn cmpxchg(&mut self, types: &mut Types, args: [Value; 3], align: u32, mut access: Access) -> Result<Operand> {
        let ty = self.ty(args[1]);
        self.prepare(types, Ty::Simple(ty), args[0], align, &mut access)?;
        if ty.is_vector() || ty.is_float() {
            refuse!("`cmpxchg` takes an integer or a pointer, not {ty}");
        }
        let old = self.at().access(Op::CmpXchg, ty, &args, access);
        let success = self.at().icmp(IntPredicate::Eq, old, args[1]);
        let fields = [ty, Type::I1].into_iter().map(Ty::Simple).collect();
        let pair = types.aggregate(Shape::Struct { fields, packed: false })?;
        self.for_leaves(types, pair, |_, _, index| Ok([old, success][index]))
    }

    pub fn fence(&mut self, access: Access) {
        self.at().access(Op::Fence, Type::VOID, &[], access);
    }
}

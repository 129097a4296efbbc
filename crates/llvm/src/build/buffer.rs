//! Calls of the intrinsics that access memory.

use smallvec::SmallVec;
use wavec_ir::{Access, AccessFlags, AddressSpace, Op, Ordering, Rmw, Scope, Type, Value};

use super::intrinsics::exactly;
use super::{Body, Call};
use crate::Result;

/// The bit of a cache policy operand that marks a volatile access.
const POLICY_VOLATILE: u32 = 1 << 31;

impl Body {
    /// An access of `bytes` under a cache policy operand. The hardware ignores the alignment of whole words.
    pub(super) fn policy_access(&self, policy: Value, bytes: u32) -> Result<Access> {
        let policy = self.immediate(policy)? as u32;
        let flags = if policy & POLICY_VOLATILE != 0 { AccessFlags::VOLATILE } else { AccessFlags::NONE };
        Ok(Access { aux: policy & !POLICY_VOLATILE, flags, ..Access::aligned(1 << bytes.clamp(1, 4).ilog2()) })
    }

    /// LLVM's order is data, resource, LDS base and size, index, lane offset, scalar offset, constant offset, policy.
    pub(super) fn buffer(&mut self, op: Op, rmw: Rmw, indexed: bool, ty: Type, args: &[Value]) -> Result<Value> {
        let (data_count, lds_count) = match op {
            Op::BufferLoad => (0, 0),
            Op::BufferLoadToLds => (0, 2),
            Op::BufferCmpXchg => (2, 0),
            _ => (1, 0),
        };
        let count = data_count + 4 + lds_count + lds_count / 2 + usize::from(indexed);
        if args.len() != count {
            refuse!("this intrinsic takes {count} operands, not {}", args.len());
        }
        let (data, rest) = args.split_at(data_count);
        let (lds, after) = rest[1..].split_at(lds_count);
        let (index, offsets) = after.split_at(indexed.into());
        let resource = self.at().cast(Op::Bitcast, Type::pointer(AddressSpace::BufferResource), rest[0]);
        let mut operands = SmallVec::<[Value; 8]>::from_slice(&[resource, offsets[0], offsets[1]]);
        operands.extend(data.iter().rev().chain(lds).chain(&offsets[2..offsets.len() - 1]).chain(index).copied());
        let bytes = match (data, lds) {
            ([value, ..], _) => self.ty(*value).bytes(),
            (_, [_, size]) => self.immediate(*size)? as u32,
            _ => ty.bytes(),
        };
        let mut access = Access { rmw, ..self.policy_access(args[count - 1], bytes)? };
        if indexed {
            access.flags |= AccessFlags::INDEXED;
        }
        Ok(self.at().access(op, ty, &operands, access))
    }

    pub(super) fn load_to_lds(&mut self, args: &[Value]) -> Result<Value> {
        let [source, lds, size, offset, policy] = exactly(args)?;
        let access = self.policy_access(policy, self.immediate(size)? as u32)?;
        Ok(self.at().access(Op::LoadToLds, Type::VOID, &[source, lds, size, offset], access))
    }

    /// `aligns` are those of the first two operands, or 0.
    pub(super) fn bulk_memory(&mut self, op: Op, args: &[Value], aligns: [u32; 2]) -> Result<Value> {
        let [destination, source, length, volatile] = exactly(args)?;
        let flags = if self.immediate(volatile)? != 0 { AccessFlags::VOLATILE } else { AccessFlags::NONE };
        let aux = if op == Op::MemSet { 0 } else { aligns[1].max(1) };
        let access = Access { flags, aux, ..Access::aligned(aligns[0].max(1)) };
        Ok(self.at().access(op, Type::VOID, &[destination, source, length], access))
    }

    /// Before LLVM 22 the alignment is an operand after the pointers, and since then an attribute of theirs.
    pub(super) fn masked(&mut self, op: Op, ty: Type, args: &[Value], call: &Call) -> Result<Value> {
        let (pointers, align, mask, data) = match (op, args) {
            (Op::LoadIf, &[pointers, align, mask, data]) | (Op::StoreIf, &[data, pointers, align, mask]) => {
                (pointers, self.immediate(align)? as u32, mask, data)
            }
            (Op::LoadIf, &[pointers, mask, data]) => (pointers, call.passing(0).align, mask, data),
            (_, &[data, pointers, mask]) => (pointers, call.passing(1).align, mask, data),
            _ => refuse!("this intrinsic takes 3 or 4 operands, not {}", args.len()),
        };
        let (vector, is_scattered) = (self.ty(data), self.ty(pointers).is_vector());
        if !self.ty(pointers).is_pointer()
            || !vector.element_bits().is_multiple_of(8)
            || self.ty(mask).lanes() != vector.lanes()
            || is_scattered && self.ty(pointers).lanes() != vector.lanes()
        {
            refuse!("a masked access needs pointers, lanes of whole bytes and a mask as long as its data");
        }
        if align != 0 && !align.is_power_of_two() {
            refuse!("an alignment must be a power of two, not {align}");
        }
        self.spend_on_lanes(data)?;
        let lane = |index: u32| {
            let offset = if is_scattered { 0 } else { index * vector.element().bytes() };
            let pointer = if is_scattered {
                self.lane(pointers, index.into())
            } else {
                self.at().offset_pointer(pointers, offset)
            };
            let args = [pointer, self.lane(mask, index.into()), self.lane(data, index.into())];
            self.at().access(op, ty.element(), &args, Access::aligned(align.max(1)).at_offset(offset))
        };
        let lanes: Vec<Value> = (0..vector.lanes()).map(lane).collect();
        Ok(if op == Op::LoadIf { self.at().merge(ty, &lanes) } else { lanes[0] })
    }

    /// These always meant the hardware's instruction, so they carry the promises that permit it.
    pub(super) fn old_atomic(&mut self, rmw: Rmw, ty: Type, args: &[Value]) -> Result<Value> {
        let (ordering, volatile) = match *args {
            [_, _] => (0, 0),
            [_, _, ordering, _, volatile] => (self.immediate(ordering)?, self.immediate(volatile)?),
            _ => refuse!("this intrinsic takes 2 or 5 operands, not {}", args.len()),
        };
        let ordering = match ordering {
            2 => Ordering::Monotonic,
            4 => Ordering::Acquire,
            5 => Ordering::Release,
            6 => Ordering::AcquireRelease,
            _ => Ordering::SeqCst,
        };
        let mut flags = AccessFlags::NO_FINE_GRAINED | AccessFlags::IGNORE_DENORMAL_MODE | AccessFlags::NOT_PRIVATE;
        if volatile != 0 {
            flags |= AccessFlags::VOLATILE;
        }
        let aligned = Access::aligned(ty.bytes().next_power_of_two());
        let access = Access { rmw, ordering, flags, scope: Scope::Agent, ..aligned };
        // Pairs of bfloats were once spelled as integers.
        let number = if (rmw, ty) == (Rmw::FAdd, Type::V2I16) { Type::V2BF16 } else { ty };
        let mut at = self.at();
        let operand = if number == ty { args[1] } else { at.cast(Op::Bitcast, number, args[1]) };
        let old = at.access(Op::AtomicRmw, number, &[args[0], operand], access);
        Ok(at.cast(Op::Bitcast, ty, old))
    }
}

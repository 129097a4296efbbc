//! Atomics that no instruction does, or does not do safely.
//!
//! Across PCIe only exchange, add and compare-exchange are atomic, and on most processors the others also fail on
//! fine-grained memory. They become compare-exchange loops unless their scope or metadata rules such memory out
//! (`AMDGPUUsage`, "`amdgpu.no.remote.memory`" and "`amdgpu.no.fine.grained.memory`").

use wavec_base::{Diagnostic, Result};
use wavec_ir::AddressSpace::*;
use wavec_ir::IntPredicate::*;
use wavec_ir::{Access, AccessFlags, AddressSpace, Flags, Function, Intrinsic, Op, Ordering, Rmw, Scope, Type, Value};

use super::Lowerer;
use crate::capabilities::Atomics as Has;
use crate::emit::Emit;
use crate::expand::memory::may_reach_private;

pub fn lower(out: &mut Lowerer, has: Has, value: Value, is_used: bool) -> Result<Value> {
    let (inst, access, space) = (out.function()[value], *out.function().access(value), out.function().space_of(value));
    let ([pointer], bytes) = (out.operands(value), inst.ty.bytes());
    if space == Private {
        return Ok(unshared(out, value, pointer));
    }
    if !matches!(inst.ty.bits(), 8 | 16 | 32 | 64) || access.align() < bytes {
        let message = format!("an atomic operation on {} with alignment {} is not supported", inst.ty, access.align());
        return Err(Diagnostic::at(inst.loc, message));
    }
    let adds_nothing = matches!(access.rmw, Rmw::Add | Rmw::Sub | Rmw::Or | Rmw::Xor)
        && inst.op == Op::AtomicRmw
        && out.function().as_constant(out.function().arg(value, 1)) == Some(0);
    // OpenCL 1 has no atomic load, and programs write one this way.
    if adds_nothing && !access.ordering.releases() && !access.flags.has(AccessFlags::VOLATILE) {
        return Ok(out.access(Op::Load, inst.ty, &[pointer], access));
    }
    let shared = |out: &mut Lowerer| {
        if bytes < 4 {
            within_dword(out, has, value)
        } else if inst.op == Op::CmpXchg || is_native(out.function(), has, &access, space, inst.ty, is_used) {
            let args: Vec<Value> = out.function().args(value).collect();
            out.access(inst.op, inst.ty, &args, access)
        } else {
            let [_, operand] = out.operands(value);
            exchange_loop(out, pointer, inst.ty, access, |out, old| updated(out, access.rmw, old, operand))
        }
    };
    // Flat atomics of 64 bits do not work on private memory.
    if space != Flat || bytes != 8 || !may_reach_private(out.function(), &access) {
        return Ok(shared(out));
    }
    let is_private = out.intrinsic(Intrinsic::IsPrivate, Type::I1, &[pointer]);
    let [result] = out.branch(is_private, |out, is_private| {
        if !is_private {
            return [shared(out)];
        }
        let pointer = out.cast(Op::AddrSpaceCast, Type::pointer(Private), pointer);
        [unshared(out, value, pointer)]
    });
    Ok(result)
}

fn is_native(function: &Function, has: Has, access: &Access, space: AddressSpace, ty: Type, is_used: bool) -> bool {
    use Rmw::*;
    let result = if is_used { Has::GLOBAL_ADD_RESULT } else { Has::NONE };
    // In LDS, in global memory and through a flat pointer.
    let needs = match (access.rmw, ty) {
        (Xchg, _) => return true,
        (Add, _) if !ty.is_vector() => return true,
        (Sub | And | Or | Xor | SMax | SMin | UMax | UMin | UIncWrap | UDecWrap, _) if !ty.is_vector() => {
            [Has::NONE; 3]
        }
        (USubCond | USubSat, Type::I32) => [Has::LIMITED_SUB; 3],
        (FAdd, Type::F32) => [Has::LDS_ADD_F32, Has::GLOBAL_ADD_F32 | result, Has::FLAT_ADD_F32],
        (FAdd, Type::F64) => [Has::ADD_F64; 3],
        (FAdd, Type::V2F16) => [Has::ADD_PACKED, Has::GLOBAL_ADD_V2F16 | result, Has::ADD_PACKED],
        (FAdd, Type::V2BF16) if space == BufferFat => [Has::BUFFER_ADD_V2BF16; 3],
        (FAdd, Type::V2BF16) => [Has::ADD_PACKED; 3],
        (FMax | FMin, Type::F32) => [Has::NONE, Has::MIN_MAX_F32, Has::MIN_MAX_F32],
        (FMax | FMin, Type::F64) => [Has::NONE, Has::MIN_MAX_F64, Has::MIN_MAX_F64],
        _ => return false,
    };
    if matches!(space, Local | Region) {
        return has.has(needs[0]);
    }
    let promises = |flags| access.flags.has(flags);
    let is_near = if has.has(Has::FINE_GRAINED) {
        access.scope != Scope::System || promises(AccessFlags::NO_REMOTE)
    } else {
        promises(AccessFlags::NO_REMOTE) && !ty.is_float()
    };
    let flushes_wrongly = (access.rmw, ty) == (FAdd, Type::F32)
        && !has.has(Has::ADD_F32_DENORMALS)
        && !promises(AccessFlags::IGNORE_DENORMAL_MODE)
        && !function.attributes.denormals_f32.flushed();
    has.has(needs[if space == Flat { 2 } else { 1 }])
        && (is_near || promises(AccessFlags::NO_FINE_GRAINED))
        && !flushes_wrongly
}

/// What the operation leaves in memory.
fn updated(out: &mut Lowerer, rmw: Rmw, old: Value, operand: Value) -> Value {
    let op = match rmw {
        Rmw::Xchg => return operand,
        Rmw::Nand => {
            let both = out.op(Op::And, old, operand);
            return out.not(both);
        }
        Rmw::UIncWrap => {
            let (wraps, next) = (out.icmp(Uge, old, operand), out.op(Op::Add, old, 1));
            return out.select(wraps, 0, next);
        }
        Rmw::UDecWrap => {
            // Zero wraps to the largest number, so that one minimum covers both limits.
            let previous = out.op(Op::Sub, old, 1);
            return out.op(Op::UMin, previous, operand);
        }
        Rmw::USubCond => {
            let less = out.op(Op::Sub, old, operand);
            return out.op(Op::UMin, old, less);
        }
        Rmw::Add => Op::Add,
        Rmw::Sub => Op::Sub,
        Rmw::And => Op::And,
        Rmw::Or => Op::Or,
        Rmw::Xor => Op::Xor,
        Rmw::SMax => Op::SMax,
        Rmw::SMin => Op::SMin,
        Rmw::UMax => Op::UMax,
        Rmw::UMin => Op::UMin,
        Rmw::FAdd => Op::FAdd,
        Rmw::FSub => Op::FSub,
        Rmw::FMax => Op::FMaxNum,
        Rmw::FMin => Op::FMinNum,
        Rmw::FMaximum => Op::FMaximum,
        Rmw::FMinimum => Op::FMinimum,
        Rmw::USubSat => Op::USubSat,
    };
    out.op(op, old, operand)
}

fn plain(access: Access) -> Access {
    let flags = access.flags & (AccessFlags::VOLATILE | AccessFlags::NOT_PRIVATE);
    Access { align_log2: access.align_log2, flags, ..Access::default() }
}

/// No other lane can see private memory.
fn unshared(out: &mut Lowerer, value: Value, pointer: Value) -> Value {
    let (access, [_, operand]) = (*out.function().access(value), out.operands(value));
    let old = out.access(Op::Load, out.ty(value), &[pointer], plain(access));
    let new = if out.function()[value].op == Op::CmpXchg {
        let matches = out.icmp(Eq, old, operand);
        out.select(matches, out.function().arg(value, 2), old)
    } else {
        updated(out, access.rmw, old, operand)
    };
    out.access(Op::Store, Type::VOID, &[pointer, new], plain(access));
    old
}

/// Returns the old value. The first load is only a guess, so it needs no ordering.
fn exchange_loop(
    out: &mut Lowerer,
    pointer: Value,
    ty: Type,
    access: Access,
    update: impl FnOnce(&mut Lowerer, Value) -> Value,
) -> Value {
    let failure_ordering = match access.ordering {
        Ordering::Release => Ordering::Monotonic,
        Ordering::AcquireRelease => Ordering::Acquire,
        ordering => ordering,
    };
    let bits = Type::int(ty.bits());
    let guess = out.access(Op::Load, bits, &[pointer], plain(access));
    let [old] = out.repeat([guess], |out, [expected]| {
        let old = out.cast(Op::Bitcast, ty, expected);
        let new = update(out, old);
        let args = [pointer, expected, out.cast(Op::Bitcast, bits, new)];
        let found = out.access(Op::CmpXchg, bits, &args, Access { failure_ordering, rmw: Rmw::default(), ..access });
        ([found], out.icmp(Ne, found, expected))
    });
    out.cast(Op::Bitcast, ty, old)
}

/// Where a byte or a 16-bit word lies in its dword.
#[derive(Clone, Copy)]
struct Field {
    ty: Type,
    shift: Value,
    mask: Value,
}

impl Field {
    fn read(self, out: &mut Lowerer, dword: Value) -> Value {
        let shifted = out.op(Op::LShr, dword, self.shift);
        out.0.unmerge(self.ty, shifted, 0)
    }

    /// With zeros around it.
    fn placed(self, out: &mut Lowerer, value: Value) -> Value {
        let bits = out.cast(Op::Bitcast, Type::int(self.ty.bits()), value);
        let dword = out.cast(Op::ZExt, Type::I32, bits);
        out.op(Op::Shl, dword, self.shift)
    }

    fn written(self, out: &mut Lowerer, dword: Value, value: Value) -> Value {
        let placed = self.placed(out, value);
        out.blend(self.mask, placed, dword)
    }
}

/// The dword around a byte or a 16-bit word.
fn locate(out: &mut Lowerer, ty: Type, mut pointer: Value, align: u32) -> (Value, Field) {
    let mut shift = out.constant(Type::I32, 0);
    if align < 4 {
        let address = out.cast(Op::PtrToInt, Type::int(out.ty(pointer).bits()), pointer);
        let address = out.resize(Op::ZExt, out.ty(pointer).space().unwrap_or_default().offset_type(), address);
        let byte = out.op(Op::And, address, 3);
        let (back, byte) = (out.subtract_from(0, byte), out.resize(Op::ZExt, Type::I32, byte));
        pointer = out.emit(Op::PtrAdd, out.ty(pointer), &[pointer, back], 0, Flags::NONE);
        shift = out.op(Op::Shl, byte, 3);
    }
    let ones = out.constant(Type::I32, wavec_ir::low_mask(ty.bits()));
    (pointer, Field { ty, shift, mask: out.op(Op::Shl, ones, shift) })
}

fn within_dword(out: &mut Lowerer, has: Has, value: Value) -> Value {
    let (narrow, [pointer, operand]) = (*out.function().access(value), out.operands(value));
    let (pointer, field) = locate(out, out.ty(value), pointer, narrow.align());
    let (access, space) = (Access { align_log2: narrow.align_log2.max(2), ..narrow }, out.function().space_of(value));
    let dword = if out.function()[value].op == Op::CmpXchg {
        // Only a change to the neighbours is a reason to try again.
        let (new, guess) = (out.function().arg(value, 2), out.access(Op::Load, Type::I32, &[pointer], plain(access)));
        let [found] = out.repeat([guess], |out, [guess]| {
            let args = [pointer, field.written(out, guess, operand), field.written(out, guess, new)];
            let found = out.access(Op::CmpXchg, Type::I32, &args, access);
            let (changes, neighbours) = (out.op(Op::Xor, found, guess), out.not(field.mask));
            let changes = out.op(Op::And, changes, neighbours);
            ([found], out.icmp(Ne, changes, 0))
        });
        found
    } else if matches!(access.rmw, Rmw::And | Rmw::Or | Rmw::Xor)
        && is_native(out.function(), has, &access, space, Type::I32, true)
    {
        let neutral = out.constant(Type::I32, if access.rmw == Rmw::And { -1 } else { 0 });
        let operand = field.written(out, neutral, operand);
        out.access(Op::AtomicRmw, Type::I32, &[pointer, operand], access)
    } else {
        exchange_loop(out, pointer, Type::I32, access, |out, dword| {
            let old = field.read(out, dword);
            let new = updated(out, access.rmw, old, operand);
            field.written(out, dword, new)
        })
    };
    field.read(out, dword)
}

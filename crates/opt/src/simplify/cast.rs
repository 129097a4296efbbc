//! Rules for conversions and pointer arithmetic.

use wavec_ir::{AddressSpace, Flags, Op, Type, Value, low_mask};

use super::{Simplifier, Stage};

impl Simplifier<'_> {
    pub(super) fn fold_cast(&mut self, value: Value) -> Option<Value> {
        let (inst, source) = (self.function[value], self.arg(value, 0));
        match inst.op {
            Op::Trunc | Op::AnyExt | Op::AddrSpaceCast if self.function[source].op == Op::Undef => {
                Some(self.function.undef(inst.ty))
            }
            Op::Trunc => self.fold_truncation(value),
            Op::ZExt | Op::SExt | Op::AnyExt => self.fold_extension(value),
            Op::PtrToInt => self.source(source, Op::IntToPtr),
            Op::IntToPtr => self.source(source, Op::PtrToInt).filter(|&pointer| self.ty(pointer) == inst.ty),
            Op::AddrSpaceCast if self.ty(source).space() == Some(AddressSpace::Flat) => {
                self.source(source, Op::AddrSpaceCast).filter(|&pointer| self.ty(pointer) == inst.ty)
            }
            Op::PtrAdd => self.fold_pointer_add(value),
            _ => None,
        }
    }

    fn fold_pointer_add(&mut self, value: Value) -> Option<Value> {
        let (pointer, outer) = self.with_constant(value, Op::PtrAdd)?;
        if outer == 0 {
            return Some(pointer);
        }
        let (base, inner) = self.with_constant(pointer, Op::PtrAdd).filter(|_| self.has_one_use(pointer))?;
        let sum = self.constant_like(self.arg(value, 1), outer.wrapping_add(inner));
        let flags = self.function[value].flags & self.function[pointer].flags;
        Some(self.binary(Op::PtrAdd, base, sum, if flags.has(Flags::INBOUNDS) { flags } else { flags & Flags::NUW }))
    }

    fn fold_truncation(&mut self, value: Value) -> Option<Value> {
        let (ty, source) = (self.ty(value), self.arg(value, 0));
        if let Some(constant) = self.fold_known(value) {
            return Some(constant);
        }
        let inner = self.function[source];
        if inner.ty.bits() > 64 && !matches!(inner.op, Op::ZExt | Op::SExt | Op::Trunc) {
            return None;
        }
        let is_half = matches!((inner.ty, ty), (Type::I64, Type::I32) | (Type::I32, Type::I16));
        match inner.op {
            Op::ZExt | Op::SExt | Op::AnyExt | Op::Trunc => {
                let original = self.arg(source, 0);
                (self.ty(original) == ty || self.can_compute_in(ty)).then(|| self.resize(inner.op, ty, original))
            }
            Op::Merge | Op::Bitcast | Op::Unmerge
                if ty.bits() >= 8 && super::pieces::is_plumbing(self.function, source) =>
            {
                (ty == Type::I32 || self.is_one_slice(source, 0, ty.bits())).then(|| self.extract(ty, source, 0))
            }
            Op::LShr | Op::AShr if is_half && self.constant_arg(source, 1) == Some(ty.bits().into()) => {
                Some(self.extract(ty, self.arg(source, 0), ty.bits()))
            }
            _ => match self.same_in_bits(source, low_mask(ty.bits())) {
                Some(simpler) => Some(self.cast(Op::Trunc, ty, simpler)),
                None if ty == Type::I32 && (self.has_one_use(source) || !self.uses(source).is_wide) => {
                    self.compute_low_half(source)
                }
                None => None,
            },
        }
    }

    /// The low 32 bits of an operation, from those of its operands.
    fn compute_low_half(&mut self, wide: Value) -> Option<Value> {
        let inst = self.function[wide];
        match inst.op {
            Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor => {}
            Op::Shl if self.known(self.arg(wide, 1)).max() < 32 => {}
            Op::Select => {
                let [condition, a, b] = self.function.operands(wide);
                let [a, b] = [a, b].map(|arm| self.cast(Op::Trunc, Type::I32, arm));
                return Some(self.make(Op::Select, Type::I32, &[condition, a, b], 0, Flags::NONE));
            }
            _ => return None,
        }
        let [a, b] = self.function.operands(wide).map(|arg| self.resize(Op::ZExt, Type::I32, arg));
        Some(self.binary(inst.op, a, b, inst.flags & Flags::DISJOINT))
    }

    fn fold_extension(&mut self, value: Value) -> Option<Value> {
        let (inst, source) = (self.function[value], self.arg(value, 0));
        let (inner, known) = (self.function[source], self.known(source));
        if inst.op == Op::SExt && known.is_non_negative() {
            return Some(self.make(Op::ZExt, inst.ty, &[source], 0, Flags::NNEG));
        }
        match inner.op {
            Op::ZExt | Op::SExt | Op::AnyExt if inst.op == inner.op || inst.op == Op::AnyExt => {
                self.can_compute_in(inst.ty).then(|| self.cast(inner.op, inst.ty, self.arg(source, 0)))
            }
            Op::Unmerge if inner.imm == 0 && inst.ty == Type::I32 && self.ty(self.arg(source, 0)) == Type::I32 => {
                let whole = self.arg(source, 0);
                let known = self.known(whole);
                let bits = if inst.op == Op::SExt { known.signed_bits() } else { known.unsigned_bits() };
                (bits <= inner.ty.bits()).then_some(whole)
            }
            Op::Trunc => {
                let (original, bits) = (self.arg(source, 0), inner.ty.bits());
                let (from, known) = (self.ty(original), self.known(original));
                let loses_nothing = match inst.op {
                    Op::ZExt => inner.flags.has(Flags::NUW) || from.bits() <= 64 && known.unsigned_bits() <= bits,
                    Op::SExt => inner.flags.has(Flags::NSW) || from.bits() <= 64 && known.signed_bits() <= bits,
                    _ => true,
                };
                // A 64-bit value with a known upper half stays a `ZExt`, which addresses and multiplies look for.
                if loses_nothing && bits != 32 && (from == inst.ty || self.stage != Stage::Legal) {
                    return Some(self.resize(inst.op, inst.ty, original));
                }
                (inst.op == Op::ZExt && from == Type::I32 && inst.ty == from)
                    .then(|| self.binary_constant(Op::And, original, low_mask(bits), Flags::NONE))
            }
            _ => None,
        }
    }
}

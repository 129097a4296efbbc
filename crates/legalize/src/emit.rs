//! Shorthand for writing expansions. A number stands for a constant of the type that its place needs.

use wavec_ir::{Access, Flags, FloatPredicate, Function, IntPredicate, Intrinsic, Op, Type, Value};

pub trait Operand: Copy {
    fn value(self, function: &mut Function, ty: Type) -> Value;
}

impl Operand for Value {
    fn value(self, _: &mut Function, _: Type) -> Value {
        self
    }
}

impl Operand for u64 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        function.splat(ty, self)
    }
}

impl Operand for u32 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        function.splat(ty, self.into())
    }
}

impl Operand for i32 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        if self < 0 && ty.element_bits() > 64 {
            let mut words = [u64::MAX; Type::MAX_INT_BITS as usize / 64];
            words[0] = self as u64;
            return function.wide_constant(ty, &words);
        }
        function.splat(ty, self as u64)
    }
}

impl Operand for f64 {
    fn value(self, function: &mut Function, ty: Type) -> Value {
        let bits = match ty.element() {
            Type::F16 => half::f16::from_f64(self).to_bits().into(),
            Type::BF16 => half::bf16::from_f64(self).to_bits().into(),
            Type::F32 => (self as f32).to_bits().into(),
            _ => self.to_bits(),
        };
        function.splat(ty, bits)
    }
}

/// Two to the power `exponent`, within the normal range of a double.
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((1023 + exponent) as u64) << 52)
}

pub trait Emit {
    fn function(&self) -> &Function;

    fn function_mut(&mut self) -> &mut Function;

    fn emit(&mut self, op: Op, ty: Type, args: &[Value], imm: u32, flags: Flags) -> Value;

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.function()[value].ty
    }

    #[inline]
    fn operands<const N: usize>(&self, value: Value) -> [Value; N] {
        self.function().operands(value)
    }

    fn constant(&mut self, ty: Type, number: impl Operand) -> Value {
        number.value(self.function_mut(), ty)
    }

    /// The integer with only one bit set.
    fn bit(&mut self, ty: Type, index: u32) -> Value {
        let mut words = [0; Type::MAX_INT_BITS as usize / 64];
        words[index as usize / 64] = 1 << (index % 64);
        self.function_mut().wide_constant(ty, &words)
    }

    fn unary(&mut self, op: Op, a: Value) -> Value {
        self.emit(op, self.ty(a), &[a], 0, Flags::NONE)
    }

    fn op(&mut self, op: Op, a: Value, b: impl Operand) -> Value {
        let ty = self.ty(a);
        let takes_count = op == Op::FLdexp || matches!(op, Op::Shl | Op::LShr | Op::AShr) && ty.element_bits() > 32;
        let b = self.constant(if takes_count { Type::I32 } else { ty }, b);
        self.emit(op, ty, &[a, b], 0, Flags::NONE)
    }

    fn ternary(&mut self, op: Op, a: Value, b: impl Operand, c: impl Operand) -> Value {
        let ty = self.ty(a);
        let args = [a, self.constant(ty, b), self.constant(ty, c)];
        self.emit(op, ty, &args, 0, Flags::NONE)
    }

    fn subtract_from(&mut self, a: impl Operand, b: Value) -> Value {
        let a = self.constant(self.ty(b), a);
        self.op(Op::Sub, a, b)
    }

    fn not(&mut self, a: Value) -> Value {
        self.op(Op::Xor, a, -1)
    }

    /// The bits of `a` where the mask is set, and of `b` elsewhere.
    fn blend(&mut self, mask: Value, a: Value, b: Value) -> Value {
        let inverse = self.not(mask);
        let (a, b) = (self.op(Op::And, a, mask), self.op(Op::And, b, inverse));
        self.op(Op::Or, a, b)
    }

    /// All ones for a negative integer, and otherwise zero.
    fn sign_mask(&mut self, a: Value) -> Value {
        let ty = self.ty(a);
        if ty.bits() <= 32 || !ty.bits().is_multiple_of(32) {
            return self.op(Op::AShr, a, ty.bits() - 1);
        }
        let top = self.emit(Op::Unmerge, Type::I32, &[a], ty.bits() - 32, Flags::NONE);
        let sign = [self.op(Op::AShr, top, 31); Type::MAX_INT_BITS as usize / 32];
        self.emit(Op::Merge, ty, &sign[..ty.dwords() as usize], 0, Flags::NONE)
    }

    /// Negates an integer where `sign` is all ones.
    fn apply_sign(&mut self, a: Value, sign: Value) -> Value {
        let flipped = self.op(Op::Xor, a, sign);
        self.op(Op::Sub, flipped, sign)
    }

    fn fma(&mut self, a: Value, b: impl Operand, c: impl Operand) -> Value {
        self.ternary(Op::FMa, a, b, c)
    }

    /// `c - a * b`, rounded once.
    fn residual(&mut self, a: Value, b: Value, c: impl Operand) -> Value {
        let negated = self.unary(Op::FNeg, a);
        self.fma(negated, b, c)
    }

    fn icmp(&mut self, predicate: IntPredicate, a: Value, b: impl Operand) -> Value {
        let args = [a, self.constant(self.ty(a), b)];
        self.emit(Op::ICmp, Type::I1, &args, predicate as u32, Flags::NONE)
    }

    fn fcmp(&mut self, predicate: FloatPredicate, a: Value, b: impl Operand) -> Value {
        let args = [a, self.constant(self.ty(a), b)];
        self.emit(Op::FCmp, Type::I1, &args, predicate.0.into(), Flags::NONE)
    }

    fn choose(&mut self, ty: Type, condition: Value, if_true: impl Operand, if_false: impl Operand) -> Value {
        let args = [condition, self.constant(ty, if_true), self.constant(ty, if_false)];
        self.emit(Op::Select, ty, &args, 0, Flags::NONE)
    }

    fn select(&mut self, condition: Value, if_true: impl Operand, if_false: Value) -> Value {
        self.choose(self.ty(if_false), condition, if_true, if_false)
    }

    /// A conversion, or the value itself if it has that type.
    fn cast(&mut self, op: Op, ty: Type, value: Value) -> Value {
        if self.ty(value) == ty { value } else { self.emit(op, ty, &[value], 0, Flags::NONE) }
    }

    /// Truncates an integer, or widens it with `extend`.
    fn resize(&mut self, extend: Op, ty: Type, value: Value) -> Value {
        let from = self.ty(value);
        let bits = match extend {
            Op::SExt if from.bits() <= 64 && ty.bits() <= 64 => self.function().as_signed_constant(value),
            _ if from.bits() > 64 && ty.bits() <= 64 && self.function()[value].op == Op::Const => {
                Some(self.function().constant_bits(value, 0, ty.bits()) as i64)
            }
            Op::SExt => None,
            _ => self.function().as_constant(value).map(|bits| bits as i64),
        };
        match bits.filter(|_| !ty.is_vector()) {
            Some(bits) => self.constant(ty, bits as u64),
            None => self.cast(if ty.bits() < from.bits() { Op::Trunc } else { extend }, ty, value),
        }
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Value {
        self.emit(Op::Intrinsic, ty, args, intrinsic as u32, Flags::NONE)
    }

    /// An intrinsic whose one operand has the type of its result.
    fn apply(&mut self, intrinsic: Intrinsic, a: Value) -> Value {
        self.intrinsic(intrinsic, self.ty(a), &[a])
    }

    fn access(&mut self, op: Op, ty: Type, args: &[Value], access: Access) -> Value {
        let id = self.function_mut().accesses.push(access);
        self.emit(op, ty, args, id.0, Flags::NONE)
    }

    /// A pointer to a later byte of the same object.
    fn advance(&mut self, pointer: Value, bytes: impl Operand) -> Value {
        let ty = self.ty(pointer);
        let offset_type = ty.space().expect("a pointer").offset_type();
        let bytes = self.constant(offset_type, bytes);
        if self.function().as_constant(bytes) == Some(0) {
            return pointer;
        }
        let offset = self.resize(Op::ZExt, offset_type, bytes);
        self.emit(Op::PtrAdd, ty, &[pointer, offset], 0, Flags::NUW)
    }
}

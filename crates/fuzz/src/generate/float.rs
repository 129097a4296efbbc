//! Float statements and conversions. Only operations with one right answer appear.
//!
//! No value is a signalling NaN. A quiet one may have any sign and payload, so bits are taken only from a value whose
//! NaNs have been replaced.

use super::Generator;
use crate::types::{Element, Float, I32, Type, Value};

impl Generator {
    fn float(&mut self) -> Option<Value> {
        self.any(|ty| ty.as_float().is_some())
    }

    /// With 0 for a NaN. Other values pass unchanged.
    pub(super) fn without_nans(&mut self, value: Value) -> Value {
        if value.ty.as_float().is_none() {
            return value;
        }
        let is_nan = define!(self, value.ty.with_bits(1), "fcmp uno {value:#}, zeroinitializer");
        define!(self, value.ty, "select {is_nan:#}, {} zeroinitializer, {value:#}", value.ty)
    }

    fn modified(&mut self, mut value: Value) -> Value {
        if self.random.one_in(8) {
            value = self.overloaded("fabs", &[&value]);
        }
        if self.random.one_in(8) { define!(self, value.ty, "fneg {value:#}") } else { value }
    }

    fn float_operands(&mut self) -> Option<[Value; 3]> {
        let a = self.float()?;
        let (b, c) = (self.operand(a.ty), self.operand(a.ty));
        let operands = if self.random.one_in(4) { [b, a, c] } else { [a, b, c] };
        Some(operands.map(|operand| self.modified(operand)))
    }

    pub(super) fn float_arithmetic(&mut self) -> Option<Value> {
        let [a, b, c] = self.float_operands()?;
        Some(match self.word_of("fadd fadd fsub fmul fmul fma fma fdiv") {
            "fma" if a.ty.as_float() != Some(Float::Brain) => self.overloaded("fma", &[&a, &b, &c]),
            "fma" => self.compare(&a, &b),
            "fdiv" if self.random.one_in(2) => {
                let first =
                    if self.random.one_in(2) { self.unit_interval(a.ty)[1].clone() } else { self.operand(a.ty) };
                let [x, y, z] = [first, a, c].map(|dividend| define!(self, b.ty, "fdiv {dividend:#}, {b}"));
                [x, y].into_iter().for_each(|quotient| self.record(quotient));
                z
            }
            op => define!(self, a.ty, "{op} {a:#}, {b}"),
        })
    }

    pub(super) fn float_intrinsic(&mut self) -> Option<Value> {
        let [a, b, c] = self.float_operands()?;
        let ty = a.ty;
        Some(match self.random.below(10) {
            0..3 => {
                let name = self.word_of("ceil floor trunc rint round roundeven sqrt fabs canonicalize");
                self.overloaded(name, &[&a])
            }
            3 => {
                let name = self.word_of("minimum maximum minimumnum maximumnum");
                self.overloaded(name, &[&a, &b])
            }
            4..7 => {
                let [b, c] = if self.random.one_in(3) { self.unit_interval(ty) } else { [b, c] };
                let (first, second) = (self.word_of("minnum maxnum maxnum"), self.word_of("minnum minnum maxnum"));
                let mut result = self.overloaded(first, &[&a, &b]);
                if self.random.one_in(2) {
                    result = self.overloaded(second, &[&result, &c]);
                }
                // Of two zeros, either may be the result.
                define!(self, ty, "fadd {result:#}, zeroinitializer")
            }
            7 => {
                let sign = self.without_nans(b);
                self.overloaded("copysign", &[&a, &sign])
            }
            8 => {
                let (exponent, dropped) = (self.operand(ty.with_bits(32)), self.choose(&[0, 20, 24, 28]));
                let exponent = define!(self, exponent.ty, "ashr {exponent:#}, {}", exponent.ty.splat(dropped));
                self.intrinsic(ty, &format!("ldexp.{}.{}", ty.mangled(), exponent.ty.mangled()), &[&a, &exponent])
            }
            _ => {
                let classes = self.below(1024);
                let classes = I32.splat((classes & !1 | classes >> 1 & 1).into());
                self.intrinsic(ty.with_bits(1), &format!("is.fpclass.{}", ty.mangled()), &[&a, &classes])
            }
        })
    }

    /// Arithmetic on small integers is exact, so that no freedom that its flags give can change the result.
    pub(super) fn exact_float_arithmetic(&mut self) -> Option<Value> {
        let ty = Type::float(self.choose(&[Float::Half, Float::Single, Float::Single, Float::Double]));
        let (ty, flags) =
            (ty.with_lanes(self.choose(&[1, 1, 2, 4])), self.choose(&["", "contract", "fast", "nnan nsz"]));
        let [a, b, c] = [(); 3].map(|()| self.small_float(ty));
        let mut result = match self.random.below(3) {
            0 => self.overloaded("fmuladd", &[&a, &b, &c]),
            _ => {
                let product = define!(self, ty, "{} {flags} {a:#}, {b}", self.word_of("fmul fmul fadd"));
                let (x, y) = if self.random.one_in(2) { (product, c) } else { (c, product) };
                define!(self, ty, "{} {flags} {x:#}, {y}", self.word_of("fadd fsub"))
            }
        };
        if self.random.one_in(2) {
            let factor = self.word_of("2.0 4.0 0.5 -2.0");
            let factor = if ty.lanes > 1 { format!("splat ({} {factor})", ty.scalar()) } else { factor.into() };
            result = define!(self, ty, "{} {flags} {result:#}, {factor}", self.word_of("fmul fmul fdiv"));
        }
        if self.random.one_in(3) {
            let [zero, one] = self.unit_interval(ty);
            let above = self.overloaded("maxnum", &[&result, &zero]);
            result = self.overloaded("minnum", &[&above, &one]);
        }
        if ty.bits() == 32 && self.random.one_in(3) {
            let half = Type::float(Float::Half).with_lanes(ty.lanes);
            result = define!(self, half, "fptrunc {result:#} to {half}");
        }
        // The flags may have changed the sign of a zero.
        Some(define!(self, result.ty, "fadd {result:#}, zeroinitializer"))
    }

    /// An integer from -8 to 7.
    pub(super) fn small_float(&mut self, ty: Type) -> Value {
        let number = self.operand(ty.with_bits(32));
        let small = define!(self, number.ty, "ashr {number:#}, {}", number.ty.splat(28));
        let first =
            if ty.bits() == 32 && self.random.one_in(3) { Type::float(Float::Half).with_lanes(ty.lanes) } else { ty };
        let mut value = define!(self, first, "sitofp {small:#} to {first}");
        if first != ty {
            value = define!(self, ty, "fpext {value:#} to {ty}");
        }
        self.modified(value)
    }

    fn unit_interval(&mut self, ty: Type) -> [Value; 2] {
        let one = [0x3c00, 0x3f80, 0x3f80_0000, 0x3ff << 52][ty.as_float().expect("a float") as usize];
        [ty.splat(0), ty.splat(one)]
    }

    pub(super) fn conversion(&mut self) -> Option<Value> {
        let value = self.any(|ty| !ty.is_pointer())?;
        let to =
            if self.random.one_in(3) { super::random_type(&mut self.random, &self.palette) } else { self.any_type() };
        let (from, to) = (value.ty, to.with_lanes(value.ty.lanes));
        if to.stored().bytes() > 64 || from.bits().max(to.bits()) > 64 && from.is_int() != to.is_int() {
            return None;
        }
        Some(match (from.element, to.element) {
            (Element::Int(_), Element::Int(bits)) => {
                let extension = self.word_of("zext sext");
                self.resize(value, bits, extension)
            }
            (Element::Int(_), _) => define!(self, to, "{} {value:#} to {to}", self.word_of("uitofp sitofp")),
            (_, Element::Int(_)) => self.float_to_integer(value, to),
            _ if from.bits() < to.bits() => define!(self, to, "fpext {value:#} to {to}"),
            _ if from.bits() > to.bits() => define!(self, to, "fptrunc {value:#} to {to}"),
            _ => return None,
        })
    }

    fn float_to_integer(&mut self, value: Value, to: Type) -> Value {
        let (op, from) = (self.word_of("fptosi fptoui"), value.ty);
        if to.bits() < 8 || self.random.one_in(2) {
            return self.intrinsic(to, &format!("{op}.sat.{}.{}", to.mangled(), from.mangled()), &[&value]);
        }
        let magnitude = self.overloaded("fabs", &[&value]);
        let limit = define!(self, from, "uitofp {:#} to {from}", to.splat(1 << (to.bits() - 1)));
        let fits = define!(self, to.with_bits(1), "fcmp olt {magnitude:#}, {limit}");
        let source = if op == "fptoui" { magnitude } else { value };
        let safe = define!(self, from, "select {fits:#}, {source:#}, {from} zeroinitializer");
        define!(self, to, "{op} {safe:#} to {to}")
    }

    pub(super) fn reinterpretation(&mut self) -> Option<Value> {
        let value = self.any(|ty| !ty.is_pointer())?;
        let (total, element) = (value.ty.bits() * value.ty.lanes, self.any_type());
        let to = match total % element.bits() {
            0 if total / element.bits() <= 32 && !self.random.one_in(4) => element.with_lanes(total / element.bits()),
            _ if total <= 128 => Type::int(total),
            _ => return None,
        };
        let bits = self.without_nans(value);
        let result = define!(self, to, "bitcast {bits:#} to {to}");
        Some(self.without_nans(result))
    }
}

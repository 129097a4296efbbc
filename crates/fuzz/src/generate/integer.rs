//! Integer statements.

use super::Generator;
use crate::types::{I1, I32, Type, Value};

impl Generator {
    fn integer(&mut self, least_bits: u32) -> Option<Value> {
        self.any(|ty| ty.is_int() && ty.bits() >= least_bits)
    }

    pub(super) fn integer_arithmetic(&mut self) -> Option<Value> {
        let a = self.integer(1)?;
        let (b, op) = (self.operand(a.ty), self.word_of("add add sub mul and or xor"));
        let (a, b) = if self.random.one_in(4) { (b, a) } else { (a, b) };
        Some(define!(self, a.ty, "{op} {a:#}, {b}"))
    }

    fn shift_amount(&mut self, ty: Type) -> Value {
        let bits = ty.bits();
        match self.random.below(5) {
            0 => ty.constant(|| self.below(bits).into()),
            1 => ty.splat((self.below(bits) & !7).into()),
            2 => ty.splat(self.below(bits).into()),
            _ => {
                let amount = self.variable(ty);
                define!(self, ty, "and {amount:#}, {}", ty.splat((1 << bits.ilog2()) - 1))
            }
        }
    }

    pub(super) fn shift(&mut self) -> Option<Value> {
        let mut a = self.integer(2)?;
        if self.random.one_in(8) {
            a = self.constant(a.ty);
        }
        let (amount, op) = (self.shift_amount(a.ty), self.word_of("shl lshr ashr"));
        Some(define!(self, a.ty, "{op} {a:#}, {amount}"))
    }

    pub(super) fn division(&mut self) -> Option<Value> {
        let mut a = self.any(|ty| ty.is_int() && ty.bits() >= 4 && ty.bytes() <= 16 && ty.lanes <= 4)?;
        let (mut b, ty, op) = (self.operand(a.ty), a.ty, self.word_of("udiv sdiv urem srem"));
        if self.random.one_in(2) {
            (a, b) = (self.narrow(&a), self.narrow(&b));
        }
        // Neither 0 nor -1.
        let safe = if self.random.one_in(2) {
            let next = define!(self, ty, "add {b:#}, {}", ty.splat(1));
            let is_bad = define!(self, ty.with_bits(1), "icmp ult {next:#}, {}", ty.splat(2));
            define!(self, ty, "select {is_bad:#}, {:#}, {b:#}", ty.splat(3))
        } else {
            let odd = define!(self, ty, "or {b:#}, {}", ty.splat(2));
            define!(self, ty, "and {odd:#}, {}", ty.splat(!1))
        };
        Some(define!(self, ty, "{op} {a:#}, {safe}"))
    }

    pub(super) fn integer_intrinsic(&mut self) -> Option<Value> {
        let a = self.integer(2)?;
        let (b, ty, no) = (self.operand(a.ty), a.ty, I1.splat(0));
        Some(match self.random.below(12) {
            0..4 => {
                let name = self.word_of("smin smax umin umax uadd.sat sadd.sat usub.sat ssub.sat");
                self.overloaded(name, &[&a, &b])
            }
            4 | 5 => {
                let (name, amount) = (self.word_of("fshl fshr"), self.operand(ty));
                let low = if self.random.one_in(2) { &a } else { &b };
                self.overloaded(name, &[&a, low, &amount])
            }
            6 => {
                let name = self.word_of("abs ctlz cttz");
                self.overloaded(name, &[&a, &no])
            }
            7 => {
                let name =
                    self.word_of(if ty.bits() % 16 == 0 { "bswap ctpop bitreverse" } else { "ctpop bitreverse" });
                self.overloaded(name, &[&a])
            }
            8 => {
                let (name, amount) = (self.word_of("ushl.sat sshl.sat"), self.shift_amount(ty));
                self.overloaded(name, &[&a, &amount])
            }
            9 => {
                let name = format!("{}.{}", self.word_of("ucmp scmp"), ty.mangled());
                self.overloaded(&name, &[&a, &b])
            }
            _ => self.with_overflow(&a, &b),
        })
    }

    fn with_overflow(&mut self, a: &Value, b: &Value) -> Value {
        let (ty, flags) = (a.ty, a.ty.with_bits(1));
        let name = format!("{}.with.overflow.{}", self.word_of("uadd sadd usub ssub umul smul"), ty.mangled());
        let pair_type = format!("{{{ty}, {flags}}}");
        let call = self.call_text(&pair_type, &name, &[a, b]);
        let pair = self.define(ty, &call);
        let overflow = define!(self, flags, "extractvalue {pair_type} {pair}, 1");
        if self.random.one_in(3) {
            return overflow;
        }
        let (result, carry) =
            (define!(self, ty, "extractvalue {pair_type} {pair}, 0"), self.resize(overflow, ty.bits(), "zext"));
        define!(self, ty, "add {result:#}, {carry}")
    }

    /// The value with fewer significant bits, in a way that the compiler can see.
    fn narrow(&mut self, value: &Value) -> Value {
        let (ty, bits) = (value.ty, value.ty.bits());
        let any = 1 + self.below(bits - 1);
        let kept = self.choose(&[any, any, 8, 15, 16, 22, 23, 24, 25, 31, 32, 33]).min(bits - 1);
        let dropped = ty.splat((bits - kept).into());
        match self.random.below(5) {
            0 | 1 => define!(self, ty, "and {value:#}, {}", ty.splat((1 << kept) - 1)),
            2 => define!(self, ty, "{} {value:#}, {dropped}", self.word_of("lshr ashr")),
            3 => {
                let high = define!(self, ty, "shl {value:#}, {dropped}");
                define!(self, ty, "ashr {high:#}, {dropped}")
            }
            _ => {
                let (short, extension) = (self.resize(value.clone(), kept, ""), self.word_of("zext sext"));
                self.resize(short, bits, extension)
            }
        }
    }

    pub(super) fn narrowing(&mut self) -> Option<Value> {
        let value = self.integer(2)?;
        let a = self.narrow(&value);
        if self.random.one_in(2) {
            return Some(a);
        }
        let other = self.variable(a.ty);
        let b = self.narrow(&other);
        Some(match self.random.one_in(4) {
            true => self.compare(&a, &b),
            false => define!(self, a.ty, "{} {a:#}, {b}", self.word_of("mul mul add sub or")),
        })
    }

    /// Expressions that have instructions of their own, and flags whose promises hold.
    pub(super) fn integer_idiom(&mut self) -> Option<Value> {
        let a = self.any(|ty| ty.is_int() && (8..=64).contains(&ty.bits()))?;
        let (b, c, ty, bits) = (self.operand(a.ty), self.operand(a.ty), a.ty, a.ty.bits());
        let extension = self.word_of("zext sext");
        Some(match self.random.below(7) {
            0 => {
                let [a, b] = [a, b].map(|factor| self.resize(factor, 2 * bits, extension));
                let product = define!(self, a.ty, "mul {a:#}, {b}");
                let high = define!(self, a.ty, "lshr {product:#}, {}", a.ty.splat(bits.into()));
                self.resize(high, bits, "")
            }
            1 => {
                let (first, second) = (self.word_of("smin smax umin umax"), self.word_of("smin smax umin umax"));
                let [b, c] = if self.random.one_in(2) { [b, c] } else { [(); 2].map(|()| self.constant(ty)) };
                let bounded = self.overloaded(first, &[&a, &b]);
                self.overloaded(second, &[&bounded, &c])
            }
            2 => {
                let inverse = define!(self, ty, "xor {c:#}, {}", ty.splat(u128::MAX));
                let (a, b) = (define!(self, ty, "and {a:#}, {c}"), define!(self, ty, "and {b:#}, {inverse}"));
                define!(self, ty, "{} {a:#}, {b}", self.word_of("or xor add"))
            }
            3 => {
                let at = 1 + self.below(bits - 1);
                let at = self.choose(&[at, bits / 2]);
                let high = define!(self, ty, "shl {a:#}, {}", ty.splat(at.into()));
                let low = define!(self, ty, "and {b:#}, {}", ty.splat((1 << at) - 1));
                define!(self, ty, "or disjoint {high:#}, {low}")
            }
            4 => {
                let [a, b] =
                    [a, b].map(|value| define!(self, ty, "and {value:#}, {}", ty.splat((1 << (bits / 2 - 1)) - 1)));
                define!(self, ty, "{} {a:#}, {b}", self.choose(&["add nuw nsw", "mul nuw nsw", "sub nsw"]))
            }
            5 => {
                let [a, b] = [a, b].map(|term| self.resize(term, 2 * bits, extension));
                let flag = if extension == "zext" { "nuw" } else { "nsw" };
                define!(self, a.ty, "{} {flag} {a:#}, {b}", self.word_of("add mul"))
            }
            _ => define!(self, ty, "freeze {a:#}"),
        })
    }

    pub(super) fn target_integer_intrinsic(&mut self) -> Option<Value> {
        let [a, b, c] = [self.variable(I32), self.operand(I32), self.operand(I32)];
        Some(
            match self.word_of("amdgcn.ubfe.i32 amdgcn.sbfe.i32 amdgcn.alignbyte amdgcn.mul.u24.i32 amdgcn.mul.i24.i32")
            {
                name if name.contains("mul") => self.intrinsic(I32, name, &[&a, &b]),
                name => {
                    let [b, c] = [b, c].map(|field| {
                        define!(self, I32, "and {field:#}, {}", if name.contains("bfe") { 15 } else { 3 })
                    });
                    self.intrinsic(I32, name, &[&a, &b, &c])
                }
            },
        )
    }
}

//! Statements in which lanes see each other's values.

use wavec_isa::Feature;

use super::Generator;
use crate::types::{Float, I1, I32, I64, Type, Value};

impl Generator {
    pub(super) fn lane_operation(&mut self) -> Option<Value> {
        let wave_size = self.target.wave_size();
        let is_full = self.is_converged && self.setup.workgroup_size.is_multiple_of(64);
        let value = self.any(|ty| [I32, I64, Type::int(16), I32.with_lanes(2)].contains(&ty))?;
        let [word, other] = [self.variable(I32), self.operand(I32)];
        Some(match self.random.below(if is_full { 8 } else { 3 }) {
            _ if !self.has_defined_lanes => return None,
            0 => {
                let condition = self.operand(I1);
                self.intrinsic(Type::int(wave_size), &format!("amdgcn.ballot.i{wave_size}"), &[&condition])
            }
            1 => self.overloaded("amdgcn.readfirstlane", &[&value]),
            2 if self.random.one_in(2) => {
                let name = format!("amdgcn.wave.reduce.{}", self.word_of("umin umax"));
                self.overloaded(&name, &[&word, &I32.splat(0)])
            }
            2 => {
                let name = self.word_of("amdgcn.mbcnt.lo amdgcn.mbcnt.hi");
                self.intrinsic(I32, name, &[&word, &other])
            }
            3 => {
                let first = self.overloaded("amdgcn.readfirstlane", &[&other]);
                let lane = define!(self, I32, "and {first:#}, {}", wave_size - 1);
                self.overloaded("amdgcn.readlane", &[&value, &lane])
            }
            4 if self.has(Feature::Dpp) && self.random.one_in(2) => {
                let low = self.intrinsic(I32, "amdgcn.mbcnt.lo", &[&I32.splat(u32::MAX.into()), &I32.splat(0)]);
                let lane = self.intrinsic(I32, "amdgcn.mbcnt.hi", &[&I32.splat(u32::MAX.into()), &low]);
                let bits = 1 + self.below(5);
                let source = define!(self, I32, "{} {lane:#}, {}", self.word_of("xor xor or"), self.below(1 << bits));
                let address = define!(self, I32, "shl {source:#}, 2");
                self.intrinsic(I32, "amdgcn.ds.bpermute", &[&address, &word])
            }
            4 if self.has(Feature::Dpp) => {
                // Some processors reach only the lane's own group of 32.
                let (lane, group) = (define!(self, I32, "and {other:#}, 31"), define!(self, I32, "and i32 %local, 32"));
                let source = define!(self, I32, "or {lane:#}, {group}");
                let address = define!(self, I32, "shl {source:#}, 2");
                self.intrinsic(I32, "amdgcn.ds.bpermute", &[&address, &word])
            }
            5 | 6 if self.has(Feature::Dpp) => {
                let controls = [
                    self.below(256),
                    0x101 + self.below(15),
                    0x111 + self.below(15),
                    0x121 + self.below(15),
                    0x140,
                    0x141,
                ];
                let masks = if self.random.one_in(2) { [15; 2] } else { [self.below(16), self.below(16)] };
                let [control, rows, banks] =
                    [self.choose(&controls), masks[0], masks[1]].map(|field| I32.splat(field.into()));
                let zeroes = self.constant(I1);
                let moved = self.overloaded("amdgcn.update.dpp", &[&other, &word, &control, &rows, &banks, &zeroes]);
                define!(self, I32, "{} {moved:#}, {word}", self.word_of("add sub and or xor"))
            }
            _ => {
                let pattern = I32.splat(self.below(0x8100).into());
                self.intrinsic(I32, "amdgcn.ds.swizzle", &[&word, &pattern])
            }
        })
    }

    /// A chain of products of small integers, which are exact.
    pub(super) fn matrix_product(&mut self) -> Option<Value> {
        let (half, single) = (Type::float(Float::Half), Type::float(Float::Single));
        let (name, factor, sum) = match self.random.below(3) {
            _ if !self.is_converged || !self.setup.workgroup_size.is_multiple_of(64) => return None,
            0 if self.has(Feature::Mai) => ("mfma.f32.16x16x16f16", half.with_lanes(4), single.with_lanes(4)),
            1 if self.has(Feature::Mai) => ("mfma.f32.32x32x2f32", single, single.with_lanes(16)),
            2 if self.has(Feature::Mai) => ("mfma.f32.4x4x1f32", single, single.with_lanes(4)),
            _ if self.has(Feature::Wmma) && !self.has(Feature::WmmaReplicatedInputs) && self.target.is_wave32() => {
                ("wmma.f32.16x16x16.f16.v8f32.v8f16", half.with_lanes(8), single.with_lanes(8))
            }
            _ => return None,
        };
        let (mut result, zero) = (self.small_float(sum), I32.splat(0));
        for _ in 0..1 + self.below(3) {
            let [a, b] = [(); 2].map(|()| self.small_float(factor));
            let arguments = [&a, &b, &result, &zero, &zero, &zero];
            result = self.intrinsic(
                sum,
                &format!("amdgcn.{name}"),
                &arguments[..if self.has(Feature::Mai) { 6 } else { 3 }],
            );
        }
        Some(define!(self, sum, "fadd {result:#}, zeroinitializer"))
    }

    /// Passes a value to another lane of the workgroup, through LDS.
    pub(super) fn exchange(&mut self) -> Option<Value> {
        let value =
            self.any(|ty| !ty.is_pointer() && ty == ty.stored() && ty.bytes() <= 16).filter(|_| self.is_converged)?;
        let (size, ty, shared) = (self.setup.workgroup_size, value.ty, Type::pointer(3));
        let declaration = format!("@mail = internal addrspace(3) global [{size} x [16 x i8]] poison, align 16");
        self.program.symbols.insert("@mail".into(), declaration);
        let own = define!(self, shared, "getelementptr [16 x i8], {shared} @mail, i32 %local");
        perform!(self, "store {value:#}, {own:#}, align 16");
        self.barrier();
        let other = define!(self, shared, "getelementptr [16 x i8], {shared} @mail, {:#}", self.index(size));
        let received = define!(self, ty, "load {ty}, {other:#}, align 16");
        self.barrier();
        Some(received)
    }

    fn barrier(&mut self) {
        let call = self.call_text("void", "amdgcn.s.barrier", &[]);
        perform!(self, "fence syncscope(\"workgroup\") release\n  {call}\n  fence syncscope(\"workgroup\") acquire");
    }
}

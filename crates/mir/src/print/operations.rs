//! Legal operations as generic instructions.
//!
//! Most have a namesake. The few that LLVM has already cut into machine-sized steps at this stage, such as 64-bit sums,
//! are printed as those steps.

use wavec_base::{Diagnostic, Result};
use wavec_ir::{AddressSpace, Flags, FloatPredicate, IntPredicate, Intrinsic, Op, Ordering, Type, Value};

use super::Printer;
use super::listing::Part::{self, Plain, Typed};
use super::listing::{Register, text};
use crate::llt::Llt;
use crate::names::{self, Shape, name_of};

/// The opcode after the flags that MIR has for it.
fn flagged(op: Op, flags: Flags, opcode: &str) -> String {
    let absent = if op == Op::PtrAdd { "nsw" } else { "nusw" };
    let present = names::FLAGS.iter().filter(|(name, flag)| flags.has(*flag) && *name != absent);
    present.map(|row| row.0).chain([opcode]).collect::<Vec<_>>().join(" ")
}

impl Printer<'_> {
    /// Returns the registers of the results.
    pub(super) fn operation(&mut self, value: Value) -> Result<Vec<Register>> {
        let (function, inst) = (self.function, self.function[value]);
        let (ty, first) = (Llt::holding(inst.ty), || function.arg(value, 0));
        let source = || function[first()].ty;
        let result = match inst.op {
            Op::Result => self.registers[first().index()][inst.imm as usize],
            Op::Bitcast | Op::PtrToInt | Op::IntToPtr => self.home(first(), ty),
            Op::AnyExt | Op::Trunc => self.value_as(first(), ty),
            Op::ZExt | Op::SExt => {
                let narrow = self.value_as(first(), Llt::of(source()));
                self.emit(ty, if inst.op == Op::ZExt { "G_ZEXT" } else { "G_SEXT" }, [Typed(narrow)])
            }
            Op::Merge => self.merge(value),
            Op::Unmerge => self.unmerge(value),
            Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg => return Ok(self.access(value)),
            Op::Intrinsic => return self.intrinsic(value),
            Op::And | Op::Or | Op::Xor if ty.lanes > 1 => {
                let whole = Llt::scalar(ty.bits());
                let [a, b] = function.operands(value).map(|arg| self.value_as(arg, whole));
                self.binary(self.row(value)?.0, a, b)
            }
            _ if inst.ty.element() == Type::BF16 && inst.op == Op::FpTrunc => return Err(self.unprintable(value)),
            _ => return self.arithmetic(value),
        };
        Ok(vec![result])
    }

    fn unprintable(&self, value: Value) -> Diagnostic {
        let inst = self.function[value];
        let name = self.function.intrinsic(value).map_or(inst.op.name(), Intrinsic::name);
        Diagnostic::at(inst.loc, format!("this needs `{name}`, for which generic MIR has no form"))
    }

    fn row(&self, value: Value) -> Result<(&'static str, Shape)> {
        let row = names::OPERATIONS.iter().find(|row| row.1 == self.function[value].op);
        row.map(|row| (row.0, row.2)).ok_or_else(|| self.unprintable(value))
    }

    fn arithmetic(&mut self, value: Value) -> Result<Vec<Register>> {
        let inst = self.function[value];
        let (ty, args) =
            (Llt::holding(inst.ty), self.function.args(value).map(|arg| self.value(arg)).collect::<Vec<_>>());
        let (opcode, operands) = match inst.op {
            Op::Add | Op::Sub | Op::Mul if ty == Llt::S64 => {
                return Ok(vec![self.in_halves(inst.op, args[0], args[1])]);
            }
            Op::FCopySign => return Ok(vec![self.copy_sign(args[0], args[1])]),
            Op::FSub if ty != Llt::S32 && ty != Llt::S16 => {
                ("G_FADD", vec![Plain(args[0]), Plain(self.emit(ty, "G_FNEG", [Plain(args[1])]))])
            }
            Op::Select if ty == Llt::S1 => {
                let [a, b] = [args[1], args[2]].map(|bit| Plain(self.convert(bit, Llt::S32)));
                return Ok(vec![self.emit(Llt::S32, "G_SELECT", [Typed(args[0]), a, b])]);
            }
            Op::Select if ty.bits() > 64 => {
                let pairs = self.dwords(args[1]).into_iter().zip(self.dwords(args[2]));
                let select = |(a, b)| self.emit(Llt::S32, "G_SELECT", [Typed(args[0]), Plain(a), Plain(b)]);
                let dwords: Vec<Register> = pairs.map(select).collect();
                return Ok(vec![self.join_dwords(ty, &dwords)]);
            }
            Op::Select => ("G_SELECT", vec![Typed(args[0]), Plain(args[1]), Plain(args[2])]),
            Op::ICmp => {
                let predicate = text(format!("intpred({})", IntPredicate::NAMES[inst.imm as usize]));
                ("G_ICMP", vec![predicate, Typed(args[0]), Plain(args[1])])
            }
            Op::FCmp => {
                let predicate = text(format!("floatpred({})", FloatPredicate::NAMES[inst.imm as usize]));
                ("G_FCMP", vec![predicate, Typed(args[0]), Plain(args[1])])
            }
            Op::SExtInReg => ("G_SEXT_INREG", vec![Plain(args[0]), text(inst.imm)]),
            Op::PtrAdd => ("G_PTR_ADD", vec![Plain(args[0]), Typed(args[1])]),
            Op::ExtractElement => ("G_EXTRACT_VECTOR_ELT", vec![Typed(args[0]), Typed(args[1])]),
            Op::InsertElement => ("G_INSERT_VECTOR_ELT", vec![Plain(args[0]), Typed(args[1]), Typed(args[2])]),
            _ => {
                let (opcode, shape) = self.row(value)?;
                let mut operands: Vec<Part> = args.iter().copied().map(Plain).collect();
                if !matches!(shape, Shape::Integer | Shape::Float) && !matches!(inst.op, Op::UAddE | Op::USubE) {
                    operands[args.len() - 1] = Typed(args[args.len() - 1]);
                }
                (opcode, operands)
            }
        };
        let results = &[ty, Llt::S1][..if (Op::UAddO..=Op::USubE).contains(&inst.op) { 2 } else { 1 }];
        Ok(self.instruction(results, &flagged(inst.op, inst.flags, opcode), operands, None))
    }

    fn in_halves(&mut self, op: Op, a: Register, b: Register) -> Register {
        let (a, b) = (self.dwords(a), self.dwords(b));
        let halves = if op == Op::Mul {
            let (low, carried) = (self.binary("G_MUL", a[0], b[0]), self.binary("G_UMULH", a[0], b[0]));
            let high = [(a[0], b[1]), (a[1], b[0])].into_iter().fold(carried, |sum, (a, b)| {
                let product = self.binary("G_MUL", a, b);
                self.binary("G_ADD", sum, product)
            });
            [low, high]
        } else {
            let (first, second) = if op == Op::Add { ("G_UADDO", "G_UADDE") } else { ("G_USUBO", "G_USUBE") };
            let low = self.instruction(&[Llt::S32, Llt::S1], first, [a[0], b[0]].map(Plain), None);
            [low[0], self.instruction(&[Llt::S32, Llt::S1], second, [a[1], b[1], low[1]].map(Plain), None)[0]]
        };
        self.join_dwords(Llt::S64, &halves)
    }

    fn copy_sign(&mut self, magnitude: Register, sign: Register) -> Register {
        let bit = 1u64 << (sign.ty.bits() - 1);
        let [magnitude, sign] = [(magnitude, bit - 1), (sign, bit)].map(|(operand, mask)| {
            let mask = self.constant(operand.ty, mask);
            self.binary("G_AND", operand, mask)
        });
        self.binary("G_OR", magnitude, sign)
    }

    fn intrinsic(&mut self, value: Value) -> Result<Vec<Register>> {
        let (function, inst) = (self.function, self.function[value]);
        let intrinsic = Intrinsic::ALL[inst.imm as usize];
        let (results, words) = intrinsic.signature().split_once(':').unwrap_or_default();
        let operand = |(arg, word): (Value, &str)| match function.as_signed_constant(arg) {
            Some(constant) if word.starts_with('#') => text(constant),
            _ => Typed(self.value(arg)),
        };
        let operands: Vec<Part> = function.args(value).zip(words.split_whitespace()).map(operand).collect();
        let result = match intrinsic {
            Intrinsic::Ffbh => self.emit(Llt::S32, "G_AMDGPU_FFBH_U32", operands),
            Intrinsic::Ffbl => self.emit(Llt::S32, "G_AMDGPU_FFBL_B32", operands),
            Intrinsic::FMed3 => self.emit(Llt::holding(inst.ty), "G_AMDGPU_FMED3", operands),
            Intrinsic::SharedAperture | Intrinsic::PrivateAperture => {
                let source =
                    if intrinsic == Intrinsic::SharedAperture { "$src_shared_base" } else { "$src_private_base" };
                let base = self.emit(Llt::S64, "COPY", [text(source)]);
                self.dwords(base)[1]
            }
            Intrinsic::DivSteps => return Ok(self.division_steps(value)),
            _ if intrinsic.name().starts_with("wavec.") => return Err(self.unprintable(value)),
            _ => {
                let name = text(format!("intrinsic(@llvm.{})", intrinsic.name()));
                let results = &[Llt::holding(inst.ty), Llt::S1][..results.split_whitespace().count()];
                let opcode = flagged(inst.op, inst.flags, "G_INTRINSIC");
                return Ok(self.instruction(results, &opcode, [name].into_iter().chain(operands), None));
            }
        };
        Ok(vec![result])
    }

    /// Turns single-precision denormals on in the mode register, for as long as the steps take.
    fn division_steps(&mut self, value: Value) -> Vec<Register> {
        const DENORMAL_FIELD: u32 = 1 | 4 << 6 | 1 << 11;
        let [d, n, rough] = self.function.operands(value).map(|arg| self.value(arg));
        let (one, minus_d) =
            (self.constant(Llt::S32, 1f32.to_bits().into()), self.emit(Llt::S32, "G_FNEG", [Plain(d)]));
        let set_mode = |printer: &mut Self, mode: u32| {
            let operands = [text(mode), text(DENORMAL_FIELD), text("implicit-def $mode"), text("implicit $mode")];
            printer.instruction(&[], "S_SETREG_IMM32_B32", operands, Some(""));
        };
        let fma = |printer: &mut Self, args: [Register; 3]| printer.emit(Llt::S32, "G_FMA", args.map(Plain));
        set_mode(self, 3);
        let error = fma(self, [minus_d, rough, one]);
        let reciprocal = fma(self, [error, rough, rough]);
        let estimate = self.binary("G_FMUL", n, reciprocal);
        let residual = fma(self, [minus_d, estimate, n]);
        let quotient = fma(self, [residual, reciprocal, estimate]);
        let residual = fma(self, [minus_d, quotient, n]);
        let mode = self.function.attributes.denormals_f32;
        set_mode(self, u32::from(!mode.flush_inputs) | u32::from(!mode.flush_results) << 1);
        vec![residual, reciprocal, quotient]
    }

    fn access(&mut self, value: Value) -> Vec<Register> {
        let (function, op) = (self.function, self.function[value].op);
        let data = function[if op == Op::Store { function.arg(value, 1) } else { value }].ty;
        let (held, stored) = match data.bits() {
            bits @ ..32 => (Llt::S32, Llt::scalar(bits)),
            32 | 64 if !(data.is_vector() && data.is_pointer()) => (Llt::holding(data), Llt::holding(data)),
            _ => (Llt::S32.with_lanes(data.dwords()), Llt::S32.with_lanes(data.dwords())),
        };
        let (pointer, memory) = (Typed(self.value(function.arg(value, 0))), self.memory_operand(value, stored));
        let args: Vec<Register> = function.args(value).skip(1).map(|arg| self.value_as(arg, held)).collect();
        let (opcode, operands) = match op {
            Op::Store => return self.instruction(&[], "G_STORE", [Typed(args[0]), pointer], Some(&memory)),
            Op::Load => ("G_LOAD".into(), vec![pointer]),
            Op::AtomicRmw => {
                let name = name_of(names::ATOMICS, function.access(value).rmw).unwrap_or_default();
                (format!("G_ATOMICRMW_{name}"), vec![pointer, Plain(args[0])])
            }
            _ if matches!(function.space_of(value), AddressSpace::Local | AddressSpace::Region) => {
                ("G_ATOMIC_CMPXCHG".into(), vec![pointer, Plain(args[0]), Plain(args[1])])
            }
            _ => {
                let pair = self.emit(held.with_lanes(2), "G_BUILD_VECTOR", [Typed(args[1]), Typed(args[0])]);
                ("G_AMDGPU_ATOMIC_CMPXCHG".into(), vec![pointer, Plain(pair)])
            }
        };
        self.instruction(&[held], &opcode, operands, Some(&memory))
    }

    fn memory_operand(&self, value: Value, stored: Llt) -> String {
        let (access, space) = (self.function.access(value), self.function.space_of(value));
        let flags = names::ACCESS_FLAGS.iter().filter(|row| access.flags.has(row.1));
        let mut words: Vec<String> = flags.map(|row| row.0.into()).collect();
        words.push(match self.function[value].op {
            Op::Load => "load".into(),
            Op::Store => "store".into(),
            _ => "load store".into(),
        });
        let scope = names::scope_name(access);
        words.extend(
            (access.ordering != Ordering::NotAtomic && !scope.is_empty()).then(|| format!("syncscope(\"{scope}\")")),
        );
        let orderings = [access.ordering, access.failure_ordering].map(|ordering| name_of(names::ORDERINGS, ordering));
        words.extend(orderings.into_iter().flatten().map(String::from));
        let align =
            if access.align() == stored.bits() / 8 { String::new() } else { format!(", align {}", access.align()) };
        let space = if space == AddressSpace::Flat || access.aux == names::SPACE_UNSTATED {
            String::new()
        } else {
            format!(", addrspace {}", space as u32)
        };
        format!(" :: ({} ({stored}){align}{space})", words.join(" "))
    }
}

//! The text of modules and functions, for dumps and tests.
//!
//! Values keep their numbers, so that dumps of successive passes can be compared. The alternate form (`{:#}`) numbers
//! them in order instead, so that equal functions print equally however they were built.

use std::fmt::{self, Display, Formatter};

use crate::{Access, AccessFlags, Flags, FloatPredicate, Function, Global, IntPredicate, Intrinsic, Kind, Matrix};
use crate::{Module, Op, Ordering, ParamFlags, Symbol, Terminator, Type, Value, sign_extend};

/// Writes the set bits of a `flags!` type, each after a space.
macro_rules! write_flags {
    ($f:expr, $kind:ty, $flags:expr) => {
        for (_, name) in <$kind>::NAMES.iter().filter(|(flag, _)| $flags.has(*flag)) {
            write!($f, " {}", name.to_lowercase())?;
        }
    };
}

fn lowercase(value: impl fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

fn separated<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(version) = self.code_object_version {
            writeln!(f, "code object version {version}")?;
        }
        if let Some([major, minor]) = self.opencl_version {
            writeln!(f, "opencl {major}.{minor}")?;
        }
        for (id, global) in self.globals.iter() {
            writeln!(f, "{id} = {global}")?;
        }
        for (id, function) in self.functions.iter() {
            write!(f, "{id} = ")?;
            function.fmt(f)?;
        }
        Ok(())
    }
}

impl Display for Symbol {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.linkage != Default::default() {
            write!(f, "{} ", lowercase(self.linkage))?;
        }
        if self.visibility != Default::default() {
            write!(f, "{} ", lowercase(self.visibility))?;
        }
        write!(f, "{}@{}", if self.retained { "retained " } else { "" }, self.name.escape_debug())
    }
}

impl Display for Global {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let kind = if self.constant { "constant" } else { "variable" };
        write!(f, "{kind} {} in {}, size {}, align {}", self.symbol, lowercase(self.space), self.size, self.align)?;
        if self.externally_initialized {
            f.write_str(", externally initialized")?;
        }
        if let Some(initializer) = &self.initializer {
            f.write_str(" = [")?;
            initializer.bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
            f.write_str("]")?;
            for address in &initializer.addresses {
                write!(f, ", {:?}{:+} at {}", address.target, address.addend, address.offset)?;
            }
        }
        Ok(())
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut numbers: Vec<u32> = (0..self.value_count() as u32).collect();
        if f.alternate() {
            let listed = self.blocks.values().flat_map(|data| data.phis.iter().chain(&data.insts));
            for (number, value) in listed.filter(|&&value| self[value].op > Op::Removed).enumerate() {
                numbers[value.index()] = number as u32;
            }
        }
        Printer { function: self, numbers }.function(f)
    }
}

impl Function {
    /// One instruction, as a dump shows it.
    pub fn display(&self, value: Value) -> impl Display + '_ {
        fmt::from_fn(move |f| Printer { function: self, numbers: Vec::new() }.inst(f, value))
    }
}

struct Printer<'a> {
    function: &'a Function,
    numbers: Vec<u32>,
}

impl Printer<'_> {
    fn function(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.header(f)?;
        let function = self.function;
        if function.is_declaration() {
            return writeln!(f);
        }
        writeln!(f, " {{")?;
        for (slot, data) in function.slots.iter() {
            writeln!(f, "  {slot}: size {}, align {}", data.size, data.align)?;
        }
        for (block, data) in function.blocks.iter() {
            writeln!(f, "{block}:")?;
            for &value in data.phis.iter().chain(&data.insts).filter(|&&value| function[value].op > Op::Removed) {
                f.write_str("  ")?;
                self.inst(f, value)?;
                writeln!(f)?;
            }
            f.write_str("  ")?;
            self.terminator(f, &data.terminator)?;
            writeln!(f)?;
        }
        writeln!(f, "}}")
    }

    fn header(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Function { symbol, signature, attributes, .. } = self.function;
        write!(f, "{} {symbol}(", if signature.is_kernel { "kernel" } else { "function" })?;
        separated(f, &signature.params, |f, param| {
            separated(f, &param.pieces, |f, piece| {
                write!(f, "{} ", self.function[piece.value].ty)?;
                self.operand(f, piece.value)
            })?;
            write_flags!(f, ParamFlags, param.flags);
            if param.by_memory {
                write!(f, " memory({}, {})", param.size, param.align)?;
            }
            if param.pointee_align != 0 {
                write!(f, " align {}", param.pointee_align)?;
            }
            Ok(())
        })?;
        f.write_str(")")?;
        if !signature.results.is_empty() {
            f.write_str(if signature.signed_result { " -> signext " } else { " -> " })?;
            separated(f, &signature.results, |f, ty| write!(f, "{ty}"))?;
        }
        let notes = [
            (attributes.always_inline, " alwaysinline"),
            (attributes.no_inline, " noinline"),
            (attributes.unoptimized, " optnone"),
            (attributes.denormals_f32 != Default::default(), " flushes(f32)"),
            (attributes.denormals != Default::default(), " flushes(f16, f64)"),
        ];
        notes.into_iter().filter(|note| note.0).try_for_each(|note| f.write_str(note.1))?;
        if let Some((least, most)) = attributes.flat_workgroup_size {
            write!(f, " workgroup({least}..{most})")?;
        }
        attributes.required_workgroup_size.map_or(Ok(()), |size| write!(f, " workgroup{size:?}"))
    }

    fn inst(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let inst = &self.function[value];
        if inst.op.is_floating() {
            return self.operand(f, value);
        }
        if inst.ty != Type::VOID {
            self.operand(f, value)?;
            write!(f, ": {} = ", inst.ty)?;
        }
        let imm = inst.imm as usize;
        f.write_str(match inst.op {
            Op::Intrinsic => Intrinsic::ALL.get(imm).map_or("?", |intrinsic| intrinsic.name()),
            Op::Matrix => Matrix::ALL.get(imm).map_or("?", |matrix| matrix.name),
            op => op.name(),
        })?;
        write_flags!(f, Flags, inst.flags);
        match inst.op {
            Op::ICmp => write!(f, " {}", IntPredicate::NAMES.get(imm).unwrap_or(&"?"))?,
            Op::FCmp => write!(f, " {}", FloatPredicate::NAMES.get(imm).unwrap_or(&"?"))?,
            Op::AtomicRmw | Op::BufferAtomic => write!(f, " {}", lowercase(self.function.access(value).rmw))?,
            _ => {}
        }
        if self.function.arg_count(value) > 0 {
            f.write_str(" ")?;
        }
        if inst.op == Op::Phi {
            return separated(f, self.function.incoming(value), |f, (block, value)| {
                write!(f, "[{block}: ")?;
                self.operand(f, value)?;
                f.write_str("]")
            });
        }
        separated(f, self.function.args(value), |f, arg| self.operand(f, arg))?;
        match inst.op {
            Op::Assembly => write!(f, " {:?}", self.function.assembly_of(value).text),
            op if op.is_access() => Self::access(f, op, self.function.access(value)),
            Op::Unmerge => write!(f, " at {imm}"),
            Op::ICmp | Op::FCmp | Op::Intrinsic | Op::Matrix => Ok(()),
            _ if imm != 0 => write!(f, " #{imm}"),
            _ => Ok(()),
        }
    }

    fn access(f: &mut Formatter<'_>, op: Op, access: &Access) -> fmt::Result {
        if op != Op::Fence {
            write!(f, " align {}", access.align())?;
        }
        if access.ordering != Ordering::NotAtomic {
            write!(f, " {} {}", lowercase(access.scope), lowercase(access.ordering))?;
        }
        if access.failure_ordering != Ordering::NotAtomic {
            write!(f, " {}", lowercase(access.failure_ordering))?;
        }
        write_flags!(f, AccessFlags, access.flags);
        let numbers = [("aux", access.aux), ("scopes", access.alias_scopes), ("noalias", access.noalias_scopes)];
        numbers.into_iter().filter(|it| it.1 != 0).try_for_each(|(name, number)| write!(f, " {name} {number:#x}"))
    }

    fn terminator(&self, f: &mut Formatter<'_>, terminator: &Terminator) -> fmt::Result {
        f.write_str(match terminator {
            Terminator::Jump(_) => "jump ",
            Terminator::Branch { .. } => "branch ",
            Terminator::Switch { .. } => "switch ",
            Terminator::Return(values) if values.is_empty() => "return",
            Terminator::Return(_) => "return ",
            Terminator::Unreachable => "unreachable",
        })?;
        separated(f, terminator.args(), |f, &arg| self.operand(f, arg))?;
        match terminator {
            Terminator::Jump(target) => write!(f, "{target}"),
            Terminator::Branch { if_true, if_false, .. } => write!(f, ", {if_true}, {if_false}"),
            Terminator::Switch { default, cases, .. } => {
                write!(f, ", {default}")?;
                cases.iter().try_for_each(|&(case, target)| {
                    f.write_str(", [")?;
                    self.operand(f, case)?;
                    write!(f, ": {target}]")
                })
            }
            _ => Ok(()),
        }
    }

    fn operand(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let value = self.function.resolve(value);
        let inst = &self.function[value];
        match inst.op {
            Op::Const if inst.ty.is_vector() => {
                f.write_str("<")?;
                separated(f, 0..inst.ty.lanes(), |f, lane| self.constant_lane(f, value, lane))?;
                f.write_str(">")
            }
            Op::Const => self.constant_lane(f, value, 0),
            Op::Undef => f.write_str("undef"),
            Op::Param => write!(f, "p{}", inst.imm),
            Op::GlobalAddress => write!(f, "g{}", inst.imm),
            Op::FunctionAddress => write!(f, "f{}", inst.imm),
            Op::SlotAddress => write!(f, "slot{}", inst.imm),
            _ => write!(f, "v{}", self.numbers.get(value.index()).unwrap_or(&value.0)),
        }
    }

    fn constant_lane(&self, f: &mut Formatter<'_>, constant: Value, lane: u32) -> fmt::Result {
        let ty = self.function[constant].ty.element();
        let width = ty.bits();
        let word = |at: u32| self.function.constant_bits(constant, lane * width + at, (width - at).min(64));
        let bits = word(0);
        match (ty, ty.kind()) {
            (Type::I1, _) => write!(f, "{}", bits != 0),
            (_, Kind::Int) if width <= 64 => write!(f, "{}", sign_extend(bits, width)),
            (Type::F32, _) if !f32::from_bits(bits as u32).is_nan() => write!(f, "{:?}", f32::from_bits(bits as u32)),
            (Type::F64, _) if !f64::from_bits(bits).is_nan() => write!(f, "{:?}", f64::from_bits(bits)),
            _ if width <= 64 => write!(f, "{bits:#x}"),
            _ => {
                f.write_str("0x")?;
                (0..width.div_ceil(64)).rev().try_for_each(|index| write!(f, "{:016x}", word(index * 64)))
            }
        }
    }
}

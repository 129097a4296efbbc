//! Rewrites every call, and every function but the kernels, to pass only 32-bit words, as LLVM's convention cuts them.
//!
//! ```text
//! define <3 x half> @f(i8 signext %a, i64 %b)      =>      (i32 %a, i32 %b.low, i32 %b.high) -> (i32, i32)
//! ```
//!
//! A `byval` argument becomes its words, marked for the stack, and the callee rebuilds its copy. Results that do not
//! fit the registers go through a hidden pointer. The optimizer runs afterwards and drops the conversions that cancel.

use smallvec::SmallVec;
use wavec_ir::{
    Access, AddressSpace, Block, Builder, Flags, Function, FunctionId, Module, Op, Param, ParamFlags, Piece,
    Terminator, Type, Value,
};
use wavec_isa::{Feature, Target};

const RESULT_REGISTERS: u32 = 32;
const PRIVATE: Type = Type::pointer(AddressSpace::Private);

type Values = SmallVec<[Value; 8]>;

/// How one piece of a parameter travels.
#[derive(Clone, Copy)]
struct Passing {
    ty: Type,
    flags: ParamFlags,
    /// Of a `byval` pointee.
    size: u32,
    align: u32,
}

impl Passing {
    fn plain(ty: Type, signed: bool) -> Passing {
        Passing { ty, flags: if signed { ParamFlags::SIGNEXT } else { ParamFlags::NONE }, size: 0, align: 1 }
    }

    fn is_copied(self) -> bool {
        self.flags.has(ParamFlags::BYVAL)
    }

    /// The offset and type of each access that a copy takes.
    fn chunks(self) -> impl Iterator<Item = (u32, Type)> {
        (0..self.size).step_by(4).map(move |offset| (offset, Type::int((self.size - offset).min(4) * 8)))
    }
}

#[derive(Clone, Copy)]
struct Convention {
    /// Without 16-bit instructions, halves travel one to a register, as floats.
    packs_halves: bool,
}

pub fn lower_calls(module: &mut Module, target: &Target) {
    if module.has_only_leaf_kernels() {
        return;
    }
    let convention = Convention { packs_halves: target.has(Feature::Insts16) };
    let signatures: Vec<_> = module.functions.values().map(passings).collect();
    for (function, own) in module.functions.values_mut().zip(&signatures) {
        if function.makes_calls() {
            convention.lower_call_sites(function, &signatures);
        }
        if !function.signature.is_kernel {
            convention.lower_signature(function, own);
        }
    }
}

fn is_call(function: &Function) -> impl Fn(Value) -> bool {
    |value| function[value].op == Op::Call
}

fn passings(function: &Function) -> Vec<Passing> {
    let of = |param: &Param, piece: &Piece| {
        let align = param.pointee_align.max(if param.pointee_align == 0 { param.align } else { 1 });
        Passing { ty: function[piece.value].ty, flags: param.flags, size: param.size, align }
    };
    function.signature.params.iter().flat_map(|param| param.pieces.iter().map(move |piece| of(param, piece))).collect()
}

/// The offset of each result in memory, and the size of all.
fn result_layout(results: &[Type]) -> (Vec<u32>, u32) {
    let mut end = 0u32;
    let place = |ty: &Type| {
        let offset = end.next_multiple_of(ty.bytes().next_power_of_two());
        end = offset + ty.bytes();
        offset
    };
    (results.iter().map(place).collect(), end)
}

impl Convention {
    /// The parts into which a type is cut before each is extended to whole words.
    fn parts(self, ty: Type) -> impl Iterator<Item = (u32, Type)> {
        let step = if self.packs_halves && ty.element_bits() == 16 { 2 } else { 1 };
        (0..ty.lanes())
            .step_by(step)
            .map(move |lane| (lane * ty.element_bits(), ty.with_lanes((ty.lanes() - lane).min(step as u32))))
    }

    fn word_count(self, ty: Type) -> u32 {
        self.parts(ty).map(|(_, part)| part.dwords()).sum()
    }

    fn returns_in_memory(self, results: &[Type]) -> bool {
        results.iter().map(|&ty| self.word_count(ty)).sum::<u32>() > RESULT_REGISTERS
    }

    fn travels_as_float(self, part: Type) -> bool {
        !self.packs_halves && matches!(part, Type::F16 | Type::BF16)
    }

    fn cut(self, builder: &mut Builder, value: Value, passing: Passing, words: &mut Values) {
        if passing.is_copied() {
            for (offset, ty) in passing.chunks() {
                let pointer = builder.offset_pointer(value, offset);
                let chunk = builder.access(Op::Load, ty, &[pointer], Access::aligned(passing.align).at_offset(offset));
                words.push(builder.resize(Op::ZExt, Type::I32, chunk));
            }
            return;
        }
        let extend = if passing.flags.has(ParamFlags::SIGNEXT) { Op::SExt } else { Op::ZExt };
        for (offset, ty) in self.parts(passing.ty) {
            let mut part = if ty == passing.ty { value } else { builder.unmerge(ty, value, offset) };
            if self.travels_as_float(ty) {
                part = builder.cast(Op::FpExt, Type::F32, part);
            }
            let bits = builder.cast(Op::Bitcast, Type::int(builder.ty(part).bits()), part);
            let whole = builder.resize(extend, Type::int(ty.dwords() * 32), bits);
            words.extend(
                (0..ty.dwords())
                    .map(|index| if ty.dwords() == 1 { whole } else { builder.unmerge(Type::I32, whole, index * 32) }),
            );
        }
    }

    fn join(self, builder: &mut Builder, passing: Passing, words: &mut impl Iterator<Item = Value>) -> Value {
        if passing.is_copied() {
            let copy = builder.function.add_slot(passing.size, passing.align);
            for ((offset, ty), word) in passing.chunks().zip(words) {
                let (pointer, chunk) = (builder.offset_pointer(copy, offset), builder.resize(Op::ZExt, ty, word));
                builder.access(
                    Op::Store,
                    Type::VOID,
                    &[pointer, chunk],
                    Access::aligned(passing.align).at_offset(offset),
                );
            }
            return builder.cast(Op::AddrSpaceCast, passing.ty, copy);
        }
        let mut parts = Values::new();
        for (_, ty) in self.parts(passing.ty) {
            let taken: Values = words.take(ty.dwords() as usize).collect();
            let whole = if let [word] = taken[..] { word } else { builder.merge(Type::int(ty.dwords() * 32), &taken) };
            parts.push(if self.travels_as_float(ty) {
                let float = builder.cast(Op::Bitcast, Type::F32, whole);
                builder.cast(Op::FpTrunc, ty, float)
            } else {
                let bits = builder.resize(Op::ZExt, Type::int(ty.bits()), whole);
                builder.cast(Op::Bitcast, ty, bits)
            });
        }
        if let [whole] = parts[..] { whole } else { builder.merge(passing.ty, &parts) }
    }

    fn lower_call_sites(self, function: &mut Function, signatures: &[Vec<Passing>]) {
        for block in function.blocks.keys() {
            if !function.blocks[block].insts.iter().copied().any(is_call(function)) {
                continue;
            }
            let insts = std::mem::take(&mut function.blocks[block].insts);
            let mut builder = Builder::new(function, block);
            for (index, &value) in insts.iter().enumerate() {
                if builder.function[value].op != Op::Call {
                    builder.keep(value);
                    continue;
                }
                let is_result = |&later: &Value| {
                    builder.function[later].op == Op::Result && builder.function.arg(later, 0) == value
                };
                let first = Some(value).filter(|&call| builder.ty(call) != Type::VOID);
                let results: Values =
                    first.into_iter().chain(insts[index + 1..].iter().copied().take_while(is_result)).collect();
                self.lower_call(&mut builder, value, &results, signatures);
            }
        }
    }

    fn lower_call(self, builder: &mut Builder, call: Value, results: &[Value], signatures: &[Vec<Passing>]) {
        let inst = builder.function[call];
        let (callee, args) = (builder.function.arg(call, 0), builder.function.args(call).skip(1).collect::<Values>());
        let types: SmallVec<[Type; 4]> = results.iter().map(|&result| builder.ty(result)).collect();
        let (offsets, size) = result_layout(&types);
        let buffer = self.returns_in_memory(&types).then(|| builder.function.add_slot(size, 16));
        let declared = Some(builder.function[callee])
            .filter(|callee| callee.op == Op::FunctionAddress)
            .map(|callee| &signatures[FunctionId(callee.imm).index()]);
        let declared =
            declared.filter(|passings| passings.iter().map(|it| it.ty).eq(args.iter().map(|&arg| builder.ty(arg))));
        builder.loc = inst.loc;
        let mut words = Values::from_slice(&[callee]);
        buffer.into_iter().for_each(|buffer| self.cut(builder, buffer, Passing::plain(PRIVATE, false), &mut words));
        for (index, &arg) in args.iter().enumerate() {
            let at_site = Passing::plain(builder.ty(arg), inst.imm.checked_shr(index as u32).unwrap_or(0) & 1 != 0);
            self.cut(builder, arg, declared.map_or(at_site, |passings| passings[index]), &mut words);
        }
        let count = if buffer.is_some() { 0 } else { types.iter().map(|&ty| self.word_count(ty)).sum() };
        let lowered = builder.build(Op::Call, if count == 0 { Type::VOID } else { Type::I32 }, &words, 0, Flags::NONE);
        let returned: Values = (0..count)
            .map(|index| if index == 0 { lowered } else { builder.result(Type::I32, lowered, index) })
            .collect();
        let mut returned = returned.into_iter();
        if results.is_empty() {
            builder.function.remove(call);
        }
        for ((&result, ty), offset) in results.iter().zip(types).zip(offsets) {
            let new = match buffer {
                Some(buffer) => {
                    let pointer = builder.offset_pointer(buffer, offset);
                    builder.access(Op::Load, ty, &[pointer], Access::aligned(4).at_offset(offset))
                }
                None => self.join(builder, Passing::plain(ty, false), &mut returned),
            };
            builder.function.replace(result, new);
        }
    }

    fn lower_signature(self, function: &mut Function, passings: &[Passing]) {
        let old: Values =
            function.signature.params.drain(..).flat_map(|param| param.pieces).map(|piece| piece.value).collect();
        old.iter().for_each(|&value| function.detach(value));
        let results = std::mem::take(&mut function.signature.results);
        let in_memory = self.returns_in_memory(&results);
        let hidden = in_memory.then_some(Passing::plain(PRIVATE, false));
        let mut words = Values::new();
        for passing in hidden.iter().chain(passings) {
            for index in 0..if passing.is_copied() { passing.size.div_ceil(4) } else { self.word_count(passing.ty) } {
                let value = function.floating(Op::Param, Type::I32, words.len() as u32);
                let flags = if passing.is_copied() { ParamFlags::STACK } else { passing.flags & ParamFlags::INREG };
                let align = if passing.is_copied() && index == 0 { passing.align.max(4) } else { 4 };
                let pieces = [Piece { value, offset: 0 }].into();
                function.signature.params.push(Param { pieces, size: 4, align, flags, ..Param::default() });
                words.push(value);
            }
        }
        let count = if in_memory { 0 } else { results.iter().map(|&ty| self.word_count(ty)).sum() };
        function.signature.results = SmallVec::from_elem(Type::I32, count as usize);
        if function.is_declaration() {
            return;
        }
        let body = std::mem::take(&mut function.blocks[Block::ENTRY].insts);
        let (mut builder, mut words) = (Builder::new(function, Block::ENTRY), words.into_iter());
        let buffer = hidden.map(|passing| self.join(&mut builder, passing, &mut words));
        for (&param, &passing) in old.iter().zip(passings) {
            let new = self.join(&mut builder, passing, &mut words);
            builder.function.replace(param, new);
        }
        function.blocks[Block::ENTRY].insts.extend(body);
        self.lower_returns(function, &results, buffer);
    }

    fn lower_returns(self, function: &mut Function, types: &[Type], buffer: Option<Value>) {
        let (signed, offsets) = (function.signature.signed_result, result_layout(types).0);
        for block in function.blocks.keys() {
            let Terminator::Return(values) = function.blocks[block].terminator.clone() else { continue };
            let (mut builder, mut words) =
                (Builder { loc: function.blocks[block].loc, function, block }, Values::new());
            for ((value, &ty), &offset) in values.into_iter().zip(types).zip(&offsets) {
                match buffer {
                    Some(buffer) => {
                        let pointer = builder.offset_pointer(buffer, offset);
                        builder.access(Op::Store, Type::VOID, &[pointer, value], Access::aligned(4).at_offset(offset));
                    }
                    None => self.cut(&mut builder, value, Passing::plain(ty, signed), &mut words),
                }
            }
            builder.terminate(Terminator::Return(words[..].into()));
        }
    }
}

//! Finds the address space behind flat pointers, and accesses memory through that space.
//!
//! ```text
//! p = addrspacecast lds          q1 = ptradd lds, trunc(i)
//! q = ptradd p, i          =>    load q1
//! load q
//! ```
//!
//! Spaces flow through casts, `PtrAdd`, phis and selects. Flat pointers that the host passes to a kernel are global,
//! since it cannot name LDS or private memory. Each value changes state at most twice, so the cost is linear.

use wavec_ir::{AddressSpace, Builder, Flags, Function, Intrinsic, Op, Type, Value};

const FLAT: Type = Type::pointer(AddressSpace::Flat);

pub fn infer_address_spaces(function: &mut Function) {
    let pointers: Vec<Value> = function.values().filter(|&value| function[value].ty == FLAT).collect();
    if pointers.is_empty() {
        return;
    }
    let spaces = solve(function, &pointers);
    let mut rewriter = Rewriter { twins: vec![None; spaces.len()], spaces };
    rewriter.make_twins(function, &pointers);
    rewriter.rewrite_blocks(function);
    function.sweep();
}

/// The operands that a pointer takes its space from.
fn sources(function: &Function, pointer: Value) -> std::ops::Range<usize> {
    match function[pointer].op {
        Op::PtrAdd | Op::Freeze => 0..1,
        Op::Select => 1..3,
        Op::Phi => 0..function.arg_count(pointer),
        _ => 0..0,
    }
}

/// `None` for a pointer that fits any space, or whose sources decide.
fn own_space(function: &Function, pointer: Value) -> Option<AddressSpace> {
    use AddressSpace::*;
    match function[pointer].op {
        Op::PtrAdd if function[function.arg(pointer, 0)].op == Op::Const => Some(Flat),
        Op::PtrAdd | Op::Freeze | Op::Select | Op::Phi | Op::Undef => None,
        Op::Const if function.as_constant(pointer) == Some(0) => None,
        Op::Param if function.signature.is_kernel => Some(Global),
        Op::Load if function.space_of(pointer) == Constant => Some(Global),
        Op::AddrSpaceCast => match function.space_of(pointer) {
            space @ (Global | Constant | Local | Private) => Some(space),
            _ => Some(Flat),
        },
        _ => Some(Flat),
    }
}

fn solve(function: &Function, pointers: &[Value]) -> Vec<Option<AddressSpace>> {
    use AddressSpace::*;
    let mut spaces = vec![None; function.value_count()];
    let mut edges = Vec::new();
    for &pointer in pointers {
        spaces[pointer.index()] = own_space(function, pointer);
        edges.extend(sources(function, pointer).map(|index| (function.arg(pointer, index), pointer)));
    }
    edges.sort_unstable();
    let mut work: Vec<Value> = pointers.iter().copied().filter(|pointer| spaces[pointer.index()].is_some()).collect();
    while let Some(source) = work.pop() {
        let first = edges.partition_point(|edge| edge.0 < source);
        for &(_, user) in edges[first..].iter().take_while(|edge| edge.0 == source) {
            let joined = match (spaces[user.index()], spaces[source.index()]) {
                (None, space) => space,
                (old, new) if old == new => old,
                _ => Some(Flat),
            };
            if std::mem::replace(&mut spaces[user.index()], joined) != joined {
                work.push(user);
            }
        }
    }
    spaces
}

struct Rewriter {
    spaces: Vec<Option<AddressSpace>>,
    /// The same pointer in its own space.
    twins: Vec<Option<Value>>,
}

impl Rewriter {
    fn twin(&self, pointer: Value) -> Option<Value> {
        self.twins.get(pointer.index()).copied().flatten()
    }

    fn make_twins(&mut self, function: &mut Function, pointers: &[Value]) {
        for &pointer in pointers {
            let Some(space) = self.spaces[pointer.index()].filter(|&space| space != AddressSpace::Flat) else {
                continue;
            };
            let (inst, ty) = (function[pointer], Type::pointer(space));
            let twin = match inst.op {
                Op::AddrSpaceCast => function.arg(pointer, 0),
                Op::Param | Op::Load => function.create(Op::AddrSpaceCast, ty, &[pointer], 0),
                op => function.create(op, ty, &[], 0),
            };
            self.twins[pointer.index()] = Some(twin);
            if inst.op == Op::Param {
                function.blocks[wavec_ir::Block::ENTRY].insts.insert(0, twin);
            }
        }
    }

    /// The twin of a source, which may be null or undefined.
    fn source(&self, function: &mut Function, source: Value, ty: Type) -> Value {
        match self.twin(source) {
            Some(twin) => twin,
            None if function[source].op == Op::Undef => function.undef(ty),
            None => function.constant(ty, if ty.bits() == 32 { u64::MAX } else { 0 }),
        }
    }

    fn rewrite_blocks(&self, function: &mut Function) {
        for block in function.blocks.keys() {
            let insts = std::mem::take(&mut function.blocks[block].insts);
            let mut builder = Builder::new(function, block);
            for index in 0..builder.function.blocks[block].phis.len() {
                let phi = builder.function.blocks[block].phis[index];
                let Some(twin) = self.twin(phi) else { continue };
                let mut incoming: Vec<_> = builder.function.incoming(phi).collect();
                let ty = builder.ty(twin);
                incoming.iter_mut().for_each(|entry| entry.1 = self.source(builder.function, entry.1, ty));
                builder.function.set_incoming(twin, &incoming);
                builder.function[twin].block = block;
                builder.function.blocks[block].phis[index] = twin;
                builder.function.rewrite(phi, Op::AddrSpaceCast, &[twin], 0);
                builder.keep(phi);
            }
            insts.into_iter().for_each(|value| self.rewrite(&mut builder, value));
        }
    }

    fn rewrite(&self, builder: &mut Builder, value: Value) {
        let inst = builder.function[value];
        builder.loc = inst.loc;
        match (inst.op, self.twin(value)) {
            (Op::PtrAdd | Op::Freeze | Op::Select, Some(twin)) => {
                let ty = builder.ty(twin);
                let mut args: smallvec::SmallVec<[Value; 3]> = builder.function.args(value).collect();
                for index in sources(builder.function, value) {
                    args[index] = self.source(builder.function, args[index], ty);
                }
                if inst.op == Op::PtrAdd {
                    args[1] = builder.cast(Op::Trunc, Type::int(ty.bits()), args[1]);
                }
                builder.function.set_args(twin, &args);
                // Only an offset that stays inside its object is sure to survive truncation.
                let flags = if ty.bits() == 64 || inst.flags.has(Flags::INBOUNDS) { inst.flags } else { Flags::NONE };
                (builder.function[twin].flags, builder.function[twin].loc) = (flags, inst.loc);
                builder.keep(twin);
                builder.function.rewrite(value, Op::AddrSpaceCast, &[twin], 0);
            }
            (Op::Load | Op::Store | Op::AtomicRmw | Op::CmpXchg | Op::MemSet | Op::LoadIf | Op::StoreIf, _) => {
                self.redirect(builder, value, 0)
            }
            (Op::MemCpy | Op::MemMove, _) => (0..2).for_each(|index| self.redirect(builder, value, index)),
            _ => self.answer_space_test(builder.function, value),
        }
        builder.keep(value);
        if let (Op::Load, Some(twin)) = (inst.op, self.twin(value)) {
            builder.keep(twin);
        }
    }

    fn redirect(&self, builder: &mut Builder, access: Value, index: usize) {
        if let Some(twin) = self.twin(builder.function.arg(access, index)) {
            builder.function.set_arg(access, index, twin);
        }
    }

    fn answer_space_test(&self, function: &mut Function, value: Value) {
        let tested = match function.intrinsic(value) {
            Some(Intrinsic::IsShared) => AddressSpace::Local,
            Some(Intrinsic::IsPrivate) => AddressSpace::Private,
            _ => return,
        };
        // A pointer of the tested space may still be null, for which the answer is no.
        if self.twin(function.arg(value, 0)).is_some_and(|twin| function[twin].ty.space() != Some(tested)) {
            let no = function.constant(Type::I1, 0);
            function.replace(value, no);
        }
    }
}

//! Whether two accesses can touch the same byte, judged by space, object, offset from a common base, and scope.

use wavec_ir::{Access, AccessFlags, AddressSpace, Effect, Function, GlobalId, Intrinsic, Op, ParamFlags, Value};

use crate::Context;

/// Bounds the walk from a pointer back to its object.
const MAX_STEPS: u32 = 24;

wavec_base::flags! {
    /// The memories that cannot overlap.
    Memories: u8 {
        GLOBAL = 1,
        LOCAL = 1 << 1,
        PRIVATE = 1 << 2,
    }
}

impl Memories {
    pub const EACH: [Memories; 3] = [Self::GLOBAL, Self::LOCAL, Self::PRIVATE];
    pub const ALL: Memories = Memories(7);
    /// What other work-items can write, and so what changes across a barrier or a fence.
    const SHARED: Memories = Memories(3);

    pub fn of(space: AddressSpace) -> Memories {
        match space {
            AddressSpace::Flat => Self::ALL,
            AddressSpace::Local | AddressSpace::Region => Self::LOCAL,
            AddressSpace::Private => Self::PRIVATE,
            _ => Self::GLOBAL,
        }
    }

    /// The memories whose contents may be different after an instruction.
    #[inline]
    pub fn changed_by(function: &Function, value: Value) -> Memories {
        use Intrinsic::*;
        match function[value].op {
            _ if function.effect(value) != Effect::Writes => Self::NONE,
            Op::Fence => Self::SHARED,
            Op::Assembly if !function.assembly_of(value).touches_memory => Self::NONE,
            Op::LoadToLds | Op::BufferLoadToLds => Self::LOCAL,
            op if op.is_access() && function.access(value).is_simple() => Self::of(function.space_of(value)),
            op if op.is_access() => Self::of(function.space_of(value)) | Self::SHARED,
            Op::Intrinsic => match Intrinsic::ALL[function[value].imm as usize] {
                SetPrio | Nop | SchedBarrier | SchedGroupBarrier | IglpOpt => Self::NONE,
                _ => Self::SHARED,
            },
            _ => Self::ALL,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Object {
    Unknown,
    /// Reached through a kernel parameter that makes no promise.
    Argument,
    /// A variable that such a parameter may also point to.
    Variable(Value),
    /// A slot or a `noalias` parameter.
    Exclusive(Value),
}

impl Object {
    pub fn behind(function: &Function, context: &Context, pointer: Value) -> Object {
        let Some(root) = root(function, pointer, &mut [].into_iter().collect(), &mut { MAX_STEPS }) else {
            return Object::Unknown;
        };
        match function[root].op {
            Op::SlotAddress => Object::Exclusive(root),
            // All dynamic LDS arrays start at one address.
            Op::GlobalAddress if context.globals[GlobalId(function[root].imm)].size > 0 => Object::Variable(root),
            Op::Param if param_flags(function, root).has(ParamFlags::NOALIAS) => Object::Exclusive(root),
            Op::Param if function.signature.is_kernel => Object::Argument,
            _ => Object::Unknown,
        }
    }

    pub fn may_be(self, other: Object) -> bool {
        use Object::*;
        match (self, other) {
            (Unknown, _) | (_, Unknown) | (Argument, Variable(_)) | (Variable(_), Argument) => true,
            _ => self == other,
        }
    }
}

pub(crate) fn param_flags(function: &Function, param: Value) -> ParamFlags {
    let owner = function.signature.params.iter().find(|owner| owner.pieces.iter().any(|piece| piece.value == param));
    owner.map_or(ParamFlags::NONE, |owner| owner.flags)
}

/// The one value that a pointer is derived from, or a phi if there are several. `None` if only `seen` phis are found.
fn root(
    function: &Function,
    mut pointer: Value,
    seen: &mut smallvec::SmallVec<[Value; 8]>,
    steps: &mut u32,
) -> Option<Value> {
    while *steps > 0 {
        *steps -= 1;
        match function[pointer].op {
            Op::PtrAdd | Op::AddrSpaceCast => pointer = function.arg(pointer, 0),
            Op::Intrinsic if function.intrinsic(pointer) == Some(Intrinsic::MakeBufferRsrc) => {
                pointer = function.arg(pointer, 0);
            }
            Op::Phi if seen.contains(&pointer) => return None,
            Op::Phi if function.arg_count(pointer) <= 4 => {
                seen.push(pointer);
                let roots = function.args(pointer).filter_map(|arg| root(function, arg, seen, steps));
                return roots.reduce(|a, b| if a == b { a } else { pointer });
            }
            _ => break,
        }
    }
    Some(pointer)
}

/// A pointer as a base and a constant number of bytes. Canonical addresses add a far constant, and then a near one.
#[inline]
pub(crate) fn split_offset(function: &Function, pointer: Value) -> (Value, i64) {
    let split = |pointer: Value| {
        let offset =
            (function[pointer].op == Op::PtrAdd).then(|| function.as_signed_constant(function.arg(pointer, 1)))??;
        (offset.unsigned_abs() < 1 << 29).then(|| (function.arg(pointer, 0), offset))
    };
    let Some((inner, near)) = split(pointer) else { return (pointer, 0) };
    split(inner).map_or((inner, near), |(base, far)| (base, far + near))
}

/// The bytes of a simple load or store.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Location {
    pub memories: Memories,
    pub object: Object,
    pub base: Value,
    pub offset: i64,
    pub bytes: u32,
    pub access: Access,
}

impl Location {
    /// `None` for anything but a simple load or store.
    pub fn of(function: &Function, context: &Context, value: Value) -> Option<Location> {
        let ty = match function[value].op {
            Op::Load => function[value].ty,
            Op::Store => function[function.arg(value, 1)].ty,
            _ => return None,
        };
        let (base, offset) = split_offset(function, function.arg(value, 0));
        function.access(value).is_simple().then(|| Location {
            memories: Memories::of(function.space_of(value)),
            object: Object::behind(function, context, base),
            base,
            offset,
            bytes: ty.bytes(),
            access: *function.access(value),
        })
    }

    pub fn end(&self) -> i64 {
        self.offset + i64::from(self.bytes)
    }

    /// A base that is a phi must have one value at both accesses.
    pub fn may_overlap(&self, other: &Location) -> bool {
        if self.base == other.base {
            return self.offset < other.end() && other.offset < self.end();
        }
        self.memories.has_any(other.memories)
            && self.object.may_be(other.object)
            && !self.access.is_scoped_apart_from(&other.access)
    }
}

/// Whether a load reads memory that never changes.
pub(crate) fn is_invariant(function: &Function, load: Value) -> bool {
    function.access(load).flags.has(AccessFlags::INVARIANT) || function.space_of(load).is_constant()
}

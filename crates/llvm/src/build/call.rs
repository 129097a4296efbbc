//! Calls of functions.
//!
//! Variadic functions end here. As in LLVM's convention for AMDGPU, the caller packs the extra arguments into a private
//! buffer, each at a multiple of four bytes, and passes its flat address last. A `va_list` is a pointer into it.

use wavec_ir::{Access, AddressSpace, Flags, FunctionId, Intrinsic, Op, ParamFlags, Type, Value};

use super::{Body, Context, Metadata, Name, Operand, Ty};
use crate::Result;

pub const ARGUMENT_LIST: Type = Type::pointer(AddressSpace::Flat);
const SLOT_ALIGN: u32 = 4;
/// Of the arguments that one call or launch passes in memory.
pub const MAX_COPIED_BYTES: u64 = 1 << 20;

pub enum Target {
    Assembly(Box<super::AssemblySource>),
    Intrinsic(Name),
    Pointer(Value),
}

/// The attributes of one argument of a call.
#[derive(Clone, Copy)]
pub struct Passing {
    pub index: usize,
    pub flags: ParamFlags,
    pub align: u32,
    pub pointee: Option<Ty>,
}

/// A call as it is written.
pub struct Call<'a> {
    pub result: Ty,
    pub args: &'a [Operand],
    /// Of the arguments that have attributes, in order.
    pub passing: &'a [Passing],
    /// For a variadic callee, the number of its parameters.
    pub fixed_count: Option<usize>,
    pub flags: Flags,
}

impl Call<'_> {
    pub(super) fn passing(&self, index: usize) -> Passing {
        let found = self.passing.binary_search_by_key(&index, |passing| passing.index);
        found.map_or(Passing { index, flags: ParamFlags::NONE, align: 0, pointee: None }, |at| self.passing[at])
    }
}

impl Body {
    pub fn call(&mut self, context: &Context, metadata: &dyn Metadata, target: Target, call: Call) -> Result<Operand> {
        let callee = match target {
            Target::Intrinsic(name) => return self.intrinsic(context, metadata, name, call),
            Target::Assembly(source) => return self.assembly(&context.types, &source, call.result, call.args),
            Target::Pointer(callee) => callee,
        };
        let (types, is_direct) = (&context.types, self.function[callee].op == Op::FunctionAddress);
        let ty_of_callee = self.ty(callee);
        let (mut values, mut signed) = (vec![callee], 0u32);
        for (index, &arg) in call.args.iter().enumerate().take(call.fixed_count.unwrap_or(usize::MAX)) {
            let (flags, piece) = (call.passing(index).flags, 1u32.checked_shl(values.len() as u32 - 1));
            // A direct callee's signature says how each argument travels; otherwise only `imm` can.
            if !is_direct && flags.has_any(ParamFlags::BYVAL | ParamFlags::INREG) {
                refuse!("an indirect call with a `byval` or `inreg` argument is not supported");
            }
            match piece {
                _ if !flags.has(ParamFlags::SIGNEXT) => {}
                None if !is_direct => refuse!("an indirect call can have `signext` on its first 32 values only"),
                _ => signed |= piece.unwrap_or(0),
            }
            self.spend(types.leaves(arg.ty)?.len() as u64)?;
            values.extend(self.leaves(types, arg));
        }
        if let Some(first) = call.fixed_count {
            values.push(self.pack_arguments(context, callee, &call, first)?);
        }
        self.with_results(types, call.result, |body, ty| {
            if is_direct && !body.fits_callee(context, &values, ty) {
                // The call's own types decide how its arguments travel, as if it went through a pointer.
                values[0] = body.at().intrinsic(Intrinsic::ReadFirstLane, ty_of_callee, &[callee]);
            }
            body.at().build(Op::Call, ty, &values, signed, Flags::NONE)
        })
    }

    /// A kernel counts as fitting, for the verifier to refuse.
    fn fits_callee(&self, context: &Context, values: &[Value], result: Type) -> bool {
        let id = FunctionId(self.function[values[0]].imm);
        let callee = if id == self.id { &self.function } else { &context.module.functions[id] };
        callee.signature.is_kernel || callee.accepts(values[1..].iter().map(|&arg| self.ty(arg)), result)
    }

    fn pack_arguments(&mut self, context: &Context, callee: Value, call: &Call, first: usize) -> Result<Value> {
        let inst = self.function[callee];
        if inst.op == Op::FunctionAddress && context.printf == Some(FunctionId(inst.imm)) {
            refuse!("OpenCL's `printf` is not supported");
        }
        let types = &context.types;
        let (mut size, mut placed) = (0u32, Vec::new());
        for (index, &arg) in call.args.iter().enumerate().skip(first) {
            let passing = call.passing(index);
            let bytes = types.layout(passing.pointee.unwrap_or(arg.ty))?.size;
            if u64::from(size) + bytes > MAX_COPIED_BYTES {
                refuse!("the variadic arguments of a call may have at most 1 MiB");
            }
            placed.push((arg, passing, size, bytes));
            size += (bytes as u32).next_multiple_of(SLOT_ALIGN);
        }
        let buffer = self.function.add_slot(size.max(1), SLOT_ALIGN);
        for (arg, passing, offset, bytes) in placed {
            let to = self.at().offset_pointer(buffer, offset);
            if passing.pointee.is_some() {
                let args = [to, arg.value()?, self.function.constant(Type::I32, bytes)];
                let access = Access { aux: passing.align.max(1), ..Access::aligned(SLOT_ALIGN) };
                self.at().access(Op::MemCpy, Type::VOID, &args, access);
            } else {
                self.store(types, arg, to, SLOT_ALIGN, Access::default())?;
            }
        }
        Ok(self.at().cast(Op::AddrSpaceCast, ARGUMENT_LIST, buffer))
    }

    /// `llvm.va_start` with one operand, and `llvm.va_copy` with two.
    pub(super) fn set_argument_list(&mut self, args: &[Value]) -> Result<Value> {
        let (list, value) = match (args, self.variadic_arguments) {
            (&[list], Some(arguments)) => (list, arguments),
            (&[list, from], _) => (list, self.at().access(Op::Load, ARGUMENT_LIST, &[from], Access::aligned(8))),
            _ => refuse!("`llvm.va_start` takes one pointer, in a variadic function"),
        };
        Ok(self.at().access(Op::Store, Type::VOID, &[list, value], Access::aligned(8)))
    }
}

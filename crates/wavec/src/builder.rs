//! Builds kernels from Rust, with no LLVM text.
//!
//! A [`Kernel`] appends instructions in order. Control flow is nested closures, and what must cross it is kept in
//! [`Variable`]s, which the optimizer turns into registers. Mistakes, such as adding a float to an integer, are
//! reported by [`compile`].
//!
//! ```
//! use wavec::builder::{self, Axis, GLOBAL_POINTER, IntPredicate, Kernel, Op, Type};
//! use wavec::emulator::{self, Argument, Launch};
//!
//! // out[id] = 0 + 1 + ... + (id - 1)
//! let mut k = Kernel::new("triangle", 64);
//! let out = k.parameter("out", GLOBAL_POINTER);
//! let (id, zero, one) = (k.workitem_id(Axis::X), k.int(Type::I32, 0), k.int(Type::I32, 1));
//! let (i, sum) = (k.variable(zero), k.variable(zero));
//! k.repeat_while(
//!     |k| {
//!         let i = k.get(i);
//!         k.compare_ints(IntPredicate::Ult, i, id)
//!     },
//!     |k| {
//!         k.update(sum, |k, sum| {
//!             let i = k.get(i);
//!             k.op(Op::Add, &[sum, i])
//!         });
//!         k.update(i, |k, i| k.op(Op::Add, &[i, one]));
//!     },
//! );
//! let (at, total) = (k.element(out, Type::I32, id), k.get(sum));
//! k.store(at, total);
//!
//! let options = wavec::Options { target: Some("gfx1100".into()), ..wavec::Options::default() };
//! let code_object = wavec::CodeObject::parse(&builder::compile([k], &options)?)?;
//! let mut arguments = [Argument::Buffer(vec![0; 64 * 4])];
//! emulator::run(&code_object, &Launch::new("triangle", [1, 1, 1], [64, 1, 1]), &mut arguments)?;
//! assert!(matches!(&arguments[0], Argument::Buffer(out) if out[10 * 4] == 45));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use wavec_ir::{Access, Block, Builder, Flags, Function, Global, Linkage, Module, Param, Piece, Symbol, Terminator};
pub use wavec_ir::{AddressSpace, FloatPredicate, IntPredicate, Intrinsic, Op, Ordering, Rmw, Scope, Type, Value};

use crate::{Error, Options};

pub const GLOBAL_POINTER: Type = Type::pointer(AddressSpace::Global);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// A value of each work-item that can be changed.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    slot: Value,
    ty: Type,
}

/// One kernel under construction. Its values mean nothing to another.
#[derive(Debug)]
pub struct Kernel {
    function: Function,
    block: Block,
    /// Its LDS arrays, and the values that stand for their addresses until the kernel joins a module.
    arrays: Vec<(Value, Global)>,
    mistake: Option<String>,
}

/// Accesses are aligned as their elements are.
fn natural(ty: Type) -> Access {
    Access::aligned(ty.element().bytes().next_power_of_two())
}

impl Kernel {
    /// A kernel for workgroups of at most `workgroup_size` work-items.
    pub fn new(name: &str, workgroup_size: u32) -> Kernel {
        let mut function = Function::default();
        (function.symbol.name, function.signature.is_kernel) = (name.into(), true);
        function.attributes.flat_workgroup_size = Some((1, workgroup_size));
        let block = function.add_block();
        let mistake = (!(1..=1024).contains(&workgroup_size)).then(|| "a workgroup has 1 to 1024 work-items".into());
        Kernel { function, block, arrays: Vec::new(), mistake }
    }

    fn at(&mut self) -> Builder<'_> {
        Builder::new(&mut self.function, self.block)
    }

    fn mistaken(&mut self, message: String, ty: Type) -> Value {
        self.mistake.get_or_insert(message);
        self.function.undef(ty)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function[value].ty
    }

    /// Adds the next argument.
    pub fn parameter(&mut self, name: &str, ty: Type) -> Value {
        let value = self.function.floating(Op::Param, ty, self.function.signature.params.len() as u32);
        let (size, pieces) = (ty.bytes().next_power_of_two(), [Piece { value, offset: 0 }].into());
        self.function.signature.params.push(Param { name: name.into(), pieces, size, align: size, ..Param::default() });
        value
    }

    /// An integer, in every lane if `ty` is a vector.
    pub fn int(&mut self, ty: Type, value: i64) -> Value {
        if !ty.is_int() || ty.element_bits() > 64 {
            return self.mistaken(format!("{ty} is not an integer type of up to 64 bits"), ty);
        }
        self.function.splat(ty, value as u64)
    }

    pub fn f32(&mut self, value: f32) -> Value {
        self.function.constant(Type::F32, value.to_bits().into())
    }

    pub fn f64(&mut self, value: f64) -> Value {
        self.function.constant(Type::F64, value.to_bits())
    }

    pub fn workitem_id(&mut self, axis: Axis) -> Value {
        let ids = [Intrinsic::WorkitemIdX, Intrinsic::WorkitemIdY, Intrinsic::WorkitemIdZ];
        self.intrinsic(ids[axis as usize], Type::I32, &[])
    }

    pub fn workgroup_id(&mut self, axis: Axis) -> Value {
        let ids = [Intrinsic::WorkgroupIdX, Intrinsic::WorkgroupIdY, Intrinsic::WorkgroupIdZ];
        self.intrinsic(ids[axis as usize], Type::I32, &[])
    }

    /// Arithmetic whose result has the type of its first operand, such as [`Op::Add`], [`Op::FMa`] or [`Op::FSqrt`].
    pub fn op(&mut self, op: Op, operands: &[Value]) -> Value {
        if operands.is_empty() || !(Op::Add..Op::FCmp).contains(&op) || matches!(op, Op::ICmp | Op::SExtInReg) {
            return self
                .mistaken(format!("`{}` with {} operands is not arithmetic", op.name(), operands.len()), Type::I32);
        }
        self.at().op(op, operands)
    }

    /// A conversion, such as [`Op::ZExt`], [`Op::SiToFp`] or [`Op::Bitcast`].
    pub fn convert(&mut self, op: Op, value: Value, ty: Type) -> Value {
        if !(Op::Trunc..=Op::UiToFp).contains(&op) {
            return self.mistaken(format!("`{}` is not a conversion", op.name()), ty);
        }
        self.at().cast(op, ty, value)
    }

    pub fn compare_ints(&mut self, predicate: IntPredicate, a: Value, b: Value) -> Value {
        self.at().icmp(predicate, a, b)
    }

    pub fn compare_floats(&mut self, predicate: FloatPredicate, a: Value, b: Value) -> Value {
        self.at().fcmp(predicate, a, b)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.at().select(condition, if_true, if_false)
    }

    /// A vector of type `ty` from its elements, or from shorter vectors.
    pub fn vector(&mut self, ty: Type, pieces: &[Value]) -> Value {
        self.at().merge(ty, pieces)
    }

    pub fn lane(&mut self, vector: Value, index: u32) -> Value {
        let element = self.type_of(vector).element();
        self.at().unmerge(element, vector, index.saturating_mul(element.bits()))
    }

    /// One of the GPU's own operations, with the operands of LLVM's intrinsic.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, result: Type, operands: &[Value]) -> Value {
        self.at().intrinsic(intrinsic, result, operands)
    }

    /// A matrix multiply-accumulate by LLVM's name less `llvm.amdgcn.`, such as `mfma.f32.16x16x16f16`.
    pub fn matrix(&mut self, name: &str, result: Type, operands: &[Value]) -> Value {
        match wavec_ir::Matrix::ALL.iter().position(|matrix| matrix.name == name) {
            Some(row) => self.at().build(Op::Matrix, result, operands, row as u32, Flags::NONE),
            None => self.mistaken(format!("there is no matrix operation `{name}`"), result),
        }
    }

    /// The address of element `index`, an unsigned integer, of an array of `ty`.
    pub fn element(&mut self, array: Value, ty: Type, index: Value) -> Value {
        let pointer = self.type_of(array);
        let Some(offset) = pointer.space().map(AddressSpace::offset_type) else {
            return self.mistaken(format!("an array is a pointer, not {pointer}"), pointer);
        };
        let (index, size) =
            (self.at().resize(Op::ZExt, offset, index), self.function.constant(offset, ty.bytes().into()));
        let bytes = self.at().op(Op::Mul, &[index, size]);
        self.at().build(Op::PtrAdd, pointer, &[array, bytes], 0, Flags::INBOUNDS | Flags::NSW)
    }

    pub fn load(&mut self, ty: Type, address: Value) -> Value {
        self.at().access(Op::Load, ty, &[address], natural(ty))
    }

    pub fn store(&mut self, address: Value, value: Value) {
        let access = natural(self.type_of(value));
        self.at().access(Op::Store, Type::VOID, &[address, value], access);
    }

    /// Returns the old value.
    pub fn atomic(&mut self, rmw: Rmw, address: Value, value: Value, ordering: Ordering, scope: Scope) -> Value {
        let ty = self.type_of(value);
        let access = Access { rmw, ordering, scope, ..Access::aligned(ty.bytes().next_power_of_two()) };
        self.at().access(Op::AtomicRmw, ty, &[address, value], access)
    }

    /// Waits for the whole workgroup, and makes its earlier writes visible.
    pub fn barrier(&mut self) {
        let fence = |ordering| Access { ordering, scope: Scope::Workgroup, ..Access::default() };
        self.at().access(Op::Fence, Type::VOID, &[], fence(Ordering::Release));
        self.intrinsic(Intrinsic::Barrier, Type::VOID, &[]);
        self.at().access(Op::Fence, Type::VOID, &[], fence(Ordering::Acquire));
    }

    /// An array in LDS, shared by the workgroup.
    pub fn shared_array(&mut self, ty: Type, count: u32) -> Value {
        let (space, index) = (AddressSpace::Local, self.arrays.len());
        let name = format!("{}.shared{index}", self.function.symbol.name);
        let symbol = Symbol { name, linkage: Linkage::Internal, ..Symbol::default() };
        let (size, initializer) = ((u64::from(ty.bytes()) * u64::from(count)).max(1), Some(Default::default()));
        let address = self.function.create(Op::GlobalAddress, Type::pointer(space), &[], 0);
        self.arrays.push((address, Global { symbol, space, size, align: 16, initializer, ..Global::default() }));
        address
    }

    pub fn variable(&mut self, initial: Value) -> Variable {
        let ty = self.type_of(initial);
        let variable = Variable { slot: self.function.add_slot(ty.bytes(), natural(ty).align()), ty };
        self.set(variable, initial);
        variable
    }

    pub fn get(&mut self, variable: Variable) -> Value {
        self.load(variable.ty, variable.slot)
    }

    pub fn set(&mut self, variable: Variable, value: Value) {
        if self.type_of(value) != variable.ty {
            self.mistaken(format!("a variable of type {} is set to {}", variable.ty, self.type_of(value)), variable.ty);
        }
        self.store(variable.slot, value);
    }

    pub fn update(&mut self, variable: Variable, change: impl FnOnce(&mut Kernel, Value) -> Value) {
        let old = self.get(variable);
        let new = change(self, old);
        self.set(variable, new);
    }

    /// Builds `body` from `start` on, and sends it to `next`.
    fn arm(&mut self, start: Block, body: impl FnOnce(&mut Kernel), next: Block) {
        self.block = start;
        body(self);
        self.at().terminate(Terminator::Jump(next));
    }

    pub fn when(&mut self, condition: Value, body: impl FnOnce(&mut Kernel)) {
        self.when_else(condition, body, |_| {});
    }

    pub fn when_else(&mut self, condition: Value, body: impl FnOnce(&mut Kernel), otherwise: impl FnOnce(&mut Kernel)) {
        let [if_true, if_false, join] = [(); 3].map(|()| self.function.add_block());
        self.at().terminate(Terminator::Branch { condition, if_true, if_false });
        self.arm(if_true, body, join);
        self.arm(if_false, otherwise, join);
        self.block = join;
    }

    pub fn repeat_while(&mut self, condition: impl FnOnce(&mut Kernel) -> Value, body: impl FnOnce(&mut Kernel)) {
        let [test, if_true, if_false] = [(); 3].map(|()| self.function.add_block());
        self.at().terminate(Terminator::Jump(test));
        self.block = test;
        let condition = condition(self);
        self.at().terminate(Terminator::Branch { condition, if_true, if_false });
        self.arm(if_true, body, test);
        self.block = if_false;
    }

    fn add_to(mut self, module: &mut Module) -> Result<(), Error> {
        let name = &self.function.symbol.name;
        let taken = module.functions.values().any(|other| other.symbol.name == *name);
        if let Some(mistake) = self.mistake.take().or(taken.then(|| "another kernel has this name".into())) {
            return Err(Error::input(format!("in kernel `{name}`: {mistake}")));
        }
        self.at().terminate(Terminator::Return(Default::default()));
        for (stand_in, array) in self.arrays {
            let address =
                self.function.floating(Op::GlobalAddress, self.function[stand_in].ty, module.globals.push(array).0);
            self.function.replace(stand_in, address);
        }
        module.functions.push(self.function);
        Ok(())
    }
}

/// Compiles kernels into one output.
pub fn compile(kernels: impl IntoIterator<Item = Kernel>, options: &Options) -> Result<Vec<u8>, Error> {
    let mut module = Module::default();
    kernels.into_iter().try_for_each(|kernel| kernel.add_to(&mut module))?;
    wavec_ir::verify(&module)?;
    crate::driver::compile_module(module, options)
}

//! Instruction selection: from legal generic IR, as `wavec_flow::prepare` leaves it, to machine IR on the lane CFG.
//!
//! One forward walk gives each value a list of *words*: the dwords of temporaries, or constants, that hold it.
//!
//! - Merges, unmerges and casts emit nothing. A user traces the bytes that it wants back to their source, and tuples
//!   or byte permutes are built only on demand, outside as many loops as possible.
//! - An operation is scalar if its words are, and it has a scalar form.
//! - A pattern reads through its operands' definitions. What it absorbs has been emitted already, and is left dead
//!   for the clean-up before scheduling.
//! - Every `i1` is a lane mask, valid in the active lanes. A uniform comparison is repeated where SCC is wanted.
//!
//! ```text
//! %s = shl i32 %x, 2                 %1:v1 = v_lshlrev_b32 2, %0        (dead)
//! %a = add i32 %s, %n        =>      %2:v1 = v_lshl_add_u32 %0, 2, %n
//! ```

mod address;
mod arguments;
mod assembly;
mod bytes;
mod calls;
mod compare;
mod control;
mod counters;
mod direct;
mod emit;
mod float;
mod inputs;
mod integer;
mod intrinsic;
mod kernel;
mod layout;
mod lds_pairs;
mod logic;
mod matrix;
mod memory;
mod modifiers;
mod ordering;
mod packing;
mod plan;
mod starts;
mod texel;
mod usage;
mod values;
mod vector;
mod wide;
mod words;

use rustc_hash::FxHashMap;
use wavec_base::{Block, Diagnostic, Loc, Result};
use wavec_elf::Kernel;
use wavec_flow::{Shape, Uniformity};
use wavec_ir::{self as ir, KnownBits, Op, Type, Value};
use wavec_isa::{Op as Hw, Target};
use wavec_mach::{self as mach, Operand, Part, Temp};

pub use kernel::complete_kernel;
pub use packing::pack_floats;
pub use plan::Plan;

/// `module` supplies the globals and the other functions' signatures. The description means something only for a kernel.
pub fn select(
    module: &ir::Module,
    plan: &Plan,
    id: ir::FunctionId,
    function: &ir::Function,
    uniformity: &Uniformity,
    target: &Target,
) -> Result<(mach::Function, Kernel)> {
    let shape = function.shape();
    let usage = usage::Usage::new(function, &shape, uniformity);
    let mut selector = Selector {
        module,
        plan,
        needs: plan.needs(Some(id)),
        ir: function,
        target,
        uniformity,
        filled_scopes: usage.loads_to_lds.then(|| function.scopes_of_loads_into_lds()).flatten(),
        usage,
        shape: &shape,
        known: KnownBits::default(),
        homes: vec![values::Home::NONE; function.value_count()],
        words: Vec::with_capacity(2 * function.value_count()),
        temps: Vec::with_capacity(function.value_count()),
        shared: FxHashMap::default(),
        accumulators: FxHashMap::default(),
        last_matrix: None,
        lone_truncation: None,
        out: mach::Function {
            name: function.symbol.name.clone(),
            kernel: function.signature.is_kernel,
            ..mach::Function::default()
        },
        kernel: kernel::describe(module, function),
        inputs: inputs::Registers::default(),
        block: Block::ENTRY,
        loc: function.symbol.loc,
        scc: None,
        m0: None,
        error: None,
    };
    selector.run();
    selector.error.map_or(Ok((selector.out, selector.kernel)), Err)
}

struct Selector<'a> {
    module: &'a ir::Module,
    plan: &'a Plan,
    needs: plan::Needs,
    ir: &'a ir::Function,
    target: &'a Target,
    uniformity: &'a Uniformity,
    shape: &'a Shape,
    usage: usage::Usage,
    /// The alias scopes of all loads into LDS.
    filled_scopes: Option<u32>,
    known: KnownBits,
    homes: Vec<values::Home>,
    words: Vec<Operand>,
    temps: Vec<emit::TempFacts>,
    /// What has been built on demand, and in which block.
    shared: FxHashMap<emit::Key, (Operand, Block)>,
    /// The AGPR original of a matrix result that was copied to VGPRs.
    accumulators: FxHashMap<Temp, Part>,
    last_matrix: Option<((u32, bool), Hw)>,
    /// The latest rounding to a half that is only extended again, if it has no partner yet.
    lone_truncation: Option<Value>,
    out: mach::Function,
    kernel: Kernel,
    inputs: inputs::Registers,
    block: Block,
    loc: Loc,
    /// The condition that SCC holds, and the value that M0 holds, at the end of `block`.
    scc: Option<Value>,
    m0: Option<Operand>,
    /// The first refusal. The instruction at fault is finished with arbitrary operands, and then selection stops.
    error: Option<Diagnostic>,
}

impl Selector<'_> {
    fn run(&mut self) {
        self.create_blocks();
        self.lay_out_memory();
        if self.out.kernel {
            self.receive_inputs()
        } else {
            self.receive_arguments()
        }
        for (block, data) in &self.ir.blocks {
            self.enter(block);
            data.phis.iter().for_each(|&phi| self.open_phi(phi));
            for &value in &data.insts {
                if self.error.is_some() {
                    return;
                }
                self.loc = self.ir[value].loc;
                self.select(value);
                if self.usage.escapes(value) && self.error.is_none() {
                    self.settle_in_lanes(value);
                }
            }
            self.pair_lds_accesses();
        }
        if self.error.is_none() {
            self.ir.blocks.keys().for_each(|block| self.close_phis(block));
            self.share_starts();
            self.ir.blocks.keys().for_each(|block| self.terminate(block));
        }
    }

    fn enter(&mut self, block: Block) {
        (self.block, self.scc, self.m0) = (block, None, None);
    }

    fn select(&mut self, value: Value) {
        use Op::*;
        let inst = &self.ir[value];
        match inst.op {
            Trunc | Unmerge if inst.ty == Type::I1 => self.test_bit(value),
            AnyExt | ZExt | SExt if self.ty(self.ir.arg(value, 0)) == Type::I1 => self.extend_mask(value),
            Merge | Unmerge | Trunc | AnyExt | Bitcast | PtrToInt | IntToPtr => {}
            Result => self.further_result(value),
            Freeze => self.freeze(value),
            Select => self.choose(value),
            ICmp | FCmp => self.compare(value),
            And | Or | Xor if inst.ty == Type::I1 => self.mask_logic(value),
            ZExt | SExt => self.extend(value),
            ExtractElement => self.extract_element(value),
            InsertElement => self.insert_element(value),
            Load | BufferLoad => self.load(value),
            Store | BufferStore => self.store(value),
            AtomicRmw | CmpXchg | BufferAtomic | BufferCmpXchg => self.atomic(value),
            LoadToLds | BufferLoadToLds => self.load_to_lds(value),
            TexelLoad | TexelStore | TexelAtomic => self.texel(value),
            Fence => self.fence(value),
            Intrinsic => self.intrinsic(value),
            Matrix => self.matrix(value),
            Call => self.call(value),
            Assembly => self.assembly(value),
            DynamicAlloca => self.dynamic_alloca(value),
            op if (FAdd..=IsFpClass).contains(&op) || (FpTrunc..=UiToFp).contains(&op) => self.float(value),
            _ if inst.ty.bits() == 64 => self.wide_integer(value),
            _ => self.integer(value),
        }
    }

    #[inline]
    fn ty(&self, value: Value) -> Type {
        self.ir[value].ty
    }

    #[cold]
    fn refuse(&mut self, message: impl Into<String>) {
        self.error.get_or_insert(Diagnostic::at(self.loc, message));
    }

    #[cold]
    fn not_legal(&self, value: Value) -> ! {
        panic!("{} of type {} ({value}) is not legal", self.ir[value].op.name(), self.ty(value))
    }

    /// The first of these that the target has; failing that the last, which emitting will refuse.
    fn first_supported(&self, ops: &[Hw]) -> Hw {
        ops.iter().copied().find(|&op| self.target.supports(op)).unwrap_or(ops[ops.len() - 1])
    }
}

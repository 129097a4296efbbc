//! Functions and blocks of the machine IR.

use smallvec::SmallVec;
use wavec_base::{Block, Cfg, Loc, PrimaryMap};
use wavec_isa::{File, Form, Mods, Reg, Target};

use crate::code::Reference;
use crate::{Bank, Class, Inst, Memory, Opcode, Operand, Part, Temp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    SccSet,
    SccClear,
    ExecEmpty,
    ExecNotEmpty,
}

impl Condition {
    pub fn inverse(self) -> Condition {
        match self {
            Condition::SccSet => Condition::SccClear,
            Condition::SccClear => Condition::SccSet,
            Condition::ExecEmpty => Condition::ExecNotEmpty,
            Condition::ExecNotEmpty => Condition::ExecEmpty,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    Jump(Block),
    Branch {
        condition: Condition,
        taken: Block,
        otherwise: Block,
    },
    /// Before the wave transform only: the lanes in `lane_split` go to `lane_succs[0]`, the others to `lane_succs[1]`.
    Diverge,
    /// Ends the wave.
    #[default]
    End,
}

impl Terminator {
    pub fn successors(self) -> impl Iterator<Item = Block> {
        let targets = match self {
            Terminator::Jump(target) => [Some(target), None],
            Terminator::Branch { taken, otherwise, .. } => [Some(taken), Some(otherwise)],
            Terminator::Diverge | Terminator::End => [None, None],
        };
        targets.into_iter().flatten()
    }

    pub fn map_successors(&mut self, mut map: impl FnMut(Block) -> Block) {
        match self {
            Terminator::Jump(target) => *target = map(*target),
            Terminator::Branch { taken, otherwise, .. } => (*taken, *otherwise) = (map(*taken), map(*otherwise)),
            Terminator::Diverge | Terminator::End => {}
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub phis: Vec<Inst>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    pub lane_preds: SmallVec<[Block; 4]>,
    pub lane_succs: SmallVec<[Block; 2]>,
    /// Filled by the wave transform.
    pub wave_preds: SmallVec<[Block; 4]>,
    /// Of a divergent branch: the mask of the lanes that go to `lane_succs[0]`, clear in inactive lanes. It counts as
    /// a use at the block's end, after the wave transform too.
    pub lane_split: Option<Part>,
    pub is_flow: bool,
    /// The number of loops around it.
    pub loop_depth: u32,
}

/// How private memory is addressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scratch {
    /// By `scratch_*` instructions, from offset 0.
    #[default]
    Flat,
    /// By buffer instructions, from offset 0, through a descriptor in registers that are never allocated.
    Buffer(Reg),
}

/// What the source program says about occupancy and registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// A whole workgroup of this many work-items must fit a compute unit.
    pub max_workgroup_size: u32,
    /// Static LDS of a workgroup.
    pub lds_bytes: u32,
    /// Waves per SIMD asked for: least and most, where 0 sets no limit.
    pub waves: (u32, u32),
    pub max_vgprs: Option<u32>,
    pub max_sgprs: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub kernel: bool,
    /// The code names the stack or frame pointer, or makes calls. In a callee, or if this is set, neither is allocated.
    pub uses_stack: bool,
    /// If all that it may call is compiled and final: how many VGPRs that uses. Those above survive a call.
    pub callee_vgprs: Option<u32>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub temps: PrimaryMap<Temp, Class>,
    pub operands: Vec<Operand>,
    pub limits: Limits,
    /// A VGPR that is never allocated, in which waiting lanes keep the number of the block that they wait for. The wave
    /// transform takes one where masks would be too many.
    pub tickets: Option<Reg>,
    pub scratch: Scratch,
    /// Private memory of each lane so far, in bytes. Spill slots go above it.
    pub frame_bytes: u32,
    /// The names that `Opcode::Address` refers to.
    pub symbols: Vec<Reference>,
    pub assembly: Vec<crate::assembly::Statement>,
}

impl Function {
    #[inline]
    pub fn new_temp(&mut self, bank: Bank, dwords: u8) -> Part {
        Part { temp: self.temps.push(Class { bank, dwords }), offset: 0, dwords, pin: None }
    }

    #[inline]
    pub fn whole(&self, temp: Temp) -> Part {
        Part { temp, offset: 0, dwords: self.temps[temp].dwords, pin: None }
    }

    #[inline]
    pub fn bank(&self, temp: Temp) -> Bank {
        self.temps[temp].bank
    }

    /// Makes an instruction in the short form, with no modifiers, that no block lists yet.
    #[inline]
    pub fn new_inst(&mut self, opcode: Opcode, defs: &[Operand], sources: &[Operand]) -> Inst {
        let first = self.operands.len() as u32;
        self.operands.reserve(defs.len() + sources.len());
        // The lists are too short for a call of `memcpy` to pay.
        for list in [defs, sources] {
            list.iter().for_each(|&operand| self.operands.push(operand));
        }
        Inst {
            opcode,
            form: Form::Short,
            memory: Memory::NONE,
            keeps: false,
            mods: Mods::default(),
            loc: Loc::UNKNOWN,
            first,
            def_count: defs.len() as u8,
            source_count: sources.len() as u32,
        }
    }

    #[inline]
    pub fn defs(&self, inst: &Inst) -> &[Operand] {
        &self.operands[inst.def_range()]
    }

    #[inline]
    pub fn sources(&self, inst: &Inst) -> &[Operand] {
        &self.operands[inst.source_range()]
    }

    #[inline]
    pub fn sources_mut(&mut self, inst: &Inst) -> &mut [Operand] {
        &mut self.operands[inst.source_range()]
    }

    /// The registers that hold the scratch descriptor and the stack's pointers, where they are
    /// needed. `frame_bytes` includes the spill slots.
    pub fn reserved_registers(&self, frame_bytes: u32) -> Vec<Reg> {
        use crate::convention::{FRAME_POINTER, STACK_POINTER};
        let has_stack = self.uses_stack || !self.kernel;
        let descriptor = if let Scratch::Buffer(reg) = self.scratch { Some(reg) } else { None };
        let pointers = [(STACK_POINTER, has_stack), (FRAME_POINTER, self.uses_stack && !self.kernel)];
        let pointers = pointers.into_iter().filter(|(_, is_used)| *is_used).map(|(reg, _)| reg);
        descriptor.filter(|_| frame_bytes > 0 || self.uses_stack).into_iter().chain(pointers).collect()
    }

    /// Whether this one register keeps its value across the function's calls.
    pub fn survives_calls(&self, reg: Reg, target: &Target) -> bool {
        let is_untouched = reg.file == File::Vgpr && self.callee_vgprs.is_some_and(|used| u32::from(reg.index) >= used);
        is_untouched || crate::convention::is_preserved(reg, target)
    }

    /// Flow blocks are unreachable in it.
    pub fn lane_cfg(&self) -> Cfg {
        Cfg::new(self.blocks.len(), |block| self.blocks[block].lane_succs.iter().copied())
    }

    /// After the wave transform.
    pub fn wave_cfg(&self) -> Cfg {
        Cfg::new(self.blocks.len(), |block| self.blocks[block].terminator.successors())
    }
}

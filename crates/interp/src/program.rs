//! What is worked out once for a module: the addresses of its symbols, and the layout of each function's values.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use wavec_base::{Diagnostic, Dominators, Loops, Result};
use wavec_ir::{AddressSpace, Block, Function, FunctionId, Module, Op, SymbolId, Type, Value};
use wavec_launch::{Access, Memory};

use crate::Options;
use crate::registers::{Cell, PADDING, Registers};

/// Functions have addresses that no memory has.
const FIRST_FUNCTION: u64 = 1 << 33;
const FUNCTION_SPACING: u64 = 256;
const MAX_VARIABLE_BYTES: u64 = 1 << 30;

pub struct Program<'a> {
    pub module: &'a Module,
    pub options: Options<'a>,
    /// Dynamic LDS starts here.
    pub static_lds: u32,
    globals: Vec<u64>,
    plans: Vec<OnceCell<Plan>>,
}

pub struct Plan {
    pub cells: Vec<Cell>,
    /// The start of the registers: constants and addresses.
    pub shared: Vec<u8>,
    pub register_bytes: usize,
    /// The address of each slot, and its offset in the frame.
    pub slots: Vec<(Cell, u64)>,
    pub frame_bytes: u64,
    pub frame_align: u64,
    /// The `Result` instructions of each instruction that has some.
    pub results: FxHashMap<Value, Vec<Value>>,
    loops: Loops,
}

/// Lanes wait at the start of a block, and those with the lowest turn go on first.
pub type Turn = (u32, u32, Block);

impl Plan {
    /// Lanes that take a back edge wait until the rest of the loop has finished this iteration.
    pub fn turn(&self, from: Block, to: Block) -> Turn {
        let loops = &self.loops;
        match loops.innermost(to).filter(|&inner| loops.header(inner) == to && loops.contains(inner, from)) {
            Some(inner) => (loops.position(to) + loops.blocks(inner).len() as u32 - 1, u32::MAX - loops.depth(to), to),
            None => (loops.position(to), 0, to),
        }
    }
}

impl<'a> Program<'a> {
    /// Places and initializes the module's variables.
    pub fn load(module: &'a Module, options: Options<'a>, memory: &mut Memory) -> Result<Self> {
        wavec_ir::verify(module)?;
        if !matches!(options.wave_size, 32 | 64) {
            return Err(Diagnostic::new("a wave has 32 or 64 lanes"));
        }
        let plans = module.functions.values().map(|_| OnceCell::new()).collect();
        let mut program = Program { module, options, static_lds: 0, globals: Vec::new(), plans };
        let (mut lds, mut dynamic_align) = (0u64, 1);
        for global in module.globals.values() {
            if global.size.max(lds) > MAX_VARIABLE_BYTES {
                return Err(Diagnostic::at(global.symbol.loc, "the interpreter holds variables of at most 1 GiB"));
            }
            let align = u64::from(global.align.max(1));
            program.globals.push(match (global.space, &global.initializer) {
                (AddressSpace::Local, _) => {
                    dynamic_align = if global.size == 0 { dynamic_align.max(align) } else { dynamic_align };
                    lds = if global.size == 0 { lds } else { lds.next_multiple_of(align) + global.size };
                    lds - global.size
                }
                (_, None) => 0,
                (_, Some(initializer)) => {
                    let mut bytes = initializer.bytes.clone();
                    bytes.resize(global.size as usize, 0);
                    memory.allocate(format!("`@{}`", global.symbol.name), bytes, Access::ReadWrite)?
                }
            });
        }
        program.static_lds = lds.next_multiple_of(dynamic_align) as u32;
        for (id, global) in module.globals.iter() {
            if global.space == AddressSpace::Local {
                if global.size == 0 {
                    program.globals[id.index()] = program.static_lds.into();
                }
            } else if let Some(initializer) = &global.initializer {
                let base = program.globals[id.index()];
                for stored in &initializer.addresses {
                    let address = program.address(stored.target).wrapping_add_signed(stored.addend);
                    let bytes = memory.write(base + stored.offset, 8).map_err(|it| Diagnostic::new(it.to_string()))?;
                    bytes.copy_from_slice(&address.to_le_bytes());
                }
                if global.constant {
                    memory.protect(base, global.size as usize);
                }
            }
        }
        Ok(program)
    }

    fn address(&self, symbol: SymbolId) -> u64 {
        match symbol {
            SymbolId::Function(id) => FIRST_FUNCTION + u64::from(id.0) * FUNCTION_SPACING,
            SymbolId::Global(id) => self.globals[id.index()],
        }
    }

    pub fn function_at(&self, address: u64) -> Option<FunctionId> {
        let id = FunctionId(u32::try_from(address.checked_sub(FIRST_FUNCTION)? / FUNCTION_SPACING).ok()?);
        (self.module.functions.is_valid(id) && self.address(SymbolId::Function(id)) == address).then_some(id)
    }

    pub fn plan(&self, id: FunctionId) -> &Plan {
        self.plans[id.index()].get_or_init(|| self.make_plan(&self.module.functions[id]))
    }

    fn make_plan(&self, function: &Function) -> Plan {
        let cfg = function.cfg();
        let mut cells = vec![Cell { offset: 0, stride: 0, ty: Type::VOID }; function.value_count()];
        let mut size = 0;
        let mut place = |value: Value, lanes: u32| {
            let ty = function[value].ty;
            cells[value.index()] = Cell { offset: size, stride: if lanes == 1 { 0 } else { ty.bytes() }, ty };
            size += (ty.bytes() * lanes) as usize;
            size
        };
        let values = || (0..function.value_count() as u32).map(Value);
        let shared = || values().filter(|&value| function[value].op.is_floating() && function[value].op != Op::Param);
        let shared_bytes = shared().fold(0, |_, value| place(value, 1));
        let blocks = cfg.order().iter().map(|&block| &function.blocks[block]);
        let listed = blocks.flat_map(|data| data.phis.iter().chain(&data.insts).copied());
        let params = function.signature.params.iter().flat_map(|param| &param.pieces).map(|piece| piece.value);
        let mut results = FxHashMap::<Value, Vec<Value>>::default();
        for value in params.chain(listed.filter(|&value| function[value].op > Op::Removed)) {
            place(value, self.options.wave_size);
            if function[value].op == Op::Result {
                results.entry(function.arg(value, 0)).or_default().push(value);
            }
        }

        let (mut frame_bytes, mut frame_align, mut slot_offsets) = (0u64, 16, Vec::new());
        for slot in function.slots.values() {
            slot_offsets.push(frame_bytes.next_multiple_of(slot.align.max(1).into()));
            frame_bytes = slot_offsets[slot_offsets.len() - 1] + u64::from(slot.size);
            frame_align = frame_align.max(slot.align.into());
        }
        let (mut registers, mut slots) = (Registers(vec![0; shared_bytes + PADDING]), Vec::new());
        for value in shared() {
            let (cell, imm) = (cells[value.index()], function[value].imm);
            match function[value].op {
                Op::Const => (0..cell.ty.bits()).step_by(64).for_each(|first| {
                    let width = (cell.ty.bits() - first).min(64);
                    registers.set_bits(cell, 0, first, width, function.constant_bits(value, first, width));
                }),
                // The verifier has checked those that are used.
                Op::SlotAddress => slots.extend(slot_offsets.get(imm as usize).map(|&offset| (cell, offset))),
                Op::GlobalAddress => registers.set(cell, 0, self.globals.get(imm as usize).copied().unwrap_or(0)),
                Op::FunctionAddress => registers.set(cell, 0, self.address(SymbolId::Function(FunctionId(imm)))),
                _ => registers.spoil(cell, 0),
            }
        }
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let (shared, register_bytes) = (registers.0, size + PADDING);
        Plan { cells, shared, register_bytes, slots, frame_bytes, frame_align, results, loops }
    }
}

//! Reads the constraints off the machine IR, into one [`Program`] for each bank.

use wavec_isa::{Feature, File, Flags, Form, Kind, Op, OpInfo, Reg, Target, Unit};
use wavec_mach::{Bank, Block, Function, Inst, Opcode, Operand, Part};

use crate::layout::destroyed_by_calls;
use crate::liveness::{BANKS, Liveness, preds, succs};
use crate::program::{Access, Known, NONE, Phi, Program, Source, Span, Step, Tie};

/// What a lane mask in VCC saves, in dwords of code: a short encoding, a chance of dual issue, and a move.
const SHORT_GAIN: u16 = 1;
const PAIRED_GAIN: u16 = 3;
const PINNED_GAIN: u16 = 16;

/// Whether vector instructions can issue in pairs. Only their short forms do.
pub fn issues_pairs(target: &Target) -> bool {
    target.has(Feature::Vopd) && target.is_wave32()
}

pub fn file(bank: Bank) -> File {
    match bank {
        Bank::Scalar => File::Sgpr,
        Bank::Vector => File::Vgpr,
        Bank::Accumulator => File::Agpr,
    }
}

/// The place of a block's `lane_split` among the operands.
pub fn split_operand(function: &Function, block: Block) -> usize {
    function.operands.len() + block.index()
}

pub fn describe(function: &Function, target: &Target, liveness: &Liveness) -> [Program; 3] {
    let programs = BANKS.map(|bank| Program::new(bank, liveness.bank_cells(bank), function.blocks.len()));
    let mut describer = Describer { function, target, liveness, programs, block: Block::ENTRY };
    for block in function.blocks.keys() {
        describer.add_block(block);
    }
    for program in describer.programs.iter_mut().filter(|program| !program.cells.is_empty()) {
        program.measure(function, liveness);
    }
    describer.programs
}

struct Describer<'a> {
    function: &'a Function,
    target: &'a Target,
    liveness: &'a Liveness,
    programs: [Program; 3],
    block: Block,
}

impl Describer<'_> {
    fn add_block(&mut self, block: Block) {
        self.block = block;
        let data = &self.function.blocks[block];
        let firsts = self.programs.each_ref().map(|program| (program.phis.len(), program.steps.len()));
        data.phis.iter().for_each(|phi| self.add_phi(phi));
        for (index, inst) in data.insts.iter().enumerate() {
            self.add_steps(index, |this| match inst.opcode {
                Opcode::Collect => this.add_copy(index, inst),
                Opcode::Assembly(index) => this.add_assembly(inst, &this.function.assembly[index as usize]),
                _ => this.add_instruction(inst),
            });
            if inst.opcode == Opcode::Call {
                self.add_call(index, firsts.map(|first| first.1));
            }
        }
        if let Some(mask) = data.lane_split {
            self.add_steps(data.insts.len(), |this| {
                this.add_access(mask, split_operand(this.function, block));
                [1, 0, 0]
            });
        }
        let programs = self.programs.iter_mut().zip(firsts).filter(|(program, _)| !program.cells.is_empty());
        for (program, (first_phi, first_step)) in programs {
            let (phis, steps) = (first_phi..program.phis.len(), first_step..program.steps.len());
            let start = program.ticks;
            if program.bank == Bank::Scalar || !data.is_flow {
                program.ticks += 2 + 2 * steps.len() as u32;
            } else {
                assert!(steps.is_empty() && phis.is_empty(), "{block} is a flow block and has vector code");
            }
            let first_pred = program.preds.len();
            preds(data, program.bank).iter().for_each(|&pred| program.preds.push(pred));
            program.spans.push(Span {
                preds: (first_pred..program.preds.len()).into(),
                forks: succs(data, program.bank).len() > 1,
                loop_depth: data.loop_depth.min(u8::MAX.into()) as u8,
                phis: phis.into(),
                steps: steps.into(),
                ticks: start..program.ticks,
                ..Span::default()
            });
        }
    }

    /// Makes the call at `index` a step of every bank. The block's steps begin at `firsts`.
    fn add_call(&mut self, index: usize, firsts: [usize; 3]) {
        for (program, first) in self.programs.iter_mut().zip(firsts) {
            if !std::mem::replace(&mut program.calls, true) {
                program.clobbers.push(destroyed_by_calls(self.function, self.target, program.bank));
            }
            let inst = index as u32;
            if program.steps[first..].last().is_none_or(|step| step.inst != inst) {
                let first = program.accesses.len() as u32;
                program.steps.push(Step {
                    inst,
                    first,
                    copied: NONE,
                    uses: 0,
                    defs: 0,
                    constrained: true,
                    clobbers: 0,
                });
            }
            let step = program.steps.last_mut().expect("the call's step");
            (step.constrained, step.clobbers) = (true, 1);
        }
    }

    /// Makes a step in each bank of the accesses that `add` appends. It returns how many of them are uses.
    #[inline(always)]
    fn add_steps(&mut self, inst: usize, add: impl FnOnce(&mut Self) -> [u8; 3]) {
        let uses = add(self);
        for (program, uses) in self.programs.iter_mut().zip(uses) {
            let first = std::mem::replace(&mut program.stepped, program.accesses.len());
            if first < program.accesses.len() {
                let mut constrained = false;
                for access in &program.accesses[first..] {
                    constrained |= access.pin.is_some() | access.early | (access.tie == Tie::Required);
                }
                let defs = (program.accesses.len() - first) as u8 - uses;
                program.steps.push(Step {
                    inst: inst as u32,
                    first: first as u32,
                    copied: NONE,
                    uses,
                    defs,
                    constrained,
                    clobbers: 0,
                });
            }
        }
    }

    #[inline(always)]
    fn access(&self, part: Part, operand: usize) -> (usize, Access) {
        let bank = self.function.bank(part.temp);
        let access = Access {
            cell: self.liveness.cells(part).start as u32 - self.programs[bank as usize].first_cell,
            operand: operand as u32,
            dying: 0,
            pin: part.pin.map(|reg| reg.index as u8),
            dwords: part.dwords,
            align: self.target.alignment(file(bank), part.dwords) as u8,
            tie: Tie::None,
            partner: 0,
            early: false,
        };
        (bank as usize, access)
    }

    #[inline(always)]
    fn add_access(&mut self, part: Part, operand: usize) -> &mut Access {
        let (bank, access) = self.access(part, operand);
        let program = &mut self.programs[bank];
        if access.pin.is_some() {
            let cell = &mut program.cells[access.cell as usize];
            cell.wish = access.pin;
            if part.pin.is_some_and(|pin| pin.overlaps(Reg::VCC)) {
                cell.vcc_gain = cell.vcc_gain.saturating_add(PINNED_GAIN);
            }
        }
        program.accesses.push_mut(access)
    }

    #[inline(always)]
    fn define(&mut self, part: Part, operand: usize) -> (usize, Access) {
        let (bank, def) = self.access(part, operand);
        def.cells().for_each(|cell| self.programs[bank].cells[cell as usize].def_block = self.block);
        (bank, def)
    }

    fn add_instruction(&mut self, inst: &Inst) -> [u8; 3] {
        let (defs, sources) = (self.function.defs(inst), self.function.sources(inst));
        let ties = inst.op().map_or([None; 2], |op| self.ties(inst, op));
        let (mut uses, mut tied) = ([0; 3], [usize::MAX; 2]);
        for def in 0..ties.len() {
            let Some((index, tie)) = ties[def] else { break };
            tied[def] = index;
            let part = sources[index].part().expect("only temporaries are tied");
            let def_pin = defs[def].part().and_then(|def| def.pin).filter(|_| tie == Tie::Required);
            let access = self.add_access(Part { pin: part.pin.or(def_pin), ..part }, inst.source_range().start + index);
            (access.tie, access.partner) = (tie, def as u8);
            uses[self.function.bank(part.temp) as usize] += 1;
        }
        for (index, source) in sources.iter().enumerate() {
            if let Operand::Temp(part) = *source
                && index != tied[0]
                && index != tied[1]
            {
                self.add_access(part, inst.source_range().start + index);
                uses[self.function.bank(part.temp) as usize] += 1;
            }
        }
        for (index, def) in defs.iter().enumerate() {
            let Operand::Temp(part) = *def else { continue };
            let (bank, mut access) = self.define(part, inst.def_range().start + index);
            if let Some(op) = inst.op() {
                (access.tie, access.partner) = (ties[index].map_or(Tie::None, |tie| tie.1), index as u8);
                access.early = uses[bank] > 0 && self.is_early(inst, op, index, access);
                self.note_constant(inst, op, bank, access);
            }
            self.programs[bank].accesses.push(access);
        }
        if let Some(op) = inst.op().filter(|op| op.info().unit == Unit::Valu && self.programs[0].has_new_accesses()) {
            self.note_masks(inst, op);
        }
        uses
    }

    #[inline]
    fn note_masks(&mut self, inst: &Inst, op: Op) {
        let (function, info) = (self.function, op.info());
        let (def, source) = (
            function.defs(inst).iter().zip(info.defs()).next_back(),
            function.sources(inst).iter().zip(info.srcs()).nth(2),
        );
        for (operand, _) in def.into_iter().chain(source).filter(|(_, ty)| ty.kind == Kind::LaneMask) {
            if let Some(mask) = operand.part().filter(|_| self.target.has_form(op, Form::Short)) {
                let pairs = op == Op::V_CNDMASK_B32 && issues_pairs(self.target);
                let gain = &mut self.programs[Bank::Scalar as usize].cells[self.liveness.cells(mask).start].vcc_gain;
                *gain = gain.saturating_add(if pairs { PAIRED_GAIN } else { SHORT_GAIN });
            }
        }
    }

    fn add_assembly(&mut self, inst: &Inst, statement: &wavec_mach::assembly::Statement) -> [u8; 3] {
        let (defs, sources) = (self.function.defs(inst), self.function.sources(inst));
        let (tied, mut uses, mut results) = (usize::from(statement.tied), [0; 3], [0; 3]);
        for (index, source) in sources.iter().enumerate() {
            let Operand::Temp(part) = *source else { continue };
            let count = &mut uses[self.function.bank(part.temp) as usize];
            let access = self.add_access(part, inst.source_range().start + index);
            if index < tied {
                (access.tie, access.partner) = (Tie::Required, *count);
            }
            *count += 1;
        }
        for (index, def) in defs.iter().enumerate() {
            let Operand::Temp(part) = *def else { continue };
            let (bank, mut access) = self.define(part, inst.def_range().start + index);
            if index < tied {
                (access.tie, access.partner) = (Tie::Required, results[bank]);
            }
            access.early = uses[bank] > 0 && statement.early[index];
            results[bank] += 1;
            self.programs[bank].accesses.push(access);
        }
        uses
    }

    /// The source that is bound to each result, and how.
    #[inline]
    fn ties(&self, inst: &Inst, op: Op) -> [Option<(usize, Tie)>; 2] {
        if op.info().has(Flags::EXCHANGES) {
            return [Some((1, Tie::Required)), Some((0, Tie::Required))];
        }
        [self.tie(inst, op), None]
    }

    #[inline]
    fn tie(&self, inst: &Inst, op: Op) -> Option<(usize, Tie)> {
        let (info, sources) = (op.info(), self.function.sources(inst));
        let (index, tie) = match info.tied {
            _ if inst.keeps => (sources.len() - 1, Tie::Required),
            Some(index) => (index.into(), Tie::Required),
            None if info.unit == Unit::Matrix => (2, Tie::Allowed),
            None if matches!(op, Op::V_FMA_F32 | Op::V_MAD_F32 | Op::V_FMA_F16 | Op::V_FMA_F64) => (2, Tie::Preferred),
            None => return None,
        };
        let (def, source) = (self.function.defs(inst).first()?.part()?, sources.get(index)?.part()?);
        let alike = self.function.bank(def.temp) == self.function.bank(source.temp);
        assert!(alike || tie != Tie::Required, "{op} has a tied source in another bank");
        (alike && (tie == Tie::Required || def.dwords == source.dwords)).then_some((index, tie))
    }

    #[inline]
    fn is_early(&self, inst: &Inst, op: Op, index: usize, def: Access) -> bool {
        let (info, target) = (op.info(), self.target);
        if info.unit.is_valu() && info.defs().get(index).is_some_and(|ty| ty.kind == Kind::LaneMask) {
            return target.has(Feature::Wave32Support) && !target.is_wave32() && self.reads_scalar_data(inst, info);
        }
        // A load that is replayed after a page fault reads its address again.
        let replayed =
            info.has(Flags::LOAD) && (info.unit.is_vmem() || info.unit == Unit::Smem) && target.xnack().may_be_on();
        info.has(Flags::EARLY_CLOBBER)
            || replayed && def.tie != Tie::Required
            || matches!(op, Op::V_MAD_CO_U64_U32 | Op::V_MAD_CO_I64_I32) && target.has(Feature::MadIntraForwardBug)
    }

    /// A wave64 instruction that runs as two halves would see the first half's mask in place of such a source.
    fn reads_scalar_data(&self, inst: &Inst, info: &OpInfo) -> bool {
        let is_scalar = |source: &Operand| source.temp().is_some_and(|temp| self.function.bank(temp) == Bank::Scalar);
        self.function
            .sources(inst)
            .iter()
            .zip(info.srcs())
            .any(|(source, ty)| ty.kind != Kind::LaneMask && is_scalar(source))
    }

    #[inline]
    fn note_constant(&mut self, inst: &Inst, op: Op, bank: usize, def: Access) {
        if matches!(op, Op::V_MOV_B32 | Op::S_MOV_B32 | Op::S_MOV_B64 | Op::V_MOV_B64)
            && let (Form::Short | Form::Vop3, &[Operand::Const(bits)]) = (inst.form, self.function.sources(inst))
            && inst.mods == wavec_isa::Mods::initial(op)
        {
            for (dword, cell) in def.cells().enumerate() {
                self.programs[bank].cells[cell as usize].known = Known::Const((bits >> (32 * dword)) as u32);
            }
        }
    }

    /// Appends an operand's dwords to a bank's sources. A constant has `constant_dwords` of them.
    fn add_sources(&mut self, bank: usize, operand: usize, constant_dwords: u8) {
        let foreign = |dwords: u8| (0..dwords).map(move |dword| Source::Foreign { operand: operand as u32, dword });
        match self.function.operands[operand] {
            Operand::Temp(part) => {
                let (own, access) = self.access(part, operand);
                let sources = &mut self.programs[bank].sources;
                if own == bank {
                    sources.extend(access.cells().map(|cell| Source::Cell { cell, dies: false }));
                } else {
                    sources.extend(foreign(part.dwords));
                }
            }
            Operand::Reg(reg) => self.programs[bank].sources.extend(foreign(reg.dwords)),
            Operand::Const(bits) => {
                let dword = |index: u8| Source::Const(bits.checked_shr(32 * u32::from(index)).unwrap_or(0) as u32);
                self.programs[bank].sources.extend((0..constant_dwords).map(dword));
            }
            Operand::Undef(dwords) => self.programs[bank].sources.extend((0..dwords).map(|_| Source::Undef)),
            Operand::None => panic!("a copy or phi has an absent source"),
        }
    }

    /// The result's bank gets a copy. To the other banks it is an instruction that reads some sources.
    fn add_copy(&mut self, index: usize, inst: &Inst) -> [u8; 3] {
        let part = self.function.defs(inst)[0].part().expect("a Collect defines a temporary");
        let (bank, def) = self.define(part, inst.def_range().start);
        let (copied, mut uses) = (self.programs[bank].sources.len(), [0; 3]);
        for operand in inst.source_range() {
            self.add_sources(bank, operand, 1);
            if let Some(part) = self.function.operands[operand].part() {
                let own = self.function.bank(part.temp) as usize;
                if own != bank {
                    self.add_access(part, operand).align = 1;
                    uses[own] += 1;
                }
            }
        }
        let program = &mut self.programs[bank];
        assert_eq!(program.sources.len() - copied, def.dwords.into(), "the sources of {} do not add up", part.temp);
        for (cell, source) in def.cells().zip(&program.sources[copied..]) {
            let own = program.cells[cell as usize];
            (program.cells[cell as usize].root, program.cells[cell as usize].known) = match *source {
                Source::Cell { cell, .. } => (program.cells[cell as usize].root, program.cells[cell as usize].known),
                Source::Foreign { .. } => (own.root, Known::No),
                Source::Const(bits) => (own.root, Known::Const(bits)),
                Source::Undef => (own.root, Known::Undef),
            };
        }
        let first = program.accesses.len() as u32;
        program.steps.push(Step {
            inst: index as u32,
            first,
            copied: copied as u32,
            uses: 0,
            defs: 1,
            constrained: false,
            clobbers: 0,
        });
        program.accesses.push(def);
        program.stepped = program.accesses.len();
        uses
    }

    fn add_phi(&mut self, phi: &Inst) {
        assert!(matches!(phi.opcode, Opcode::LanePhi | Opcode::WavePhi), "allocation needs the wave transform");
        let part = self.function.defs(phi)[0].part().expect("a phi defines a temporary");
        let (bank, def) = self.define(part, phi.def_range().start);
        let sources = self.programs[bank].sources.len();
        for operand in phi.source_range() {
            let own = self.function.operands[operand].temp().map(|temp| self.function.bank(temp) as usize);
            assert!(own.is_none_or(|own| own == bank), "a source of {} is in another bank", part.temp);
            self.add_sources(bank, operand, def.dwords);
        }
        let count = self.programs[bank].sources.len() - sources;
        assert_eq!(
            count,
            phi.source_range().len() * usize::from(def.dwords),
            "a source of {} has another size",
            part.temp
        );
        self.programs[bank].phis.push(Phi { def, sources: sources as u32 });
    }
}

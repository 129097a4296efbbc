//! Shares the register files out among the banks, and says what each register and spill slot is for.
//!
//! Scalars go first, since their spills take VGPRs; then AGPRs, since spilled VGPRs take those that are left. Private
//! memory holds, in order: the function's own frame, spilled VGPRs, spilled AGPRs, what a callee saves, and
//! the spill lanes that are saved around calls.

use std::ops::Range;

use wavec_isa::{Feature, File, Reg, Target};
use wavec_mach::code::MOST_RELAYS;
use wavec_mach::convention::{FRAME_POINTER, RETURN_ADDRESS, STACK_POINTER, is_preserved};
use wavec_mach::{Bank, Block, Function, Operand, Part, Scratch};

use crate::affinity::Groups;
use crate::assign::{Assignment, Overflow, Place, Room, TIGHT_SLACK, VCC, assign};
use crate::describe::{file, issues_pairs, split_operand};
use crate::program::Program;
use crate::set::{FILE_SIZE, RegSet};
use crate::{Budget, Liveness, Pressure};

/// Where a dword is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spot {
    /// A dword of private memory above the function's own frame.
    Scratch(u32),
    /// A lane of the VGPRs that hold spilled scalars.
    Lane(u32),
    Reg(Reg),
    Const(u32),
}

impl Spot {
    pub fn file(self) -> Option<File> {
        if let Spot::Reg(reg) = self { Some(reg.file) } else { None }
    }

    /// Whether it has one value for the whole wave.
    pub fn is_scalar(self) -> bool {
        matches!(self, Spot::Lane(_)) || self.file() == Some(File::Sgpr)
    }
}

/// The registers of a file that survive any call.
pub fn preserved(target: &Target, file: File) -> RegSet {
    (0..FILE_SIZE).filter(|&index| is_preserved(Reg::new(file, index as u16, 1), target)).collect()
}

/// The registers of a bank that the function's callees may overwrite.
pub fn destroyed_by_calls(function: &Function, target: &Target, bank: Bank) -> RegSet {
    let is_destroyed = |&index: &u32| !function.survives_calls(Reg::new(file(bank), index as u16, 1), target);
    (0..FILE_SIZE).filter(is_destroyed).collect()
}

/// The first SGPR and VGPR that carry no argument and that a callee may overwrite.
const FIRST_SPARES: [u32; 2] = [40, 32];

/// Registers that are withheld from assignment, because moves and spills turn out to need them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reserve {
    pub spares: Pressure,
    /// The scratch descriptor.
    pub descriptor: bool,
}

pub fn scratch_descriptor(function: &Function) -> Option<Reg> {
    if let Scratch::Buffer(descriptor) = function.scratch { Some(descriptor) } else { None }
}

#[derive(Default)]
pub struct Layout {
    pub assignments: [Assignment; 3],
    operand_regs: Vec<u8>,
    /// The SGPRs and VGPRs that may not serve as spares.
    taken: [RegSet; 2],
    spares: [Vec<u32>; 2],
    /// The VGPRs whose lanes hold scalars.
    pub lane_vgprs: Vec<Reg>,
    /// Those of them that calls overwrite. They wait in memory meanwhile.
    pub exposed_vgprs: Vec<Reg>,
    /// The AGPRs that stand in for the first slots of spilled VGPRs.
    slot_agprs: Range<u32>,
    /// What a callee gives back as it found it, and where it keeps that meanwhile.
    pub saved_scalars: Vec<(Reg, Spot)>,
    pub saved_vectors: Vec<Reg>,
}

impl Layout {
    /// Assigns every bank.
    pub fn new(
        function: &Function,
        target: &Target,
        liveness: &Liveness,
        programs: [Program; 3],
        Reserve { spares, descriptor }: Reserve,
    ) -> Result<Layout, Overflow> {
        let budget = Budget::new(target, &function.limits);
        let [sgprs, vgprs, agprs] = programs.each_ref().map(Program::pressure);
        let calls = programs[0].calls;
        let owed = |file: File| if function.kernel { RegSet::EMPTY } else { preserved(target, file) };
        let mut operand_regs = vec![0; function.operands.len() + function.blocks.len()];
        let [scalar, vector, accumulator] = programs;
        let withheld = |bank: Bank| match FIRST_SPARES.get(bank as usize) {
            Some(&first) if !function.kernel => RegSet::window(first, spares[bank]),
            _ => RegSet::EMPTY,
        };
        let mut assign = |program: Program, wanted: u32, most: u32, mut reserved: RegSet| {
            let bank = program.bank;
            if program.accesses.is_empty() && program.phis.is_empty() {
                return Ok(Assignment::default());
            }
            reserved |= withheld(bank);
            // What callers and callees need sets the occupancy, and preserved registers lie far apart.
            let wanted = if calls || !function.kernel { most } else { wanted.min(most) };
            let room = Room { wanted, most, file: budget.file[bank], reserved, costly: owed(file(bank)) };
            // With registers to spare, a sum finds its addend's register free anyway.
            let groups = Groups::new(&program, issues_pairs(target) && program.pressure() + TIGHT_SLACK > wanted);
            assign(function, liveness, &program, &groups, room, &mut operand_regs)
        };

        let reserved = reserved_sgprs(function, descriptor);
        let waves = budget.waves(Pressure { sgprs: sgprs + reserved.len(), vgprs, agprs });
        // Long jumps take an aligned pair above all others.
        let for_jumps = if function.blocks.len() > MOST_RELAYS { 4 } else { 0 };
        let most = budget.most.sgprs.saturating_sub(spares.sgprs + for_jumps);
        let scalar = assign(scalar, budget.room_for_waves(waves).sgprs, most, reserved)?;
        let mut layout =
            Layout { taken: [scalar.used | reserved | owed(File::Sgpr), owed(File::Vgpr)], ..Layout::default() };
        let lanes = layout.save_scalars(function, calls, scalar.used & owed(File::Sgpr), scalar.slots);

        // Across calls, the lanes prefer VGPRs that no callee or argument overwrites. The others take what is left over.
        let lane_count = lanes.div_ceil(target.wave_size());
        let tickets: RegSet = function.tickets.iter().map(|reg| u32::from(reg.index)).collect();
        let early: RegSet = if calls {
            let overwritten = destroyed_by_calls(function, target, Bank::Vector) | RegSet::below(FIRST_SPARES[1]);
            (RegSet::below(budget.most.vgprs) - overwritten - tickets).iter().take(lane_count as usize).collect()
        } else {
            RegSet::EMPTY
        };
        let held = lane_count - early.len() + spares.vgprs;
        let waves = waves.min(budget.waves(Pressure { sgprs: 0, vgprs: vgprs + held + tickets.len(), agprs }));
        let (wanted, most) = (budget.vector_total(waves), budget.vector_total(0));
        // Where the two vector files are one, each gets what the other leaves.
        let shared = |count: u32| if target.has(Feature::UnifiedVgprFile) { count.next_multiple_of(4) } else { 0 };
        let left = |total: u32, other: u32| total.saturating_sub(shared(other)).min(FILE_SIZE);
        // Arguments, a callee's spares and the early lanes lie where the convention puts them, however few they are.
        let fixed = if calls || !function.kernel { (FIRST_SPARES[1] + held).max(early.end()) } else { 0 };
        let other = (vgprs + held).min(most / 2).max(fixed);
        let accumulator = assign(accumulator, left(wanted, other), left(most, other), RegSet::EMPTY)?;
        let agprs = accumulator.used.end();
        // The held registers are the topmost that no early lane takes.
        let below_held =
            |end: u32| (0..end).rev().filter(|&reg| !(early | tickets).contains(reg)).take(held as usize).last();
        let [wanted, most] = [wanted, most].map(|total| left(total, agprs)).map(|end| below_held(end).unwrap_or(end));
        let mut vector = assign(vector, wanted, most, early | tickets)?;
        vector.used |= tickets;
        let unavailable = vector.used | early | withheld(Bank::Vector);
        let late = (0..).filter(|&reg| reg >= FILE_SIZE || !unavailable.contains(reg));
        layout.lane_vgprs =
            early.iter().chain(late).take(lane_count as usize).map(|reg| Reg::vgpr(reg as u16, 1)).collect();
        layout.exposed_vgprs =
            layout.lane_vgprs.iter().copied().filter(|&reg| calls && !function.survives_calls(reg, target)).collect();
        layout.taken[1] |= vector.used | layout.lane_vgprs.iter().map(|reg| u32::from(reg.index)).collect();

        // Spilled VGPRs go to the AGPRs that cost no occupancy beyond what spilling has cost already.
        let agpr_limit = left(budget.vector_total(0), vector.used.end() + held).min(budget.file.agprs);
        let agpr_limit = if function.kernel && !calls { agpr_limit } else { 0 };
        layout.slot_agprs = agprs..agpr_limit.clamp(agprs, agprs + vector.slots);
        for (file, used) in [(File::Vgpr, vector.used), (File::Agpr, accumulator.used)] {
            layout.saved_vectors.extend((used & owed(file)).iter().map(|reg| Reg::new(file, reg as u16, 1)));
        }
        Ok(Layout { assignments: [scalar, vector, accumulator], operand_regs, ..layout })
    }

    /// Finds places for the scalars that a callee must restore. Returns the lanes taken, with the `lanes` of spills.
    fn save_scalars(&mut self, function: &Function, calls: bool, overwritten: RegSet, mut lanes: u32) -> u32 {
        if function.kernel {
            return lanes;
        }
        let return_address = [0, 1].map(|half| RETURN_ADDRESS.part(half, 1)).into_iter().filter(|_| calls);
        let overwritten = overwritten.iter().map(|reg| Reg::sgpr(reg as u16, 1));
        for reg in function.uses_stack.then_some(FRAME_POINTER).into_iter().chain(return_address).chain(overwritten) {
            let unused = RegSet::below(FIRST_SPARES[0]) - self.taken[0];
            let spot = match unused.first().filter(|_| !calls) {
                Some(index) => {
                    self.taken[0].insert(index);
                    Spot::Reg(Reg::sgpr(index as u16, 1))
                }
                None => {
                    lanes += 1;
                    Spot::Lane(lanes - 1)
                }
            };
            self.saved_scalars.push((reg, spot));
        }
        lanes
    }

    /// The register of an operand that is a temporary or names one.
    #[inline]
    pub fn reg(&self, function: &Function, operand: usize) -> Option<Reg> {
        match function.operands[operand] {
            Operand::Temp(part) => Some(self.reg_of(function, part, operand)),
            Operand::Reg(reg) => Some(reg),
            _ => None,
        }
    }

    #[inline]
    pub fn reg_of(&self, function: &Function, part: Part, operand: usize) -> Reg {
        Reg::new(file(function.bank(part.temp)), self.operand_regs[operand].into(), part.dwords)
    }

    pub fn split_mask(&self, function: &Function, block: Block) -> Option<Reg> {
        let first = self.operand_regs[split_operand(function, block)];
        function.blocks[block].lane_split.map(|mask| Reg::sgpr(first.into(), mask.dwords))
    }

    /// An SGPR or VGPR that holds no value anywhere in the function.
    pub fn spare(&mut self, file: File, number: usize) -> Reg {
        let (taken, spares) = (self.taken[file as usize], &mut self.spares[file as usize]);
        let end = if file == File::Sgpr { VCC } else { FILE_SIZE };
        while spares.len() <= number {
            let next = spares.last().map_or(0, |last| last + 1);
            spares.extend((next..).find(|&reg| reg >= end || !taken.contains(reg)));
        }
        Reg::new(file, spares[number] as u16, 1)
    }

    /// How many spare registers were asked for.
    pub fn spares(&self) -> Pressure {
        Pressure { sgprs: self.spares[0].len() as u32, vgprs: self.spares[1].len() as u32, agprs: 0 }
    }

    /// One more than the highest register of each file that allocation itself gave out.
    pub fn ends(&self) -> Pressure {
        let spare_end = |file: usize| self.spares[file].last().map_or(0, |last| last + 1);
        let sgprs = (self.assignments[0].used & RegSet::below(VCC)).end().max(spare_end(0));
        let lanes_end = self.lane_vgprs.iter().map(|reg| u32::from(reg.index) + 1).max().unwrap_or(0);
        Pressure {
            sgprs,
            vgprs: self.assignments[1].used.end().max(lanes_end).max(spare_end(1)),
            agprs: self.slot_agprs.end,
        }
    }

    fn vector_scratch_slots(&self) -> u32 {
        self.assignments[Bank::Vector as usize].slots - self.slot_agprs.len() as u32
    }

    /// Where `saved_vectors` begin. A callee's `lane_vgprs` follow them.
    pub fn first_save_slot(&self) -> u32 {
        self.vector_scratch_slots() + self.assignments[Bank::Accumulator as usize].slots
    }

    pub fn first_exposed_slot(&self, function: &Function) -> u32 {
        self.first_save_slot()
            + (self.saved_vectors.len() + if function.kernel { 0 } else { self.lane_vgprs.len() }) as u32
    }

    pub fn scratch_slots(&self, function: &Function) -> u32 {
        self.first_exposed_slot(function) + self.exposed_vgprs.len() as u32
    }

    pub fn spot(&self, function: &Function, bank: Bank, place: Place) -> Option<Spot> {
        Some(match (place, bank) {
            (Place::Reg(reg), _) => Spot::Reg(Reg::new(file(bank), reg as u16, 1)),
            (Place::Slot(slot), Bank::Scalar) => Spot::Lane(slot),
            (Place::Slot(slot), Bank::Vector) => match slot.checked_sub(self.slot_agprs.len() as u32) {
                Some(slot) => Spot::Scratch(slot),
                None => Spot::Reg(Reg::agpr((self.slot_agprs.start + slot) as u16, 1)),
            },
            (Place::Slot(slot), Bank::Accumulator) => Spot::Scratch(self.vector_scratch_slots() + slot),
            (Place::Const(bits), _) => Spot::Const(bits),
            (Place::Foreign { operand, dword }, _) => match self.reg(function, operand as usize)? {
                Reg::NULL => Spot::Const(0),
                reg => Spot::Reg(reg.part(dword, 1)),
            },
            (Place::Undef, _) => return None,
        })
    }
}

fn reserved_sgprs(function: &Function, with_descriptor: bool) -> RegSet {
    let descriptor = scratch_descriptor(function).filter(|_| with_descriptor);
    let pointers = [STACK_POINTER, FRAME_POINTER].into_iter().filter(|_| function.uses_stack || !function.kernel);
    let regs = descriptor.into_iter().chain(pointers).chain((!function.kernel).then_some(RETURN_ADDRESS));
    regs.flat_map(|reg| reg.units()).map(|unit| unit as u32).collect()
}

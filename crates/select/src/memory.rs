//! Loads, stores and atomics.

use std::ops::Range;

use wavec_ir::{AccessFlags, AddressSpace, Flags, Intrinsic, Op, Rmw, Type, Value};
use wavec_isa::Op::{self as Hw, *};
use wavec_isa::{Feature, Mods};
use wavec_mach::{Bank, Memory, Opcode, Operand};

use crate::Selector;
use crate::address::{Address, Family, Folding};
use crate::emit::{Key, ZERO, imm, word_of};
use crate::values::Words;

/// By `Family`: unsigned and signed byte, unsigned and signed short, one to four dwords, low half, high half.
#[rustfmt::skip]
const LOADS: [[Hw; 10]; 5] = [
    [GLOBAL_LOAD_U8, GLOBAL_LOAD_I8, GLOBAL_LOAD_U16, GLOBAL_LOAD_I16, GLOBAL_LOAD_B32, GLOBAL_LOAD_B64,
     GLOBAL_LOAD_B96, GLOBAL_LOAD_B128, GLOBAL_LOAD_D16_B16, GLOBAL_LOAD_D16_HI_B16],
    [FLAT_LOAD_U8, FLAT_LOAD_I8, FLAT_LOAD_U16, FLAT_LOAD_I16, FLAT_LOAD_B32, FLAT_LOAD_B64,
     FLAT_LOAD_B96, FLAT_LOAD_B128, FLAT_LOAD_D16_B16, FLAT_LOAD_D16_HI_B16],
    [SCRATCH_LOAD_U8, SCRATCH_LOAD_I8, SCRATCH_LOAD_U16, SCRATCH_LOAD_I16, SCRATCH_LOAD_B32, SCRATCH_LOAD_B64,
     SCRATCH_LOAD_B96, SCRATCH_LOAD_B128, SCRATCH_LOAD_D16_B16, SCRATCH_LOAD_D16_HI_B16],
    [BUFFER_LOAD_U8, BUFFER_LOAD_I8, BUFFER_LOAD_U16, BUFFER_LOAD_I16, BUFFER_LOAD_B32, BUFFER_LOAD_B64,
     BUFFER_LOAD_B96, BUFFER_LOAD_B128, BUFFER_LOAD_D16_B16, BUFFER_LOAD_D16_HI_B16],
    [DS_LOAD_U8, DS_LOAD_I8, DS_LOAD_U16, DS_LOAD_I16, DS_LOAD_B32, DS_LOAD_B64,
     DS_LOAD_B96, DS_LOAD_B128, DS_LOAD_U16_D16, DS_LOAD_U16_D16_HI],
];

/// By `Family`: a byte from the low and the high half, a short likewise, one to four dwords.
#[rustfmt::skip]
const STORES: [[Hw; 8]; 5] = [
    [GLOBAL_STORE_B8, GLOBAL_STORE_D16_HI_B8, GLOBAL_STORE_B16, GLOBAL_STORE_D16_HI_B16,
     GLOBAL_STORE_B32, GLOBAL_STORE_B64, GLOBAL_STORE_B96, GLOBAL_STORE_B128],
    [FLAT_STORE_B8, FLAT_STORE_D16_HI_B8, FLAT_STORE_B16, FLAT_STORE_D16_HI_B16,
     FLAT_STORE_B32, FLAT_STORE_B64, FLAT_STORE_B96, FLAT_STORE_B128],
    [SCRATCH_STORE_B8, SCRATCH_STORE_D16_HI_B8, SCRATCH_STORE_B16, SCRATCH_STORE_D16_HI_B16,
     SCRATCH_STORE_B32, SCRATCH_STORE_B64, SCRATCH_STORE_B96, SCRATCH_STORE_B128],
    [BUFFER_STORE_B8, BUFFER_STORE_D16_HI_B8, BUFFER_STORE_B16, BUFFER_STORE_D16_HI_B16,
     BUFFER_STORE_B32, BUFFER_STORE_B64, BUFFER_STORE_B96, BUFFER_STORE_B128],
    [DS_STORE_B8, DS_STORE_B8_D16_HI, DS_STORE_B16, DS_STORE_B16_D16_HI,
     DS_STORE_B32, DS_STORE_B64, DS_STORE_B96, DS_STORE_B128],
];

/// The column of both tables for a plain access of this size.
fn column(bytes: u32) -> usize {
    if bytes < 4 { 2 * (bytes as usize - 1) } else { 3 + bytes as usize / 4 }
}

pub fn scalar_load_op(dwords: u32) -> Hw {
    match dwords {
        1 => S_LOAD_B32,
        2 => S_LOAD_B64,
        3 => S_LOAD_B96,
        4 => S_LOAD_B128,
        8 => S_LOAD_B256,
        _ => S_LOAD_B512,
    }
}

impl Selector<'_> {
    /// What an access must stay in order with.
    pub(crate) fn order_of(&self, value: Value, writes: bool) -> Memory {
        let access = self.ir.access(value);
        let reads = match self.ir.space_of(value) {
            AddressSpace::Local if !access.is_simple() && access.is_relaxed() => {
                return Memory::READS_LOCAL | Memory::WRITES_LOCAL;
            }
            AddressSpace::Global if !access.is_simple() && access.is_relaxed() => {
                return Memory::READS_GLOBAL | Memory::WRITES_GLOBAL;
            }
            _ if !access.is_simple() || access.aux >> 31 != 0 => return Memory::ORDERED,
            // Even if it is invariant: waits depend on whether a flat instruction may reach LDS.
            AddressSpace::Flat => Memory::READS,
            space if !writes && (space.is_constant() || access.flags.has(AccessFlags::INVARIANT)) => Memory::NONE,
            AddressSpace::Local => Memory::READS_LOCAL,
            // This also keeps GDS accesses from being paired as LDS ones.
            AddressSpace::Region => return Memory::ORDERED,
            AddressSpace::Private => Memory::READS_PRIVATE,
            _ if !writes && access.flags.has(AccessFlags::UNCLOBBERED) => Memory::READS_GLOBAL | Memory::UNWRITTEN,
            _ => Memory::READS_GLOBAL,
        };
        let memory = if writes { Memory(reads.0 << 3) } else { reads };
        let is_apart = self.filled_scopes.is_some_and(|filled| filled & !access.noalias_scopes == 0);
        if is_apart && reads == Memory::READS_LOCAL { memory | Memory::UNTRACKED } else { memory }
    }

    fn push_access(&mut self, value: Value, op: Hw, result: Option<Operand>, mut address: Address, data: &[Operand]) {
        address.operands.extend_from_slice(data);
        while address.operands.last() == Some(&Operand::None) {
            address.operands.pop();
        }
        if address.family != Family::Lds {
            address.mods.cache = self.cache_policy(value);
        }
        let memory = self.order_of(value, !matches!(self.ir[value].op, Op::Load | Op::BufferLoad));
        let inst = self.push(Opcode::Real(op), result.as_slice(), &address.operands);
        (inst.mods, inst.memory) = (address.mods, memory);
    }

    pub(crate) fn load(&mut self, value: Value) {
        self.order_before(value);
        let bytes = self.ty(value).bytes();
        if self.home(value).is_some() || self.ir[value].op == Op::Load && self.scalar_load(value) {
            return;
        } else if bytes < 4 {
            self.narrow_load(value);
        } else {
            let (mut words, wanted) = (Words::new(), self.bytes_wanted(value));
            words.resize(wanted.start as usize / 4, Operand::Undef(1));
            for start in wanted.clone().step_by(16) {
                let (size, mut address) = ((wanted.end - start).min(16), self.address(value, start));
                let op = match self.two_lds_addresses(value, size, &mut address) {
                    true => [DS_LOAD_2ADDR_B32, DS_LOAD_2ADDR_B64][size as usize / 16],
                    false => LOADS[address.family as usize][column(size)],
                };
                let result = self.temp(Bank::Vector, size as u8 / 4).into();
                self.push_access(value, op, Some(result), address, &[]);
                words.extend((0..size as u8 / 4).map(|index| word_of(result, index)));
            }
            if self.feeds_scalar_work(value) {
                words.iter_mut().filter(|word| word.temp().is_some()).for_each(|word| *word = self.in_scalar(*word, 1));
            }
            words.resize(bytes as usize / 4, Operand::Undef(1));
            self.define_words(value, &words);
        }
        self.order_after(value);
    }

    /// The part of a load that is read, if that is one word or an aligned pair. Unread words would not only waste
    /// bandwidth: whatever took their registers would have to wait for the load.
    fn bytes_wanted(&self, load: Value) -> Range<u32> {
        let is_plain = self.ir[load].op == Op::Load && self.ir.access(load).is_simple();
        match self.usage.words_read(load).filter(|_| is_plain) {
            Some(words @ (1 | 2 | 4 | 8 | 3 | 12)) => 4 * words.trailing_zeros()..4 * (words.ilog2() + 1),
            _ => 0..self.ty(load).bytes(),
        }
    }

    /// Whether a load gives all lanes one index or pointer, from which more uniform values follow.
    fn feeds_scalar_work(&self, load: Value) -> bool {
        let (ty, user) = (self.ty(load), self.usage.last_user(load));
        let scales = matches!(self.ir[user].op, Op::Mul | Op::Shl | Op::PtrAdd | Op::ZExt | Op::SExt);
        let is_shared = self.usage.count(load) > 2 && matches!(self.ir[user].op, Op::Add | Op::Sub | Op::ICmp);
        !ty.is_vector() && !ty.is_float() && (scales || is_shared) && !self.uniformity.is_divergent(user)
    }

    fn narrow_load(&mut self, value: Value) {
        let (bytes, address) = (self.ty(value).bytes(), self.address(value, 0));
        let ops = &LOADS[address.family as usize];
        // With ECC, a half load clears the other half.
        let keeps_half = self.target.has(Feature::D16Memory) && !self.target.has(Feature::SrameccSupport);
        let placement = self.placement(value).filter(|_| keeps_half);
        let kept = placement.map(|placement| self.in_vector(placement.keep.unwrap_or(Operand::Undef(1)), 1));
        let result = self.temp(Bank::Vector, 1);
        let op = if let Some(placement) = placement {
            ops[8 + usize::from(placement.high)]
        } else {
            let signed = self.usage.sole_user(value).is_some_and(|user| self.ir[user].op == Op::SExt);
            let facts = &mut self.temps[result.temp.index()];
            *(if signed { &mut facts.signed_bytes } else { &mut facts.unsigned_bytes }) = bytes as u8;
            ops[column(bytes) + usize::from(signed)]
        };
        self.push_access(value, op, Some(result.into()), address, kept.as_slice());
        self.define_placed(value, result.into(), placement);
    }

    /// Turns an LDS access that is aligned only to half its size into one with two addresses.
    fn two_lds_addresses(&mut self, value: Value, size: u32, address: &mut Address) -> bool {
        let (align, element) = (self.ir.access(value).align(), size as i32 / 2);
        let wide_exists = size == 8 || self.target.supports(DS_LOAD_B128);
        if address.family != Family::Lds
            || !matches!(size, 8 | 16)
            || align >= size && wide_exists
            || (align as i32) < element
        {
            return false;
        }
        let mut offset = address.mods.offset;
        if offset % element != 0 || offset / element >= 255 {
            // Accesses near each other share the part that the instruction cannot hold.
            let window = element * if offset / element % 256 == 255 { 128 } else { 256 };
            let (base, excess) = (address.operands[0], offset - offset % window + offset % element);
            let add = |this: &mut Self| this.binary(crate::words::Binary::Add, base, imm(excess as u32));
            address.operands[0] = self.share(Key::Window(base, excess), &[base], add);
            offset -= excess;
        }
        address.mods = Mods { offset: offset / element, offset1: (offset / element + 1) as u8, ..address.mods };
        true
    }

    fn scalar_load(&mut self, value: Value) -> bool {
        let (access, space, pointer) = (self.ir.access(value), self.ir.space_of(value), self.ir.arg(value, 0));
        let unwritten =
            access.flags.has_any(AccessFlags::INVARIANT | AccessFlags::UNCLOBBERED) && space == AddressSpace::Global;
        if !access.is_simple()
            || !(unwritten || space == AddressSpace::Constant)
            || self.uniformity.is_divergent(pointer)
        {
            return false;
        }
        let split = self.split(pointer, Folding::Always);
        let (base, bytes) = (split.base.expect("64 bits"), self.ty(value).bytes());
        // The dword around a narrow load is in the same page. Its place in it is known from an aligned base.
        use Intrinsic::{DispatchPtr, ImplicitargPtr, KernargSegmentPtr};
        let byte = match self.ir.intrinsic(base) {
            _ if access.align() >= 4 => 0,
            Some(DispatchPtr | ImplicitargPtr | KernargSegmentPtr) if (split.offset & 3) as u32 + bytes <= 4 => {
                split.offset & 3
            }
            _ => return false,
        };
        let mut words = Words::new();
        while (words.len() as u32) < bytes.div_ceil(4) {
            let left = bytes.div_ceil(4) - words.len() as u32;
            let dwords = if left == 3 && self.target.supports(S_LOAD_B96) { 3 } else { 1 << left.min(16).ilog2() };
            let (operands, offset) =
                self.scalar_address(base, (split.offset - byte).wrapping_add(4 * words.len() as i64));
            let (result, memory) = (self.temp(Bank::Scalar, dwords as u8).into(), self.order_of(value, false));
            let count = if operands[1] == Operand::None { 1 } else { 2 };
            let inst = self.push(Opcode::Real(scalar_load_op(dwords)), &[result], &operands[..count]);
            (inst.mods.offset, inst.memory) = (offset, memory);
            words.extend((0..dwords as u8).map(|index| word_of(result, index)));
        }
        self.define_at(value, &words, byte as u8);
        true
    }

    fn scalar_address(&mut self, base: Value, offset: i64) -> ([Operand; 2], i32) {
        if self.out.kernel && self.ir.intrinsic(base) == Some(Intrinsic::ImplicitargPtr) && (0..256).contains(&offset) {
            return self.argument_place(self.kernel.hidden_offset() + offset as u32);
        }
        // The hardware ignores the low two bits of each part of the address, so the parts must be aligned.
        let (excess, offset) =
            if offset % 4 == 0 && offset >= 0 { self.divide_offset(S_LOAD_B32, offset) } else { (offset, 0) };
        let indexed = self.uniform_base(base).filter(|_| {
            let aligned = self.known.of(self.ir, self.ir.arg(base, 1)).trailing_zeros() >= 2;
            aligned && excess == 0 && (offset == 0 || self.target.has(Feature::SmemOffsetAndSoffset))
        });
        let (words, index) = match indexed {
            Some((base, index)) => (self.two_words(base), self.in_scalar(index, 1)),
            None => (self.rebased(base, excess), Operand::None),
        };
        ([self.pair_in(Bank::Scalar, words), index], offset)
    }

    pub(crate) fn store(&mut self, value: Value) {
        self.order_before(value);
        let data = self.ir.arg(value, if self.ir[value].op == Op::Store { 1 } else { 3 });
        let (bytes, mut address) = (self.ty(data).bytes(), self.address(value, 0));
        let ops = &STORES[address.family as usize];
        if bytes < 4 {
            let field = self.field(data, 0, bytes);
            let high = field.byte == 2 && self.target.has(Feature::D16Memory);
            let word = if high { field.word } else { self.lowered(field) };
            let word = self.in_vector(word, 1);
            self.push_access(value, ops[column(bytes) + usize::from(high)], None, address, &[word]);
        } else if self.two_lds_addresses(value, bytes, &mut address) {
            let words = self.words_of(data);
            let (low, high) = words.split_at(words.len() / 2);
            let halves = [self.tuple_of(data, 0, low, Bank::Vector), self.tuple_of(data, 0, high, Bank::Vector)];
            self.push_access(
                value,
                [DS_STORE_2ADDR_B32, DS_STORE_2ADDR_B64][bytes as usize / 16],
                None,
                address,
                &halves,
            );
        } else {
            let data = self.tuple(data, Bank::Vector);
            self.push_access(
                value,
                *ops.get(column(bytes)).unwrap_or_else(|| self.not_legal(value)),
                None,
                address,
                &[data],
            );
        }
        self.order_after(value);
    }

    pub(crate) fn atomic(&mut self, value: Value) {
        self.order_before(value);
        let (ty, op) = (self.ty(value), self.ir[value].op);
        let first = if op >= Op::BufferLoad { 3 } else { 1 };
        let address = self.address(value, 0);
        let (lds, exchanges) = (address.family == Family::Lds, matches!(op, Op::CmpXchg | Op::BufferCmpXchg));
        let (rmw, compare_first) = (self.ir.access(value).rmw, self.target.supports(DS_CMPST_B32));
        let (name, kind) = match atomic_name(rmw, ty) {
            _ if exchanges => (
                if !lds {
                    "cmpswap"
                } else if compare_first {
                    "cmpst"
                } else {
                    "cmpstore"
                },
                "b",
            ),
            Some(("swap", kind)) if lds => ("storexchg", kind),
            Some(found) => found,
            None => self.not_legal(value),
        };
        let named = |returns: bool| {
            let (prefix, bits) = (
                ["global_atomic", "flat_atomic", "", "buffer_atomic", "ds"][address.family as usize],
                ty.element_bits(),
            );
            Hw::from_name(&format!("{prefix}_{name}_{}{kind}{bits}", if lds && returns { "rtn_" } else { "" }))
        };
        let needs_result = name == "storexchg"
            || name == "sub_clamp" && !self.target.has(Feature::SplitCounters)
            || name == "cond_sub";
        let returns = self.usage.count(value) > 0 || needs_result;
        let Some(hw) = named(returns) else {
            return self.refuse(format!("the atomic operation {rmw:?} on {ty} is not supported in this address space"));
        };
        let operand = self.ir.arg(value, first);
        let mut data = Words::new();
        if !exchanges {
            data.push(self.tuple(operand, Bank::Vector));
        } else if lds {
            let new = self.ir.arg(value, first + 1);
            data.extend(
                if compare_first { [operand, new] } else { [new, operand] }.map(|arg| self.tuple(arg, Bank::Vector)),
            );
        } else {
            let mut words = self.words_of(self.ir.arg(value, first + 1));
            words.extend(self.words_of(operand));
            data.push(self.collect(Bank::Vector, &words));
        }
        let result = returns.then(|| self.temp(Bank::Vector, ty.dwords() as u8).into());
        self.push_access(value, hw, result, address, &data);
        result.into_iter().for_each(|result| self.define(value, result));
        self.order_after(value);
    }

    pub(crate) fn load_to_lds(&mut self, value: Value) {
        let first = if self.ir[value].op == Op::LoadToLds { 1 } else { 3 };
        let [base, size, offset] = [0, 1, 2].map(|index| self.ir.arg(value, first + index));
        let (size, offset) = (self.ir.as_constant(size).unwrap_or(0), self.ir.as_signed_constant(offset).unwrap_or(0));
        let wide = matches!(size, 12 | 16) && self.target.has(Feature::Cdna4Insts);
        if !self.target.has(Feature::LoadToLds) || !matches!(size, 1 | 2 | 4) && !wide {
            return self.refuse(format!("{} cannot load {size} bytes straight into LDS", self.target.name()));
        }
        let mut address = if self.ir[value].op == Op::BufferLoadToLds {
            self.address(value, 0)
        } else {
            // The offset field moves both addresses, so the pointer's own constant stays out of it.
            let pointer = self.ir.arg(value, 0);
            let words = self.two_words(pointer);
            let operands = match self.uniform_base(pointer) {
                Some((base, lanes)) => [self.in_vector(lanes, 1), self.tuple(base, Bank::Scalar)],
                None if self.any_vector(&words) => [self.pair_in(Bank::Vector, words), Operand::None],
                None => [self.in_vector(ZERO, 1), self.pair_in(Bank::Scalar, words)],
            };
            Address { family: Family::Global, operands: operands[..].into(), mods: Mods::default() }
        };
        let op = LOADS[address.family as usize][column(size as u32)];
        if !i32::try_from(offset).is_ok_and(|offset| self.target.offset_range(op).contains(&offset)) {
            return self.refuse(format!("the offset {offset} of a load into LDS does not fit the instruction"));
        }
        (address.mods.offset, address.mods.lds) = (offset as i32, true);
        let base = self.word(base);
        self.set_m0(base);
        self.push_access(value, op, None, address, &[]);
        let tracking = if self.ir[value].flags.has(Flags::UNTRACKED) { Memory::UNTRACKED } else { Memory::NONE };
        self.out.blocks[self.block].insts.last_mut().expect("the load").memory =
            Memory::READS_GLOBAL | Memory::WRITES_LOCAL | tracking;
    }
}

/// The mnemonic's operation and the letters of its type.
fn atomic_name(rmw: Rmw, ty: Type) -> Option<(&'static str, &'static str)> {
    Some(match rmw {
        Rmw::Xchg => ("swap", "b"),
        Rmw::Add => ("add", "u"),
        Rmw::Sub => ("sub", "u"),
        Rmw::And => ("and", "b"),
        Rmw::Or => ("or", "b"),
        Rmw::Xor => ("xor", "b"),
        Rmw::SMax => ("max", "i"),
        Rmw::SMin => ("min", "i"),
        Rmw::UMax => ("max", "u"),
        Rmw::UMin => ("min", "u"),
        Rmw::UIncWrap => ("inc", "u"),
        Rmw::UDecWrap => ("dec", "u"),
        Rmw::USubCond => ("cond_sub", "u"),
        Rmw::USubSat => ("sub_clamp", "u"),
        Rmw::FAdd if ty == Type::V2F16 => ("pk_add", "f"),
        Rmw::FAdd if ty == Type::V2BF16 => ("pk_add", "bf"),
        Rmw::FAdd => ("add", "f"),
        Rmw::FMax => ("max", "f"),
        Rmw::FMin => ("min", "f"),
        Rmw::Nand | Rmw::FSub | Rmw::FMaximum | Rmw::FMinimum => return None,
    })
}

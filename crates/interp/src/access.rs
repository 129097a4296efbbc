//! Loads, stores and atomics, through pointers and through buffer resources.

use num_bigint::BigUint;
use smallvec::SmallVec;
use wavec_ir::{AccessFlags, AddressSpace, Intrinsic, Op, Rmw};

use crate::float::Format;
use crate::integer::{Number, combine_integers};
use crate::memory::{Pointer, Spaces};
use crate::registers::{Bytes, Cell, bits_of};
use crate::step::Step;
use crate::{Fallible, lanes_of};

const MAX_COPY_BYTES: u64 = 1 << 30;

/// Where one lane's access goes.
#[derive(Clone, Copy)]
struct Place {
    pointer: Pointer,
    /// How many bytes a buffer's range check lets through. The others read as zero and are not written.
    limit: usize,
}

impl Place {
    /// Words are in range or not as wholes, and so is a smaller access.
    fn in_range(self, size: usize) -> usize {
        if size <= self.limit { size } else { self.limit / 4 * 4 }
    }

    fn read(self, spaces: &mut Spaces, lane: u32, size: usize) -> Fallible<Bytes> {
        let mut bytes = Bytes::from_elem(0, size);
        match self.in_range(size) {
            0 => Ok(bytes),
            count => spaces.read(self.pointer, lane, &mut bytes[..count]).map(|()| bytes),
        }
    }

    fn write(self, spaces: &mut Spaces, lane: u32, bytes: &[u8]) -> Fallible {
        match self.in_range(bytes.len()) {
            0 => Ok(()),
            count => spaces.write(self.pointer, lane, &bytes[..count]),
        }
    }
}

/// The scalar offset escapes the range check, and an indexed access is checked by its index alone.
fn buffer_place(resource: &[u8], offset: u64, scalar_offset: u64, index: Option<u64>) -> Fallible<Place> {
    let field = |first, width| bits_of(resource, first, width);
    let (base, stride, records) = (field(0, 48), field(48, 14), field(64, 32));
    if field(63, 1) != 0 || field(96 + 23, 1) != 0 {
        return Err("the interpreter has no swizzled or per-lane buffers".into());
    }
    let limit = match index {
        Some(index) if stride != 0 => usize::from(index < records) * usize::MAX,
        _ => records.saturating_sub(offset) as usize,
    };
    let address = base + scalar_offset + offset + index.unwrap_or(0) * stride;
    Ok(Place { pointer: Pointer { space: AddressSpace::Global, address }, limit })
}

impl Step<'_> {
    /// Where the pointer operand `arg` points.
    fn pointer_place(&self, arg: usize, lane: u32, align: u32) -> Fallible<Place> {
        let pointer = self.pointer(arg, lane);
        if pointer.space == AddressSpace::BufferFat {
            let bytes = self.registers.bytes(self.args[arg], lane);
            return buffer_place(&bytes[4..], bits_of(bytes, 0, 32), 0, None);
        }
        if !pointer.address.is_multiple_of(align.max(1).into()) {
            return Err(format!("the address {:#x} lacks the promised alignment of {align}", pointer.address));
        }
        Ok(Place { pointer, limit: usize::MAX })
    }

    fn resource_place(&self, lane: u32, constant_offset: u64) -> Fallible<Place> {
        let is_indexed = self.function.access(self.value).flags.has(AccessFlags::INDEXED);
        let index = is_indexed.then(|| self.get(self.args.len() - 1, lane));
        let offset = (self.get(1, lane) + constant_offset) & 0xffff_ffff;
        buffer_place(self.registers.bytes(self.args[0], lane), offset, self.get(2, lane), index)
    }

    pub fn access(&mut self, spaces: &mut Spaces) -> Fallible {
        lanes_of(self.active)
            .try_for_each(|lane| self.lane_access(spaces, lane).map_err(|it| format!("lane {lane}: {it}")))
    }

    fn lane_access(&mut self, spaces: &mut Spaces, lane: u32) -> Fallible {
        let (op, access) = (self.function[self.value].op, self.function.access(self.value));
        let (place, data) = match op {
            Op::Fence => return Ok(()),
            Op::StoreIf if self.get(1, lane) == 0 => return Ok(()),
            Op::LoadIf if self.get(1, lane) == 0 => {
                let fallback = Bytes::from(self.registers.bytes(self.args[2], lane));
                self.registers.set_bytes(self.out, lane, &fallback);
                return Ok(());
            }
            Op::StoreIf => (self.pointer_place(0, lane, access.align())?, &self.args[2..]),
            Op::MemCpy | Op::MemMove | Op::MemSet => return self.bulk(op, spaces, lane),
            Op::LoadToLds | Op::BufferLoadToLds => return self.load_to_lds(op, spaces, lane),
            _ if op >= Op::BufferLoad => (self.resource_place(lane, 0)?, &self.args[3..]),
            _ => (self.pointer_place(0, lane, access.align())?, &self.args[1..]),
        };
        if matches!(op, Op::Store | Op::StoreIf | Op::BufferStore) {
            return place.write(spaces, lane, self.registers.bytes(data[0], lane));
        }
        let size = self.out.ty.bytes() as usize;
        let is_load = matches!(op, Op::Load | Op::LoadIf | Op::BufferLoad);
        let place = if is_load || place.limit >= size { place } else { Place { limit: 0, ..place } };
        let old = place.read(spaces, lane, size)?;
        let new = match op {
            _ if is_load => None,
            Op::CmpXchg | Op::BufferCmpXchg => {
                (self.registers.bytes(data[0], lane) == &old[..]).then(|| self.registers.bytes(data[1], lane).into())
            }
            _ => Some(self.modify(access.rmw, &old, data[0], lane)),
        };
        self.registers.set_bytes(self.out, lane, &old);
        new.map_or(Ok(()), |new| place.write(spaces, lane, &new))
    }

    /// The value that an atomic operation leaves in memory. Float atomics keep denormals.
    fn modify(&mut self, rmw: Rmw, old: &[u8], operand: Cell, lane: u32) -> Bytes {
        let (out, width) = (self.out, operand.ty.element_bits());
        self.registers.set_bytes(out, lane, old);
        for index in 0..operand.ty.lanes() {
            if width <= 64 {
                let new: u128 = modified(rmw, operand, [out, operand].map(|cell| self.element(cell, lane, index)));
                self.set_element(out, lane, index, &new);
            } else {
                let new: BigUint = modified(rmw, operand, [out, operand].map(|cell| self.element(cell, lane, index)));
                self.set_element(out, lane, index, &new);
            }
        }
        self.registers.bytes(out, lane).into()
    }

    fn bulk(&self, op: Op, spaces: &mut Spaces, lane: u32) -> Fallible {
        let (access, size) = (self.function.access(self.value), self.get(2, lane));
        let bytes = match (op, size) {
            (_, 0) => return Ok(()),
            (_, MAX_COPY_BYTES..) => return Err(format!("a copy of {size} bytes is too large for the interpreter")),
            (Op::MemSet, _) => Bytes::from_elem(self.get(1, lane) as u8, size as usize),
            _ => self.pointer_place(1, lane, access.aux)?.read(spaces, lane, size as usize)?,
        };
        self.pointer_place(0, lane, access.align())?.write(spaces, lane, &bytes)
    }

    /// Lanes write side by side from one base, each a word or, for 12 and 16 bytes, four.
    fn load_to_lds(&self, op: Op, spaces: &mut Spaces, lane: u32) -> Fallible {
        let first = if op == Op::LoadToLds { 1 } else { 3 };
        let [base, size, offset] = [0, 1, 2].map(|at| self.scalar(first + at));
        if !matches!(size, 1 | 2 | 4 | 12 | 16) {
            return Err(format!("a load into LDS cannot move {size} bytes"));
        }
        let source = if op == Op::LoadToLds {
            let mut place = self.pointer_place(0, lane, 1)?;
            place.pointer.address = place.pointer.address.wrapping_add_signed((offset as i32).into());
            place
        } else {
            self.resource_place(lane, offset)?
        };
        let mut bytes = source.read(spaces, lane, size as usize)?;
        bytes.resize(bytes.len().max(4), 0);
        let address = (base + offset + u64::from(lane) * if size > 4 { 16 } else { 4 }) & 0xffff_ffff;
        spaces.write(Pointer { space: AddressSpace::Local, address }, lane, &bytes)
    }

    /// Moves a counter by the number of active lanes, and gives all of them its old value.
    pub fn count_lanes(&mut self, intrinsic: Intrinsic, spaces: &mut Spaces) -> Fallible {
        let (lane, count) = (self.active.trailing_zeros(), self.active.count_ones());
        let place = self.pointer_place(0, lane, 4)?;
        let old = bits_of(&place.read(spaces, lane, 4)?, 0, 32) as u32;
        let new = if intrinsic == Intrinsic::DsAppend { old.wrapping_add(count) } else { old.wrapping_sub(count) };
        self.each_lane(|_, _| old.into());
        place.write(spaces, lane, &new.to_le_bytes())
    }

    /// What each 16 lanes read is a matrix with 16 columns, row by row, and each lane receives a column.
    pub fn transposed_read(&mut self, intrinsic: Intrinsic, spaces: &mut Spaces) -> Fallible {
        let (width, count) = match intrinsic {
            Intrinsic::DsReadTr4B64 => (4, 16),
            Intrinsic::DsReadTr6B96 => (6, 16),
            Intrinsic::DsReadTr8B64 => (8, 8),
            _ => (16, 4),
        };
        if self.active != u64::MAX || self.out.ty.bits() != width * count {
            return Err(format!("a transposing read needs all 64 lanes, and a result of {} bits", width * count));
        }
        let read = |lane| self.pointer_place(0, lane, 1)?.read(spaces, lane, self.out.ty.bytes() as usize);
        let loaded: SmallVec<[Bytes; 16]> = (0..64).map(read).collect::<Fallible<_>>()?;
        for lane in 0..64 {
            for row in 0..count {
                let item = row * 16 + lane % 16;
                let bits = bits_of(&loaded[(lane / 16 * 16 + item / count) as usize], item % count * width, width);
                self.registers.set_bits(self.out, lane, row * width, width, bits);
            }
        }
        Ok(())
    }
}

fn modified<N: Number>(rmw: Rmw, cell: Cell, [old, operand]: [N; 2]) -> N {
    let width = cell.ty.element_bits();
    let (zero, one) = (N::from(0), N::from(1));
    let op = match rmw {
        Rmw::Xchg => return operand,
        Rmw::Nand => return (old & operand) ^ N::ones(width),
        Rmw::UIncWrap => return if old >= operand { zero } else { old + one },
        Rmw::UDecWrap => return if old == zero || old > operand { operand } else { old - one },
        Rmw::USubCond => return if old >= operand { old - operand } else { old },
        Rmw::Add => Op::Add,
        Rmw::Sub => Op::Sub,
        Rmw::And => Op::And,
        Rmw::Or => Op::Or,
        Rmw::Xor => Op::Xor,
        Rmw::SMax => Op::SMax,
        Rmw::SMin => Op::SMin,
        Rmw::UMax => Op::UMax,
        Rmw::UMin => Op::UMin,
        Rmw::USubSat => Op::USubSat,
        Rmw::FAdd => Op::FAdd,
        Rmw::FSub => Op::FSub,
        Rmw::FMax => Op::FMaxNum,
        Rmw::FMin => Op::FMinNum,
        Rmw::FMaximum => Op::FMaximum,
        Rmw::FMinimum => Op::FMinimum,
    };
    if cell.ty.is_float() {
        return N::from(Format::ieee(cell.ty).apply(op, [old.low(), operand.low(), 0]));
    }
    combine_integers(op, width, old, operand)
}

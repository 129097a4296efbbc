//! Constants, casts, merges and unmerges. Legal MIR merges whole dwords, and spells anything finer as shifts.

use wavec_ir::{Op, Value, sign_extend};
use wavec_isa::Feature;

use super::listing::Part::{Plain, Typed};
use super::listing::{Register, text};
use super::{Printer, Shared};
use crate::llt::Llt;

/// Whether one `G_BITCAST` can reach dwords from here.
fn is_castable(ty: Llt) -> bool {
    ty.space.is_none() && ty.bits().is_multiple_of(32) && (ty.lanes == 1 || matches!(ty.element_bits, 16 | 32 | 64))
}

impl Printer<'_> {
    pub(super) fn constant(&mut self, ty: Llt, bits: u64) -> Register {
        let literal = match ty.bits() {
            1 => format!("i1 {}", bits != 0),
            width => format!("i{width} {}", sign_extend(bits, width)),
        };
        self.once(Shared::Constant(ty, bits), |printer| vec![printer.emit(ty, "G_CONSTANT", [text(literal)])])[0]
    }

    fn undefined(&mut self, ty: Llt) -> Register {
        self.once(Shared::Undefined(ty), |printer| vec![printer.emit(ty, "G_IMPLICIT_DEF", [])])[0]
    }

    pub(super) fn value(&mut self, value: Value) -> Register {
        self.value_as(value, Llt::holding(self.function[value].ty))
    }

    pub(super) fn value_as(&mut self, value: Value, ty: Llt) -> Register {
        let register = self.home(value, ty);
        self.convert(register, ty)
    }

    /// The register that holds a value. A constant is made in the wanted type if that is simple.
    pub(super) fn home(&mut self, value: Value, wanted: Llt) -> Register {
        let (function, is_simple) = (self.function, wanted.lanes == 1 && matches!(wanted.bits(), 1 | 16 | 32 | 64));
        match function[value].op {
            Op::Undef => self.undefined(if is_simple { wanted } else { Llt::holding(wanted.to_type()) }),
            Op::Const if is_simple => self.constant(wanted, function.constant_bits(value, 0, wanted.bits())),
            Op::Const => {
                let dword = |index: u32| self.constant(Llt::S32, function.constant_bits(value, index * 32, 32));
                let dwords: Vec<Register> = (0..wanted.bits().div_ceil(32)).map(dword).collect();
                self.join_dwords(wanted, &dwords)
            }
            _ => self.registers[value.index()][0],
        }
    }

    /// The low bits of a register as another type, padded with arbitrary bits.
    pub(super) fn convert(&mut self, from: Register, to: Llt) -> Register {
        if from.ty == to {
            return from;
        }
        let (same_size, scalars) = (from.ty.bits() == to.bits(), from.ty.lanes == 1 && to.lanes == 1);
        let opcode = match (from.ty.space, to.space) {
            (Some(_), None) if scalars && same_size => "G_PTRTOINT",
            (None, Some(_)) if scalars && same_size => "G_INTTOPTR",
            (None, None) if scalars && to.bits() < from.ty.bits() => "G_TRUNC",
            (None, None) if scalars => "G_ANYEXT",
            _ if same_size && is_castable(from.ty) && is_castable(to) => "G_BITCAST",
            _ => {
                let dwords = self.dwords(from);
                return self.join_dwords(to, &dwords);
            }
        };
        self.once(Shared::Converted(from, to), |printer| vec![printer.emit(to, opcode, [Typed(from)])])[0]
    }

    fn pieces(&mut self, whole: Register, ty: Llt) -> Vec<Register> {
        if whole.ty == ty {
            return vec![whole];
        }
        let results = vec![ty; (whole.ty.bits() / ty.bits()) as usize];
        self.once(Shared::Pieces(whole, ty), |printer| {
            printer.instruction(&results, "G_UNMERGE_VALUES", [Typed(whole)], None)
        })
    }

    /// The last is padded with arbitrary bits.
    pub(super) fn dwords(&mut self, whole: Register) -> Vec<Register> {
        let (ty, count) = (whole.ty, whole.ty.bits().div_ceil(32));
        let plain = match (ty.lanes, is_castable(ty)) {
            (1, _) if ty.space.is_some() => Llt::scalar(ty.bits()),
            (1, _) => Llt::scalar(count * 32),
            (_, true) => Llt::S32.with_lanes(count),
            (_, false) => {
                return self.once(Shared::Pieces(whole, Llt::S32), |printer| {
                    let lanes = printer.pieces(whole, ty.element());
                    printer.pack(&lanes.into_iter().map(|lane| (Some(lane), ty.element_bits)).collect::<Vec<_>>())
                });
            }
        };
        let plain = self.convert(whole, plain);
        self.pieces(plain, Llt::S32)
    }

    pub(super) fn join_dwords(&mut self, ty: Llt, dwords: &[Register]) -> Register {
        let mut dwords = dwords.to_vec();
        dwords.resize_with(ty.bits().div_ceil(32) as usize, || self.undefined(Llt::S32));
        if ty.lanes > 1 && !is_castable(ty) {
            let lanes: Vec<Register> =
                (0..ty.lanes).map(|lane| self.field(ty.element(), &dwords, lane * ty.element_bits)).collect();
            return self.emit(ty, "G_BUILD_VECTOR", lanes.into_iter().map(Typed));
        }
        let (count, operands) = (dwords.len() as u32, dwords.iter().copied().map(Typed));
        let whole = match ty.lanes {
            _ if count == 1 => dwords[0],
            1 => self.emit(Llt::scalar(count * 32), "G_MERGE_VALUES", operands),
            _ => self.emit(Llt::S32.with_lanes(count), "G_BUILD_VECTOR", operands),
        };
        self.shared.insert((self.block, Shared::Pieces(whole, Llt::S32)), dwords);
        self.convert(whole, ty)
    }

    pub(super) fn binary(&mut self, opcode: &str, a: Register, b: Register) -> Register {
        self.emit(a.ty, opcode, [Plain(a), Plain(b)])
    }

    fn shift(&mut self, opcode: &str, dword: Register, amount: u32) -> Register {
        if amount == 0 {
            return dword;
        }
        let amount = self.constant(Llt::S32, amount.into());
        self.emit(Llt::S32, opcode, [Plain(dword), Typed(amount)])
    }

    /// The bits of a row of dwords from `offset` on.
    fn field(&mut self, ty: Llt, dwords: &[Register], offset: u32) -> Register {
        let (first, within) = (offset as usize / 32, offset % 32);
        if ty == Llt::S16 && within % 16 == 0 {
            let halves = self.once(Shared::Pieces(dwords[first], ty), |printer| {
                let low = printer.convert(dwords[first], ty);
                let high = printer.shift("G_LSHR", dwords[first], 16);
                vec![low, printer.convert(high, ty)]
            });
            return halves[within as usize / 16];
        }
        let dword = |index: usize| {
            let low = self.shift("G_LSHR", dwords[first + index], within);
            if within == 0 || (index as u32 + 1) * 32 >= within + ty.bits() {
                return low;
            }
            let high = self.shift("G_SHL", dwords[first + index + 1], 32 - within);
            self.binary("G_OR", low, high)
        };
        let moved: Vec<Register> = (0..ty.bits().div_ceil(32) as usize).map(dword).collect();
        self.join_dwords(ty, &moved)
    }

    /// Joins the low bits of registers into dwords. `None` stands for undefined bits.
    fn pack(&mut self, pieces: &[(Option<Register>, u32)]) -> Vec<Register> {
        let (mut terms, mut position) = (Vec::new(), 0);
        for &(piece, bits) in pieces {
            let mut done = 0;
            while let Some(piece) = piece.filter(|_| done < bits) {
                let (index, shift) = ((position + done) / 32, (position + done) % 32);
                let ty = Llt::scalar((bits - done).min(32 - shift));
                let term = if ty == piece.ty {
                    piece
                } else {
                    let dwords = self.dwords(piece);
                    self.field(ty, &dwords, done)
                };
                terms.push((
                    index,
                    shift,
                    if ty == Llt::S32 { term } else { self.emit(Llt::S32, "G_ZEXT", [Typed(term)]) },
                ));
                done += ty.bits();
            }
            position += bits;
        }
        let mut dwords = vec![None; position.div_ceil(32) as usize];
        for (index, shift, term) in terms {
            let (term, dword) = (self.shift("G_SHL", term, shift), &mut dwords[index as usize]);
            *dword = Some(dword.map_or(term, |lower| self.binary("G_OR", lower, term)));
        }
        dwords.into_iter().map(|dword| dword.unwrap_or_else(|| self.undefined(Llt::S32))).collect()
    }

    pub(super) fn merge(&mut self, value: Value) -> Register {
        let function = self.function;
        let (ty, args) = (Llt::holding(function[value].ty), function.args(value).collect::<Vec<_>>());
        let are_lanes = ty.lanes > 1 && args.iter().all(|&arg| function[arg].ty.bits() == ty.element_bits);
        if are_lanes && (ty.element_bits >= 32 || ty == Llt::V2S16 && self.target.has(Feature::Packed16)) {
            let lanes: Vec<_> = args.iter().map(|&arg| Typed(self.value_as(arg, ty.element()))).collect();
            return self.emit(ty, "G_BUILD_VECTOR", lanes);
        }
        let piece = |&arg: &Value| {
            let (ty, is_defined) = (function[arg].ty, function[arg].op != Op::Undef);
            (is_defined.then(|| self.home(arg, Llt::holding(ty))), ty.bits())
        };
        let pieces: Vec<_> = args.iter().map(piece).collect();
        let dwords = self.pack(&pieces);
        self.join_dwords(ty, &dwords)
    }

    pub(super) fn unmerge(&mut self, value: Value) -> Register {
        let (inst, source) = (self.function[value], self.function.arg(value, 0));
        let whole = self.home(source, Llt::holding(self.function[source].ty));
        let width = whole.ty.element_bits;
        if whole.ty.lanes > 1 && width >= 32 && inst.ty.bits() == width && inst.imm.is_multiple_of(width) {
            return self.pieces(whole, whole.ty.element())[(inst.imm / width) as usize];
        }
        let dwords = self.dwords(whole);
        match inst.ty.bits() {
            8 => self.shift("G_LSHR", dwords[inst.imm as usize / 32], inst.imm % 32),
            16 => self.field(Llt::S16, &dwords, inst.imm),
            _ if inst.imm.is_multiple_of(32) => {
                self.join_dwords(Llt::holding(inst.ty), &dwords[inst.imm as usize / 32..])
            }
            _ => self.field(Llt::of(inst.ty), &dwords, inst.imm),
        }
    }
}

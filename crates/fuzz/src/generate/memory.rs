//! Memory statements.
//!
//! A pointer in scope is aligned to 16 bytes and has at least 64 bytes of the lane's own memory ahead of it. Those bytes
//! are all initialized, and never depend on a NaN.

use wavec_isa::Feature;

use super::Generator;
use crate::program::{OWN_BYTES, SHARED_BYTES, TABLE_BYTES, table_offset};
use crate::types::{Element, Float, I1, I32, I64, Type, Value};

const REACH: u32 = 64;
const MAX_RECORD_BYTES: u32 = 8192;
pub const GLOBAL: Type = Type::pointer(1);

impl Generator {
    fn offset(&mut self, pointer: &Value, bytes: &Value) -> Value {
        let flags = self.choose(&["", " inbounds", " inbounds nuw"]);
        define!(self, pointer.ty, "getelementptr{flags} i8, {pointer:#}, {bytes:#}")
    }

    fn offset_by(&mut self, pointer: &Value, bytes: u32) -> Value {
        if bytes == 0 { pointer.clone() } else { self.offset(pointer, &I32.splat(bytes.into())) }
    }

    fn alignment(&mut self, ty: Type) -> u32 {
        let natural = 1 << (ty.bits() / 8).max(1).trailing_zeros();
        self.choose(&[1, 2, 4, natural, natural, natural, 16, 16])
    }

    /// A multiple of `align` that leaves room for `bytes` within `reach`.
    fn place(&mut self, pointer: &Value, reach: u32, bytes: u32, align: u32) -> Value {
        let steps = (reach - bytes) / align + 1;
        if steps < 2 || !self.random.one_in(3) {
            let offset = self.below(steps) * align;
            return self.offset_by(pointer, offset);
        }
        let varying = 1 << (1 + self.below(steps.ilog2()));
        let (index, fixed) = (self.index(varying), self.below(steps - varying + 1));
        match self.random.below(3) {
            0 => {
                // The variable part is negative, and the constant makes up for it.
                let beyond = I32.splat(((fixed + varying - 1) * align).into());
                let back = define!(self, index.ty, "mul nsw {index:#}, -{align}");
                let before = define!(self, pointer.ty, "getelementptr i8, {pointer:#}, {back:#}");
                define!(self, pointer.ty, "getelementptr i8, {before:#}, {beyond:#}")
            }
            1 => {
                let sum = define!(self, index.ty, "add{} {index:#}, {fixed}", self.choose(&["", " nsw", " nuw nsw"]));
                define!(self, pointer.ty, "getelementptr inbounds [{align} x i8], {pointer:#}, {sum:#}")
            }
            _ => {
                let moved = define!(self, pointer.ty, "getelementptr inbounds [{align} x i8], {pointer:#}, {index:#}");
                self.offset_by(&moved, fixed * align)
            }
        }
    }

    /// A fresh value from the input tables.
    pub(super) fn load_input(&mut self, ty: Type) -> Value {
        let stored = ty.stored();
        let mut base = Value::named(if self.random.one_in(self.lane_rarity) { "%row" } else { "%in" }, GLOBAL);
        if self.random.one_in(6) {
            base = define!(self, Type::pointer(4), "addrspacecast {base:#} to ptr addrspace(4)");
        }
        let align = self.alignment(stored).clamp(ty.as_float().map_or(1, |float| float.bits() / 8), 8);
        let offset = table_offset(ty) + self.below(128 / align) * align;
        let address = self.offset_by(&base, offset);
        let loaded = define!(self, stored, "load {stored}, {address:#}, align {align}");
        if stored == ty { loaded } else { self.resize(loaded, ty.bits(), "") }
    }

    pub(super) fn input(&mut self) -> Option<Value> {
        let ty = self.any_type();
        if ty != ty.stored() || self.random.one_in(2) {
            return Some(self.load_input(ty));
        }
        let base = self.offset_by(&Value::named("%in", GLOBAL), table_offset(ty));
        let align = self.alignment(ty).max(ty.as_float().map_or(1, |float| float.bits() / 8));
        let address = self.place(&base, TABLE_BYTES, ty.bytes(), align);
        Some(define!(self, ty, "load {ty}, {address:#}, align {align}"))
    }

    /// Stores a value in a place of its own in the lane's record.
    pub(super) fn record(&mut self, mut value: Value) {
        if value.ty.is_pointer() {
            value = define!(self, I32, "load i32, {value:#}, align 16");
        } else if value.ty != value.ty.stored() {
            let (bits, extension) = (value.ty.stored().bits(), self.word_of("zext sext"));
            value = self.resize(value, bits, extension);
        }
        let align = self.alignment(value.ty);
        let Some(offset) = self.reserve(value.ty.bytes(), align) else { return };
        if let Some(float) = value.ty.as_float() {
            self.setup.float_slots.push((offset, float, value.ty.lanes));
        }
        let address = self.offset_by(&Value::named("%record", GLOBAL), offset);
        perform!(self, "store {value:#}, {address:#}, align {align}");
    }

    fn reserve(&mut self, bytes: u32, align: u32) -> Option<u32> {
        let offset = self.setup.record_bytes.next_multiple_of(align);
        (offset + bytes <= MAX_RECORD_BYTES).then(|| {
            self.setup.record_bytes = offset + bytes;
            offset
        })
    }

    /// Mixes a number and a condition into a word, so that every trip of a loop counts.
    pub(super) fn checksum(&mut self) -> Option<Value> {
        let (number, condition, offset) = (self.variable(I32), self.variable(I1), self.reserve(4, 4)?);
        let address = self.offset_by(&Value::named("%record", GLOBAL), offset);
        let old = define!(self, I32, "load i32, {address:#}");
        let factor = define!(self, I32, "select {condition:#}, i32 31, i32 37");
        let scaled = define!(self, I32, "mul {old:#}, {factor}");
        let new = define!(self, I32, "add {scaled:#}, {number}");
        perform!(self, "store {new:#}, {address:#}");
        None
    }

    fn own_place(&mut self, bytes: u32, align: u32) -> Option<Value> {
        let pointer = self.find(Type::is_pointer)?;
        Some(self.place(&pointer, REACH, bytes, align))
    }

    fn volatility(&mut self) -> &'static str {
        if self.random.one_in(12) { " volatile" } else { "" }
    }

    pub(super) fn own_load(&mut self) -> Option<Value> {
        let ty = self.any_type().stored();
        let align = self.alignment(ty);
        let address = self.own_place(ty.bytes(), align)?;
        let loaded = define!(self, ty, "load{} {ty}, {address:#}, align {align}", self.volatility());
        Some(self.without_nans(loaded))
    }

    pub(super) fn own_store(&mut self) -> Option<Value> {
        let mut value = self.any(|ty| !ty.is_pointer() && ty == ty.stored() && ty.bytes() <= REACH)?;
        if self.random.one_in(8) {
            value = self.constant(value.ty);
        }
        let (align, value) = (self.alignment(value.ty), self.without_nans(value));
        let address = self.own_place(value.ty.bytes(), align)?;
        perform!(self, "store{} {value:#}, {address:#}, align {align}", self.volatility());
        None
    }

    pub(super) fn pointer_arithmetic(&mut self) -> Option<Value> {
        let bases = self.scope.iter().filter(|value| value.ty.is_pointer() && value.name.starts_with("%own"));
        let bases: Vec<Value> = bases.cloned().collect();
        let base = self.random.pick(&bases).clone();
        let pointer = self.place(&base, OWN_BYTES, REACH, 16);
        Some(match self.random.below(6) {
            0..3 if self.has(Feature::FlatAddressSpace) => {
                define!(self, Type::pointer(0), "addrspacecast {pointer:#} to ptr")
            }
            3 => {
                let address = define!(self, Type::int(base.ty.bits()), "ptrtoint {pointer:#} to i{}", base.ty.bits());
                define!(self, base.ty, "inttoptr {address:#} to {}", base.ty)
            }
            _ => pointer,
        })
    }

    pub(super) fn pointer_comparison(&mut self) -> Option<Value> {
        let a = self.find(Type::is_pointer)?;
        let b = if self.random.one_in(4) { Value::named("null", Type::pointer(0)) } else { self.variable(a.ty) };
        (a.ty == b.ty).then(|| define!(self, I1, "icmp {} {a:#}, {b}", self.word_of("eq ne")))
    }

    pub(super) fn block_operation(&mut self) -> Option<Value> {
        let (most, align, no) = (1 + self.below(48), self.choose(&[1, 4, 16]), I1.splat(0));
        let length = if self.random.one_in(3) { self.index(most + 1) } else { I64.splat(most.into()) };
        let to = self.own_place(most, align)?;
        let (name, from) = match self.word_of("memset memcpy memmove") {
            "memset" => (format!("memset.{}", to.ty.mangled()), self.operand(Type::int(8))),
            kind => {
                let from = if kind == "memcpy" { Value::named("%row", GLOBAL) } else { self.own_place(most, align)? };
                (format!("{kind}.{}.{}", to.ty.mangled(), from.ty.mangled()), from)
            }
        };
        let call = self.call_text("void", &format!("{name}.{}", length.ty.mangled()), &[&to, &from, &length, &no]);
        perform!(self, "{}", call.replacen(&format!(" {to},"), &format!(" align {align} {to},"), 1));
        None
    }

    /// Some offsets are out of range, where a load gives 0 and a store does nothing. The resource may differ by lane.
    pub(super) fn buffer_access(&mut self) -> Option<Value> {
        let scalar = self.choose(&[Type::int(8), Type::int(16), I32, I32, I32]);
        let ty = if scalar == I32 { I32.with_lanes(self.choose(&[1, 2, 4])) } else { scalar };
        let is_store = self.random.one_in(2);
        let base = Value::named(if is_store { "%record" } else { self.word_of("%in %in %record") }, GLOBAL);
        let format = if self.has(Feature::Wave32Support) { 0x3101_6000 } else { 0x0002_7000 };
        let fields = [Type::int(16).splat(0), I64.splat(REACH.into()), I32.splat(format)];
        let resource = self.intrinsic(
            Type::pointer(8),
            "amdgcn.make.buffer.rsrc.p8.p1",
            &[&base, &fields[0], &fields[1], &fields[2]],
        );
        let (index, steps) = (self.index(REACH / ty.bytes()), self.below(3));
        let index = self.resize(index, 32, "");
        let moved = define!(self, I32, "add nuw {index:#}, {steps}");
        let (offset, zero) = (define!(self, I32, "mul nuw {moved:#}, {}", ty.bytes()), I32.splat(0));
        if !is_store {
            let name = format!("amdgcn.raw.ptr.buffer.load.{}", ty.mangled());
            return Some(self.intrinsic(ty, &name, &[&resource, &offset, &zero, &zero]));
        }
        let (value, name) = (self.operand(ty), format!("amdgcn.raw.ptr.buffer.store.{}", ty.mangled()));
        let call = self.call_text("void", &name, &[&value, &resource, &offset, &zero, &zero]);
        self.perform(&call);
        None
    }

    fn ordering(&mut self, orderings: &'static str) -> String {
        let scope =
            self.choose(&["", "syncscope(\"agent\") ", "syncscope(\"workgroup\") ", "syncscope(\"wavefront\") "]);
        format!("{scope}{}", self.word_of(orderings))
    }

    pub(super) fn own_atomic(&mut self) -> Option<Value> {
        let ty = Type::int(self.choose(&[8, 16, 32, 32, 32, 64, 64]));
        let (address, value, align) = (self.own_place(ty.bytes(), ty.bytes())?, self.operand(ty), ty.bytes());
        let ordering = self.ordering("monotonic monotonic acquire release acq_rel seq_cst");
        self.current.has_effect = true;
        Some(match self.random.below(10) {
            0 => define!(
                self,
                ty,
                "load atomic {ty}, {address:#} {}, align {align}",
                self.ordering("monotonic acquire seq_cst")
            ),
            1 => {
                perform!(
                    self,
                    "store atomic {value:#}, {address:#} {}, align {align}",
                    self.ordering("monotonic release seq_cst")
                );
                return None;
            }
            2 | 3 => {
                let (old, other, hits) =
                    (define!(self, ty, "load {ty}, {address:#}, align {align}"), self.operand(ty), self.variable(I1));
                let expected = define!(self, ty, "select {hits:#}, {old:#}, {other:#}");
                let pair = define!(self, ty, "cmpxchg {address:#}, {expected:#}, {value:#} {ordering} monotonic");
                let field = self.random.below(2);
                define!(self, [ty, I1][field], "extractvalue {{{ty}, i1}} {pair}, {field}")
            }
            4 if ty.bits() >= 16 => self.float_atomic(&address, ty, &ordering),
            _ => {
                let op = self
                    .word_of("xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat");
                let old = define!(self, ty, "atomicrmw {op} {address:#}, {value:#} {ordering}");
                return (!self.random.one_in(3)).then_some(old);
            }
        })
    }

    /// On small odd integers, for which neither denormals nor the signs of zeros matter.
    fn float_atomic(&mut self, address: &Value, size: Type, ordering: &str) -> Value {
        let float = self.choose(&Float::ALL);
        let ty = match size.bits() / float.bits() {
            lanes @ (1 | 2) => Type { element: Element::Float(float), lanes },
            _ => Type::float(if size.bits() == 64 { Float::Double } else { Float::Half }),
        };
        let [first, second] = [(); 2].map(|()| {
            let number = self.operand(ty.with_bits(8));
            let odd = define!(self, number.ty, "or {number:#}, {}", number.ty.splat(1));
            define!(self, ty, "sitofp {odd:#} to {ty}")
        });
        perform!(self, "store {first:#}, {address:#}, align {}", ty.bytes());
        define!(self, ty, "atomicrmw {} {address:#}, {second:#} {ordering}", self.word_of("fadd fadd fsub fmax fmin"))
    }

    /// Each shared word has one commutative operation, so the order of lanes does not show.
    pub(super) fn shared_atomic(&mut self) -> Option<Value> {
        const OPERATIONS: [&str; 7] = ["add", "sub", "and", "or", "xor", "max", "umin"];
        let (index, ty, out) =
            (self.random.below(OPERATIONS.len()), self.choose(&[I32, I32, I64]), Value::named("%out", GLOBAL));
        let ordering = format!("syncscope(\"agent\") {}", self.word_of("monotonic monotonic acq_rel"));
        let (mut value, mut op, mut offset) =
            (self.operand(ty), OPERATIONS[index], 16 * index as u32 + if ty == I64 { 8 } else { 0 });
        if self.random.one_in(3) {
            // Each ticket is drawn once, whoever draws it.
            let counter = self.offset_by(&out, SHARED_BYTES - 8);
            let ticket = define!(self, I32, "atomicrmw add {counter:#}, i32 3 {ordering}");
            (value, op, offset) = (define!(self, I32, "mul {ticket:#}, {ticket}"), "add", SHARED_BYTES - 4);
        }
        let address = self.offset_by(&out, offset);
        define!(self, value.ty, "atomicrmw {op} {address:#}, {value:#} {ordering}");
        self.current.has_effect = true;
        None
    }
}

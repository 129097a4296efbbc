//! The operand and result types that each operation admits.

use crate::{AccessFlags, AddressSpace, Element, Function, Intrinsic, Matrix, MatrixFamily, Op, Ordering, Rmw};
use crate::{Type, Value};

/// More than any operation takes, except calls and merges.
pub const MAX_OPERANDS: usize = 12;

const LDS: Type = Type::pointer(AddressSpace::Local);

fn is_integer(ty: Type) -> bool {
    ty.is_int() && !ty.is_vector()
}

fn is_address(ty: Type) -> bool {
    ty.is_pointer() && !ty.is_vector()
}

/// Says what an ill-typed instruction should have been.
#[cold]
pub fn expectation(function: &Function, value: Value) -> String {
    match (function[value].op, Intrinsic::ALL.get(function[value].imm as usize)) {
        (Op::Intrinsic, Some(intrinsic)) => {
            let (results, operands) = intrinsic.signature().split_once(':').unwrap_or_default();
            let operands = operands.replace('!', "").replace('#', "constant:").replace(' ', ", ");
            format!("this intrinsic takes ({operands}) and gives ({})", results.replace(' ', ", "))
        }
        (op, _) if op.is_access() => "the types or the ordering do not fit this memory access".into(),
        _ => "the types do not fit this operation".into(),
    }
}

/// `args` are the types of the first [`MAX_OPERANDS`] operands.
#[inline]
pub fn is_well_typed(function: &Function, value: Value, args: &[Type]) -> bool {
    use Op::*;
    let inst = &function[value];
    let (ty, imm) = (inst.ty, inst.imm);
    let all = |count: usize| args.len() == count && args.iter().all(|&arg| arg == ty);
    let mask = ty.with_element(Type::I1);
    let ints_like = |other: Type| other.is_int() && other.lanes() == ty.lanes();
    match (inst.op, args) {
        _ if args.contains(&Type::VOID) => false,
        (Freeze, _) => all(1),
        (Select, &[test, a, b]) => a == ty && b == ty && (test == Type::I1 || test == mask),
        (Result, &[_]) => result_fits(function, value),
        (Add | Sub | Mul | UMulH | SMulH | UDiv | SDiv | URem | SRem | And | Or | Xor, _)
        | (SMin | SMax | UMin | UMax | UAddSat | SAddSat | USubSat | SSubSat, _)
        | (UAddO | SAddO | USubO | SSubO | UMulO | SMulO, _) => ty.is_int() && all(2),
        (Shl | LShr | AShr | UShlSat | SShlSat, &[a, amount]) => ty.is_int() && a == ty && ints_like(amount),
        (FShl | FShr, &[a, b, amount]) => ty.is_int() && a == ty && b == ty && ints_like(amount),
        (UAddE | USubE, &[a, b, carry]) => ty.is_int() && a == ty && b == ty && carry == mask,
        (Abs | Ctlz | Cttz | Ctpop | BitReverse, _) => ty.is_int() && all(1),
        (BSwap, _) => ty.is_int() && all(1) && ty.element_bits() % 16 == 0,
        (SExtInReg, _) => ty.is_int() && all(1) && (1..=ty.element_bits()).contains(&imm),
        (ICmp, &[a, b]) => a == b && !a.is_float() && ty == a.with_element(Type::I1) && imm < 10,
        (UCmp | SCmp, &[a, b]) => a == b && ints_like(a) && ty.is_int() && ty.element_bits() > 1,

        (FAdd | FSub | FMul | FDiv | FRem | FCopySign | FPow, _)
        | (FMinNum | FMaxNum | FMinimum | FMaximum | FMinimumNum | FMaximumNum, _) => ty.is_float() && all(2),
        (FMa | FMad | FMulAdd, _) => ty.is_float() && all(3),
        (FNeg | FAbs | FCanonicalize | FCeil | FFloor | FTrunc | FRint | FRound | FSqrt | FFrexp, _)
        | (FExp | FExp2 | FExp10 | FLog | FLog2 | FLog10 | FSin | FCos, _) => ty.is_float() && all(1),
        (FPowI, &[a, power]) => ty.is_float() && a == ty && (is_integer(power) || ints_like(power)),
        (FLdexp, &[a, power]) => ty.is_float() && a == ty && ints_like(power),
        (FCmp, &[a, b]) => a == b && a.is_float() && ty == a.with_element(Type::I1) && imm < 16,
        (IsFpClass, &[a]) => a.is_float() && ty == a.with_element(Type::I1) && imm < 1024,

        (Bitcast, &[from]) => from.bits() == ty.bits(),
        (PtrAdd, &[base, offset]) => {
            base == ty && ty.space().is_some_and(|it| offset == ty.with_element(it.offset_type()))
        }
        (op, &[from]) if (Trunc..=UiToFp).contains(&op) => from.lanes() == ty.lanes() && converts(op, from, ty),

        (Merge, [_, ..]) => {
            function.args(value).map(|arg| u64::from(function[arg].ty.bits())).sum::<u64>() == ty.bits().into()
        }
        (Unmerge, &[from]) => ty != Type::VOID && u64::from(imm) + u64::from(ty.bits()) <= from.bits().into(),
        (ExtractElement, &[vector, index]) => vector.is_vector() && ty == vector.element() && is_integer(index),
        (InsertElement, &[vector, element, index]) => {
            vector == ty && ty.is_vector() && element == ty.element() && is_integer(index)
        }
        (Shuffle, &[a, b, lanes]) => {
            let is_mask = lanes == ty.with_element(Type::I32) && function[function.arg(value, 2)].op == Const;
            let in_range = |pick: u32| pick.wrapping_add(1) <= 2 * a.lanes();
            a == b && a.element() == ty.element() && is_mask && function.picks(value).all(in_range)
        }

        (op, _) if op.is_access() => (imm as usize) < function.accesses.len() && access_fits(function, value, args),
        (DynamicAlloca, &[size]) => is_integer(size) && ty.space() == Some(AddressSpace::Private),
        (Call, &[callee, ..]) => is_address(callee) && callee.bits() == 64,
        (Intrinsic, _) => intrinsic_fits(function, value, args, 0, ty),
        (Assembly, _) => function.assembly.get(imm as usize).is_some_and(|statement| {
            statement.inputs.iter().map(|input| input.word_count() as usize).sum::<usize>() == function.arg_count(value)
        }),
        (Matrix, _) => crate::Matrix::ALL.get(imm as usize).is_some_and(|row| matrix_fits(function, value, row, args)),
        _ => false,
    }
}

fn converts(op: Op, from: Type, to: Type) -> bool {
    match op {
        Op::Trunc => from.is_int() && to.is_int() && from.bits() > to.bits(),
        Op::ZExt | Op::SExt | Op::AnyExt => from.is_int() && to.is_int() && from.bits() < to.bits(),
        Op::PtrToInt => from.is_pointer() && to == from.as_int(),
        Op::IntToPtr => to.is_pointer() && from == to.as_int(),
        Op::AddrSpaceCast => from.is_pointer() && to.is_pointer() && from != to,
        Op::FpTrunc => from.is_float() && to.is_float() && from.bits() > to.bits(),
        Op::FpExt => from.is_float() && to.is_float() && from.bits() < to.bits(),
        Op::FpToSi | Op::FpToUi | Op::FpToSiSat | Op::FpToUiSat => from.is_float() && to.is_int(),
        Op::SiToFp | Op::UiToFp => from.is_int() && to.is_float(),
        _ => false,
    }
}

fn result_fits(function: &Function, value: Value) -> bool {
    let (result, of) = (&function[value], function.arg(value, 0));
    let source = &function[of];
    let fits = match source.op {
        op if (Op::UAddO..=Op::USubE).contains(&op) => result.imm == 1 && result.ty == source.ty.with_element(Type::I1),
        Op::FFrexp => result.imm == 1 && result.ty.is_int() && result.ty.lanes() == source.ty.lanes(),
        Op::Intrinsic => {
            let args: Vec<Type> = function.args(of).map(|arg| function[arg].ty).collect();
            intrinsic_fits(function, of, &args, result.imm as usize, result.ty)
        }
        Op::Assembly => function.assembly_of(of).output_of(result.imm).is_some(),
        op => op == Op::Call,
    };
    fits && result.imm >= 1 && result.ty != Type::VOID && result.block == source.block
}

fn is_constant(function: &Function, value: Value, index: usize) -> bool {
    function[function.arg(value, index)].op == Op::Const
}

fn texel_fits(function: &Function, value: Value, args: &[Type]) -> bool {
    let &[resource, Type::I64, scalars, address, data] = args else { return false };
    let Some(texel) = function.as_constant(function.arg(value, 1)).and_then(crate::Texel::from_bits) else {
        return false;
    };
    resource.bits() == if texel.is_buffer() { 128 } else { 256 }
        && scalars.bits() == if texel.has_sampler() { 128 } else { 32 }
        && address.element() == Type::I32
        && data.bits().is_multiple_of(32)
        && (function[value].op == Op::TexelStore) == (function[value].ty == Type::VOID)
}

fn access_fits(function: &Function, value: Value, mut args: &[Type]) -> bool {
    let (op, ty, access) = (function[value].op, function[value].ty, function.access(value));
    let is_void = ty == Type::VOID;
    let is_rmw = |data: Type| match access.rmw {
        _ if data != ty => false,
        Rmw::Xchg => true,
        Rmw::FAdd | Rmw::FSub | Rmw::FMax | Rmw::FMin | Rmw::FMaximum | Rmw::FMinimum => ty.is_float(),
        _ => is_integer(ty),
    };
    let is_atomic_size = |data: Type| data.bits() >= 8 && data.bits().is_power_of_two();
    let fits_ordering = |data: Type| access.ordering == Ordering::NotAtomic || is_atomic_size(data);
    let is_ordered = !matches!(access.ordering, Ordering::NotAtomic | Ordering::Unordered);
    let constants = |first| is_constant(function, value, first) && is_constant(function, value, first + 1);
    if op >= Op::TexelLoad {
        return texel_fits(function, value, args);
    }
    if op >= Op::BufferLoad {
        let [resource, Type::I32, Type::I32, rest @ ..] = args else { return false };
        args = match (access.flags.has(AccessFlags::INDEXED), rest) {
            _ if resource.bits() != 128 => return false,
            (true, [rest @ .., Type::I32]) | (false, rest) => rest,
            _ => return false,
        };
    }
    match (op, args) {
        (Op::Load, &[at]) => {
            let releases = matches!(access.ordering, Ordering::Release | Ordering::AcquireRelease);
            is_address(at) && !is_void && fits_ordering(ty) && !releases
        }
        (Op::Store, &[at, data]) => {
            let acquires = matches!(access.ordering, Ordering::Acquire | Ordering::AcquireRelease);
            is_address(at) && is_void && fits_ordering(data) && !acquires
        }
        (Op::AtomicRmw, &[at, data]) => is_address(at) && is_rmw(data) && is_atomic_size(ty) && is_ordered,
        (Op::CmpXchg, &[at, old, new]) => is_address(at) && old == ty && new == ty && is_atomic_size(ty) && is_ordered,
        (Op::Fence, []) => is_void && (access.ordering.acquires() || access.ordering.releases()),
        (Op::MemCpy | Op::MemMove, &[to, from, size]) => {
            is_void && is_address(to) && is_address(from) && is_integer(size)
        }
        (Op::LoadIf, &[at, Type::I1, fallback]) => is_address(at) && fallback == ty,
        (Op::StoreIf, &[at, Type::I1, _]) => is_address(at) && is_void,
        (Op::MemSet, &[to, Type::I8, size]) => is_void && is_address(to) && is_integer(size),
        (Op::LoadToLds, &[from, LDS, Type::I32, Type::I32]) => {
            let spaces = [AddressSpace::Global, AddressSpace::Constant, AddressSpace::BufferFat];
            is_void && spaces.map(Type::pointer).contains(&from) && constants(2)
        }
        (Op::BufferLoad, []) => !is_void,
        (Op::BufferStore, [_]) => is_void,
        (Op::BufferAtomic, &[data]) => is_rmw(data) && is_atomic_size(ty),
        (Op::BufferCmpXchg, &[old, new]) => old == ty && new == ty && is_atomic_size(ty),
        (Op::BufferLoadToLds, [LDS, Type::I32, Type::I32]) => is_void && constants(4),
        _ => false,
    }
}

/// The types that a signature's letters stand for.
#[derive(Default)]
struct Bindings([Option<Type>; 26]);

impl Bindings {
    /// Whether a type fits a word of `Intrinsic::signature`.
    fn admit(&mut self, word: &[u8], ty: Type) -> bool {
        let number = |digits: &[u8]| digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0'));
        match word {
            [letter @ b'A'..=b'Z'] => {
                let fits = match letter {
                    b'F' => ty.is_float() && !ty.is_vector(),
                    b'I' | b'J' => matches!(ty, Type::I8 | Type::I16 | Type::I32 | Type::I64),
                    b'P' => return is_address(ty),
                    b'W' => ty == Type::I32 || ty == Type::I64,
                    _ => ty != Type::VOID,
                };
                fits && *self.0[usize::from(letter - b'A')].get_or_insert(ty) == ty
            }
            [b'v', rest @ ..] => {
                let (lanes, element) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
                ty.lanes() == number(lanes) && self.admit(element, ty.element())
            }
            b"bf16" => ty == Type::BF16,
            [b'i', bits @ ..] => ty == Type::int(number(bits)),
            [b'f', bits @ ..] => matches!(ty, Type::F16 | Type::F32 | Type::F64) && ty.bits() == number(bits),
            [b'p', space @ ..] => is_address(ty) && ty.space() == AddressSpace::from_number(number(space)),
            _ => false,
        }
    }
}

/// Whether the operands fit, and result number `result` may have the type `ty`.
fn intrinsic_fits(function: &Function, value: Value, args: &[Type], result: usize, ty: Type) -> bool {
    let Some(intrinsic) = Intrinsic::ALL.get(function[value].imm as usize) else { return false };
    let mut lists = intrinsic.signature().as_bytes().split(|&byte| byte == b':');
    let mut words = || lists.next().unwrap_or_default().split(|&byte| byte == b' ').filter(|word| !word.is_empty());
    let (mut results, mut operands) = (words(), words());
    let mut bindings = Bindings::default();
    let operands_fit = args.iter().enumerate().all(|(index, &arg)| match operands.next() {
        Some([b'#', word @ ..]) => is_constant(function, value, index) && bindings.admit(word, arg),
        Some([b'!', word @ ..] | word) => bindings.admit(word, arg),
        None => false,
    });
    let result_fits = results.nth(result).map_or(ty == Type::VOID, |word| bindings.admit(word, ty));
    operands_fit && operands.next().is_none() && result_fits
}

impl Element {
    /// `None` if an operand chooses the format.
    pub fn bits(self) -> Option<u32> {
        Some(match self {
            Element::F64 => 64,
            Element::F32 | Element::Xf32 | Element::I32 => 32,
            Element::F16 | Element::Bf16 => 16,
            Element::Fp8 | Element::Bf8 | Element::I8 => 8,
            Element::I4 => 4,
            Element::Mixed => return None,
        })
    }
}

/// Sizes are checked, not element types: LLVM has spelled the same operand with integers and with floats.
fn matrix_fits(function: &Function, value: Value, matrix: &Matrix, args: &[Type]) -> bool {
    const I1: Type = Type::I1;
    const I32: Type = Type::I32;
    let (a, b, c, constants): (_, _, _, &[usize]) = match (matrix.family, args) {
        (MatrixFamily::Mfma, &[a, b, c, I32, I32, I32]) => (a, b, c, &[3, 4, 5]),
        (MatrixFamily::ScaledMfma, &[a, b, c, I32, I32, I32, I32, I32, I32]) => (a, b, c, &[3, 4, 5, 7]),
        (MatrixFamily::Wmma, &[a, b, c]) => (a, b, c, &[]),
        (MatrixFamily::WmmaHalf, &[a, b, c, I1]) => (a, b, c, &[3]),
        (MatrixFamily::WmmaInt, &[I1, a, I1, b, c, I1]) => (a, b, c, &[0, 2, 5]),
        (MatrixFamily::SparseMfma, &[a, b, c, I32, I32, I32]) => (a, b, c, &[4, 5]),
        (MatrixFamily::SparseWmma, &[a, b, c, Type::I8 | Type::I16 | I32]) => (a, b, c, &[]),
        (MatrixFamily::SparseWmmaInt, &[I1, a, I1, b, c, Type::I8 | Type::I16 | I32, I1]) => (a, b, c, &[0, 2, 6]),
        _ => return false,
    };
    if c != function[value].ty || !constants.iter().all(|&index| is_constant(function, value, index)) {
        return false;
    }
    // The broadcast controls `cbsz`, `abid` and `blgp` must fit their fields.
    let controls = if matches!(matrix.family, MatrixFamily::Mfma | MatrixFamily::SparseMfma) { constants } else { &[] };
    if controls
        .iter()
        .zip([8, 16, 8])
        .any(|(&index, end)| function.as_constant(function.arg(value, index)) >= Some(end))
    {
        return false;
    }
    let (m, k, blocks) = (u32::from(matrix.m), u32::from(matrix.k), u32::from(matrix.blocks));
    let result_bits = m * m * blocks * matrix.accumulator.bits().unwrap_or(32);
    let Some(input_bits) = matrix.a.bits().map(|bits| m * k * blocks * bits) else {
        let holds_format = |operand: Type, index| match function.as_constant(function.arg(value, index)) {
            Some(format @ 0..=4) => (32 * [8, 8, 6, 6, 4][format as usize]..=256).contains(&operand.bits()),
            _ => false,
        };
        return holds_format(a, 3) && holds_format(b, 4) && c.bits() * 64 == result_bits;
    };
    // A WMMA operand is spread over a whole wave of either size, or repeated in every 16 lanes.
    let spreads: &[(u32, u32)] = match matrix.family {
        MatrixFamily::Mfma | MatrixFamily::SparseMfma => &[(64, 64)],
        MatrixFamily::WmmaHalf => &[(32, 32), (64, 64), (16, 16), (16, 32)],
        _ => &[(32, 32), (64, 64), (16, 32), (16, 64)],
    };
    let fits = |&(inputs, results): &(u32, u32)| {
        let held = [input_bits >> u32::from(matrix.family.is_sparse()), input_bits];
        [a.bits(), b.bits()] == held.map(|bits| (bits / inputs).max(32)) && c.bits() == result_bits / results
    };
    spreads.iter().any(fits)
}

//! Wraps a few lines of LLVM IR in a kernel whose lanes each take one row of operands.

use std::fmt::Write;

use wavec_base::{Random, Result};
use wavec_interp::{Approximation, Argument, Launch, Options};
use wavec_ir::{Module, low_mask};
use wavec_isa::Target;

/// No 16-bit instructions and many errata; packed arithmetic and bfloat conversion; the newest.
pub const CPUS: [&str; 3] = ["gfx600", "gfx950", "gfx1201"];
pub const FLUSH: &str = r#""denormal-fp-math-f32"="preserve-sign""#;
const LANES: usize = 64;

/// The values of one operand, each padded to whole 64-bit words.
#[derive(Clone)]
pub struct Column {
    ty: String,
    bytes: Vec<u8>,
}

/// The bits of `i24`, `<3 x half>` and the like: of one element, and the number of elements.
fn shape(ty: &str) -> (u32, u32) {
    if let Some((lanes, element)) = ty.trim_matches(['<', '>']).split_once(" x ") {
        return (shape(element).0, lanes.parse().unwrap());
    }
    match ty {
        "half" | "bfloat" => (16, 1),
        "float" => (32, 1),
        "double" => (64, 1),
        _ => (ty[1..].parse().unwrap(), 1),
    }
}

pub fn bits_of(ty: &str) -> u32 {
    shape(ty).0 * shape(ty).1
}

fn words_of(ty: &str) -> usize {
    bits_of(ty).div_ceil(64) as usize
}

/// The bits of the fraction and of the exponent.
fn float_fields(ty: &str) -> Option<(u32, u32)> {
    [("bfloat", (7, 8)), ("half", (10, 5)), ("float", (23, 8)), ("double", (52, 11))]
        .into_iter()
        .find_map(|(name, fields)| ty.contains(name).then_some(fields))
}

/// Mostly runs of ones and zeros, which reach carries, ties and limits far more often than uniform bits do.
fn ragged(random: &mut Random, bits: u32) -> Vec<bool> {
    let (length, fill) = (random.below(bits as usize + 1), random.one_in(3));
    let (mut bit, change) = (random.one_in(2), *random.pick(&[2, 2, 8, 1000]));
    let mut next = |index| {
        bit ^= random.one_in(change) || index == 1 && random.one_in(2);
        if index < length { bit } else { fill ^ (index + 1 == bits as usize && random.one_in(8)) }
    };
    (0..bits as usize).map(&mut next).collect()
}

fn float_bits(random: &mut Random, (fraction, exponent): (u32, u32)) -> Vec<bool> {
    let (top, bias) = (low_mask(exponent), low_mask(exponent - 1));
    let field = match random.below(8) {
        0 => *random.pick(&[0, 0, 1, 2, top - 1, top]),
        1 | 2 => random.bits(),
        3 => bias + random.below(70) as u64,
        _ => bias + random.below(12) as u64 - 4,
    };
    let mut bits = ragged(random, fraction);
    if random.one_in(2) {
        bits.reverse();
    }
    bits.extend((0..exponent).map(|bit| field >> bit & 1 != 0).chain([random.one_in(2)]));
    bits
}

impl Column {
    pub fn random(ty: &str, rows: usize, seed: u64) -> Column {
        let (mut random, (width, lanes), fields) = (Random::new(seed), shape(ty), float_fields(ty));
        let row = |_| {
            let lane = |_| match fields {
                Some(fields) => float_bits(&mut random, fields),
                None => ragged(&mut random, width),
            };
            let bits: Vec<bool> = (0..lanes).flat_map(lane).collect();
            let word = |bits: &[bool]| bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit));
            bits.chunks(64).flat_map(|bits| word(bits).to_le_bytes()).collect::<Vec<u8>>()
        };
        Column { ty: ty.into(), bytes: (0..rows).flat_map(row).collect() }
    }

    pub fn of(ty: &str, values: impl IntoIterator<Item = u64>) -> Column {
        let (mask, padding, mut bytes) = (low_mask(bits_of(ty)), vec![0; words_of(ty) * 8 - 8], Vec::new());
        for value in values {
            bytes.extend_from_slice(&(value & mask).to_le_bytes());
            bytes.extend_from_slice(&padding);
        }
        Column { ty: ty.into(), bytes }
    }

    pub fn map(&self, change: impl Fn(u64) -> u64) -> Column {
        Column::of(&self.ty, words(&self.bytes).into_iter().map(change))
    }

    pub fn below(ty: &str, rows: usize, limit: u32) -> Column {
        Column::of(ty, (0..rows as u64).map(|row| row % u64::from(limit)))
    }

    fn row(&self, index: usize) -> Vec<u64> {
        let size = words_of(&self.ty) * 8;
        words(&self.bytes[index * size % self.bytes.len()..][..size])
    }

    fn len(&self) -> usize {
        self.bytes.len() / (words_of(&self.ty) * 8)
    }

    /// Repeated or cut to this many rows.
    fn buffer(&self, rows: usize) -> Argument {
        let mut bytes = self.bytes.repeat(rows.div_ceil(self.len()));
        bytes.truncate(rows * words_of(&self.ty) * 8);
        Argument::Buffer(bytes)
    }
}

fn words(bytes: &[u8]) -> Vec<u64> {
    bytes.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word)).collect()
}

/// `count` operands of one type: every combination if they have at most 16 bits together.
pub fn operands(ty: &str, count: u32, rows: usize) -> Vec<Column> {
    let bits = bits_of(ty);
    let column = |index: u32| match bits * count {
        ..=16 => Column::of(ty, (0..1 << (bits * count)).map(|row| row >> (index * bits))),
        _ => Column::random(ty, rows, u64::from(index + bits)),
    };
    (0..count).map(column).collect()
}

pub fn target(cpu: &str) -> Target {
    Target::parse(cpu).unwrap().with_ir_features("+unaligned-access-mode")
}

pub fn read(text: &str) -> Module {
    wavec_llvm::read(text.as_bytes()).unwrap_or_else(|error| panic!("{error} at {:?} of\n{text}", error.loc))
}

/// Wave32 targets get the optional pass too.
pub fn legalized(module: &Module, target: &Target) -> Result<Module> {
    let mut module = module.clone();
    for function in module.functions.values_mut().filter(|function| !function.is_declaration()) {
        if target.is_wave32() {
            wavec_legalize::bypass_divisions(function);
        }
        wavec_legalize::lower(function, target)?;
        wavec_legalize::legalize(function, target)?;
        let checked = wavec_ir::verify_function(function).and_then(|()| wavec_legalize::verify(function, target));
        checked.unwrap_or_else(|error| panic!("{error} on {target} in\n{function}"));
    }
    Ok(module)
}

/// A computation of `%r` from `%a`, `%b` and `%c`. `%id` counts the lanes.
pub struct Check<'c> {
    body: String,
    result: String,
    columns: &'c [Column],
    prelude: &'c str,
    attributes: &'c str,
    cpus: &'c [&'c str],
    ulps: u64,
}

pub fn check<'c>(result: &str, body: impl Into<String>, columns: &'c [Column]) -> Check<'c> {
    Check { body: body.into(), result: result.into(), columns, prelude: "", attributes: "", cpus: &CPUS, ulps: 0 }
}

impl<'c> Check<'c> {
    pub fn with_prelude(self, prelude: &'c str) -> Self {
        Check { prelude, ..self }
    }

    pub fn with_attributes(self, attributes: &'c str) -> Self {
        Check { attributes, ..self }
    }

    pub fn on(self, cpus: &'c [&'c str]) -> Self {
        Check { cpus, ..self }
    }

    /// How far a result may lie from the correctly rounded one.
    pub fn within(self, ulps: u64) -> Self {
        Check { ulps, ..self }
    }

    fn text(&self) -> String {
        let names = ["a", "b", "c"].into_iter().zip(self.columns);
        let params: String = names.clone().map(|(name, _)| format!(", ptr addrspace(1) %{name}.all")).collect();
        let mut text =
            format!("{}\ndefine amdgpu_kernel void @k(ptr addrspace(1) %r.all{params}) #0 {{\nentry:\n", self.prelude);
        text += "%lane = call i32 @llvm.amdgcn.workitem.id.x()\n%group = call i32 @llvm.amdgcn.workgroup.id.x()\n";
        text += "%first = mul i32 %group, 64\n%id = add i32 %first, %lane\n";
        let address = |name, ty| {
            format!("%{name}.at = getelementptr [{} x i64], ptr addrspace(1) %{name}.all, i32 %id", words_of(ty))
        };
        for (name, Column { ty, .. }) in names {
            writeln!(text, "{}\n%{name} = load {ty}, ptr addrspace(1) %{name}.at, align 8", address(name, ty)).unwrap();
        }
        let (body, ty) = (&self.body, &self.result);
        writeln!(text, "{body}\n{}\nstore {ty} %r, ptr addrspace(1) %r.at, align 8\nret void\n}}", address("r", ty))
            .unwrap();
        text + &format!(
            "attributes #0 = {{ nounwind {} }}\n!0 = !{{float 2.5}}\n!1 = !{{float 1.0}}\n!2 = !{{}}\n",
            self.attributes
        )
    }

    fn results(&self, module: &Module, approximation: Approximation) -> Vec<u8> {
        let rows = self.columns[0].len().next_multiple_of(LANES);
        let mut arguments = vec![Argument::Buffer(vec![0; rows * words_of(&self.result) * 8])];
        arguments.extend(self.columns.iter().map(|column| column.buffer(rows)));
        let launch = Launch::new("k", [(rows / LANES) as u32, 1, 1], [LANES as u32, 1, 1]);
        wavec_interp::run(module, &launch, &mut arguments, &Options { approximation, ..Options::default() })
            .unwrap_or_else(|error| panic!("{error} in\n{module}"));
        let Argument::Buffer(bytes) = arguments.swap_remove(0) else { unreachable!() };
        bytes
    }

    fn agrees(&self, expected: &[u64], found: &[u64]) -> bool {
        let ((width, lanes), fields) = (shape(&self.result), float_fields(&self.result));
        (0..lanes * width).step_by(width.min(64) as usize).all(|at| {
            let lane = |words: &[u64]| {
                let pair = u128::from(words[at as usize / 64])
                    | u128::from(*words.get(at as usize / 64 + 1).unwrap_or(&0)) << 64;
                (pair >> (at % 64)) as u64 & low_mask(width.min(lanes * width - at))
            };
            let (expected, found) = (lane(expected), lane(found));
            let Some((fraction, exponent)) = fields else { return expected == found };
            match [expected, found].map(|bits| bits & low_mask(width - 1) > low_mask(exponent) << fraction) {
                [false, false] => expected.abs_diff(found) <= self.ulps,
                [expected, found] => expected == found,
            }
        })
    }

    /// Runs each distinct legal form, with the hardware's approximations as low and as high as they may be.
    #[track_caller]
    pub fn run(self) {
        let module = read(&self.text());
        let expected = self.results(&module, Approximation::Nearest);
        let (size, mut seen) = (words_of(&self.result) * 8, Vec::new());
        for cpu in self.cpus {
            let legal = legalized(&module, &target(cpu)).unwrap_or_else(|error| panic!("{error}:\n{}", self.body));
            let listing = format!("{legal:#}");
            let is_approximate =
                ["rcp", "rsq", "amdgcn.sqrt", "amdgcn.exp2", "amdgcn.log"].iter().any(|name| listing.contains(name));
            if seen.contains(&listing) {
                continue;
            }
            for &error in if is_approximate { &Approximation::ALL[1..3] } else { &Approximation::ALL[..1] } {
                let found = self.results(&legal, error);
                let rows = expected.chunks(size).zip(found.chunks(size)).enumerate().take(if expected == found {
                    0
                } else {
                    usize::MAX
                });
                for (row, (expected, found)) in rows.filter(|(_, pair)| pair.0 != pair.1) {
                    let (expected, found) = (words(expected), words(found));
                    if !self.agrees(&expected, &found) {
                        let operands: Vec<_> = self.columns.iter().map(|column| column.row(row)).collect();
                        let (body, mode) = (&self.body, self.attributes);
                        panic!(
                            "{body} {mode}\n{cpu}, {error:?}: {operands:x?} gives {found:x?}, not {expected:x?}\n{listing}"
                        );
                    }
                }
            }
            seen.push(listing);
        }
    }
}

//! Values that do not fill whole words.

use std::fmt::Write;

use wavec::emulator::{self, Argument, Launch};
use wavec::{CodeObject, Options};

const LANES: u32 = 64;

/// `extension(operation(word >> start, amount))`, computed in `bits` bits. It has a single user, so that selection
/// folds it into an operand.
#[derive(Clone, Copy, Debug)]
struct Fold {
    bits: u32,
    start: u32,
    operation: &'static str,
    amount: u32,
    extension: &'static str,
}

impl Fold {
    fn all() -> impl Iterator<Item = Fold> {
        let fields = [(8, 0), (8, 8), (8, 24), (16, 0), (16, 8), (16, 16)];
        fields.into_iter().flat_map(|(bits, start)| {
            let shifts = ["ashr", "lshr", "shl"].map(|shift| [(shift, bits / 2), (shift, bits - 1)]);
            let operations = shifts.into_iter().flatten().chain([("and", 0xff), ("or", 0)]);
            operations.flat_map(move |(operation, amount)| {
                ["zext", "sext"].map(|extension| Fold { bits, start, operation, amount, extension })
            })
        })
    }

    fn on_host(self, word: u32) -> u32 {
        let spare = 32 - self.bits;
        let (unsigned, signed) = (|x: u32| x << spare >> spare, |x: u32| (x << spare).cast_signed() >> spare);
        let field = unsigned(word >> self.start);
        let narrow = match self.operation {
            "ashr" => (signed(field) >> self.amount).cast_unsigned(),
            "lshr" => field >> self.amount,
            "shl" => field << self.amount,
            "and" => field & self.amount,
            _ => field | self.amount,
        };
        if self.extension == "zext" { unsigned(narrow) } else { signed(narrow).cast_unsigned() }
    }
}

/// Each fold replaces one word of the buffer for each lane by `fold(word) + word`.
fn kernel() -> String {
    let mut text = "define amdgpu_kernel void @k(ptr addrspace(1) %data) {
        %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
        .to_owned();
    for (n, Fold { bits, start, operation, amount, extension }) in Fold::all().enumerate() {
        _ = writeln!(
            text,
            "%at{n} = getelementptr [{LANES} x i32], ptr addrspace(1) %data, i32 {n}, i32 %id
            %word{n} = load volatile i32, ptr addrspace(1) %at{n}
            %moved{n} = lshr i32 %word{n}, {start}
            %field{n} = trunc i32 %moved{n} to i{bits}
            %narrow{n} = {operation} i{bits} %field{n}, {amount}
            %wide{n} = {extension} i{bits} %narrow{n} to i32
            %sum{n} = add i32 %wide{n}, %word{n}
            store i32 %sum{n}, ptr addrspace(1) %at{n}"
        );
    }
    text + "ret void\n}"
}

/// Runs one workgroup, and returns the first argument's buffer.
pub fn run(text: &str, cpu: &str, lanes: u32, arguments: &mut [Argument]) -> Vec<u8> {
    let options = Options { target: Some(cpu.into()), verify: true, ..Options::default() };
    let object = CodeObject::parse(&wavec::compile(text.as_bytes(), &options).unwrap()).unwrap();
    emulator::run(&object, &Launch::new("k", [1; 3], [lanes, 1, 1]), arguments).unwrap();
    let Argument::Buffer(results) = &arguments[0] else { unreachable!() };
    results.clone()
}

#[test]
fn a_long_parameter_may_end_within_a_byte() {
    let text = "define amdgpu_kernel void @k(ptr addrspace(1) %out, <2 x i1295> %pair) {
        %second = extractelement <2 x i1295> %pair, i32 1
        %padded = zext i1295 %second to i1296
        store i1296 %padded, ptr addrspace(1) %out
        ret void
    }";
    let pair: Vec<u8> = (0..512u32).map(|at| (at * 37 + 11) as u8).collect();
    let mut expected: Vec<u8> = pair[161..324].windows(2).map(|bytes| bytes[0] >> 7 | bytes[1] << 1).collect();
    expected[161] &= 0x7f;
    assert_eq!(run(text, "gfx900", 1, &mut [Argument::Buffer(vec![0; 162]), Argument::Bytes(pair)]), expected);
}

#[test]
fn a_vector_of_more_bytes_than_lanes_allowed_may_end_within_a_byte() {
    let text = "define amdgpu_kernel void @k(ptr addrspace(1) %out) {
        store <33 x i2047> splat (i2047 -1), ptr addrspace(1) %out
        ret void
    }";
    let expected = [vec![0xff; 8443], vec![0x7f, 0]].concat();
    assert_eq!(run(text, "gfx900", 1, &mut [Argument::Buffer(vec![0; 8445])]), expected);
}

#[test]
fn folded_extensions_agree_with_the_host() {
    let words = || (0..LANES).map(|lane| lane.wrapping_mul(0x9e37_79b9));
    for cpu in ["gfx700", "gfx803", "gfx942", "gfx1030", "gfx1100", "gfx1201"] {
        let mut arguments = [Argument::Buffer(Fold::all().flat_map(|_| words()).flat_map(u32::to_le_bytes).collect())];
        let results = run(&kernel(), cpu, LANES, &mut arguments);
        for (fold, found) in Fold::all().zip(results.chunks(4 * LANES as usize)) {
            let expected = words().flat_map(|word| fold.on_host(word).wrapping_add(word).to_le_bytes());
            assert!(expected.eq(found.iter().copied()), "{fold:?} on {cpu}");
        }
    }
}

//! Seeded random control flow, irreducible too: the compiled kernel must store what the interpreter does.

use std::fmt::Write;

use wavec::Options;
use wavec_base::{Block, Cfg, Dominators, Random};
use wavec_elf::CodeObject;
use wavec_interp::{Argument, Launch};

const LANES: usize = 64;
/// Words of output for each lane.
const SLOTS: usize = 4;

/// Values that a block may use. Whether one is uniform is left to the compiler to find out.
#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<String>,
    booleans: Vec<String>,
}

struct Generator {
    random: Random,
    /// One in so many operands is taken from the lane id.
    lane_rarity: usize,
    names: usize,
}

impl Generator {
    fn define(&mut self, text: &mut String, expression: String) -> String {
        self.names += 1;
        writeln!(text, "  %v{} = {expression}", self.names).unwrap();
        format!("%v{}", self.names)
    }

    /// Prefers recent values, so that phis and values from loops get used.
    fn recent(&mut self, values: &[String]) -> String {
        let reach = if self.random.one_in(3) { values.len() } else { values.len().min(4) };
        values[values.len() - 1 - self.random.below(reach)].clone()
    }

    fn number(&mut self, scope: &Scope) -> String {
        if self.random.one_in(self.lane_rarity) { "%id".into() } else { self.recent(&scope.numbers) }
    }

    fn comparison(&mut self, text: &mut String, scope: &Scope) -> String {
        let (a, b, factor) = (self.number(scope), self.number(scope), self.random.bits() as i32 | 1);
        let sum = self.define(text, format!("add i32 {a}, {b}"));
        let mixed = self.define(text, format!("mul i32 {sum}, {factor}"));
        let bound = self.random.bits() as i32 / 2;
        self.define(text, format!("icmp slt i32 {mixed}, {bound}"))
    }

    fn statement(&mut self, text: &mut String, scope: &mut Scope) {
        let (a, b) = (self.number(scope), self.number(scope));
        let (p, q) = (self.recent(&scope.booleans), self.recent(&scope.booleans));
        match self.random.below(8) {
            0 => scope.numbers.push(self.define(text, format!("add i32 {a}, {b}"))),
            1 => scope.numbers.push(self.define(text, format!("select i1 {p}, i32 {a}, i32 77"))),
            2 => {
                let index = self.define(text, format!("and i32 {a}, {}", LANES - 1));
                let address = self.define(text, format!("getelementptr i32, ptr addrspace(1) %in, i32 {index}"));
                scope.numbers.push(self.define(text, format!("load i32, ptr addrspace(1) {address}")));
            }
            3 => scope.booleans.push(self.comparison(text, scope)),
            4 => {
                let op = self.random.pick(&["and", "or", "xor"]);
                scope.booleans.push(self.define(text, format!("{op} i1 {p}, {q}")));
            }
            _ => self.record(text, scope),
        }
    }

    /// Mixes a number and a boolean into the lane's output.
    fn record(&mut self, text: &mut String, scope: &Scope) {
        let (number, boolean) = (self.recent(&scope.numbers), self.recent(&scope.booleans));
        let slot = self.random.below(SLOTS) * LANES;
        let address = self.define(text, format!("getelementptr i32, ptr addrspace(1) %own, i32 {slot}"));
        let old = self.define(text, format!("load i32, ptr addrspace(1) {address}"));
        let factor = self.define(text, format!("select i1 {boolean}, i32 31, i32 37"));
        let scaled = self.define(text, format!("mul i32 {old}, {factor}"));
        let new = self.define(text, format!("add i32 {scaled}, {number}"));
        writeln!(text, "  store i32 {new}, ptr addrspace(1) {address}").unwrap();
    }

    /// Each block leads to the next, or further. An edge that leads back is the first of two.
    fn graph(&mut self) -> Vec<Vec<usize>> {
        let count = 3 + self.random.below(14);
        let targets = |block: usize| {
            let mut forward = |reach: usize| (block + 1 + self.random.below(reach)).min(count - 1);
            let (near, far) = (forward(2), forward(count / 2 + 1));
            match self.random.below(12) {
                _ if block + 1 == count => vec![],
                0 if block > 2 => vec![],
                1..4 if block > 0 => vec![1 + self.random.below(block), near],
                4..7 => vec![near],
                _ if far == block + 1 => vec![far],
                _ => vec![far, block + 1],
            }
        };
        (0..count).map(targets).collect()
    }

    fn kernel(&mut self) -> String {
        let edges = self.graph();
        let cfg = Cfg::new(edges.len(), |block| edges[block.index()].iter().map(|&to| Block(to as u32)));
        let dominators = Dominators::new(&cfg);
        // Every block counts the trips of every back edge so far, which bounds them.
        let latches: Vec<usize> =
            (0..edges.len()).filter(|&at| edges[at].first().is_some_and(|&to| to <= at)).collect();
        let (mut scopes, mut bodies) = (vec![Scope::default(); edges.len()], vec![String::new(); edges.len()]);
        for &block in cfg.order() {
            let at = block.index();
            let outermost = || Scope { numbers: vec!["%n".into()], booleans: vec!["%odd".into()] };
            let mut scope = dominators.parent(block).map_or_else(outermost, |parent| scopes[parent.index()].clone());
            if cfg.preds(block).len() > 1 {
                scope.numbers.push(format!("%number{at}"));
                scope.booleans.push(format!("%boolean{at}"));
            }
            let text = &mut bodies[at];
            for _ in 0..self.random.below(4) {
                self.statement(text, &mut scope);
            }
            if latches.contains(&at) {
                writeln!(text, "  %trip{at} = add i32 %trips{at}.{at}, 1").unwrap();
                scope.numbers.push(format!("%trip{at}"));
            }
            self.terminate(text, &mut scope, at, &edges[at]);
            scopes[at] = scope;
        }

        let mut text = String::from(PROLOGUE);
        for &block in cfg.order() {
            let at = block.index();
            writeln!(text, "b{at}:").unwrap();
            let mut phi = |name: String, ty: &str, value: &mut dyn FnMut(usize) -> String| {
                let entries = cfg.preds(block).iter().map(|pred| format!("[{}, %{pred}]", value(pred.index())));
                let entries = if at == 0 { "[0, %start]".into() } else { entries.collect::<Vec<_>>().join(", ") };
                writeln!(text, "  {name} = phi {ty} {entries}").unwrap();
            };
            for &latch in &latches {
                let trips = |pred| if pred == latch { format!("%trip{pred}") } else { format!("%trips{latch}.{pred}") };
                phi(format!("%trips{latch}.{at}"), "i32", &mut { trips });
            }
            if cfg.preds(block).len() > 1 {
                phi(format!("%number{at}"), "i32", &mut |pred| match self.random.below(4) {
                    0 => pred.to_string(),
                    _ => self.recent(&scopes[pred].numbers),
                });
                phi(format!("%boolean{at}"), "i1", &mut |pred| match self.random.below(5) {
                    bit @ (0 | 1) => (bit == 1).to_string(),
                    _ => self.recent(&scopes[pred].booleans),
                });
            }
            text += &bodies[at];
        }
        text + "}\n"
    }

    fn terminate(&mut self, text: &mut String, scope: &mut Scope, block: usize, targets: &[usize]) {
        let [first, second] = match *targets {
            [first, second] => [first, second],
            [only] => return writeln!(text, "  br label %b{only}").unwrap(),
            _ => {
                if !self.random.one_in(3) {
                    self.record(text, scope);
                }
                return writeln!(text, "  ret void").unwrap();
            }
        };
        let mut condition = match self.random.below(4) {
            0 => self.recent(&scope.booleans),
            _ => self.comparison(text, scope),
        };
        if first <= block {
            let [few, many] = [2, 5].map(|most| self.define(text, format!("icmp ult i32 %trip{block}, {most}")));
            let again = self.define(text, format!("or i1 {condition}, {few}"));
            condition = self.define(text, format!("and i1 {again}, {many}"));
        }
        scope.booleans.push(condition.clone());
        if self.random.one_in(2) {
            let inverse = self.define(text, format!("xor i1 {condition}, true"));
            writeln!(text, "  br i1 {inverse}, label %b{second}, label %b{first}").unwrap();
        } else {
            writeln!(text, "  br i1 {condition}, label %b{first}, label %b{second}").unwrap();
        }
    }
}

const PROLOGUE: &str = "target triple = \"amdgcn-amd-amdhsa\"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @k(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in, i32 %n) {
start:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %odd = trunc i32 %n to i1
  br label %b0
";

fn random_kernel(seed: u64) -> String {
    Generator { random: Random::new(seed), lane_rarity: [3, 8, 20][seed as usize % 3], names: 0 }.kernel()
}

fn check(seed: u64, options: &Options) -> Result<(), Box<dyn std::error::Error>> {
    let text = random_kernel(seed);
    let mut random = Random::new(seed);
    let input = (0..4 * LANES).map(|_| random.bits() as u8).collect();
    let number = (random.bits() as u32).to_le_bytes().to_vec();
    let mut expected = [Argument::Buffer(vec![1; 4 * LANES * SLOTS]), Argument::Buffer(input), Argument::Bytes(number)];
    let mut actual = expected.clone();
    // The last wave is not full.
    let launch = Launch { step_limit: 1_000_000, ..Launch::new("k", [1; 3], [LANES as u32 - 3, 1, 1]) };
    wavec_interp::run(&wavec_llvm::read(text.as_bytes())?, &launch, &mut expected, &Default::default())?;
    wavec_emu::run(&CodeObject::parse(&wavec::compile(text.as_bytes(), options)?)?, &launch, &mut actual)?;
    if actual == expected { Ok(()) } else { Err("the results differ".into()) }
}

/// `WAVEC_SEEDS` asks for a longer run.
fn check_many(target: &str, first_seed: u64) {
    let count = std::env::var("WAVEC_SEEDS").map_or(80, |count| count.parse().expect("a number of seeds"));
    for seed in first_seed..first_seed + count {
        let options =
            Options { target: Some(target.into()), optimize: seed % 2 == 0, verify: true, ..Options::default() };
        if let Err(error) = check(seed, &options) {
            panic!("{error}\nwith seed {seed} and optimize: {}\n{}", options.optimize, random_kernel(seed));
        }
    }
}

#[test]
fn wave64_agrees_with_the_interpreter() {
    check_many("gfx942", 0);
}

#[test]
fn wave32_agrees_with_the_interpreter() {
    check_many("gfx1100", 1_000_000);
}

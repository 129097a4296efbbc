//! Writes a random, well-defined module.
//!
//! Each seed first draws a few types and a weight for each kind of statement, so that values chain and rare
//! combinations come up (Groce et al., "Swarm Testing"). Operands favour recent values, which gives the single-use
//! chains that selection fuses. Whatever is left unused is stored in the lane's record.

/// Adds a line that defines a value of the given type.
macro_rules! define {
    ($generator:expr, $ty:expr, $($format:tt)*) => {{
        let expression = format!($($format)*);
        $generator.define($ty, &expression)
    }};
}

/// Adds a line that has an effect.
macro_rules! perform {
    ($generator:expr, $($format:tt)*) => {{
        let line = format!($($format)*);
        $generator.perform(&line)
    }};
}

mod float;
mod helpers;
mod integer;
mod lanes;
mod memory;
mod routine;
mod vector;

use std::collections::HashSet;

use wavec_base::Random;
use wavec_isa::{Feature, Target};

use crate::case::Setup;
use crate::program::{OWN_BYTES, Program, Statement};
use crate::types::{Element, Float, I1, I32, I64, Type, Value, random_integer};

type Rule = fn(&mut Generator) -> Option<Value>;

/// With their usual weights. A rule that does not apply adds nothing.
const RULES: &[(usize, Rule)] = &[
    (12, Generator::integer_arithmetic),
    (5, Generator::shift),
    (2, Generator::division),
    (4, Generator::integer_intrinsic),
    (4, Generator::narrowing),
    (3, Generator::integer_idiom),
    (1, Generator::target_integer_intrinsic),
    (5, Generator::comparison),
    (4, Generator::selection),
    (6, Generator::conversion),
    (8, Generator::float_arithmetic),
    (4, Generator::float_intrinsic),
    (3, Generator::reinterpretation),
    (6, Generator::vector_operation),
    (3, Generator::input),
    (4, Generator::own_load),
    (4, Generator::own_store),
    (2, Generator::pointer_arithmetic),
    (1, Generator::block_operation),
    (2, Generator::buffer_access),
    (2, Generator::own_atomic),
    (1, Generator::shared_atomic),
    (2, Generator::lane_operation),
    (1, Generator::exchange),
    (1, Generator::call),
    (3, Generator::checksum),
    (3, Generator::exact_float_arithmetic),
    (1, Generator::pointer_comparison),
    (1, Generator::matrix_product),
    (2, Generator::counted_loop),
    (1, Generator::private_array),
    (1, Generator::aggregate_call),
    (1, Generator::recursion),
    (1, Generator::constant_table),
];

struct Generator {
    random: Random,
    target: Target,
    program: Program,
    setup: Setup,
    weights: Vec<usize>,
    palette: Vec<Type>,
    /// One in so many fresh values differs between lanes.
    lane_rarity: usize,
    /// The usual number of statements in a block.
    block_length: usize,
    /// The signatures of the routines that may be called: the result and the parameters.
    callees: Vec<(String, Type, Vec<Type>)>,
    /// The values that dominate the current place, oldest first.
    scope: Vec<Value>,
    used: HashSet<String>,
    statements: Vec<Statement>,
    current: Statement,
    names: usize,
    /// All lanes of the workgroup are here.
    is_converged: bool,
    /// The language decides which lanes run together here.
    has_defined_lanes: bool,
}

pub fn generate(seed: u64, target: &Target) -> (Program, Setup) {
    let mut random = Random::new(seed);
    let weights = RULES.iter().map(|rule| rule.0 * random.pick(&[0, 0, 1, 1, 1, 4])).collect();
    let mut palette = vec![I32];
    (0..1 + random.below(4)).for_each(|_| palette.push(random_type(&mut random, &palette)));
    if random.one_in(3) {
        palette.push(Type::float(*random.pick(&[Float::Half, Float::Single])));
    }
    let setup = Setup {
        record_bytes: OWN_BYTES,
        workgroup_size: *random.pick(&[64, 64, 64, 128, 61, 33]),
        workgroups: 1 + u32::from(random.one_in(6)),
        ..Setup::default()
    };
    let mut generator = Generator {
        lane_rarity: *random.pick(&[1, 1, 2, 4, 16]),
        block_length: 0,
        random,
        target: *target,
        program: Program::default(),
        setup,
        weights,
        palette,
        callees: Vec::new(),
        scope: Vec::new(),
        used: HashSet::new(),
        statements: Vec::new(),
        current: Statement::default(),
        names: 0,
        is_converged: false,
        has_defined_lanes: false,
    };
    generator.module();
    (generator.program, generator.setup)
}

/// Often a relative of a type already chosen, so that there are operations between them.
fn random_type(random: &mut Random, others: &[Type]) -> Type {
    let element = match random.below(16) {
        0..3 => random.pick(others).element,
        3..9 => Element::Int(*random.pick(&[1, 8, 8, 16, 16, 16, 32, 64, 64, 64])),
        9 => Element::Int(*random.pick(&[2, 4, 7, 12, 24, 31, 33, 48, 63, 65, 96, 128, 128])),
        10 => Element::Float(Float::Brain),
        _ => Element::Float(*random.pick(&[Float::Half, Float::Half, Float::Single, Float::Single, Float::Double])),
    };
    let lanes = match random.below(4) {
        0 => random.pick(others).lanes,
        1 => 1,
        _ => *random.pick(&[1, 2, 2, 2, 3, 4, 4, 5, 8, 16]),
    };
    let ty = Type { element, lanes };
    if ty.stored().bytes() > 64 { ty.with_lanes(2) } else { ty }
}

impl Generator {
    fn fresh(&mut self, ty: Type) -> Value {
        self.names += 1;
        Value { name: format!("%v{}", self.names), ty }
    }

    fn define(&mut self, ty: Type, expression: &str) -> Value {
        let value = self.fresh(ty);
        self.current.text += &format!("  {value} = {expression}\n");
        value
    }

    fn perform(&mut self, line: &str) {
        self.current.has_effect = true;
        self.current.text += &format!("  {line}\n");
    }

    /// Declares an intrinsic, and gives the text of a call.
    fn call_text(&mut self, result: &str, name: &str, arguments: &[&Value]) -> String {
        let types: Vec<String> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
        let declaration = format!("declare {result} @llvm.{name}({})", types.join(", "));
        self.program.symbols.insert(format!("@llvm.{name}"), declaration);
        let arguments: Vec<String> = arguments.iter().map(|argument| format!("{argument:#}")).collect();
        format!("call {result} @llvm.{name}({})", arguments.join(", "))
    }

    fn intrinsic(&mut self, ty: Type, name: &str, arguments: &[&Value]) -> Value {
        let text = self.call_text(&ty.to_string(), name, arguments);
        self.define(ty, &text)
    }

    /// An intrinsic that is named for, and returns, the type of its first argument.
    fn overloaded(&mut self, name: &str, arguments: &[&Value]) -> Value {
        self.intrinsic(arguments[0].ty, &format!("{name}.{}", arguments[0].ty.mangled()), arguments)
    }

    /// Makes one statement of what `build` adds. Statements nest: an inner one comes first.
    fn statement(&mut self, build: impl FnOnce(&mut Generator) -> Option<Value>) -> Option<Value> {
        let outer = std::mem::take(&mut self.current);
        let result = build(self);
        let mut statement = std::mem::replace(&mut self.current, outer);
        if !statement.text.is_empty() {
            statement.result = result.clone().filter(|result| statement.text.contains(&format!("  {result} = ")));
            self.scope.extend(statement.result.clone());
            self.statements.push(statement);
        }
        result
    }

    fn random_statement(&mut self) {
        let mut choice = self.random.below(self.weights.iter().sum::<usize>().max(1));
        for (&weight, rule) in self.weights.iter().zip(RULES) {
            if choice < weight {
                self.statement(rule.1);
                return;
            }
            choice -= weight;
        }
    }

    fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        *self.random.pick(items)
    }

    fn below(&mut self, limit: u32) -> u32 {
        self.random.below(limit as usize) as u32
    }

    fn constant(&mut self, ty: Type) -> Value {
        let is_splat = self.random.one_in(2);
        let mut lane = || match ty.as_float() {
            Some(float) => float.random_bits(&mut self.random).into(),
            None => random_integer(&mut self.random, ty.bits()),
        };
        if is_splat { ty.splat(lane()) } else { ty.constant(lane) }
    }

    /// A value in scope, most likely a recent one.
    fn find(&mut self, is_wanted: impl Fn(Type) -> bool) -> Option<Value> {
        let count = self.scope.iter().filter(|value| is_wanted(value.ty)).count();
        let reach = self.choose(&[1, 2, 4, count]).clamp(1, count.max(1));
        let value = self.scope.iter().rev().filter(|value| is_wanted(value.ty)).nth(self.random.below(reach))?.clone();
        Some(self.note_input(value))
    }

    fn note_input(&mut self, value: Value) -> Value {
        self.used.insert(value.name.clone());
        self.current.inputs.push(value.clone());
        value
    }

    /// A value that is not a constant.
    fn variable(&mut self, ty: Type) -> Value {
        let found = if self.random.one_in(12) && !ty.is_pointer() { None } else { self.find(|other| other == ty) };
        found.unwrap_or_else(|| {
            let value = self.statement(|generator| Some(generator.load_input(ty))).expect("a load has a result");
            self.note_input(value)
        })
    }

    fn operand(&mut self, ty: Type) -> Value {
        if !ty.is_pointer() && self.random.one_in(4) { self.constant(ty) } else { self.variable(ty) }
    }

    /// A variable of any wanted type that is in scope or in the palette.
    fn any(&mut self, is_wanted: impl Fn(Type) -> bool) -> Option<Value> {
        let ty = self.palette[self.random.below(self.palette.len())];
        if is_wanted(ty) && self.random.one_in(2) { Some(self.variable(ty)) } else { self.find(is_wanted) }
    }

    /// A type of the palette, or its element.
    fn any_type(&mut self) -> Type {
        let ty = self.palette[self.random.below(self.palette.len())];
        if self.random.one_in(4) { ty.scalar() } else { ty }
    }

    fn resize(&mut self, value: Value, bits: u32, extension: &str) -> Value {
        let ty = value.ty.with_bits(bits);
        match bits.cmp(&value.ty.bits()) {
            std::cmp::Ordering::Less => define!(self, ty, "trunc {value:#} to {ty}"),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => define!(self, ty, "{extension} {value:#} to {ty}"),
        }
    }

    /// An `i32` or `i64` below `limit`.
    fn index(&mut self, limit: u32) -> Value {
        let (value, ty) = (self.variable(I32), self.choose(&[I32, I32, I64]));
        let reduced = match limit.is_power_of_two() {
            true => define!(self, I32, "and {value:#}, {}", limit - 1),
            false => define!(self, I32, "urem {value:#}, {limit}"),
        };
        let extension = self.choose(&["zext", "sext"]);
        self.resize(reduced, ty.bits(), extension)
    }

    fn comparison(&mut self) -> Option<Value> {
        let a = self.any(|ty| !ty.is_pointer())?;
        let b = self.operand(a.ty);
        Some(self.compare(&a, &b))
    }

    fn compare(&mut self, a: &Value, b: &Value) -> Value {
        let (kind, predicates) = match a.ty.as_float() {
            Some(_) => ("fcmp", "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"),
            None => ("icmp", "eq ne ugt uge ult ule sgt sge slt sle"),
        };
        let predicate = self.word_of(predicates);
        define!(self, a.ty.with_bits(1), "{kind} {predicate} {a:#}, {b}")
    }

    fn word_of(&mut self, words: &'static str) -> &'static str {
        self.choose(&words.split(' ').collect::<Vec<_>>())
    }

    fn selection(&mut self) -> Option<Value> {
        let mut a = self.any(|_| true)?;
        let mut b = self.operand(a.ty);
        let condition = match self.random.below(4) {
            0 if !a.ty.is_pointer() => self.compare(&a, &b),
            1 => self.variable(a.ty.with_bits(1)),
            _ => self.variable(I1),
        };
        if self.random.one_in(2) {
            (a, b) = (b, a);
        }
        Some(define!(self, a.ty, "select {condition:#}, {a:#}, {b:#}"))
    }

    fn has(&self, feature: Feature) -> bool {
        self.target.has(feature)
    }
}

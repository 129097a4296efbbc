//! Modules, functions and their control flow, irreducible too.

use std::collections::HashMap;

use wavec_base::{Block, Cfg, Dominators, Loops};

use super::Generator;
use super::memory::GLOBAL;
use crate::program::{BlockText, OWN_BYTES, Phi, Routine, SHARED_BYTES};
use crate::types::{I1, I32, Type, Value, random_integer};

/// What every routine has at hand: the buffers, the lane's row of the input and its record, and its own memory.
const CONTEXT: [(&str, Type); 7] = [
    ("%out", GLOBAL),
    ("%in", GLOBAL),
    ("%row", GLOBAL),
    ("%record", GLOBAL),
    ("%own.global", GLOBAL),
    ("%own.local", Type::pointer(3)),
    ("%own.private", Type::pointer(5)),
];
/// A graph of so many blocks is mostly one deep nest.
const DEEP: usize = 130;
/// Stands for the size of a record, until that is known.
const RECORD_BYTES: &str = "RECORD_BYTES";

fn list(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value:#}")).collect::<Vec<_>>().join(", ")
}

fn context() -> Vec<Value> {
    CONTEXT.map(|(name, ty)| Value::named(name, ty)).into()
}

impl Generator {
    pub(super) fn module(&mut self) {
        let (size, flat) = (self.setup.workgroup_size, self.choose(&[128, 256, 1024]));
        self.program.attributes.push(format!("\"amdgpu-flat-work-group-size\"=\"1,{flat}\""));
        if self.random.one_in(4) {
            let budget = self.choose(&[24, 32, 40, 64]);
            self.program.attributes.push(format!("\"amdgpu-num-vgpr\"=\"{budget}\""));
        }
        if self.random.one_in(4) {
            let budget = self.choose(&[24, 32, 48]);
            self.program.attributes.push(format!("\"amdgpu-num-sgpr\"=\"{budget}\""));
        }
        let lds = format!("@lds = internal addrspace(3) global [{size} x [{OWN_BYTES} x i8]] poison, align 16");
        self.program.symbols.insert("@lds".into(), lds);
        (0..self.choose(&[0, 0, 0, 1, 2])).for_each(|index| self.function(format!("@f{index}")));
        self.kernel();
        self.program.routines.reverse();
    }

    fn function(&mut self, name: String) {
        let (result, types): (Type, Vec<Type>) =
            (self.any_type(), (0..self.below(5)).map(|_| self.any_type()).collect());
        let mut params = context();
        params.extend(types.iter().map(|&ty| self.fresh(ty)));
        self.scope = params[4..].to_vec();
        let inlining = self.choose(&["", " noinline", " noinline", " alwaysinline"]);
        let header = format!("define internal {result} {name}({}) convergent{inlining}", list(&params));
        let count = self.choose(&[1, 1, 3, 5]);
        self.block_length = 4;
        let blocks = self.body(count, Some(result));
        self.program.routines.push(Routine { name: name.clone(), header, blocks });
        self.callees.push((name, result, types));
    }

    pub(super) fn call(&mut self) -> Option<Value> {
        let (name, result, types) = self.callees.get(self.random.below(2))?.clone();
        let mut arguments = context();
        arguments.extend(types.iter().map(|&ty| self.operand(ty)));
        Some(define!(self, result, "call {result} {name}({})", list(&arguments)))
    }

    fn kernel(&mut self) {
        self.scope.clear();
        for _ in 0..self.below(6) {
            let ty = self.any_type();
            if ty == ty.stored() && ty.bytes().is_power_of_two() {
                let lane = |generator: &mut Generator| match ty.as_float() {
                    Some(float) => float.random_bits(&mut generator.random).into(),
                    None => random_integer(&mut generator.random, ty.bits()),
                };
                let bytes =
                    (0..ty.lanes).flat_map(|_| lane(self).to_le_bytes().into_iter().take(ty.bits() as usize / 8));
                let (bytes, param) = (bytes.collect(), self.fresh(ty));
                self.setup.arguments.push(bytes);
                self.scope.push(param);
            }
        }
        let promise = self.choose(&["", " noalias"]);
        let buffers =
            [("%out", ""), ("%in", " readonly")].map(|(name, more)| format!("{GLOBAL}{promise}{more} {name}"));
        let params = [&buffers[..], &[list(&self.scope)][..usize::from(!self.scope.is_empty())]].concat();
        let header = format!("define amdgpu_kernel void @k({}) #0", params.join(", "));
        self.prologue();
        let (count, length) = self.choose(&[(1, 8), (1, 30), (1, 100), (3, 20), (5, 8), (8, 4), (12, 2), (18, 2)]);
        let (count, length) = if self.random.one_in(40) { (DEEP, 1) } else { (count, length) };
        self.block_length = length;
        let mut blocks = self.body(count, None);
        self.setup.record_bytes = self.setup.record_bytes.next_multiple_of(16);
        for statement in &mut blocks[0].statements {
            statement.text = statement.text.replace(RECORD_BYTES, &self.setup.record_bytes.to_string());
        }
        self.program.routines.push(Routine { name: "@k".into(), header, blocks });
    }

    fn prologue(&mut self) {
        let local = self.call_text("i32", "amdgcn.workitem.id.x", &[]);
        let group = self.call_text("i32", "amdgcn.workgroup.id.x", &[]);
        let size = self.setup.workgroup_size;
        let fill = |space: u32, name: &str, generator: &mut Generator| {
            let (to, from) = (Value::named(name, Type::pointer(space)), Value::named("%row", GLOBAL));
            let length = I32.splat(OWN_BYTES.into());
            let call =
                generator.call_text("void", &format!("memcpy.p{space}.p1.i32"), &[&to, &from, &length, &I1.splat(0)]);
            format!("\n  {}", call.replace(" %", " align 8 %"))
        };
        let (fill_local, fill_private) = (fill(3, "%own.local", self), fill(5, "%own.private", self));
        let definitions = [
            ("%slot", CONTEXT[6].1, format!("alloca [{OWN_BYTES} x i8], align 16, addrspace(5)")),
            ("%local", I32, local),
            ("%group", I32, group),
            ("%first", I32, format!("mul nuw i32 %group, {size}")),
            ("%id", I32, "add nuw i32 %first, %local".into()),
            ("%column", I32, "and i32 %id, 63".into()),
            ("%row", GLOBAL, format!("getelementptr inbounds i64, {GLOBAL} %in, i32 %column")),
            ("%records", GLOBAL, format!("getelementptr inbounds i8, {GLOBAL} %out, i32 {SHARED_BYTES}")),
            ("%record", GLOBAL, format!("getelementptr inbounds [{RECORD_BYTES} x i8], {GLOBAL} %records, i32 %id")),
            ("%own.global", GLOBAL, format!("getelementptr i8, {GLOBAL} %record, i32 0")),
            (
                "%own.local",
                CONTEXT[5].1,
                format!("getelementptr [{OWN_BYTES} x i8], ptr addrspace(3) @lds, i32 %local{fill_local}"),
            ),
            ("%own.private", CONTEXT[6].1, format!("getelementptr i8, ptr addrspace(5) %slot, i32 0{fill_private}")),
        ];
        let params = self.scope.len();
        for (name, ty, expression) in definitions {
            self.vital(Value::named(name, ty), &expression);
        }
        let is_offered = |value: &Value| value.name.starts_with("%own") || ["%id", "%group"].contains(&&*value.name);
        let offered: Vec<Value> = self.scope.drain(params..).filter(is_offered).collect();
        self.used.extend(offered.iter().map(|value| value.name.clone()));
        self.scope.splice(..0, offered);
    }

    /// A statement that the reducer may drop when it is unused, but not change.
    fn vital(&mut self, value: Value, expression: &str) {
        self.statement(|generator| {
            (generator.current.text, generator.current.is_vital) = (format!("  {value} = {expression}\n"), true);
            Some(value)
        });
    }

    /// Edges lead a little or far forward. One that leads back is the first of two.
    fn graph(&mut self, count: usize) -> Vec<Vec<Block>> {
        let targets = |block: usize| {
            let mut forward = |reach: usize| (block + 1 + self.random.below(reach)).min(count - 1);
            let (near, far, third) = (forward(2), forward(count / 2 + 1), forward(4));
            let targets = match self.random.below(14) {
                _ if block + 1 == count => vec![],
                0..12 if count == DEEP && 2 * block + 4 < count => {
                    vec![count - 1 - block - self.random.below(2), block + 1]
                }
                _ if count == DEEP && !self.random.one_in(6) => vec![block + 1],
                0 if block > 2 => vec![],
                1..5 if block > 0 => vec![1 + self.random.below(block), near],
                5..8 => vec![near],
                8 => vec![near, far, third, block + 1],
                _ if far == block + 1 => vec![far],
                _ => vec![far, block + 1],
            };
            targets.into_iter().map(|target| Block(target as u32)).collect()
        };
        (0..count).map(targets).collect()
    }

    fn body(&mut self, count: usize, result: Option<Type>) -> Vec<BlockText> {
        let edges = self.graph(count);
        let cfg = Cfg::new(count, |block| edges[block.index()].iter().copied());
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let is_latch = |block: &Block| edges[block.index()].first().is_some_and(|to| to <= block);
        let latches: Vec<Block> = cfg.order().iter().copied().filter(is_latch).collect();
        // Every block counts the trips of every back edge so far, which bounds them.
        let trips = |latch: Block, at: Block| Value::named(&format!("%trips.{latch}.{at}"), I32);
        let (mut blocks, mut scopes) = (vec![BlockText::default(); count], vec![Vec::new(); count]);
        for &block in cfg.order() {
            let data = &mut blocks[block.index()];
            if let Some(parent) = dominators.parent(block) {
                self.scope.clone_from(&scopes[parent.index()]);
            }
            let inherited = if block == Block::ENTRY { 0 } else { self.scope.len() };
            for _ in 0..if cfg.preds(block).len() > 1 { 1 + self.below(4) } else { 0 } {
                let types = [I1, I32, self.any_type(), self.any_type(), self.random.pick(&self.scope).ty];
                let ty = self.choose(&types);
                let result = self.fresh(if ty == Type::pointer(0) { I32 } else { ty });
                self.scope.push(result.clone());
                data.phis.push(Phi { result, incoming: HashMap::new() });
            }
            self.is_converged = block == Block::ENTRY && result.is_none();
            self.has_defined_lanes =
                result.is_none() && (block == Block::ENTRY || latches.is_empty() && loops.is_reducible());
            if is_latch(&block) {
                self.vital(Value::named(&format!("%trip.{block}"), I32), &format!("add {:#}, 1", trips(block, block)));
            }
            (0..self.random.below(2 * self.block_length)).for_each(|_| self.random_statement());
            (data.terminator, data.targets) = self.terminator(block, &edges[block.index()], result);
            for index in inherited..self.scope.len() {
                let value = self.scope[index].clone();
                let is_due = data.targets.is_empty() || !self.random.one_in(3);
                if !self.used.contains(&value.name) && is_due || self.random.one_in(12) {
                    self.statement(|generator| {
                        generator.record(value);
                        None
                    });
                }
            }
            data.statements = std::mem::take(&mut self.statements);
            scopes[block.index()] = std::mem::take(&mut self.scope);
        }
        for &block in &cfg.order()[1..] {
            for &pred in cfg.preds(block) {
                self.scope = scopes[pred.index()].clone();
                for phi in &mut blocks[block.index()].phis {
                    phi.incoming.insert(pred, self.operand(phi.result.ty));
                }
                blocks[pred.index()].statements.append(&mut self.statements);
            }
            for &latch in &latches {
                let count = |pred| match pred {
                    Block::ENTRY => I32.splat(0),
                    _ if pred == latch => Value::named(&format!("%trip.{pred}"), I32),
                    _ => trips(latch, pred),
                };
                let incoming = cfg.preds(block).iter().map(|&pred| (pred, count(pred))).collect();
                blocks[block.index()].phis.push(Phi { result: trips(latch, block), incoming });
            }
        }
        self.current = Default::default();
        blocks
    }

    fn condition(&mut self) -> Value {
        if self.random.one_in(3) {
            return self.variable(I1);
        }
        let balanced = |generator: &mut Generator| {
            let (number, factor) = (generator.variable(I32), generator.random.bits() as i32 | 1);
            let mixed = define!(generator, I32, "mul {number:#}, {factor}");
            Some(define!(generator, I1, "icmp slt {mixed:#}, {}", generator.random.bits() as i32 / 2))
        };
        self.statement(balanced).expect("a comparison has a result")
    }

    fn terminator(&mut self, block: Block, targets: &[Block], result: Option<Type>) -> (String, Vec<Block>) {
        let text = match *targets {
            [] => result.map_or("ret void".into(), |ty| format!("ret {:#}", self.operand(ty))),
            [_] => "br #0".into(),
            [first, second] => {
                let mut condition = self.condition();
                self.used.insert(condition.name.clone());
                if first <= block {
                    let (least, most) = (self.below(4), 3 + self.below(4));
                    let [few, many, again, bounded] = [(); 4].map(|()| self.fresh(I1));
                    self.vital(few.clone(), &format!("icmp ult i32 %trip.{block}, {least}"));
                    self.vital(many.clone(), &format!("icmp ult i32 %trip.{block}, {most}"));
                    self.vital(again.clone(), &format!("or {condition:#}, {few}"));
                    let other = if self.random.one_in(3) { &many } else { &again };
                    self.vital(bounded.clone(), &format!("and {many:#}, {other}"));
                    self.used.extend([few, many, again, bounded.clone()].map(|value| value.name));
                    condition = bounded;
                }
                if self.random.one_in(2) {
                    let inverse = self.fresh(I1);
                    self.vital(inverse.clone(), &format!("xor {condition:#}, true"));
                    self.used.insert(inverse.name.clone());
                    return (format!("br {inverse:#}, #0, #1"), vec![second, first]);
                }
                format!("br {condition:#}, #0, #1")
            }
            _ => {
                let (value, first) =
                    (self.statement(|generator| Some(generator.index(8))).expect("an index"), self.below(3));
                let ty = value.ty;
                format!("switch {value:#}, #0 [{ty} {first}, #1 {ty} {}, #2 {ty} 7, #3]", first + 1 + self.below(3))
            }
        };
        (text, targets.to_vec())
    }
}

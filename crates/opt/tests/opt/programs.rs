//! Writes random kernels that are free of races and poison, and that give every pass something to do.

use std::fmt::Write;

use wavec_base::Random;

/// Each work-item owns this many bytes of every memory.
pub const REGION: usize = 256;

const INTEGERS: [&str; 6] = ["i32", "i32", "i32", "i64", "i16", "i8"];
const VECTORS: [(&str, usize); 7] = [("i32", 2), ("i32", 4), ("i16", 2), ("i16", 4), ("i16", 8), ("i8", 4), ("i8", 8)];
/// The pointers to a work-item's regions, with their types and sizes.
const MEMORIES: [(&str, &str, usize); 7] = [
    ("%global", "ptr addrspace(1)", 128),
    ("%flat", "ptr", 128),
    ("%input", "ptr addrspace(1)", 128),
    ("%lds", "ptr addrspace(3)", 128),
    ("%flat.lds", "ptr", 128),
    ("%slot", "ptr addrspace(5)", 32),
    ("%flat.array", "ptr", 32),
];

const PROLOGUE: &str = "
@shared = internal addrspace(3) global [2048 x i8] poison, align 16
@table = internal addrspace(4) constant [4 x i32] [i32 3, i32 -7, i32 65536, i32 9]
@unused = internal addrspace(1) global i32 0

define internal { i32, i64 } @helper(i32 %a, ptr addrspace(5) byval([2 x i32]) align 4 %copy) {
  %old = load i32, ptr addrspace(5) %copy
  store i32 %a, ptr addrspace(5) %copy
  %wide = load i64, ptr addrspace(5) %copy, align 4
  %first = insertvalue { i32, i64 } poison, i64 %wide, 1
  %less = icmp slt i32 %a, %old
  br i1 %less, label %yes, label %no
yes:
  %r = insertvalue { i32, i64 } %first, i32 %old, 0
  ret { i32, i64 } %r
no:
  %s = insertvalue { i32, i64 } %first, i32 5, 0
  ret { i32, i64 } %s
}

define amdgpu_kernel void @main(ptr addrspace(1) noalias align 16 %out, ptr %other, ptr addrspace(1) noalias %in, i32 %n) {
entry:
  %slot = alloca [32 x i8], align 16, addrspace(5)
  %array = alloca [8 x i32], align 16, addrspace(5)
  %flat.array = addrspacecast ptr addrspace(5) %array to ptr
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = shl nsw i32 %group, 3
  %item = add nsw i32 %first, %id
  %global = getelementptr inbounds [256 x i8], ptr addrspace(1) %out, i32 %item
  %flat = getelementptr inbounds [256 x i8], ptr %other, i32 %item
  %input = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %id
  %lds = getelementptr [256 x i8], ptr addrspace(3) @shared, i32 %id
  %flat.lds = addrspacecast ptr addrspace(3) %lds to ptr
  call void @llvm.memcpy.p3.p1.i32(ptr addrspace(3) align 16 %lds, ptr addrspace(1) align 16 %input, i32 128, i1 false)
  call void @llvm.memcpy.p5.p1.i32(ptr addrspace(5) align 16 %slot, ptr addrspace(1) align 16 %input, i32 32, i1 false)
  call void @llvm.memset.p0.i32(ptr align 16 %flat.array, i8 1, i32 32, i1 false)
  %seed = load i64, ptr addrspace(1) %input
  %entry.address = getelementptr i32, ptr addrspace(4) @table, i32 1
  %constant = load i32, ptr addrspace(4) %entry.address
";

const EPILOGUE: &str = "
  %after.slot = getelementptr i8, ptr addrspace(1) %global, i32 128
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) align 16 %after.slot, ptr addrspace(5) align 16 %slot, i32 32, i1 false)
  %after.array = getelementptr i8, ptr addrspace(1) %global, i32 160
  call void @llvm.memcpy.p1.p0.i32(ptr addrspace(1) align 16 %after.array, ptr align 16 %flat.array, i32 32, i1 false)
  %after.lds = getelementptr i8, ptr %flat, i32 128
  call void @llvm.memcpy.p0.p3.i32(ptr align 16 %after.lds, ptr addrspace(3) align 16 %lds, i32 128, i1 false)
  ret void
}
declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()
";

pub fn program(seed: u64) -> String {
    let values = [("i32", "%id"), ("i32", "%n"), ("i32", "%constant"), ("i64", "%seed")];
    let mut writer = Writer {
        random: Random::new(seed),
        text: PROLOGUE.into(),
        values: values.map(|(ty, name)| (ty.into(), name.into())).into(),
        names: 0,
        block: "entry".into(),
    };
    writer.statements(30, 0);
    for index in 0..8 {
        let digest = writer.digest(index * 8);
        let pointer = writer.define("", format!("getelementptr i64, ptr addrspace(1) %global, i32 {}", 24 + index));
        writer.line(format!("store i64 {digest}, ptr addrspace(1) {pointer}"));
    }
    writer.text + EPILOGUE
}

fn bits(ty: &str) -> usize {
    ty[1..].parse().expect("an integer type")
}

fn vector((element, lanes): (&str, usize)) -> String {
    format!("<{lanes} x {element}>")
}

struct Writer {
    random: Random,
    text: String,
    /// The types and names of the values that dominate the current point.
    values: Vec<(String, String)>,
    names: usize,
    block: String,
}

impl Writer {
    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    /// A value with an empty type is never picked.
    fn define(&mut self, ty: &str, expression: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {expression}"));
        if !ty.is_empty() {
            self.values.push((ty.into(), name.clone()));
        }
        name
    }

    fn start(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.into();
    }

    fn constant(&mut self, ty: &str) -> String {
        let power = 1u64 << self.random.below(bits(ty));
        let choices = [
            0,
            1,
            u64::MAX,
            power,
            power,
            power - 1,
            power.wrapping_neg(),
            self.random.bits() % 20,
            self.random.bits(),
        ];
        wavec_ir::sign_extend(*self.random.pick(&choices), bits(ty) as u32).to_string()
    }

    /// Mostly a recent value, so that chains grow.
    fn value(&mut self, ty: &str) -> String {
        let matching: Vec<_> = self.values.iter().rev().filter(|value| value.0 == ty).collect();
        if !matching.is_empty() && !self.random.one_in(12) {
            let reach = if self.random.one_in(3) { matching.len() } else { matching.len().min(2) };
            return matching[self.random.below(reach)].1.clone();
        }
        match ty {
            "i1" => self.compare(),
            _ if ty.starts_with('<') => self.load(ty),
            _ => self.convert(ty),
        }
    }

    fn operand(&mut self, ty: &str) -> String {
        if self.random.one_in(2) { self.constant(ty) } else { self.value(ty) }
    }

    /// Mixes the integers from the `skipped`-th latest on.
    fn digest(&mut self, skipped: usize) -> String {
        let integers = self.values.iter().rev().filter(|value| value.0.starts_with('i')).skip(skipped);
        let mut digest = "0".to_string();
        for (ty, mut name) in integers.take(8).step_by(2).cloned().collect::<Vec<_>>() {
            if ty != "i64" {
                name = self.define("", format!("zext {ty} {name} to i64"));
            }
            let scaled = self.define("", format!("mul i64 {digest}, 31"));
            digest = self.define("", format!("add i64 {scaled}, {name}"));
        }
        digest
    }

    fn statements(&mut self, count: usize, depth: usize) {
        for _ in 0..count {
            let ty = *self.random.pick(&INTEGERS);
            match self.random.below(if depth < 2 { 22 } else { 19 }) {
                0..=5 => (0..3).for_each(|_| self.arithmetic(ty)),
                6 | 7 => _ = self.convert(ty),
                8 | 9 => self.select(ty),
                10..=12 => (0..3).for_each(|_| self.plumbing()),
                13 => self.floats(),
                14 => _ = self.load(ty),
                15..=17 => self.run_of_accesses(ty),
                18 => self.call(),
                19 | 20 => self.conditional(depth),
                _ => self.counted_loop(depth),
            }
        }
    }

    fn arithmetic(&mut self, ty: &str) {
        let (a, mut b) = (self.value(ty), self.operand(ty));
        let ops =
            ["add", "sub", "mul", "and", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "srem", "sdiv", "urem"];
        let op = *self.random.pick(&ops);
        let expression = match op {
            _ if self.random.one_in(10) => {
                let name = self.random.pick(&["smin", "smax", "umin", "umax"]);
                format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b})")
            }
            _ if self.random.one_in(20) => {
                let (name, amount) = (self.random.pick(&["fshl", "fshr"]), self.operand(ty));
                format!("call {ty} @llvm.{name}.{ty}({ty} {a}, {ty} {b}, {ty} {amount})")
            }
            "shl" | "lshr" | "ashr" => {
                b = match self.random.below(4) {
                    0 => self.define("", format!("and {ty} {b}, {}", bits(ty) - 1)),
                    1 => (bits(ty) / 2).to_string(),
                    _ => self.random.below(bits(ty)).to_string(),
                };
                format!("{op} {ty} {a}, {b}")
            }
            "udiv" | "srem" | "sdiv" | "urem" => format!("{op} {ty} {a}, {}", self.random.pick(&[1, 2, 7, 16, -4])),
            _ => format!("{op} {ty} {a}, {b}"),
        };
        self.define(ty, expression);
    }

    fn convert(&mut self, ty: &str) -> String {
        let others = self.values.iter().rev().filter(|value| value.0.starts_with('i') && value.0 != ty);
        let others: Vec<_> = others.take(4).cloned().collect();
        let (from, name) = self.random.pick(&others);
        let op = if bits(from) > bits(ty) { "trunc" } else { *self.random.pick(&["zext", "sext"]) };
        self.define(ty, format!("{op} {from} {name} to {ty}"))
    }

    fn compare(&mut self) -> String {
        let (ty, predicate) = (*self.random.pick(&INTEGERS), *self.random.pick(&wavec_ir::IntPredicate::NAMES));
        let (a, b) = (self.value(ty), self.operand(ty));
        self.define("i1", format!("icmp {predicate} {ty} {a}, {b}"))
    }

    fn select(&mut self, ty: &str) {
        let mut condition = self.compare();
        if self.random.one_in(2) {
            let (other, bit) = (self.value("i1"), *self.random.pick(&["true", "false"]));
            let choices = [
                format!("xor i1 {condition}, true"),
                format!("select i1 {condition}, i1 {other}, i1 {bit}"),
                format!("select i1 {other}, i1 {bit}, i1 {condition}"),
            ];
            let expression = self.random.pick(&choices).clone();
            condition = self.define("i1", expression);
        }
        let (a, b) = (self.operand(ty), self.operand(ty));
        self.define(ty, format!("select i1 {condition}, {ty} {a}, {ty} {b}"));
    }

    fn floats(&mut self) {
        let source = self.operand("i16");
        let mut number = self.define("", format!("sitofp i16 {source} to float"));
        for _ in 0..2 {
            let op = *self.random.pick(&["fadd", "fsub", "fmul"]);
            let constant = self.random.pick(&["0.0", "-0.0", "1.0", "-1.0", "3.0", "0.25"]);
            let (a, b) = if self.random.one_in(3) { (*constant, &*number) } else { (&*number, *constant) };
            number = self.define("", format!("{op} float {a}, {b}"));
        }
        let quotient = self.define("", format!("fdiv float {number}, 8.0"));
        let bits = self.define("i32", format!("bitcast float {quotient} to i32"));
        if self.random.one_in(3) {
            self.slow_path(&quotient, &bits);
        }
    }

    /// A select by range, one of whose sides takes many instructions.
    fn slow_path(&mut self, number: &str, fast: &str) {
        let mut slow = self.value("i32");
        for round in 0..24 {
            let ty = if self.random.one_in(60) { "i32" } else { "" };
            let moved = self.define("", format!("lshr i32 {slow}, {}", round % 7 + 1));
            let mixed = self.define("", format!("xor i32 {slow}, {moved}"));
            slow = self.define(ty, format!("mul i32 {mixed}, 77"));
        }
        let is_small = self.define("", format!("fcmp olt float {number}, 3.0"));
        let (a, b) = if self.random.one_in(2) { (fast, &*slow) } else { (&*slow, fast) };
        self.define("i32", format!("select i1 {is_small}, i32 {a}, i32 {b}"));
    }

    fn plumbing(&mut self) {
        let shape @ (element, lanes) = *self.random.pick(&VECTORS);
        let (ty, lane) = (vector(shape), self.random.below(lanes));
        let (a, width) = (self.value(&ty), bits(element) * lanes);
        match self.random.below(7) {
            0 => _ = self.define(element, format!("extractelement {ty} {a}, i32 {lane}")),
            1 | 2 => {
                let piece = self.operand(element);
                self.define(&ty, format!("insertelement {ty} {a}, {element} {piece}, i32 {lane}"));
            }
            3 => {
                let shapes: Vec<_> = VECTORS.into_iter().filter(|other| other.0 == element).collect();
                let (result, b) = (*self.random.pick(&shapes), self.value(&ty));
                let mut pick = lane;
                let mask = (0..result.1).map(|_| {
                    pick = if self.random.one_in(3) { self.random.below(2 * lanes) } else { (pick + 1) % (2 * lanes) };
                    format!("i32 {pick}")
                });
                let mask = mask.collect::<Vec<_>>().join(", ");
                self.define(
                    &vector(result),
                    format!("shufflevector {ty} {a}, {ty} {b}, <{} x i32> <{mask}>", result.1),
                );
            }
            4 => {
                let (op, b) = (*self.random.pick(&["add", "xor", "mul"]), self.value(&ty));
                self.define(&ty, format!("{op} {ty} {a}, {b}"));
            }
            5 if width <= 64 => {
                let whole = self.value(&format!("i{width}"));
                self.define(&ty, format!("bitcast i{width} {whole} to {ty}"));
            }
            _ if width <= 64 => _ = self.define(&format!("i{width}"), format!("bitcast {ty} {a} to i{width}")),
            _ => {
                let whole = self.define("", format!("bitcast {ty} {a} to <2 x i64>"));
                self.define("i64", format!("extractelement <2 x i64> {whole}, i32 {}", lane % 2));
            }
        }
    }

    /// An index from 0 to `mask`, which may pass through negative numbers on its way.
    fn index(&mut self, mask: usize) -> String {
        let source = self.value("i32");
        let bounded = self.define("", format!("and i32 {source}, {mask}"));
        match self.random.below(4) {
            0 => {
                let flipped = self.random.below(mask + 1);
                self.define("", format!("xor i32 {bounded}, {flipped}"))
            }
            1 => {
                let taken = self.define("", "sub nsw i32 0, %n".into());
                let lowered = self.define("", format!("add nsw i32 {bounded}, -3"));
                let raised = self.define("", format!("add nsw i32 {lowered}, %n"));
                let restored = self.define("", format!("add nsw i32 {raised}, {taken}"));
                self.define("", format!("add nsw i32 {restored}, 3"))
            }
            _ => bounded,
        }
    }

    /// A way to address `count` consecutive values of `bytes` bytes.
    fn place(&mut self, bytes: usize, count: usize, writes: bool) -> impl FnMut(&mut Writer, usize) -> String + use<> {
        let usable = MEMORIES.into_iter().filter(|memory| !writes || memory.0 != "%input");
        let (base, ty, size) = *self.random.pick(&usable.collect::<Vec<_>>());
        let room = size / bytes;
        let is_variable =
            room >= 2 * count && base != "%slot" && (base != "%flat.array" || bytes == 4) && self.random.one_in(2);
        let index = if is_variable { self.index(room / 2 - 1) } else { "0".into() };
        let first = self.random.below(if is_variable { room / 2 } else { room } - count.min(room) + 1);
        move |writer, number| {
            let index = writer.define("", format!("add nsw i32 {index}, {}", first + number % room));
            let pointer = writer.define("", format!("getelementptr inbounds [{bytes} x i8], {ty} {base}, i32 {index}"));
            format!("{ty} {pointer}, align {bytes}")
        }
    }

    fn load(&mut self, ty: &str) -> String {
        let shape = VECTORS.into_iter().find(|&shape| vector(shape) == ty).unwrap_or((ty, 1));
        let address = self.place(bits(shape.0) * shape.1 / 8, 1, false)(self, 0);
        self.define(ty, format!("load {ty}, {address}"))
    }

    /// Neighbouring accesses in any order, with others that may alias them in between.
    fn run_of_accesses(&mut self, element: &str) {
        let shape = if self.random.one_in(4) { *self.random.pick(&VECTORS) } else { (element, 1) };
        let ty = if shape.1 > 1 { vector(shape) } else { element.into() };
        let (count, writes, turn) = (1 + self.random.below(4), self.random.one_in(2), self.random.below(4));
        let mut address = self.place(bits(shape.0) * shape.1 / 8, count, true);
        for number in 0..count + self.random.below(3) {
            let address = address(self, (number + turn) % count);
            if writes != self.random.one_in(5) {
                let value = self.value(&ty);
                self.line(format!("store {ty} {value}, {address}"));
            } else {
                self.define(&ty, format!("load {ty}, {address}"));
            }
            if self.random.one_in(6) {
                self.run_of_accesses(element);
            }
        }
    }

    fn call(&mut self) {
        let a = self.value("i32");
        let pair = self.define(
            "",
            format!("call {{ i32, i64 }} @helper(i32 {a}, ptr addrspace(5) byval([2 x i32]) align 4 %slot)"),
        );
        self.define("i32", format!("extractvalue {{ i32, i64 }} {pair}, 0"));
        self.define("i64", format!("extractvalue {{ i32, i64 }} {pair}, 1"));
    }

    fn any_type(&mut self) -> String {
        if self.random.one_in(3) {
            vector(*self.random.pick(&VECTORS))
        } else {
            self.random.pick(&INTEGERS).to_string()
        }
    }

    fn conditional(&mut self, depth: usize) {
        let (mut condition, ty) = (self.value("i1"), self.any_type());
        let (yes, no, join) = (self.name(), self.name(), self.name());
        if self.random.one_in(3) {
            let (scope, second) = (self.values.len(), self.name());
            let mut targets = [&second, *self.random.pick(&[&yes, &no])];
            targets.rotate_left(self.random.below(2));
            self.line(format!("br i1 {condition}, label %{}, label %{}", targets[0], targets[1]));
            self.start(&second);
            condition = self.compare();
            self.values.truncate(scope);
        }
        self.line(format!("br i1 {condition}, label %{yes}, label %{no}"));
        let entries = [yes, no].map(|arm| {
            let (scope, count) = (self.values.len(), self.random.below(3));
            self.start(&arm);
            self.statements(count, depth + 1);
            let value = self.value(&ty);
            self.values.truncate(scope);
            self.line(format!("br label %{join}"));
            format!("[ {value}, %{} ]", self.block)
        });
        self.start(&join);
        self.define(&ty, format!("phi {ty} {}", entries.join(", ")));
    }

    fn counted_loop(&mut self, depth: usize) {
        let (ty, tests_first) = (self.any_type(), self.random.one_in(2));
        let (initial, first) = (self.value(&ty), self.index(3));
        let limit =
            if self.random.one_in(3) { self.index(3) } else { self.random.pick(&[0, 1, 2, 3, 4, 4]).to_string() };
        let [head, body, latch, exit, next, carried] = [0; 6].map(|_| self.name());
        let before = self.block.clone();
        self.line(format!("br label %{head}"));
        self.start(&head);
        let counter = self.define("i32", format!("phi i32 [ 0, %{before} ], [ %{next}, %{latch} ]"));
        self.define(&ty, format!("phi {ty} [ {initial}, %{before} ], [ %{carried}, %{latch} ]"));
        let flags = *self.random.pick(&["", "nsw", "nuw nsw"]);
        self.line(format!("%{next} = add {flags} i32 {counter}, 1"));
        self.arithmetic("i32");
        let tested = if self.random.one_in(2) { counter.clone() } else { format!("%{next}") };
        let goes_on = self.define("", format!("icmp ult i32 {tested}, {limit}"));
        let scope = self.values.len();
        self.line(if tests_first {
            format!("br i1 {goes_on}, label %{body}, label %{exit}")
        } else {
            format!("br label %{body}")
        });
        self.start(&body);
        let (base, pointer, _) = *self.random.pick(&MEMORIES);
        let index = self.define("", format!("add nsw i32 {counter}, {first}"));
        let element = self.define("", format!("getelementptr inbounds i32, {pointer} {base}, i32 {index}"));
        self.define("i32", format!("load i32, {pointer} {element}"));
        if self.random.one_in(3) {
            let address = self.place(4, 1, true)(self, 0);
            let old = self.define("i32", format!("load i32, {address}"));
            let new = self.define("i32", format!("add i32 {old}, {counter}"));
            self.line(format!("store i32 {new}, {address}"));
        }
        let count = self.random.below(4);
        self.statements(count, depth + 1);
        let value = self.value(&ty);
        self.line(format!("br label %{latch}"));
        self.start(&latch);
        self.line(format!("%{carried} = bitcast {ty} {value} to {ty}"));
        if tests_first {
            self.line(format!("br label %{head}"));
            self.values.truncate(scope);
        } else {
            self.line(format!("br i1 {goes_on}, label %{head}, label %{exit}"));
        }
        self.start(&exit);
    }
}

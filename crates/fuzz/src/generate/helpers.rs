//! Statements that call a small function written for them: counted loops, private arrays, aggregates and recursion.
//! Inlined, these give the optimizer the shapes that it looks for; otherwise they try the calling convention.

use super::Generator;
use super::memory::GLOBAL;
use crate::types::{I1, I32, I64, Type, Value};

impl Generator {
    /// `body` has a line break for each `;`, and `@self` for the function's name. Parameters are `%a0`, `%a1` and so on.
    fn helper(&mut self, result: &str, parameters: &[String], body: &str) -> String {
        let name = self.fresh(I32).name.replace("%v", "@h");
        let parameters: Vec<String> =
            parameters.iter().enumerate().map(|(index, ty)| format!("{ty} %a{index}")).collect();
        let inlining = self.choose(&["", " alwaysinline", " alwaysinline", " noinline"]);
        let lines: Vec<&str> = body.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let body = lines.join("\n  ").replace("@self", &name);
        let text =
            format!("define internal {result} {name}({}){inlining} {{\nstart:\n  {body}\n}}", parameters.join(", "));
        self.program.symbols.insert(name.clone(), text);
        name
    }

    fn call_helper(&mut self, result: Type, arguments: &[&Value], body: &str) -> Value {
        let types: Vec<String> = arguments.iter().map(|argument| argument.ty.to_string()).collect();
        let name = self.helper(&result.to_string(), &types, body);
        let arguments: Vec<String> = arguments.iter().map(|argument| format!("{argument:#}")).collect();
        define!(self, result, "call {result} {name}({})", arguments.join(", "))
    }

    fn whole_integer_type(&mut self, most_bytes: u32) -> Type {
        let ty = self.any_type();
        let ty = ty.with_bits(ty.bits().next_power_of_two().clamp(8, 64));
        if ty.bytes() <= most_bytes && ty.lanes.is_power_of_two() {
            ty
        } else {
            ty.with_bits(ty.bits().min(8 * most_bytes)).scalar()
        }
    }

    /// Sums up to 8 elements, of the input or of the lane's own memory, which it may also write.
    pub(super) fn counted_loop(&mut self) -> Option<Value> {
        let (ty, own) = (self.whole_integer_type(4), self.find(Type::is_pointer)?);
        let source = match self.random.below(3) {
            0 => own.clone(),
            _ => Value::named(self.word_of("%in %row"), GLOBAL),
        };
        let count = if self.random.one_in(3) { I32.splat(self.below(9).into()) } else { self.index(9) };
        let (counter, first) = (count.ty, self.operand(ty));
        let (flags, shift, stride) =
            (self.choose(&["", " nsw", " nuw nsw"]), self.below(3), 1 + self.below(2) * u32::from(source != own));
        let (from, to) = (source.ty, own.ty);
        let position = match self.random.one_in(4) {
            true => format!("sub nsw {counter} 7, %i"),
            false => format!("mul{flags} {counter} %i, {stride}"),
        };
        let widened = match counter == I32 && self.random.one_in(2) {
            true => format!(
                "%wide = {} i32 %index to i64; %at = getelementptr inbounds {ty}, {from} %a0, i64 %wide",
                self.word_of("sext zext")
            ),
            false => format!("%at = getelementptr inbounds {ty}, {from} %a0, {counter} %index"),
        };
        let address = self.word_of("%at %at %cursor %a0");
        let store = match self.random.below(4) {
            0 => format!("%slot = getelementptr {ty}, {to} %a1, {counter} %i; store {ty} %sum, {to} %slot, align 1"),
            1 => format!("store {ty} %sum, {to} %a1, align 4"),
            _ => String::new(),
        };
        let step = format!(
            "%position = {position}; %index = add{flags} {counter} %position, {shift}; {widened}
            %item = load {ty}, {from} {address}, align {}; %scaled = {} {ty} %total, {}; %sum = add {ty} %scaled, %item; {store}
            %next = add{flags} {counter} %i, 1; %onward = getelementptr inbounds {ty}, {from} %cursor, i32 1",
            ty.bytes(),
            self.word_of("mul xor add"),
            self.constant(ty),
        );
        let phis = |latch: &str| {
            format!(
                "%i = phi {counter} [0, %start], [%next, {latch}]; %total = phi {ty} [%a3, %start], [%sum, {latch}]
                %cursor = phi {from} [%a0, %start], [%onward, {latch}]"
            )
        };
        let test = self.word_of("slt ult ne");
        let body = match self.random.one_in(2) {
            true => format!(
                "br label %head; head:; {}; %more = icmp {test} {counter} %i, %a2; br i1 %more, label %body, label %end
                body:; {step}; br label %head; end:; ret {ty} %total",
                phis("%body")
            ),
            false => format!(
                "%any = icmp sgt {counter} %a2, 0; br i1 %any, label %body, label %end
                body:; {}; {step}; %more = icmp {test} {counter} %next, %a2; br i1 %more, label %body, label %end
                end:; %result = phi {ty} [%a3, %start], [%sum, %body]; ret {ty} %result",
                phis("%body")
            ),
        };
        self.current.has_effect = true;
        Some(self.call_helper(ty, &[&source, &own, &count, &first], &body))
    }

    pub(super) fn private_array(&mut self) -> Option<Value> {
        let value = self.any(|ty| !ty.is_pointer() && ty == ty.stored() && ty.bytes() <= 16)?;
        let (ty, length) = (value.ty, self.choose(&[2, 3, 4, 8, 9, 16, 40]));
        let (other, written, read) = (self.operand(ty), self.index(length), self.index(length));
        let mut body = format!("%array = alloca [{length} x {ty}], addrspace(5)\n");
        let element = |name: &str, index: &str| {
            format!("{name} = getelementptr inbounds [{length} x {ty}], ptr addrspace(5) %array, i32 0, {index}")
        };
        for index in 0..length {
            let initial = if self.random.one_in(3) { "%a1".into() } else { self.constant(ty).name };
            body += &format!(
                "{}; store {ty} {initial}, ptr addrspace(5) %p{index}\n",
                element(&format!("%p{index}"), &format!("i32 {index}"))
            );
        }
        body += &format!(
            "br i1 %a4, label %write, label %read; write:; {}; store {ty} %a0, ptr addrspace(5) %to; br label %read
            read:; {}; %result = load {ty}, ptr addrspace(5) {}; ret {ty} %result",
            element("%to", &format!("{} %a2", written.ty)),
            element("%from", &format!("{} %a3", read.ty)),
            self.word_of("%from %from %p1"),
        );
        let condition = self.operand(I1);
        Some(self.call_helper(ty, &[&value, &other, &written, &read, &condition], &body))
    }

    /// Passes and returns a record, through a pointer to one of two functions.
    pub(super) fn aggregate_call(&mut self) -> Option<Value> {
        let [a, b] = [self.any(|_| true)?, self.any(|_| true)?];
        let (c, condition) = (self.operand(a.ty), self.operand(I1));
        let record = format!("{{{}, [2 x {}]}}", b.ty, a.ty);
        let [first, second] = [0, 1].map(|index| {
            let body = format!("%x = extractvalue {record} %a0, 1, {index}; %y = insertvalue {record} %a0, {} %x, 1, 0; ret {record} %y", a.ty);
            self.helper(&record, std::slice::from_ref(&record), &body)
        });
        let mut whole = Value::named("poison", I32);
        for (field, place) in [(&b, "0"), (&a, "1, 0"), (&c, "1, 1")] {
            whole = define!(self, I32, "insertvalue {record} {whole}, {field:#}, {place}");
        }
        let callee = define!(self, Type::pointer(0), "select {condition:#}, ptr {first}, ptr {second}");
        let returned = define!(self, I32, "call {record} {callee}({record} {whole})");
        let (ty, place) = self.choose(&[(a.ty, "1, 0"), (a.ty, "1, 0"), (b.ty, "0")]);
        Some(define!(self, ty, "extractvalue {record} {returned}, {place}"))
    }

    pub(super) fn recursion(&mut self) -> Option<Value> {
        let (ty, depth) = (self.choose(&[I32, I64, I32.with_lanes(4)]), self.index(4));
        let (value, counter) = (self.operand(ty), depth.ty);
        let body = format!(
            "%done = icmp eq {counter} %a1, 0; br i1 %done, label %end, label %deeper
            deeper:; %less = sub {counter} %a1, 1; %tripled = mul {ty} %a0, {}; %inner = call {ty} @self({ty} %tripled, {counter} %less)
            %mixed = sub {ty} %a0, %inner; ret {ty} %mixed; end:; ret {ty} %a0",
            ty.splat(3)
        );
        Some(self.call_helper(ty, &[&value, &depth], &body))
    }

    pub(super) fn constant_table(&mut self) -> Option<Value> {
        let (ty, length, space) = (self.any_type().stored(), 1 + self.below(9), self.choose(&[1, 4, 4]));
        let name = self.fresh(I32).name.replace("%v", "@t");
        let items: Vec<String> = (0..length).map(|_| format!("{:#}", self.constant(ty))).collect();
        let definition =
            format!("{name} = internal addrspace({space}) constant [{length} x {ty}] [{}]", items.join(", "));
        self.program.symbols.insert(name.clone(), definition);
        let index = if self.random.one_in(3) { I32.splat(self.below(length).into()) } else { self.index(length) };
        let address = define!(
            self,
            Type::pointer(space),
            "getelementptr inbounds {ty}, ptr addrspace({space}) {name}, {index:#}"
        );
        Some(define!(self, ty, "load {ty}, {address:#}"))
    }
}

//! Integer expressions, with GNU as's operators and precedence.
//!
//! Constants are folded as they are read. Anything else becomes a tree, to be evaluated when its symbols are known.

use crate::cursor::{Cursor, Number, error_at, lower_case};
use crate::symbols::{Definition, SymbolId, Symbols};
use wavec_base::Result;
use wavec_elf::RelocKind;

/// How deep an expression may be, the symbols that it is defined through included.
const MAX_DEPTH: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(i64),
    Node(usize),
}

#[derive(Clone, Copy, Debug)]
pub enum Node {
    Symbol(SymbolId, Option<RelocKind>),
    Binary(Operator, Expr, Expr),
    /// A node that has been evaluated.
    Known(Value),
}

/// `plus - minus + constant`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub constant: i64,
    pub plus: Option<SymbolId>,
    pub minus: Option<SymbolId>,
    /// What followed `plus`, as in `@rel32@lo`.
    pub kind: Option<RelocKind>,
}

impl Value {
    fn of(constant: i64) -> Value {
        Value { constant, ..Value::default() }
    }

    pub fn absolute(self) -> Option<i64> {
        (self.plus.is_none() && self.minus.is_none()).then_some(self.constant)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    LogicalOr,
    LogicalAnd,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
    Add,
    Sub,
    Or,
    OrNot,
    Xor,
    And,
    Mul,
    Div,
    Rem,
    ShiftLeft,
    ShiftRight,
    Max,
    AlignTo,
    /// Of whether VCC and the flat scratch base are used.
    ExtraSgprs,
    /// Of the AGPRs and the VGPRs.
    TotalVgprs,
}

/// The operator that comes next, with its precedence and its length.
#[inline]
fn next_operator(cursor: &mut Cursor) -> Option<(Operator, u8, usize)> {
    use Operator::*;
    Some(match (cursor.peek(), cursor.byte(1)) {
        (b'|', b'|') => (LogicalOr, 1, 2),
        (b'&', b'&') => (LogicalAnd, 2, 2),
        (b'=', b'=') => (Equal, 3, 2),
        (b'!', b'=') | (b'<', b'>') => (NotEqual, 3, 2),
        (b'<', b'=') => (LessEqual, 3, 2),
        (b'>', b'=') => (GreaterEqual, 3, 2),
        (b'<', b'<') => (ShiftLeft, 6, 2),
        (b'>', b'>') => (ShiftRight, 6, 2),
        (b'<', _) => (Less, 3, 1),
        (b'>', _) => (Greater, 3, 1),
        (b'+', _) => (Add, 4, 1),
        (b'-', _) => (Sub, 4, 1),
        (b'|', _) => (Or, 5, 1),
        (b'!', _) => (OrNot, 5, 1),
        (b'^', _) => (Xor, 5, 1),
        (b'&', _) => (And, 5, 1),
        (b'*', _) => (Mul, 6, 1),
        (b'/', _) => (Div, 6, 1),
        (b'%', _) => (Rem, 6, 1),
        _ => return None,
    })
}

fn too_deep() -> String {
    format!("the expression is defined through itself, or is more than {MAX_DEPTH} levels deep")
}

impl Symbols {
    #[inline]
    pub fn expression(&mut self, cursor: &mut Cursor) -> Result<Expr> {
        self.operators_from(cursor, 0, 0)
    }

    /// An expression whose value is known by now.
    #[inline]
    pub fn absolute(&mut self, cursor: &mut Cursor) -> Result<i64> {
        let start = cursor.here();
        match self.expression(cursor)? {
            Expr::Const(value) => Ok(value),
            expr => self.evaluate_absolute(expr).map_err(|message| error_at(start, message)),
        }
    }

    /// A known value from `low` to `high`.
    #[inline]
    pub fn bounded(&mut self, cursor: &mut Cursor, low: i64, high: i64, what: &str) -> Result<i64> {
        let start = cursor.here();
        let value = self.absolute(cursor)?;
        if !(low..=high).contains(&value) {
            return Err(error_at(start, format!("{what} is {value}, but must be from {low} to {high}")));
        }
        Ok(value)
    }

    fn operators_from(&mut self, cursor: &mut Cursor, lowest: u8, depth: usize) -> Result<Expr> {
        let mut left = self.primary(cursor, depth)?;
        while let Some((operator, precedence, length)) = next_operator(cursor).filter(|next| next.1 >= lowest) {
            let position = cursor.position;
            cursor.position += length;
            let right = self.operators_from(cursor, precedence + 1, depth + 1)?;
            left = self.binary(operator, left, right).map_err(|message| error_at(position, message))?;
        }
        Ok(left)
    }

    /// A number, a symbol, or something in parentheses, with any unary operators.
    pub fn primary(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Expr> {
        let start = cursor.here();
        if cursor.at_number() {
            return match cursor.number()? {
                Number::Int(value) => Ok(Expr::Const(value)),
                Number::Float(_) => Err(error_at(start, "a floating-point number cannot be part of an expression")),
                Number::Label(number, ahead) => match self.numbered(number, ahead) {
                    Some(id) => Ok(self.node(Node::Symbol(id, None))),
                    None => Err(error_at(start, format!("no label `{number}:` comes before this"))),
                },
            };
        }
        if depth > MAX_DEPTH {
            return Err(error_at(start, too_deep()));
        }
        match cursor.byte(0) {
            b'(' => {
                cursor.position += 1;
                let inner = self.operators_from(cursor, 0, depth + 1)?;
                cursor.expect(b')').map(|()| inner)
            }
            sign @ (b'+' | b'-' | b'~' | b'!') => {
                cursor.position += 1;
                let operand = self.primary(cursor, depth + 1)?;
                let result = match sign {
                    b'+' => Ok(operand),
                    b'-' => self.binary(Operator::Sub, Expr::Const(0), operand),
                    b'~' => self.binary(Operator::Xor, Expr::Const(-1), operand),
                    _ => self
                        .binary(Operator::Equal, Expr::Const(0), operand)
                        .and_then(|all_ones| self.binary(Operator::And, Expr::Const(1), all_ones)),
                };
                result.map_err(|message| error_at(start, message))
            }
            b'\'' => {
                let mut ahead = Cursor { position: start + 1, ..*cursor };
                let value = ahead.character().filter(|_| ahead.byte(0) == b'\'');
                let value = value.ok_or_else(|| error_at(start, "bad character constant"))?;
                cursor.position = ahead.position + 1;
                Ok(Expr::Const(value.into()))
            }
            _ => self.named(cursor, depth),
        }
    }

    fn named(&mut self, cursor: &mut Cursor, depth: usize) -> Result<Expr> {
        let start = cursor.here();
        let name = match cursor.word() {
            Some(".") => {
                let id = self.label_here();
                return Ok(self.node(Node::Symbol(id, None)));
            }
            Some(word) => word.into(),
            None if cursor.peek() == b'"' => cursor.name()?,
            None => return Err(cursor.expected("an expression")),
        };
        if cursor.eat(b'(') {
            return self.call(cursor, &name, start, depth);
        }
        let (id, kind) = (self.id(&name), relocation_suffix(cursor)?);
        Ok(match (self.entries[id].definition, kind) {
            (Definition::Variable(value), None) => value,
            _ => self.node(Node::Symbol(id, kind)),
        })
    }

    /// The functions in which compilers write a kernel's resources.
    fn call(&mut self, cursor: &mut Cursor, name: &str, start: usize, depth: usize) -> Result<Expr> {
        let mut arguments = vec![self.operators_from(cursor, 0, depth + 1)?];
        while cursor.eat(b',') {
            arguments.push(self.operators_from(cursor, 0, depth + 1)?);
        }
        cursor.expect(b')')?;
        let (operator, used) = match (&*lower_case(name), arguments.len()) {
            ("max", count) => (Operator::Max, count),
            ("or", count) => (Operator::Or, count),
            ("alignto", 2) => (Operator::AlignTo, 2),
            ("totalnumvgprs", 2) => (Operator::TotalVgprs, 2),
            // The third says whether xnack is on, which the target knows.
            ("extrasgprs", 3) => (Operator::ExtraSgprs, 2),
            (_, count) => return Err(error_at(start, format!("there is no function `{name}` of {count} arguments"))),
        };
        self.combine(operator, &arguments[..used]).map_err(|message| error_at(start, message))
    }

    /// As a balanced tree, so that a long list is not a deep one.
    fn combine(&mut self, operator: Operator, arguments: &[Expr]) -> Result<Expr, String> {
        if let &[only] = arguments {
            return Ok(only);
        }
        let (left, right) = arguments.split_at(arguments.len() / 2);
        let (left, right) = (self.combine(operator, left)?, self.combine(operator, right)?);
        self.binary(operator, left, right)
    }

    pub fn node(&mut self, node: Node) -> Expr {
        self.nodes.push(node);
        Expr::Node(self.nodes.len() - 1)
    }

    fn binary(&mut self, operator: Operator, left: Expr, right: Expr) -> Result<Expr, String> {
        match (left, right) {
            (Expr::Const(left), Expr::Const(right)) => self.apply(operator, left, right).map(Expr::Const),
            _ => Ok(self.node(Node::Binary(operator, left, right))),
        }
    }

    fn apply(&self, operator: Operator, left: i64, right: i64) -> Result<i64, String> {
        use Operator::*;
        let truth = |holds: bool| -i64::from(holds);
        let count = |value: i64| u32::from(value.clamp(0, u16::MAX.into()) as u16);
        Ok(match operator {
            Div | Rem | AlignTo if right == 0 => return Err("division by zero".into()),
            ShiftLeft | ShiftRight if !(0..64).contains(&right) => return Err(format!("cannot shift by {right} bits")),
            LogicalOr => i64::from(left != 0 || right != 0),
            LogicalAnd => i64::from(left != 0 && right != 0),
            Equal => truth(left == right),
            NotEqual => truth(left != right),
            Less => truth(left < right),
            LessEqual => truth(left <= right),
            Greater => truth(left > right),
            GreaterEqual => truth(left >= right),
            Add => left.wrapping_add(right),
            Sub => left.wrapping_sub(right),
            Or => left | right,
            OrNot => left | !right,
            Xor => left ^ right,
            And => left & right,
            Mul => left.wrapping_mul(right),
            Div => left.wrapping_div(right),
            Rem => left.wrapping_rem(right),
            ShiftLeft => left << right,
            ShiftRight => (left as u64 >> right) as i64,
            Max => left.max(right),
            AlignTo => (left as u64).div_ceil(right as u64).wrapping_mul(right as u64) as i64,
            ExtraSgprs => self.target.extra_sgprs(left != 0, right != 0).into(),
            TotalVgprs => self.target.total_vgprs(count(right), count(left)).into(),
        })
    }

    pub fn evaluate_absolute(&mut self, expr: Expr) -> Result<i64, String> {
        let value = self.evaluate(expr)?;
        match value.plus.or(value.minus).map(|id| &self.entries[id]) {
            None => Ok(value.constant),
            Some(entry) if matches!(entry.definition, Definition::None) => {
                Err(format!("`{}` is not defined", entry.name))
            }
            Some(_) => Err("expected a number, found an address".into()),
        }
    }

    /// Until the text [is complete](Symbols::is_complete), an undefined symbol is an error.
    pub fn evaluate(&mut self, expr: Expr) -> Result<Value, String> {
        self.evaluate_within(expr, MAX_DEPTH)
    }

    fn evaluate_within(&mut self, expr: Expr, depth: usize) -> Result<Value, String> {
        let index = match expr {
            Expr::Const(constant) => return Ok(Value::of(constant)),
            Expr::Node(index) => index,
        };
        let depth = depth.checked_sub(1).ok_or_else(too_deep)?;
        let value = match self.nodes[index] {
            Node::Known(value) => value,
            Node::Symbol(id, kind) => match (self.entries[id].definition, kind) {
                (Definition::None, _) if !self.is_complete => {
                    return Err(format!("`{}` must be defined before this line", self.entries[id].name));
                }
                (Definition::Variable(value), None) => self.evaluate_within(value, depth)?,
                _ => Value { plus: Some(id), kind, ..Value::default() },
            },
            Node::Binary(operator, left, right) => {
                let (left, right) = (self.evaluate_within(left, depth)?, self.evaluate_within(right, depth)?);
                match (left.absolute(), right.absolute()) {
                    (Some(left), Some(right)) => Value::of(self.apply(operator, left, right)?),
                    _ => self.apply_to_addresses(operator, left, right).ok_or_else(|| self.explain(left, right))?,
                }
            }
        };
        self.nodes[index] = Node::Known(value);
        Ok(value)
    }

    fn apply_to_addresses(&self, operator: Operator, left: Value, right: Value) -> Option<Value> {
        let right = match operator {
            Operator::Add => right,
            Operator::Sub if right.kind.is_none() => {
                Value { constant: right.constant.wrapping_neg(), plus: right.minus, minus: right.plus, kind: None }
            }
            _ => return None,
        };
        let either = |a: Option<SymbolId>, b: Option<SymbolId>| (a.is_none() || b.is_none()).then_some(a.or(b));
        let (plus, minus) = (either(left.plus, right.plus)?, either(left.minus, right.minus)?);
        let sum =
            Value { constant: left.constant.wrapping_add(right.constant), plus, minus, kind: left.kind.or(right.kind) };
        match [plus, minus].map(|id| id.map(|id| self.entries[id].definition)) {
            [Some(Definition::Label(a)), Some(Definition::Label(b))]
                if a.section == b.section && sum.kind.is_none() =>
            {
                Some(Value::of(sum.constant.wrapping_add(a.offset.wrapping_sub(b.offset) as i64)))
            }
            _ => Some(sum),
        }
    }

    #[cold]
    fn explain(&self, left: Value, right: Value) -> String {
        let mut entries =
            [left.plus, left.minus, right.plus, right.minus].into_iter().flatten().map(|id| &self.entries[id]);
        match entries.find(|entry| matches!(entry.definition, Definition::None)) {
            Some(entry) => format!("`{}` is not defined", entry.name),
            None => "an address can only be moved by a number, or have another address taken from it".into(),
        }
    }
}

fn relocation_suffix(cursor: &mut Cursor) -> Result<Option<RelocKind>> {
    let start = cursor.here();
    while cursor.byte(0) == b'@' {
        cursor.position += 1;
        cursor.run();
    }
    match &*lower_case(&cursor.text[start..cursor.position]) {
        "" => Ok(None),
        "@abs64" => Ok(Some(RelocKind::Abs64)),
        suffix => match RelocKind::ALL.into_iter().find(|kind| kind.suffix() == suffix) {
            None => Err(error_at(start, format!("unknown relocation `{suffix}`"))),
            kind => Ok(kind),
        },
    }
}

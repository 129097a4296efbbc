//! Trees of bitwise operations on up to three values, matched by their truth table and not by their shape.
//!
//! ```text
//! ((a ^ b) & m) ^ b,  (a & m) | (b & ~m)      =>      v_bfi_b32 m, a, b
//! ```

use smallvec::SmallVec;
use wavec_ir::{Op, Value, low_mask};
use wavec_isa::Op::{self as Hw, *};
use wavec_mach::Operand;

use crate::Selector;
use crate::emit::{Alu, ZERO, imm};
use crate::words::Binary;

/// The truth tables of the three leaves, in `v_bitop3_b32`'s order.
const LEAF_TABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];
const MAX_NODES: usize = 6;
const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Xor3,
    Or3,
    AndOr,
    Choose,
    AndNot,
    OrNot,
    Xnor,
    /// A choice by an exclusive or: the only one that takes two instructions.
    Majority,
}

impl Gate {
    const ALL: [Gate; 8] =
        [Gate::Xor3, Gate::Or3, Gate::AndOr, Gate::Choose, Gate::AndNot, Gate::OrNot, Gate::Xnor, Gate::Majority];

    fn table(self, [a, b, c]: [u8; 3]) -> u8 {
        match self {
            Gate::Xor3 => a ^ b ^ c,
            Gate::Or3 => a | b | c,
            Gate::AndOr => a & b | c,
            Gate::Choose => a & b | !a & c,
            Gate::AndNot => !a & b,
            Gate::OrNot => !a | b,
            Gate::Xnor => !(a ^ b),
            Gate::Majority => a & b | c & (a | b),
        }
    }

    fn op(self) -> Hw {
        match self {
            Gate::Xor3 => V_XOR3_B32,
            Gate::Or3 => V_OR3_B32,
            Gate::AndOr => V_AND_OR_B32,
            Gate::Xnor => V_XNOR_B32,
            Gate::Choose | Gate::AndNot | Gate::OrNot | Gate::Majority => V_BFI_B32,
        }
    }
}

/// The instructions of a tree, root first, and the values that they read.
#[derive(Clone, Default)]
struct Tree {
    nodes: SmallVec<[Value; MAX_NODES]>,
    leaves: SmallVec<[Value; 8]>,
}

impl Selector<'_> {
    /// The words of a vector `and`, `or` or `xor` of 32 or 64 bits, if absorbing its operands saves instructions.
    pub(crate) fn logic_tree(&mut self, root: Value) -> Option<[Operand; 2]> {
        let mut tree = Tree::default();
        let mut candidates = SmallVec::<[Tree; MAX_NODES]>::new();
        let mut next = Some(root);
        while let Some(node) = next.filter(|_| tree.nodes.len() < MAX_NODES && tree.leaves.len() < 5) {
            tree.leaves.retain(|leaf| *leaf != node);
            tree.nodes.push(node);
            for arg in self.ir.args(node) {
                if self.leaf_table(&tree.leaves, arg).is_none() {
                    tree.leaves.push(arg);
                }
            }
            if tree.nodes.len() > 1 && tree.leaves.len() <= 3 {
                candidates.push(tree.clone());
            }
            next = tree.leaves.iter().copied().find(|&leaf| self.is_absorbable_logic(leaf));
        }
        candidates.iter().rev().find_map(|tree| self.emit_tree(tree))
    }

    /// A negation is worth absorbing even if it is shared: it costs nothing, and may be left with no other user.
    fn is_absorbable_logic(&self, value: Value) -> bool {
        let op = self.ir[value].op;
        let negates = || self.made_by(Op::Xor, value).is_some_and(|[_, ones]| self.leaf_table(&[], ones).is_some());
        matches!(op, Op::And | Op::Or | Op::Xor) && (self.absorb::<2>(op, value).is_some() || negates())
    }

    /// The table of a leaf, of a constant leaf's complement, or of all ones.
    fn leaf_table(&self, leaves: &[Value], value: Value) -> Option<u8> {
        let complement = self.ir.as_constant(value).map(|bits| !bits & low_mask(self.ty(value).bits()));
        let table = |index: usize| LEAF_TABLES.get(index).copied().unwrap_or(0);
        let same = leaves.iter().position(|&leaf| leaf == value).map(table);
        same.or_else(|| match complement? {
            0 => Some(0xff),
            bits => leaves.iter().position(|&leaf| self.ir.as_constant(leaf) == Some(bits)).map(|index| !table(index)),
        })
    }

    fn table_of(&self, tree: &Tree, value: Value) -> u8 {
        self.leaf_table(&tree.leaves, value).unwrap_or_else(|| {
            let [a, b] = self.ir.operands(value).map(|arg| self.table_of(tree, arg));
            match self.ir[value].op {
                Op::And => a & b,
                Op::Or => a | b,
                _ => a ^ b,
            }
        })
    }

    fn emit_tree(&mut self, tree: &Tree) -> Option<[Operand; 2]> {
        let (root, last) = (tree.nodes[0], *tree.leaves.last()?);
        let table = self.table_of(tree, root);
        let fits = |gate: &Gate| self.target.supports(gate.op()) && (*gate != Gate::Majority || tree.nodes.len() > 2);
        let matching = |gate: Gate| {
            ORDERS
                .into_iter()
                .find(|order| gate.table(order.map(|leaf| LEAF_TABLES[leaf])) == table)
                .map(|order| (gate, order))
        };
        let general = self.target.supports(V_BITOP3_B32);
        let found =
            Gate::ALL.into_iter().filter(fits).find_map(matching).filter(|it| !general || it.0 != Gate::Majority);
        if found.is_none() && !general {
            return None;
        }
        let mut words = [ZERO; 2];
        for (index, word) in words.iter_mut().enumerate().take(self.ty(root).dwords() as usize) {
            let leaves =
                [0, 1, 2].map(|leaf| self.word_at(tree.leaves.get(leaf).copied().unwrap_or(last), index as u32));
            // Halves of constants and of extended values often make an operation vanish, which beats any fusing.
            if leaves.iter().any(|&leaf| leaf == ZERO || leaf == imm(u32::MAX)) {
                return None;
            }
            *word = match found {
                Some((gate, order)) => self.emit_gate(gate, order.map(|leaf| leaves[leaf]))?,
                None => {
                    let mut alu = Alu::new(V_BITOP3_B32, &leaves);
                    alu.mods.family = table.into();
                    self.fits_constant_bus(V_BITOP3_B32, leaves).then(|| self.emit(alu)[0])?
                }
            };
        }
        Some(words)
    }

    fn emit_gate(&mut self, gate: Gate, [a, b, c]: [Operand; 3]) -> Option<Operand> {
        let sources = match gate {
            Gate::Xnor => return Some(self.op(V_XNOR_B32, &[a, b])),
            Gate::AndNot => [a, ZERO, b],
            Gate::OrNot => [a, b, imm(u32::MAX)],
            Gate::Majority => [self.binary(Binary::Xor, a, b), c, a],
            _ => [a, b, c],
        };
        self.fused(gate.op(), sources)
    }
}

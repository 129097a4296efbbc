//! Vector elements at indices that are known only at run time.

use wavec_ir::Value;
use wavec_isa::Op::V_CNDMASK_B32;

use crate::Selector;
use crate::emit::imm;
use crate::values::Words;

impl Selector<'_> {
    /// Halves the candidates with each bit of the index: one select for each element.
    pub(crate) fn extract_element(&mut self, value: Value) {
        let [vector, index] = self.ir.operands(value);
        let (mut words, index) = (self.element_words(vector), self.word(index));
        for bit in 0..words.len().next_power_of_two().ilog2() {
            let odd = self.bit_is_set(index, bit);
            let choose = |pair: &[_]| match *pair {
                [a, b] if a != b => self.op(V_CNDMASK_B32, &[a, b, odd]),
                _ => pair[0],
            };
            words = words.chunks(2).map(choose).collect();
        }
        self.define(value, words[0]);
    }

    pub(crate) fn insert_element(&mut self, value: Value) {
        let [vector, element, index] = self.ir.operands(value);
        let (mut words, element, index) = (self.element_words(vector), self.word(element), self.word(index));
        for (lane, word) in words.iter_mut().enumerate() {
            let here = self.words_equal(true, index, imm(lane as u32));
            *word = self.op(V_CNDMASK_B32, &[*word, element, here]);
        }
        self.define_words(value, &words);
    }

    fn element_words(&mut self, vector: Value) -> Words {
        if self.ty(vector).element_bits() != 32 {
            self.not_legal(vector);
        }
        self.words_of(vector)
    }
}

//! Vector elements at indices that are known only at run time.

use wavec_ir::Value;
use wavec_isa::Op::{V_CMP_EQ_U32, V_CNDMASK_B32};

use crate::Selector;
use crate::emit::imm;
use crate::values::Words;

impl Selector<'_> {
    /// Halves the candidates with each bit of the index: one select for each dword.
    pub(crate) fn extract_element(&mut self, value: Value) {
        let [vector, index] = self.ir.operands(value);
        let ((mut words, width), index) = (self.element_words(vector), self.word(index));
        for bit in 0..(words.len() / width).next_power_of_two().ilog2() {
            let odd = self.bit_is_set(index, bit);
            let mut chosen = Words::new();
            for pair in words.chunks(2 * width) {
                for (at, &even) in pair[..width].iter().enumerate() {
                    let other = pair.get(width + at).filter(|&&other| other != even);
                    chosen.push(other.map_or(even, |&other| self.op(V_CNDMASK_B32, &[even, other, odd])));
                }
            }
            words = chosen;
        }
        self.define_words(value, &words);
    }

    pub(crate) fn insert_element(&mut self, value: Value) {
        let [vector, element, index] = self.ir.operands(value);
        let ((mut words, width), element, index) =
            (self.element_words(vector), self.words_of(element), self.word(index));
        for (lane, words) in words.chunks_mut(width).enumerate() {
            // Even for a uniform index, where a scalar comparison would need a second instruction to make the mask.
            let here = self.op(V_CMP_EQ_U32, &[imm(lane as u32), index]);
            for (word, &new) in words.iter_mut().zip(&element) {
                *word = self.op(V_CNDMASK_B32, &[*word, new, here]);
            }
        }
        self.define_words(value, &words);
    }

    /// Also gives how many each element has.
    fn element_words(&mut self, vector: Value) -> (Words, usize) {
        let bits = self.ty(vector).element_bits();
        if !matches!(bits, 32 | 64) {
            self.not_legal(vector);
        }
        (self.words_of(vector), bits as usize / 32)
    }
}

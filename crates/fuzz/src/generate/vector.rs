//! Statements that build vectors and take them apart.

use super::Generator;
use crate::types::{I32, Value};

impl Generator {
    pub(super) fn vector_operation(&mut self) -> Option<Value> {
        let vector = self.any(|ty| ty.lanes > 1)?;
        let (ty, element) = (vector.ty, vector.ty.scalar());
        Some(match self.random.below(10) {
            0..3 => define!(self, element, "extractelement {vector:#}, {:#}", self.lane_index(ty.lanes)),
            3 | 4 => {
                let (value, index) = (self.operand(element), self.lane_index(ty.lanes));
                define!(self, ty, "insertelement {vector:#}, {value:#}, {index:#}")
            }
            5 => (0..ty.lanes).fold(Value::named("poison", ty), |partial, lane| {
                let value = self.operand(element);
                define!(self, ty, "insertelement {partial:#}, {value:#}, i32 {lane}")
            }),
            6 => {
                let value = self.variable(element);
                let first = define!(self, ty, "insertelement {ty} poison, {value:#}, i32 0");
                define!(self, ty, "shufflevector {first:#}, {ty} poison, {} zeroinitializer", ty.with_bits(32))
            }
            7 if ty.is_int() => {
                let name = self.word_of("add mul and or xor smin smax umin umax");
                self.intrinsic(element, &format!("vector.reduce.{name}.{}", ty.mangled()), &[&vector])
            }
            _ => {
                let (other, lanes) = (self.operand(ty), self.any_type().lanes);
                let lanes =
                    if lanes > 1 && element.with_lanes(lanes).stored().bytes() <= 64 { lanes } else { ty.lanes };
                let mask = I32.with_lanes(lanes).constant(|| self.below(2 * ty.lanes).into());
                define!(self, ty.with_lanes(lanes), "shufflevector {vector:#}, {other:#}, {mask:#}")
            }
        })
    }

    fn lane_index(&mut self, lanes: u32) -> Value {
        if self.random.one_in(4) { self.index(lanes) } else { I32.splat(self.below(lanes).into()) }
    }
}

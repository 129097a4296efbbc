//! The float environment: intrinsics that read or set it, and the constrained operations that depend on it.

use wavec_ir::{Intrinsic, Op, Type, Value};

use super::Body;
use super::intrinsics::exactly;
use crate::Result;

const fn register_field(id: u64, offset: u64, bits: u64) -> u64 {
    id | offset << 6 | (bits - 1) << 11
}

const MODE: u64 = register_field(1, 0, 23);
const ROUNDING: u64 = register_field(1, 0, 4);
const EXCEPTIONS: u64 = register_field(3, 0, 5);
/// Rounding, denormals, clamp, IEEE mode and the enabled traps.
const FLOAT_MODE_BITS: u64 = 0x7_f3ff;

/// What `llvm.get.rounding` gives for each value of the mode's two rounding fields, in four bits each. The hardware
/// counts nearest, up, down, zero; C counts zero, nearest, up, down. Unequal fields get the numbers from 8 on
/// (`AMDGPUUsage`, "llvm.get.rounding"), stored here less 4.
const ROUNDING_NUMBERS: u64 = {
    let (mut table, mut fields) = (0, 0);
    while fields < 16 {
        let (single, double) = (fields & 3, fields >> 2);
        let number =
            if single == double { (single + 1) % 4 } else { 4 + 3 * single + double - (double > single) as u64 };
        table |= number << (4 * fields);
        fields += 1;
    }
    table
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StateAccess {
    GetEnvironment,
    SetEnvironment,
    GetMode,
    GetRounding,
}

/// What a function has done so far. The optimizer knows only the default rounding, so it may not do both.
#[derive(Clone, Copy, Default)]
pub struct FloatState {
    pub is_written: bool,
    pub is_obeyed: bool,
}

impl FloatState {
    pub fn check(self) -> Result<()> {
        if self.is_written && self.is_obeyed {
            refuse!("operations with a dynamic rounding mode are not supported in a function that sets the mode");
        }
        Ok(())
    }
}

/// `name` lacks its `llvm.experimental.constrained.`.
pub fn constrained_operation(name: &str) -> Option<Op> {
    Some(match name {
        "fadd" => Op::FAdd,
        "fsub" => Op::FSub,
        "fmul" => Op::FMul,
        "fdiv" => Op::FDiv,
        "frem" => Op::FRem,
        "fpext" => Op::FpExt,
        "fptrunc" => Op::FpTrunc,
        "sitofp" => Op::SiToFp,
        "uitofp" => Op::UiToFp,
        "fptosi" => Op::FpToSi,
        "fptoui" => Op::FpToUi,
        _ => return super::callee::operation(name),
    })
}

impl Body {
    fn hardware_register(&mut self, field: u64) -> Value {
        let field = self.function.constant(Type::I32, field);
        self.at().intrinsic(Intrinsic::GetReg, Type::I32, &[field])
    }

    fn with_constant(&mut self, op: Op, value: Value, constant: u64) -> Value {
        let constant = self.function.constant(self.ty(value), constant);
        self.at().op(op, &[value, constant])
    }

    pub(super) fn float_state(&mut self, access: StateAccess, args: &[Value]) -> Result<Value> {
        Ok(match access {
            StateAccess::GetEnvironment => {
                let halves = [MODE, EXCEPTIONS].map(|field| self.hardware_register(field));
                self.at().merge(Type::I64, &halves)
            }
            StateAccess::SetEnvironment => {
                let [environment] = exactly(args)?;
                let [_, last] = [(MODE, 0), (EXCEPTIONS, 32)].map(|(field, offset)| {
                    let args =
                        [self.function.constant(Type::I32, field), self.at().unmerge(Type::I32, environment, offset)];
                    self.at().intrinsic(Intrinsic::SetReg, Type::VOID, &args)
                });
                last
            }
            StateAccess::GetMode => {
                let mode = self.hardware_register(MODE);
                self.with_constant(Op::And, mode, FLOAT_MODE_BITS)
            }
            StateAccess::GetRounding => {
                let fields = self.hardware_register(ROUNDING);
                let args =
                    [self.function.constant(Type::I64, ROUNDING_NUMBERS), self.with_constant(Op::Shl, fields, 2)];
                let shifted = self.at().op(Op::LShr, &args);
                let low = self.at().cast(Op::Trunc, Type::I32, shifted);
                let (entry, four) = (self.with_constant(Op::And, low, 15), self.function.constant(Type::I32, 4));
                let mut at = self.at();
                let (is_standard, extended) =
                    (at.icmp(wavec_ir::IntPredicate::Ult, entry, four), at.op(Op::Add, &[entry, four]));
                at.select(is_standard, entry, extended)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_modes_have_the_documented_numbers() {
        assert_eq!(super::ROUNDING_NUMBERS, 0x0c96_f385_eb24_da71);
    }
}

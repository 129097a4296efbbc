//! Shrinks a failing program: branches become jumps, effects are dropped, and results become simpler values.

use crate::program::{BlockText, Program, Statement, table_offset};
use crate::types::Value;

/// The smallest program found that `still_fails`. No step makes a program ill defined.
pub fn reduce(program: &Program, still_fails: impl Fn(&str) -> bool) -> Program {
    let mut reducer = Reducer { best: program.clone(), text: program.to_string(), still_fails };
    loop {
        let before = reducer.text.len();
        for index in (0..reducer.best.attributes.len()).rev() {
            reducer.attempt(|program| drop(program.attributes.remove(index)));
        }
        for routine in 0..program.routines.len() {
            for block in (0..program.routines[routine].blocks.len()).rev() {
                reducer.reduce_block(routine, block);
            }
        }
        if reducer.text.len() >= before {
            return reducer.best;
        }
    }
}

struct Reducer<F> {
    best: Program,
    text: String,
    still_fails: F,
}

impl<F: Fn(&str) -> bool> Reducer<F> {
    /// Keeps a change that makes the text shorter and leaves the failure.
    fn attempt(&mut self, change: impl FnOnce(&mut Program)) -> bool {
        let mut candidate = self.best.clone();
        change(&mut candidate);
        let text = candidate.to_string();
        let is_better = text.len() < self.text.len() && (self.still_fails)(&text);
        if is_better {
            (self.best, self.text) = (candidate, text);
        }
        is_better
    }

    fn reduce_block(&mut self, routine: usize, block: usize) {
        let data = self.best.routines[routine].blocks[block].clone();
        let attempt = |reducer: &mut Self, change: &dyn Fn(&mut BlockText)| {
            reducer.attempt(|program| change(&mut program.routines[routine].blocks[block]))
        };
        for &target in data.targets.iter().filter(|target| data.targets.len() > 1 && target.index() > block) {
            attempt(self, &|data| (data.terminator, data.targets) = ("br #0".into(), vec![target]));
        }
        for (index, statement) in data.statements.iter().enumerate().rev() {
            if statement.is_vital || statement.text.is_empty() || !self.text.contains(&statement.text) {
                continue;
            }
            for simpler in simplifications(statement) {
                if attempt(self, &|data| data.statements[index] = simpler.clone()) {
                    break;
                }
            }
        }
    }
}

fn simplifications(statement: &Statement) -> Vec<Statement> {
    let Some(result) = &statement.result else { return vec![Statement::default()] };
    let ty = result.ty;
    let copy = |value: &Value| format!("  {result} = bitcast {value:#} to {ty}\n");
    let mut texts: Vec<String> = statement.inputs.iter().filter(|input| input.ty == ty).map(copy).collect();
    if !ty.is_pointer() {
        texts.push(copy(&ty.splat(0)));
    }
    if !ty.is_pointer() && ty == ty.stored() {
        let offset = table_offset(ty);
        texts.push(format!(
            "  {result}.p = getelementptr i8, ptr addrspace(1) %row, i32 {offset}\n  \
               {result} = load {ty}, ptr addrspace(1) {result}.p, align 8\n"
        ));
    }
    texts.into_iter().map(|text| Statement { text, result: Some(result.clone()), ..Statement::default() }).collect()
}

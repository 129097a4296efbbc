//! Reads all of a module's bodies, those of a long text on several threads.
//!
//! Each further thread makes the quick first pass again for itself, and so shares nothing but the count of the functions
//! that have been claimed. Bitcode stays on one thread, since it numbers its debug locations as it meets them.

use std::sync::atomic::{AtomicUsize, Ordering};

use wavec_base::{Threads, beside};
use wavec_ir::{Function, FunctionId};

use crate::text::{self, Parser};
use crate::{Input, Result};

/// Reading so much takes several times as long as starting a thread.
const BYTES_PER_THREAD: usize = 200 << 10;

pub fn load_all<'a>(input: &mut Input<'a>, source: &'a [u8], threads: Threads) -> Result<()> {
    let mut left: Vec<FunctionId> = input.module().functions.keys().collect();
    if let Input::Text(parser) = input {
        let longest = left.iter().map(|&id| parser.body_length(id)).max().unwrap_or(0);
        let count = threads.count((source.len() - longest) / BYTES_PER_THREAD + 1);
        if count > 1 {
            left = load_together(parser, source, &left, count)?;
        }
    }
    left.into_iter().try_for_each(|id| input.load(id))
}

/// Returns the functions that are left. Only an error leaves any, so that one thread can find the first in the text.
fn load_together<'a>(
    parser: &mut Parser<'a>,
    source: &'a [u8],
    ids: &[FunctionId],
    count: usize,
) -> Result<Vec<FunctionId>> {
    let claimed = AtomicUsize::new(0);
    let load_some = |parser: &mut Parser| {
        let (budget, mut loaded) = (parser.context.budget, Vec::new());
        while let Some(&id) = ids.get(claimed.fetch_add(1, Ordering::Relaxed)) {
            parser.load(id).ok()?;
            loaded.push(id);
        }
        let take = |id| (id, std::mem::take(&mut parser.context.module.functions[id]));
        let loaded: Vec<(FunctionId, Function)> = loaded.into_iter().map(take).collect();
        Some((loaded, budget.spent_until(parser.context.budget)))
    };
    let (own, others) = beside(count - 1, || load_some(parser), || load_some(&mut *text::open(source).ok()?));
    let others = others.into_iter().collect::<Option<Vec<_>>>();
    match own.zip(others).filter(|(_, others)| others.iter().all(|other| parser.context.budget.spend(other.1).is_ok()))
    {
        Some((own, others)) => {
            for (id, function) in others.into_iter().chain([own]).flat_map(|share| share.0) {
                parser.context.module.functions[id] = function;
            }
            Ok(Vec::new())
        }
        None => {
            *parser = *text::open(source)?;
            Ok(ids.to_vec())
        }
    }
}

//! Reads all of a module's bodies, those of a long text on several threads. They verify what they have just read, as far
//! as that needs no other function.
//!
//! Each further thread gets a copy of the parser, and so shares nothing but the count of the functions that have been
//! claimed. Bitcode stays on one thread, since it numbers its debug locations as it meets them.

use std::sync::atomic::{AtomicUsize, Ordering};

use wavec_base::{Threads, beside};
use wavec_ir::{Function, FunctionId};

use crate::text::{self, Parser};
use crate::{Input, Result};

/// Reading so much takes several times as long as starting a thread.
const BYTES_PER_THREAD: usize = 200 << 10;

/// Returns the functions that have yet to be verified.
pub fn load_all<'a>(input: &mut Input<'a>, source: &'a [u8], threads: Threads) -> Result<Vec<FunctionId>> {
    let ids: Vec<FunctionId> = input.module().functions.keys().collect();
    if let Input::Text(parser) = input {
        let longest = ids.iter().map(|&id| parser.body_length(id)).max().unwrap_or(0);
        let count = threads.count((source.len() - longest) / BYTES_PER_THREAD + 1);
        if count > 1 {
            match load_together(parser, &ids, count) {
                Some(unverified) => return Ok(unverified),
                // One thread finds the first error in the text.
                None => *parser = text::open(source)?,
            }
        }
    }
    ids.iter().try_for_each(|&id| input.load(id))?;
    Ok(input.module().functions.keys().collect())
}

fn load_together(parser: &mut Parser, ids: &[FunctionId], count: usize) -> Option<Vec<FunctionId>> {
    let claimed = AtomicUsize::new(0);
    let load_some = |parser: &mut Parser| {
        let (budget, mut loaded) = (parser.context.budget, Vec::new());
        while let Some(&id) = ids.get(claimed.fetch_add(1, Ordering::Relaxed)) {
            parser.load(id).ok()?;
            let (module, function) = (&parser.context.module, &parser.context.module.functions[id]);
            loaded.push((id, !function.names_a_function() && wavec_ir::verify_within(function, module).is_ok()));
        }
        let take = |(id, is_verified)| (id, is_verified, std::mem::take(&mut parser.context.module.functions[id]));
        let loaded: Vec<(FunctionId, bool, Function)> = loaded.into_iter().map(take).collect();
        Some((loaded, budget.spent_until(parser.context.budget)))
    };
    let copies = vec![parser.clone(); count - 1];
    let (own, others) = beside(copies, || load_some(parser), |mut copy| load_some(&mut copy));
    let (mut shares, mut unverified) = (vec![own?.0], Vec::new());
    for other in others {
        let (loaded, spent) = other?;
        parser.context.budget.spend(spent).ok()?;
        shares.push(loaded);
    }
    for (id, is_verified, function) in shares.into_iter().flatten() {
        parser.context.module.functions[id] = function;
        unverified.extend((!is_verified).then_some(id));
    }
    unverified.sort_unstable();
    Some(unverified)
}

//! Runs the pipeline over a module.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::time::{Duration, Instant};

use wavec_base::{Result, Threads};
use wavec_explain::Explanation;
use wavec_ir::{Function, FunctionId, Module};
use wavec_isa::Target;
use wavec_mach::code::Usage;
use wavec_select::Plan;

use crate::passes::{Context, FUNCTION_PASSES, MODULE_PASSES, Pass, Stage, Unit};
use crate::program::{self, SymbolTable};
use crate::{Emit, Error, Options, pass_names};

/// A thread costs about as much to start as a few hundred values take to compile.
const VALUES_PER_THREAD: usize = 5000;

type Body = (FunctionId, Box<Function>);

/// What happened on the way, whether or not the compilation succeeded.
#[derive(Clone, Debug, Default)]
pub struct Report {
    /// The IR after each pass of [`Options::dump_after`].
    pub dumps: String,
    /// The time in each step, summed over functions, in the pipeline's order.
    pub times: Vec<(&'static str, Duration)>,
    /// By function, with [`Options::provenance`].
    pub provenance: BTreeMap<String, wavec_explain::Provenance>,
}

impl Report {
    fn add_time(&mut self, name: &'static str, time: Duration) {
        match self.times.iter_mut().find(|entry| entry.0 == name) {
            Some(entry) => entry.1 += time,
            None => self.times.push((name, time)),
        }
    }
}

/// Compiles a module of LLVM IR. Any number of threads may call it at once.
pub fn compile(source: &[u8], options: &Options) -> Result<Vec<u8>, Error> {
    compile_linked(&[source], options)
}

/// Compiles a module together with what it uses of the libraries that follow it.
pub fn compile_linked(sources: &[&[u8]], options: &Options) -> Result<Vec<u8>, Error> {
    Run::new(sources, options, &mut Report::default()).compile_sources()
}

/// Reading the clock costs a small function several percent of its time.
pub fn compile_with_report(sources: &[&[u8]], options: &Options, report: &mut Report) -> Result<Vec<u8>, Error> {
    Run { is_timed: true, ..Run::new(sources, options, report) }.compile_sources()
}

/// Compiles a module that has been built and verified, not read.
pub(crate) fn compile_module(module: Module, options: &Options) -> Result<Vec<u8>, Error> {
    let mut report = Report::default();
    let mut run = Run::new(&[], options, &mut report);
    let prepared = run.module_passes(module)?;
    finish(&mut run, prepared)
}

fn finish(run: &mut Run, (mut module, target): (Module, Target)) -> Result<Vec<u8>, Error> {
    let Run { sources, options, is_timed, .. } = *run;
    let plan = Plan::new(&module, &target);
    let bodies = take_bodies(&mut module);
    let (context, symbols) =
        (Context { module: &module, plan: &plan, usages: &[], target: &target, options }, SymbolTable::new(&module));
    let (mut compiled, mut usages) = (Vec::new(), vec![Usage::default(); module.functions.len()]);
    for bodies in in_batches(bodies) {
        let context = Context { usages: &usages, ..context };
        let compile = |(id, function): Body| {
            let mut report = Report::default();
            let mut run = Run { is_timed, ..Run::new(sources, options, &mut report) };
            let result = run.compile(id, *function, &context, &symbols);
            (id, report, result)
        };
        let batch = Threads(options.threads).map(bodies, |body| body.1.value_count(), VALUES_PER_THREAD, compile);
        for (id, _, result) in &batch {
            usages[id.index()] = result.as_ref().map_or(Usage::default(), |compiled| compiled.1);
        }
        compiled.extend(batch);
    }
    compiled.sort_by_key(|(id, ..)| *id);
    let mut functions = Vec::new();
    for (id, report, result) in compiled {
        run.report.dumps += &report.dumps;
        run.report.provenance.extend(report.provenance);
        report.times.into_iter().for_each(|(name, time)| run.report.add_time(name, time));
        functions.push((id, result?.0));
    }
    for (id, kernel) in functions.iter_mut().filter_map(|(id, function)| Some((*id, function.kernel.as_mut()?))) {
        plan.add_callees(id, &mut kernel.resources, &usages, &target);
    }
    run.step("write", Subject::Module, || {
        program::write(&context, functions, sources.first().copied().unwrap_or_default())
    })
}

/// Compiles a module and explains the result. `dynamic_lds` is the bytes of LDS that a launch will add.
pub fn explain(source: &[u8], options: &Options, dynamic_lds: u32) -> Result<Explanation, Error> {
    let (options, mut report) =
        (Options { emit: Emit::CodeObject, provenance: true, line_table: true, ..options.clone() }, Report::default());
    let object = wavec_elf::CodeObject::parse(&compile_with_report(&[source], &options, &mut report)?)?;
    Ok(Explanation::new(&object, source, &report.provenance, dynamic_lds)?)
}

/// The module as it stands after a pass on the generic IR, or as it is read, for the interpreter to run.
pub fn read_after(source: &[u8], options: &Options, pass: &str) -> Result<(Module, Target), Error> {
    let generic = FUNCTION_PASSES.iter().filter(|pass| pass.stage <= Stage::Legal).map(|pass| pass.name);
    if !MODULE_PASSES.iter().map(|pass| pass.name).chain(generic).any(|name| name == pass) {
        return Err(Error::input(format!("`{pass}` is not a pass on the generic IR")));
    }
    let (sources, mut report) = ([source], Report::default());
    let mut run = Run { last_pass: Some(pass), ..Run::new(&sources, options, &mut report) };
    let (mut module, target) = run.read()?;
    if FUNCTION_PASSES.iter().any(|candidate| candidate.name == pass) {
        for (id, function) in take_bodies(&mut module) {
            let context = Context { module: &module, plan: &Plan::default(), usages: &[], target: &target, options };
            module.functions[id] = run.function_passes(id, *function, &context)?.generic;
        }
    }
    Ok((module, target))
}

/// Leaves each definition's symbol and signature behind, for the other functions to see.
fn take_bodies(module: &mut Module) -> Vec<Body> {
    let definitions = module.functions.iter_mut().filter(|(_, function)| !function.is_declaration());
    let take = |(id, function): (FunctionId, &mut Function)| {
        let body = Box::new(std::mem::take(function));
        (function.symbol, function.signature) = (body.symbol.clone(), body.signature.clone());
        (id, body)
    };
    definitions.map(take).collect()
}

/// Callees come before the kernels that call. The other kernels keep the threads busy in both batches.
fn in_batches(bodies: Vec<Body>) -> [Vec<Body>; 2] {
    let has_callees = bodies.iter().any(|(_, body)| !body.signature.is_kernel);
    let is_early = |(id, body): &Body| {
        !body.signature.is_kernel || has_callees && id.index().is_multiple_of(2) && body.is_leaf_kernel()
    };
    <(Vec<_>, Vec<_>)>::into(bodies.into_iter().partition(is_early))
}

/// What a step works on.
#[derive(Clone, Copy)]
enum Subject<'a> {
    Module,
    Function(&'a str),
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Subject::Module => f.write_str("the module"),
            Subject::Function(name) => write!(f, "`{name}`"),
        }
    }
}

struct Run<'a> {
    sources: &'a [&'a [u8]],
    options: &'a Options,
    report: &'a mut Report,
    is_timed: bool,
    last_pass: Option<&'a str>,
}

impl<'a> Run<'a> {
    fn new(sources: &'a [&'a [u8]], options: &'a Options, report: &'a mut Report) -> Self {
        Run { sources, options, report, is_timed: false, last_pass: None }
    }

    fn compile_sources(&mut self) -> Result<Vec<u8>, Error> {
        let read = self.read()?;
        finish(self, read)
    }

    fn step<T>(&mut self, name: &'static str, subject: Subject, work: impl FnOnce() -> Result<T>) -> Result<T, Error> {
        let start = self.is_timed.then(Instant::now);
        let place = || format!("pass `{name}` on {subject}");
        let placed = |mut refusal: wavec_base::Diagnostic| {
            // Bitcode has no lines, so the function stands for the place.
            let is_placed = refusal.loc.is_in_text() || refusal.message.contains(&subject.to_string());
            if !is_placed && matches!(subject, Subject::Function(_)) {
                refusal.message = format!("in {subject}: {refusal}");
            }
            Error::in_linked(refusal, self.sources)
        };
        let result = Error::catching(place, || work().map_err(placed));
        if let Some(start) = start {
            self.report.add_time(name, start.elapsed());
        }
        result
    }

    fn is_wanted<R>(&self, pass: &Pass<R>) -> bool {
        pass.required || self.options.optimize && !self.options.skip.iter().any(|name| name == pass.name)
    }

    /// Dumps and verifies as asked. A verifier's finding is a fault of the pass.
    fn after<R>(
        &mut self,
        pass: &Pass<R>,
        subject: Subject,
        dump: impl FnOnce(&mut String),
        verify: impl FnOnce() -> Result<()>,
    ) -> Result<(), Error> {
        if self.options.dump_after.iter().any(|name| name == pass.name || name == "all") {
            _ = writeln!(self.report.dumps, "; after {}", pass.name);
            dump(&mut self.report.dumps);
        }
        if self.options.verify {
            let place = || format!("pass `{}` on {subject}", pass.name);
            Error::catching(place, || verify().map_err(|finding| panic!("{finding}")))?;
        }
        Ok(())
    }

    fn read(&mut self) -> Result<(Module, Target), Error> {
        let (sources, threads) = (self.sources, Threads(self.options.threads));
        let module = self.step("read", Subject::Module, || Ok(wavec_llvm::read_linked(sources, threads)))?;
        let module = module.map_err(|refusal| Error::in_input(refusal, sources))?;
        self.module_passes(module)
    }

    fn module_passes(&mut self, mut module: Module) -> Result<(Module, Target), Error> {
        let (sources, options) = (self.sources, self.options);
        check_pass_names(options)?;
        let target = options.target_for(&module).map_err(|refusal| Error::in_linked(refusal, sources))?;
        for pass in MODULE_PASSES {
            self.step(pass.name, Subject::Module, || {
                (pass.run)(&mut module, &target, options);
                Ok(())
            })?;
            self.after(pass, Subject::Module, |out| _ = write!(out, "{module}"), || wavec_ir::verify(&module))?;
            if self.last_pass == Some(pass.name) {
                break;
            }
        }
        Ok((module, target))
    }

    fn function_passes(&mut self, id: FunctionId, function: Function, context: &Context) -> Result<Unit, Error> {
        let subject = Subject::Function(&context.module.functions[id].symbol.name);
        let mut unit = Unit { id, generic: function, ..Unit::default() };
        for pass in FUNCTION_PASSES {
            if self.is_wanted(pass) {
                self.step(pass.name, subject, || (pass.run)(&mut unit, context))?;
                let (stage, target) = (pass.stage, context.target);
                self.after(pass, subject, |out| unit.dump(stage, target, out), || unit.verify(stage, target))?;
            }
            if self.last_pass == Some(pass.name) {
                break;
            }
        }
        Ok(unit)
    }

    fn compile(
        &mut self,
        id: FunctionId,
        function: Function,
        context: &Context,
        symbols: &SymbolTable,
    ) -> Result<(wavec_elf::Function, Usage), Error> {
        let Unit { mut code, kernel, mut provenance, .. } = self.function_passes(id, function, context)?;
        let (globals, text) = (
            symbols.indices(&code.symbols),
            self.options.emit == Emit::Assembly || self.options.provenance || self.options.line_table,
        );
        let (subject, kernel) =
            (Subject::Function(&context.module.functions[id].symbol.name), code.kernel.then_some(kernel));
        let encoded =
            self.step("encode", subject, || wavec_finish::emit(&mut code, context.target, kernel, &globals, text))?;
        if self.options.provenance {
            provenance.origins = encoded.origins.clone();
            self.report.provenance.insert(code.name, provenance);
        }
        Ok((encoded, code.usage))
    }
}

fn check_pass_names(options: &Options) -> Result<(), Error> {
    let dumped = options.dump_after.iter().filter(|name| *name != "all").map(|name| (name, false));
    for (name, skipped) in dumped.chain(options.skip.iter().map(|name| (name, true))) {
        let fitting = || pass_names().filter(|&(_, required)| !(skipped && required)).map(|(known, _)| known);
        if !fitting().any(|known| known == name) {
            let kind = if skipped { "optional " } else { "" };
            let known = fitting().collect::<Vec<_>>().join(", ");
            return Err(Error::input(format!("`{name}` is none of the {kind}passes: {known}")));
        }
    }
    Ok(())
}

//! The ways in: a kernel launch, as the runtime would make it, and a call of a plain function.

use wavec_base::{Diagnostic, Result};
use wavec_ir::{Function, FunctionId, Module, low_mask};
use wavec_launch::{Access, Argument, Launch, Memory};

use crate::program::Program;
use crate::registers::Bytes;
use crate::wave::{Group, Wave};
use crate::{GARBAGE, Options};

const HIDDEN_BYTES: usize = 256;
const MAX_KERNARG_BYTES: usize = 1 << 20;
const MAX_LDS_BYTES: u64 = 1 << 24;
/// For each wave of [`call`].
const CALL_STEP_LIMIT: u64 = 10_000_000;

/// Runs a kernel. The buffers among the arguments hold what it left in them, also after an error.
pub fn run(module: &Module, launch: &Launch, arguments: &mut [Argument], options: &Options) -> Result<()> {
    launch.validate()?;
    let is_wanted = |function: &Function| function.signature.is_kernel && function.symbol.name == launch.kernel;
    let Some((kernel, _)) = module.functions.iter().find(|(_, function)| is_wanted(function)) else {
        let kernels = module.functions.values().filter(|function| function.signature.is_kernel);
        let names: Vec<&str> = kernels.map(|function| function.symbol.name.as_str()).collect();
        return Err(Diagnostic::new(format!("there is no kernel `{}` among [{}]", launch.kernel, names.join(", "))));
    };
    check_block(&module.functions[kernel], launch)?;
    let mut memory = Memory::new();
    let outcome = memory.bind(arguments).and_then(|values| {
        let program = Program::load(module, *options, &mut memory)?;
        dispatch(&program, kernel, launch, &values, &mut memory)
    });
    memory.unbind(arguments);
    outcome
}

fn check_block(kernel: &Function, launch: &Launch) -> Result<()> {
    let (most, required) = (kernel.attributes.max_workgroup_size(), kernel.attributes.required_workgroup_size);
    match required {
        Some([x, y, z]) if launch.block != [x, y, z] => {
            Err(Diagnostic::new(format!("the kernel requires a block of {x},{y},{z}")))
        }
        _ if launch.workgroup_size() > most => {
            Err(Diagnostic::new(format!("the kernel allows blocks of at most {most} work-items")))
        }
        _ => Ok(()),
    }
}

/// The explicit arguments, padded for the hidden ones, and the offset of each.
fn explicit_arguments(kernel: &Function, values: &[Vec<u8>]) -> Result<(Vec<u8>, Vec<usize>)> {
    let params = &kernel.signature.params;
    if params.len() != values.len() {
        return Err(Diagnostic::new(format!("the kernel takes {} arguments, not {}", params.len(), values.len())));
    }
    let (mut segment, mut offsets) = (Vec::new(), Vec::new());
    for (index, (param, value)) in params.iter().zip(values).enumerate() {
        let offset = segment.len().next_multiple_of(param.align.max(1) as usize);
        if value.len() != param.size as usize {
            return Err(Diagnostic::new(format!("argument {index} needs {} bytes, not {}", param.size, value.len())));
        }
        if offset > MAX_KERNARG_BYTES {
            return Err(Diagnostic::new("the kernel's arguments take more than 1 MiB"));
        }
        segment.resize(offset, 0);
        segment.extend(value);
        offsets.push(offset);
    }
    segment.resize(segment.len().next_multiple_of(8), 0);
    Ok((segment, offsets))
}

/// The layout of code object version 5 and later. Global offsets, remainders and the host's services stay zero.
fn hidden_arguments(launch: &Launch, queue: u64) -> [u8; HIDDEN_BYTES] {
    let mut hidden = [0; HIDDEN_BYTES];
    let mut put = |offset: usize, bytes: &[u8]| hidden[offset..][..bytes.len()].copy_from_slice(bytes);
    for axis in 0..3 {
        put(4 * axis, &launch.grid[axis].to_le_bytes());
        put(12 + 2 * axis, &(launch.block[axis] as u16).to_le_bytes());
    }
    put(64, &launch.dimensions().to_le_bytes());
    put(120, &launch.dynamic_lds.to_le_bytes());
    put(192, &(crate::memory::PRIVATE_APERTURE as u32).to_le_bytes());
    put(196, &(crate::memory::SHARED_APERTURE as u32).to_le_bytes());
    put(200, &queue.to_le_bytes());
    hidden
}

fn dispatch(program: &Program, id: FunctionId, launch: &Launch, values: &[Vec<u8>], memory: &mut Memory) -> Result<()> {
    let kernel = &program.module.functions[id];
    let (mut segment, offsets) = explicit_arguments(kernel, values)?;
    let queue = memory.allocate("the queue", vec![0; 256], Access::ReadOnly)?;
    let explicit_bytes = segment.len() as u64;
    let is_old = program.module.code_object_version.is_some_and(|version| version < 5);
    segment.extend(if is_old { [0; HIDDEN_BYTES] } else { hidden_arguments(launch, queue) });
    let kernarg = memory.allocate("the kernel arguments", segment.clone(), Access::ReadOnly)?;
    let mut pieces = Vec::<Bytes>::new();
    for (param, offset) in kernel.signature.params.iter().zip(offsets) {
        pieces.extend(param.pieces.iter().map(|piece| match param.by_memory {
            true => (kernarg + offset as u64).to_le_bytes()[..].into(),
            false => segment[offset + piece.offset as usize..][..kernel[piece.value].ty.bytes() as usize].into(),
        }));
    }
    let mut group = new_group(program, launch, memory)?;
    let packet = launch.dispatch_packet(0, group.lds.len() as u32, 0, kernarg);
    group.dispatch_packet = group.memory.allocate("the dispatch packet", packet, Access::ReadOnly)?;
    (group.queue, group.kernarg, group.implicitarg) = (queue, kernarg, kernarg + explicit_bytes);
    let (size, lanes) = (launch.workgroup_size(), program.options.wave_size);
    for group_id in launch.workgroups() {
        (group.id, group.barriers) = (group_id, 0);
        group.lds.fill(GARBAGE);
        let wave = |index: u32| {
            let active = low_mask((size - index * lanes).min(lanes));
            Wave::new(program, id, index, active, |_, piece| pieces[piece].clone())
        };
        run_group(&mut (0..size.div_ceil(lanes)).map(wave).collect::<Result<Vec<_>>>()?, &mut group)?;
    }
    Ok(())
}

fn new_group<'a>(program: &Program, launch: &'a Launch, memory: &'a mut Memory) -> Result<Group<'a>> {
    let static_lds = program.static_lds;
    let lds_bytes = u64::from(static_lds) + u64::from(launch.dynamic_lds);
    if lds_bytes > MAX_LDS_BYTES {
        return Err(Diagnostic::new(format!("{lds_bytes} bytes of LDS are more than any processor has")));
    }
    let lds = vec![GARBAGE; lds_bytes as usize];
    let [dispatch_packet, queue, kernarg, implicitarg, steps, barriers] = [0; 6];
    let id = [0; 3];
    Ok(Group { launch, memory, id, lds, static_lds, dispatch_packet, queue, kernarg, implicitarg, steps, barriers })
}

/// A wave that has ended no longer counts at barriers, so the wave with the fewest signals can always go on.
fn run_group(waves: &mut [Wave], group: &mut Group) -> Result<()> {
    while let Some(barriers) = waves.iter().filter(|wave| !wave.is_done()).map(|wave| wave.signals).min() {
        group.barriers = barriers;
        waves.iter_mut().try_for_each(|wave| wave.run(group))?;
    }
    Ok(())
}

/// Calls a function once for each row of arguments, a wave of rows at a time, and gives a row of results for each.
/// A row has the little-endian bytes of each parameter piece, which are cut or zero-extended to its size.
pub fn call_bytes(
    module: &Module,
    function: FunctionId,
    rows: &[Vec<Vec<u8>>],
    options: &Options,
) -> Result<Vec<Vec<Vec<u8>>>> {
    let count: usize = module.functions[function].signature.params.iter().map(|param| param.pieces.len()).sum();
    if let Some(row) = rows.iter().find(|row| row.len() != count) {
        return Err(Diagnostic::new(format!("the function takes {count} values, not {}", row.len())));
    }
    let mut memory = Memory::new();
    let program = Program::load(module, *options, &mut memory)?;
    let launch = Launch { step_limit: CALL_STEP_LIMIT, ..Launch::new("", [1; 3], [options.wave_size, 1, 1]) };
    let mut group = new_group(&program, &launch, &mut memory)?;
    let mut results = Vec::with_capacity(rows.len());
    for rows in rows.chunks(options.wave_size as usize) {
        let piece = |lane: u32, piece: usize| rows[lane as usize][piece][..].into();
        let mut waves = [Wave::new(&program, function, 0, low_mask(rows.len() as u32), piece)?];
        group.steps = 0;
        run_group(&mut waves, &mut group)?;
        results.extend(waves[0].returned.drain(..rows.len()));
    }
    Ok(results)
}

/// Like [`call_bytes`], for a function that needs no module, and whose values have at most 128 bits.
pub fn call(function: &Function, rows: &[&[u128]], options: &Options) -> Result<Vec<Vec<u128>>> {
    if function.signature.results.iter().any(|ty| ty.bits() > 128) {
        return Err(Diagnostic::new("a result has more than 128 bits"));
    }
    let mut module = Module::default();
    let id = module.functions.push(function.clone());
    let rows: Vec<_> = rows.iter().map(|row| row.iter().map(|bits| bits.to_le_bytes().to_vec()).collect()).collect();
    let number = |bytes: &Vec<u8>| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
    Ok(call_bytes(&module, id, &rows, options)?.iter().map(|row| row.iter().map(number).collect()).collect())
}

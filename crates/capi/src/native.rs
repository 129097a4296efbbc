//! wavec's own C interface.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use wavec::{Emit, Error, ErrorKind, Options};

use crate::raw;

pub const WAVEC_OK: c_int = 0;
/// The input or the options are wrong, or use something that wavec or the target lacks.
pub const WAVEC_BAD_INPUT: c_int = 1;
/// A fault in wavec. The library stays usable.
pub const WAVEC_INTERNAL_ERROR: c_int = 70;

/// A linked code object, ready to load.
pub const WAVEC_EMIT_CODE_OBJECT: u32 = 0;
/// A relocatable object.
pub const WAVEC_EMIT_OBJECT: u32 = 1;
/// Assembly in LLVM's syntax.
pub const WAVEC_EMIT_ASSEMBLY: u32 = 2;

/// All zeros give the defaults.
#[repr(C)]
pub struct WavecOptions {
    /// A target id such as "gfx942" or "gfx90a:xnack-". By default, the one that the input names.
    pub target: *const c_char,
    /// Modes such as "+wavefrontsize64,+cumode".
    pub features: *const c_char,
    /// One of WAVEC_EMIT_*.
    pub emit: u32,
    /// 5 or 6. By default the module's, or else 6.
    pub code_object_version: u32,
    /// The most threads to use. By default, one for each core.
    pub threads: u32,
    /// Run only the required passes.
    pub no_optimization: bool,
    /// Fuse every multiply and add, and not only those marked `contract`.
    pub contract_floats: bool,
    /// Turn the IR's debug locations into a DWARF line table.
    pub line_table: bool,
}

/// What a call gives back, whether it succeeds or not. Release it with `wavec_result_free`.
#[repr(C)]
pub struct WavecResult {
    /// The output, followed by a zero byte that `size` does not count; null after a failure.
    pub data: *mut c_char,
    pub size: usize,
    /// Why the call failed; null after a success.
    pub message: *mut c_char,
    /// Where in the input, counted from 1; 0 if the failure has no place.
    pub line: usize,
    pub column: usize,
}

impl WavecResult {
    fn empty() -> WavecResult {
        WavecResult { data: null_mut(), size: 0, message: null_mut(), line: 0, column: 0 }
    }
}

unsafe fn read_options(options: *const WavecOptions) -> Result<Options, Error> {
    // SAFETY: it is null or valid, and so are its strings.
    let Some(given) = (unsafe { options.as_ref() }) else { return Ok(Options::default()) };
    let (target, features) = unsafe { (raw::text(given.target), raw::text(given.features)) };
    let emit = [Emit::CodeObject, Emit::Object, Emit::Assembly].get(given.emit as usize).copied();
    Ok(Options {
        target,
        features: features.unwrap_or_default(),
        emit: emit.ok_or_else(|| Error::input("`emit` is none of WAVEC_EMIT_*"))?,
        optimize: !given.no_optimization,
        contract_floats: given.contract_floats,
        line_table: given.line_table,
        code_object_version: Some(given.code_object_version).filter(|&version| version != 0),
        threads: given.threads as usize,
        ..Options::default()
    })
}

unsafe fn answer(result: *mut WavecResult, work: impl FnOnce() -> Result<Vec<u8>, Error>) -> c_int {
    let outcome = Error::catching(|| "the C interface".into(), work);
    let filled = || match &outcome {
        Ok(output) => WavecResult { data: raw::export(output), size: output.len(), ..WavecResult::empty() },
        Err(error) => {
            let (line, column) = error.location.as_ref().map_or((0, 0), |at| (at.line, at.column));
            WavecResult { message: raw::export(error.message.as_bytes()), line, column, ..WavecResult::empty() }
        }
    };
    // SAFETY: it is null or valid.
    unsafe { raw::store(result, filled) };
    outcome.map_or_else(
        |error| if error.kind == ErrorKind::Internal { WAVEC_INTERNAL_ERROR } else { WAVEC_BAD_INPUT },
        |_| WAVEC_OK,
    )
}

/// Compiles LLVM IR, as text or bitcode. Returns WAVEC_OK, WAVEC_BAD_INPUT or WAVEC_INTERNAL_ERROR, like the next three.
///
/// # Safety
/// `ir` points to `size` bytes. `options` and `result` are valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavec_compile(
    ir: *const c_void,
    size: usize,
    options: *const WavecOptions,
    result: *mut WavecResult,
) -> c_int {
    unsafe { answer(result, || wavec::compile(raw::bytes(ir, size)?, &read_options(options)?)) }
}

/// Assembles text in LLVM's syntax. Of the options, `target`, `features` and `emit` count.
///
/// # Safety
/// `text` points to `size` bytes. `options` and `result` are valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavec_assemble(
    text: *const c_char,
    size: usize,
    options: *const WavecOptions,
    result: *mut WavecResult,
) -> c_int {
    unsafe { answer(result, || wavec::assemble(raw::bytes(text.cast(), size)?, &read_options(options)?)) }
}

/// Lists a code object or a relocatable object as assembly.
///
/// # Safety
/// `file` points to `size` bytes. `result` is valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavec_disassemble(file: *const c_void, size: usize, result: *mut WavecResult) -> c_int {
    unsafe { answer(result, || wavec::disassemble(raw::bytes(file, size)?).map(String::into_bytes)) }
}

/// Joins relocatable objects into a code object.
///
/// # Safety
/// `objects` and `sizes` have `count` elements, and each object has its size. `result` is valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavec_link(
    objects: *const *const c_void,
    sizes: *const usize,
    count: usize,
    result: *mut WavecResult,
) -> c_int {
    let object = |index| match objects.is_null() || sizes.is_null() {
        true => Err(Error::input("the list of objects is a null pointer")),
        false => unsafe { raw::bytes(objects.add(index).read(), sizes.add(index).read()) },
    };
    unsafe { answer(result, || wavec::link(&(0..count).map(object).collect::<Result<Vec<_>, _>>()?)) }
}

/// Releases what a result holds, and sets it to zeros.
///
/// # Safety
/// `result` is null, all zeros, or as a call left it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wavec_result_free(result: *mut WavecResult) {
    if let Some(result) = unsafe { result.as_mut() } {
        let WavecResult { data, message, .. } = std::mem::replace(result, WavecResult::empty());
        [data, message].into_iter().for_each(|pointer| unsafe { raw::free(pointer.cast()) });
    }
}

/// The version and a hash of the sources, for cache keys. The library owns the string.
#[unsafe(no_mangle)]
pub extern "C" fn wavec_revision() -> *const c_char {
    crate::revision().as_ptr()
}

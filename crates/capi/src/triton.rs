//! The four functions that Triton 3.9 loads from `TRITON_AMD_CODEGEN_PATH`. Each returns 0 on success.

use std::ffi::{c_char, c_int, c_void};

use wavec::{Emit, Error, Options};

use crate::raw;

const ABI_VERSION: u32 = 1;

/// The fields that are meant for LLVM's own passes are ignored.
#[repr(C)]
pub struct TritonOptions {
    /// Must be 1.
    pub abi_version: u32,
    pub triple: *const c_char,
    pub processor: *const c_char,
    pub features: *const c_char,
    pub abi: *const c_char,
    pub flags: *const c_char,
    pub disabled_passes: *const c_char,
    pub enable_fp_fusion: u8,
    pub disable_optimization: u8,
    pub canonicalize_gep: u8,
    pub dump_ir: u8,
    pub enable_timing: u8,
}

unsafe fn options_for(processor: *const c_char, features: *const c_char, emit: Emit) -> Options {
    // SAFETY: both are null or C strings.
    let (target, features) = unsafe { (raw::text(processor), raw::text(features).unwrap_or_default()) };
    Options { target, features, emit, ..Options::default() }
}

unsafe fn answer(
    output: *mut *mut c_char,
    size: *mut usize,
    error: *mut *mut c_char,
    work: impl FnOnce() -> Result<Vec<u8>, Error>,
) -> c_int {
    let outcome = Error::catching(|| "Triton's interface".into(), work);
    // SAFETY: each is null or valid.
    unsafe {
        raw::store(output, || outcome.as_ref().map_or(std::ptr::null_mut(), |bytes| raw::export(bytes)));
        raw::store(size, || outcome.as_ref().map_or(0, Vec::len));
        raw::store(error, || {
            outcome.as_ref().err().map_or(std::ptr::null_mut(), |error| raw::export(error.to_string().as_bytes()))
        });
    }
    outcome.is_err().into()
}

/// Compiles LLVM IR to assembly, for Triton.
///
/// # Safety
/// `ir` points to `size` bytes, and the other pointers are valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn triton_amdgpu_compile(
    ir: *const c_char,
    size: usize,
    options: *const TritonOptions,
    text: *mut *mut c_char,
    text_size: *mut usize,
    error: *mut *mut c_char,
) -> c_int {
    let work = || unsafe {
        // Another version's record may have another size, so only its first field is read.
        if options.is_null() || options.cast::<u32>().read() != ABI_VERSION {
            return Err(Error::input("wavec knows only version 1 of Triton's options, which Triton 3.9 uses"));
        }
        let given = &*options;
        let options = Options {
            optimize: given.disable_optimization == 0,
            contract_floats: given.enable_fp_fusion != 0,
            line_table: true,
            ..options_for(given.processor, given.features, Emit::Assembly)
        };
        wavec::compile(raw::bytes(ir.cast(), size)?, &options)
    };
    unsafe { answer(text, text_size, error, work) }
}

/// Assembles text to a relocatable object, for Triton.
///
/// # Safety
/// `text` points to `size` bytes, and the other pointers are valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn triton_amdgpu_assemble(
    text: *const c_char,
    size: usize,
    _triple: *const c_char,
    processor: *const c_char,
    features: *const c_char,
    object: *mut *mut c_char,
    object_size: *mut usize,
    error: *mut *mut c_char,
) -> c_int {
    let work =
        || unsafe { wavec::assemble(raw::bytes(text.cast(), size)?, &options_for(processor, features, Emit::Object)) };
    unsafe { answer(object, object_size, error, work) }
}

/// # Safety
/// `pointer` is null, or came from one of the two functions above.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn triton_amdgpu_free(pointer: *mut c_void) {
    unsafe { raw::free(pointer) }
}

/// The same as `wavec_revision`.
#[unsafe(no_mangle)]
pub extern "C" fn triton_amdgpu_revision() -> *const c_char {
    crate::revision().as_ptr()
}

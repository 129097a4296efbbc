//! The interface of `libamdgpu`, through which AMDGPU.jl compiles and links. A status of 0 is success.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::sync::OnceLock;

use wavec::{Emit, Error, Options};
use wavec_isa::{Feature, Processor};

use crate::raw;

/// The release of LLVM whose IR and intrinsics wavec follows.
const LLVM_MAJOR: c_uint = 22;
const SEVERITY_ERROR: c_int = 0;

/// The output of a call. Release it with `AMDGPUDisposeMemoryBuffer`.
pub struct AMDGPUMemoryBuffer(Vec<u8>);

#[repr(C)]
pub struct AMDGPUCompileOptions {
    pub cpu: *const c_char,
    pub features: *const c_char,
    /// 0 runs only the required passes; 1 to 3 run all.
    pub level: c_int,
    /// 0 for assembly, 1 for a relocatable object.
    pub file_type: c_int,
}

/// Gets each error, with severity 0. wavec has no warnings.
pub type AMDGPUDiagnosticCallback =
    Option<unsafe extern "C" fn(severity: c_int, message: *const c_char, context: *mut c_void)>;

unsafe fn answer(
    outcome: Result<Vec<u8>, Error>,
    buffer: *mut *mut AMDGPUMemoryBuffer,
    message: *mut *mut c_char,
) -> c_int {
    let status = outcome.is_err().into();
    // SAFETY: both are null or valid.
    match outcome {
        Ok(output) => unsafe { raw::store(buffer, || Box::into_raw(Box::new(AMDGPUMemoryBuffer(output)))) },
        Err(error) => unsafe { raw::store(message, || raw::export(error.to_string().as_bytes())) },
    }
    status
}

unsafe fn read_options(options: *const AMDGPUCompileOptions) -> Result<Options, Error> {
    // SAFETY: it is null or valid, and so are its strings.
    let given = unsafe { options.as_ref() }.ok_or_else(|| Error::input("the options are a null pointer"))?;
    let (target, features) = unsafe { (raw::text(given.cpu), raw::text(given.features).unwrap_or_default()) };
    let emit = match (given.level, given.file_type) {
        (0..=3, 0) => Emit::Assembly,
        (0..=3, 1) => Emit::Object,
        _ => return Err(Error::input("the level must be from 0 to 3, and the file type 0 or 1")),
    };
    Ok(Options { target, features, emit, optimize: given.level > 0, ..Options::default() })
}

/// Compiles LLVM IR, for Julia. Sets `buffer` on success and `message` on failure.
///
/// # Safety
/// `ir` points to `size` bytes, and the other pointers are valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUCompile(
    ir: *const c_char,
    size: usize,
    options: *const AMDGPUCompileOptions,
    handler: AMDGPUDiagnosticCallback,
    context: *mut c_void,
    buffer: *mut *mut AMDGPUMemoryBuffer,
    message: *mut *mut c_char,
) -> c_int {
    let work = || unsafe { wavec::compile(raw::bytes(ir.cast(), size)?, &read_options(options)?) };
    let outcome = Error::catching(|| "Julia's interface".into(), work);
    if let (Err(error), Some(handler)) = (&outcome, handler) {
        let text = raw::export(error.to_string().as_bytes());
        unsafe {
            handler(SEVERITY_ERROR, text, context);
            raw::free(text.cast());
        }
    }
    unsafe { answer(outcome, buffer, message) }
}

/// Links one relocatable object into a code object, for Julia.
///
/// # Safety
/// `object` points to `size` bytes, and the other pointers are valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPULink(
    object: *const c_char,
    size: usize,
    buffer: *mut *mut AMDGPUMemoryBuffer,
    message: *mut *mut c_char,
) -> c_int {
    unsafe { answer(raw::bytes(object.cast(), size).and_then(|object| wavec::link(&[object])), buffer, message) }
}

/// C strings that are made once and never freed. They are kept as addresses, which threads may share.
struct NameList(OnceLock<Vec<usize>>);

impl NameList {
    unsafe fn get(&self, count: *mut usize, names: impl Iterator<Item = &'static str>) -> *const *const c_char {
        let leak = |name| CString::new(name).unwrap_or_default().into_raw().expose_provenance();
        let list = self.0.get_or_init(|| names.map(leak).collect());
        // SAFETY: it is null or valid.
        unsafe { raw::store(count, || list.len()) };
        list.as_ptr().cast()
    }
}

/// The names of the processors. The library owns the list.
///
/// # Safety
/// `count` is valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUGetProcessors(count: *mut usize) -> *const *const c_char {
    static LIST: NameList = NameList(OnceLock::new());
    let names = Processor::all().iter().flat_map(|processor| processor.aliases.iter().copied().chain([processor.name]));
    unsafe { LIST.get(count, names) }
}

/// The names that a list of features may hold. The library owns the list.
///
/// # Safety
/// `count` is valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUGetFeatures(count: *mut usize) -> *const *const c_char {
    static LIST: NameList = NameList(OnceLock::new());
    let names = Feature::ALL.iter().map(|feature| feature.name()).chain(["wavefrontsize64", "xnack", "sramecc"]);
    unsafe { LIST.get(count, names) }
}

#[unsafe(no_mangle)]
pub extern "C" fn AMDGPUGetDataLayout() -> *const c_char {
    c"e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-\
      p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-\
      n32:64-S32-A5-G1-ni:7:8:9"
        .as_ptr()
}

/// The release of LLVM whose IR wavec follows.
///
/// # Safety
/// Each pointer is valid or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUGetLLVMVersion(major: *mut c_uint, minor: *mut c_uint, patch: *mut c_uint) {
    for (place, number) in [(major, LLVM_MAJOR), (minor, 1), (patch, 0)] {
        unsafe { raw::store(place, || number) };
    }
}

/// # Safety
/// `buffer` is null, or came from this library and has not been released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUGetBufferStart(buffer: *const AMDGPUMemoryBuffer) -> *const c_char {
    unsafe { buffer.as_ref() }.map_or(std::ptr::null(), |buffer| buffer.0.as_ptr().cast())
}

/// # Safety
/// As for `AMDGPUGetBufferStart`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUGetBufferSize(buffer: *const AMDGPUMemoryBuffer) -> usize {
    unsafe { buffer.as_ref() }.map_or(0, |buffer| buffer.0.len())
}

/// # Safety
/// As for `AMDGPUGetBufferStart`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUDisposeMemoryBuffer(buffer: *mut AMDGPUMemoryBuffer) {
    if !buffer.is_null() {
        drop(unsafe { Box::from_raw(buffer) });
    }
}

/// # Safety
/// `message` is null, or came from `AMDGPUCompile` or `AMDGPULink`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn AMDGPUDisposeMessage(message: *mut c_char) {
    unsafe { raw::free(message.cast()) }
}

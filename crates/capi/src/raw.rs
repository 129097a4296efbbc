//! Memory that crosses the boundary.

use std::ffi::{CStr, c_char, c_void};

use wavec::Error;

unsafe extern "C" {
    safe fn malloc(size: usize) -> *mut c_void;
    pub fn free(pointer: *mut c_void);
}

/// # Safety
/// `start` is null, or points to `size` bytes that outlive the result.
pub unsafe fn bytes<'a>(start: *const c_void, size: usize) -> Result<&'a [u8], Error> {
    match (start.is_null(), size) {
        (_, 0) => Ok(&[]),
        (true, _) => Err(Error::input("the input is a null pointer")),
        // SAFETY: the caller's promise.
        (false, _) => Ok(unsafe { std::slice::from_raw_parts(start.cast(), size) }),
    }
}

/// `None` for a null pointer or an empty string.
///
/// # Safety
/// `start` is null or a C string.
pub unsafe fn text(start: *const c_char) -> Option<String> {
    // SAFETY: the caller's promise.
    let text = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) })?;
    (!text.is_empty()).then(|| text.to_string_lossy().into_owned())
}

/// A copy with a zero after it, which [`free`] releases.
pub fn export(bytes: &[u8]) -> *mut c_char {
    let copy = malloc(bytes.len() + 1).cast::<u8>();
    if copy.is_null() {
        std::alloc::handle_alloc_error(std::alloc::Layout::for_value(bytes));
    }
    // SAFETY: the block is new, and has room for the bytes and the zero.
    unsafe {
        copy.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        copy.add(bytes.len()).write(0);
    }
    copy.cast()
}

/// Makes and stores a value, unless there is no place for it.
///
/// # Safety
/// `place` is null or valid for writing.
pub unsafe fn store<T>(place: *mut T, value: impl FnOnce() -> T) {
    if !place.is_null() {
        // SAFETY: the caller's promise.
        unsafe { place.write(value()) }
    }
}

//! wavec for C, and the two interfaces through which other programs load an AMD back end: Triton's and Julia's.
//!
//! All three are thin layers over the `wavec` crate, which reports its own panics as errors.

#![allow(unsafe_code, reason = "this crate is the C boundary")]

pub mod julia;
pub mod native;
mod raw;
pub mod triton;

use std::ffi::CStr;

/// The version and a hash of the sources. Two libraries with the same revision give the same code.
pub fn revision() -> &'static CStr {
    const TEXT: &str = concat!("wavec-", env!("CARGO_PKG_VERSION"), "-", env!("WAVEC_SOURCE_HASH"), "\0");
    CStr::from_bytes_with_nul(TEXT.as_bytes()).unwrap_or_default()
}

//! LLVM IR as text.

#![no_main]

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavec_reader_fuzz::mutate_text(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if !wavec_llvm::is_bitcode(data) {
        wavec_reader_fuzz::read_module(data);
    }
});

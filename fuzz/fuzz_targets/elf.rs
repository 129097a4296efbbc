//! Relocatable objects and code objects.

#![no_main]

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavec_reader_fuzz::mutate_binary(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    wavec_reader_fuzz::use_object(data);
});

//! Assembly, for the processor of its `.amdgcn_target`. Every file that it includes is the input itself.

#![no_main]

use wavec_isa::Target;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavec_reader_fuzz::mutate_text(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let source = wavec_asm::source_text(data);
    let Ok(declared) = wavec_asm::declared_target(&source) else { return };
    let target = declared.unwrap_or_else(|| Target::parse("gfx1100").unwrap());
    let object = wavec_asm::assemble_with(&source, &target, &|_| Ok(data.into()));
    if let Ok(object) = object {
        _ = object.to_bytes();
        _ = wavec_elf::link(&[object]);
    }
});

//! Generic MIR, which is read, legalized and printed. A first line such as `# gfx900` names the processor.

#![no_main]

use wavec_isa::Target;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    wavec_reader_fuzz::mutate_text(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let named = text.lines().next().and_then(|line| Target::parse(line.strip_prefix("# ")?).ok());
    let target = named.unwrap_or_else(|| Target::parse("gfx600").unwrap());
    _ = wavec_mir::transform(&text, &target, |function| {
        wavec_legalize::lower(function, &target)?;
        wavec_legalize::legalize(function, &target)
    });
});

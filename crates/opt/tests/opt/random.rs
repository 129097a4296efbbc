//! Runs random kernels in the interpreter before and after optimization. `WAVEC_SEEDS` sets how many.

use wavec_base::Random;
use wavec_interp::{Argument, Launch, Options};
use wavec_ir::Module;
use wavec_isa::Target;

use crate::programs::{REGION, program};

const GROUPS: u32 = 2;
const ITEMS: u32 = 8;

#[test]
fn random_kernels_compute_the_same() {
    for seed in 0..std::env::var("WAVEC_SEEDS").map_or(150, |count| count.parse().unwrap()) {
        let target = Target::parse(["gfx942", "gfx1100", "gfx803"][seed as usize % 3]).unwrap();
        let target = target.with_features("+unaligned-access-mode").unwrap();
        let original = crate::read(&program(seed));
        let expected = Ok(results(&original, seed).unwrap());
        let after = |passes: usize| {
            let mut module = original.clone();
            crate::run_module_passes(&mut module);
            crate::PIPELINE.iter().take(passes).for_each(|&(_, pass)| crate::run_pass(&mut module, &target, pass));
            module
        };
        let last = after(usize::MAX);
        if results(&last, seed) != expected {
            let passes = (1..).find(|&passes| results(&after(passes), seed) != expected).unwrap();
            let (name, error) = (crate::PIPELINE[passes - 1].0, results(&after(passes), seed).err());
            panic!("seed {seed} goes wrong in {name} ({error:?}):\n{}\n{}", after(passes - 1), after(passes));
        }
        last.functions.values().for_each(|function| wavec_legalize::verify(function, &target).unwrap());
    }
}

fn results(module: &Module, seed: u64) -> wavec_base::Result<[Argument; 4]> {
    let mut random = Random::new(seed);
    let mut buffer = || {
        let mut byte = |_| if random.one_in(2) { random.bits() as u8 } else { *random.pick(&[0, 0, 0x80, 0xff]) };
        Argument::Buffer((0..REGION * (GROUPS * ITEMS) as usize).map(&mut byte).collect())
    };
    let mut arguments = [buffer(), buffer(), buffer(), Argument::Bytes((seed as i32 % 7 - 3).to_le_bytes().into())];
    wavec_interp::run(
        module,
        &Launch::new("main", [GROUPS, 1, 1], [ITEMS, 1, 1]),
        &mut arguments,
        &Options::default(),
    )?;
    Ok(arguments)
}

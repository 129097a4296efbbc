//! How a kernel is compiled and launched. As comments, this heads the file that a failure is saved in.

use std::fmt::Write;

use wavec::Options;
use wavec_base::Random;
use wavec_interp::{Argument, Launch};
use wavec_isa::Target;

use crate::generate::generate;
use crate::program::{Program, SHARED_BYTES, TABLE_BYTES};
use crate::types::{Float, random_integer};

const STEP_LIMIT: u64 = 20_000_000;

/// What a kernel expects of its launch.
#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub workgroups: u32,
    pub workgroup_size: u32,
    pub record_bytes: u32,
    /// Where a lane's record holds floats, and how many. Any NaN is as good as another there.
    pub float_slots: Vec<(u32, Float, u32)>,
    /// The arguments after the two buffers.
    pub arguments: Vec<Vec<u8>>,
}

#[derive(Clone, Debug)]
pub struct Case {
    /// It also gives the contents of the buffers.
    pub seed: u64,
    pub options: Options,
    pub(crate) target: Target,
    pub(crate) setup: Setup,
}

impl Case {
    /// Seeds take the processors in turn.
    pub fn generate(seed: u64, processors: &[impl AsRef<str>]) -> wavec_base::Result<(Case, Program)> {
        let mut random = Random::new(!seed);
        let name = processors[(seed % processors.len() as u64) as usize].as_ref();
        let has_modes = Target::parse(name)?.is_wave32();
        let modes: Vec<&str> =
            ["+wavefrontsize64", "+cumode"].into_iter().filter(|_| random.one_in(4) && has_modes).collect();
        let mut case = Case::new(seed, name, &modes.join(","), !random.one_in(5))?;
        let program;
        (program, case.setup) = generate(seed, &case.target);
        Ok((case, program))
    }

    fn new(seed: u64, name: &str, features: &str, optimize: bool) -> wavec_base::Result<Case> {
        let target = Target::parse(name)?.with_features(features)?;
        let (name, features) = (Some(name.into()), features.into());
        let options = Options { target: name, features, optimize, verify: true, threads: 1, ..Options::default() };
        Ok(Case { seed, options, target, setup: Setup::default() })
    }

    /// The options of `wavec compile` that it stands for.
    pub fn flags(&self) -> String {
        let Options { target, features, optimize, .. } = &self.options;
        let features = if features.is_empty() { String::new() } else { format!(" --features {features}") };
        format!("--target {}{features}{}", target.as_deref().unwrap_or_default(), if *optimize { "" } else { " -O0" })
    }

    /// The text of a kernel, after comments from which [`Case::read`] gives this case again.
    pub fn save(&self, text: &str) -> String {
        let Setup { workgroups, workgroup_size, record_bytes, float_slots, arguments } = &self.setup;
        let mut file = format!("; options {}\n; seed {}\n", self.flags(), self.seed);
        _ = writeln!(file, "; launch {workgroups} {workgroup_size} {record_bytes}");
        for &(offset, float, count) in float_slots.iter().filter(|slot| text.contains(&format!(" {}\n", slot.0))) {
            _ = writeln!(file, "; floats {offset} {} {count}", float as u32);
        }
        for argument in arguments {
            _ = writeln!(file, "; argument {}", argument.iter().map(u8::to_string).collect::<Vec<_>>().join(" "));
        }
        file + text
    }

    /// `None` unless [`Case::save`] wrote the file.
    pub fn read(file: &str) -> Option<Case> {
        let lines = |key: &'static str| file.lines().filter_map(move |line| line.strip_prefix("; ")?.strip_prefix(key));
        fn numbers<T: std::str::FromStr>(line: &str) -> Option<Vec<T>> {
            line.split_whitespace().map(|word| word.parse().ok()).collect()
        }
        let flags: Vec<&str> = lines("options ").next()?.split_whitespace().collect();
        let after = |flag| flags.windows(2).find(|pair| pair[0] == flag).map(|pair| pair[1]);
        let seed = *numbers(lines("seed ").next()?)?.first()?;
        let case =
            Case::new(seed, after("--target")?, after("--features").unwrap_or(""), !flags.contains(&"-O0")).ok()?;
        let [workgroups, workgroup_size, record_bytes] = numbers(lines("launch ").next()?)?.try_into().ok()?;
        let slot = |line| {
            let [offset, float, count]: [u32; 3] = numbers(line)?.try_into().ok()?;
            Some((offset, *Float::ALL.get(float as usize)?, count))
        };
        let float_slots = lines("floats ").map(slot).collect::<Option<_>>()?;
        let arguments = lines("argument ").map(numbers).collect::<Option<_>>()?;
        Some(Case { setup: Setup { workgroups, workgroup_size, record_bytes, float_slots, arguments }, ..case })
    }

    pub(crate) fn launch(&self) -> Launch {
        let (grid, block) = ([self.setup.workgroups, 1, 1], [self.setup.workgroup_size, 1, 1]);
        Launch { step_limit: STEP_LIMIT, ..Launch::new("k", grid, block) }
    }

    pub(crate) fn arguments(&self) -> Vec<Argument> {
        let (mut random, mut input) = (Random::new(self.seed), Vec::new());
        while input.len() < TABLE_BYTES as usize {
            let width = *random.pick(&[1, 2, 4, 4, 8, 8]);
            for _ in 0..8 / width {
                input.extend(&random_integer(&mut random, 8 * width).to_le_bytes()[..width as usize]);
            }
        }
        for float in Float::ALL {
            let width = float.bits() as usize / 8;
            for _ in 0..TABLE_BYTES as usize / width {
                input.extend(&float.random_bits(&mut random).to_le_bytes()[..width]);
            }
        }
        let Setup { workgroups, workgroup_size, record_bytes, arguments, .. } = &self.setup;
        let size = SHARED_BYTES + workgroups * workgroup_size * record_bytes;
        let output = input[..TABLE_BYTES as usize - 8].iter().copied().cycle().take(size as usize).collect();
        let values = arguments.iter().cloned().map(Argument::Bytes);
        [Argument::Buffer(output), Argument::Buffer(input)].into_iter().chain(values).collect()
    }
}

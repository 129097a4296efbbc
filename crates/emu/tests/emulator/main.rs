//! Runs small assembly kernels on the emulator.

mod dispatch;
mod faults;
mod rules;
mod semantics;
mod shortcuts;
mod threads;
mod tools;

use wavec_elf::CodeObject;
use wavec_emu::{Argument, Error, Fault, Launch, Options, Statistics};
use wavec_isa::Target;

/// The words in the one buffer that a test's kernel gets.
const WORDS: usize = 1024;

/// A kernel with one argument, whose address is in `s[0:1]`. Semicolons separate the lines of its body.
#[derive(Clone)]
struct Kernel {
    target: Target,
    body: String,
    /// The descriptor's directives beyond the usual, without their prefix.
    directives: &'static str,
    /// Where they share a file with the 64 VGPRs.
    agprs: u32,
    launch: Launch,
    options: Options,
}

struct Outcome {
    /// The buffer, which starts as 0, 1, 2 and so on.
    words: Vec<u32>,
    statistics: Statistics,
    output: String,
}

impl Kernel {
    /// One wave. `cpu` may end in `/64` for 64 lanes.
    fn new(cpu: &str, body: &str) -> Kernel {
        let (cpu, features) = cpu.strip_suffix("/64").map_or((cpu, ""), |cpu| (cpu, "+wavefrontsize64"));
        let target = Target::parse(cpu).unwrap().with_features(features).unwrap();
        let launch = Launch { step_limit: 100_000, ..Launch::new("k", [1; 3], [target.wave_size(), 1, 1]) };
        Kernel { target, body: body.into(), directives: "", agprs: 32, launch, options: Options::default() }
    }

    fn with(self, directives: &'static str) -> Kernel {
        Kernel { directives, ..self }
    }

    fn shaped(mut self, workgroups: u32, waves: u32) -> Kernel {
        (self.launch.grid[0], self.launch.block[0]) = (workgroups, waves * self.target.wave_size());
        self
    }

    fn code_object(&self) -> CodeObject {
        let accumulators = &match self.target.name() {
            "gfx90a" | "gfx942" | "gfx950" | "gfx9-4-generic" => {
                format!("next_free_vgpr {}; accum_offset 64", 64 + self.agprs)
            }
            _ => "next_free_vgpr 64".into(),
        };
        let directives = [
            "user_sgpr_kernarg_segment_ptr 1; next_free_sgpr 32; group_segment_fixed_size 1024",
            accumulators,
            self.directives,
        ];
        let directives = directives.iter().flat_map(|list| list.split(';')).filter(|directive| !directive.is_empty());
        let source = format!(
            ".text\n.globl k\n.p2align 8\n.type k,@function\nk:\n{}\ns_endpgm\n.rodata\n.p2align 6\n.amdhsa_kernel k\n{}.end_amdhsa_kernel
.amdgpu_metadata
---
amdhsa.version: [1, 2]
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .kernarg_segment_size: 16
    .kernarg_segment_align: 8
    .group_segment_fixed_size: 1024
    .private_segment_fixed_size: 0
    .max_flat_workgroup_size: 256
    .wavefront_size: {}
    .sgpr_count: 32
    .vgpr_count: 64
    .args:
      - {{ .offset: 0, .size: 8, .value_kind: {} }}
      - {{ .offset: 8, .size: 4, .value_kind: hidden_block_count_x }}
...
.end_amdgpu_metadata\n",
            self.body.replace(';', "\n"),
            directives.map(|directive| format!(".amdhsa_{}\n", directive.trim())).collect::<String>(),
            self.target.wave_size(),
            if self.launch.images.is_empty() { "global_buffer" } else { "image" },
        );
        let object = wavec_asm::assemble(&source, &self.target).unwrap_or_else(|error| {
            panic!("{error} at {:?}", source[error.loc.offset().unwrap_or(0)..].lines().next());
        });
        CodeObject::parse(&wavec_elf::link(&[object]).unwrap()).unwrap()
    }

    fn try_run(&self) -> Result<Outcome, Error> {
        let mut arguments = [Argument::Buffer((0..WORDS as u32).flat_map(u32::to_le_bytes).collect())];
        let mut output = Vec::new();
        let statistics =
            wavec_emu::run_with(&self.code_object(), &self.launch, &mut arguments, &self.options, &mut output)?;
        let [Argument::Buffer(bytes) | Argument::Bytes(bytes)] = arguments;
        let words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
        Ok(Outcome { words, statistics, output: String::from_utf8(output).unwrap() })
    }

    fn run(&self) -> Outcome {
        self.try_run().unwrap_or_else(|error| panic!("{error}\non {}: {}", self.target, self.body))
    }

    fn fault(&self) -> Fault {
        match self.try_run() {
            Err(Error::Fault(fault)) => *fault,
            other => panic!("no fault, but {:?} on {}: {}", other.err(), self.target, self.body),
        }
    }
}

/// Puts the buffer's address into `s[4:5]` and four times the work-item's id into `v1`. For gfx9 to gfx11.
const PROLOGUE: &str = "s_load_dwordx2 s[4:5], s[0:1], 0; v_lshlrev_b32 v1, 2, v0; s_waitcnt lgkmcnt(0)";

//! How processors differ in what the emulator models.
//!
//! This is worked out from the ISA version alone, not from the compiler's feature table, so that a wrong row there
//! cannot excuse the code that it caused.

use wavec_isa::Target;

use crate::simd::Simd;
use crate::tools::timing::Rates;

/// Which table of matrix wait states and pass counts applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixCore {
    None,
    Cdna1,
    Cdna2,
    Cdna3,
    Cdna4,
}

/// What a 16-bit result does to the other half of its register, when no modifier picks the half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighHalf {
    Zeroed,
    /// Kept by the three-operand instructions that have `op_sel`, zeroed by the others.
    KeptByOpSel,
    Kept,
}

/// The generation that brought in a layout of bit fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    Gfx6,
    Gfx9,
    Gfx10,
    Gfx11,
}

/// How the scratch instructions find a wave's private memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatScratch {
    /// The kernel sets FLAT_SCRATCH to a size and an offset in units of 256 bytes.
    Offset,
    /// The kernel sets FLAT_SCRATCH to an address.
    Pointer,
    /// Hardware sets it.
    Architected,
}

/// Which caches there are, and what the cache bits mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheDesign {
    Gcn,
    Cdna3,
    Rdna1,
    Rdna3,
    Rdna4,
}

#[derive(Clone, Debug)]
pub struct Hardware {
    pub rates: Rates,
    /// What the host has to emulate it with.
    pub simd: Simd,

    // Registers and dispatch.
    pub high_half: HighHalf,
    pub packed_work_item_ids: bool,
    /// Workgroup and wave ids arrive in trap registers.
    pub architected_ids: bool,
    /// AGPRs follow the VGPRs in one allocation.
    pub unified_vgprs: bool,
    /// The descriptor says how many SGPRs a wave gets.
    pub counted_sgprs: bool,
    pub sgpr_granule: u16,
    /// How many SGPRs at the end of the allocation a kernel gives up by using FLAT_SCRATCH.
    pub flat_scratch_sgprs: u16,
    pub vgpr_granule: u16,
    pub preloads_arguments: bool,
    /// A workgroup is spread over two compute units, unless it runs in CU mode.
    pub pairs_compute_units: bool,

    // Arithmetic.
    pub ieee_mode_bit: bool,
    pub omod_in_any_mode: bool,
    pub min_max_flush: bool,
    pub integer_clamp: bool,
    /// `s_max` sets SCC if its operands are equal.
    pub max_tie_sets_scc: bool,
    pub narrow_trig_range: bool,
    pub broken_div_scale_flag: bool,
    pub unsigned_zero_fp8: bool,
    pub cmpx_writes_mask: bool,
    pub matrix_core: MatrixCore,
    /// Each half of the wave holds a whole copy of WMMA's inputs.
    pub replicated_wmma_inputs: bool,
    pub bpermute_within_halves: bool,

    // Memory.
    pub cache_design: CacheDesign,
    pub lds_size: u32,
    pub loads_to_lds: bool,
    pub m0_limits_lds: bool,
    /// The LDS bounds check looks at the address register before the offset is added.
    pub lds_base_checked: bool,
    pub lds_needs_alignment: bool,
    /// Of a buffer resource's last word, and with it the rules for range checks.
    pub resource_layout: Layout,
    pub flat_scratch: FlatScratch,
    pub signed_scratch_base: bool,
    pub scratch_swizzle_carry_bug: bool,
    pub flat_offset_bug: bool,
    /// A 16-bit load zeroes the other half of its register, as it does with SRAM ECC.
    pub d16_loads_clobber: bool,
    pub xnack_replay: bool,
    pub memory_atomics_flush: bool,

    // Counters.
    /// Of `s_waitcnt`'s operand.
    pub wait_layout: Layout,
    pub store_counter: bool,
    /// Scalar memory has a counter apart from LDS, and cache controls are counted.
    pub split_counters: bool,
    pub flat_in_order: bool,
    /// There are no global instructions, so a flat one may stand for one, and then need not wait for LDS.
    pub flat_is_global: bool,
    pub loads_write_in_order: bool,
    pub stores_hold_data: bool,

    // Hazards and errata. The rules say what each means.
    /// The hazards that `llc` 22 does not guard count too.
    pub strict: bool,
    pub manual_wait_states: bool,
    pub setreg_wait_states: u8,
    /// The bits of `s_nop`'s operand that count.
    pub nop_mask: u16,
    pub wide_store_wait_states: u8,
    pub smem_sgpr_hazard: bool,
    pub vmem_sgpr_hazard: bool,
    pub m0_message_hazard: bool,
    pub m0_index_hazard: bool,
    pub smem_corrupts_vccz: bool,
    pub valu_forwarding_hazards: bool,
    pub shift64_last_register_bug: bool,
    pub rdna1_errata: bool,
    pub denorm_mode_hazard: bool,
    pub cmpx_permlane_hazard: bool,
    pub trans_use_hazard: bool,
    pub wave64_forwarding_hazards: bool,
    pub sgpr_read_hazard: bool,
    pub status_read_hazard: bool,
    pub runs_in_halves: bool,
}

/// The major, minor and stepping number in a name such as `gfx90a` or `gfx10-3-generic`.
fn isa_version(name: &str) -> [u8; 3] {
    let digits = &name["gfx".len()..];
    let number = |text: &str, radix| u8::from_str_radix(text, radix).unwrap_or(0);
    match digits.split_once('-') {
        Some((major, rest)) => [number(major, 10), number(&rest[..1], 10), 0],
        None => {
            let (major, rest) = digits.split_at(digits.len() - 2);
            [number(major, 10), number(&rest[..1], 16), number(&rest[1..], 16)]
        }
    }
}

impl Hardware {
    pub fn of(target: &Target) -> Hardware {
        let version @ [major, minor, _] = isa_version(target.name());
        let (wave_size, xnack, sramecc) =
            (target.wave_size(), target.xnack().may_be_on(), target.sramecc().may_be_on());
        let matrix_core = match version {
            [9, 0, 8] => MatrixCore::Cdna1,
            [9, 0, 10] => MatrixCore::Cdna2,
            [9, 4, _] => MatrixCore::Cdna3,
            [9, 5, _] => MatrixCore::Cdna4,
            _ => MatrixCore::None,
        };
        let cdna3_up = matches!(matrix_core, MatrixCore::Cdna3 | MatrixCore::Cdna4);
        let cdna2_up = cdna3_up || matrix_core == MatrixCore::Cdna2;
        let rdna1 = major == 10 && minor == 1;
        let layout = match major {
            ..=8 => Layout::Gfx6,
            9 => Layout::Gfx9,
            10 => Layout::Gfx10,
            _ => Layout::Gfx11,
        };
        Hardware {
            rates: Rates::of(version, matrix_core, wave_size),
            simd: Simd::of_host(),
            high_half: match major {
                ..=8 => HighHalf::Zeroed,
                9 => HighHalf::KeptByOpSel,
                _ => HighHalf::Kept,
            },
            packed_work_item_ids: cdna2_up || major >= 11,
            architected_ids: major >= 12,
            unified_vgprs: cdna2_up,
            counted_sgprs: major <= 9,
            sgpr_granule: if major >= 8 { 16 } else { 8 },
            flat_scratch_sgprs: if major >= 8 { 6 } else { 4 },
            vgpr_granule: if cdna2_up || wave_size == 32 { 8 } else { 4 },
            preloads_arguments: cdna2_up,
            pairs_compute_units: major >= 10,

            ieee_mode_bit: major <= 11,
            omod_in_any_mode: major >= 12,
            min_max_flush: major >= 9,
            integer_clamp: major >= 8,
            max_tie_sets_scc: cdna3_up || version >= [11, 5, 0],
            narrow_trig_range: major <= 8,
            broken_div_scale_flag: major == 6,
            unsigned_zero_fp8: matrix_core == MatrixCore::Cdna3,
            cmpx_writes_mask: major <= 9,
            matrix_core,
            replicated_wmma_inputs: major == 11,
            bpermute_within_halves: major == 10 || major == 11,

            cache_design: match major {
                9 if cdna3_up => CacheDesign::Cdna3,
                ..=9 => CacheDesign::Gcn,
                10 => CacheDesign::Rdna1,
                11 => CacheDesign::Rdna3,
                _ => CacheDesign::Rdna4,
            },
            lds_size: match version {
                [6, ..] => 32 << 10,
                [9, 5, _] => 160 << 10,
                _ => 64 << 10,
            },
            loads_to_lds: major <= 10,
            m0_limits_lds: major <= 8,
            lds_base_checked: major == 6,
            lds_needs_alignment: major <= 8,
            resource_layout: layout,
            flat_scratch: match major {
                ..=8 => FlatScratch::Offset,
                9 | 10 if !cdna3_up => FlatScratch::Pointer,
                _ => FlatScratch::Architected,
            },
            signed_scratch_base: major >= 12,
            scratch_swizzle_carry_bug: major == 11,
            flat_offset_bug: rdna1,
            d16_loads_clobber: sramecc,
            xnack_replay: xnack,
            memory_atomics_flush: matches!(matrix_core, MatrixCore::Cdna1 | MatrixCore::Cdna2),

            wait_layout: layout,
            store_counter: major >= 10,
            split_counters: major >= 12,
            flat_in_order: major >= 10,
            flat_is_global: major <= 8,
            loads_write_in_order: major <= 11,
            stores_hold_data: major == 6,

            strict: false,
            manual_wait_states: major <= 9,
            setreg_wait_states: if major <= 7 { 1 } else { 2 },
            nop_mask: if major <= 7 { 7 } else { 15 },
            wide_store_wait_states: match major {
                9 if cdna3_up => 2,
                7..=9 => 1,
                _ => 0,
            },
            smem_sgpr_hazard: major == 6,
            vmem_sgpr_hazard: major == 8 || major == 9,
            m0_message_hazard: major == 8 || major == 9,
            m0_index_hazard: major == 9,
            smem_corrupts_vccz: major <= 7,
            valu_forwarding_hazards: cdna3_up,
            shift64_last_register_bug: matrix_core == MatrixCore::Cdna2,
            rdna1_errata: rdna1,
            denorm_mode_hazard: major == 10,
            cmpx_permlane_hazard: rdna1 || major >= 11,
            trans_use_hazard: major == 11 && minor == 0,
            wave64_forwarding_hazards: major == 11 && wave_size == 64,
            sgpr_read_hazard: major >= 12,
            status_read_hazard: major >= 12,
            runs_in_halves: major >= 10 && wave_size == 64,
        }
    }

    /// For [`crate::check_strictly`].
    pub fn strictly(target: &Target) -> Hardware {
        let hardware = Hardware::of(target);
        // Generic code must suit the slowest matrix core of its family.
        let may_be_cdna4 = hardware.matrix_core == MatrixCore::Cdna3 && target.name().ends_with("generic");
        Hardware {
            strict: true,
            matrix_core: if may_be_cdna4 { MatrixCore::Cdna4 } else { hardware.matrix_core },
            // LLVM's pull request 183839 extends it beyond gfx90a.
            shift64_last_register_bug: hardware.unified_vgprs,
            ..hardware
        }
    }
}

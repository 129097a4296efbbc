//! Finds the op that a mnemonic names. Any generation's spelling will do, unless the target gives it another meaning.

use crate::cursor::{error_at, lower_case};
use wavec_base::{Diagnostic, Result};
use wavec_isa::{Encoding, Op, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    None,
    Short,
    Vop3,
    Sdwa,
    Dpp,
    Vop3Dpp,
    /// The prefix `v_dual_`.
    Dual,
}

const SUFFIXES: [(&str, Suffix); 6] = [
    ("_e32", Suffix::Short),
    ("_e64", Suffix::Vop3),
    ("_sdwa", Suffix::Sdwa),
    ("_e64_dpp", Suffix::Vop3Dpp),
    ("_e32_dpp", Suffix::Dpp),
    ("_dpp", Suffix::Dpp),
];

/// Spellings that no generation prints.
const ALIASES: &[(&str, Op)] = &[
    ("v_accvgpr_read", Op::V_ACCVGPR_READ_B32),
    ("v_accvgpr_write", Op::V_ACCVGPR_WRITE_B32),
    ("v_add3_nc_u32", Op::V_ADD3_U32),
    ("v_xor_add_u32", Op::V_XAD_U32),
    ("v_interp_p2_new_f32", Op::V_INTERP_P2_F32),
    ("v_cmp_tru_i32", Op::V_CMP_T_I32),
    ("v_cmp_tru_u32", Op::V_CMP_T_U32),
    ("v_cmp_tru_i64", Op::V_CMP_T_I64),
    ("v_cmp_tru_u64", Op::V_CMP_T_U64),
    ("s_add_u64", Op::S_ADD_NC_U64),
    ("s_sub_u64", Op::S_SUB_NC_U64),
    ("ds_subrev_u32", Op::DS_RSUB_U32),
    ("ds_subrev_u64", Op::DS_RSUB_U64),
    ("ds_subrev_rtn_u32", Op::DS_RSUB_RTN_U32),
    ("ds_subrev_rtn_u64", Op::DS_RSUB_RTN_U64),
    ("flat_atomic_csub_u32", Op::FLAT_ATOMIC_SUB_CLAMP_U32),
    ("image_atomic_min_num_flt", Op::IMAGE_ATOMIC_MIN_FLT),
    ("image_atomic_max_num_flt", Op::IMAGE_ATOMIC_MAX_FLT),
    ("bvh_intersect_ray", Op::IMAGE_BVH_INTERSECT_RAY),
    ("bvh64_intersect_ray", Op::IMAGE_BVH64_INTERSECT_RAY),
    ("bvh8_intersect_ray", Op::IMAGE_BVH8_INTERSECT_RAY),
    ("bvh_dual_intersect_ray", Op::IMAGE_BVH_DUAL_INTERSECT_RAY),
];

/// Ops that a later generation replaced with one that LLVM takes the old name for.
const SUCCESSORS: &[(Op, Op)] = &[
    (Op::DS_BVH_STACK_RTN_B32, Op::DS_BVH_STACK_PUSH4_POP1_RTN_B32),
    (Op::V_MUL_LO_I32, Op::V_MUL_LO_U32),
    (Op::V_DOT4_I32_I8, Op::V_DOT4_I32_IU8),
    (Op::V_DOT8_I32_I4, Op::V_DOT8_I32_IU4),
];

pub struct Mnemonic {
    pub op: Op,
    pub suffix: Suffix,
    /// Whether it says that the load goes to LDS.
    pub writes_lds: bool,
}

#[inline]
fn choose(target: &Target, name: &str, dual: bool) -> Option<Op> {
    let exists = |op: &Op| target.encoding(*op).is_some_and(|encoding| dual || encoding != Encoding::Vopd);
    match Op::spelled(name) {
        [only] if exists(only) => Some(*only),
        [] => ALIASES.iter().find(|(alias, _)| *alias == name).map(|(_, op)| *op).filter(exists),
        ops => {
            let successors = SUCCESSORS.iter().filter(|(old, _)| ops.contains(old)).map(|(_, new)| *new);
            let mut present = ops.iter().copied().chain(successors).filter(exists);
            present.clone().find(|&op| target.mnemonic(op) == name).or_else(|| present.next())
        }
    }
}

/// A matrix instruction in the older style, `32x32x4bf16` for `32x32x4_2b_bf16`.
fn terse_matrix_op(target: &Target, name: &str) -> Option<Op> {
    Op::all().iter().copied().filter(|&op| target.supports(op)).find(|op| {
        op.info().matrix_shape().is_some_and(|shape| {
            let (kind, rest) = op.name().split_at(op.name().find('x').unwrap_or(0));
            name.strip_prefix(kind)
                .is_some_and(|written| written == rest.replace(&format!("_{}b_", shape.blocks), "").replace('_', ""))
        })
    })
}

impl Mnemonic {
    #[inline]
    pub fn find(target: &Target, text: &str, start: usize) -> Result<Mnemonic> {
        let lower = lower_case(text);
        let split = SUFFIXES.iter().find_map(|&(text, suffix)| Some((lower.strip_suffix(text)?, suffix)));
        let (name, suffix) = split.unwrap_or((&lower, Suffix::None));
        if let Some(op) = choose(target, name, false) {
            return Ok(Mnemonic { op, suffix, writes_lds: false });
        }
        let (plain, suffix, writes_lds) = match name.strip_prefix("v_dual_") {
            Some(rest) => (format!("v_{rest}"), Suffix::Dual, false),
            None => (name.replacen("_load_lds_", "_load_", 1), suffix, name.contains("_load_lds_")),
        };
        let op = choose(target, &plain, suffix == Suffix::Dual)
            .or_else(|| terse_matrix_op(target, name))
            .ok_or_else(|| refuse(target, text, &plain, start))?;
        Ok(Mnemonic { op, suffix, writes_lds })
    }
}

#[cold]
fn refuse(target: &Target, text: &str, name: &str, start: usize) -> Diagnostic {
    let alias = ALIASES.iter().find(|(alias, _)| *alias == name).map(|(_, op)| op);
    if let Some(&op) = Op::spelled(name).first().or(alias) {
        return error_at(start, format!("`{text}` {}", target.explain_missing(op)));
    }
    let known = Op::all().iter().filter(|&&op| target.supports(op)).map(|&op| target.mnemonic(op));
    let near =
        known.filter(|known| known.len().abs_diff(name.len()) <= 2).map(|known| (edit_distance(known, name), known));
    match near.min().filter(|(distance, _)| *distance <= 2) {
        Some((_, known)) => error_at(start, format!("unknown instruction `{text}`; did you mean `{known}`?")),
        None => error_at(start, format!("unknown instruction `{text}`")),
    }
}

fn edit_distance(a: &str, b: &str) -> usize {
    let mut row: Vec<usize> = (0..=b.len()).collect();
    for (index, a) in a.bytes().enumerate() {
        let mut diagonal = std::mem::replace(&mut row[0], index + 1);
        for (column, b) in b.bytes().enumerate() {
            let best = (diagonal + usize::from(a != b)).min(row[column] + 1).min(row[column + 1] + 1);
            diagonal = std::mem::replace(&mut row[column + 1], best);
        }
    }
    row[b.len()]
}

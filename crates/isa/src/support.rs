//! What an op is on one target: whether it exists, its spelling, forms, operand sizes and timing.

use crate::op::Site;
use crate::{Caps, Encoding, Feature, Flags, Form, Kind, Mods, Op, OperandType, Processor, Target, Unit};

impl Target {
    #[inline]
    pub(crate) fn site(&self, op: Op) -> Option<&'static Site> {
        op.info().site(self.generation()).filter(|site| site.needs.is_none_or(|feature| self.has(feature)))
    }

    #[inline]
    pub fn supports(&self, op: Op) -> bool {
        self.site(op).is_some_and(|site| site.encoding != Encoding::Vopd)
    }

    /// How this target spells `op`, without a suffix for the form.
    #[inline]
    pub fn mnemonic(&self, op: Op) -> &'static str {
        self.site(op).map_or(op.name(), Site::name)
    }

    /// The layout of the op's shortest form.
    #[inline]
    pub fn encoding(&self, op: Op) -> Option<Encoding> {
        self.site(op).map(|site| site.encoding)
    }

    /// Which of `clamp`, `omod` and `op_sel` the op's VOP3 form takes, and which further forms it has.
    #[inline]
    pub fn caps(&self, op: Op) -> Caps {
        self.site(op).map_or(Caps::NONE, |site| site.caps)
    }

    /// Whether the op really has this form: `v_fma_f32` has no `Short` one, and `v_fmaak_f32` no `Vop3` one.
    #[inline]
    pub fn has_form(&self, op: Op, form: Form) -> bool {
        self.site(op).is_some_and(|site| self.site_has_form(op, site, form))
    }

    #[inline]
    pub(crate) fn site_has_form(&self, op: Op, site: &Site, form: Form) -> bool {
        use Encoding::*;
        match form {
            Form::Short => !matches!(site.encoding, Vop3 | Vop3p | Vinterp | Vopd),
            Form::Vop3 => {
                matches!(site.encoding, Vop1 | Vop2 | Vopc | Vintrp | Vop3 | Vop3p | Vinterp)
                    && !site.caps.has(Caps::NO_VOP3)
            }
            Form::Sdwa => site.caps.has(Caps::SDWA),
            Form::Dpp16 => site.caps.has(Caps::DPP),
            Form::Dpp8 => site.caps.has(Caps::DPP) && self.has(Feature::Dpp8),
            Form::Vop3Dpp16 | Form::Vop3Dpp8 => site.caps.has(Caps::VOP3_DPP),
            Form::DualX | Form::DualY => {
                self.has(Feature::Vopd)
                    && self.is_wave32()
                    && dual_opcode(op).is_some_and(|opcode| opcode < 16 || form == Form::DualY)
            }
        }
    }

    /// The form that is encoded when `form` is asked for: `Short` and `Vop3` stand in for each other if the op has
    /// only one of them.
    #[inline]
    pub fn resolve_form(&self, op: Op, form: Form) -> Option<Form> {
        self.resolve_site_form(op, self.site(op)?, form)
    }

    #[inline]
    pub(crate) fn resolve_site_form(&self, op: Op, site: &Site, form: Form) -> Option<Form> {
        match form {
            _ if self.site_has_form(op, site, form) => Some(form),
            _ if site.encoding == Encoding::Vopd => None,
            Form::Short => Some(Form::Vop3),
            Form::Vop3 => Some(Form::Short),
            _ => None,
        }
    }

    /// Says why the target has no `op`: the feature that it lacks, and the processors that have the op.
    #[cold]
    pub fn explain_missing(&self, op: Op) -> String {
        let has_op = |processor: &&'static Processor| Target::new(processor).supports(op);
        let with: Vec<_> = Processor::all().iter().filter(has_op).collect();
        // Of the features that this target lacks, the one whose processors are most nearly the op's.
        let misfits = |feature: &Feature| Processor::all().iter().filter(|p| p.has(*feature) != has_op(p)).count();
        let family = op.name().split('_').next().unwrap_or_default();
        let common = Feature::ALL.iter().copied().filter(|&feature| {
            let is_group = ["gfx", "ci-", "gcn-"].iter().any(|prefix| feature.name().starts_with(prefix));
            let explains = is_group || feature.name().contains("inst") && misfits(&feature) == 0;
            explains && !self.has(feature) && with.iter().all(|processor| processor.has(feature))
        });
        let needs = |target: &Target| op.info().site(target.generation()).and_then(|site| site.needs);
        let elsewhere = with.first().and_then(|processor| needs(&Target::new(processor)));
        let feature = needs(self).or_else(|| {
            common.min_by_key(|&feature| {
                (misfits(&feature), Some(feature) != elsewhere, !feature.name().contains(family))
            })
        });
        let reason = feature.map_or(String::new(), |feature| format!(", which lacks the feature `{}`", feature.name()));
        let names: Vec<_> = with.iter().map(|processor| processor.name).collect();
        format!("is not available on {}{reason}; these processors have it: {}", self.name(), names.join(", "))
    }

    /// Whether the op has this def. `v_cmpx` loses its own with [`Feature::NoSdstCmpx`].
    #[inline]
    pub fn has_def(&self, op: Op, index: usize) -> bool {
        let info = op.info();
        index < info.defs().len()
            && !(info.unit == Unit::Valu && info.has(Flags::WRITES_EXEC) && self.has(Feature::NoSdstCmpx))
    }

    /// The size of a def. For images, and with `tfe`, it depends on the modifiers too.
    #[inline]
    pub fn def_dwords(&self, op: Op, index: usize) -> u8 {
        op.info().defs().get(index).map_or(0, |&ty| self.operand_dwords(op, ty, true))
    }

    /// The size of a source. An address register's size depends on the addressing mode too.
    #[inline]
    pub fn src_dwords(&self, op: Op, index: usize, mods: &Mods) -> u8 {
        let info = op.info();
        let Some(&ty) = info.srcs().get(index) else { return 0 };
        if info.has(Flags::MIXED_FORMATS) && index < 2 {
            // The formats are two of 8 bits, two of 6 and one of 4.
            return match [mods.matrix().cbsz, mods.matrix().blgp][index] {
                2 | 3 => 6,
                4 => 4,
                _ => 8,
            };
        }
        let is_result = match info.unit {
            Unit::Matrix => index + 1 == info.srcs().len(),
            _ => index == 3,
        };
        self.operand_dwords(op, ty, is_result)
    }

    #[inline]
    fn operand_dwords(&self, op: Op, ty: OperandType, is_result: bool) -> u8 {
        let info = op.info();
        match info.unit {
            _ if ty.kind == Kind::LaneMask => self.mask_dwords(),
            // The tables give gfx12's sizes in wave32.
            Unit::Matrix if self.has(Feature::WmmaReplicatedInputs) && is_result => 8 / self.mask_dwords(),
            Unit::Matrix if self.has(Feature::WmmaReplicatedInputs) => 2 * ty.dwords(),
            Unit::Matrix if self.has(Feature::Wmma) => ty.dwords().div_ceil(self.mask_dwords()),
            Unit::Global if is_result && info.has(Flags::CROSS_LANE) => ty.dwords() / self.mask_dwords(),
            Unit::Buffer if is_result && info.components != 0 && self.has(Feature::UnpackedD16) => info.components,
            _ => ty.dwords(),
        }
    }

    /// How many passes of four cycles an MFMA takes, or 0 for any other op. `mods` matters for mixed formats alone.
    pub fn matrix_passes(&self, op: Op, mods: &Mods) -> u32 {
        let info = op.info();
        let Some(shape) = info.matrix_shape().filter(|_| self.has(Feature::Mai)) else { return 0 };
        let full = match shape.m {
            4 => 2,
            16 => 8,
            _ => 16,
        };
        if info.has(Flags::DOUBLE) {
            return if shape.m == 4 { 4 } else { 8 << u32::from(self.has(Feature::LateMatrixResults)) };
        }
        let halved = if info.has(Flags::MIXED_FORMATS) {
            mods.matrix().cbsz >= 2 && mods.matrix().blgp >= 2
        } else {
            self.has(Feature::Cdna3Insts) && shape.blocks == 1 && info.srcs()[0].bits > 32
        };
        if halved { full / 2 } else { full }
    }
}

/// The VOPD opcodes in order. Those from 16 on exist only in the second half.
pub(crate) const DUAL_OPS: [Option<Op>; 19] = {
    use Op::*;
    [
        Some(V_FMAC_F32),
        Some(V_FMAAK_F32),
        Some(V_FMAMK_F32),
        Some(V_MUL_F32),
        Some(V_ADD_F32),
        Some(V_SUB_F32),
        Some(V_SUBREV_F32),
        Some(V_MUL_DX9_ZERO_F32),
        Some(V_MOV_B32),
        Some(V_CNDMASK_B32),
        Some(V_MAX_F32),
        Some(V_MIN_F32),
        Some(V_DOT2ACC_F32_F16),
        Some(V_DOT2ACC_F32_BF16),
        None,
        None,
        Some(V_ADD_NC_U32),
        Some(V_LSHLREV_B32),
        Some(V_AND_B32),
    ]
};

#[inline]
pub(crate) fn dual_opcode(op: Op) -> Option<u32> {
    DUAL_OPS.iter().position(|&known| known == Some(op)).map(|opcode| opcode as u32)
}

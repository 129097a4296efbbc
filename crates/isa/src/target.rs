//! A processor with its modes, and the ways to name one.

use crate::feature::FeatureSet;
use crate::{Feature, Generation, Limits, Processor, Reg};
use std::fmt;
use wavec_base::{Diagnostic, Result};

/// The state of xnack or sramecc that code is compiled for. The values are those of the ELF flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Setting {
    Unsupported,
    /// The code must work either way.
    Any,
    Off,
    On,
}

impl Setting {
    /// `On` or `Any`.
    #[inline]
    pub fn may_be_on(self) -> bool {
        matches!(self, Setting::Any | Setting::On)
    }
}

/// What code is compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    processor: &'static Processor,
    features: FeatureSet,
    generation: Generation,
    xnack: Setting,
    sramecc: Setting,
}

/// The modes, each with the feature that a processor needs in order to turn it on.
const MODES: [(Feature, Option<Feature>); 7] = [
    (Feature::Wave32, Some(Feature::Wave32Support)),
    (Feature::CuMode, None),
    (Feature::TgSplit, Some(Feature::TgSplitSupport)),
    (Feature::RealTrue16, Some(Feature::True16)),
    (Feature::EnableFlatScratch, Some(Feature::ScratchInsts)),
    (Feature::UnalignedAccessMode, None),
    (Feature::PreciseMemory, None),
];

const GENERIC_VERSION_1: u32 = 1 << 24;

impl Target {
    /// With the processor's default modes: wave32 and WGP mode where they exist, and the unaligned access mode that
    /// the HSA runtime sets.
    pub fn new(processor: &'static Processor) -> Target {
        let setting = |support| if processor.has(support) { Setting::Any } else { Setting::Unsupported };
        Target {
            processor,
            features: processor.features.with(&[Feature::UnalignedAccessMode]),
            generation: processor.generation,
            xnack: setting(Feature::XnackSupport),
            sramecc: setting(Feature::SrameccSupport),
        }
    }

    /// Reads a target id such as `gfx90a:xnack-` or `tahiti`, with or without `amdgcn-amd-amdhsa--` in front.
    pub fn parse(id: &str) -> Result<Target> {
        let lower = id.trim().to_ascii_lowercase();
        let mut parts = lower.strip_prefix("amdgcn-amd-amdhsa--").unwrap_or(&lower).split(':');
        let name = parts.next().unwrap_or_default();
        let processor = Processor::named(name).ok_or_else(|| {
            Diagnostic::new(format!("unknown processor `{name}`; `wavec targets` lists the known ones"))
        })?;
        let mut target = Target::new(processor);
        for part in parts {
            match part {
                "xnack+" | "xnack-" | "sramecc+" | "sramecc-" => {
                    target.set(&part[..part.len() - 1], part.ends_with('+'))?
                }
                _ => {
                    let expected = "expected xnack+, xnack-, sramecc+ or sramecc-";
                    return Err(Diagnostic::new(format!("bad setting `{part}` in the target id `{id}`: {expected}")));
                }
            }
        }
        Ok(target)
    }

    /// Applies a user's list such as `+wavefrontsize64,+cumode`. It refuses unknown names, and anything that would
    /// make the processor other than it is.
    pub fn with_features(mut self, list: &str) -> Result<Target> {
        for item in feature_items(list) {
            let (name, on) = item?;
            self.set(&name.to_ascii_lowercase(), on)?;
        }
        Ok(self)
    }

    /// Applies a function's `target-features`, which may have been written for another processor: only the modes
    /// that this one has take effect.
    pub fn with_ir_features(mut self, list: &str) -> Target {
        let is_mode = |name: &str| {
            matches!(name, "xnack" | "sramecc" | "wavefrontsize64") || MODES.iter().any(|mode| mode.0.name() == name)
        };
        for (name, on) in feature_items(list).flatten().filter(|item| is_mode(item.0)) {
            // A refused item changes nothing.
            let _ = self.set(name, on);
        }
        self
    }

    fn set(&mut self, name: &str, on: bool) -> Result<()> {
        let processor = self.processor;
        let lacks = || Err(Diagnostic::new(format!("{} does not have `{name}`", processor.name)));
        let (feature, on) = match name {
            "xnack" | "sramecc" => {
                let setting = if name == "xnack" { &mut self.xnack } else { &mut self.sramecc };
                match (*setting, on) {
                    (Setting::Unsupported, true) => return lacks(),
                    (Setting::Unsupported, false) => {}
                    (_, true) => *setting = Setting::On,
                    (_, false) => *setting = Setting::Off,
                }
                return Ok(());
            }
            // Turning one wave size off does not choose the other: lists such as `+wavefrontsize32,-wavefrontsize64`
            // name both.
            "wavefrontsize64" | "wavefrontsize32" if !on => return Ok(()),
            "wavefrontsize64" => (Feature::Wave32, false),
            _ => (Feature::from_name(name).ok_or_else(|| Diagnostic::new(format!("unknown feature `{name}`")))?, on),
        };
        match MODES.iter().find(|(mode, _)| *mode == feature) {
            Some((_, Some(support))) if on && !processor.has(*support) => return lacks(),
            Some(_) => self.features.set(feature, on),
            None if on == processor.has(feature) => {}
            None if on => return lacks(),
            None => {
                return Err(Diagnostic::new(format!(
                    "`{name}` is part of {} and cannot be turned off",
                    processor.name
                )));
            }
        }
        Ok(())
    }

    /// Sets the wave size, as a kernel descriptor gives it. A processor without wave32 ignores it.
    pub fn with_wave32(mut self, wave32: bool) -> Target {
        self.features.set(Feature::Wave32, wave32 && self.has(Feature::Wave32Support));
        self
    }

    /// The `e_flags` of a code object of version 4 or later.
    pub fn elf_flags(&self) -> u32 {
        let version = if self.processor.is_generic() { GENERIC_VERSION_1 } else { 0 };
        u32::from(self.processor.elf_machine) | (self.xnack as u32) << 8 | (self.sramecc as u32) << 10 | version
    }

    /// The inverse of [`Target::elf_flags`]. The flags do not hold the wave size or the other modes.
    pub fn from_elf_flags(flags: u32) -> Result<Target> {
        let machine = flags as u8;
        let processor = Processor::all().iter().find(|processor| processor.elf_machine == machine);
        let mut target = Target::new(
            processor.ok_or_else(|| Diagnostic::new(format!("unknown processor {machine:#x} in the ELF flags")))?,
        );
        for (setting, shift) in [(&mut target.xnack, 8), (&mut target.sramecc, 10)] {
            if *setting != Setting::Unsupported {
                *setting = [Setting::Any, Setting::Any, Setting::Off, Setting::On][(flags >> shift & 3) as usize];
            }
        }
        Ok(target)
    }

    /// The target id, such as `gfx90a:sramecc+:xnack-`. `Display` gives the same.
    pub fn id(&self) -> String {
        self.to_string()
    }

    #[inline]
    pub fn has(&self, feature: Feature) -> bool {
        self.features.has(feature)
    }

    #[inline]
    pub fn processor(&self) -> &'static Processor {
        self.processor
    }

    /// The processor's `gfx` name.
    pub fn name(&self) -> &'static str {
        self.processor.name
    }

    #[inline]
    pub fn generation(&self) -> Generation {
        self.generation
    }

    #[inline]
    pub fn limits(&self) -> &'static Limits {
        &self.processor.limits
    }

    #[inline]
    pub fn xnack(&self) -> Setting {
        self.xnack
    }

    #[inline]
    pub fn sramecc(&self) -> Setting {
        self.sramecc
    }

    /// Whether a workgroup runs on one CU, as it always does without workgroup processors.
    #[inline]
    pub fn cumode(&self) -> bool {
        self.has(Feature::CuMode) || !self.has(Feature::Wgp)
    }

    #[inline]
    pub fn tgsplit(&self) -> bool {
        self.has(Feature::TgSplit)
    }

    #[inline]
    pub fn is_wave32(&self) -> bool {
        self.has(Feature::Wave32)
    }

    #[inline]
    pub fn wave_size(&self) -> u32 {
        if self.is_wave32() { 32 } else { 64 }
    }

    /// The size of a lane mask.
    #[inline]
    pub fn mask_dwords(&self) -> u8 {
        if self.is_wave32() { 1 } else { 2 }
    }

    /// VCC, as wide as a lane mask.
    #[inline]
    pub fn vcc(&self) -> Reg {
        Reg::VCC.part(0, self.mask_dwords())
    }

    /// EXEC, as wide as a lane mask.
    #[inline]
    pub fn exec(&self) -> Reg {
        Reg::EXEC.part(0, self.mask_dwords())
    }
}

fn feature_items(list: &str) -> impl Iterator<Item = Result<(&str, bool)>> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty()).map(|item| match item.split_at_checked(1) {
        Some(("+", name)) => Ok((name, true)),
        Some(("-", name)) => Ok((name, false)),
        _ => Err(Diagnostic::new(format!("the feature `{item}` needs `+` or `-` in front"))),
    })
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match setting {
                Setting::On => write!(f, ":{name}+")?,
                Setting::Off => write!(f, ":{name}-")?,
                Setting::Any | Setting::Unsupported => {}
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} wave{}", self.wave_size())
    }
}

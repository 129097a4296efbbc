//! Attributes of functions and parameters.

use wavec_ir::{Attributes, Denormals, Flags, FunctionId, ParamFlags};

use super::{Context, Passing, Ty};
use crate::Result;

/// The attributes that matter to a back end, of one function, parameter or argument.
#[derive(Clone, Debug, Default)]
pub struct Attrs {
    pub flags: ParamFlags,
    /// 0 if none is given.
    pub align: u32,
    /// Of `byval` or `byref`.
    pub pointee: Option<Ty>,
    pub always_inline: bool,
    pub no_inline: bool,
    pub unoptimized: bool,
    /// From `denormal_fpenv`.
    pub denormals: Option<Denormals>,
    pub denormals_f32: Option<Denormals>,
    pub strings: Vec<(String, String)>,
}

impl Attrs {
    pub fn of_argument(&self, index: usize) -> Passing {
        Passing { index, flags: self.flags, align: self.align, pointee: self.pointee }
    }

    /// Adds the function attributes of a group.
    pub fn extend(&mut self, group: &Attrs) {
        self.always_inline |= group.always_inline;
        self.no_inline |= group.no_inline;
        self.unoptimized |= group.unoptimized;
        self.denormals = group.denormals.or(self.denormals);
        self.denormals_f32 = group.denormals_f32.or(self.denormals_f32);
        self.strings.extend_from_slice(&group.strings);
    }
}

/// Reads "results" or "results,inputs". The hardware can flush only to a zero of the same sign, and keeping denormals
/// is right under every other mode.
pub fn denormal_mode(text: &str) -> Result<Denormals> {
    let flushes = |mode: &str| match mode.trim() {
        "preserve-sign" | "preservesign" => Ok(true),
        "" | "ieee" | "dynamic" | "positive-zero" | "positivezero" => Ok(false),
        _ => refuse!("`{text}` is not a denormal mode"),
    };
    let (results, inputs) = text.split_once([',', '|']).unwrap_or((text, text));
    Ok(Denormals { flush_inputs: flushes(inputs)?, flush_results: flushes(results)? })
}

/// Reads "least" or "least,most", where a missing bound is 0.
fn bounds(attributes: &Attributes, key: &str) -> Result<Option<(u32, u32)>> {
    let Some(text) = attributes.string(key) else { return Ok(None) };
    let (least, most) = text.split_once(',').unwrap_or((text, "0"));
    match (least.trim().parse(), most.trim().parse()) {
        (Ok(least), Ok(most)) => Ok(Some((least, most))),
        _ => refuse!("the attribute \"{key}\" takes one or two numbers, not \"{text}\""),
    }
}

/// The fast-math flags that a function's attributes give to all of its operations.
pub fn float_flags(attributes: &Attributes) -> Flags {
    [("no-nans-fp-math", Flags::NNAN), ("no-infs-fp-math", Flags::NINF), ("no-signed-zeros-fp-math", Flags::NSZ)]
        .into_iter()
        .filter(|(key, _)| attributes.string(key) == Some("true"))
        .fold(Flags::NONE, |flags, (_, flag)| flags | flag)
}

impl Context {
    pub fn set_attributes(&mut self, function: FunctionId, attrs: Attrs) -> Result<()> {
        let bytes = attrs.strings.iter().map(|pair| size_of_val(pair) + pair.0.len() + pair.1.len());
        self.budget.spend_on_bytes(bytes.sum())?;
        let attributes = &mut self.module.functions[function].attributes;
        (attributes.always_inline, attributes.no_inline) = (attrs.always_inline, attrs.no_inline);
        attributes.unoptimized = attrs.unoptimized;
        attributes.strings = attrs.strings;
        let mode = |key| attributes.string(key).map(denormal_mode).transpose();
        let (all, single) = (mode("denormal-fp-math")?, mode("denormal-fp-math-f32")?);
        attributes.denormals = attrs.denormals.or(all).unwrap_or_default();
        attributes.denormals_f32 = attrs.denormals_f32.or(single).unwrap_or(attributes.denormals);
        // Like LLVM, fall back on the default range where the stated one is impossible.
        let sizes = bounds(attributes, "amdgpu-flat-work-group-size")?;
        attributes.flat_workgroup_size = sizes.filter(|&(least, most)| 1 <= least && least <= most && most <= 1024);
        attributes.waves_per_eu = bounds(attributes, "amdgpu-waves-per-eu")?.unwrap_or_default();
        Ok(())
    }
}

//! The metadata that changes what code means or how it may be compiled. The rest is never parsed.

use std::ops::Range;

use rustc_hash::FxHashMap;
use wavec_ir::{Access, AccessFlags, Block, Flags, Function, FunctionId, Op, OpenClParam, Value};

use super::{Body, Budget, Context};
use crate::Result;

/// A reader's handle on a metadata tuple.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    String(String),
    Int(u64),
    Float(f32),
    Node(Node),
    Other,
}

pub trait Metadata {
    /// A string is its own one item, and any other node that is not a tuple has none.
    fn items(&self, node: Node) -> Result<Vec<Item>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Attachment {
    Flag(AccessFlags),
    FpMath,
    AliasScope,
    NoAlias,
    NoAliasSpace,
    Relaxations,
    RequiredSize,
    ArgType,
    ArgBaseType,
    ArgAccess,
    ArgQualifiers,
    ArgName,
}

impl Attachment {
    #[inline]
    pub fn from_name(name: &[u8]) -> Option<Attachment> {
        use Attachment::*;
        Some(match name {
            b"invariant.load" => Flag(AccessFlags::INVARIANT),
            b"nontemporal" => Flag(AccessFlags::NONTEMPORAL),
            b"amdgpu.noclobber" => Flag(AccessFlags::UNCLOBBERED),
            b"amdgpu.last.use" => Flag(AccessFlags::LAST_USE),
            b"amdgpu.no.fine.grained.memory" => Flag(AccessFlags::NO_FINE_GRAINED),
            b"amdgpu.no.remote.memory" => Flag(AccessFlags::NO_REMOTE),
            b"amdgpu.ignore.denormal.mode" => Flag(AccessFlags::IGNORE_DENORMAL_MODE),
            b"fpmath" => FpMath,
            b"alias.scope" => AliasScope,
            b"noalias" => NoAlias,
            b"noalias.addrspace" => NoAliasSpace,
            b"mmra" => Relaxations,
            b"reqd_work_group_size" => RequiredSize,
            b"kernel_arg_type" => ArgType,
            b"kernel_arg_base_type" => ArgBaseType,
            b"kernel_arg_access_qual" => ArgAccess,
            b"kernel_arg_type_qual" => ArgQualifiers,
            b"kernel_arg_name" => ArgName,
            _ => return None,
        })
    }
}

/// A function's alias scopes, and what each of its attachments came to.
#[derive(Clone, Default)]
pub(super) struct Scopes {
    /// The scope of each bit.
    bits: Vec<Node>,
    /// The scopes that are declared outside the entry block.
    local: Vec<Node>,
    summaries: FxHashMap<(Attachment, Node), u32>,
    /// The `!noalias` of intrinsics, which have no `Access` to hold it.
    of_intrinsics: Vec<(Value, u32)>,
}

impl Scopes {
    /// The bit of each scope in a list, or 0 for those that came too late for one.
    fn bits_of(&mut self, items: &[Item]) -> impl Iterator<Item = u32> {
        items.iter().map(|item| {
            let Item::Node(scope) = *item else { return 0 };
            if !self.bits.contains(&scope) && self.bits.len() < 32 {
                self.bits.push(scope);
            }
            self.bits.iter().position(|&known| known == scope).map_or(0, |bit| 1 << bit)
        })
    }

    /// A scope that is declared in a loop holds within one iteration only, which the IR cannot say.
    pub(super) fn drop_local(&self, function: &mut Function) {
        let local = (0..self.bits.len()).filter(|&bit| self.local.contains(&self.bits[bit]));
        let local = local.fold(0, |mask, bit| mask | 1 << bit);
        if local != 0 {
            for access in function.accesses.values_mut() {
                access.noalias_scopes &= !local;
                if access.alias_scopes & local != 0 {
                    access.alias_scopes = 0;
                }
            }
        }
        if let Some(filled) = (!self.of_intrinsics.is_empty()).then(|| function.scopes_of_loads_into_lds()).flatten() {
            for &(value, _) in self.of_intrinsics.iter().filter(|(_, noalias)| filled & !noalias == 0) {
                function[value].flags |= Flags::UNTRACKED;
            }
        }
    }
}

/// The spaces that a fence's `amdgpu-synchronize-as` tags leave out.
fn skipped_spaces(budget: &mut Budget, metadata: &dyn Metadata, items: Vec<Item>) -> Result<AccessFlags> {
    let mut tags = Vec::new();
    for item in &items {
        if let Item::Node(tag) = item {
            tags.push(budget.items(metadata, *tag)?);
        }
    }
    tags.push(items);
    let mut named = AccessFlags::NONE;
    for tag in &tags {
        if let [Item::String(prefix), Item::String(space)] = &tag[..]
            && matches!(prefix.as_str(), "amdgpu-synchronize-as" | "amdgpu-as")
        {
            named |= match space.as_str() {
                "local" => AccessFlags::SKIPS_LOCAL,
                "global" => AccessFlags::SKIPS_GLOBAL,
                _ => return Ok(AccessFlags::NONE),
            };
        }
    }
    let all = AccessFlags::SKIPS_LOCAL | AccessFlags::SKIPS_GLOBAL;
    Ok(if named == AccessFlags::NONE { named } else { all.without(named) })
}

impl Body {
    /// What an attachment comes to: flags, scope bits or quarter ulps.
    fn summarize(&mut self, metadata: &dyn Metadata, kind: Attachment, node: Node) -> Result<u32> {
        if let Attachment::Flag(flag) = kind {
            return Ok(flag.0.into());
        }
        if let Some(&summary) = self.scopes.summaries.get(&(kind, node)) {
            return Ok(summary);
        }
        let items = self.budget.items(metadata, node)?;
        let summary = match (kind, &items[..]) {
            (Attachment::FpMath, [Item::Float(ulps), ..]) => (ulps * 4.0) as u32,
            (Attachment::NoAlias, _) => self.scopes.bits_of(&items).fold(0, |mask, bit| mask | bit),
            (Attachment::AliasScope, _) => {
                self.scopes.bits_of(&items).try_fold(0, |mask, bit| (bit != 0).then_some(mask | bit)).unwrap_or(0)
            }
            (Attachment::NoAliasSpace, _) => {
                let excludes = |range: &[Item]| matches!(range, [Item::Int(..=5), Item::Int(6..)]);
                if items.chunks(2).any(excludes) { AccessFlags::NOT_PRIVATE.0.into() } else { 0 }
            }
            (Attachment::Relaxations, _) => skipped_spaces(&mut self.budget, metadata, items)?.0.into(),
            _ => 0,
        };
        self.scopes.summaries.insert((kind, node), summary);
        Ok(summary)
    }

    /// Attaches metadata to the values that one LLVM instruction became.
    pub fn attach(&mut self, metadata: &dyn Metadata, values: Range<u32>, kind: Attachment, node: Node) -> Result<()> {
        let summary = self.summarize(metadata, kind, node)?;
        for value in values.map(Value) {
            let op = self.function[value].op;
            if matches!(op, Op::FDiv | Op::FSqrt) && kind == Attachment::FpMath {
                self.function[value].imm = summary;
            } else if op == Op::Intrinsic && kind == Attachment::NoAlias {
                self.scopes.of_intrinsics.push((value, summary));
            } else if op.is_access() {
                let access: &mut Access = self.function.access_mut(value);
                match kind {
                    Attachment::AliasScope => access.alias_scopes = summary,
                    Attachment::NoAlias => access.noalias_scopes = summary,
                    Attachment::Relaxations if op != Op::Fence => {}
                    Attachment::FpMath => {}
                    _ => access.flags |= AccessFlags(summary as u16),
                }
            }
        }
        Ok(())
    }

    pub(super) fn declare_scopes(&mut self, metadata: &dyn Metadata, list: Node) -> Result<()> {
        if self.block != Block::ENTRY {
            let scopes = self.budget.items(metadata, list)?.into_iter();
            self.scopes.local.extend(scopes.filter_map(|item| if let Item::Node(it) = item { Some(it) } else { None }));
        }
        Ok(())
    }
}

impl Context {
    pub fn attach(&mut self, metadata: &dyn Metadata, id: FunctionId, kind: Attachment, node: Node) -> Result<()> {
        let function = &mut self.module.functions[id];
        let items = self.budget.items(metadata, node)?;
        if kind == Attachment::RequiredSize {
            let [Item::Int(x @ 1..=1024), Item::Int(y @ 1..=1024), Item::Int(z @ 1..=1024)] = items[..] else {
                refuse!("`!reqd_work_group_size` takes three numbers from 1 to 1024");
            };
            function.attributes.required_workgroup_size = Some([x, y, z].map(|size| size as u32));
            return Ok(());
        }
        for (param, item) in function.signature.params.iter_mut().zip(items) {
            let Item::String(text) = item else { continue };
            let field: fn(&mut OpenClParam) -> &mut String = match kind {
                Attachment::ArgType => |opencl| &mut opencl.type_name,
                Attachment::ArgBaseType => |opencl| &mut opencl.base_type_name,
                Attachment::ArgAccess => |opencl| &mut opencl.access,
                Attachment::ArgQualifiers => |opencl| &mut opencl.qualifiers,
                Attachment::ArgName => {
                    param.name = text;
                    continue;
                }
                _ => continue,
            };
            *field(param.opencl.get_or_insert_default()) = text;
        }
        Ok(())
    }

    pub fn named_metadata(&mut self, metadata: &dyn Metadata, name: &[u8], nodes: &[Node]) -> Result<()> {
        for &node in nodes {
            match name {
                b"llvm.module.flags" => {
                    if let [_, Item::String(key), Item::Int(version)] = &self.budget.items(metadata, node)?[..]
                        && matches!(key.as_str(), "amdhsa_code_object_version" | "amdgpu_code_object_version")
                    {
                        self.module.code_object_version = Some((version / 100).min(255) as u8);
                    }
                }
                b"llvm.printf.fmts" => {
                    if let [Item::String(format)] = &self.budget.items(metadata, node)?[..] {
                        self.module.printf_formats.push(format.clone());
                    }
                }
                b"opencl.ocl.version" => {
                    if let [Item::Int(major), Item::Int(minor)] = self.budget.items(metadata, node)?[..] {
                        self.module.opencl_version.get_or_insert([major as u32, minor as u32]);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}

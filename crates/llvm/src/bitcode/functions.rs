//! The records that declare functions.
//!
//! ROCm's OpenCL library has twelve thousand, of which a kernel uses a few. So a library's function joins the module only
//! when something names it.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use wavec_ir::{Linkage, ParamFlags, Symbol};

use super::stream::{Fields, Subblock};
use super::tables::FUNCTION_INDEX;
use super::{Reader, codes};
use crate::Result;
use crate::build::{Attrs, Constant, ConstantId, Header, Name, ParamHeader, Ty};

struct Record<'a> {
    name: Cow<'a, [u8]>,
    ty: u64,
    convention: u64,
    linkage: u64,
    attributes: u64,
    visibility: u64,
    has_extra_data: bool,
    body: Option<Subblock<'a>>,
}

#[derive(Default)]
pub struct Functions<'a> {
    /// By value number, those that have yet to join the module.
    records: Vec<Option<Record<'a>>>,
    /// Those that have bodies, in the order of the bodies.
    definitions: Vec<ConstantId>,
    /// The definitions that other inputs can name.
    offered: FxHashMap<&'a [u8], ConstantId>,
}

impl<'a> Reader<'a> {
    pub fn note_function(&mut self, name: Cow<'a, [u8]>, mut fields: Fields) -> Result<()> {
        let [ty, convention, is_declaration, linkage, attributes, _align, _section, visibility] = fields.take_all()?;
        let [_gc, _unnamed, prologue, _dll, _comdat, prefix] = [(); 6].map(|()| fields.optional().unwrap_or(0));
        let has_extra_data = prologue != 0 || prefix != 0;
        // `reveal` puts the address in place of this.
        let id = self.context.add_constant(Ty::pointer(0)?, Constant::Undef);
        let Functions { records, definitions, .. } = &mut self.functions;
        records.resize_with(id.index(), || None);
        let record = Record { name, ty, convention, linkage, attributes, visibility, has_extra_data, body: None };
        records.push(Some(record));
        definitions.extend((is_declaration == 0).then_some(id));
        Ok(())
    }

    /// Declares all functions, or of a library those that count even if no other input names them.
    pub fn finish_functions(&mut self, bodies: Vec<Subblock<'a>>, is_library: bool) -> Result<()> {
        let Functions { records, definitions, offered } = &mut self.functions;
        if bodies.len() != definitions.len() {
            refuse!("the bitcode defines {} functions, but has {} bodies", definitions.len(), bodies.len());
        }
        let mut wanted = Vec::new();
        offered.reserve(if is_library { bodies.len() } else { 0 });
        for (id, body) in definitions.drain(..).zip(bodies) {
            let record = records[id.index()].as_mut().expect("a definition has a record");
            record.body = Some(body);
            match (codes::linkage(record.linkage), codes::is_kernel(record.convention), &record.name) {
                _ if !is_library => {}
                (Ok(Linkage::Internal), Ok(false), _) => {}
                (Ok(Linkage::LinkOnce), Ok(false), &Cow::Borrowed(name)) if offered.insert(name, id).is_none() => {}
                _ => wanted.push(id),
            }
        }
        if !is_library {
            wanted.extend((0..records.len() as u32).map(ConstantId));
        }
        wanted.into_iter().try_for_each(|id| self.reveal(id))?;
        self.reveal_operands(0)
    }

    /// Declares the function of this name, if the library offers one.
    pub fn reveal_named(&mut self, name: &str) -> Result<()> {
        self.functions.offered.get(name.as_bytes()).copied().map_or(Ok(()), |id| self.reveal(id))
    }

    /// Declares the functions that the constants from number `first` on are made of.
    pub fn reveal_operands(&mut self, first: usize) -> Result<()> {
        let mut operands = std::mem::take(&mut self.referred);
        for (_, constant) in &self.context.constants[first..] {
            if let Constant::Members(ids)
            | Constant::Expression { operands: ids, .. }
            | Constant::Gep { operands: ids, .. } = constant
            {
                operands.extend(ids);
            }
        }
        operands.into_iter().try_for_each(|id| self.reveal(id))
    }

    /// Declares the function with this value number, unless it is no function or has been declared.
    #[inline]
    pub fn reveal(&mut self, id: ConstantId) -> Result<()> {
        let Some(record) = self.functions.records.get_mut(id.index()).and_then(Option::take) else { return Ok(()) };
        let name = self.context.add_name(crate::lossy(&record.name).into_owned());
        self.context.constants[id.index()].1 = Constant::Address(name);
        self.declare(name, record).or_else(|error| refuse!("in `@{}`: {error}", self.context.text(name)))
    }

    fn declare(&mut self, name: Name, record: Record<'a>) -> Result<()> {
        let Record { ty, convention, linkage, attributes, visibility, has_extra_data, body, .. } = record;
        if self.context.intrinsic(name).is_some() {
            return Ok(());
        }
        if has_extra_data {
            refuse!("`prefix` and `prologue` data are not supported");
        }
        let mut symbol = Symbol { name: self.context.text(name).into(), ..Symbol::default() };
        (symbol.linkage, symbol.visibility) = (codes::linkage(linkage)?, codes::visibility(visibility)?);
        let ty = self.function_type(ty)?;
        let param = |&ty| ParamHeader { name: String::new(), ty, attrs: Attrs::default() };
        let (mut params, mut own): (Vec<_>, _) = (ty.params.iter().map(param).collect(), Attrs::default());
        let mut result_flags = ParamFlags::NONE;
        for (index, attrs) in self.attribute_list(attributes, params.len())? {
            if *index == 0 {
                result_flags = attrs.flags;
            } else if *index == FUNCTION_INDEX {
                own = attrs.clone();
            } else if let Some(param) = params.get_mut((*index as usize).wrapping_sub(1)) {
                param.attrs = attrs.clone();
            }
        }
        let (is_kernel, has_body) = (codes::is_kernel(convention)?, body.is_some());
        let header =
            Header { symbol, is_kernel, result: ty.result, result_flags, params, variadic: ty.variadic, has_body };
        let id = self.context.add_function(name, &header)?;
        self.context.set_attributes(id, own)?;
        self.pending.extend(body.map(|body| (id, (ty.params.clone(), body))));
        Ok(())
    }
}

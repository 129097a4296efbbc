//! The tables of types, attributes and constants.

use smallvec::smallvec;
use wavec_ir::{Denormals, Op, ParamFlags, Type};

use super::Reader;
use super::codes::{self, attribute, constant, ty};
use super::stream::{Block, Fields, signed};
use crate::Result;
use crate::build::{AssemblySource, Attrs, Constant, ConstantId, Shape, Ty, alignment, comparison};

/// The attribute index of a function itself. Its result has 0, and its parameters count from 1.
pub const FUNCTION_INDEX: u64 = u32::MAX as u64;

pub struct FunctionType {
    pub result: Ty,
    pub params: Vec<Ty>,
    pub variadic: bool,
}

/// A type that is refused is an error only where it is used.
pub enum TypeEntry {
    Plain(Ty),
    Function(std::rc::Rc<FunctionType>),
    Refused(String),
}

impl Reader<'_> {
    #[inline]
    pub fn ty(&self, id: u64) -> Result<Ty> {
        match self.types.get(id as usize) {
            Some(TypeEntry::Plain(ty)) => Ok(*ty),
            Some(TypeEntry::Function(_)) => Ok(Ty::Unsized),
            Some(TypeEntry::Refused(reason)) => refuse!("{reason}"),
            None => refuse!("the bitcode uses a type that it does not define"),
        }
    }

    pub fn function_type(&self, id: u64) -> Result<std::rc::Rc<FunctionType>> {
        self.ty(id)?;
        match &self.types[id as usize] {
            TypeEntry::Function(function) => Ok(function.clone()),
            _ => refuse!("expected a function type"),
        }
    }

    pub fn read_types(&mut self, mut block: Block) -> Result<()> {
        while let Some(code) = block.next_record()? {
            if !matches!(code, ty::COUNT | ty::NAME) {
                let entry = self.type_entry(code, Fields(&block.operands));
                self.types.push(entry.unwrap_or_else(|error| TypeEntry::Refused(error.message)));
            }
        }
        Ok(())
    }

    fn type_entry(&mut self, code: u64, mut fields: Fields) -> Result<TypeEntry> {
        Ok(TypeEntry::Plain(match code {
            ty::VOID => Ty::Void,
            ty::HALF => Ty::Simple(Type::F16),
            ty::BFLOAT => Ty::Simple(Type::BF16),
            ty::FLOAT => Ty::Simple(Type::F32),
            ty::DOUBLE => Ty::Simple(Type::F64),
            ty::OPAQUE => Ty::Unsized,
            ty::METADATA => Ty::Metadata,
            ty::TOKEN => self.context.types.token()?,
            ty::INTEGER => Ty::int(fields.take()?)?,
            ty::POINTER => Ty::pointer(fields.take()?)?,
            ty::TYPED_POINTER => Ty::pointer(fields.take_all::<2>()?[1])?,
            ty::VECTOR => match *fields.0 {
                [lanes, element] => Ty::vector(self.ty(element)?, lanes)?,
                _ => refuse!("scalable vectors are not supported"),
            },
            ty::ARRAY => {
                let [count, element] = fields.take_all()?;
                self.context.types.aggregate(Shape::Array { element: self.ty(element)?, count })?
            }
            ty::STRUCT | ty::NAMED_STRUCT => {
                let packed = fields.take()? != 0;
                let fields = fields.0.iter().map(|&field| self.ty(field)).collect::<Result<_>>()?;
                self.context.types.aggregate(Shape::Struct { fields, packed })?
            }
            ty::FUNCTION => {
                let [variadic, result] = fields.take_all()?;
                let params = fields.0.iter().map(|&param| self.ty(param)).collect::<Result<_>>()?;
                let function = FunctionType { result: self.ty(result)?, params, variadic: variadic != 0 };
                return Ok(TypeEntry::Function(function.into()));
            }
            13..=15 => refuse!("floats of more than 64 bits are not supported"),
            _ => refuse!("the type with code {code} is not supported"),
        }))
    }

    pub fn read_attribute_groups(&mut self, mut block: Block) -> Result<()> {
        while block.next_record()?.is_some() {
            let mut fields = Fields(&block.operands);
            let ([id, index], mut attrs) = (fields.take_all()?, Attrs::default());
            while let Some(form) = fields.optional() {
                if let 3 | 4 = form {
                    attrs.strings.push((fields.string(), if form == 4 { fields.string() } else { String::new() }));
                    continue;
                }
                let kind = fields.take()?;
                let value = match form {
                    0 | 5 => 0,
                    1 | 6 => fields.take()?,
                    7 | 8 => {
                        let (count, bits) = (if form == 8 { fields.take()? } else { 1 }, fields.take()?);
                        (0..count).try_for_each(|_| fields.skip_range(bits)).map(|()| 0)?
                    }
                    _ => refuse!("attributes of form {form} are not supported"),
                };
                self.apply_attribute(&mut attrs, kind, value)?;
            }
            self.groups.insert(id, (index, attrs));
        }
        Ok(())
    }

    fn apply_attribute(&self, attrs: &mut Attrs, kind: u64, value: u64) -> Result<()> {
        if matches!(kind, attribute::BYVAL | attribute::BYREF) {
            attrs.pointee = Some(self.ty(value)?);
        }
        match kind {
            attribute::ALIGN => attrs.align = alignment(value)?,
            attribute::ALWAYS_INLINE => attrs.always_inline = true,
            attribute::NO_INLINE => attrs.no_inline = true,
            attribute::OPTIMIZE_NONE => attrs.unoptimized = true,
            attribute::BYVAL => attrs.flags |= ParamFlags::BYVAL,
            attribute::INREG => attrs.flags |= ParamFlags::INREG,
            attribute::NOALIAS => attrs.flags |= ParamFlags::NOALIAS,
            attribute::READONLY => attrs.flags |= ParamFlags::READONLY,
            attribute::WRITEONLY => attrs.flags |= ParamFlags::WRITEONLY,
            attribute::SIGNEXT => attrs.flags |= ParamFlags::SIGNEXT,
            attribute::ZEROEXT => attrs.flags |= ParamFlags::ZEROEXT,
            attribute::NONNULL => attrs.flags |= ParamFlags::NONNULL,
            attribute::DENORMALS => {
                // Two bits each for results and inputs, where 1 is `preservesign`; then the same for `float`.
                let mode = |bits: u64| Denormals { flush_results: bits & 3 == 1, flush_inputs: bits >> 2 & 3 == 1 };
                (attrs.denormals, attrs.denormals_f32) = (Some(mode(value)), Some(mode(value >> 4)));
            }
            attribute::NAKED | attribute::INALLOCA | attribute::PREALLOCATED => {
                refuse!("the attributes `naked`, `inalloca` and `preallocated` are not supported")
            }
            _ => {}
        }
        Ok(())
    }

    /// The groups of an attribute list, each with its index. Lists count from 1, and 0 is the empty one.
    pub fn attribute_list(&self, id: u64, params: usize) -> Result<impl Iterator<Item = &(u64, Attrs)>> {
        let list = self.attribute_lists.get((id as usize).wrapping_sub(1)).map_or(&[][..], Vec::as_slice);
        if list.len() > params + 2 {
            refuse!("there are attributes for more parameters than the {params} that exist");
        }
        Ok(list.iter().filter_map(|group| self.groups.get(group)))
    }

    /// Each constant takes the next value number, which is also its `ConstantId`.
    pub fn read_constants(&mut self, mut block: Block) -> Result<()> {
        let mut ty = Ok(Ty::Simple(Type::I32));
        while let Some(code) = block.next_record()? {
            let mut fields = Fields(&block.operands);
            match (code, &ty) {
                (constant::SET_TYPE, _) => ty = self.ty(fields.take()?),
                (_, Ok(ty)) => self.context.constants.push((*ty, self.constant(code, *ty, fields)?)),
                (_, Err(error)) => self.context.constants.push((Ty::Unsized, Constant::Refused(error.message.clone()))),
            }
        }
        Ok(())
    }

    fn constant(&self, code: u64, ty: Ty, mut fields: Fields) -> Result<Constant> {
        let ids = |ids: &[u64]| ids.iter().map(|&id| ConstantId(id as u32)).collect();
        let expression = |op, imm, operands: &[u64]| Constant::Expression { op, imm, operands: ids(operands) };
        Ok(match (code, fields.0) {
            (constant::NULL, _) => Constant::Zero,
            (constant::UNDEF | constant::POISON, _) => Constant::Undef,
            (constant::INTEGER | constant::WIDE_INTEGER, words @ [_, ..]) => {
                Constant::Bits(words.iter().copied().map(signed).collect())
            }
            (constant::FLOAT, &[bits]) => Constant::Bits(smallvec![bits]),
            (constant::AGGREGATE, members) => Constant::Members(ids(members)),
            (constant::STRING | constant::DATA, data) => Constant::Data(data.to_vec()),
            (constant::C_STRING, text) => Constant::Data([text, &[0]].concat()),
            (constant::BINARY, &[op, a, b, ..]) => expression(codes::binary(op, ty.simple()?.is_float())?, 0, &[a, b]),
            (constant::CAST, &[op, _, value]) => expression(codes::cast(op)?, 0, &[value]),
            (constant::SELECT, operands @ [_, _, _]) => expression(Op::Select, 0, operands),
            (constant::COMPARE, &[_, a, b, predicate]) => {
                comparison(predicate).map(|(op, predicate)| expression(op, predicate, &[a, b]))?
            }
            (constant::OLD_GEP | constant::OLD_INBOUNDS_GEP | constant::OLD_RANGED_GEP, _)
            | (constant::GEP | constant::RANGED_GEP, _) => {
                let source = self.ty(fields.take()?)?;
                let flags = match code {
                    constant::OLD_GEP | constant::OLD_INBOUNDS_GEP => (code == constant::OLD_INBOUNDS_GEP).into(),
                    constant::OLD_RANGED_GEP => fields.take()? & 1,
                    _ => fields.take()?,
                };
                if code == constant::RANGED_GEP {
                    fields.take().and_then(|bits| fields.skip_range(bits))?;
                }
                let operands = fields.0.iter().skip(1).step_by(2).map(|&id| ConstantId(id as u32)).collect();
                Constant::Gep { source, flags: codes::flags(Op::PtrAdd, flags), operands }
            }
            (constant::ASSEMBLY | constant::OLD_ASSEMBLY, _) => {
                if code == constant::ASSEMBLY {
                    // The function type, which the call has too.
                    fields.take()?;
                }
                let has_effects = fields.take()? & 1 != 0;
                let mut string = || {
                    let length = fields.take()? as usize;
                    let Some(bytes) = fields.0.split_off(..length) else {
                        refuse!("a record of the bitcode is too short")
                    };
                    Ok(crate::lossy(&Vec::from_iter(bytes.iter().map(|&byte| byte as u8))).into_owned())
                };
                Constant::Assembly(AssemblySource { text: string()?, constraints: string()?, has_effects }.into())
            }
            _ => Constant::Refused(format!("the kind of constant with code {code} is not supported")),
        })
    }
}

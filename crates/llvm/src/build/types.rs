//! LLVM's types, and their layout on AMDGPU.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_ir::{AddressSpace, Kind, Type};

use crate::{MAX_NESTING, Result};

/// Of an aggregate that is used as a value. In memory it may be larger.
const MAX_LEAVES: u64 = 4096;
const MAX_VECTOR_BITS: u64 = 1 << 17;
const MAX_TYPE_BYTES: u64 = 1 << 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ty {
    /// A scalar or a vector.
    Simple(Type),
    /// An index into [`Types`]. Aggregates of the same shape are one type, whatever their names.
    Aggregate(u32),
    Void,
    Metadata,
    /// An opaque struct or anything else that can only be pointed to.
    Unsized,
}

impl Ty {
    #[inline]
    pub fn simple(self) -> Result<Type> {
        match self {
            Ty::Simple(ty) => Ok(ty),
            _ => refuse!("expected a scalar or vector type"),
        }
    }

    #[inline]
    pub fn int(bits: u64) -> Result<Ty> {
        if bits == 0 || bits > Type::MAX_INT_BITS.into() {
            refuse!("an integer type must have from 1 to {} bits", Type::MAX_INT_BITS);
        }
        Ok(Ty::Simple(Type::int(bits as u32)))
    }

    #[inline]
    pub fn pointer(space: u64) -> Result<Ty> {
        Ok(Ty::Simple(Type::pointer(address_space(space)?)))
    }

    #[inline]
    pub fn vector(element: Ty, lanes: u64) -> Result<Ty> {
        let element = element.simple()?;
        if element.is_vector() {
            refuse!("a vector's elements must be scalars");
        }
        if lanes == 0 || lanes > Type::MAX_LANES.into() || lanes * u64::from(element.bits()) > MAX_VECTOR_BITS {
            refuse!("a vector must have from 1 to {} elements, and at most {MAX_VECTOR_BITS} bits", Type::MAX_LANES);
        }
        if lanes == 1 && element.is_int() && element.bits() > 64 {
            // It is read as its element, whose alignment differs.
            refuse!("the type <1 x {element}> is not supported");
        }
        Ok(Ty::Simple(element.with_lanes(lanes as u32)))
    }
}

#[inline]
pub fn address_space(number: u64) -> Result<AddressSpace> {
    match u32::try_from(number).ok().and_then(AddressSpace::from_number) {
        Some(space) => Ok(space),
        None => refuse!("address space {number} is not supported"),
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Array { element: Ty, count: u64 },
    Struct { fields: SmallVec<[Ty; 4]>, packed: bool },
}

/// The allocation size and ABI alignment, in bytes.
#[derive(Clone, Copy)]
pub struct Layout {
    pub size: u64,
    pub align: u32,
}

/// A field or element of an aggregate.
#[derive(Clone, Copy)]
pub struct Member {
    pub ty: Ty,
    pub offset: u64,
    pub first_leaf: u64,
}

/// The scalars and vectors in a type, with their byte offsets.
pub type Leaves = SmallVec<[(Type, u32); 4]>;

#[derive(Clone)]
struct Aggregate {
    shape: Shape,
    layout: Layout,
    fields: Vec<Member>,
    leaf_count: u64,
    depth: u32,
}

#[derive(Clone, Default)]
pub struct Types {
    aggregates: Vec<Aggregate>,
    by_shape: FxHashMap<Shape, u32>,
}

impl Types {
    /// Convergence tokens carry no data, so they are read as empty structs.
    pub fn token(&mut self) -> Result<Ty> {
        self.aggregate(Shape::Struct { fields: SmallVec::new(), packed: false })
    }

    pub fn aggregate(&mut self, shape: Shape) -> Result<Ty> {
        if let Some(&index) = self.by_shape.get(&shape) {
            return Ok(Ty::Aggregate(index));
        }
        let (members, repeats, packed) = match &shape {
            Shape::Array { element, count } => (std::slice::from_ref(element), *count, false),
            Shape::Struct { fields, packed } => (&fields[..], 1, *packed),
        };
        let (mut size, mut align, mut leaf_count, mut depth) = (0u64, 1, 0u64, 0);
        let mut fields = Vec::with_capacity(members.len());
        for &ty in members {
            let Ok(layout) = self.layout(ty) else { return Ok(Ty::Unsized) };
            let field_align = if packed { 1 } else { layout.align };
            let offset = size.next_multiple_of(field_align.into());
            fields.push(Member { ty, offset, first_leaf: leaf_count });
            size = offset.saturating_add(layout.size.saturating_mul(repeats));
            if size > MAX_TYPE_BYTES {
                refuse!("a type may have at most 2^48 bytes");
            }
            align = align.max(field_align);
            leaf_count += self.leaf_count(ty) * repeats;
            if let Ty::Aggregate(inner) = ty {
                depth = depth.max(self.aggregates[inner as usize].depth + 1);
            }
        }
        if depth >= MAX_NESTING {
            refuse!("types may nest at most {MAX_NESTING} deep");
        }
        let layout = Layout { size: size.next_multiple_of(align.into()), align };
        let index = self.aggregates.len() as u32;
        self.by_shape.insert(shape.clone(), index);
        self.aggregates.push(Aggregate { shape, layout, fields, leaf_count, depth });
        Ok(Ty::Aggregate(index))
    }

    #[inline]
    pub fn layout(&self, ty: Ty) -> Result<Layout> {
        match ty {
            Ty::Simple(ty) => {
                let natural = ty.bytes().next_power_of_two();
                let align = if ty.kind() == Kind::Int && !ty.is_vector() { natural.min(8) } else { natural };
                Ok(Layout { size: ((ty.bytes() + align - 1) & !(align - 1)).into(), align })
            }
            Ty::Aggregate(index) => Ok(self.aggregates[index as usize].layout),
            _ => refuse!("this type has no size"),
        }
    }

    pub fn shape(&self, ty: Ty) -> Option<&Shape> {
        match ty {
            Ty::Aggregate(index) => Some(&self.aggregates[index as usize].shape),
            _ => None,
        }
    }

    pub fn member_count(&self, ty: Ty) -> u64 {
        match self.shape(ty) {
            Some(Shape::Array { count, .. }) => *count,
            Some(Shape::Struct { fields, .. }) => fields.len() as u64,
            None => 0,
        }
    }

    pub fn member(&self, ty: Ty, index: u64) -> Result<Member> {
        let (Ty::Aggregate(aggregate), true) = (ty, index < self.member_count(ty)) else {
            refuse!("the type {} has no member {index}", self.name(ty));
        };
        let aggregate = &self.aggregates[aggregate as usize];
        Ok(match aggregate.shape {
            Shape::Array { element: ty, .. } => {
                Member { ty, offset: index * self.layout(ty)?.size, first_leaf: index * self.leaf_count(ty) }
            }
            Shape::Struct { .. } => aggregate.fields[index as usize],
        })
    }

    #[inline]
    pub fn leaf_count(&self, ty: Ty) -> u64 {
        match ty {
            Ty::Simple(_) => 1,
            Ty::Aggregate(index) => self.aggregates[index as usize].leaf_count,
            _ => 0,
        }
    }

    pub fn leaves(&self, ty: Ty) -> Result<Leaves> {
        let mut leaves = Leaves::new();
        if ty != Ty::Void {
            self.layout(ty)?;
            if self.leaf_count(ty) > MAX_LEAVES {
                refuse!("an aggregate value may have at most {MAX_LEAVES} members");
            }
            self.collect_leaves(ty, 0, &mut leaves)?;
        }
        Ok(leaves)
    }

    fn collect_leaves(&self, ty: Ty, offset: u32, leaves: &mut Leaves) -> Result<()> {
        if let Ty::Simple(ty) = ty {
            leaves.push((ty, offset));
        } else if let Ty::Aggregate(index) = ty {
            // By leaf and not by member, since any number of members may be empty.
            let (Aggregate { shape, fields, leaf_count, .. }, start) = (&self.aggregates[index as usize], leaves.len());
            while let leaf = (leaves.len() - start) as u64
                && leaf < *leaf_count
            {
                let member = match shape {
                    Shape::Array { element, .. } => self.member(ty, leaf / self.leaf_count(*element))?,
                    Shape::Struct { .. } => fields[fields.partition_point(|field| field.first_leaf <= leaf) - 1],
                };
                self.collect_leaves(member.ty, offset + member.offset as u32, leaves)?;
            }
        }
        Ok(())
    }

    /// For messages. Inner aggregates are abbreviated.
    pub fn name(&self, ty: Ty) -> String {
        let brief = |ty: &Ty| match ty {
            Ty::Simple(ty) => ty.to_string(),
            Ty::Aggregate(_) => "...".into(),
            Ty::Void => "void".into(),
            Ty::Metadata => "metadata".into(),
            Ty::Unsized => "opaque".into(),
        };
        match self.shape(ty) {
            Some(Shape::Array { element, count }) => format!("[{count} x {}]", brief(element)),
            Some(Shape::Struct { fields, .. }) => {
                format!("{{ {} }}", fields.iter().map(brief).collect::<Vec<_>>().join(", "))
            }
            None => brief(&ty),
        }
    }

    #[inline]
    pub fn expect(&self, expected: Ty, found: Ty) -> Result<()> {
        if expected != found {
            refuse!("expected a value of type {}, found one of type {}", self.name(expected), self.name(found));
        }
        Ok(())
    }
}

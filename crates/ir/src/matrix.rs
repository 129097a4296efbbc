//! The matrix multiply-accumulate intrinsics, one row each.

/// The format of a matrix's entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    F64,
    F32,
    /// A float whose low 13 mantissa bits are ignored.
    Xf32,
    F16,
    Bf16,
    Fp8,
    Bf8,
    I32,
    I8,
    I4,
    /// Chosen by a constant operand, among fp8, bf8, fp6, bf6 and fp4.
    Mixed,
}

/// Decides the operand list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixFamily {
    /// (a, b, c, cbsz, abid, blgp)
    Mfma,
    /// (a, b, c, a's format, b's format, a's scale byte, a's scales, b's scale byte, b's scales)
    ScaledMfma,
    /// (a, b, c)
    Wmma,
    /// (a, b, c, use the high halves)
    WmmaHalf,
    /// (a is signed, a, b is signed, b, c, clamp)
    WmmaInt,
    /// (a, b, c, indices, cbsz, abid): `a` holds two of every four terms, and the indices say which.
    SparseMfma,
    /// (a, b, c, indices)
    SparseWmma,
    /// (a is signed, a, b is signed, b, c, indices, clamp)
    SparseWmmaInt,
}

impl MatrixFamily {
    pub fn is_sparse(self) -> bool {
        matches!(self, Self::SparseMfma | Self::SparseWmma | Self::SparseWmmaInt)
    }
}

#[derive(Debug)]
pub struct Matrix {
    /// LLVM's name without `llvm.amdgcn.` and type suffixes.
    pub name: &'static str,
    pub family: MatrixFamily,
    /// The result is `m` by `m`, for each of `blocks` independent products over `k` terms.
    pub m: u8,
    pub k: u8,
    pub blocks: u8,
    pub a: Element,
    pub b: Element,
    pub accumulator: Element,
}

macro_rules! matrices {
    ($($name:literal $family:ident $m:literal $k:literal $blocks:literal $a:ident $b:ident $accumulator:ident,)*) => {
        impl Matrix {
            pub const ALL: &[Matrix] = &[$(Matrix {
                name: $name,
                family: MatrixFamily::$family,
                m: $m,
                k: $k,
                blocks: $blocks,
                a: Element::$a,
                b: Element::$b,
                accumulator: Element::$accumulator,
            }),*];
        }
    };
}

matrices! {
    "mfma.f32.32x32x1f32" Mfma 32 1 2 F32 F32 F32,
    "mfma.f32.16x16x1f32" Mfma 16 1 4 F32 F32 F32,
    "mfma.f32.4x4x1f32" Mfma 4 1 16 F32 F32 F32,
    "mfma.f32.32x32x2f32" Mfma 32 2 1 F32 F32 F32,
    "mfma.f32.16x16x4f32" Mfma 16 4 1 F32 F32 F32,
    "mfma.f32.32x32x4f16" Mfma 32 4 2 F16 F16 F32,
    "mfma.f32.16x16x4f16" Mfma 16 4 4 F16 F16 F32,
    "mfma.f32.4x4x4f16" Mfma 4 4 16 F16 F16 F32,
    "mfma.f32.32x32x8f16" Mfma 32 8 1 F16 F16 F32,
    "mfma.f32.16x16x16f16" Mfma 16 16 1 F16 F16 F32,
    "mfma.f32.32x32x2bf16" Mfma 32 2 2 Bf16 Bf16 F32,
    "mfma.f32.16x16x2bf16" Mfma 16 2 4 Bf16 Bf16 F32,
    "mfma.f32.4x4x2bf16" Mfma 4 2 16 Bf16 Bf16 F32,
    "mfma.f32.32x32x4bf16" Mfma 32 4 1 Bf16 Bf16 F32,
    "mfma.f32.16x16x8bf16" Mfma 16 8 1 Bf16 Bf16 F32,
    "mfma.f32.32x32x4bf16.1k" Mfma 32 4 2 Bf16 Bf16 F32,
    "mfma.f32.16x16x4bf16.1k" Mfma 16 4 4 Bf16 Bf16 F32,
    "mfma.f32.4x4x4bf16.1k" Mfma 4 4 16 Bf16 Bf16 F32,
    "mfma.f32.32x32x8bf16.1k" Mfma 32 8 1 Bf16 Bf16 F32,
    "mfma.f32.16x16x16bf16.1k" Mfma 16 16 1 Bf16 Bf16 F32,
    "mfma.i32.32x32x4i8" Mfma 32 4 2 I8 I8 I32,
    "mfma.i32.16x16x4i8" Mfma 16 4 4 I8 I8 I32,
    "mfma.i32.4x4x4i8" Mfma 4 4 16 I8 I8 I32,
    "mfma.i32.32x32x8i8" Mfma 32 8 1 I8 I8 I32,
    "mfma.i32.16x16x16i8" Mfma 16 16 1 I8 I8 I32,
    "mfma.f64.16x16x4f64" Mfma 16 4 1 F64 F64 F64,
    "mfma.f64.4x4x4f64" Mfma 4 4 4 F64 F64 F64,
    "mfma.f32.16x16x8.xf32" Mfma 16 8 1 Xf32 Xf32 F32,
    "mfma.f32.32x32x4.xf32" Mfma 32 4 1 Xf32 Xf32 F32,
    "mfma.i32.16x16x32.i8" Mfma 16 32 1 I8 I8 I32,
    "mfma.i32.32x32x16.i8" Mfma 32 16 1 I8 I8 I32,
    "mfma.i32.16x16x64.i8" Mfma 16 64 1 I8 I8 I32,
    "mfma.i32.32x32x32.i8" Mfma 32 32 1 I8 I8 I32,
    "mfma.f32.16x16x32.f16" Mfma 16 32 1 F16 F16 F32,
    "mfma.f32.16x16x32.bf16" Mfma 16 32 1 Bf16 Bf16 F32,
    "mfma.f32.16x16x32.fp8.fp8" Mfma 16 32 1 Fp8 Fp8 F32,
    "mfma.f32.16x16x32.fp8.bf8" Mfma 16 32 1 Fp8 Bf8 F32,
    "mfma.f32.16x16x32.bf8.fp8" Mfma 16 32 1 Bf8 Fp8 F32,
    "mfma.f32.16x16x32.bf8.bf8" Mfma 16 32 1 Bf8 Bf8 F32,
    "mfma.f32.32x32x16.f16" Mfma 32 16 1 F16 F16 F32,
    "mfma.f32.32x32x16.bf16" Mfma 32 16 1 Bf16 Bf16 F32,
    "mfma.f32.32x32x16.fp8.fp8" Mfma 32 16 1 Fp8 Fp8 F32,
    "mfma.f32.32x32x16.fp8.bf8" Mfma 32 16 1 Fp8 Bf8 F32,
    "mfma.f32.32x32x16.bf8.fp8" Mfma 32 16 1 Bf8 Fp8 F32,
    "mfma.f32.32x32x16.bf8.bf8" Mfma 32 16 1 Bf8 Bf8 F32,
    "mfma.scale.f32.16x16x128.f8f6f4" ScaledMfma 16 128 1 Mixed Mixed F32,
    "mfma.scale.f32.32x32x64.f8f6f4" ScaledMfma 32 64 1 Mixed Mixed F32,
    "wmma.f32.16x16x16.f16" Wmma 16 16 1 F16 F16 F32,
    "wmma.f16.16x16x16.f16" WmmaHalf 16 16 1 F16 F16 F16,
    "wmma.f32.16x16x16.bf16" Wmma 16 16 1 Bf16 Bf16 F32,
    "wmma.bf16.16x16x16.bf16" WmmaHalf 16 16 1 Bf16 Bf16 Bf16,
    "wmma.f32.16x16x16.fp8.fp8" Wmma 16 16 1 Fp8 Fp8 F32,
    "wmma.f32.16x16x16.fp8.bf8" Wmma 16 16 1 Fp8 Bf8 F32,
    "wmma.f32.16x16x16.bf8.fp8" Wmma 16 16 1 Bf8 Fp8 F32,
    "wmma.f32.16x16x16.bf8.bf8" Wmma 16 16 1 Bf8 Bf8 F32,
    "wmma.i32.16x16x16.iu8" WmmaInt 16 16 1 I8 I8 I32,
    "wmma.i32.16x16x16.iu4" WmmaInt 16 16 1 I4 I4 I32,
    "wmma.i32.16x16x32.iu4" WmmaInt 16 32 1 I4 I4 I32,
    "smfmac.f32.16x16x32.f16" SparseMfma 16 32 1 F16 F16 F32,
    "smfmac.f32.16x16x32.bf16" SparseMfma 16 32 1 Bf16 Bf16 F32,
    "smfmac.f32.16x16x64.f16" SparseMfma 16 64 1 F16 F16 F32,
    "smfmac.f32.16x16x64.bf16" SparseMfma 16 64 1 Bf16 Bf16 F32,
    "smfmac.f32.32x32x16.f16" SparseMfma 32 16 1 F16 F16 F32,
    "smfmac.f32.32x32x16.bf16" SparseMfma 32 16 1 Bf16 Bf16 F32,
    "smfmac.f32.32x32x32.f16" SparseMfma 32 32 1 F16 F16 F32,
    "smfmac.f32.32x32x32.bf16" SparseMfma 32 32 1 Bf16 Bf16 F32,
    "smfmac.i32.16x16x64.i8" SparseMfma 16 64 1 I8 I8 I32,
    "smfmac.i32.16x16x128.i8" SparseMfma 16 128 1 I8 I8 I32,
    "smfmac.i32.32x32x32.i8" SparseMfma 32 32 1 I8 I8 I32,
    "smfmac.i32.32x32x64.i8" SparseMfma 32 64 1 I8 I8 I32,
    "smfmac.f32.16x16x64.fp8.fp8" SparseMfma 16 64 1 Fp8 Fp8 F32,
    "smfmac.f32.16x16x64.fp8.bf8" SparseMfma 16 64 1 Fp8 Bf8 F32,
    "smfmac.f32.16x16x64.bf8.fp8" SparseMfma 16 64 1 Bf8 Fp8 F32,
    "smfmac.f32.16x16x64.bf8.bf8" SparseMfma 16 64 1 Bf8 Bf8 F32,
    "smfmac.f32.16x16x128.fp8.fp8" SparseMfma 16 128 1 Fp8 Fp8 F32,
    "smfmac.f32.16x16x128.fp8.bf8" SparseMfma 16 128 1 Fp8 Bf8 F32,
    "smfmac.f32.16x16x128.bf8.fp8" SparseMfma 16 128 1 Bf8 Fp8 F32,
    "smfmac.f32.16x16x128.bf8.bf8" SparseMfma 16 128 1 Bf8 Bf8 F32,
    "smfmac.f32.32x32x32.fp8.fp8" SparseMfma 32 32 1 Fp8 Fp8 F32,
    "smfmac.f32.32x32x32.fp8.bf8" SparseMfma 32 32 1 Fp8 Bf8 F32,
    "smfmac.f32.32x32x32.bf8.fp8" SparseMfma 32 32 1 Bf8 Fp8 F32,
    "smfmac.f32.32x32x32.bf8.bf8" SparseMfma 32 32 1 Bf8 Bf8 F32,
    "smfmac.f32.32x32x64.fp8.fp8" SparseMfma 32 64 1 Fp8 Fp8 F32,
    "smfmac.f32.32x32x64.fp8.bf8" SparseMfma 32 64 1 Fp8 Bf8 F32,
    "smfmac.f32.32x32x64.bf8.fp8" SparseMfma 32 64 1 Bf8 Fp8 F32,
    "smfmac.f32.32x32x64.bf8.bf8" SparseMfma 32 64 1 Bf8 Bf8 F32,
    "swmmac.f32.16x16x32.f16" SparseWmma 16 32 1 F16 F16 F32,
    "swmmac.f32.16x16x32.bf16" SparseWmma 16 32 1 Bf16 Bf16 F32,
    "swmmac.f16.16x16x32.f16" SparseWmma 16 32 1 F16 F16 F16,
    "swmmac.bf16.16x16x32.bf16" SparseWmma 16 32 1 Bf16 Bf16 Bf16,
    "swmmac.f32.16x16x32.fp8.fp8" SparseWmma 16 32 1 Fp8 Fp8 F32,
    "swmmac.f32.16x16x32.fp8.bf8" SparseWmma 16 32 1 Fp8 Bf8 F32,
    "swmmac.f32.16x16x32.bf8.fp8" SparseWmma 16 32 1 Bf8 Fp8 F32,
    "swmmac.f32.16x16x32.bf8.bf8" SparseWmma 16 32 1 Bf8 Bf8 F32,
    "swmmac.i32.16x16x32.iu8" SparseWmmaInt 16 32 1 I8 I8 I32,
    "swmmac.i32.16x16x32.iu4" SparseWmmaInt 16 32 1 I4 I4 I32,
    "swmmac.i32.16x16x64.iu4" SparseWmmaInt 16 64 1 I4 I4 I32,
    "wmma.f16.16x16x16.f16.tied" WmmaHalf 16 16 1 F16 F16 F16,
    "wmma.bf16.16x16x16.bf16.tied" WmmaHalf 16 16 1 Bf16 Bf16 Bf16,
}

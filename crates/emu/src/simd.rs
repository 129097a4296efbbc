//! Lets loops over lanes use the host's widest vector instructions.

use crate::float::widen_half;

#[derive(Clone, Copy, Debug)]
enum Level {
    Baseline,
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    Avx2,
    #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
    Avx512,
}

/// Vector instructions that the host is known to have.
#[derive(Clone, Copy, Debug)]
pub struct Simd(Level);

impl Simd {
    pub fn of_host() -> Simd {
        #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
        {
            use std::arch::is_x86_feature_detected as has;
            if has!("avx2") && has!("fma") && has!("f16c") && has!("bmi1") && has!("bmi2") {
                let is_wider = has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
                return Simd(if is_wider { Level::Avx512 } else { Level::Avx2 });
            }
        }
        Simd(Level::Baseline)
    }

    /// Whether the host has 32 vector registers of 64 bytes.
    pub fn is_widest(self) -> bool {
        match self.0 {
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            Level::Avx512 => true,
            _ => false,
        }
    }

    /// [`widen_half`] for eight numbers, but a signalling NaN may become quiet.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn widen_halves(self, halves: [u16; 8]) -> [f32; 8] {
        match self.0 {
            Level::Baseline => halves.map(|half| widen_half(half.into())),
            // SAFETY: `of_host` has found F16C for these levels, and any bits are valid in a vector and in an array.
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            Level::Avx2 | Level::Avx512 => unsafe {
                use std::arch::x86_64::{__m128i, __m256, _mm256_cvtph_ps};
                use std::mem::transmute;
                transmute::<__m256, [f32; 8]>(_mm256_cvtph_ps(transmute::<[u16; 8], __m128i>(halves)))
            },
        }
    }

    /// Runs `work`, which is compiled once for each level. Results are the same on all.
    ///
    /// Only what is inlined into `work` gains, so the closure must be `#[inline(always)]`. `output` is passed
    /// apart, which tells the host's compiler that nothing else points into it.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<T, R>(self, output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
        match self.0 {
            Level::Baseline => baseline(output, work),
            // SAFETY: `of_host` alone makes this level, and has found each of its features.
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            Level::Avx2 => unsafe { avx2(output, work) },
            // SAFETY: as above.
            #[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
            Level::Avx512 => unsafe { avx512(output, work) },
        }
    }
}

#[inline(never)]
fn baseline<T, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    work(output)
}

#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2")]
fn avx2<T, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    work(output)
}

#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
#[target_feature(enable = "avx2,fma,f16c,bmi1,bmi2,avx512f,avx512bw,avx512dq,avx512vl")]
fn avx512<T, R>(output: &mut T, work: impl FnOnce(&mut T) -> R) -> R {
    work(output)
}

/// [`Simd::run`] on an expression, which is always inlined.
macro_rules! vectorized {
    ($simd:expr, $output:ident => $body:expr) => {
        $simd.run(
            $output,
            #[inline(always)]
            |$output| $body,
        )
    };
    ($simd:expr, $body:expr) => {
        $simd.run(
            &mut (),
            #[inline(always)]
            |()| $body,
        )
    };
}
pub(crate) use vectorized;

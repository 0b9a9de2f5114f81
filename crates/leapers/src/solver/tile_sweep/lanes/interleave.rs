//! The shuffles that transpose a tile.

#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::{
    __m256d, __m256i, _mm256_unpackhi_epi16, _mm256_unpackhi_pd, _mm256_unpacklo_epi16, _mm256_unpacklo_pd,
};

use fearless_simd::{f64x4, prelude::*, u16x16};

// AVX2 interleaves within each 128-bit half in one instruction, which the portable operations do not emit.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn unpack_u16(_avx2: Avx2, left: __m256i, right: __m256i) -> (__m256i, __m256i) {
        (_mm256_unpacklo_epi16(left, right), _mm256_unpackhi_epi16(left, right))
    }
);

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn unpack_f64(_avx2: Avx2, left: __m256d, right: __m256d) -> (__m256d, __m256d) {
        (_mm256_unpacklo_pd(left, right), _mm256_unpackhi_pd(left, right))
    }
);

/// Defines a function that interleaves two vectors within each of their halves.
macro_rules! define_interleave {
    ($name:ident, $vector:ident, $avx2:ident) => {
        #[inline(always)]
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
        pub(crate) fn $name<S: Simd>(simd: S, left: $vector<S>, right: $vector<S>) -> ($vector<S>, $vector<S>) {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = simd.level().as_avx2() {
                let (low, high) = $avx2(avx2, left.into(), right.into());
                return (low.simd_into(simd), high.simd_into(simd));
            }
            let (low, high) = (left.split().0.interleave(right.split().0), left.split().1.interleave(right.split().1));
            (low.0.combine(high.0), low.1.combine(high.1))
        }
    };
}

define_interleave!(interleave_halves, u16x16, unpack_u16);
define_interleave!(interleave_pairs, f64x4, unpack_f64);

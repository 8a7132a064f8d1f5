// Only these functions are compiled for AVX2, so the module loads on any x86-64 CPU.
#include "bvh/kernels.h"

#ifdef THUD_X64
#include <immintrin.h>

#define KERNEL_TARGET TARGET_AVX2

typedef __m256 Float8;

#define float8_load _mm256_loadu_ps
#define float8_store _mm256_storeu_ps
#define float8_splat _mm256_set1_ps
#define float8_add _mm256_add_ps
#define float8_sub _mm256_sub_ps
#define float8_mul _mm256_mul_ps
#define float8_min _mm256_min_ps
#define float8_max _mm256_max_ps

KERNEL_TARGET ALWAYS_INLINE Float8 float8_abs(Float8 a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0F), a);
}

KERNEL_TARGET ALWAYS_INLINE unsigned float8_at_most(Float8 a, Float8 b) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

KERNEL_TARGET ALWAYS_INLINE Float8 float8_pick(Float8 low, Float8 high, const uint8_t at[8]) {
    __m256i lanes = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)at));
    return _mm256_blendv_ps(_mm256_permutevar8x32_ps(low, lanes),
                            _mm256_permutevar8x32_ps(high, lanes),
                            _mm256_castsi256_ps(_mm256_slli_epi32(lanes, 28)));
}

#include "bvh/traverse.h"

const BvhKernel avx2_kernel = {"avx2", raycast, blocks_ray, raycast_batch};
#endif

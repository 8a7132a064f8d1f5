#ifndef THUD_BVH_KERNELS_H
#define THUD_BVH_KERNELS_H

#include "bvh/bvh.h"

extern const BvhKernel scalar_kernel;
extern const BvhKernel baseline_kernel; // SSE2 or NEON, on those architectures
extern const BvhKernel avx2_kernel;     // on x86-64

#endif

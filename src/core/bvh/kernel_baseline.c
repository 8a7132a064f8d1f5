#include "bvh/float8_pair.h"
#include "bvh/kernels.h"

#ifdef FLOAT4_NAME
#include "bvh/traverse.h"

const BvhKernel baseline_kernel = {FLOAT4_NAME, raycast, blocks_ray, raycast_batch};
#endif

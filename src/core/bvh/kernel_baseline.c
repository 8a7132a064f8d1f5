#include "bvh/float8_pair.h"
#include "bvh/kernels.h"

#ifdef FLOAT4_NAME
#include "bvh/height_traverse.h"
#include "bvh/traverse.h"

const Kernel baseline_kernel = {FLOAT4_NAME, raycast, blocks_ray, raycast_batch, raycast_heights};
#endif

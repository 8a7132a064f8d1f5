#define PLAIN_FLOAT4
#include "bvh/float8_pair.h"
#include "bvh/kernels.h"

#include "bvh/traverse.h"

const BvhKernel scalar_kernel = {"scalar", raycast, blocks_ray, raycast_batch};

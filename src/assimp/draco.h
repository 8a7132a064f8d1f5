#ifndef THUD_ASSIMP_DRACO_H
#define THUD_ASSIMP_DRACO_H

#include "formats/gltf/gltf.h"

DracoDecoder assimp_decode_draco;

#endif

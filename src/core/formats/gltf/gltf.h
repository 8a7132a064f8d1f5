// glTF 2.0, as JSON or in a GLB container.
#ifndef THUD_FORMATS_GLTF_GLTF_H
#define THUD_FORMATS_GLTF_GLTF_H

#include "formats/gltf/accessor.h"
#include "formats/model.h"

enum {
    GLB_VERSION = 2,
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    GLB_CHUNK_JSON = 0x4E4F534A,
    GLB_CHUNK_BINARY = 0x004E4942,
};

// For a file that needs a Draco decoder, it fails and sets `needs_assimp`.
Status gltf_read(Source *source, Model *model);

#define DRACO_EXTENSION "KHR_draco_mesh_compression"

// The position, and sixteen joints and weights.
enum { DRACO_MAX_ATTRIBUTES = 9 };

// A primitive that KHR_draco_mesh_compression packed. Its first attribute is the position; the
// others, if any, have four components.
typedef struct DracoPrimitive {
    Bytes packed;
    Accessor *indices;
    size_t attribute_count;
    Accessor *attributes[DRACO_MAX_ATTRIBUTES];
    uint32_t ids[DRACO_MAX_ATTRIBUTES]; // what Draco calls each attribute
} DracoPrimitive;

// Writes the indices as uint32s, then each attribute in turn as float32s: as many as the accessors
// say.
typedef Status DracoDecoder(Source *source, const DracoPrimitive *primitive, ByteWriter *unpacked);

Status gltf_read_with_draco(Source *source, Model *model, DracoDecoder *decode);

#endif

// From Assimp's scene to a Model.
#ifndef THUD_ASSIMP_CONVERT_H
#define THUD_ASSIMP_CONVERT_H

#include "assimp/import.h"
#include "formats/scene.h"

typedef struct NamedNode {
    const struct aiNode *node;
    uint32_t index; // in the rig
    uint32_t first_morph, morph_end;
} NamedNode;

typedef ARRAY(NamedNode) NodeArray;

typedef struct Converter {
    Scene scene;
    const struct aiScene *from;
    NodeArray nodes; // in the rig's order
    NamedNode *by_name;
    IndexArray shape_of_morph; // its index among the blend shapes of its mesh
    IndexArray weight_ends;    // of each vertex of the mesh in hand
    ARRAY(RigInfluence) weights;
} Converter;

Status assimp_read(Source *source, const char *format, Model *model);

// The three steps of converting, in order.
Status converter_add_nodes(Converter *converter);
Status converter_add_geometry(Converter *converter);
Status converter_add_clips(Converter *converter);

// Assimp binds bones and channels by name. RIG_NONE if no node has it.
uint32_t converter_find_node(const Converter *converter, const struct aiString *name);

// Assimp spells out an FBX node's pivots as a chain of nodes that ends just above it.
bool converter_is_pivot(const Converter *converter, uint32_t index);

// Returns the node, or the one whose pivot it is.
uint32_t converter_mark_bone(Converter *converter, uint32_t node);

Status converter_add_morphs(Converter *converter, const struct aiMesh *mesh, uint32_t first_vertex);
Status converter_add_morph_track(Converter *converter, const struct aiMeshMorphAnim *track,
                                 double ticks_per_second);

static inline Vec3 vec3_of(struct aiVector3D v) {
    return vec3(v.x, v.y, v.z);
}

static inline Affine affine_of(const struct aiMatrix4x4 *m) {
    return (Affine){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                    {m->a4, m->b4, m->c4}};
}

static inline Bytes bytes_of_string(const struct aiString *string) {
    return (Bytes){(const uint8_t *)string->data, string->length};
}

#endif

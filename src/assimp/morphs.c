// Blend shapes. They rest at weight zero, because Assimp reports a weight of zero as one.
#include "assimp/convert.h"

Status converter_add_morphs(Converter *converter, const struct aiMesh *mesh,
                            uint32_t first_vertex) {
    Scene *scene = &converter->scene;
    TRY(scene_expect_values(scene, (uint64_t)mesh->mNumAnimMeshes * mesh->mNumVertices));
    for (uint32_t index = 0; index < mesh->mNumAnimMeshes; index++) {
        const struct aiAnimMesh *shape = mesh->mAnimMeshes[index];
        if (!shape->mVertices || shape->mNumVertices != mesh->mNumVertices)
            return file_fail(&scene->source->error, "a blend shape does not match its mesh");
        TRY(scene_add_morph(scene, 0));
        if (!array_push(scene->source->allocator, &converter->shape_of_morph, index))
            return STATUS_NO_MEMORY;
        for (uint32_t i = 0; i < mesh->mNumVertices; i++) {
            Vec3 shift = vec3_of(shape->mVertices[i]);
            if (mesh->mMethod != aiMorphingMethod_MORPH_RELATIVE)
                shift = vec3_sub(shift, vec3_of(mesh->mVertices[i]));
            TRY(scene_add_offset(scene, first_vertex + i, shift));
        }
    }
    return STATUS_OK;
}

// Each of the track's keys gives weights for only some of the shapes.
static Status add_weight_channel(Converter *converter, const struct aiMeshMorphAnim *track,
                                 uint32_t morph, double ticks_per_second) {
    Scene *scene = &converter->scene;
    RigChannel channel = {
        morph, RIG_WEIGHT, RIG_LINEAR, RIG_NONE, (uint32_t)scene->rig->values.count, 1};
    for (const struct aiMeshMorphKey *key = track->mKeys; key < track->mKeys + track->mNumKeys;
         key++) {
        for (unsigned i = 0; i < key->mNumValuesAndWeights; i++) {
            if (key->mValues[i] != converter->shape_of_morph.items[morph])
                continue;
            if (channel.timeline == RIG_NONE)
                TRY(scene_add_timeline(scene, &channel.timeline));
            TRY(scene_expect_values(scene, 2));
            scene_extend_clip(scene, key->mTime / ticks_per_second);
            TRY(scene_add_time(scene, key->mTime / ticks_per_second));
            TRY(scene_add_values(scene, &key->mWeights[i], 1));
        }
    }
    return channel.timeline == RIG_NONE ? STATUS_OK : scene_add_channel(scene, channel);
}

Status converter_add_morph_track(Converter *converter, const struct aiMeshMorphAnim *track,
                                 double ticks_per_second) {
    // For FBX, the name of the node is followed by '*' and a number.
    struct aiString name = track->mName;
    char *star = strrchr(name.data, '*');
    if (star)
        *star = '\0';
    uint32_t node = converter_find_node(converter, &name);
    if (node == RIG_NONE)
        return STATUS_OK;
    const NamedNode *holder = &converter->nodes.items[node];
    for (uint32_t morph = holder->first_morph; morph < holder->morph_end; morph++)
        TRY(add_weight_channel(converter, track, morph, ticks_per_second));
    return STATUS_OK;
}

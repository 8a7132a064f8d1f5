// Adds the triangles, vertices, weights and part names of every node.
#include <assimp/material.h>

#include "assimp/convert.h"

// Assimp lists weights bone by bone. This counts them for each vertex, and leaves in `weight_ends`
// where each vertex's begin.
static Status count_weights(Converter *converter, const struct aiMesh *mesh) {
    Allocator *allocator = converter->scene.source->allocator;
    size_t vertices = mesh->mNumVertices;
    TRY(scene_expect_values(&converter->scene, vertices + mesh->mNumBones));
    if (!array_reserve(allocator, &converter->weight_ends, vertices + 1))
        return STATUS_NO_MEMORY;
    uint32_t *ends = memset(converter->weight_ends.items, 0, (vertices + 1) * sizeof *ends);
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        TRY(scene_expect_values(&converter->scene, bone->mNumWeights));
        for (unsigned k = 0; k < bone->mNumWeights; k++) {
            if (bone->mWeights[k].mVertexId >= vertices)
                return file_fail(&converter->scene.source->error,
                                 "a bone moves a vertex that does not exist");
            ends[bone->mWeights[k].mVertexId + 1]++;
        }
    }
    for (size_t i = 0; i < vertices; i++)
        ends[i + 1] += ends[i];
    return array_reserve(allocator, &converter->weights, ends[vertices]) ? STATUS_OK
                                                                         : STATUS_NO_MEMORY;
}

// A bone that has no node leaves its share of a vertex with `own_joint`.
static Status gather_weights(Converter *converter, const struct aiMesh *mesh, uint32_t own_joint) {
    TRY(count_weights(converter, mesh));
    for (unsigned i = 0; i < mesh->mNumBones; i++) {
        const struct aiBone *bone = mesh->mBones[i];
        uint32_t joint = own_joint, node = converter_find_node(converter, &bone->mName);
        if (node != RIG_NONE) {
            Affine inverse_bind = affine_of(&bone->mOffsetMatrix);
            converter_mark_bone(converter, node);
            TRY(scene_add_joint(&converter->scene, node, &inverse_bind, &joint));
        }
        for (unsigned k = 0; k < bone->mNumWeights; k++) {
            uint32_t *end = &converter->weight_ends.items[bone->mWeights[k].mVertexId];
            converter->weights.items[(*end)++] = (RigInfluence){joint, bone->mWeights[k].mWeight};
        }
    }
    return STATUS_OK;
}

static Status add_mesh(Converter *converter, const struct aiMesh *mesh, uint32_t own_joint) {
    Scene *scene = &converter->scene;
    IndexArray *indices = &scene->model->indices;
    uint32_t first_vertex = (uint32_t)scene->rig->vertices.count;
    TRY(gather_weights(converter, mesh, own_joint));
    for (unsigned i = 0, weight = 0; i < mesh->mNumVertices; i++) {
        for (; weight < converter->weight_ends.items[i]; weight++) {
            RigInfluence influence = converter->weights.items[weight];
            TRY(scene_add_influence(scene, influence.joint, max_of(0, influence.weight)));
        }
        TRY(scene_add_vertex(scene, vec3_of(mesh->mVertices[i]), own_joint));
    }
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        for (int corner = 0; mesh->mFaces[i].mNumIndices == 3 && corner < 3; corner++)
            indices->items[indices->count++] = first_vertex + mesh->mFaces[i].mIndices[corner];
    return converter_add_morphs(converter, mesh, first_vertex);
}

static Status add_name(Converter *converter, const struct aiString *text, uint32_t *name) {
    return model_add_name(converter->scene.source, converter->scene.model, text->data, text->length,
                          name);
}

static Status begin_part(Converter *converter, const struct aiNode *node,
                         const struct aiMesh *mesh) {
    struct aiString text = {0};
    if (mesh->mMaterialIndex < converter->from->mNumMaterials)
        aiGetMaterialString(converter->from->mMaterials[mesh->mMaterialIndex], AI_MATKEY_NAME,
                            &text);
    if (strcmp(text.data, AI_DEFAULT_MATERIAL_NAME) == 0)
        text.length = 0;
    // Names such as "$dummy_root" are Assimp's own.
    bool is_named = node->mName.length > 0 && node->mName.data[0] != '$';
    uint32_t material, object;
    TRY(add_name(converter, &text, &material));
    TRY(add_name(converter, is_named ? &node->mName : &mesh->mName, &object));
    return model_begin_part(converter->scene.model, material, object);
}

Status converter_add_geometry(Converter *converter) {
    struct aiMesh *const *meshes = converter->from->mMeshes;
    double triangles = 0;
    for (size_t i = 0; i < converter->nodes.count; i++)
        for (unsigned k = 0; k < converter->nodes.items[i].node->mNumMeshes; k++)
            triangles += meshes[converter->nodes.items[i].node->mMeshes[k]]->mNumFaces;
    TRY(scene_reserve_triangles(&converter->scene, triangles));

    Affine identity = affine_identity();
    for (uint32_t i = 0, joint = 0; i < converter->nodes.count; i++) {
        const struct aiNode *node = converter->nodes.items[i].node;
        converter->nodes.items[i].first_morph = (uint32_t)converter->shape_of_morph.count;
        if (node->mNumMeshes > 0)
            TRY(scene_add_joint(&converter->scene, i, &identity, &joint));
        for (unsigned k = 0; k < node->mNumMeshes; k++) {
            const struct aiMesh *mesh = meshes[node->mMeshes[k]];
            if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE))
                continue;
            TRY(begin_part(converter, node, mesh));
            TRY(add_mesh(converter, mesh, joint));
        }
        converter->nodes.items[i].morph_end = (uint32_t)converter->shape_of_morph.count;
    }
    return STATUS_OK;
}

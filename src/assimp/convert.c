#include "assimp/convert.h"

#include <stdlib.h>

#include <assimp/material.h>
#include <assimp/postprocess.h>

static Affine affine_of(const struct aiMatrix4x4 *m) {
    return (Affine){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                    {m->a4, m->b4, m->c4}};
}

static double setting(const struct aiMetadata *settings, const char *key, double fallback) {
    for (unsigned i = 0; settings && i < settings->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &settings->mValues[i];
        if (strcmp(settings->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return fallback;
}

static Vec3 fbx_axis(const struct aiMetadata *settings, const char *key, const char *sign_key,
                     int fallback) {
    double axis = clamp(setting(settings, key, fallback), -1, 3);
    return vec3_along((int)axis, setting(settings, sign_key, 1) < 0 ? -1 : 1);
}

// To metres, with Y up. An FBX file's root has no transform of its own, so this replaces whatever
// a version of Assimp put there.
static Affine fbx_root_frame(const struct aiMetadata *settings) {
    Mat3 axes = {fbx_axis(settings, "CoordAxis", "CoordAxisSign", 0),
                 fbx_axis(settings, "UpAxis", "UpAxisSign", 1),
                 fbx_axis(settings, "FrontAxis", "FrontAxisSign", 2)};
    axes = mat3_determinant(&axes) != 0 ? mat3_transpose(&axes) : mat3_identity();
    double metres = setting(settings, "UnitScaleFactor", 1) / 100;
    return (Affine){mat3_scale_columns(&axes, vec3_splat(metres)), vec3_splat(0)};
}

// Depth first. On the stack, `index` is the node's parent.
static Status add_nodes(Converter *converter, NodeArray *stack) {
    Allocator *allocator = converter->scene.source->allocator;
    if (!array_push(allocator, stack, (NamedNode){converter->from->mRootNode, .index = RIG_NONE}))
        return STATUS_NO_MEMORY;
    while (stack->count > 0) {
        NamedNode next = stack->items[--stack->count];
        const struct aiNode *node = next.node;
        uint32_t index = (uint32_t)converter->nodes.count;
        RigNode added = {next.index, placement_identity(), affine_of(&node->mTransformation)};
        TRY(scene_add_node(&converter->scene, added, bytes_of_string(&node->mName)));
        if (!array_push(allocator, &converter->nodes, (NamedNode){node, .index = index}))
            return STATUS_NO_MEMORY;
        for (unsigned i = node->mNumChildren; i-- > 0;)
            if (!array_push(allocator, stack, (NamedNode){node->mChildren[i], .index = index}))
                return STATUS_NO_MEMORY;
    }
    return STATUS_OK;
}

// Of nodes that share a name, one that holds no mesh is the likelier bone, and comes first.
static int compare_nodes(const void *first, const void *second) {
    const NamedNode *a = first, *b = second;
    int order = strcmp(a->node->mName.data, b->node->mName.data);
    if (order == 0)
        order = (a->node->mNumMeshes > 0) - (b->node->mNumMeshes > 0);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static Status read_nodes(Converter *converter) {
    Allocator *allocator = converter->scene.source->allocator;
    NodeArray stack = {0};
    Status status = add_nodes(converter, &stack);
    array_free(allocator, &stack);
    TRY(status);
    size_t count = converter->nodes.count;
    converter->by_name =
        memory_duplicate(allocator, converter->nodes.items, count, sizeof(NamedNode));
    if (!converter->by_name)
        return STATUS_NO_MEMORY;
    qsort(converter->by_name, count, sizeof(NamedNode), compare_nodes);
    return STATUS_OK;
}

uint32_t converter_find_node(const Converter *converter, const struct aiString *name) {
    const NamedNode *nodes = converter->by_name;
    size_t low = 0, count = converter->nodes.count;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(nodes[middle].node->mName.data, name->data) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    bool is_found = low < count && strcmp(nodes[low].node->mName.data, name->data) == 0;
    return is_found ? nodes[low].index : RIG_NONE;
}

// The geometric inverses come below the node that they belong to, and above its children.
bool converter_is_pivot(const Converter *converter, uint32_t index) {
    const struct aiNode *node = converter->nodes.items[index].node;
    const char *role = strstr(node->mName.data, "$AssimpFbx$");
    return role && node->mNumChildren == 1 &&
           !(strstr(role, "Geometric") && strstr(role, "Inverse"));
}

uint32_t converter_mark_bone(Converter *converter, uint32_t node) {
    while (converter_is_pivot(converter, node))
        node++;
    converter->scene.nodes.items[node].is_bone = true;
    return node;
}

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
        struct aiVector3D at = mesh->mVertices[i];
        TRY(scene_add_vertex(scene, vec3(at.x, at.y, at.z), own_joint));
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

static Status add_geometry(Converter *converter) {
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

static Status open_scene(Converter *converter, Source *source, const ImportOptions *options,
                         Model *model) {
    TRY(scene_begin(&converter->scene, source, model));
    TRY(assimp_import(source, options, &converter->from));
    return read_nodes(converter);
}

static void close_scene(Converter *converter) {
    Allocator *allocator = converter->scene.source->allocator;
    scene_free(&converter->scene);
    aiReleaseImport(converter->from);
    array_free(allocator, &converter->nodes);
    memory_free(allocator, converter->by_name);
    array_free(allocator, &converter->weight_ends);
    array_free(allocator, &converter->weights);
    array_free(allocator, &converter->shape_of_morph);
    *converter = (Converter){0};
}

static bool could_bind_wrongly(const Converter *converter) {
    Bytes text = converter->scene.source->bytes;
    bool binds_by_name = bytes_contain(text, "<channel") || bytes_contain(text, "<skin");
    const NamedNode *sorted = converter->by_name;
    for (size_t i = 1; binds_by_name && i < converter->nodes.count; i++)
        if (strcmp(sorted[i - 1].node->mName.data, sorted[i].node->mName.data) == 0)
            return true;
    return false;
}

static Status convert(Converter *converter, Source *source, const char *format, Model *model) {
    ImportOptions options = {format, .steps = aiProcess_Triangulate | aiProcess_SortByPType |
                                              aiProcess_ValidateDataStructure};
    TRY(open_scene(converter, source, &options, model));
    // Collada's names are what the artist knows, but only its ids are sure to differ.
    if (strcmp(format, "dae") == 0 && could_bind_wrongly(converter)) {
        close_scene(converter);
        model_free(source->allocator, model);
        options.names_by_id = true;
        TRY(open_scene(converter, source, &options, model));
    }
    if (strcmp(format, "fbx") == 0)
        model->rig->nodes.items[0].frame = fbx_root_frame(converter->from->mMetaData);
    TRY(add_geometry(converter));
    TRY(converter_add_clips(converter));
    return scene_finish(&converter->scene);
}

Status assimp_read(Source *source, const char *format, Model *model) {
    Converter converter = {0};
    Status status = convert(&converter, source, format, model);
    close_scene(&converter);
    return status;
}

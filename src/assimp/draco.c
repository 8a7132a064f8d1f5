// Assimp decodes Draco only as part of a glTF file, so each primitive is wrapped in a GLB file of
// its own. Joints and weights go in as vertex colours, which Assimp passes through unharmed.
#include "assimp/draco.h"

#include <stdarg.h>
#include <stdio.h>

#include "assimp/import.h"
#include "assimp/isolate.h"

// Room for every attribute there may be.
typedef struct JsonText {
    char text[4096];
    size_t size;
} JsonText;

static PRINTF_LIKE(2, 3) void append(JsonText *json, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    json->size += (size_t)vsnprintf(json->text + json->size, sizeof json->text - json->size, format,
                                    arguments);
    va_end(arguments);
}

// Maps each attribute to its accessor, or else to its Draco id.
static void append_attributes(JsonText *json, size_t count, const uint32_t *ids) {
    append(json, "\"attributes\":{\"POSITION\":%lu", ids ? (unsigned long)ids[0] : 0);
    for (unsigned i = 1; i < count; i++)
        append(json, ",\"COLOR_%u\":%lu", i - 1, (unsigned long)(ids ? ids[i] : i));
    append(json, "}");
}

// Assimp 5.2 loses Draco's indices when it is asked for 32-bit ones.
static bool needs_long_indices(const DracoPrimitive *primitive) {
    return primitive->attributes[0]->count > UINT16_MAX + 1;
}

static void describe(const DracoPrimitive *primitive, JsonText *json) {
    static const char draco[] = "\"" DRACO_EXTENSION "\"";
    unsigned long size = (unsigned long)primitive->packed.size;
    append(json,
           "{\"asset\":{\"version\":\"2.0\"},\"extensionsUsed\":[%s],\"extensionsRequired\":[%s],"
           "\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
           "\"buffers\":[{\"byteLength\":%lu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%lu}],"
           "\"accessors\":[",
           draco, draco, size, size);
    for (size_t i = 0; i < primitive->attribute_count; i++) {
        const Accessor *accessor = primitive->attributes[i];
        append(json, "{\"type\":\"VEC%u\",\"componentType\":%d,\"count\":%lu},",
               (unsigned)accessor->width, COMPONENT_F32, (unsigned long)accessor->count);
    }
    uint32_t corners = primitive->indices->count;
    append(json,
           "{\"type\":\"SCALAR\",\"componentType\":%d,\"count\":%lu}],"
           "\"meshes\":[{\"primitives\":[{\"indices\":%u,",
           needs_long_indices(primitive) ? COMPONENT_U32 : COMPONENT_U16, (unsigned long)corners,
           (unsigned)primitive->attribute_count);
    append_attributes(json, primitive->attribute_count, NULL);
    append(json, ",\"extensions\":{%s:{\"bufferView\":0,", draco);
    append_attributes(json, primitive->attribute_count, primitive->ids);
    append(json, "}}}]}]}");
    while (json->size % 4 != 0)
        append(json, " ");
}

static void write_glb(const DracoPrimitive *primitive, ByteWriter *glb) {
    JsonText json = {.size = 0};
    describe(primitive, &json);
    Bytes packed = primitive->packed;
    size_t padding = (0 - packed.size) % 4, binary_size = packed.size + padding;
    write_bytes(glb, "glTF", 4);
    write_u32(glb, GLB_VERSION);
    write_u32(glb,
              (uint32_t)(GLB_HEADER_SIZE + 2 * GLB_CHUNK_HEADER_SIZE + json.size + binary_size));
    write_u32(glb, (uint32_t)json.size);
    write_u32(glb, GLB_CHUNK_JSON);
    write_bytes(glb, json.text, json.size);
    write_u32(glb, (uint32_t)binary_size);
    write_u32(glb, GLB_CHUNK_BINARY);
    write_bytes(glb, packed.data, packed.size);
    write_bytes(glb, "\0\0\0", padding);
}

static bool is_whole(const struct aiMesh *mesh, const DracoPrimitive *primitive) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (mesh->mFaces[i].mNumIndices != 3)
            return false;
    for (size_t i = 1; i < primitive->attribute_count; i++)
        if (!mesh->mColors[i - 1])
            return false;
    return mesh->mVertices && mesh->mNumVertices == primitive->attributes[0]->count &&
           mesh->mNumFaces * (uint64_t)3 == primitive->indices->count;
}

static void write_mesh(const struct aiMesh *mesh, size_t colour_sets, ByteWriter *unpacked) {
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        for (int corner = 0; corner < 3; corner++)
            write_u32(unpacked, mesh->mFaces[i].mIndices[corner]);
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        write_f32(unpacked, mesh->mVertices[i].x);
        write_f32(unpacked, mesh->mVertices[i].y);
        write_f32(unpacked, mesh->mVertices[i].z);
    }
    for (size_t set = 0; set < colour_sets; set++) {
        for (unsigned i = 0; i < mesh->mNumVertices; i++) {
            struct aiColor4D colour = mesh->mColors[set][i];
            write_f32(unpacked, colour.r);
            write_f32(unpacked, colour.g);
            write_f32(unpacked, colour.b);
            write_f32(unpacked, colour.a);
        }
    }
}

// The source is the GLB file.
static Status decode(Source *source, const void *context, ByteWriter *unpacked) {
    const DracoPrimitive *primitive = context;
    const struct aiScene *scene;
    TRY(assimp_import(source, &(ImportOptions){.format = "glb"}, &scene));
    Status status = STATUS_OK;
    if (scene->mNumMeshes == 1 && is_whole(scene->mMeshes[0], primitive))
        write_mesh(scene->mMeshes[0], primitive->attribute_count - 1, unpacked);
    else
        status = file_fail(&source->error, "its Draco data does not match its accessors");
    aiReleaseImport(scene);
    return unpacked->is_out_of_memory ? STATUS_NO_MEMORY : status;
}

Status assimp_decode_draco(Source *source, const DracoPrimitive *primitive, ByteWriter *unpacked) {
    ByteWriter glb = {.allocator = source->allocator};
    write_glb(primitive, &glb);
    Source wrapped = {.allocator = source->allocator, .bytes = writer_bytes(&glb)};
    Status status = glb.is_out_of_memory ? STATUS_NO_MEMORY
                                         : run_isolated(decode, &wrapped, primitive, unpacked);
    writer_free(&glb);
    source->error = wrapped.error;
    if (status == STATUS_BAD_INPUT && needs_long_indices(primitive))
        file_fail(&source->error, "Assimp 5.2 cannot decode a Draco primitive of more than 65536 "
                                  "vertices: split the mesh, or export it without Draco");
    return status;
}

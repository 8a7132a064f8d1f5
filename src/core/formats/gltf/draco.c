// KHR_draco_mesh_compression. Only the packed bytes go to the decoder, so the rest of such a file
// is read, checked and animated like any other.
#include "formats/gltf/reader.h"

Status gltf_ask_for_assimp(Gltf *gltf) {
    gltf->source->needs_assimp = true;
    return entry_fail(&gltf->root, "the file requires the extension '" DRACO_EXTENSION "'");
}

// An attribute that the extension does not list is stored in the usual way.
static Status add_attribute(const Entry *ids, const char *key, Accessor *accessor,
                            DracoPrimitive *packed) {
    if (!entry_has(ids, key))
        return STATUS_OK;
    size_t slot = packed->attribute_count++;
    if (slot == DRACO_MAX_ATTRIBUTES)
        return entry_fail(ids, "with Draco, a vertex can have at most 16 joints");
    packed->attributes[slot] = accessor;
    return entry_integer(ids, key, NO_INDEX, &packed->ids[slot]);
}

static Status describe(Gltf *gltf, const Entry *extension, Primitive *primitive,
                       DracoPrimitive *packed) {
    Entry ids;
    uint32_t stride;
    TRY(gltf_view(gltf, extension, &packed->packed, &stride));
    TRY(entry_child(extension, "attributes", &ids));
    TRY(entry_require(&ids, "POSITION"));
    TRY(add_attribute(&ids, "POSITION", &primitive->positions, packed));
    for (size_t i = 0; i < primitive->set_count; i++) {
        JointSet *set = &gltf->joint_sets.items[primitive->first_set + i];
        JointSetKeys keys = joint_set_keys(i);
        TRY(add_attribute(&ids, keys.joints, &set->joints, packed));
        TRY(add_attribute(&ids, keys.weights, &set->weights, packed));
    }
    return STATUS_OK;
}

// Returns where the next accessor's data begins.
static const uint8_t *point_at(Accessor *accessor, const uint8_t *data, ComponentType component) {
    *accessor = (Accessor){.data = data,
                           .stride = (size_t)accessor->width * 4,
                           .count = accessor->count,
                           .width = accessor->width,
                           .component = component};
    return data + accessor->count * accessor->stride;
}

static Status unpack(Gltf *gltf, const Entry *extension, const DracoPrimitive *packed) {
    uint64_t numbers = packed->indices->count;
    for (size_t i = 0; i < packed->attribute_count; i++)
        numbers += (uint64_t)packed->attributes[i]->count * packed->attributes[i]->width;
    // Many primitives may name the same packed bytes.
    TRY(scene_expect_values(&gltf->scene, numbers + packed->packed.size));

    Allocator *allocator = gltf->source->allocator;
    if (!array_reserve(allocator, &gltf->blocks, gltf->blocks.count + 1))
        return STATUS_NO_MEMORY;
    ByteWriter unpacked = {.allocator = allocator};
    Status status = gltf->decode_draco(gltf->source, packed, &unpacked);
    gltf->blocks.items[gltf->blocks.count++] = unpacked.bytes.items;
    if (status == STATUS_BAD_INPUT)
        return entry_fail(extension, "%s", extension->error->message);
    TRY(status);
    if (unpacked.bytes.count != numbers * 4)
        return entry_fail(extension, "its Draco data does not match its accessors");
    const uint8_t *data = point_at(packed->indices, unpacked.bytes.items, COMPONENT_U32);
    for (size_t i = 0; i < packed->attribute_count; i++)
        data = point_at(packed->attributes[i], data, COMPONENT_F32);
    return STATUS_OK;
}

Status gltf_unpack_primitive(Gltf *gltf, Primitive *primitive) {
    Entry extension;
    TRY(entry_extension(&primitive->entry, DRACO_EXTENSION, &extension));
    if (!extension.json || primitive->positions.data)
        return STATUS_OK;
    if (!gltf->decode_draco)
        return gltf_ask_for_assimp(gltf);
    DracoPrimitive packed = {.indices = &primitive->indices};
    TRY(entry_require(&primitive->entry, "indices"));
    TRY(describe(gltf, &extension, primitive, &packed));
    primitive->mode = MODE_TRIANGLES;
    return unpack(gltf, &extension, &packed);
}

// Turns the file's animations into the rig's clips.
#include "formats/gltf/reader.h"

static int find_word(const Json *value, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (json_is_text(value, words[i]))
            return i;
    return -1;
}

static Status read_timeline(Gltf *gltf, const Entry *sampler, uint32_t *timeline, uint32_t *count) {
    Accessor input;
    TRY(entry_require(sampler, "input"));
    TRY(gltf_accessor(gltf, sampler, "input", 1, &input));
    uint32_t *known = &gltf->keys[input.index].timeline;
    double time;
    if (*known == 0) {
        TRY(scene_expect_values(&gltf->scene, input.count));
        TRY(scene_add_timeline(&gltf->scene, timeline));
        *known = *timeline + 1;
        for (uint32_t i = 0; i < input.count; i++) {
            accessor_read(&input, i, &time);
            TRY(scene_add_time(&gltf->scene, time));
        }
    }
    accessor_read(&input, input.count - 1, &time);
    scene_extend_clip(&gltf->scene, time);
    *timeline = *known - 1;
    *count = input.count;
    return STATUS_OK;
}

static Status read_values(Gltf *gltf, const Entry *sampler, uint32_t key_count,
                          RigChannel *channel) {
    Accessor output;
    TRY(entry_require(sampler, "output"));
    TRY(gltf_accessor(gltf, sampler, "output", rig_property_width(channel->property), &output));
    uint64_t numbers = (uint64_t)output.count * output.width;
    uint32_t per_key = channel->stride * (channel->interpolation == RIG_CUBIC ? 3 : 1);
    if (numbers != (uint64_t)key_count * per_key)
        return entry_fail(sampler, "the output of a sampler does not match its input in count");
    uint32_t *known = &gltf->keys[output.index].first_value;
    if (*known == 0) {
        TRY(scene_expect_values(&gltf->scene, numbers));
        *known = (uint32_t)gltf->scene.rig->values.count + 1;
        for (uint32_t i = 0; i < output.count; i++) {
            double values[4];
            accessor_read(&output, i, values);
            TRY(scene_add_values(&gltf->scene, values, output.width));
        }
    }
    channel->first_value = *known - 1;
    return STATUS_OK;
}

static Status read_interpolation(const Entry *sampler, RigChannel *channel) {
    static const char *const names[] = {
        [RIG_STEP] = "STEP", [RIG_LINEAR] = "LINEAR", [RIG_CUBIC] = "CUBICSPLINE"};
    const Json *name = json_member(sampler->json, "interpolation");
    int interpolation = name ? find_word(name, names, COUNT_OF(names)) : RIG_LINEAR;
    if (interpolation < 0)
        return entry_fail(sampler, "interpolation must be STEP, LINEAR or CUBICSPLINE");
    channel->interpolation = (uint32_t)interpolation;
    return STATUS_OK;
}

static Status add_weight_channels(Gltf *gltf, const GltfNode *node, RigChannel channel) {
    TRY(scene_expect_values(&gltf->scene, node->morph_count));
    uint32_t first_value = channel.first_value;
    for (uint32_t i = 0; i < node->morph_count; i++) {
        channel.target = node->first_morph + i;
        channel.first_value = first_value + i % node->target_count;
        TRY(scene_add_channel(&gltf->scene, channel));
    }
    return STATUS_OK;
}

static Status read_channel(Gltf *gltf, const Entry *entry, const EntryList *samplers) {
    static const char *const paths[] = {[RIG_TRANSLATION] = "translation",
                                        [RIG_ROTATION] = "rotation",
                                        [RIG_SCALE] = "scale",
                                        [RIG_WEIGHT] = "weights"};
    Entry sampler, target;
    RigChannel channel = {0};
    uint32_t index, key_count;
    TRY(entry_follow(entry, "sampler", samplers, &sampler));
    TRY(entry_child(entry, "target", &target));
    TRY(entry_index(&target, "node", &gltf->nodes, &index));
    TRY(read_timeline(gltf, &sampler, &channel.timeline, &key_count));

    // Extensions animate other things, such as colours. Those only add to the clip's duration.
    int property = find_word(json_member(target.json, "path"), paths, COUNT_OF(paths));
    if (index == NO_INDEX || property < 0)
        return STATUS_OK;
    const GltfNode *node = &gltf->node_data[index];
    if (property == RIG_WEIGHT && node->morph_count == 0)
        return STATUS_OK;
    channel.property = (uint32_t)property;
    channel.stride = property == RIG_WEIGHT ? node->target_count : rig_property_width(property);
    TRY(read_interpolation(&sampler, &channel));
    TRY(read_values(gltf, &sampler, key_count, &channel));
    if (property == RIG_WEIGHT)
        return add_weight_channels(gltf, node, channel);
    channel.target = node->rig_node;
    gltf->scene.nodes.items[node->rig_node].is_bone |= node->is_in_scene;
    return scene_add_channel(&gltf->scene, channel);
}

Status gltf_read_clips(Gltf *gltf) {
    EntryList animations;
    TRY(entry_list(&gltf->root, "animations", &animations));
    for (uint32_t i = 0; i < animations.count; i++) {
        Entry animation, channel;
        EntryList channels, samplers;
        TRY(list_entry(&animations, i, &animation));
        TRY(entry_list(&animation, "channels", &channels));
        TRY(entry_list(&animation, "samplers", &samplers));
        TRY(scene_add_clip(&gltf->scene, entry_name(&animation)));
        for (uint32_t position = 0; position < channels.count; position++) {
            TRY(list_entry(&channels, position, &channel));
            TRY(read_channel(gltf, &channel, &samplers));
        }
    }
    return STATUS_OK;
}

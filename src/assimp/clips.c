// Turns Assimp's animations into the rig's clips.
#include "assimp/convert.h"

// What Assimp's documentation gives for a file that does not say.
enum { DEFAULT_TICKS_PER_SECOND = 25 };

// Returns the key's time, in ticks.
static double read_key(const struct aiNodeAnim *track, RigProperty property, unsigned key,
                       double value[4]) {
    if (property == RIG_ROTATION) {
        struct aiQuaternion q = track->mRotationKeys[key].mValue;
        value[0] = q.x, value[1] = q.y, value[2] = q.z, value[3] = q.w;
        return track->mRotationKeys[key].mTime;
    }
    const struct aiVectorKey *keys =
        property == RIG_SCALE ? track->mScalingKeys : track->mPositionKeys;
    value[0] = keys[key].mValue.x, value[1] = keys[key].mValue.y, value[2] = keys[key].mValue.z;
    return keys[key].mTime;
}

static Status add_channel(Scene *scene, const struct aiNodeAnim *track, RigChannel channel,
                          unsigned key_count, double ticks_per_second) {
    if (key_count == 0)
        return STATUS_OK;
    channel.stride = rig_property_width(channel.property);
    channel.first_value = (uint32_t)scene->rig->values.count;
    TRY(scene_expect_values(scene, (uint64_t)key_count * (channel.stride + 1)));
    TRY(scene_add_timeline(scene, &channel.timeline));
    for (unsigned key = 0; key < key_count; key++) {
        double value[4] = {0};
        double seconds = read_key(track, channel.property, key, value) / ticks_per_second;
        scene_extend_clip(scene, seconds);
        TRY(scene_add_time(scene, seconds));
        TRY(scene_add_values(scene, value, channel.stride));
    }
    return scene_add_channel(scene, channel);
}

static Status add_channels(Scene *scene, const struct aiNodeAnim *track, uint32_t node,
                           double ticks_per_second) {
    const unsigned key_counts[] = {[RIG_TRANSLATION] = track->mNumPositionKeys,
                                   [RIG_ROTATION] = track->mNumRotationKeys,
                                   [RIG_SCALE] = track->mNumScalingKeys};
    RigChannel channel = {.target = node, .interpolation = RIG_LINEAR};
    for (; channel.property < COUNT_OF(key_counts); channel.property++)
        TRY(add_channel(scene, track, channel, key_counts[channel.property], ticks_per_second));
    return STATUS_OK;
}

// A track for an FBX node itself already includes the node's pivots, yet Assimp 5.2 leaves those
// in the tree too, which moves a pre-rotated joint twice. So the clip holds them at the identity.
static Status cancel_pivots(Converter *converter, uint32_t node) {
    struct aiVectorKey zero = {.mTime = 0}, one = {.mValue = {1, 1, 1}};
    struct aiQuatKey unturned = {.mValue = {.w = 1}};
    struct aiNodeAnim still = {.mNumPositionKeys = 1,
                               .mPositionKeys = &zero,
                               .mNumRotationKeys = 1,
                               .mRotationKeys = &unturned,
                               .mNumScalingKeys = 1,
                               .mScalingKeys = &one};
    while (node > 0 && converter_is_pivot(converter, --node))
        TRY(add_channels(&converter->scene, &still, node, 1));
    return STATUS_OK;
}

static Status add_track(Converter *converter, const struct aiNodeAnim *track,
                        double ticks_per_second) {
    uint32_t node = converter_find_node(converter, &track->mNodeName);
    if (node == RIG_NONE)
        return STATUS_OK;
    if (converter_mark_bone(converter, node) == node)
        TRY(cancel_pivots(converter, node));
    return add_channels(&converter->scene, track, node, ticks_per_second);
}

Status converter_add_clips(Converter *converter) {
    for (unsigned i = 0; i < converter->from->mNumAnimations; i++) {
        const struct aiAnimation *clip = converter->from->mAnimations[i];
        double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND;
        TRY(scene_add_clip(&converter->scene, bytes_of_string(&clip->mName)));
        scene_extend_clip(&converter->scene, clip->mDuration / rate);
        for (unsigned k = 0; k < clip->mNumChannels; k++)
            TRY(add_track(converter, clip->mChannels[k], rate));
        for (unsigned k = 0; k < clip->mNumMorphMeshChannels; k++)
            TRY(converter_add_morph_track(converter, clip->mMorphMeshChannels[k], rate));
    }
    return STATUS_OK;
}

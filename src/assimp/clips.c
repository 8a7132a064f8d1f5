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

static Status add_track(Converter *converter, const struct aiNodeAnim *track,
                        double ticks_per_second) {
    RigChannel channel = {.target = converter_find_node(converter, &track->mNodeName),
                          .interpolation = RIG_LINEAR};
    if (channel.target == RIG_NONE)
        return STATUS_OK;
    converter_mark_bone(converter, channel.target);
    const unsigned key_counts[] = {[RIG_TRANSLATION] = track->mNumPositionKeys,
                                   [RIG_ROTATION] = track->mNumRotationKeys,
                                   [RIG_SCALE] = track->mNumScalingKeys};
    for (; channel.property < COUNT_OF(key_counts); channel.property++)
        TRY(add_channel(&converter->scene, track, channel, key_counts[channel.property],
                        ticks_per_second));
    return STATUS_OK;
}

Status converter_add_clips(Converter *converter) {
    for (unsigned i = 0; i < converter->from->mNumAnimations; i++) {
        const struct aiAnimation *clip = converter->from->mAnimations[i];
        double rate = clip->mTicksPerSecond > 0 ? clip->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND;
        TRY(scene_add_clip(&converter->scene, bytes_of_string(&clip->mName)));
        scene_extend_clip(&converter->scene, clip->mDuration / rate);
        for (unsigned k = 0; k < clip->mNumChannels; k++)
            TRY(add_track(converter, clip->mChannels[k], rate));
    }
    return STATUS_OK;
}

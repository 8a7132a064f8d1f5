#include "formats/scene_names.h"

#include <stdio.h>
#include <stdlib.h>

#include "formats/unicode.h"

// Leaves room for the number of a repeat.
enum { LONGEST_KEPT = RIG_MAX_NAME - 15 };

typedef struct Label {
    Bytes text;
    uint32_t index;
    uint32_t *name; // where the result goes
} Label;

static Label label_of(Bytes text, size_t index, uint32_t *name) {
    size_t size = 0;
    while (size < text.size && size < LONGEST_KEPT && text.data[size] != 0)
        size++;
    return (Label){utf8_shorten(text, size), (uint32_t)index, name};
}

static int compare_texts(Bytes a, Bytes b) {
    if (a.size != b.size)
        return a.size < b.size ? -1 : 1;
    return a.size ? memcmp(a.data, b.data, a.size) : 0;
}

static int compare_labels(const void *first, const void *second) {
    const Label *a = first, *b = second;
    int order = compare_texts(a->text, b->text);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static Status store_labels(Rig *rig, Label *labels, size_t count) {
    qsort(labels, count, sizeof *labels, compare_labels);
    unsigned long repeat = 0;
    for (size_t i = 0; i < count; i++) {
        Bytes text = labels[i].text;
        repeat = i > 0 && compare_texts(text, labels[i - 1].text) == 0 ? repeat + 1 : 1;
        char name[RIG_MAX_NAME + 1];
        if (text.size == 0)
            snprintf(name, sizeof name, "%lu", labels[i].index + 1UL);
        else if (repeat == 1)
            snprintf(name, sizeof name, "%.*s", (int)text.size, (const char *)text.data);
        else
            snprintf(name, sizeof name, "%.*s#%lu", (int)text.size, (const char *)text.data,
                     repeat);
        TRY(rig_add_name(rig, name, strlen(name), labels[i].name));
    }
    return STATUS_OK;
}

static Status name_all(Scene *scene, Label *labels) {
    Rig *rig = scene->rig;
    for (size_t i = 0; i < rig->bones.count; i++) {
        RigBone *bone = &rig->bones.items[i];
        labels[i] = label_of(scene->nodes.items[bone->node].name, i, &bone->name);
    }
    TRY(store_labels(rig, labels, rig->bones.count));
    for (size_t i = 0; i < rig->clips.count; i++)
        labels[i] = label_of(scene->clip_names.items[i], i, &rig->clips.items[i].name);
    return store_labels(rig, labels, rig->clips.count);
}

Status scene_name_bones_and_clips(Scene *scene) {
    Allocator *allocator = scene->source->allocator;
    Rig *rig = scene->rig;
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        if (scene->nodes.items[i].is_bone && !array_push(allocator, &rig->bones, (RigBone){i, 0}))
            return STATUS_NO_MEMORY;
    Label *labels = memory_allocate(allocator, rig->bones.count + rig->clips.count, sizeof *labels);
    Status status = labels ? name_all(scene, labels) : STATUS_NO_MEMORY;
    memory_free(allocator, labels);
    return status;
}

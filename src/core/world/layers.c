#include "world/layers.h"

#include <string.h>

#include "base/compiler.h"

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

bool thud_is_layer_name(Text name) {
    for (size_t i = 0; i < name.length; i++)
        if (is_space(name.start[i]))
            return false;
    return name.length > 0 && name.start[0] != '~';
}

static int find_layer(const LayerNames *layers, Text name) {
    for (int i = 0; i < layers->count; i++) {
        Text known = layers->names[i];
        if (known.length == name.length && known.start[0] == name.start[0] &&
            memcmp(known.start, name.start, name.length) == 0)
            return i;
    }
    return -1;
}

Status thud_layers_declare(LayerNames *layers, Allocator *allocator, Text name, int *layer) {
    *layer = find_layer(layers, name);
    if (*layer >= 0)
        return STATUS_OK;
    if (layers->is_closed)
        return STATUS_BAD_INPUT;
    if (layers->count == MAX_LAYERS)
        return STATUS_TOO_LARGE;
    const char *copy = thud_memory_duplicate(allocator, name.start, name.length, 1);
    if (!copy)
        return STATUS_NO_MEMORY;
    *layer = layers->count++;
    layers->names[*layer] = (Text){copy, name.length};
    return STATUS_OK;
}

// Takes the next word off the front of `list`. It is empty at the end.
static Text take_word(Text *list) {
    const char *at = list->start, *end = at + list->length;
    while (at < end && is_space(*at))
        at++;
    const char *start = at;
    while (at < end && !is_space(*at))
        at++;
    *list = (Text){at, (size_t)(end - at)};
    return (Text){start, (size_t)(at - start)};
}

static NEVER_INLINE Status parse_words(LayerNames *layers, Allocator *allocator, Text list,
                                       LayerSet *set, Text *culprit) {
    LayerMask named = 0, excluded = 0;
    bool has_names = false, has_exclusions = false;
    for (Text word = take_word(&list); word.length > 0; word = take_word(&list)) {
        bool is_exclusion = word.start[0] == '~';
        Text name = {word.start + is_exclusion, word.length - is_exclusion};
        *culprit = name;
        if (name.length == 0 || name.start[0] == '~')
            return STATUS_BAD_INPUT;
        int layer = find_layer(layers, name);
        if (layer < 0 && (allocator || layers->is_closed))
            TRY(thud_layers_declare(layers, allocator, name, &layer));
        *(is_exclusion ? &has_exclusions : &has_names) = true;
        *(is_exclusion ? &excluded : &named) |= layer < 0 ? 0 : (LayerMask)1 << layer;
    }
    set->matched = (has_exclusions && !has_names ? ALL_LAYERS : named) & ~excluded;
    set->named = named;
    return STATUS_OK;
}

Status thud_layers_parse(LayerNames *layers, Allocator *allocator, Text list, LayerSet *set,
                         Text *culprit) {
    // Most lists are one name.
    int layer = find_layer(layers, list);
    if (layer < 0)
        return parse_words(layers, allocator, list, set, culprit);
    set->matched = set->named = (LayerMask)1 << layer;
    return STATUS_OK;
}

void thud_layers_truncate(LayerNames *layers, Allocator *allocator, int count) {
    while (layers->count > count)
        thud_memory_free(allocator, (void *)layers->names[--layers->count].start);
}

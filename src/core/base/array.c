#include "base/array.h"

enum { SMALLEST_CAPACITY = 8 };

void *array_grow(Allocator *allocator, void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = *capacity + *capacity / 2 + SMALLEST_CAPACITY;
    if (grown < needed)
        grown = needed;
    void *resized = memory_resize(allocator, items, grown, size);
    if (!resized)
        return items;
    *capacity = grown;
    return resized;
}

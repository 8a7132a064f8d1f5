// Reference counting for data that several shapes share. The counts are not atomic: an object
// belongs to the one thread that owns its allocator.
#ifndef THUD_BASE_SHARED_H
#define THUD_BASE_SHARED_H

#include "base/memory.h"

// The first member of a shared object.
typedef struct Shared {
    size_t references;
    Allocator *allocator;
    void (*release_members)(struct Shared *shared); // or NULL
} Shared;

// A zeroed object of `size` bytes with one reference, or NULL.
static inline void *shared_create(Allocator *allocator, size_t size,
                                  void (*release_members)(Shared *)) {
    Shared *shared = memory_allocate_zeroed(allocator, 1, size);
    if (shared)
        *shared = (Shared){1, allocator, release_members};
    return shared;
}

// `object` may be NULL, here and below.
static inline void *shared_retain(void *object) {
    if (object)
        ((Shared *)object)->references++;
    return object;
}

static inline void shared_release(void *object) {
    Shared *shared = object;
    if (!shared || --shared->references > 0)
        return;
    if (shared->release_members)
        shared->release_members(shared);
    memory_free(shared->allocator, shared);
}

#endif

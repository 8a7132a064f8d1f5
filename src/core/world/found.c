#include "world/found.h"

enum { INSERTION_RUN = 8 };

static void sort_by_insertion(const World *world, Found *entries, size_t count) {
    for (size_t i = 1; i < count; i++) {
        Found entry = entries[i];
        size_t at = i;
        for (; at > 0 && found_precedes(world, &entry, &entries[at - 1]); at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

// Merges the sorted runs before and after `middle`.
static void merge(const World *world, Found *entries, size_t middle, size_t count) {
    if (!found_precedes(world, &entries[middle], &entries[middle - 1]))
        return;
    Found *left = memcpy(world->sorting.items, entries, middle * sizeof *entries);
    const Found *left_end = left + middle, *right = entries + middle, *right_end = entries + count;
    while (left < left_end && right < right_end) {
        bool takes_right = found_precedes(world, right, left);
        *entries++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(entries, left, (size_t)(left_end - left) * sizeof *entries);
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

Status found_sort(World *world, size_t start) {
    size_t count = found_count(world) - start;
    if (count < 2)
        return STATUS_OK;
    if (count > INSERTION_RUN && !array_reserve(&world->allocator, &world->sorting, count))
        return STATUS_NO_MEMORY;
    Found *entries = found_at(world, start);
    for (size_t at = 0; at < count; at += INSERTION_RUN)
        sort_by_insertion(world, entries + at, smaller(INSERTION_RUN, count - at));
    for (size_t run = INSERTION_RUN; run < count; run *= 2)
        for (size_t at = 0; at + run < count; at += 2 * run)
            merge(world, entries + at, run, smaller(2 * run, count - at));
    return STATUS_OK;
}

// A grid for one batch: points are counting-sorted into bins sized for the job. Bins wrap around,
// so the number of points sets the memory, however far apart they lie.
#ifndef THUD_WORLD_BINS_H
#define THUD_WORLD_BINS_H

#include "world/world.h"

// Up to this many bins in a row can be read as one run.
enum { LONGEST_BIN_RUN = 4 };

// This many entries can be read beyond the end of any run.
enum { SPARE_ENTRIES = 4 };

typedef struct BinEntry {
    Vec3 point;
    ItemId id;
    uint32_t bin;
} BinEntry;

typedef struct Bins {
    Shared shared;
    ARRAY(BinEntry) staged;
    ARRAY(BinEntry) entries; // sorted, and then those of the first bins again
    ARRAY(uint32_t) starts;
    double width;        // as asked for, and a little more for rounding
    double scale;        // bins a unit
    uint32_t strides[3]; // along x, y and z; 0 for an axis that the grid does not divide
    uint32_t mask;
    double crowding; // how many share the average entry's bin
} Bins;

// Empties the world's bins, and makes room to stage `count` entries.
Status bins_begin(World *world, size_t count, Bins **bins);

// Sorts the staged entries, whose coordinates are within ±2e12. Two that are within `width` of each
// other along an axis are at most one bin apart on it.
Status bins_sort(Bins *bins, const Grid *grid, double width, size_t bins_per_entry);

// Rounds down, and wraps around.
ALWAYS_INLINE uint32_t bins_coordinate(const Bins *bins, double coordinate) {
    double scaled = coordinate * bins->scale;
    int64_t whole = (int64_t)scaled;
    return (uint32_t)(whole - (scaled < (double)whole));
}

typedef struct BinRun {
    const BinEntry *at, *end;
} BinRun;

ALWAYS_INLINE BinRun bins_run(const Bins *bins, uint32_t first, uint32_t length) {
    const uint32_t *starts = bins->starts.items + (first & bins->mask);
    return (BinRun){bins->entries.items + starts[0], bins->entries.items + starts[length]};
}

#endif

// Sifts a window of 4 × 4 tiles or cells of a HeightTree at once. Part of each kernel.
#ifndef THUD_BVH_HEIGHT_WINDOW_H
#define THUD_BVH_HEIGHT_WINDOW_H

#include "bvh/height_tree.h"
#include "bvh/sieve.h"

// A Tile at this level is one cell.
enum { CELL_LEVEL = -1 };

// The ray as it sees a window. Its lanes are ordered so that the ray meets them from the first to
// the last, or else backward.
typedef struct Course {
    Float8 x_entries, x_exits; // the edges of the columns, in widths of a part
    Float8 z_entries[2], z_exits[2];
    uint32_t row_flip; // 3 if the lanes begin with the last row, else 0
    bool is_backward;
} Course;

typedef struct HeightWindow {
    Float8 depths[2]; // at which the ray enters each part
    Tile first;       // of its parts
    unsigned lanes;   // still to look at
} HeightWindow;

KERNEL_INLINE Course course_of(const RaySearch *search) {
    static const float columns[2][8] = {{0, 1, 2, 3, 0, 1, 2, 3}, {1, 2, 3, 4, 1, 2, 3, 4}};
    static const float rows[2][20] = {{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4},
                                      {4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0}};
    size_t x = search->backward & 1, flip = x ^ (search->backward >> 2 & 1);
    const float *entries = rows[flip] + TILE_SIDE * x, *exits = rows[flip] + TILE_SIDE * (x ^ 1);
    return (Course){float8_load(columns[x]),
                    float8_load(columns[x ^ 1]),
                    {float8_load(entries), float8_load(entries + 8)},
                    {float8_load(exits), float8_load(exits + 8)},
                    3 * (uint32_t)flip,
                    x};
}

// The heights at which the ray enters and leaves a window's parts, two rows at a time.
typedef struct Heights {
    Float8 entries[2], exits[2];
} Heights;

KERNEL_INLINE Heights tile_heights(const HeightTree *tree, Tile first, const RaySearch *search,
                                   const Course *course) {
    size_t columns = tree->levels[first.level].columns, side = search->backward >> 1 & 1;
    const float *lows = height_tree_low(tree, first);
    const float *entries = lows + side * columns, *exits = lows + (side ^ 1) * columns;
    Heights heights;
    for (uint32_t half = 0; half < 2; half++) {
        size_t a = (2 * half ^ course->row_flip) * 2 * columns;
        size_t b = ((2 * half + 1) ^ course->row_flip) * 2 * columns;
        heights.entries[half] = float8_join(float4_load(entries + a), float4_load(entries + b));
        heights.exits[half] = float8_join(float4_load(exits + a), float4_load(exits + b));
    }
    return heights;
}

KERNEL_INLINE Heights cell_heights(const HeightTree *tree, Tile first, const RaySearch *search,
                                   const Course *course) {
    // For a ray that runs down, turning the heights over makes the tops the least.
    float sign = 1 - (float)(search->backward & 2);
    Float4 scale = float4_splat((float)tree->height_scale * sign), lows[TILE_SIDE + 1],
           highs[TILE_SIDE + 1];
    for (uint32_t i = 0; i <= TILE_SIDE; i++) {
        size_t row = smaller(first.row + (course->row_flip ? TILE_SIDE - i : i), tree->rows - 1);
        const float *samples = tree->samples + row * tree->columns + first.column;
        Float4 left = float4_mul(float4_load(samples), scale);
        Float4 right = float4_mul(float4_load(samples + 1), scale);
        lows[i] = float4_min(left, right);
        highs[i] = float4_max(left, right);
    }
    Heights heights;
    for (size_t half = 0; half < 2; half++) {
        const Float4 *low = lows + 2 * half, *high = highs + 2 * half;
        Float8 least = float8_min(float8_join(low[0], low[1]), float8_join(low[1], low[2]));
        Float8 most = float8_max(float8_join(high[0], high[1]), float8_join(high[1], high[2]));
        heights.entries[half] = float8_mul(least, float8_splat(sign));
        heights.exits[half] = float8_mul(most, float8_splat(sign));
    }
    return heights;
}

// Where the ray crosses the sides of eight parts that face it, or those that face away.
KERNEL_INLINE void cross_sides(const HeightTree *tree, Tile first, const RaySearch *search,
                               const float *offset, Float8 x, Float8 y, Float8 z,
                               Float8 depths[3]) {
    // A signed integer turns into a float in one instruction.
    float cells = (float)(int32_t)tile_cells(first.level);
    x = float8_mul(float8_add(x, float8_splat((float)(int32_t)first.column)),
                   float8_splat(cells * (float)tree->spacing_x));
    z = float8_mul(float8_add(z, float8_splat((float)(int32_t)first.row)),
                   float8_splat(cells * (float)tree->spacing_z));
    depths[0] = depths_at(search, offset, 0, x);
    depths[1] = depths_at(search, offset, 1, y);
    depths[2] = depths_at(search, offset, 2, z);
}

KERNEL_INLINE HeightWindow window_open(const HeightTree *tree, Tile first, const RaySearch *search,
                                       const Course *course) {
    Heights heights = first.level == CELL_LEVEL ? cell_heights(tree, first, search, course)
                                                : tile_heights(tree, first, search, course);
    HeightWindow window = {.first = first};
    for (int half = 0; half < 2; half++) {
        Float8 entries[3], exits[3];
        cross_sides(tree, first, search, search->entry_offset, course->x_entries,
                    heights.entries[half], course->z_entries[half], entries);
        cross_sides(tree, first, search, search->exit_offset, course->x_exits, heights.exits[half],
                    course->z_exits[half], exits);
        Passage passage = passage_through(search, entries, exits);
        window.depths[half] = passage.entry;
        window.lanes |= lanes_entered(passage) << 8 * half;
    }
    return window;
}

// The next part that the ray meets, of those that are left.
KERNEL_INLINE Tile window_take(HeightWindow *window, const Course *course) {
    int first = lowest_bit(window->lanes), last = highest_bit(window->lanes);
    // Arithmetic in place of a branch, which random rays would mispredict.
    uint32_t lane = (uint32_t)(first ^ ((first ^ last) & -(int)course->is_backward));
    window->lanes ^= 1U << lane;
    return (Tile){window->first.level, window->first.column + lane % TILE_SIDE,
                  window->first.row + (lane / TILE_SIDE ^ course->row_flip)};
}

// Drops the parts that begin beyond the best hit.
KERNEL_INLINE void window_trim(HeightWindow *window, const RaySearch *search) {
    Float8 limit = float8_splat(search->limit);
    window->lanes &=
        depths_at_most(window->depths[0], limit) | depths_at_most(window->depths[1], limit) << 8;
}

// The first part of a window that holds the whole ray, as low in the tree as it is sure to fit.
KERNEL_INLINE Tile window_around(const HeightTree *tree, const RaySearch *search) {
    Float4 per_unit = float4_load(tree->cells_per_unit), zero = float4_splat(0);
    Float4 last = float4_set((float)(tree->columns - 2), 0, (float)(tree->rows - 2), 0);
    Float4 stride = float4_div(float4_splat(search->limit), float4_load(search->depth_per_unit));
    Float4 from = float4_mul(float4_load(search->exit_origin), per_unit);
    Float4 to = float4_mul(float4_add(float4_load(search->entry_origin), stride), per_unit);
    int32_t low[4], high[4];
    float4_truncate(low, float4_min(float4_max(float4_min(from, to), zero), last));
    float4_truncate(high, float4_min(float4_max(float4_max(from, to), zero), last));

    // Wherever it begins, a window covers three of its parts and one more cell.
    int32_t extent = high[0] - low[0] > high[2] - low[2] ? high[0] - low[0] : high[2] - low[2];
    if (extent < TILE_SIDE)
        return (Tile){CELL_LEVEL, (uint32_t)low[0], (uint32_t)low[2]};
    int level = highest_bit((uint32_t)(extent - 1) / (TILE_SIDE - 1)) / TILE_BITS;
    level = level < tree->top_level ? level : tree->top_level - 1;
    const SpanGrid *grid = &tree->levels[level];
    int shift = TILE_BITS * (level + 1);
    return (Tile){level, (uint32_t)smaller((uint32_t)low[0] >> shift, grid->columns - TILE_SIDE),
                  (uint32_t)smaller((uint32_t)low[2] >> shift, grid->rows - TILE_SIDE)};
}

#endif

// Rays through a HeightTree, sifting the sixteen parts of a tile at once. Each kernel includes it,
// as it does traverse.h.
#ifndef THUD_BVH_HEIGHT_TRAVERSE_H
#define THUD_BVH_HEIGHT_TRAVERSE_H

#include "bvh/height_tree.h"
#include "bvh/sieve.h"

// The ray as it sees a tile. Rows are taken in the order that it meets them.
typedef struct Course {
    Float8 x_entries, x_exits; // the edges of a tile's columns, in widths of a part
    Float8 z_entries[2], z_exits[2];
    int row_flip;    // 3 if the ray meets the last row first, else 0
    int column_flip; // likewise
} Course;

typedef struct Visit {
    Tile tile;
    unsigned parts; // still to look at, in the order that the ray can meet them
    float depths[TILE_PARTS];
} Visit;

KERNEL_INLINE Course course_of(const RaySearch *search) {
    static const float columns[2][8] = {{0, 1, 2, 3, 0, 1, 2, 3}, {1, 2, 3, 4, 1, 2, 3, 4}};
    static const float rows[2][20] = {{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 4, 4},
                                      {4, 4, 4, 4, 3, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 0, 0, 0, 0}};
    int x = (int)(search->backward & 1), z = (int)(search->backward >> 2 & 1);
    const float *edges = rows[z];
    return (Course){float8_load(columns[x]),
                    float8_load(columns[x ^ 1]),
                    {float8_load(edges), float8_load(edges + 8)},
                    {float8_load(edges + 4), float8_load(edges + 12)},
                    3 * z,
                    3 * x};
}

KERNEL_INLINE void find_cell_spans(const HeightTree *tree, Tile tile, HeightSpans *spans) {
    Float4 scale = float4_splat((float)tree->height_scale);
    Float4 last_low = scale, last_high = scale;
    for (uint32_t i = 0; i <= TILE_SIDE; i++) {
        uint32_t row = tile.row * TILE_SIDE + i;
        const float *samples = tree->samples + (size_t)tile.column * TILE_SIDE +
                               (size_t)(row < tree->rows ? row : tree->rows - 1) * tree->columns;
        Float4 left = float4_mul(float4_load(samples), scale);
        Float4 right = float4_mul(float4_load(samples + 1), scale);
        Float4 low = float4_min(left, right), high = float4_max(left, right);
        if (i > 0) {
            float4_store(spans->bounds[0][i - 1], float4_min(low, last_low));
            float4_store(spans->bounds[1][i - 1], float4_max(high, last_high));
        }
        last_low = low;
        last_high = high;
    }
}

// Where the ray crosses the sides of eight parts that face it, or those that face away.
KERNEL_INLINE void cross_sides(const HeightTree *tree, Tile tile, const RaySearch *search,
                               const float *origin, Float8 x, Float8 y, Float8 z,
                               Float8 depths[3]) {
    float cells = (float)tile_cells(tile.level - 1);
    x = float8_mul(float8_add(x, float8_splat((float)(tile.column * TILE_SIDE))),
                   float8_splat(cells * (float)tree->spacing_x));
    z = float8_mul(float8_add(z, float8_splat((float)(tile.row * TILE_SIDE))),
                   float8_splat(cells * (float)tree->spacing_z));
    depths[0] = depths_at(search, origin, 0, x);
    depths[1] = depths_at(search, origin, 1, y);
    depths[2] = depths_at(search, origin, 2, z);
}

KERNEL_INLINE Float8 two_rows(const HeightSpans *spans, unsigned side, int first, int flip) {
    return float8_join(float4_load(spans->bounds[side][first ^ flip]),
                       float4_load(spans->bounds[side][(first + 1) ^ flip]));
}

KERNEL_INLINE void begin_visit(Visit *visit, const HeightTree *tree, Tile tile,
                               const RaySearch *search, const Course *course) {
    HeightSpans cell_spans;
    const HeightSpans *spans = &cell_spans;
    if (tile.level > 0)
        spans = height_tree_spans(tree, tile);
    else
        find_cell_spans(tree, tile, &cell_spans);

    unsigned parts = 0, side = search->backward >> 1 & 1;
    for (int half = 0; half < 2; half++) {
        Float8 entries[3], exits[3];
        cross_sides(tree, tile, search, search->entry_origin, course->x_entries,
                    two_rows(spans, side, 2 * half, course->row_flip), course->z_entries[half],
                    entries);
        cross_sides(tree, tile, search, search->exit_origin, course->x_exits,
                    two_rows(spans, side ^ 1, 2 * half, course->row_flip), course->z_exits[half],
                    exits);
        Passage passage = passage_through(search, entries, exits);
        float8_store(visit->depths + (size_t)half * 8, passage.entry);
        parts |= float8_at_most(passage.entry, passage.exit) << 8 * half;
    }
    // Mirrors each row if the ray meets its last column first.
    int ones = course->column_flip & 1, twos = course->column_flip & 2;
    parts = (parts & 0x5555) << ones | (parts & 0xAAAA) >> ones;
    visit->parts = (parts & 0x3333) << twos | (parts & 0xCCCC) >> twos;
    visit->tile = tile;
}

KERNEL_INLINE void search_cell(const HeightTree *tree, Tile cell, RaySearch *search) {
    if (cell.column >= tree->columns - 1 || cell.row >= tree->rows - 1)
        return;
    // In this order the first three corners are one triangle, and the last three the other.
    Vec3 corners[4], seen[4];
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = sheared_order(&search->ray,
                                   height_tree_vertex(tree, cell.column + i / 2, cell.row + i % 2));
        seen[i] = sheared_point(&search->ray, corners[i]);
    }
    uint32_t first = cell_first_triangle(tree, cell.column, cell.row);
    for (uint32_t second = 0; second < 2; second++)
        if (may_cross(search, seen + second))
            search_try(search, corners + second, first + second);
}

// The smallest tile that holds the whole ray, which spares a short one the upper levels.
KERNEL_INLINE Tile enclosing_tile(const HeightTree *tree, const RaySearch *search) {
    uint32_t cells[2], differing = 0;
    for (int axis = 0; axis <= 2; axis += 2) {
        double per_unit = 1 / (axis == 0 ? tree->spacing_x : tree->spacing_z);
        uint32_t samples = axis == 0 ? tree->columns : tree->rows;
        float end = search->entry_origin[axis] + search->limit / search->depth_per_unit[axis];
        cells[axis / 2] = cell_at(search->exit_origin[axis] * per_unit, samples);
        differing |= cells[axis / 2] ^ cell_at(end * per_unit, samples);
    }
    int level = 0;
    for (int i = 0; i < tree->top_level; i++)
        level += differing >= tile_cells(i);
    int shift = TILE_BITS * (level + 1);
    return (Tile){level, cells[0] >> shift, cells[1] >> shift};
}

KERNEL_TARGET static bool raycast_heights(const HeightTree *tree, const Ray *ray, RayHit *hit) {
    RaySearch search;
    if (!search_begin(&search, &tree->frame, ray))
        return false;
    Course course = course_of(&search);
    Visit visits[HEIGHT_LEVELS];
    int depth = 0;
    begin_visit(&visits[0], tree, enclosing_tile(tree, &search), &search, &course);
    for (depth -= !visits[0].parts; depth >= 0;) {
        // A visit is dropped as its last part is taken, so the top one always has a part left.
        Visit *visit = &visits[depth];
        int lane = lowest_bit(visit->parts) ^ course.column_flip;
        visit->parts &= visit->parts - 1;
        depth -= !visit->parts;
        if (visit->depths[lane] > search.limit)
            continue;
        Tile part = tile_part(visit->tile, lane ^ course.row_flip * TILE_SIDE);
        if (part.level >= 0) {
            begin_visit(&visits[depth + 1], tree, part, &search, &course);
            depth += visits[depth + 1].parts != 0;
            continue;
        }
        search_cell(tree, part, &search);
        if (!hit && search.triangle != NO_TRIANGLE)
            return true;
    }
    return hit && search_finish(&search, hit);
}

#endif

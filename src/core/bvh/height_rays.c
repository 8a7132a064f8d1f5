// Rays through a HeightTree, sifting the sixteen parts of a tile at once.
#include "bvh/height_tree.h"
#include "bvh/search.h"

typedef struct Visit {
    Tile tile;
    unsigned parts; // still to look at, numbered in the order that the ray can meet them
    float depths[TILE_PARTS];
} Visit;

// Where the ray enters and leaves four slabs of one axis.
typedef struct Slabs {
    Float4 entries, exits;
} Slabs;

ALWAYS_INLINE Slabs cross_slabs(const RaySearch *search, int axis, Float4 low, Float4 high) {
    Float4 factor = float4_splat(search->depth_per_unit[axis]);
    Float4 margin = float4_splat(search->margin);
    Float4 origin = float4_splat((search->entry_origin[axis] + search->exit_origin[axis]) / 2);
    Float4 a = float4_mul(float4_sub(low, float4_add(origin, margin)), factor);
    Float4 b = float4_mul(float4_sub(high, float4_sub(origin, margin)), factor);
    return (Slabs){float4_min(a, b), float4_max(a, b)};
}

ALWAYS_INLINE Slabs cross_strips(const RaySearch *search, int axis, uint32_t tile, double width) {
    Float4 first = float4_splat((float)(tile * TILE_SIDE)), size = float4_splat((float)width);
    return cross_slabs(search, axis, float4_mul(float4_add(first, float4_set(0, 1, 2, 3)), size),
                       float4_mul(float4_add(first, float4_set(1, 2, 3, 4)), size));
}

ALWAYS_INLINE void find_cell_spans(const HeightTree *tree, Tile tile, HeightSpans *spans) {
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
            float4_store(spans->low[i - 1], float4_min(low, last_low));
            float4_store(spans->high[i - 1], float4_max(high, last_high));
        }
        last_low = low;
        last_high = high;
    }
}

// A bit for each part of the tile that lies on the grid.
ALWAYS_INLINE unsigned parts_on_grid(const HeightTree *tree, Tile tile) {
    uint32_t columns = tiles_across(tree->columns, tile.level - 1) - tile.column * TILE_SIDE;
    uint32_t rows = tiles_across(tree->rows, tile.level - 1) - tile.row * TILE_SIDE;
    unsigned in_a_row = (1U << (columns < TILE_SIDE ? columns : TILE_SIDE)) - 1;
    return in_a_row * 0x1111 & ((1U << TILE_SIDE * (rows < TILE_SIDE ? rows : TILE_SIDE)) - 1);
}

// What to XOR a part's number with, so that counting up follows the ray.
ALWAYS_INLINE int part_order(const RaySearch *search) {
    return (int)((search->backward & 1) * 3 | (search->backward & 4) * 3);
}

// Moves each bit to its number XOR `order`.
ALWAYS_INLINE unsigned reorder_parts(unsigned parts, int order) {
    static const unsigned lower_halves[4] = {0x5555, 0x3333, 0x0F0F, 0x00FF};
    for (int i = 0; i < 4; i++) {
        int shift = order & 1 << i;
        parts = (parts & lower_halves[i]) << shift | (parts & ~lower_halves[i]) >> shift;
    }
    return parts;
}

ALWAYS_INLINE void begin_visit(Visit *visit, const HeightTree *tree, Tile tile,
                               const RaySearch *search) {
    HeightSpans cell_spans;
    const HeightSpans *spans = &cell_spans;
    if (tile.level > 0)
        spans = height_tree_spans(tree, tile);
    else
        find_cell_spans(tree, tile, &cell_spans);

    uint32_t cells = tile_cells(tile.level - 1);
    Slabs x = cross_strips(search, 0, tile.column, cells * tree->spacing_x);
    Slabs z = cross_strips(search, 2, tile.row, cells * tree->spacing_z);
    float row_entries[TILE_SIDE], row_exits[TILE_SIDE];
    float4_store(row_entries, float4_max(z.entries, float4_splat(0)));
    float4_store(row_exits, float4_min(z.exits, float4_splat(search->limit)));
    unsigned parts = 0;
    for (size_t row = 0; row < TILE_SIDE; row++) {
        Slabs y =
            cross_slabs(search, 1, float4_load(spans->low[row]), float4_load(spans->high[row]));
        Float4 entry = float4_max(float4_max(x.entries, float4_splat(row_entries[row])), y.entries);
        Float4 exit = float4_min(float4_min(x.exits, float4_splat(row_exits[row])), y.exits);
        float4_store(visit->depths + row * TILE_SIDE, entry);
        parts |= float4_at_most(entry, exit) << row * TILE_SIDE;
    }
    visit->tile = tile;
    visit->parts = reorder_parts(parts & parts_on_grid(tree, tile), part_order(search));
}

static void search_cell(const HeightTree *tree, Tile cell, RaySearch *search) {
    Vec3 corners[2][3];
    uint32_t first = height_tree_triangle(tree, cell.column, cell.row, 0, corners[0]);
    height_tree_triangle(tree, cell.column, cell.row, 1, corners[1]);
    for (uint32_t second = 0; second < 2; second++) {
        for (int i = 0; i < 3; i++)
            corners[second][i] = sheared_order(&search->ray, corners[second][i]);
        search_try(search, corners[second], first + second);
    }
}

// The smallest tile that holds the whole ray, which spares a short one the upper levels.
static Tile enclosing_tile(const HeightTree *tree, const RaySearch *search) {
    uint32_t cells[2], differing = 0;
    for (int axis = 0; axis <= 2; axis += 2) {
        double per_unit = 1 / (axis == 0 ? tree->spacing_x : tree->spacing_z);
        uint32_t samples = axis == 0 ? tree->columns : tree->rows;
        float end = search->entry_origin[axis] + search->limit / search->depth_per_unit[axis];
        cells[axis / 2] = cell_at(search->exit_origin[axis] * per_unit, samples);
        differing |= cells[axis / 2] ^ cell_at(end * per_unit, samples);
    }
    int level = 0;
    while (differing >= tile_cells(level))
        level++;
    int shift = TILE_BITS * (level + 1);
    return (Tile){level, cells[0] >> shift, cells[1] >> shift};
}

bool height_tree_raycast(const HeightTree *tree, const Ray *ray, RayHit *hit) {
    RaySearch search;
    if (!search_begin(&search, &tree->frame, ray))
        return false;
    Visit visits[HEIGHT_LEVELS];
    int depth = 0;
    begin_visit(&visits[0], tree, enclosing_tile(tree, &search), &search);
    while (depth >= 0) {
        Visit *visit = &visits[depth];
        if (!visit->parts) {
            depth--;
            continue;
        }
        int part = lowest_bit(visit->parts) ^ part_order(&search);
        visit->parts &= visit->parts - 1;
        if (visit->depths[part] > search.limit)
            continue;
        if (visit->tile.level > 0) {
            begin_visit(&visits[++depth], tree, tile_part(visit->tile, part), &search);
            continue;
        }
        search_cell(tree, tile_part(visit->tile, part), &search);
        if (!hit && search.triangle != NO_TRIANGLE)
            return true;
    }
    return hit && search_finish(&search, hit);
}

// Rays through a HeightTree. Each kernel includes it, as it does traverse.h.
//
// The two lowest levels have loops of their own. Their branches are then predicted apart, which
// makes a ray a sixth quicker than one loop over a stack.
#ifndef THUD_BVH_HEIGHT_TRAVERSE_H
#define THUD_BVH_HEIGHT_TRAVERSE_H

#include "bvh/height_window.h"

typedef struct HeightSearch {
    Course course;
    RaySearch ray;
    bool any_hit_will_do;
} HeightSearch;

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

// Each of these searches the window that begins with `first`. Setting the level that it already has
// tells the compiler.
KERNEL_INLINE void search_cells(const HeightTree *tree, Tile first, HeightSearch *search) {
    first.level = CELL_LEVEL;
    HeightWindow window = window_open(tree, first, &search->ray, &search->course);
    for (; window.lanes; window_trim(&window, &search->ray)) {
        search_cell(tree, window_take(&window, &search->course), &search->ray);
        if (search->any_hit_will_do && search->ray.triangle != NO_TRIANGLE)
            search->ray.limit = 0; // which trims every window to nothing
    }
}

KERNEL_INLINE void search_lowest_tiles(const HeightTree *tree, Tile first, HeightSearch *search) {
    first.level = 0;
    HeightWindow window = window_open(tree, first, &search->ray, &search->course);
    for (; window.lanes; window_trim(&window, &search->ray))
        search_cells(tree, tile_part(window_take(&window, &search->course), 0), search);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than HEIGHT_LEVELS
KERNEL_TARGET static void search_higher_tiles(const HeightTree *tree, Tile first,
                                              HeightSearch *search) {
    HeightWindow window = window_open(tree, first, &search->ray, &search->course);
    for (; window.lanes; window_trim(&window, &search->ray)) {
        Tile below = tile_part(window_take(&window, &search->course), 0);
        if (below.level > 0)
            search_higher_tiles(tree, below, search);
        else
            search_lowest_tiles(tree, below, search);
    }
}

KERNEL_TARGET static bool raycast_heights(const HeightTree *tree, const Ray *ray, RayHit *hit) {
    HeightSearch search;
    if (!search_begin(&search.ray, &tree->frame, ray))
        return false;
    search.course = course_of(&search.ray);
    search.any_hit_will_do = !hit;
    Tile first = window_around(tree, &search.ray);
    if (first.level > 0)
        search_higher_tiles(tree, first, &search);
    else if (first.level == 0)
        search_lowest_tiles(tree, first, &search);
    else
        search_cells(tree, first, &search);
    return hit ? search_finish(&search.ray, hit) : search.ray.triangle != NO_TRIANGLE;
}

#endif

// Rays through a HeightTree. Each kernel includes it, as it does traverse.h.
//
// The lowest level has a loop of its own. Its branches are then predicted apart, which is quicker
// than one loop over a stack.
#ifndef THUD_BVH_HEIGHT_TRAVERSE_H
#define THUD_BVH_HEIGHT_TRAVERSE_H

#include "bvh/height_patch.h"
#include "bvh/height_window.h"

typedef struct HeightSearch {
    Course course;
    PatchView view;
    RaySearch ray;
    bool any_hit_will_do;
} HeightSearch;

// Searches the window that begins with `first`.
KERNEL_INLINE void search_lowest_tiles(const HeightTree *tree, Tile first, HeightSearch *search) {
    first.level = 0; // as it is already, but this tells the compiler
    HeightWindow window = window_open(tree, first, &search->ray, &search->course);
    for (; window.lanes; window_trim(&window, &search->ray)) {
        Tile cell = tile_part(window_take(&window, &search->course), 0);
        search_patch(tree, cell.column, cell.row, &search->view, &search->ray);
        if (search->any_hit_will_do && search->ray.triangle != NO_TRIANGLE)
            search->ray.limit = 0; // which trims every window to nothing
    }
}

// The same. A Tile would be passed through memory, and loaded while its stores were under way.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than HEIGHT_LEVELS
KERNEL_TARGET static void search_higher_tiles(const HeightTree *tree, int level, uint32_t column,
                                              uint32_t row, HeightSearch *search) {
    HeightWindow window =
        window_open(tree, (Tile){level, column, row}, &search->ray, &search->course);
    for (; window.lanes; window_trim(&window, &search->ray)) {
        Tile below = tile_part(window_take(&window, &search->course), 0);
        if (below.level > 0)
            search_higher_tiles(tree, below.level, below.column, below.row, search);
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
    view_begin(&search.view, tree, &search.ray.ray);
    if (first.level > 0)
        search_higher_tiles(tree, first.level, first.column, first.row, &search);
    else if (first.level == 0)
        search_lowest_tiles(tree, first, &search);
    else
        search_patch(tree, first.column, first.row, &search.view, &search.ray);
    return hit ? search_finish(&search.ray, hit) : search.ray.triangle != NO_TRIANGLE;
}

#endif

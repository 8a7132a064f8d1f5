#include "shape/surface_pairs.h"

#include "geometry/sweep.h"
#include "shape/half_space_pairs.h"
#include "shape/surface_search.h"

// A search for the triangle with the least gap to a convex set.
typedef struct GapSearch {
    SurfaceSearch search;
    const Convex *convex;
    Separation best;
    SurfaceTriangle triangle; // NO_TRIANGLE until there is one
} GapSearch;

// A search for the least distance to a plane or another surface.
typedef struct ShapeSearch {
    SurfaceSearch search;
    const Shape *other;
    double tie; // a triangle that is nearer by less than this is not worth a search
    double best;
} ShapeSearch;

typedef struct SweepSearch {
    SurfaceSearch search;
    const Convex *moving;
    Sweep sweep;
    double length; // of the motion
    SweepHit best;
} SweepSearch;

// Grown so that it is within reach of all that touches a triangle in it.
static void set_node_box(Convex *convex, Aabb box) {
    Vec3 center = aabb_center(box), half = aabb_half_extents(box);
    double slack = 2 * touch_slack(vec3_max_abs(half), center, center);
    convex_set_box(convex, center, vec3_add(half, vec3_splat(slack)), NULL);
}

static double gap_bound(const SurfaceSearch *search, Aabb box) {
    const Convex *convex = ((const GapSearch *)search)->convex;
    Convex node;
    set_node_box(&node, box);
    Vec3 gaps = core_bounds_gaps(convex, &node, vec3_sub(convex->position, node.position));
    double slack = convex_slack(convex, &node);
    double bound = vec3_length(vec3_max(gaps, vec3_splat(0))) - convex->radius - slack;
    // The bounds of a long or turned core say little about a box that is smaller than they are.
    bool is_exact = convex->form == CORE_POINT || (convex->form == CORE_BOX && !convex->axes);
    if (is_exact || bound > search->cutoff || (bound <= 0 && node.size > convex->size))
        return max_of(bound, 0);
    Separation found;
    Detail detail = search->cutoff > 0 ? DETAIL_PLANE : DETAIL_VERDICT;
    if (!convex_separation(convex, &node, search->cutoff, detail, &found))
        return INFINITY;
    return detail == DETAIL_PLANE ? max_of(max_of(bound, found.gap - slack), 0) : 0;
}

static GapSearch gap_search(const Shape *surface, const Convex *convex, TriangleVisitor *visit,
                            double max_gap) {
    return (GapSearch){{surface, gap_bound, visit, max_gap},
                       convex,
                       .best.gap = INFINITY,
                       .triangle.index = NO_TRIANGLE};
}

static bool visit_until_touching(void *context, const SurfaceTriangle *triangle) {
    GapSearch *search = context;
    Convex other;
    convex_set_triangle(&other, triangle->corners);
    if (!convex_intersects(search->convex, &other))
        return true;
    search->triangle.index = triangle->index;
    return false;
}

bool surface_intersects(const Shape *surface, const Convex *convex) {
    GapSearch search = gap_search(surface, convex, visit_until_touching, 0);
    surface_search_within(&search.search, convex_touch_bounds(convex));
    return search.triangle.index != NO_TRIANGLE;
}

// Scores within `tie` of each other are equal but for rounding.
static bool wins(double score, uint32_t triangle, double best, uint32_t best_triangle, double tie) {
    return score < best - tie || (score <= best + tie && triangle < best_triangle);
}

static bool visit_for_least_gap(void *context, const SurfaceTriangle *triangle) {
    GapSearch *search = context;
    Convex other;
    convex_set_triangle(&other, triangle->corners);
    double tie = convex_slack(search->convex, &other);
    Separation found;
    if (convex_separation(search->convex, &other, search->search.cutoff, DETAIL_FULL, &found) &&
        wins(found.gap, triangle->index, search->best.gap, search->triangle.index, tie)) {
        search->best = found;
        search->triangle = *triangle;
        search->search.cutoff = clamp(found.gap + tie, 0, search->search.cutoff);
    }
    return true;
}

static bool visit_for_distance(void *context, const SurfaceTriangle *triangle) {
    visit_for_least_gap(context, triangle);
    return ((const GapSearch *)context)->best.gap > 0;
}

double surface_distance(const Shape *surface, const Convex *convex, double max_gap, Vec3 *closest) {
    GapSearch search = gap_search(surface, convex, visit_for_distance, max_gap);
    surface_search(&search.search);
    if (closest)
        *closest = search.best.point;
    return max_of(search.best.gap, 0);
}

bool surface_contact(const Shape *surface, const Convex *convex, Contact *contact) {
    GapSearch search = gap_search(surface, convex, visit_for_least_gap, 0);
    surface_search_within(&search.search, convex_touch_bounds(convex));
    if (search.triangle.index == NO_TRIANGLE)
        return false;
    Convex deepest;
    convex_set_triangle(&deepest, search.triangle.corners);
    *contact = (Contact){0 - search.best.gap, convex_shared_point(convex, &deepest, &search.best),
                         search.best.normal, search.triangle.index};
    return true;
}

static bool offer_distance(ShapeSearch *search, double distance) {
    if (distance > search->search.cutoff || distance == INFINITY)
        return true;
    search->best = max_of(distance, 0);
    search->search.cutoff = max_of(distance - search->tie, 0);
    return distance > 0;
}

static double size_of(const Shape *surface) {
    return vec3_max_abs(aabb_half_extents(shape_bounds(surface)));
}

// Without the tie, two parallel flat surfaces would be compared triangle by triangle.
static double least_distance(SurfaceSearch begun, const Shape *other) {
    const Shape *surface = begun.surface;
    double sizes = size_of(surface) + (other->kind->surface ? size_of(other) : 0);
    ShapeSearch search = {begun, other, 8 * touch_slack(sizes, surface->position, other->position),
                          INFINITY};
    surface_search(&search.search);
    return search.best;
}

static double plane_bound(const SurfaceSearch *search, Aabb box) {
    Convex node;
    set_node_box(&node, box);
    return half_space_separation(&node, ((const ShapeSearch *)search)->other).gap;
}

static bool visit_against_plane(void *context, const SurfaceTriangle *triangle) {
    ShapeSearch *search = context;
    Convex convex;
    convex_set_triangle(&convex, triangle->corners);
    return offer_distance(search, half_space_separation(&convex, search->other).gap);
}

double surface_distance_to_plane(const Shape *surface, const Shape *plane, double max_gap) {
    return least_distance((SurfaceSearch){surface, plane_bound, visit_against_plane, max_gap},
                          plane);
}

// The distance from the box to the nearest leaf of the other surface.
static double surface_bound(const SurfaceSearch *search, Aabb box) {
    Convex node;
    set_node_box(&node, box);
    double beyond = nextafter(search->cutoff, INFINITY);
    GapSearch leaves = gap_search(((const ShapeSearch *)search)->other, &node, NULL, beyond);
    surface_search(&leaves.search);
    return leaves.search.cutoff;
}

static bool visit_against_surface(void *context, const SurfaceTriangle *triangle) {
    ShapeSearch *search = context;
    Convex convex;
    convex_set_triangle(&convex, triangle->corners);
    if (search->search.cutoff == 0)
        return offer_distance(search, surface_intersects(search->other, &convex) ? 0 : INFINITY);
    return offer_distance(search,
                          surface_distance(search->other, &convex, search->search.cutoff, NULL));
}

double surface_distance_to_surface(const Shape *surface, const Shape *other, double max_gap) {
    return least_distance((SurfaceSearch){surface, surface_bound, visit_against_surface, max_gap},
                          other);
}

double surface_roughness(const Shape *surface, const Convex *convex) {
    double own_size = vec3_max_abs(aabb_half_extents(convex->bounds)) + convex->radius;
    return min_of(2 * FLT_EPSILON * size_of(surface), 1e-4 * own_size);
}

static double sweep_bound(const SurfaceSearch *search, Aabb box) {
    const SweepSearch *sweep = (const SweepSearch *)search;
    const Convex *moving = sweep->moving;
    double size = moving->size + vec3_max_abs(vec3_sub(box.max, box.min));
    double reach = moving->radius + 2 * touch_slack(size, moving->position, box.min);
    Aabb blocked = {vec3_sub(box.min, moving->bounds.max), vec3_sub(box.max, moving->bounds.min)};
    double entry = box_entry(aabb_expand(blocked, reach), moving->position, sweep->sweep.motion);
    Convex node;
    set_node_box(&node, box);
    // The bounds of a large set say little about a small box.
    if (entry > search->cutoff || 2 * node.size > moving->size)
        return entry;
    return convex_earliest_touch(moving, &node, &sweep->sweep);
}

static bool visit_for_sweep(void *context, const SurfaceTriangle *triangle) {
    SweepSearch *search = context;
    Convex obstacle;
    convex_set_triangle(&obstacle, triangle->corners);
    Touch touch;
    if (!convex_sweep(search->moving, &obstacle, &search->sweep, &touch))
        return true;
    double tie = convex_slack(search->moving, &obstacle) / search->length;
    SweepHit *best = &search->best;
    if (wins(touch.fraction, triangle->index, best->fraction, best->triangle, tie)) {
        *best = (SweepHit){min_of(touch.fraction, best->fraction), touch.point, touch.normal,
                           triangle->index};
        search->search.cutoff = min_of(best->fraction + tie, search->search.cutoff);
        search->sweep.max_fraction = search->search.cutoff;
    }
    return true;
}

bool surface_sweep(const Shape *surface, const Convex *moving, Vec3 motion, double max_fraction,
                   SweepHit *hit) {
    SweepSearch search = {{surface, sweep_bound, visit_for_sweep, max_fraction},
                          moving,
                          {motion, max_fraction, surface_roughness(surface, moving)},
                          vec3_length(motion),
                          {.fraction = INFINITY, .triangle = NO_TRIANGLE}};
    if (search.length * max_fraction <= 4 * moving->size) {
        Aabb start = convex_touch_bounds(moving);
        Aabb end = aabb_translate(start, vec3_scale(motion, max_fraction));
        surface_search_within(&search.search, aabb_merge(start, end));
    } else {
        surface_search(&search.search);
    }
    if (search.best.triangle == NO_TRIANGLE)
        return false;
    *hit = search.best;
    return true;
}

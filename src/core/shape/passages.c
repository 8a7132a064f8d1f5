#include "shape/passages.h"

#include <stdlib.h>

#include "geometry/extremes.h"
#include "geometry/ray_solids.h"
#include "shape/compound.h"
#include "shape/primitives.h"
#include "shape/solid_mesh.h"

static const RayHit no_exit = {.distance = INFINITY, .triangle = NO_TRIANGLE};

static Status add_passage(Passages *passages, Allocator *allocator, RayHit entry, RayHit exit) {
    return array_push(allocator, &passages->list, (Passage){entry, exit}) ? STATUS_OK
                                                                          : STATUS_NO_MEMORY;
}

static Vec3 reversed(Vec3 normal) {
    return vec3_without_negative_zero(vec3_negate(normal));
}

static RayHit half_space_exit(const Shape *plane, const Ray *ray) {
    double climb = vec3_dot(ray->direction, plane->extent);
    if (climb <= 0)
        return no_exit;
    return (RayHit){(0 - plane_signed_distance(plane, ray->origin)) / climb, plane->extent,
                    .triangle = NO_TRIANGLE};
}

// The ray leaves where one that comes back from beyond the shape enters it.
static RayHit convex_exit(const Shape *shape, const Ray *ray, RayHit entry) {
    Aabb bounds = shape_bounds(shape);
    Vec3 farthest = aabb_farthest_along(bounds, ray->direction);
    double size = vec3_max_abs(aabb_half_extents(bounds));
    double beyond = vec3_dot(vec3_sub(farthest, ray->origin), ray->direction) +
                    max_of(size, 4 * ray_slack(ray, shape->position, size));
    RayHit back;
    if (!shape_raycast(shape, &(Ray){ray_at(ray, beyond), reversed(ray->direction), INFINITY},
                       &back))
        return (RayHit){entry.distance, entry.distance > 0 ? entry.normal : ray->direction,
                        .triangle = entry.triangle};
    return (RayHit){max_of(beyond - back.distance, entry.distance), back.normal,
                    .triangle = entry.triangle};
}

typedef struct PieceSearch {
    CompoundSearch search;
    const Ray *ray;
    Allocator *allocator;
    Passages *passages;
    Status status;
} PieceSearch;

static double entry_bound(const SurfaceSearch *search, Aabb box) {
    const PieceSearch *pieces = (const PieceSearch *)search;
    return thud_box_entry(aabb_expand(box, pieces->passages->rounding), pieces->ray->origin,
                          pieces->ray->direction);
}

static bool pass_through_piece(void *context, const Shape *piece, uint32_t index) {
    PieceSearch *search = context;
    Ray ray = {search->ray->origin, search->ray->direction, search->search.search.cutoff};
    RayHit entry;
    if (!shape_raycast(piece, &ray, &entry))
        return true;
    entry.triangle = index;
    search->status =
        add_passage(search->passages, search->allocator, entry, convex_exit(piece, &ray, entry));
    return search->status == STATUS_OK;
}

static int compare_entries(const void *first, const void *second) {
    const RayHit *a = &((const Passage *)first)->entry, *b = &((const Passage *)second)->entry;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static Status pass_compound(const Shape *compound, const Ray *ray, Allocator *allocator,
                            Passages *passages) {
    double reach = ray->max + 2 * passages->rounding;
    PieceSearch search = {{{.bound = entry_bound, .cutoff = reach}, compound, pass_through_piece},
                          ray,
                          allocator,
                          passages,
                          STATUS_OK};
    thud_compound_search(&search.search);
    if (passages->list.count > 1)
        qsort(passages->list.items, passages->list.count, sizeof(Passage), compare_entries);
    return search.status;
}

static Status find_crossings(const Shape *surface, const Ray *ray, Allocator *allocator,
                             Passages *passages) {
    for (;;) {
        size_t count = thud_surface_raycast_all(surface, ray, passages->crossings.items,
                                                passages->crossings.capacity);
        if (count <= passages->crossings.capacity) {
            passages->crossings.count = count;
            return STATUS_OK;
        }
        if (!array_reserve(allocator, &passages->crossings, count))
            return STATUS_NO_MEMORY;
    }
}

static RayHit hit_of(const RayCrossing *crossing) {
    return (RayHit){crossing->distance, crossing->normal, .triangle = crossing->triangle};
}

static Status pass_surface(const Shape *surface, const Ray *ray, Allocator *allocator,
                           Passages *passages) {
    TRY(find_crossings(surface, ray, allocator, passages));
    for (size_t i = 0; i < passages->crossings.count; i++)
        TRY(add_passage(passages, allocator, hit_of(&passages->crossings.items[i]), no_exit));
    return STATUS_OK;
}

// Winding plays no part, so the stretch beyond each crossing is tested at its middle. The ray is
// lengthened to give a crossing at its very end such a stretch.
static Status pass_solid_mesh(const Shape *mesh, const Ray *ray, RayHit entry, Allocator *allocator,
                              Passages *passages) {
    Ray longer = {ray->origin, ray->direction, ray->max + 64 * passages->rounding};
    TRY(find_crossings(mesh, &longer, allocator, passages));
    const RayCrossing *crossings = passages->crossings.items;
    size_t count = passages->crossings.count;
    bool is_inside = true;
    for (size_t i = 0; i < count; i++) {
        RayHit hit = hit_of(&crossings[i]);
        bool is_graze = !is_inside || (i == 0 && entry.triangle != NO_TRIANGLE);
        if (!is_inside)
            entry = hit;
        double next = i + 1 < count ? crossings[i + 1].distance : longer.max;
        is_inside = next < INFINITY &&
                    thud_solid_mesh_encloses(mesh, ray_at(ray, hit.distance / 2 + next / 2));
        if (is_inside)
            continue;
        if (!is_graze || hit.distance == 0)
            hit.normal = reversed(hit.normal);
        TRY(add_passage(passages, allocator, entry, hit));
    }
    return is_inside ? add_passage(passages, allocator, entry, no_exit) : STATUS_OK;
}

// Joins the passages that touch, and cuts the list off at the ray's end.
static void join(Passages *passages, double max) {
    Passage *list = passages->list.items;
    size_t kept = 1;
    for (size_t i = 1; i < passages->list.count; i++) {
        Passage *last = &list[kept - 1];
        if (list[i].entry.distance > last->exit.distance + passages->rounding) {
            if (list[i].entry.distance <= max)
                list[kept++] = list[i];
        } else if (list[i].exit.distance > last->exit.distance) {
            last->exit = list[i].exit;
        }
    }
    passages->list.count = kept;
    RayHit *exit = &list[kept - 1].exit;
    exit->distance =
        exit->distance <= max + passages->rounding ? min_of(exit->distance, max) : INFINITY;
}

static double rounding_of(const Shape *shape, const Ray *ray) {
    ShapeFamily family = shape->kind->family;
    double size =
        family == FAMILY_HALF_SPACE ? 0 : vec3_max_abs(aabb_half_extents(shape_bounds(shape)));
    Vec3 middle = family == FAMILY_HALF_SPACE ? shape->position : aabb_center(shape_bounds(shape));
    // A mesh keeps its corners as floats.
    return 4 * ray_slack(ray, middle, size) +
           (family == FAMILY_SURFACE ? 4 * FLT_EPSILON * size : 0);
}

Status thud_shape_passages(const Shape *shape, const Ray *ray, Allocator *allocator,
                           Passages *passages) {
    ShapeFamily family = shape->kind->family;
    passages->list.count = 0;
    passages->rounding = rounding_of(shape, ray);
    if (family == FAMILY_SURFACE && !shape->is_solid)
        return pass_surface(shape, ray, allocator, passages);
    RayHit entry;
    if (!shape_raycast(shape, ray, &entry))
        return STATUS_OK;
    if (family == FAMILY_SURFACE)
        TRY(pass_solid_mesh(shape, ray, entry, allocator, passages));
    else if (family == FAMILY_COMPOUND)
        TRY(pass_compound(shape, ray, allocator, passages));
    else
        TRY(add_passage(passages, allocator, entry,
                        family == FAMILY_CONVEX ? convex_exit(shape, ray, entry)
                                                : half_space_exit(shape, ray)));
    // A compound's own ray test rounds in another way than those of its posed pieces.
    if (passages->list.count == 0)
        TRY(add_passage(passages, allocator, entry, entry));
    Passage *first = passages->list.items;
    first->entry = entry;
    first->exit.distance = max_of(first->exit.distance, entry.distance);
    join(passages, ray->max);
    return STATUS_OK;
}

void thud_passages_free(Passages *passages, Allocator *allocator) {
    array_free(allocator, &passages->list);
    array_free(allocator, &passages->crossings);
}

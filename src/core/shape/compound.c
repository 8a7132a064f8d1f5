#include "shape/compound.h"

#include "geometry/ray_solids.h"
#include "shape/mesh.h"
#include "shape/surface_rays.h"

typedef struct Compound {
    Shared shared;
    Shape *pieces;
    uint32_t count;
    Aabb bounds;
    Geometry *tree;
} Compound;

static const Compound *compound_of(const Shape *shape) {
    return (const Compound *)shape->geometry->data;
}

static void release_members(Shared *shared) {
    Compound *compound = (Compound *)shared;
    for (uint32_t i = 0; i < compound->count; i++)
        shape_release(&compound->pieces[i]);
    thud_memory_free(shared->allocator, compound->pieces);
    shared_release(compound->tree);
}

// The boxes are grown by more than the tree's float32 rounds away.
static Status build_tree(Compound *compound) {
    Allocator *allocator = compound->shared.allocator;
    Vec3 *corners = thud_memory_allocate(allocator, compound->count, 3 * sizeof *corners);
    if (!corners)
        return STATUS_NO_MEMORY;
    Aabb whole = compound->bounds;
    double size = vec3_max_abs(vec3_sub(whole.max, whole.min));
    double margin = 4 * FLT_EPSILON * size + 4 * touch_slack(size, whole.min, whole.max);
    for (size_t i = 0; i < compound->count; i++) {
        Aabb box = aabb_expand(shape_bounds(&compound->pieces[i]), margin);
        corners[3 * i] = box.min;
        corners[3 * i + 1] = corners[3 * i + 2] = box.max;
    }
    Points points = points_of(corners, 3 * (size_t)compound->count);
    Shape tree = {0};
    Status status = thud_mesh_create(allocator, &points, NULL, compound->count, &tree);
    compound->tree = tree.geometry;
    thud_memory_free(allocator, corners);
    return status;
}

static Status fill(Compound *compound, const Shape *pieces, size_t count) {
    compound->pieces =
        thud_memory_duplicate(compound->shared.allocator, pieces, count, sizeof *pieces);
    if (!compound->pieces)
        return STATUS_NO_MEMORY;
    compound->count = (uint32_t)count;
    compound->bounds = aabb_empty();
    for (size_t i = 0; i < count; i++) {
        shape_retain(&pieces[i]);
        compound->bounds = aabb_merge(compound->bounds, shape_bounds(&pieces[i]));
    }
    if (!vec3_is_coordinate(compound->bounds.min) || !vec3_is_coordinate(compound->bounds.max))
        return STATUS_BAD_INPUT;
    return build_tree(compound);
}

Status thud_compound_create(Allocator *allocator, const Shape *pieces, size_t count, Shape *shape) {
    if (count > COMPOUND_MAX_PIECES)
        return STATUS_TOO_LARGE;
    Compound *compound = shared_create(allocator, sizeof *compound, release_members);
    Status status = compound ? fill(compound, pieces, count) : STATUS_NO_MEMORY;
    if (status == STATUS_OK)
        return thud_shape_from_data(&thud_compound_kind, &compound->shared, shape);
    shared_release(compound);
    return status;
}

uint32_t thud_compound_piece_count(const Shape *compound) {
    return compound_of(compound)->count;
}

Shape thud_compound_piece(const Shape *compound, uint32_t index) {
    Shape piece = compound_of(compound)->pieces[index];
    thud_shape_carry(&piece, compound);
    return piece;
}

Shape thud_compound_tree(const Shape *compound) {
    Shape tree = *compound;
    tree.kind = &thud_mesh_kind;
    tree.geometry = compound_of(compound)->tree;
    Mat3 back = mat3_transpose(&compound->basis);
    tree.basis = mat3_scale_columns(&compound->basis, compound->scale);
    tree.inverse_basis = mat3_scale_columns(&back, vec3_splat(1 / compound->scale.x));
    return tree;
}

static Aabb bounds(const Shape *shape) {
    Shape tree = thud_compound_tree(shape);
    return thud_shape_box_to_world(&tree, compound_of(shape)->bounds);
}

static bool visit_piece(void *context, const SurfaceTriangle *diagonal) {
    const CompoundSearch *search = context;
    Shape piece = thud_compound_piece(search->compound, diagonal->index);
    return search->visit(context, &piece, diagonal->index);
}

void thud_compound_search(CompoundSearch *search) {
    Shape tree = thud_compound_tree(search->compound);
    search->search.surface = &tree;
    search->search.visit = visit_piece;
    thud_surface_search(&search->search);
    search->search.surface = NULL;
}

typedef struct BoxVisit {
    const Shape *compound;
    CompoundVisitor *visit;
    void *context;
} BoxVisit;

static bool visit_piece_in_box(void *context, const SurfaceTriangle *diagonal) {
    const BoxVisit *visit = context;
    Shape piece = thud_compound_piece(visit->compound, diagonal->index);
    return visit->visit(visit->context, &piece, diagonal->index);
}

bool thud_compound_visit_box(const Shape *compound, Aabb box, CompoundVisitor *visit,
                             void *context) {
    Shape tree = thud_compound_tree(compound);
    Aabb whole = shape_bounds(&tree);
    box = (Aabb){aabb_closest_point(whole, box.min), aabb_closest_point(whole, box.max)};
    return tree.kind->surface->visit_box(&tree, box, visit_piece_in_box,
                                         &(BoxVisit){compound, visit, context});
}

// The tree is searched in the compound's own coordinates, and the pieces are met in the world's.
typedef struct RayQuery {
    SurfaceSearch search;
    const Shape *compound;
    const Ray *ray;
    Ray local; // its direction keeps the distances those of the world
    double slack;
    bool needs_entry;
    RayHit best;
} RayQuery;

static double entry_bound(const SurfaceSearch *search, Aabb box) {
    const RayQuery *query = (const RayQuery *)search;
    return thud_box_entry(aabb_expand(box, query->slack), query->local.origin,
                          query->local.direction);
}

static bool cast_at_piece(void *context, const SurfaceTriangle *diagonal) {
    RayQuery *query = context;
    double entry = entry_bound(context, (Aabb){diagonal->corners[0], diagonal->corners[1]});
    if (entry == INFINITY || entry > query->search.cutoff)
        return true;
    Shape piece = thud_compound_piece(query->compound, diagonal->index);
    RayHit hit;
    if (shape_raycast(&piece, query->ray, &hit) && (hit.distance > 0 || !query->needs_entry) &&
        score_wins(hit.distance, diagonal->index, query->best.distance, query->best.triangle, 0)) {
        query->best = (RayHit){hit.distance, hit.normal, .triangle = diagonal->index};
        query->search.cutoff = hit.distance;
    }
    return true;
}

static bool cast(const Shape *shape, const Ray *ray, bool needs_entry, RayHit *hit) {
    Shape tree = thud_compound_tree(shape),
          unposed = thud_shape_begin(&thud_mesh_kind, vec3_splat(0));
    unposed.geometry = tree.geometry;
    RayQuery query = {{&unposed, entry_bound, cast_at_piece, ray->max},
                      shape,
                      ray,
                      ray_to_local(&tree, ray),
                      2 * ray_slack(ray, shape->position, 0) / shape->scale.x,
                      needs_entry,
                      {.distance = INFINITY, .triangle = NO_TRIANGLE}};
    thud_surface_search(&query.search);
    if (query.best.triangle == NO_TRIANGLE)
        return false;
    *hit = query.best;
    return true;
}

static bool raycast(const Shape *shape, const Ray *ray, RayHit *hit) {
    return cast(shape, ray, false, hit);
}

bool thud_compound_raycast_entry(const Shape *compound, const Ray *ray, RayHit *hit) {
    return cast(compound, ray, true, hit);
}

static void outline(const Shape *shape, LineVisitor *visit, void *context) {
    for (uint32_t i = 0; i < thud_compound_piece_count(shape); i++) {
        Shape piece = thud_compound_piece(shape, i);
        piece.kind->outline(&piece, visit, context);
    }
}

const ShapeKind thud_compound_kind = {
    .name = "compound",
    .family = FAMILY_COMPOUND,
    .scaling = SCALE_EVEN,
    .bounds = bounds,
    .raycast = raycast,
    .outline = outline,
};

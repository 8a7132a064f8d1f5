#include "shape/convex_pairs.h"

#include "shape/half_space_pairs.h"
#include "shape/shape_convex.h"

static Vec3 support_of_shape(const void *data, Vec3 direction) {
    const Shape *shape = data;
    return shape->kind->support(shape, direction);
}

void convex_set_any_shape(Convex *convex, const Shape *shape) {
    // Taken at the origin, where the bounds lose nothing to the position's rounding.
    Shape centered = *shape;
    shape_set_position(&centered, vec3_splat(0));
    Aabb bounds = aabb_expand(shape_bounds(&centered), -shape->radius);
    convex_set_bounds(convex, CORE_ANY, shape->position, bounds, shape->radius);
    convex->support = support_of_shape;
    convex->data = shape;
}

bool solid_separation(const Shape *shape, const Shape *solid, double max_gap,
                      Separation *separation) {
    Convex convex, other;
    convex_set_shape(&convex, shape);
    if (solid->kind->family == FAMILY_HALF_SPACE) {
        *separation = half_space_separation(&convex, solid);
        return separation->gap <= max_gap;
    }
    convex_set_shape(&other, solid);
    return convex_separation(&convex, &other, max_gap, DETAIL_FULL, separation);
}

static bool report(const Touch *touch, SweepHit *hit) {
    *hit = (SweepHit){touch->fraction, touch->point, touch->normal, NO_TRIANGLE, touch->is_graze};
    return true;
}

bool solid_sweep(const Shape *moving, const Shape *solid, Vec3 motion, Grazes grazes,
                 SweepHit *hit) {
    Convex convex, other;
    convex_set_shape(&convex, moving);
    Sweep sweep = {.motion = motion, .max_fraction = 1, .passes_grazes = grazes == GRAZES_PASS};
    Touch touch;
    if (solid->kind->family == FAMILY_HALF_SPACE)
        return half_space_sweep(&convex, solid, &sweep, &touch) && report(&touch, hit);
    convex_set_shape(&other, solid);
    return convex_sweep(&convex, &other, &sweep, &touch) && report(&touch, hit);
}

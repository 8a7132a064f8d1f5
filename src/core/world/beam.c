#include "world/beam.h"

// Stands for an endless beam: no item reaches this far, and products of it stay finite.
#define LONGEST 1e40
#define FLATTEST 1e-200
#define ROUNDING (16 * DBL_EPSILON)

static bool beam_reaches(const Search *search, const Aabb *box) {
    const Beam *beam = (const Beam *)search;
    Vec3 low = vec3_mul(vec3_sub(vec3_sub(box->min, search->start), beam->half), beam->inverse);
    Vec3 high = vec3_mul(vec3_add(vec3_sub(box->max, search->start), beam->half), beam->inverse);
    Vec3 enters = vec3_min(low, high), leaves = vec3_max(low, high);
    double enter = max_of(max_of(enters.x, enters.y), max_of(enters.z, 0));
    double leave = min_of(min_of(leaves.x, leaves.y), min_of(leaves.z, beam->length));
    return enter <= leave * (1 + ROUNDING);
}

static double inverse_of(double component) {
    return 1 / (fabs(component) < FLATTEST ? FLATTEST : component);
}

Beam beam_begin(World *world, const Filter *filter, Vec3 start, Vec3 direction, Vec3 half,
                double length) {
    // The last term lets a beam that runs along a face of a box reach it.
    double slack = ROUNDING * (vec3_max_abs(start) + vec3_max_abs(half)) + 1 / LONGEST;
    Beam beam = {
        .search = {world, filter, .is_cast = true, .start = start, .reaches = beam_reaches},
        .direction = direction,
        .inverse = vec3(inverse_of(direction.x), inverse_of(direction.y), inverse_of(direction.z)),
        .half = vec3_add(half, vec3_splat(slack)),
    };
    beam_shorten(&beam, min_of(length, LONGEST));
    return beam;
}

void beam_shorten(Beam *beam, double length) {
    Vec3 start = beam->search.start;
    Aabb line = aabb_pad(aabb_of_segment(start, vec3_add_scaled(start, beam->direction, length)));
    beam->search.bounds = (Aabb){vec3_sub(line.min, beam->half), vec3_add(line.max, beam->half)};
    beam->length = length;
}

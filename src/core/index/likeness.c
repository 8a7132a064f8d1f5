#include "index/likeness.h"

#include <string.h>

#include "index/octree.h"

static bool is_round(const ItemProxy *proxy) {
    const Shape *shape = &proxy->instance->shape;
    return shape->radius > 0 || shape->kind == &thud_cylinder_kind;
}

static bool is_twin(const ItemProxy *newcomer, const ShapeKind *kind, Vec3 position) {
    return kind == newcomer->instance->shape.kind && !kind->surface &&
           vec3_equal(position, newcomer->position);
}

static bool is_about_as_big(const ItemProxy *newcomer, double size) {
    double own = newcomer->instance->full_width;
    return size < 2 * own && own < 2 * size;
}

bool thud_looks_like(const ItemProxy *newcomer, const ItemProxy *other) {
    return is_about_as_big(newcomer, other->instance->full_width) &&
           ((is_round(newcomer) && is_round(other)) ||
            is_twin(newcomer, other->instance->shape.kind, other->position));
}

// However the two are turned.
static bool are_copies(const Shape *a, const Shape *b) {
    if (a->kind->family != FAMILY_CONVEX || b->kind->family != FAMILY_CONVEX ||
        a->geometry != b->geometry || a->radius != b->radius || !vec3_equal(a->scale, b->scale))
        return false;
    return a->geometry ||
           vec3_distance(a->rest_extent, b->rest_extent) <= 1e-6 * vec3_max_abs(a->rest_extent);
}

bool thud_may_share_wave(const ItemProxy *newcomer, const ItemProxy *other) {
    if (thud_looks_like(newcomer, other))
        return true;
    const ShapeInstance *own = newcomer->instance;
    Vec3 gap = vec3_abs(vec3_sub(proxy_middle(other), proxy_middle(newcomer)));
    Vec3 reach = vec3_scale(vec3_sub(own->extent.max, own->extent.min), 0.9);
    return gap.x < reach.x && gap.y < reach.y && gap.z < reach.z &&
           are_copies(&own->shape, &other->instance->shape);
}

Likeness thud_likeness_of(const ItemProxy *proxy) {
    if (proxy->flags & ITEM_CHARACTER)
        return (Likeness){.is_character = true};
    uint64_t bits;
    memcpy(&bits, &proxy->instance->full_width, sizeof bits);
    bits = bits >> 50 << 50;
    Likeness likeness = {.is_character = false};
    memcpy(&likeness.size, &bits, sizeof bits);
    if (!is_round(proxy)) {
        likeness.kind = proxy->instance->shape.kind;
        likeness.position = proxy->position;
    }
    return likeness;
}

bool thud_all_look_like(const ItemProxy *newcomer, const Likeness *likeness) {
    return is_about_as_big(newcomer, likeness->size) &&
           is_about_as_big(newcomer, 1.25 * likeness->size) &&
           (likeness->kind ? is_twin(newcomer, likeness->kind, likeness->position)
                           : is_round(newcomer));
}

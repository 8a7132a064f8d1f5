#include "index/likeness.h"

#include <string.h>

#include "world/shape_instance.h"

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

bool thud_is_peer(const ItemProxy *newcomer, const ItemProxy *other) {
    return other->instance->shape.kind->family == FAMILY_CONVEX &&
           is_about_as_big(newcomer, other->instance->full_width);
}

bool thud_looks_like(const ItemProxy *newcomer, const ItemProxy *other) {
    return is_about_as_big(newcomer, other->instance->full_width) &&
           ((is_round(newcomer) && is_round(other)) ||
            is_twin(newcomer, other->instance->shape.kind, other->position));
}

Likeness thud_likeness_of(const ItemProxy *proxy) {
    Likeness likeness = {.flags = proxy->flags & LIKENESS_FLAGS};
    if (proxy->flags & ITEM_CHARACTER)
        return likeness;
    uint64_t bits;
    memcpy(&bits, &proxy->instance->full_width, sizeof bits);
    bits = bits >> 50 << 50;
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

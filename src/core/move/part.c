#include "move/part.h"

#include "move/cast.h"
#include "move/solve.h"

// Neighbours in order of adding go different ways, and all ways are taken evenly: the golden angle.
enum { TURNS = 4181, TURN_STRIDE = 1597 };

// The same for paces, by the silver ratio, so that they do not go with the ways.
enum { PACES = 5741, PACE_STRIDE = 2378 };

// After so many jostled steps a body takes another way, since a wall may block the last.
enum { STEPS_EACH_WAY = 32 };

// One that overlaps several goes this share of the way aside. Otherwise a row along a short wall
// would only ever push along it.
#define JOSTLE 0.0625

// An overlap that is no deeper than this has a normal that says on which side the two met.
static double shallow_depth(const Body *body) {
    return body->instance->radius / 2;
}

static bool is_shallow(const Body *body, const Obstacle *other) {
    return other->separation.gap > -shallow_depth(body);
}

// One rests on the other, and has sunk in by a little.
static bool is_stacked(const Body *body, const Obstacle *other) {
    return is_shallow(body, other) &&
           fabs(body_height_of(body, other->separation.normal)) >= body->min_ground_cosine;
}

static uint64_t own_number(const Body *body) {
    return world_order(body->world, body->id) + body->memory->jostled_steps / STEPS_EACH_WAY;
}

static Vec3 own_way(const Body *body) {
    return thud_body_level_direction(body, (unsigned)(own_number(body) % TURNS) * TURN_STRIDE,
                                     TURNS);
}

static Vec3 away_from(const Body *body, const Obstacle *other) {
    Vec3 away = is_shallow(body, other) ? other->separation.normal
                                        : vec3_sub(vec3_add(body->position, body->instance->offset),
                                                   obstacle_solid(body, other)->position);
    away = body_flatten(body, away);
    return vec3_max_abs(away) > body->tolerance ? vec3_normalize(away) : own_way(body);
}

// How far along `away` the body is a skin clear of the other's side.
static double parting_distance(const Body *body, const Obstacle *other, Vec3 away) {
    const Shape *shape = obstacle_solid(body, other);
    Vec3 offset = vec3_sub(vec3_add(body->position, body->instance->offset), shape->position);
    double sides = convex_reach(&body->convex, vec3_negate(away)) + shape->radius +
                   vec3_dot(shape->kind->support(shape, away), away);
    double by_sides = sides + body->skin - vec3_dot(offset, away);
    double closing = vec3_dot(other->separation.normal, away);
    double needed = body->skin - other->separation.gap;
    return needed < by_sides * closing ? needed / closing : by_sides;
}

static double longest_parting(const Body *body) {
    return 2 * body->instance->radius + body->skin;
}

// Each goes its own way at its own pace. With the root of an even share for a pace, a heap spreads
// as an even disc.
static Vec3 scattering_motion(const Body *body) {
    double share = (double)(own_number(body) * PACE_STRIDE % PACES + 1) / PACES;
    return vec3_scale(own_way(body), sqrt(share) * longest_parting(body));
}

Vec3 thud_parting_motion(Body *body) {
    body->is_jostled = body->is_in_heap;
    if (body->is_in_heap)
        return scattering_motion(body);
    const ObstacleArray *characters = &body->scratch->characters;
    Vec3 motion = {0, 0, 0};
    double lift = 0, total = 0;
    int count = 0;
    for (size_t i = 0; i < characters->count; i++) {
        Obstacle *other = &characters->items[i];
        if (!obstacle_is_within(body, other, body->tolerance))
            continue;
        if (is_stacked(body, other)) {
            double bearing = body_height_of(body, other->separation.normal);
            lift = max_of(lift, (body->skin - other->separation.gap) / bearing);
            continue;
        }
        Vec3 away = away_from(body, other);
        double distance = parting_distance(body, other, away);
        motion = vec3_add_scaled(motion, away, distance);
        total += distance;
        count++;
    }
    Hit hit;
    if (lift > 0)
        thud_cast(body, vec3_scale(body->up, lift), &hit);
    if (count == 0)
        return motion;
    body->is_jostled = count > 1;
    if (body->is_jostled)
        motion = vec3_add_scaled(motion, own_way(body), JOSTLE * total);
    // Several that push the same way ask for the same motion, and not for its sum.
    motion = vec3_divide(motion, sqrt(count));
    double length = vec3_length(motion), most = longest_parting(body);
    return length > most ? vec3_scale(motion, most / length) : motion;
}

Vec3 thud_motion_among_overlapping(Body *body, Vec3 motion, MoveResult *met) {
    const ObstacleArray *characters = &body->scratch->characters;
    Constraint sides[MAX_CONSTRAINTS];
    int count = 0;
    for (size_t i = 0; i < characters->count && count < MAX_CONSTRAINTS; i++) {
        Obstacle *other = &characters->items[i];
        if (!obstacle_is_within(body, other, 0) || !is_shallow(body, other) ||
            is_stacked(body, other))
            continue;
        Vec3 away = away_from(body, other);
        sides[count++] = (Constraint){away, 0};
        if (vec3_dot(away, motion) < 0)
            met->wall = (Touch){other->id, NO_TRIANGLE, away};
    }
    Vec3 allowed;
    return thud_solve(sides, count, motion, body->tolerance / 64, &allowed)
               ? allowed
               : vec3_scale(body->up, body_height_of(body, motion));
}

#include "move/stand_clear.h"

#include "geometry/closest.h"
#include "move/cast.h"
#include "move/push_out.h"
#include "shape/pairs.h"

enum { MAX_WALLS = 3, LIFTS = 8 };

static Vec3 closest_point(const Body *body, const Obstacle *obstacle, Vec3 point) {
    if (obstacle->triangle != NO_TRIANGLE)
        return closest_on_triangle(obstacle->corners, point);
    Vec3 closest;
    shape_closest_point(&body->world->walker->solids.items[obstacle->solid], point, &closest);
    return closest;
}

static bool is_steep(const Body *body, Vec3 direction) {
    return vec3_length_squared(body_flatten(body, direction)) > vec3_length_squared(direction) / 2;
}

bool find_wall_face(Body *body, WallFace *face) {
    const Walker *walker = body->world->walker;
    Vec3 middle = body_middle_now(body);
    *face = (WallFace){.distance = INFINITY};
    for (size_t i = 0; i < walker->obstacles.count; i++) {
        Obstacle *obstacle = &walker->obstacles.items[i];
        if (!obstacle_overlaps(body, obstacle) ||
            (obstacle->triangle != NO_TRIANGLE && !is_steep(body, obstacle_face_normal(obstacle))))
            continue;
        Vec3 away = vec3_sub(middle, closest_point(body, obstacle, middle));
        double distance = vec3_length(away);
        if (distance < face->distance && is_steep(body, away))
            *face = (WallFace){vec3_normalize(body_flatten(body, away)), distance, obstacle};
    }
    return face->obstacle != NULL;
}

// Only the middle has to have a free way.
static bool shift(Body *body, Vec3 way) {
    Vec3 middle = body_middle_now(body);
    if (!body_sees(body, middle, vec3_add(middle, way)))
        return false;
    body_put(body, vec3_add(body->position, way));
    return true;
}

static bool step_away(Body *body, const WallFace *face) {
    Vec3 centre = vec3_add(body->position, body->form->offset);
    double run = convex_reach(&body->convex, vec3_negate(face->away)) + body->skin -
                 face->distance + vec3_dot(vec3_sub(body_middle_now(body), centre), face->away);
    Vec3 way = vec3_scale(face->away, run);
    return run > 0 && (shift(body, way) || shift(body, vec3_add_scaled(way, body->up, run)));
}

static bool rise_clear(Body *body) {
    Vec3 start = body->position;
    for (int lift = 0; has_overlap(body); lift++) {
        if (lift == LIFTS || !shift(body, vec3_scale(body->up, body->size / LIFTS))) {
            body_put(body, start);
            return false;
        }
    }
    return true;
}

bool stand_clear(Body *body, Vec3 start, bool walks) {
    WallFace face;
    for (int walls = 0; walls < MAX_WALLS; walls++)
        if (!find_wall_face(body, &face) || !step_away(body, &face))
            break;
    if (!rise_clear(body) && !push_out(body, walks))
        return false;
    Hit hit;
    double climbed = body_height_of(body, vec3_sub(body->position, start));
    cast(body, vec3_scale(body->up, -max_of(climbed, 0)), &hit);
    // A leaning or low wall asks for less than its plane does.
    cast(body, body_flatten(body, vec3_sub(start, body->position)), &hit);
    return true;
}

#include "move/stride.h"

#include "move/glide.h"

// A body that slides between steep faces by less than this share of its fall stands there.
// Otherwise it could never jump out of a gully.
#define WEDGED 0.25

// Rises along leaning walls, but not along a ceiling. False if it met one.
static bool ascend(Body *body, double rise, MoveResult *met) {
    Glide glide;
    Hit hit;
    glide_begin(&glide, vec3_scale(body->up, rise));
    while (glide_leg(body, &glide, glide_direction(body, &glide), &hit)) {
        body_report(body, &hit, met);
        if (body_is_under(body, hit.touch.normal))
            return false;
        glide_add_wall(&glide, &hit);
    }
    return true;
}

// Replaces `footing` with what the body has come down on. A ledge may be a step above the old one.
static bool land(Body *body, const Hit *hit, Footing *footing) {
    if (body_can_walk_on(body, hit->touch.normal)) {
        *footing = footing_on(hit);
        return true;
    }
    double ground = footing->touch.id ? body_height_of(body, footing->point) : body_feet(body);
    return footing_here(body, ground + footing_step(body), footing);
}

// Sinks until it lands. It slides down what is too steep, and gives up once that has taken it more
// than `most_aside`.
static bool descend(Body *body, Gait *gait, double drop, double most_aside) {
    Vec3 start = body->position;
    Glide glide;
    Hit hit;
    glide_begin(&glide, vec3_scale(body->up, -drop));
    for (Vec3 leg = glide.wish; glide_leg(body, &glide, leg, &hit);) {
        if (vec3_length_squared(body_flatten(body, vec3_sub(body->position, start))) >
            square(most_aside))
            return false;
        if (land(body, &hit, &gait->footing))
            return true;
        glide_add_wall(&glide, &hit);
        leg = glide_direction(body, &glide);
        if (glide.wall_count > 1 && vec3_length(leg) <= WEDGED * vec3_length(glide.wish)) {
            gait->footing = footing_at_feet(body, hit.touch);
            return true;
        }
        body_report(body, &hit, &gait->met);
    }
    return false;
}

// Lifts the body just clear of the step that it hit, if that is one and there is headroom.
static bool step_up(Body *body, Footing *footing, const Hit *hit) {
    if (body_is_under(body, hit->touch.normal))
        return false;
    Footing ledge;
    double limit = footing_reach(body, footing, hit);
    if (!footing_behind(body, hit, limit, &ledge))
        return false;
    double top = max_of(body_height_of(body, hit->point), body_height_of(body, ledge.point));
    double lift = (hit->top <= limit ? max_of(top, hit->top) : top) - body_feet(body);
    if (lift <= body->tolerance)
        return false;

    Vec3 start = body->position;
    MoveResult unreported;
    if (!ascend(body, lift, &unreported)) {
        body->position = start;
        return false;
    }
    *footing = ledge;
    return true;
}

// Moves by a level motion, along the ground and walls. `gait->footing` becomes the last ground that
// it went onto. True if it stepped up.
static bool cross(Body *body, Gait *gait, Vec3 motion, bool may_step) {
    Footing *footing = &gait->footing;
    bool is_grounded = footing->touch.id, has_stepped = false;
    Vec3 slope = is_grounded ? footing->slope : body->up;
    Glide glide;
    Hit hit;
    glide_begin(&glide, motion);
    while (glide_leg(body, &glide, glide_direction_on(body, &glide, slope), &hit)) {
        if (body_can_walk_on(body, hit.touch.normal) &&
            (!is_grounded || footing_leads_to(body, footing, &hit))) {
            slope = hit.touch.normal;
            if (is_grounded)
                *footing = footing_on(&hit);
        } else if (may_step && step_up(body, footing, &hit)) {
            slope = body->up;
            has_stepped = true;
        } else {
            glide_add_wall(&glide, &hit);
            if (body_is_under(body, hit.touch.normal))
                gait->met.ceiling = hit.touch.id;
            else
                gait->met.wall = hit.touch;
        }
    }
    return has_stepped;
}

// Sets the body back on the ground after crossing from `start`, or else leaves it as it is.
static bool snap(Body *body, Gait *gait, Vec3 start, double fall) {
    Vec3 crossed = body->position, way = vec3_sub(crossed, start);
    double reach = fall + body->settings->snap * 1.001 + 4 * body->tolerance;
    double height = body_height_of(body, gait->footing.point);
    // Slipping off something steep may undo the crossing, and no more.
    double most_aside = vec3_length(body_flatten(body, way)) + body->skin;
    Gait landed = *gait;
    bool has_landed =
        descend(body, &landed, max_of(body_height_of(body, way), 0) + reach, most_aside);
    // A round body hangs below a ledge, but the drop is measured from the ledge.
    if (has_landed &&
        !(gait->footing.is_ledge && body_height_of(body, landed.footing.point) < height - reach)) {
        *gait = landed;
        return true;
    }
    body->position = crossed;
    return false;
}

// A stride that does not gain ground is tried again with steps as walls, and then not taken. As a
// steady motion can only gain, the body cannot jitter between two places.
static bool stride_on_ground(Body *body, Gait *gait, Vec3 level, double fall) {
    Vec3 start = body->position;
    Gait before = *gait;
    for (bool may_step = true;; may_step = false) {
        bool has_stepped = cross(body, gait, level, may_step);
        bool is_grounded = snap(body, gait, start, fall);
        double gain = vec3_dot(vec3_sub(body->position, start), level);
        if (has_stepped ? is_grounded && gain > 0 : !is_grounded || gain >= 0)
            return is_grounded;
        body->position = start;
        gait->footing = before.footing;
        if (!has_stepped)
            return snap(body, gait, start, fall);
        gait->met = before.met;
    }
}

// Goes straight through the air, and returns what is left of the motion when it meets something.
static Vec3 fly(Body *body, Gait *gait, Vec3 motion) {
    Hit hit;
    if (!cast(body, motion, &hit))
        return vec3_splat(0);
    if (body_height_of(body, motion) > 0 || !land(body, &hit, &gait->footing))
        body_report(body, &hit, &gait->met);
    return vec3_scale(motion, 1 - hit.fraction);
}

void stride(Body *body, Gait *gait, Vec3 motion) {
    if (!gait->footing.touch.id)
        motion = fly(body, gait, motion);
    Vec3 level = body_flatten(body, motion);
    double rise = body_height_of(body, motion);
    if (gait->footing.touch.id) {
        if (stride_on_ground(body, gait, level, -rise))
            return;
        gait->footing.touch.id = NO_ITEM;
    } else {
        if (rise > 0)
            ascend(body, rise, &gait->met);
        cross(body, gait, level, false);
    }
    if (rise < 0)
        descend(body, gait, -rise, INFINITY);
}

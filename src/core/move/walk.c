#include "move/walk.h"

#include "move/carry.h"
#include "move/glide.h"
#include "move/part.h"
#include "move/stride.h"
#include "move/terrain.h"
#include "move/trap.h"

// Brings the body up to date with all that has changed around it. False if it is trapped.
static bool catch_up(Body *body, bool walks, Vec3 motion, MoveResult *met) {
    thud_carry(body, walks ? RIDES_FULLY : RIDES_NOT, met);
    thud_gather_for_step(body, motion);
    thud_rise_onto_terrain(body);
    return thud_make_room(body, walks);
}

// Parting is no part of the script's motion, so what it meets is not reported.
static void part_on_foot(Body *body) {
    Vec3 parting = thud_parting_motion(body);
    if (vec3_is_zero(parting))
        return;
    Gait gait = {0};
    thud_gather(body, parting);
    thud_gait_begin(body, &gait, parting);
    thud_take_strides(body, &gait, parting);
}

Status thud_walk_compute(QueryContext *context, ItemId id, Vec3 motion, Step *step) {
    MoveResult *result = &step->result;
    Body body;
    thud_body_begin(&body, context, id, step);
    Gait gait = {0};
    if (catch_up(&body, true, motion, &gait.met)) {
        part_on_foot(&body);
        thud_body_set_meets(&body, MEETS_MOVED | MEETS_CHARACTERS);
        thud_gait_begin(&body, &gait, motion);
        thud_take_strides(&body, &gait, thud_motion_among_overlapping(&body, motion, &gait.met));
    } else {
        thud_footing_here(&body, INFINITY, &gait.footing);
    }
    *result = gait.met;
    result->ground = gait.footing.touch;
    return thud_body_finish(&body, step);
}

Status thud_slide_compute(QueryContext *context, ItemId id, Vec3 motion, Step *step) {
    MoveResult *result = &step->result;
    Body body;
    thud_body_begin(&body, context, id, step);
    *result = (MoveResult){0};
    if (catch_up(&body, false, motion, result)) {
        MoveResult unreported;
        thud_glide_freely(&body, thud_parting_motion(&body), NULL, &unreported);
        thud_body_set_meets(&body, MEETS_MOVED | MEETS_CHARACTERS);
        Vec3 start = body.position;
        thud_glide_freely(&body, thud_motion_among_overlapping(&body, motion, result), &start,
                          result);
    }
    return thud_body_finish(&body, step);
}

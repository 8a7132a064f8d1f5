// Heights here are measured from the plane of the ground under the follower. What stays near that
// plane is floor, what is above the follower's head is roof, and all else limits the radius.
#include "move/clearing.h"

#include "geometry/closest.h"
#include "move/body.h"
#include "move/pieces.h"
#include "shape/primitives.h"
#include "shape/shape_convex.h"

// Among more pieces than this, a smaller clearing is tried.
enum { MAX_PIECES = 1024, MAX_SURVEYS = 3 };

// The share of the step that the floor may rise above the plane. The rest is for where it falls.
#define FLOOR_SHARE 0.6

// The first is the follower's own place, and the second is ahead of it.
enum { CENTERS = 2 };

// How far ahead, as a share of the margin.
#define LEAD 0.75

typedef struct Survey {
    PieceVisitor visitor;
    Vec3 up, foot;
    Vec3 normal; // of the plane, and so long that a dot product with it is a height
    Aabb box;
    double min_ground_cosine;
    double highest_floor, lowest_roof; // the limits of each
    int pieces_left;

    double floor, roof;
    Vec3 centers[CENTERS]; // level offsets from the foot
    double radii[CENTERS];
} Survey;

static Vec3 flatten(const Survey *survey, Vec3 v) {
    return vec3_add_scaled(v, survey->up, -vec3_dot(v, survey->up));
}

// True if a piece with these heights is all floor or all roof.
static bool is_out_of_the_way(Survey *survey, double bottom, double top) {
    if (top <= survey->highest_floor)
        survey->floor = max_of(survey->floor, top);
    else if (bottom >= survey->lowest_roof)
        survey->roof = min_of(survey->roof, bottom);
    else
        return false;
    return true;
}

// The squared distance from a level point to a level convex polygon, which may have no area.
static double squared_gap(Vec3 up, const Vec3 *outline, int count, Vec3 point) {
    double least = INFINITY, most_left = 0, most_right = 0;
    for (int i = 0, before = count - 1; i < count; before = i++) {
        Vec3 edge = vec3_sub(outline[i], outline[before]), to = vec3_sub(point, outline[before]);
        double along = vec3_dot(to, edge), whole = vec3_length_squared(edge);
        double share = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
        least = min_of(least, vec3_length_squared(vec3_add_scaled(to, edge, -share)));
        double side = vec3_dot(vec3_cross(edge, to), up);
        most_left = max_of(most_left, side);
        most_right = max_of(most_right, -side);
    }
    // An edge that only rounding has given a length may point any way.
    bool is_inside = min_of(most_left, most_right) < 1e-9 * max_of(most_left, most_right);
    return is_inside ? 0 : least;
}

// Keeps the clearing off the part of a triangle that is above `level`.
static void avoid_part_above(Survey *survey, const Vec3 corners[3], const double heights[3],
                             double level) {
    Vec3 outline[4];
    int count = 0;
    for (int i = 0, before = 2; i < 3; before = i++) {
        if ((heights[i] > level) != (heights[before] > level)) {
            double share = (level - heights[before]) / (heights[i] - heights[before]);
            outline[count++] = flatten(survey, vec3_lerp(corners[before], corners[i], share));
        }
        if (heights[i] > level)
            outline[count++] = flatten(survey, corners[i]);
    }
    for (int i = 0; i < CENTERS && count > 0; i++)
        survey->radii[i] = min_of(
            survey->radii[i], sqrt(squared_gap(survey->up, outline, count, survey->centers[i])));
}

// Whether a box, relative to the foot, is outside both circles as they now are.
static bool is_beside(const Survey *survey, Aabb box) {
    bool is_outside = true;
    for (int i = 0; i < CENTERS; i++) {
        Vec3 center = survey->centers[i];
        Vec3 gap = flatten(survey, vec3_sub(aabb_closest_point(box, center), center));
        is_outside &= vec3_length_squared(gap) > 1.001 * square(survey->radii[i]);
    }
    return is_outside;
}

static bool survey_triangle(void *context, const SurfaceTriangle *triangle) {
    Survey *survey = context;
    // A loop would be vectorised, and its loads would wait on the caller's stores.
    const Vec3 corners[3] = {vec3_sub(triangle->corners[0], survey->foot),
                             vec3_sub(triangle->corners[1], survey->foot),
                             vec3_sub(triangle->corners[2], survey->foot)};
    const double heights[3] = {vec3_dot(corners[0], survey->normal),
                               vec3_dot(corners[1], survey->normal),
                               vec3_dot(corners[2], survey->normal)};
    double bottom = min_of(min_of(heights[0], heights[1]), heights[2]);
    bool is_whole = --survey->pieces_left > 0;
    if (is_out_of_the_way(survey, bottom, max_of(max_of(heights[0], heights[1]), heights[2])) ||
        (survey->floor == survey->highest_floor &&
         is_beside(survey, aabb_include(aabb_of_segment(corners[0], corners[1]), corners[2]))))
        return is_whole;
    Vec3 normal = thud_triangle_normal(corners);
    bool is_floor = bottom < survey->highest_floor &&
                    square(vec3_dot(normal, survey->up)) >
                        square(survey->min_ground_cosine) * vec3_length_squared(normal);
    if (is_floor)
        survey->floor = survey->highest_floor;
    avoid_part_above(survey, corners, heights, is_floor ? survey->highest_floor : 0);
    return is_whole;
}

// A plane that faces up is as good as a triangle of it that covers the box.
static bool survey_ground_plane(Survey *survey, const Shape *plane) {
    Vec3 normal = plane->extent, across = vec3_cross(survey->up, vec3(1, 0, 0));
    Vec3 corners[3] = {vec3(2, 0, 0), vec3_add(vec3(-1, 0, 0), vec3_scale(across, 2)),
                       vec3_add(vec3(-1, 0, 0), vec3_scale(across, -2))};
    double size = vec3_distance(survey->box.min, survey->box.max);
    SurfaceTriangle triangle = {0};
    for (int i = 0; i < 3; i++) {
        Vec3 point = vec3_add_scaled(survey->foot, corners[i], size);
        double depth = vec3_dot(vec3_sub(plane->position, point), normal);
        triangle.corners[i] =
            vec3_add_scaled(point, survey->up, depth / vec3_dot(normal, survey->up));
    }
    return survey_triangle(survey, &triangle);
}

static bool survey_solid(void *context, const Shape *solid, uint32_t index) {
    (void)index;
    Survey *survey = context;
    if (solid->kind->family == FAMILY_CONVEX) {
        Convex convex;
        convex_set_shape(&convex, solid);
        double middle = vec3_dot(vec3_sub(solid->position, survey->foot), survey->normal);
        double length = vec3_length(survey->normal);
        Vec3 unit = vec3_divide(survey->normal, length);
        if (is_out_of_the_way(survey, middle - length * convex_reach(&convex, vec3_negate(unit)),
                              middle + length * convex_reach(&convex, unit)))
            return --survey->pieces_left > 0;
    } else if (vec3_dot(solid->extent, survey->up) >= survey->min_ground_cosine) {
        return survey_ground_plane(survey, solid);
    }
    // The distance from an upright line through the whole box is at most the level distance.
    Vec3 rise = vec3_mul(vec3_sub(survey->box.max, survey->box.min), vec3_abs(survey->up));
    Vec3 bottom =
        vec3_add(flatten(survey, survey->foot), vec3_mul(survey->box.min, vec3_abs(survey->up)));
    for (int i = 0; i < CENTERS; i++) {
        Vec3 start = vec3_add(bottom, survey->centers[i]);
        Shape line = thud_capsule_shape(start, vec3_add(start, rise), 0);
        survey->radii[i] = min_of(survey->radii[i], thud_shape_distance(&line, solid));
    }
    return --survey->pieces_left > 0;
}

// False if there are too many pieces, or no memory to list the items.
static bool survey_box(QueryContext *context, const MoverSettings *settings, Survey *survey) {
    Filter scenery = filter_of_scenery(context->world, settings);
    FoundList near;
    if (thud_query_obstacles(context, survey->box, &scenery, &near) != STATUS_OK)
        return false;
    for (size_t i = 0; i < near.count; i++) {
        Shape storage;
        if (!visit_pieces(world_shape(context->world, near.entries[i].id, &storage), survey->box,
                          &survey->visitor))
            return false;
    }
    return true;
}

// Curved ground soon leaves the plane underfoot. It stays near the plane at the middle of the
// clearing for longer, so that is taken if it passes near the foot.
static void take_plane_ahead(QueryContext *context, const MoverSettings *settings, Survey *survey,
                             Vec3 ahead) {
    Vec3 up = survey->up;
    double lift = survey->highest_floor - vec3_dot(ahead, survey->normal);
    Ray ray = {vec3_add_scaled(vec3_add(survey->foot, ahead), up, lift), vec3_negate(up),
               2 * survey->highest_floor};
    Filter scenery = filter_of_scenery(context->world, settings);
    ItemRayHit ground = thud_query_ray(context, &ray, &scenery, RAY_NEAREST_ENTRY, (ItemId[2]){0});
    if (!ground.id || vec3_dot(ground.hit.normal, up) < survey->min_ground_cosine)
        return;
    Vec3 normal = vec3_divide(ground.hit.normal, vec3_dot(ground.hit.normal, up));
    double height = vec3_dot(vec3_sub(survey->foot, ray_at(&ray, ground.hit.distance)), normal);
    if (fabs(height) <= survey->highest_floor / 2) {
        survey->normal = normal;
        survey->foot = vec3_add_scaled(survey->foot, up, -height);
    }
}

// Sets the survey out to reach `margin` beyond the envelope, around the center that is ahead.
static void set_out(Survey *survey, Envelope envelope, Vec3 heading, double margin) {
    double steepness = vec3_length(vec3_sub(survey->normal, survey->up));
    double radius = envelope.radius + margin;
    survey->pieces_left = MAX_PIECES;
    survey->floor = 0;
    survey->lowest_roof = envelope.height;
    survey->roof =
        1.01 * (survey->highest_floor + envelope.height + 2 * envelope.radius * steepness);
    survey->centers[1] = vec3_scale(heading, LEAD * margin);
    survey->radii[0] = radius - LEAD * margin;
    survey->radii[1] = radius;

    Vec3 center = vec3_add(survey->foot, survey->centers[1]);
    center = vec3_add_scaled(center, survey->up,
                             survey->roof / 2 - vec3_dot(survey->centers[1], survey->normal));
    Vec3 half = vec3_add_scaled(vec3_splat(radius), vec3_abs(survey->up),
                                survey->roof / 2 + radius * steepness - radius);
    survey->box = aabb_around(center, half);
}

bool thud_clearing_survey(QueryContext *context, ItemId id, Vec3 level, FollowPlan *plan) {
    const World *world = context->world;
    const ItemProxy *proxy = &world->proxies[id];
    const MoverSettings *settings = world_mover(world, id);

    Vec3 up = world_up(world), normal = world_character(world, id)->ground.normal;
    Survey survey = {{survey_triangle, survey_solid},
                     up,
                     vec3_add(proxy->position, proxy->instance->foot),
                     vec3_divide(normal, vec3_dot(normal, up)),
                     .min_ground_cosine = walkable_cosine(settings),
                     .highest_floor = FLOOR_SHARE * clearing_depth(settings)};
    Envelope envelope = envelope_of(world, id);
    double length = vec3_length(level), size = max_of(envelope.height, 2 * envelope.radius);
    double margin = clamp(8 * length, max_of(2 * envelope.radius, size / 2), 4 * size);
    Vec3 heading = vec3_normalize(level);
    bool is_surveyed = false;
    take_plane_ahead(context, settings, &survey, vec3_scale(heading, LEAD * margin));
    for (int i = 0; i < MAX_SURVEYS && !is_surveyed && length <= margin; i++) {
        set_out(&survey, envelope, heading, margin);
        is_surveyed = survey_box(context, settings, &survey);
        margin /= 3;
    }

    Clearing *clearing = &plan->clearing;
    plan->has_surveyed = true;
    for (int i = CENTERS - 1; i >= 0 && is_surveyed; i--) {
        double rise = survey.floor - vec3_dot(survey.centers[i], survey.normal);
        *clearing =
            (Clearing){vec3_add_scaled(vec3_add(survey.foot, survey.centers[i]), up, rise),
                       vec3_sub(up, survey.normal), survey.radii[i], survey.roof - survey.floor};
        if (clearing_holds(clearing, up, envelope, survey.foot, level)) {
            double across = vec3_max_abs(vec3_sub(survey.box.max, survey.box.min));
            plan->reach = across + clearing_depth(settings);
            return true;
        }
    }
    *clearing = (Clearing){.radius = -1};
    plan->reach = 0;
    return false;
}

// Conservative advancement (Mirtich, 1996): move up to the obstacle's separating plane, measure
// again, and repeat. The gap is a convex function of the fraction, so this is Newton's method from
// the safe side: it cannot pass the obstacle, and each plane it finds serves later casts too.
#include "move/cast.h"

enum { MAX_ADVANCES = 48 };

// Keeps rounding in a distant measurement from carrying the body too far.
#define CAUTION (1 - 1e-8)

double cast_against(Body *body, Obstacle *obstacle, Vec3 motion, double limit) {
    double skin = body->skin - body->give;
    double gap = obstacle_least_gap(obstacle, body->position);
    if (gap < skin - body->tolerance)
        gap = obstacle_measure(body, obstacle, body->position);
    // Only a gap that would fall a little below the skin counts, which lets the body graze.
    double floor = min_of(skin - body->tolerance, gap - body->tolerance / 16);

    double fraction = 0;
    for (int advances = 0;; advances++) {
        double closing = -vec3_dot(obstacle->separation.normal, motion);
        if (gap - closing * (1 - fraction) >= floor || closing <= 0)
            return limit;
        double at_skin = max_of(fraction + (gap - skin) / closing, 0);
        if (at_skin >= limit)
            return limit;
        if ((advances > 0 && gap <= floor + body->tolerance / 2) || advances == MAX_ADVANCES)
            return min_of(at_skin, fraction);
        fraction += (gap - floor) / closing * CAUTION;
        gap = obstacle_measure(body, obstacle, vec3_add_scaled(body->position, motion, fraction));
    }
}

// The obstacle whose plane the body would reach first, or NULL if it would reach none.
static Obstacle *likeliest(const Body *body, Vec3 motion) {
    const Walker *walker = body->world->walker;
    Obstacle *first = NULL;
    double earliest = INFINITY;
    for (size_t i = 0; i < walker->obstacles.count; i++) {
        Obstacle *obstacle = &walker->obstacles.items[i];
        double spare = obstacle_least_gap(obstacle, body->position) - body->skin + body->tolerance;
        double closing = -vec3_dot(obstacle->separation.normal, motion);
        if (spare >= max_of(closing, 0))
            continue;
        double arrival = closing > 0 ? spare / closing : 1;
        if (arrival < earliest) {
            earliest = arrival;
            first = obstacle;
        }
    }
    return first;
}

// All that lies along `motion` has been gathered.
static bool cast_nearby(Body *body, Vec3 motion, Hit *hit) {
    const Walker *walker = body->world->walker;
    Obstacle *first = likeliest(body, motion), *stopper = NULL;
    double fraction = 1;
    if (first) {
        // An early hit lets most of the others be dismissed by their planes.
        fraction = cast_against(body, first, motion, 1);
        stopper = fraction < 1 ? first : NULL;
        for (size_t i = 0; i < walker->obstacles.count && fraction > 0; i++) {
            Obstacle *obstacle = &walker->obstacles.items[i];
            double sooner = obstacle == first ? 1 : cast_against(body, obstacle, motion, fraction);
            if (sooner < fraction) {
                fraction = sooner;
                stopper = obstacle;
            }
        }
    }
    body->position = vec3_add_scaled(body->position, motion, fraction);
    if (!stopper)
        return false;
    *hit = obstacle_hit(body, stopper);
    hit->fraction = fraction;
    return true;
}

// Pieces double in length through empty space and halve in a crowd, so the cost follows what lies
// beside the path, and not what lies in its bounds.
static bool cast_in_pieces(Body *body, Vec3 motion, Hit *hit) {
    Vec3 start = body->position;
    double done = 0, share = gather_reach(body) / vec3_max_abs(motion);
    while (done < 1 && body->gathers_left > 0 && body->status == STATUS_OK) {
        double next = min_of(done + share, 1);
        Vec3 piece = vec3_sub(vec3_add_scaled(start, motion, next), body->position);
        if (!gather(body, piece)) {
            share = (next - done) / 2;
        } else if (cast_nearby(body, piece, hit)) {
            hit->fraction = done + (next - done) * hit->fraction;
            return true;
        } else {
            done = next;
            share *= 2;
        }
    }
    return false;
}

bool cast(Body *body, Vec3 motion, Hit *hit) {
    // The world would clamp a position beyond the range, and that move would not be tested.
    Vec3 end = vec3_add(body->position, motion);
    if (UNLIKELY(!vec3_is_coordinate(end))) {
        Aabb range = aabb_around(vec3_splat(0), vec3_splat(MAX_COORDINATE));
        motion = vec3_sub(aabb_closest_point(range, end), body->position);
    }
    if (vec3_max_abs(motion) > gather_reach(body))
        return cast_in_pieces(body, motion, hit);
    return gather(body, motion) && cast_nearby(body, motion, hit);
}

#include "move/leave_wall.h"

#include "move/push_out.h"
#include "move/stand_clear.h"
#include "move/wall_exit.h"

enum { SCOUTS = 8 };

// The cosine above which two ways out are the same.
#define SAME_WAY 0.9999

// The nearest free place so far.
typedef struct Search {
    Body *body;
    bool walks;
    Vec3 start, best;
    double skin, best_skin;
    double distance; // INFINITY until there is one
} Search;

static void restart(const Search *search, Vec3 way) {
    search->body->skin = search->skin;
    body_put(search->body, vec3_add(search->start, way));
}

// A later place has to be plainly nearer, so that rounding does not decide. One with a thinner skin
// counts as farther than it is.
static void offer_place(Search *search) {
    Body *body = search->body;
    double lost_skin = 1 - body->skin / search->skin;
    double distance = vec3_distance(search->start, body->position) + lost_skin * body->size / 8;
    if (distance < search->distance - search->skin && !is_in_wall(body, body_middle_now(body))) {
        search->distance = distance;
        search->best = body->position;
        search->best_skin = body->skin;
    }
}

// On the face of a wall or of a joint, rounding would decide. So this looks a hair to each side.
static bool find_point_in_wall(Body *body, Vec3 *point) {
    Vec3 middle = body_middle_now(body),
         nudge = vec3_scale(vec3(0.61, 0.43, 0.29), body_hair(body));
    *point = vec3_add(middle, nudge);
    if (is_in_wall(body, *point))
        return true;
    *point = vec3_sub(middle, nudge);
    return has_overlap(body) && is_in_wall(body, *point);
}

// What is below the middle, or NO_ITEM. The underside of `mesh` is no ground: that is how the
// inside of a wall looks, and all of a level that is wound inside out.
static ItemId find_ground(Body *body, ItemId mesh) {
    Vec3 middle = body_middle_now(body), down = vec3_negate(body->up);
    ItemRayHit ground;
    Shape storage;
    if (!body_raycast(body, middle, down, INFINITY, &ground))
        return NO_ITEM;
    bool is_underside =
        ground.id == mesh &&
        meets_back_of_mesh(body, world_shape(body->world, mesh, &storage), middle, down);
    return is_underside ? NO_ITEM : ground.id;
}

// With no ground outside it, a mesh is the whole level.
static void try_exit(Search *search, Vec3 point, Vec3 direction) {
    Body *body = search->body;
    WallExit exit;
    if (!find_wall_exit(body, point, direction, &exit) || vec3_length(exit.way) >= search->distance)
        return;
    restart(search, vec3_add_scaled(exit.way, direction, body_hair(body)));
    if (stand_clear(body, search->start, search->walks) &&
        (!exit.mesh || find_ground(body, exit.mesh)))
        offer_place(search);
}

// Scouts go all round, and the faces where they come out give the straight ways.
static void try_level_exits(Search *search, Vec3 point) {
    Body *body = search->body;
    Vec3 tried[SCOUTS];
    int count = 0;
    for (int turn = 0; turn < SCOUTS; turn++) {
        WallExit scout;
        if (!find_wall_exit(body, point, level_direction(body, turn, SCOUTS), &scout))
            continue;
        Vec3 direction = vec3_normalize(body_flatten(body, scout.outward));
        bool is_new = !vec3_is_zero(direction);
        for (int i = 0; i < count; i++)
            is_new = is_new && vec3_dot(direction, tried[i]) < SAME_WAY;
        if (is_new)
            try_exit(search, point, tried[count++] = direction);
    }
}

// A level's outer wall is one sheet with nothing behind it, and a cliff is as wide as any room. A
// body that straddles one belongs in front, if the same mesh gives it ground there and not here.
static void try_crossing(Search *search) {
    Body *body = search->body;
    WallFace face;
    if (!find_wall_face(body, &face))
        return;
    ItemId id = face.obstacle->id;
    Shape storage;
    const Shape *shape = world_shape(body->world, id, &storage);
    Vec3 middle = body_middle_now(body), across = vec3_negate(face.away);
    if (!meets_back_of_mesh(body, shape, middle, across) ||
        (find_ground(body, id) && !is_sealed_in_mesh(body, shape, middle)))
        return;
    restart(search, vec3_scale(across, face.distance + body_hair(body)));
    if (stand_clear(body, search->start, search->walks) && find_ground(body, id) == id)
        offer_place(search);
}

static bool push_from_start(const Search *search) {
    restart(search, vec3_splat(0));
    return push_out(search->body, search->walks);
}

static void search_from_inside(Search *search, Vec3 point) {
    // A push that took the middle through no face has only found room inside a mesh's wall.
    bool has_room = push_from_start(search);
    if (has_room && !body_sees(search->body, point, body_middle_now(search->body)))
        offer_place(search);
    try_level_exits(search, point);
    // A room that is the whole level has no way out at the sides, and its roof is none either.
    if (!has_room || search->distance < INFINITY)
        try_exit(search, point, search->body->up);
}

static void search_from_outside(Search *search) {
    try_crossing(search);
    if (search->distance < INFINITY)
        return;
    if (push_from_start(search))
        offer_place(search);
    restart(search, vec3_splat(0));
    if (stand_clear(search->body, search->start, search->walks))
        offer_place(search);
}

static bool take_best(const Search *search) {
    if (search->distance == INFINITY)
        return push_from_start(search);
    search->body->skin = search->best_skin;
    body_put(search->body, search->best);
    return true;
}

bool leave_walls(Body *body, bool walks) {
    if (!body->was_put)
        return push_out(body, walks);
    Vec3 point;
    bool is_buried = find_point_in_wall(body, &point);
    if (!is_buried && !has_overlap(body))
        return true;

    Search search = {body, walks, body->position, .skin = body->skin, .distance = INFINITY};
    if (is_buried)
        search_from_inside(&search, point);
    else
        search_from_outside(&search);
    return take_best(&search);
}

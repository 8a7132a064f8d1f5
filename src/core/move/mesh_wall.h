// Tells the inside of a mesh's wall from a room. Triangles have two sides, so only their winding
// can, and a mistake would throw a body out of its room. A wall has to look like one in every way:
// there is no opening in sight, every face around is seen from behind, and the space is narrow.
#ifndef THUD_MOVE_MESH_WALL_H
#define THUD_MOVE_MESH_WALL_H

#include "move/body.h"

// The value is the number of level rays. A close look finds a doorway from across any narrow space.
typedef enum Look { LOOK_QUICK = 8, LOOK_CLOSE = 64 } Look;

// A wider space is a room, whichever way it is wound.
static inline double thickest_wall(const Body *body) {
    return 4 * body->size + body->skin;
}

// The unit level direction that is `turn` of `turns` round. `turns` is a multiple of 4.
Vec3 level_direction(const Body *body, int turn, int turns);

// These three are false for any shape but a mesh, and once the body has no `probes_left`.
bool is_in_mesh_wall(Body *body, const Shape *shape, Vec3 point, Look look);

// The same, however wide the space is.
bool is_sealed_in_mesh(Body *body, const Shape *shape, Vec3 point);

// Whether the first face along a ray is seen from behind.
bool meets_back_of_mesh(Body *body, const Shape *shape, Vec3 point, Vec3 direction);

#endif

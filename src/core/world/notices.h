// Keeps a world's characters told of what changes around them.
//
// An obstacle's first change after any character's step records how it stood. The next step of any
// character turns those records into notices for the characters that they came near, and each
// character reads its own at its next step.
#ifndef THUD_WORLD_NOTICES_H
#define THUD_WORLD_NOTICES_H

#include "world/world.h"

// A character keeps the latest of this many notices, and always that of its ground.
enum { MAX_NOTICES = 64 };

// `stepping` is as for thud_characters_prepare.
Status thud_notices_deliver(World *world, ItemId stepping);

// Forgets the movement of an item that has ITEM_MOVED.
void thud_notices_unlist(World *world, ItemId id);

// Call it once a character has taken its step.
void thud_character_clear_notices(World *world, ItemId id);

// The height of a surface straight below `point`, or else straight above. False if there is
// neither.
bool thud_surface_height_near(const World *world, const Shape *surface, Vec3 point, double *height);

// For an item that is no character.
void thud_notices_after_configure(World *world, ItemId id, bool is_replaced);

// `region` is as in GeometryWatch.
void thud_characters_before_deformation(World *world, ItemId id, const Aabb *region);

// Lets go of the earlier meshes, before the state is freed or written over.
void thud_characters_release_meshes(World *world);

#endif

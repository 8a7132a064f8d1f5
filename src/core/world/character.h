// What a world remembers between the steps of its characters. A character is an item that walk,
// slide or follow has moved.
#ifndef THUD_WORLD_CHARACTER_H
#define THUD_WORLD_CHARACTER_H

#include "base/array.h"
#include "shape/mesh_motion.h"
#include "world/item.h"
#include "world/layers.h"

typedef struct Pose {
    Vec3 position;
    Quat rotation;
    Vec3 scale;
} Pose;

// Something that a character met.
typedef struct Touch {
    ItemId id; // or NO_ITEM
    uint32_t triangle;
    Vec3 normal;
} Touch;

// Space that holds no obstacle but characters: an upright cylinder between two parallel planes.
typedef struct Clearing {
    Vec3 center;   // on the lower plane
    Vec3 gradient; // level: the planes rise by its dot product with a motion
    double radius; // negative if there is none
    double height; // from the lower plane to the upper
} Clearing;

typedef enum Mover { MOVER_WALK, MOVER_SLIDE, MOVER_FOLLOW } Mover;

// What a step in a clearing reads comes first.
typedef struct Character {
    Clearing clearing;
    uint32_t notices; // the first of its list, or 0
    uint8_t mover;    // of its last step
    bool is_on_ray;   // `follow` left it on the walkable ground that a ray down found
    uint8_t survey_pause;
    MeshHint hint; // of its last ray down

    // Since its last step: whether an item has appeared or changed shape around it, and the ground
    // that has new heights under it, or has been given another shape.
    bool has_new_neighbour;
    ItemHandle reshaped;

    // For move/wave.h.
    bool was_jostled;     // in its last step
    uint8_t waits;        // the steps running in which it has waited
    uint64_t items_known; // the world's `items_added` at its last step or wait, or 0

    double hover; // how far its shape is above the position that `follow` gave
    Touch ground;
    uint32_t ground_generation;
    uint32_t member;  // its place among the world's characters
    Pose ground_pose; // at its last step
    Touch wall;
    uint32_t wall_generation;
    uint8_t layer;          // that it is counted in
    uint16_t jostled_steps; // those in which it parted from several at once; it wraps round

    // What has it trapped, and the way in which that pushed it.
    ItemHandle crusher;
    Vec3 crush_direction;
} Character;

// How an item that is not a character stood before it moved.
typedef struct Movement {
    ItemHandle item;
    Pose from;
    EarlierMesh mesh;   // owned; none unless the vertices have changed since
    double deformation; // at most how far a vertex has moved, in the world
} Movement;

// A movement that no character has been told of yet.
typedef struct PendingMovement {
    Movement movement;
    bool is_new;      // it was no obstacle before, so it came from nowhere
    bool is_replaced; // it has another shape
    ItemId next, previous;
} PendingMovement;

typedef union MoveRecord {
    Character character;     // with ITEM_CHARACTER
    PendingMovement pending; // with ITEM_MOVED
} MoveRecord;

// Tells one character of a movement near it since its last step.
typedef struct Notice {
    Movement movement;
    uint32_t next; // in the character's list, or among the free ones
} Notice;

typedef struct Characters {
    MoveRecord *records; // by ItemId; NULL until the first step
    ARRAY(ItemId) members;
    ARRAY(Notice) notices; // the first is unused
    uint32_t free_notice;
    ItemId first_moved;

    uint32_t counts[MAX_LAYERS]; // by layer

    // These cover every character that there has been.
    LayerMask layers, blocked_by;
    double reach; // how far beyond its bounds a change can concern one
    Aabb extent;  // relative to its position, which it also holds
} Characters;

#endif

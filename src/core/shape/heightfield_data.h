// What a heightfield's Geometry points to. Only the heightfield's own files include this.
#ifndef THUD_SHAPE_HEIGHTFIELD_DATA_H
#define THUD_SHAPE_HEIGHTFIELD_DATA_H

#include "bvh/height_tree.h"
#include "shape/heightfield.h"

typedef struct Heightfield {
    Shared shared;
    HeightTree tree;
    HeightfieldLayout layout;
    double base; // the frame's origin, before height_scale
} Heightfield;

static inline const Heightfield *heightfield_of(const Shape *shape) {
    return (const Heightfield *)shape->geometry->data;
}

#endif

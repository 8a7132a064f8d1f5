// A search along a line, by a ray or by a moving box.
#ifndef THUD_WORLD_BEAM_H
#define THUD_WORLD_BEAM_H

#include "world/search.h"

typedef struct Beam {
    Search search;
    Vec3 direction, inverse;
    Vec3 half;     // of the moving box, and a little more for rounding
    double length; // in multiples of `direction`
} Beam;

Beam beam_begin(World *world, const Filter *filter, Vec3 start, Vec3 direction, Vec3 half,
                double length);

void beam_shorten(Beam *beam, double length);

#endif

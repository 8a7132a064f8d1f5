// What a whole team detects, as for a fog of war.
#ifndef THUD_SENSE_TEAM_H
#define THUD_SENSE_TEAM_H

#include "sense/detect.h"

// What thud_query_detect_all lists for any of the observers, each once, in order of adding.
Status thud_world_seen_by(World *world, const ItemId *observers, size_t count,
                          const Detector *detector, FoundList *list);

#endif

// Lists the items that may block a character within a box, in order of adding.
//
// Characters are many, small and always moving, so the grid finds them sooner than the octrees do.
#ifndef THUD_MOVE_BLOCKERS_H
#define THUD_MOVE_BLOCKERS_H

#include "query/found.h"

// It may stop once it has `enough`, and which those are then depends on the indexes.
Status thud_list_blockers(QueryContext *context, ItemId id, Aabb box, size_t enough,
                          FoundList *list);

// Only those that are characters.
Status thud_list_blocking_characters(QueryContext *context, ItemId id, Aabb box, size_t enough,
                                     FoundList *list);

#endif

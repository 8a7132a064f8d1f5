// The reader for a filter: nil, layer names, a function, or a table.
#ifndef THUD_BINDING_WORLD_FILTER_H
#define THUD_BINDING_WORLD_FILTER_H

#include "binding/world/world.h"

// A filter as read, before it is matched to a world. It must stay in place while its Filter is
// used.
typedef struct FilterArgument {
    Place place;
    Text layers; // `start` is NULL for all
    bool meets_sensors;
    int ignore, test; // stack indices, or 0
    WorldCall *call;
} FilterArgument;

// These two push up to three values, which must stay on the stack.
FilterArgument value_filter(lua_State *L, int index, Place place);

ALWAYS_INLINE FilterArgument args_filter(Args *args, const char *name) {
    if (!args_has(args))
        return (FilterArgument){.place = {args->next - 1, name}};
    Place place = args_take(args, name);
    return value_filter(args->L, place.argument, place);
}

// A function runs under lua_pcall, so pass the query's status to world_check.
Filter filter_resolve(WorldCall *call, FilterArgument *argument);

// The part of that which needs no Lua. False if it names a layer that the world refuses.
bool filter_resolve_layers(World *world, const FilterArgument *argument, Filter *filter,
                           Text *culprit);

// Lets two filters that hold the same function share what it says of each item.
void filter_share_test(const WorldCall *call, const Filter *first, Filter *second);

#define DEFAULT_LAYER ((Text){"default", sizeof "default" - 1})

Text value_layer_name(lua_State *L, int index, Place place);

// The value on top of the stack, which is a string of names or a list of them. It becomes a string.
Text top_layer_list(lua_State *L, Place place);

// Raises for a failure of layers_declare or layers_parse.
NO_RETURN void raise_bad_layer(lua_State *L, Place place, Status status, Text name);

#endif

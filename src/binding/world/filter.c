#include "binding/world/filter.h"

#include "binding/options.h"
#include "binding/state.h"

enum { LONGEST_QUOTED_NAME = 40 };

static int quoted_length(Text name) {
    return name.length < LONGEST_QUOTED_NAME ? (int)name.length : LONGEST_QUOTED_NAME;
}

static NO_RETURN void raise_bad_name(lua_State *L, Place place, Text name) {
    raise_at(L, place, "\"%.*s\" is not a layer name: one word that does not start with \"~\"",
             quoted_length(name), name.start);
}

void raise_bad_layer(lua_State *L, Place place, Status status, Text name) {
    if (status == STATUS_NO_MEMORY)
        check_status(L, status);
    if (status == STATUS_TOO_LARGE)
        raise_at(L, place, "layer \"%.*s\" is beyond the limit of %d layers", quoted_length(name),
                 name.start, MAX_LAYERS);
    if (!is_layer_name(name))
        raise_bad_name(L, place, name);
    raise_at(L, place, "unknown layer \"%.*s\": it is not among the world's layers",
             quoted_length(name), name.start);
}

static Text value_text(lua_State *L, int index, Place place) {
    Text text;
    text.start = value_string(L, index, place, &text.length);
    return text;
}

Text value_layer_name(lua_State *L, int index, Place place) {
    Text name = value_text(L, index, place);
    if (!is_layer_name(name))
        raise_bad_name(L, place, name);
    return name;
}

Text top_layer_list(lua_State *L, Place place) {
    if (lua_istable(L, -1)) {
        int list = lua_gettop(L);
        if (raw_length(L, list) > MAX_LAYERS)
            raise_at(L, place, "is longer than the limit of %d layers", MAX_LAYERS);
        lua_pushliteral(L, "");
        for (int i = 1; i <= MAX_LAYERS && (size_t)i <= raw_length(L, list); i++) {
            lua_pushliteral(L, " ");
            lua_rawgeti(L, list, i);
            value_text(L, -1, place);
            lua_concat(L, 3);
        }
        lua_replace(L, list);
    }
    return value_text(L, -1, place);
}

static FilterArgument read_table(lua_State *L, int index, Place place) {
    static const char *const keys[] = {"layers", "ignore", "sensors", "test", NULL};
    Options options = value_options(L, index, place, keys);
    FilterArgument filter = {.place = place};
    filter.meets_sensors = options_boolean(&options, "sensors", false);
    if (options_push(&options, "layers"))
        filter.layers = top_layer_list(L, options_place(&options, "layers"));
    if (options_push(&options, "ignore"))
        filter.ignore = lua_gettop(L);
    if (options_push(&options, "test")) {
        filter.test = lua_gettop(L);
        if (!lua_isfunction(L, filter.test))
            raise_expected(L, options_place(&options, "test"), filter.test, "a function");
    }
    return filter;
}

FilterArgument value_filter(lua_State *L, int index, Place place) {
    index = absolute_index(L, index);
    switch (lua_type(L, index)) {
    case LUA_TSTRING:
        return (FilterArgument){place, .layers = value_text(L, index, place)};
    case LUA_TFUNCTION:
        return (FilterArgument){place, .test = index};
    case LUA_TTABLE:
        return read_table(L, index, place);
    default:
        raise_expected(L, place, index, "layer names, a function or a table");
    }
}

// lua_pcall stops errors and yields alike, so the core's frames are never jumped over.
// Every failure is STATUS_BAD_INPUT, and world_check tells them apart.
static Status run_test(void *context, ItemId id, bool *is_accepted) {
    const FilterArgument *argument = context;
    WorldCall *call = argument->call;
    int *depth = world_object(call->world)->filter_depth;
    call->is_too_deep = *depth >= MAX_FILTER_DEPTH;
    if (call->is_too_deep)
        return STATUS_BAD_INPUT;
    lua_pushvalue(call->L, argument->test);
    push_item(call, id);
    ++*depth;
    call->has_error = lua_pcall(call->L, 1, 1, 0) != 0;
    --*depth;
    if (call->has_error || world_is_finalised(call->world))
        return STATUS_BAD_INPUT;
    *is_accepted = lua_toboolean(call->L, -1);
    lua_pop(call->L, 1);
    return STATUS_OK;
}

bool filter_resolve_layers(World *world, const FilterArgument *argument, Filter *filter,
                           Text *culprit) {
    LayerSet set = {ALL_LAYERS, 0};
    if (argument->layers.start &&
        layers_parse(&world->layer_names, NULL, argument->layers, &set, culprit) != STATUS_OK)
        return false;
    *filter =
        (Filter){set.matched, .sensor_layers = argument->meets_sensors ? ALL_LAYERS : set.named};
    return true;
}

Filter filter_resolve(WorldCall *call, FilterArgument *argument) {
    Filter filter;
    Text culprit;
    if (!filter_resolve_layers(call->world, argument, &filter, &culprit))
        raise_bad_layer(call->L, argument->place, STATUS_BAD_INPUT, culprit);
    if (argument->ignore)
        filter.ignore = find_item(call, argument->ignore);
    if (argument->test) {
        argument->call = call;
        filter.test = run_test;
        filter.context = argument;
    }
    return filter;
}

void filter_share_test(const WorldCall *call, const Filter *first, Filter *second) {
    const FilterArgument *a = first->context, *b = second->context;
    if (a && b && lua_rawequal(call->L, a->test, b->test))
        second->context = first->context;
}

#include "binding/world/detector.h"

#include "binding/options.h"
#include "binding/state.h"
#include "binding/world/item_list.h"
#include "binding/world/layers.h"
#include "sense/team.h"

const ObjectType thud_detector_type = {"detector", sizeof(DetectorObject)};

// Pops a filter. All that it refers to goes on the end of the list at `anchors`, and its `ignore`
// and `test` become places there.
static FilterArgument read_filter(const Options *options, const char *key, int anchors) {
    lua_State *L = options->L;
    int given = lua_gettop(L);
    FilterArgument filter = thud_value_filter(L, given, options_place(options, key));
    int first = lua_istable(L, given) ? given + 1 : given; // a table's parts lie above it
    int shift = (int)raw_length(L, anchors) + 1 - first;
    for (int index = first; index <= lua_gettop(L); index++) {
        lua_pushvalue(L, index);
        lua_rawseti(L, anchors, index + shift);
    }
    if (filter.ignore_list) {
        thud_push_ignore_list_copy(L, filter.ignore_list);
        filter.ignore_list = (int)raw_length(L, anchors) + 1;
        lua_rawseti(L, anchors, filter.ignore_list);
    }
    filter.ignore += filter.ignore ? shift : 0;
    filter.test += filter.test ? shift : 0;
    lua_settop(L, given - 1);
    return filter;
}

static int new_detector(lua_State *L) {
    static const char *const keys[] = {"range", "targets",  "fov", "blocked_by",
                                       "first", "patience", NULL};
    Args args = args_begin(L, 1);
    Place place = args_take(&args, "options");
    Options options = thud_value_options(L, place.argument, place, keys);
    thud_options_require(&options, "range");
    DetectorObject read = {.object = {&thud_detector_type}};
    read.detector.range = thud_options_number(&options, "range", NUMBER_REACH, 0);
    double fov = thud_options_number(&options, "fov", NUMBER_SIZE, 2 * PI);
    if (fov > 2 * PI + 1e-9)
        thud_raise_at(L, options_place(&options, "fov"), "must be at most 2 pi, in radians, got %g",
                      fov);
    read.detector.cone_cosine = thud_cone_cosine(fov);
    read.detector.stops_at_first = thud_options_boolean(&options, "first", false);
    read.detector.patience = (uint32_t)thud_options_integer(&options, "patience", 0, INT32_MAX, 0);

    lua_newtable(L);
    int anchors = lua_gettop(L);
    read.filters[BLOCKER_FILTER].layers = (Text){"", 0}; // by default, nothing blocks
    read.has_targets = thud_options_push(&options, "targets");
    if (read.has_targets)
        read.filters[TARGET_FILTER] = read_filter(&options, "targets", anchors);
    if (thud_options_push(&options, "blocked_by"))
        read.filters[BLOCKER_FILTER] = read_filter(&options, "blocked_by", anchors);
    *(DetectorObject *)thud_object_push(L, &thud_detector_type) = read;
    lua_pushvalue(L, anchors);
    set_user_table(L, -2);
    return 1;
}

void thud_open_detector(lua_State *L) {
    thud_class_define(L, &thud_detector_type, thud_detector_type.name, NULL, NULL);
    lua_pop(L, 1);
    lua_pushcfunction(L, new_detector);
    lua_setfield(L, -2, "detector");
}

// Pushes an anchored value, if there is one, and returns its stack index.
static int push_anchored(lua_State *L, int detector, int place) {
    if (!place)
        return 0;
    get_user_table(L, detector);
    lua_rawgeti(L, -1, place);
    lua_replace(L, -2);
    return lua_gettop(L);
}

// With no `targets`, a detector looks for all but the scenery, which includes the layers that its
// `blocked_by` names. "default" says nothing about an item, so it is not one of those.
static void leave_out_scenery(const DetectorObject *object, World *world, Detector *detector) {
    if (object->has_targets)
        return;
    LayerSet named = {0, 0}, unnamed = {0, 0};
    Text blockers = object->filters[BLOCKER_FILTER].layers, culprit;
    if (blockers.length > 0) {
        (void)thud_layers_parse(&world->layer_names, NULL, blockers, &named, &culprit);
        (void)thud_layers_parse(&world->layer_names, NULL, DEFAULT_LAYER, &unnamed, &culprit);
    }
    detector->targets.skips_scenery = true;
    detector->targets.scenery_layers = named.named & named.matched & ~unnamed.named;
}

static bool resolve_plain(World *world, const FilterArgument *argument, Filter *filter) {
    Text culprit;
    return !argument->ignore && !argument->test &&
           thud_filter_resolve_layers(world, argument, filter, &culprit);
}

bool thud_detector_resolve_plain(const DetectorObject *object, World *world, Detector *detector) {
    *detector = object->detector;
    if (!resolve_plain(world, &object->filters[TARGET_FILTER], &detector->targets) ||
        !resolve_plain(world, &object->filters[BLOCKER_FILTER], &detector->blockers))
        return false;
    leave_out_scenery(object, world, detector);
    return true;
}

void thud_detector_resolve(WorldCall *call, int index, Place place, ResolvedDetector *resolved) {
    lua_State *L = call->L;
    const DetectorObject *object = value_object(L, index, place, &thud_detector_type);
    if (thud_detector_resolve_plain(object, call->world, &resolved->detector))
        return;
    index = absolute_index(L, index);
    for (int i = 0; i < DETECTOR_FILTERS; i++) {
        FilterArgument *filter = &resolved->filters[i];
        *filter = object->filters[i];
        filter->place = place;
        filter->ignore = push_anchored(L, index, filter->ignore);
        filter->ignore_list = push_anchored(L, index, filter->ignore_list);
        filter->test = push_anchored(L, index, filter->test);
    }
    Detector *detector = &resolved->detector;
    *detector = object->detector;
    detector->targets = thud_filter_resolve(call, &resolved->filters[TARGET_FILTER]);
    detector->blockers = thud_filter_resolve(call, &resolved->filters[BLOCKER_FILTER]);
    thud_filter_share_test(call, &detector->targets, &detector->blockers);
    leave_out_scenery(object, call->world, detector);
}

static int detect(lua_State *L) {
    Args args = world_args(L);
    Place item = args_take(&args, "item"), place = args_take(&args, "detector");
    WorldCall call = world_begin(L);
    ItemId id = check_item(&call, item);
    ResolvedDetector resolved;
    thud_detector_resolve(&call, place.argument, place, &resolved);
    Found target;
    world_check(&call,
                thud_query_detect(world_prepare(call.world, detector_needs(&resolved.detector)), id,
                                  &resolved.detector, &target));
    return push_found(&call, target);
}

static int detect_all(lua_State *L) {
    Args args = world_args(L);
    Place item = args_take(&args, "item"), place = args_take(&args, "detector");
    int out = thud_args_out(&args, "out");
    WorldCall call = world_begin(L);
    ItemId id = check_item(&call, item);
    ResolvedDetector resolved;
    thud_detector_resolve(&call, place.argument, place, &resolved);
    FoundList targets;
    world_check(&call,
                thud_query_detect_all(world_prepare(call.world, detector_needs(&resolved.detector)),
                                      id, &resolved.detector, &targets));
    return thud_push_found_list(&call, out, targets);
}

static int detect_many(lua_State *L) {
    Args args = world_args(L);
    ItemList items = thud_args_item_list(&args, "items");
    Place place = args_take(&args, "detector");
    List list = list_begin(L, thud_args_out(&args, "out"));
    ItemId *targets = thud_scratch_push(L, items.count, sizeof *targets);
    int buffer = lua_gettop(L);
    WorldCall call = world_begin(L);
    thud_item_list_resolve(&call, &items);
    ResolvedDetector resolved;
    thud_detector_resolve(&call, place.argument, place, &resolved);
    world_check(&call, thud_world_detect_many(call.world, items.ids, items.count,
                                              &resolved.detector, targets));
    size_t found = 0;
    for (size_t i = 0; i < items.count; i++) {
        found += targets[i] != NO_ITEM;
        push_item(&call, targets[i]);
        list_add(&list);
    }
    thud_scratch_keep(L, buffer);
    thud_scratch_keep(L, items.buffer);
    return world_finish(&call, list_finish(&list, found));
}

static int seen_by(lua_State *L) {
    Args args = world_args(L);
    ItemList items = thud_args_item_list(&args, "observers");
    Place place = args_take(&args, "detector");
    int out = thud_args_out(&args, "out");
    WorldCall call = world_begin(L);
    thud_item_list_resolve(&call, &items);
    ResolvedDetector resolved;
    thud_detector_resolve(&call, place.argument, place, &resolved);
    FoundList targets;
    world_check(&call, thud_world_seen_by(call.world, items.ids, items.count, &resolved.detector,
                                          &targets));
    int result_count = thud_push_found_list(&call, out, targets);
    thud_scratch_keep(L, items.buffer);
    return result_count;
}

const luaL_Reg thud_world_detect_methods[] = {{"detect", detect},
                                              {"detect_all", detect_all},
                                              {"detect_many", detect_many},
                                              {"seen_by", seen_by},
                                              {NULL, NULL}};

// Ray traversal, written once. Each kernel includes it after defining Float8 and KERNEL_TARGET.
// No kernel fuses or reorders an operation, so all of them visit the same boxes in the same order.
#ifndef THUD_BVH_TRAVERSE_H
#define THUD_BVH_TRAVERSE_H

#include "bvh/bvh.h"
#include "bvh/search.h"

#define KERNEL_INLINE KERNEL_TARGET ALWAYS_INLINE

// Enough rays that one's next node has arrived from memory by its next turn.
enum { RAYS_IN_FLIGHT = 8 };

#define NO_LINK UINT32_MAX

// A box that the ray enters, as its depth above its link. The depth is not negative, so these
// order as integers.
typedef uint64_t Entry;

KERNEL_INLINE uint32_t depth_bits(float depth) {
    uint32_t bits;
    memcpy(&bits, &depth, sizeof bits);
    return bits;
}

// A bit for each child whose box the ray enters, and the depths at which it does.
KERNEL_INLINE unsigned sift_children(const BvhNode *node, const RaySearch *search, float *depths) {
    Float8 entries[3], exits[3];
    for (int axis = 0; axis < 3; axis++) {
        unsigned side = search->backward >> axis & 1;
        Float8 factor = float8_splat(search->depth_per_unit[axis]);
        entries[axis] = float8_mul(float8_sub(float8_load(node->planes[axis][side]),
                                              float8_splat(search->entry_origin[axis])),
                                   factor);
        exits[axis] = float8_mul(float8_sub(float8_load(node->planes[axis][side ^ 1]),
                                            float8_splat(search->exit_origin[axis])),
                                 factor);
    }
    Float8 entry =
        float8_max(float8_max(entries[0], entries[1]), float8_max(entries[2], float8_splat(0)));
    Float8 exit = float8_min(float8_min(exits[0], exits[1]),
                             float8_min(exits[2], float8_splat(search->limit)));
    float8_store(depths, float8_abs(entry));
    return float8_at_most(entry, exit);
}

// Eight of a leaf's vertices, as the ray sees them.
typedef struct Seen {
    Float8 x, y;
} Seen;

KERNEL_INLINE Seen see_vertices(const BvhLeaf *leaf, const ShearedRay *ray, int first) {
    Float8 x = float8_sub(float8_load(leaf_axis(leaf, ray->axes[0]) + first),
                          float8_splat((float)ray->origin.x));
    Float8 y = float8_sub(float8_load(leaf_axis(leaf, ray->axes[1]) + first),
                          float8_splat((float)ray->origin.y));
    Float8 z = float8_sub(float8_load(leaf_axis(leaf, ray->axes[2]) + first),
                          float8_splat((float)ray->origin.z));
    return (Seen){float8_sub(x, float8_mul(z, float8_splat((float)ray->slope_x))),
                  float8_sub(y, float8_mul(z, float8_splat((float)ray->slope_y)))};
}

KERNEL_INLINE Seen pick_corners(Seen low, Seen high, const uint8_t *corners) {
    return (Seen){float8_pick(low.x, high.x, corners), float8_pick(low.y, high.y, corners)};
}

KERNEL_INLINE Float8 edge_side(Seen from, Seen to) {
    return float8_sub(float8_mul(from.x, to.y), float8_mul(from.y, to.x));
}

KERNEL_INLINE Float8 sideways(Seen seen) {
    return float8_add(float8_abs(seen.x), float8_abs(seen.y));
}

// A bit for each triangle that the ray's line may cross.
KERNEL_INLINE unsigned sift_triangles(const BvhLeaf *leaf, const RaySearch *search) {
    Seen a = see_vertices(leaf, &search->ray, 0), b = see_vertices(leaf, &search->ray, 8), c;
    if (leaf->vertex_count > LEAF_SHARED_VERTICES) {
        c = see_vertices(leaf, &search->ray, 16);
    } else {
        Seen low = a, high = b;
        a = pick_corners(low, high, leaf->corners[0]);
        b = pick_corners(low, high, leaf->corners[1]);
        c = pick_corners(low, high, leaf->corners[2]);
    }
    Float8 u = edge_side(b, c), v = edge_side(c, a), w = edge_side(a, b);
    Float8 least = float8_min(float8_min(u, v), w), most = float8_max(float8_max(u, v), w);
    Float8 outside = float8_min(float8_sub(float8_splat(0), least), most);
    Float8 margin = float8_splat(search->margin);
    Float8 spread =
        float8_add(float8_add(sideways(a), sideways(b)), float8_add(sideways(c), margin));
    return float8_at_most(outside, float8_mul(spread, margin)) & ((1U << leaf->triangle_count) - 1);
}

KERNEL_INLINE void search_leaf(const BvhLeaf *leaf, RaySearch *search) {
    const float *x = leaf_axis(leaf, search->ray.axes[0]),
                *y = leaf_axis(leaf, search->ray.axes[1]),
                *z = leaf_axis(leaf, search->ray.axes[2]);
    for (unsigned left = sift_triangles(leaf, search); left; left &= left - 1) {
        int i = lowest_bit(left);
        int a = leaf->corners[0][i], b = leaf->corners[1][i], c = leaf->corners[2][i];
        const Vec3 corners[3] = {{x[a], y[a], z[a]}, {x[b], y[b], z[b]}, {x[c], y[c], z[c]}};
        search_try(search, corners, leaf_triangles(leaf)[i]);
    }
}

KERNEL_INLINE Entry take_child(const Bvh *bvh, const BvhNode *node, const float *depths,
                               unsigned *children) {
    int child = lowest_bit(*children);
    *children &= *children - 1;
    bvh_prefetch(bvh, node->children[child]);
    return (Entry)depth_bits(depths[child]) << 32 | node->children[child];
}

KERNEL_INLINE void put_nearer_second(Entry *first, Entry *second) {
    Entry a = *first, b = *second;
    *first = a > b ? a : b;
    *second = a > b ? b : a;
}

// Returns the nearest child that the ray enters, or NO_LINK, and stacks the rest, farthest first.
KERNEL_INLINE BvhLink descend(const Bvh *bvh, const BvhNode *node, const RaySearch *search,
                              Entry **top) {
    float depths[BVH_WIDTH];
    unsigned children = sift_children(node, search, depths);
    if (!children)
        return NO_LINK;
    Entry nearest = take_child(bvh, node, depths, &children);
    for (Entry *first = *top; children; ++*top) {
        Entry other = take_child(bvh, node, depths, &children);
        put_nearer_second(&other, &nearest);
        for (Entry *entry = first; entry < *top; entry++)
            put_nearer_second(entry, &other);
        **top = other;
    }
    return (BvhLink)nearest;
}

// Visits one node or leaf. Returns the next, or NO_LINK at the end.
KERNEL_INLINE BvhLink step(const Bvh *bvh, BvhLink link, RaySearch *search, const Entry *stack,
                           Entry **top) {
    if (link_is_leaf(link)) {
        search_leaf(bvh_at(bvh, link), search);
    } else {
        link = descend(bvh, bvh_at(bvh, link), search, top);
        if (link != NO_LINK)
            return link;
    }
    while (*top > stack) {
        Entry entry = *--*top;
        if (entry >> 32 <= depth_bits(search->limit))
            return (BvhLink)entry;
    }
    return NO_LINK;
}

KERNEL_TARGET static bool raycast(const Bvh *bvh, const Ray *ray, RayHit *hit) {
    RaySearch search;
    if (!search_begin(&search, &bvh->frame, ray))
        return false;
    Entry stack[BVH_STACK_SIZE], *top = stack;
    for (BvhLink link = 0; link != NO_LINK;)
        link = step(bvh, link, &search, stack, &top);
    return search_finish(&search, hit);
}

KERNEL_TARGET static bool blocks_ray(const Bvh *bvh, const Ray *ray) {
    RaySearch search;
    if (!search_begin(&search, &bvh->frame, ray))
        return false;
    Entry stack[BVH_STACK_SIZE], *top = stack;
    for (BvhLink link = 0; link != NO_LINK && search.triangle == NO_TRIANGLE;)
        link = step(bvh, link, &search, stack, &top);
    return search.triangle != NO_TRIANGLE;
}

typedef struct Flight {
    RaySearch search;
    RayHit *hit;
    BvhLink link;
    Entry *top;
    Entry stack[BVH_STACK_SIZE];
} Flight;

// Starts the next ray that does not miss at once. False if none is left.
KERNEL_INLINE bool take_off(Flight *flight, const Bvh *bvh, const Ray *rays, size_t count,
                            RayHit *hits, size_t *next) {
    while (*next < count) {
        flight->hit = &hits[*next];
        flight->hit->triangle = NO_TRIANGLE;
        flight->link = 0;
        flight->top = flight->stack;
        if (search_begin(&flight->search, &bvh->frame, &rays[(*next)++]))
            return true;
    }
    return false;
}

KERNEL_TARGET static void raycast_batch(const Bvh *bvh, const Ray *rays, size_t count,
                                        RayHit *hits) {
    Flight flights[RAYS_IN_FLIGHT];
    Flight *flying[RAYS_IN_FLIGHT];
    size_t next = 0;
    int aloft = 0;
    for (; aloft < RAYS_IN_FLIGHT && take_off(&flights[aloft], bvh, rays, count, hits, &next);
         aloft++)
        flying[aloft] = &flights[aloft];
    while (aloft > 0) {
        for (int i = 0; i < aloft; i++) {
            Flight *flight = flying[i];
            flight->link = step(bvh, flight->link, &flight->search, flight->stack, &flight->top);
            if (flight->link != NO_LINK)
                continue;
            search_finish(&flight->search, flight->hit);
            if (!take_off(flight, bvh, rays, count, hits, &next))
                flying[i] = flying[--aloft];
        }
    }
}

#endif

// How a heightfield answers queries.
#include <float.h>

#include "shape/heightfield_data.h"
#include "shape/surface.h"
#include "shape/surface_rays.h"

enum { ID_BITS = 24, ID_MASK = (1 << ID_BITS) - 1 };

static const HeightTree *tree_of(const Shape *shape) {
    return &heightfield_of(shape)->tree;
}

static bool raycast(const Shape *shape, const Ray *ray, RayHit *hit) {
    Ray local = ray_to_local(shape, ray);
    if (!tree_of(shape)->kernel->raycast_heights(tree_of(shape), &local, hit))
        return false;
    hit->normal = normal_to_world(shape, hit->normal, ray->direction);
    return true;
}

static bool blocks_ray(const Shape *shape, const Ray *ray) {
    Ray local = ray_to_local(shape, ray);
    return tree_of(shape)->kernel->raycast_heights(tree_of(shape), &local, NULL);
}

// Finds the cell that holds `position`, and how far across it that is. A line between two cells
// belongs to the first, which has the lower triangles. The border gives as much as a ray's graze.
ALWAYS_INLINE bool locate(double position, double spacing, uint32_t samples, uint32_t *cell,
                          double *share) {
    double cells = position / spacing;
    if (!(cells >= -FLT_EPSILON && cells <= (samples - 1) * (1.0 + FLT_EPSILON)))
        return false;
    *cell = (uint32_t)smaller((uint32_t)(cells * (1 - DBL_EPSILON)), samples - 2);
    *share = clamp(cells - *cell, 0, 1);
    return true;
}

// The line between a hole and a cell belongs to the cell, which a ray finds.
static NEVER_INLINE bool height_at_hole(const Shape *shape, double x, double z, RayHit *hit) {
    const Frame *frame = &tree_of(shape)->frame;
    double top = shape->position.y + frame->origin.y + frame->reach;
    if (!raycast(shape, &(Ray){{x, top, z}, {0, -1, 0}, INFINITY}, hit))
        return false;
    hit->distance = top - hit->distance;
    return true;
}

static bool height_at(const Shape *shape, double x, double z, RayHit *hit) {
    const HeightTree *tree = tree_of(shape);
    uint32_t column, row;
    double across, down;
    if (!locate(x - shape->position.x, tree->spacing_x, tree->columns, &column, &across) ||
        !locate(z - shape->position.z, tree->spacing_z, tree->rows, &row, &down))
        return false;
    if (UNLIKELY(cell_is_hole(tree, column, row)))
        return height_at_hole(shape, x, z, hit);
    // Which of these are needed is known only later.
    const float *samples = tree->samples + (size_t)row * tree->columns + column;
    PREFETCH(samples);
    PREFETCH(samples + tree->columns);
    // Measured from the triangle's square corner, which has one edge along each axis.
    size_t second = across + down > 1;
    const float *along_x = samples + second * tree->columns, *along_z = samples + second;
    double rise_x = ((double)along_x[1] - along_x[0]) * tree->height_scale;
    double rise_z = ((double)along_z[tree->columns] - along_z[0]) * tree->height_scale;
    double height = along_x[second] * tree->height_scale + rise_x * (across - (double)second) +
                    rise_z * (down - (double)second);
    Vec3 normal = vec3(-rise_x * tree->spacing_z, tree->spacing_x * tree->spacing_z,
                       -rise_z * tree->spacing_x);
    *hit = (RayHit){height + tree->frame.origin.y + shape->position.y,
                    normal_to_world(shape, normal, vec3(0, -1, 0)),
                    .triangle = 2 * (row * (tree->columns - 1) + column) + (uint32_t)second};
    return true;
}

// From the first to the last cell, on each side.
typedef struct Cells {
    uint32_t left, right, top, bottom;
} Cells;

static Cells cells_of(const HeightTree *tree, Tile tile) {
    uint32_t side = tile_cells(tile.level);
    return (Cells){tile.column * side, cell_at((tile.column + 1) * side - 1, tree->columns),
                   tile.row * side, cell_at((tile.row + 1) * side - 1, tree->rows)};
}

static uint64_t id_of(Tile tile) {
    return ((uint64_t)tile.level << ID_BITS | tile.row) << ID_BITS | tile.column;
}

static Tile tile_of(const SurfaceNode *node) {
    return (Tile){(int)(node->id >> 2 * ID_BITS), (uint32_t)(node->id & ID_MASK),
                  (uint32_t)(node->id >> ID_BITS & ID_MASK)};
}

static SurfaceNode root(const Shape *shape) {
    const HeightTree *tree = tree_of(shape);
    return (SurfaceNode){aabb_translate(tree->frame.bounds, tree->frame.origin),
                         id_of((Tile){tree->top_level, 0, 0}), false};
}

static int children(const Shape *shape, const SurfaceNode *parent, SurfaceNode *found) {
    const HeightTree *tree = tree_of(shape);
    int count = 0;
    for (int part = 0; part < TILE_PARTS; part++) {
        Tile tile = tile_part(tile_of(parent), part);
        Span span = height_tree_span(tree, tile);
        if (span.low > span.high)
            continue;
        Cells cells = cells_of(tree, tile);
        Aabb bounds = {
            {cells.left * tree->spacing_x, span.low, cells.top * tree->spacing_z},
            {(cells.right + 1) * tree->spacing_x, span.high, (cells.bottom + 1) * tree->spacing_z}};
        found[count++] =
            (SurfaceNode){aabb_translate(bounds, tree->frame.origin), id_of(tile), tile.level == 0};
    }
    return count;
}

// Visits those triangles of the cells that reach between two heights, given as offsets.
static bool visit_cells(const Shape *shape, Cells cells, double low, double high,
                        TriangleVisitor *visit, void *context) {
    const HeightTree *tree = tree_of(shape);
    for (uint32_t row = cells.top; row <= cells.bottom; row++) {
        for (uint32_t half = 2 * cells.left; half <= 2 * cells.right + 1; half++) {
            if (cell_is_hole(tree, half / 2, row))
                continue;
            SurfaceTriangle triangle;
            Vec3 *corners = triangle.corners;
            triangle.index = height_tree_triangle(tree, half / 2, row, half % 2, corners);
            if (min_of(min_of(corners[0].y, corners[1].y), corners[2].y) > high ||
                max_of(max_of(corners[0].y, corners[1].y), corners[2].y) < low)
                continue;
            for (int i = 0; i < 3; i++)
                corners[i] = shape_to_world(shape, vec3_add(corners[i], tree->frame.origin));
            if (!visit(context, &triangle))
                return false;
        }
    }
    return true;
}

static bool collect(void *context, const SurfaceTriangle *triangle) {
    SurfaceTriangle **end = context;
    *(*end)++ = *triangle;
    return true;
}

static int triangles(const Shape *shape, const SurfaceNode *leaf, SurfaceTriangle *found) {
    SurfaceTriangle *end = found;
    visit_cells(shape, cells_of(tree_of(shape), tile_of(leaf)), -INFINITY, INFINITY, collect, &end);
    return (int)(end - found);
}

typedef struct BoxVisit {
    const Shape *shape;
    Cells cells;
    double low, high;
    TriangleVisitor *visit;
    void *context;
} BoxVisit;

// NOLINTNEXTLINE(misc-no-recursion): no deeper than HEIGHT_LEVELS
static bool visit_tile(const BoxVisit *box, Tile tile) {
    const HeightTree *tree = tree_of(box->shape);
    Cells own = cells_of(tree, tile), cells = box->cells;
    cells = (Cells){own.left > cells.left ? own.left : cells.left,
                    own.right < cells.right ? own.right : cells.right,
                    own.top > cells.top ? own.top : cells.top,
                    own.bottom < cells.bottom ? own.bottom : cells.bottom};
    if (cells.right - cells.left < TILE_SIDE && cells.bottom - cells.top < TILE_SIDE)
        return visit_cells(box->shape, cells, box->low, box->high, box->visit, box->context);
    uint32_t side = tile_cells(tile.level - 1);
    for (uint32_t row = cells.top / side; row <= cells.bottom / side; row++) {
        for (uint32_t column = cells.left / side; column <= cells.right / side; column++) {
            Tile part = {tile.level - 1, column, row};
            Span span = height_tree_span(tree, part);
            if (span.low <= box->high && span.high >= box->low && !visit_tile(box, part))
                return false;
        }
    }
    return true;
}

static bool visit_box(const Shape *shape, Aabb box, TriangleVisitor *visit, void *context) {
    const HeightTree *tree = tree_of(shape);
    box = frame_clip_box(&tree->frame, thud_surface_query_box(shape, box));
    if (!aabb_overlaps(box, tree->frame.bounds))
        return true;
    Cells cells = {cell_at(box.min.x / tree->spacing_x, tree->columns),
                   cell_at(box.max.x / tree->spacing_x, tree->columns),
                   cell_at(box.min.z / tree->spacing_z, tree->rows),
                   cell_at(box.max.z / tree->spacing_z, tree->rows)};
    return visit_tile(&(BoxVisit){shape, cells, box.min.y, box.max.y, visit, context},
                      (Tile){tree->top_level, 0, 0});
}

static const SurfaceKind heightfield_surface = {.root = root,
                                                .children = children,
                                                .triangles = triangles,
                                                .visit_box = visit_box,
                                                .blocks_ray = blocks_ray,
                                                .height_at = height_at};

const ShapeKind thud_heightfield_kind = {.name = "heightfield",
                                         .family = FAMILY_SURFACE,
                                         .scaling = SCALE_ANY,
                                         .bounds = thud_surface_bounds,
                                         .raycast = raycast,
                                         .outline = thud_surface_outline,
                                         .surface = &heightfield_surface};

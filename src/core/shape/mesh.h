// Triangle meshes. The BVH's leaves hold the only copy of the vertices.
#ifndef THUD_SHAPE_MESH_H
#define THUD_SHAPE_MESH_H

#include "math/points.h"
#include "shape/shape.h"

enum { MESH_MAX_TRIANGLES = 50000000, MESH_MAX_VERTICES = 150000000 };

// What a file tells of a mesh besides its triangles. Each is NULL or begins with a Shared, and is
// never written while it is shared. The mesh releases them, and its copies retain them.
typedef struct MeshDetails {
    struct Parts *parts;
    struct Rig *rig;
    struct RigPose *pose;
} MeshDetails;

// `indices` count from 0, three to a triangle, and are in range; NULL means every three vertices.
// There is at least one triangle, and every vertex passes vec3_is_coordinate.
Status thud_mesh_create(Allocator *allocator, const Points *vertices, const uint32_t *indices,
                        size_t triangle_count, Shape *shape);

// Given the thud_mesh_origin of the mesh that the vertices came from, it stores them bit for bit.
Status thud_mesh_create_at(Allocator *allocator, const Points *vertices, const uint32_t *indices,
                           size_t triangle_count, const Vec3 *origin, Shape *shape);

uint32_t thud_mesh_triangle_count(const Shape *shape);
uint32_t thud_mesh_vertex_count(const Shape *shape);

// `hint` may be from another mesh.
void thud_mesh_prefetch(const Shape *shape, MeshHint hint);

// The memory that its triangles and their BVH take.
size_t thud_mesh_bytes(const Shape *shape);

// Write to them only just after thud_mesh_create or thud_mesh_set_vertices, when no clone shares
// them.
MeshDetails *thud_mesh_details(const Shape *shape);

// Refits the BVH to as many vertices as it had, and tells the watchers of the geometry.
Status thud_mesh_set_vertices(const Shape *shape, const Points *vertices);

// A triangle's corners in the mesh's own coordinates, and their vertex indices. The first call
// builds an index of four bytes a triangle.
Status thud_mesh_triangle(const Shape *shape, uint32_t triangle, Vec3 corners[3],
                          uint32_t indices[3]);

// Writes out the mesh in its own coordinates; either array may be NULL. Each vertex is
// thud_mesh_origin plus three float32s. One that no triangle uses is given as a copy of a used one.
void thud_mesh_export(const Shape *shape, Vec3 *vertices, uint32_t *indices);

// What the stored vertices are offsets from, in the mesh's own coordinates.
Vec3 thud_mesh_origin(const Shape *shape);

#endif

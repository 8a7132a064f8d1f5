// Making, changing and reading a mesh. Its queries are in mesh_kind.c.
#include "shape/mesh_data.h"

static void release_members(Shared *shared) {
    Mesh *mesh = (Mesh *)shared;
    thud_bvh_free(&mesh->bvh, shared->allocator);
    thud_memory_free(shared->allocator, mesh->leaf_of_triangle);
    shared_release(mesh->shells);
    shared_release(mesh->details.parts);
    shared_release(mesh->details.rig);
    shared_release(mesh->details.pose);
}

Status thud_mesh_create(Allocator *allocator, const Points *vertices, const uint32_t *indices,
                        size_t triangle_count, Shape *shape) {
    return thud_mesh_create_at(allocator, vertices, indices, triangle_count, NULL, shape);
}

Status thud_mesh_create_at(Allocator *allocator, const Points *vertices, const uint32_t *indices,
                           size_t triangle_count, const Vec3 *origin, Shape *shape) {
    if (triangle_count > MESH_MAX_TRIANGLES || vertices->count > MESH_MAX_VERTICES)
        return STATUS_TOO_LARGE;
    Mesh *mesh = shared_create(allocator, sizeof *mesh, release_members);
    if (!mesh)
        return STATUS_NO_MEMORY;
    mesh->triangle_count = (uint32_t)triangle_count;
    mesh->vertex_count = (uint32_t)vertices->count;
    Status status = thud_bvh_build(&mesh->bvh, allocator, vertices, indices, mesh->triangle_count);
    if (status != STATUS_OK) {
        shared_release(mesh);
        return status;
    }
    thud_bvh_refit(&mesh->bvh, vertices,
                   origin ? *origin : thud_bvh_choose_origin(&mesh->bvh, vertices));
    return thud_shape_from_data(&thud_mesh_kind, &mesh->shared, shape);
}

uint32_t thud_mesh_triangle_count(const Shape *shape) {
    return mesh_of(shape)->triangle_count;
}

uint32_t thud_mesh_vertex_count(const Shape *shape) {
    return mesh_of(shape)->vertex_count;
}

void thud_mesh_prefetch(const Shape *shape, MeshHint hint) {
    const Bvh *bvh = &mesh_of(shape)->bvh;
    if ((size_t)(hint.node > hint.leaf ? hint.node : hint.leaf) * LINK_UNIT >= bvh->leaves_end)
        return;
    bvh_prefetch(bvh, hint.node);
    bvh_prefetch(bvh, hint.leaf);
}

size_t thud_mesh_bytes(const Shape *shape) {
    return sizeof(Mesh) + mesh_of(shape)->bvh.block_size;
}

MeshDetails *thud_mesh_details(const Shape *shape) {
    return &mesh_of(shape)->details;
}

Vec3 thud_mesh_origin(const Shape *shape) {
    return mesh_of(shape)->bvh.frame.origin;
}

static Shared *copy_mesh(const Shared *data) {
    const Mesh *mesh = (const Mesh *)data;
    Mesh *copy = shared_create(data->allocator, sizeof *copy, release_members);
    if (!copy || thud_bvh_copy(&copy->bvh, data->allocator, &mesh->bvh) != STATUS_OK) {
        shared_release(copy);
        return NULL;
    }
    copy->triangle_count = mesh->triangle_count;
    copy->vertex_count = mesh->vertex_count;
    thud_spin_lock((SpinLock *)&mesh->lock);
    copy->shells = shared_retain(mesh->shells);
    thud_spin_unlock((SpinLock *)&mesh->lock);
    copy->details =
        (MeshDetails){shared_retain(mesh->details.parts), shared_retain(mesh->details.rig),
                      shared_retain(mesh->details.pose)};
    return &copy->shared;
}

Status thud_mesh_set_vertices(const Shape *shape, const Points *vertices) {
    thud_geometry_announce_intent(shape->geometry, NULL);
    Mesh *mesh = thud_geometry_unshare(shape->geometry, copy_mesh);
    if (!mesh)
        return STATUS_NO_MEMORY;
    thud_bvh_refit(&mesh->bvh, vertices, thud_bvh_choose_origin(&mesh->bvh, vertices));
    mesh->closure = MESH_UNEXAMINED;
    thud_geometry_announce_change(shape->geometry);
    return STATUS_OK;
}

static Status index_triangles(Mesh *mesh) {
    BvhLink *links =
        thud_memory_allocate(mesh->shared.allocator, mesh->triangle_count, sizeof *links);
    if (!links)
        return STATUS_NO_MEMORY;
    const Bvh *bvh = &mesh->bvh;
    for (const BvhLeaf *leaf = bvh_next_leaf(bvh, NULL); leaf; leaf = bvh_next_leaf(bvh, leaf))
        for (int i = 0; i < leaf->triangle_count; i++)
            links[leaf_triangle_index(leaf, i)] =
                (BvhLink)(((const char *)leaf - bvh->block) / LINK_UNIT);
    mesh->leaf_of_triangle = links;
    return STATUS_OK;
}

Status thud_mesh_triangle(const Shape *shape, uint32_t triangle, Vec3 corners[3],
                          uint32_t indices[3]) {
    Mesh *mesh = mesh_of(shape);
    thud_spin_lock(&mesh->lock);
    Status status = mesh->leaf_of_triangle ? STATUS_OK : index_triangles(mesh);
    thud_spin_unlock(&mesh->lock);
    TRY(status);
    const BvhLeaf *leaf = bvh_at(&mesh->bvh, mesh->leaf_of_triangle[triangle]);
    int i = leaf_find_triangle(leaf, triangle);
    for (int corner = 0; corner < 3; corner++) {
        corners[corner] = mesh_leaf_vertex(mesh, leaf, leaf_corner(leaf, i, corner));
        indices[corner] = leaf_vertex_index(leaf, leaf_corner(leaf, i, corner));
    }
    return STATUS_OK;
}

void thud_mesh_export(const Shape *shape, Vec3 *vertices, uint32_t *indices) {
    const Mesh *mesh = mesh_of(shape);
    const Bvh *bvh = &mesh->bvh;
    const BvhLeaf *leaf = bvh_next_leaf(bvh, NULL);
    for (uint32_t i = 0; leaf && vertices && i < mesh->vertex_count; i++)
        vertices[i] = mesh_leaf_vertex(mesh, leaf, 0);
    for (; leaf; leaf = bvh_next_leaf(bvh, leaf)) {
        for (int i = 0; vertices && i < leaf->vertex_count; i++)
            vertices[leaf_vertex_index(leaf, i)] = mesh_leaf_vertex(mesh, leaf, i);
        for (int i = 0; indices && i < leaf->triangle_count; i++)
            for (int corner = 0; corner < 3; corner++)
                indices[(size_t)leaf_triangle_index(leaf, i) * 3 + (size_t)corner] =
                    leaf_vertex_index(leaf, leaf_corner(leaf, i, corner));
    }
}

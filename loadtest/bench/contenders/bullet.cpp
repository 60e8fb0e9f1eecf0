// Bullet's character controller, set up to do the same job as ours and no more: boxes against one
// quantised triangle tree, with no pairs between characters and no dynamics world around them.
#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>

#include <deque>
#include <vector>

#include "loadtest/bench/contenders/contender.h"
#include "verify/crowd/crowd.h"

namespace {

// At their defaults, of 4 and 20 cm, these let a box sink well into the level.
constexpr btScalar allowed_ccd_penetration = 0.0001F;
constexpr btScalar max_penetration_depth = 0.01F;

// A quantised tree has 21 bits for the index of a triangle, so a larger level needs several parts.
constexpr size_t max_part_triangles = size_t{1} << (31 - MAX_NUM_PARTS_IN_BITS);

constexpr double tick_seconds = 1.0 / SB_CROWD_TICKS_PER_SECOND;

btVector3 to_bullet(sb_vec3 v) {
    return {btScalar(v.x), btScalar(v.y), btScalar(v.z)};
}

// A level as Bullet reads it. The tree refers to these arrays, and does not copy them.
struct Triangles : btTriangleIndexVertexArray {
    std::vector<float> coordinates;
    std::vector<uint32_t> indices;

    explicit Triangles(const sb_mesh &mesh)
        : indices(mesh.indices, mesh.indices + 3 * mesh.triangle_count) {
        coordinates.reserve(3 * mesh.vertex_count);
        for (const sb_vec3 *v = mesh.vertices; v < mesh.vertices + mesh.vertex_count; v++) {
            coordinates.insert(coordinates.end(), {float(v->x), float(v->y), float(v->z)});
        }
        for (size_t first = 0; first < mesh.triangle_count; first += max_part_triangles) {
            add_part(first, btMin(max_part_triangles, mesh.triangle_count - first));
        }
    }

    void add_part(size_t first, size_t count) {
        btIndexedMesh part;
        part.m_numTriangles = int(count);
        part.m_triangleIndexBase = reinterpret_cast<unsigned char *>(&indices[3 * first]);
        part.m_triangleIndexStride = 3 * sizeof(uint32_t);
        part.m_numVertices = int(coordinates.size() / 3);
        part.m_vertexBase = reinterpret_cast<unsigned char *>(coordinates.data());
        part.m_vertexStride = 3 * sizeof(float);
        part.m_vertexType = PHY_FLOAT;
        addIndexedMesh(part);
    }
};

struct Controller : btKinematicCharacterController {
    Controller(btPairCachingGhostObject *ghost, btConvexShape *box, const sb_move &move)
        : btKinematicCharacterController(ghost, box, btScalar(move.step_height), {0, 1, 0}) {
        setGravity(to_bullet({0, -SB_CROWD_GRAVITY, 0}));
        setMaxSlope(btRadians(btScalar(move.max_slope)));
        setMaxPenetrationDepth(max_penetration_depth);
        setFallSpeed(BT_LARGE_FLOAT);
        setJumpSpeed(BT_LARGE_FLOAT);
        m_jumpAxis = m_up; // It starts as Z, whichever way is up.
    }

    // Bullet adds a tick of gravity itself, so it is given the speed from before that.
    void aim(const sb_move &move) {
        warp(to_bullet(move.position));
        setWalkDirection(to_bullet({move.delta.x, 0, move.delta.z}));
        m_verticalVelocity =
            btScalar(move.delta.y / tick_seconds + SB_CROWD_GRAVITY * tick_seconds);
    }
};

struct Character {
    btBoxShape box;
    btPairCachingGhostObject ghost;
    Controller controller;

    explicit Character(const sb_move &move)
        : box(to_bullet(move.half_extents)), controller(&ghost, &box, move) {
        ghost.setCollisionShape(&box);
        ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
        controller.aim(move); // This also undoes the turn that setting the up axis gives the box.
    }
};

// The world comes last, since its destructor still uses all the rest.
struct Mover {
    Triangles triangles;
    btBvhTriangleMeshShape shape{&triangles, true};
    size_t tree_bytes = shape.getOptimizedBvh()->calculateSerializeBufferSize();
    btCollisionObject level;
    std::deque<Character> characters;
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btGhostPairCallback ghost_pairs;
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};

    explicit Mover(const sb_mesh &mesh) : triangles(mesh) {
        broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs);
        world.getDispatchInfo().m_allowedCcdPenetration = allowed_ccd_penetration;
        level.setCollisionShape(&shape);
        world.addCollisionObject(&level, btBroadphaseProxy::StaticFilter,
                                 btBroadphaseProxy::CharacterFilter);
    }
};

void destroy(void *mover) {
    delete static_cast<Mover *>(mover);
}

size_t memory_bytes(const Mover &bullet) {
    return bullet.tree_bytes + bullet.triangles.coordinates.size() * sizeof(float) +
           bullet.triangles.indices.size() * sizeof(uint32_t);
}

void add_character(void *mover, const sb_move *move) {
    Mover &bullet = *static_cast<Mover *>(mover);
    bullet.characters.emplace_back(*move);
    Character &character = bullet.characters.back();
    // A character's one pair, with the level, is made now, even if it starts above the level's
    // bounds. Searching on every move would charge Bullet for looking at the other characters.
    bullet.broadphase.m_deferedcollide = true;
    bullet.world.addCollisionObject(&character.ghost, btBroadphaseProxy::CharacterFilter,
                                    btBroadphaseProxy::StaticFilter);
    bullet.broadphase.getOverlappingPairCache()->addOverlappingPair(
        bullet.level.getBroadphaseHandle(), character.ghost.getBroadphaseHandle());
}

void move(void *mover, size_t first, const sb_move *moves, size_t count, sb_move_result *results) {
    Mover &bullet = *static_cast<Mover *>(mover);
    for (size_t i = 0; i < count; i++) {
        Character &character = bullet.characters[first + i];
        character.controller.aim(moves[i]);
        character.controller.updateAction(&bullet.world, btScalar(tick_seconds));
        const btVector3 &end = character.ghost.getWorldTransform().getOrigin();
        results[i].position = {end.x(), end.y(), end.z()};
        results[i].flags = character.controller.onGround() ? SB_GROUNDED : 0;
    }
}

} // namespace

sb_contender sb_bullet_contender(const sb_mesh *mesh) try {
    Mover *mover = new Mover(*mesh);
    return {mover, move, destroy, add_character, nullptr, memory_bytes(*mover)};
} catch (const std::bad_alloc &) {
    sb_exit_with_error("out of memory for Bullet");
}

#version 450
#extension GL_EXT_control_flow_attributes : require
// Linear blend skinning with one morph target. The position is invariant, so that a depth
// pre-pass gets the same bits, and the specialization constant must survive optimization.

const int JOINTS_PER_VERTEX = 4;
layout(constant_id = 0) const bool HAS_MORPH_TARGET = false;

layout(set = 0, binding = 0) uniform Camera {
    mat4 viewProjection;
} camera;

layout(set = 2, binding = 0) readonly buffer Skeleton {
    mat4 jointToWorld[];
} skeleton;

layout(push_constant) uniform Draw {
    uint firstJoint;
    float morphWeight;
} draw;

layout(location = 0) in vec3 restPosition;
layout(location = 1) in vec3 restNormal;
layout(location = 2) in vec4 restTangent;
layout(location = 3) in vec2 restUv;
layout(location = 4) in uint packedJoints;
layout(location = 5) in vec4 jointWeights;
layout(location = 6) in vec3 morphOffset;

layout(location = 0) out vec3 worldPosition;
layout(location = 1) out vec3 worldNormal;
layout(location = 2) out vec4 worldTangent;
layout(location = 3) out vec2 uv;

invariant gl_Position;

uint jointIndex(int slot) {
    return draw.firstJoint + ((packedJoints >> (8 * slot)) & 0xFFu);
}

mat4 blendJoints() {
    mat4 blended = mat4(0.0);
    [[unroll]] for (int slot = 0; slot < JOINTS_PER_VERTEX; slot++)
        blended += skeleton.jointToWorld[jointIndex(slot)] * jointWeights[slot];
    return blended;
}

// Joints scale uniformly, so directions need no inverse transpose.
vec3 transformDirection(mat4 transform, vec3 direction) {
    return normalize(mat3(transform) * direction);
}

void main() {
    vec3 position = restPosition;
    if (HAS_MORPH_TARGET)
        position += morphOffset * draw.morphWeight;

    mat4 skin = blendJoints();
    vec4 skinned = skin * vec4(position, 1.0);
    worldPosition = skinned.xyz;
    worldNormal = transformDirection(skin, restNormal);
    worldTangent = vec4(transformDirection(skin, restTangent.xyz), restTangent.w);
    uv = restUv;
    gl_Position = camera.viewProjection * vec4(skinned.xyz, 1.0);
}

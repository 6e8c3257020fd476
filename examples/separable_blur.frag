#version 450
#extension GL_EXT_control_flow_attributes : require
// One direction of a Gaussian blur. Once the loops are unrolled, every weight is a constant.

const int RADIUS = 6;
const float SIGMA = 2.5;

layout(set = 0, binding = 0) uniform sampler2D image;

layout(push_constant) uniform Pass {
    vec2 direction; // (1, 0) or (0, 1)
} pass;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 outColor;

float gaussian(int offset) {
    float deviations = float(offset) / SIGMA;
    return exp(-0.5 * deviations * deviations);
}

vec4 tap(int offset) {
    vec2 texelStep = pass.direction / vec2(textureSize(image, 0));
    return textureLod(image, uv + texelStep * float(offset), 0.0);
}

void main() {
    float weights[RADIUS + 1];
    float totalWeight = 0.0;
    [[unroll]] for (int i = 0; i <= RADIUS; i++) {
        weights[i] = gaussian(i);
        totalWeight += i == 0 ? weights[i] : 2.0 * weights[i];
    }

    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = -RADIUS; i <= RADIUS; i++)
        sum += tap(i) * weights[abs(i)];
    outColor = sum / totalWeight;
}

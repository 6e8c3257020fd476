#version 450
// Maps an HDR frame to sRGB. Its helpers return early, from branches, a switch and a loop, and
// a feature that is switched off leaves dead code.

const uint CURVE_REINHARD = 1;
const uint CURVE_EXPONENTIAL = 2;
const uint CURVE_CUSTOM = 3;
const int CURVE_POINTS = 8;
const bool SHOW_CLIPPING = false;

layout(set = 0, binding = 0) uniform sampler2D frame;
layout(set = 0, binding = 1) uniform Grading {
    float exposureStops;
    float whitePoint;
    float saturation;
    uint curve;
    vec2 curvePoints[CURVE_POINTS]; // (input, output), by strictly rising input above 0
} grading;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 outColor;

float luminanceOf(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

float customCurve(float luminance) {
    vec2 previous = vec2(0.0);
    for (int i = 0; i < CURVE_POINTS; i++) {
        vec2 point = grading.curvePoints[i];
        if (luminance < point.x)
            return mix(previous.y, point.y, (luminance - previous.x) / (point.x - previous.x));
        previous = point;
    }
    return previous.y;
}

float compress(float luminance) {
    switch (grading.curve) {
    case CURVE_REINHARD:
        return luminance * (1.0 + luminance / pow(grading.whitePoint, 2.0)) / (1.0 + luminance);
    case CURVE_EXPONENTIAL:
        return 1.0 - exp(-luminance);
    case CURVE_CUSTOM:
        return customCurve(luminance);
    }
    return luminance;
}

vec3 toneMap(vec3 color) {
    float luminance = luminanceOf(color);
    if (luminance < 1e-6)
        return vec3(0.0);
    vec3 graded = mix(vec3(luminance), color, grading.saturation);
    graded *= compress(luminance) / luminance;
    if (SHOW_CLIPPING && any(greaterThan(graded, vec3(1.0))))
        return vec3(1.0, 0.0, 1.0);
    return clamp(graded, 0.0, 1.0);
}

float encodeSrgb(float linear) {
    if (linear <= 0.0031308)
        return 12.92 * linear;
    return 1.055 * pow(linear, 1.0 / 2.4) - 0.055;
}

// Noise of one 8-bit step hides banding in gradients.
float dither(uvec2 pixel) {
    uint hash = (pixel.x + (pixel.y << 16)) * 0x9E3779B1u;
    hash = (hash ^ (hash >> 15)) * 0x9E3779B1u;
    return (float(hash >> 24) / 256.0 - 0.5) / 255.0;
}

void main() {
    vec3 color = toneMap(texture(frame, uv).rgb * exp2(grading.exposureStops));
    vec3 encoded = vec3(encodeSrgb(color.r), encodeSrgb(color.g), encodeSrgb(color.b));
    outColor = vec4(encoded + dither(uvec2(gl_FragCoord.xy)), 1.0);
}

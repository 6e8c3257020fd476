#version 450
// Metallic-roughness lighting from point lights. Its small helpers and by-value structs
// exercise inlining and the splitting of aggregates.

const float PI = 3.14159265;
const int MAX_LIGHTS = 16;
const vec3 DIELECTRIC_REFLECTANCE = vec3(0.04);

struct Light {
    vec3 position;
    float range;
    vec3 color;
    float intensity;
};

struct Surface {
    vec3 position;
    vec3 normal;
    vec3 diffuseColor;
    vec3 reflectance;
    float roughness;
};

layout(set = 0, binding = 0) uniform Scene {
    vec3 cameraPosition;
    int lightCount;
    vec3 ambientColor;
    Light lights[MAX_LIGHTS];
} scene;

layout(set = 1, binding = 0) uniform sampler2D baseColorMap;
layout(set = 1, binding = 1) uniform sampler2D normalMap;
layout(set = 1, binding = 2) uniform sampler2D occlusionRoughnessMetalMap;

layout(push_constant) uniform Material {
    vec4 tint;
    float alphaCutoff;
} material;

layout(location = 0) in vec3 worldPosition;
layout(location = 1) in vec3 worldNormal;
layout(location = 2) in vec4 worldTangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 outColor;

float square(float x) {
    return x * x;
}

float clampedDot(vec3 a, vec3 b) {
    return clamp(dot(a, b), 0.0, 1.0);
}

vec3 mappedNormal() {
    vec3 normal = normalize(worldNormal);
    vec3 tangent = normalize(worldTangent.xyz - normal * dot(normal, worldTangent.xyz));
    vec3 bitangent = cross(normal, tangent) * worldTangent.w;
    vec3 bump = texture(normalMap, uv).xyz * 2.0 - 1.0;
    return normalize(mat3(tangent, bitangent, normal) * bump);
}

float ggxDistribution(float cosHalf, float alpha) {
    return square(alpha) / (PI * square(square(cosHalf) * (square(alpha) - 1.0) + 1.0));
}

float smithVisibility(float cosView, float cosLight, float alpha) {
    float viewTerm = cosLight * mix(cosView, 1.0, alpha);
    float lightTerm = cosView * mix(cosLight, 1.0, alpha);
    return 0.5 / max(viewTerm + lightTerm, 1e-5);
}

vec3 schlickFresnel(vec3 reflectance, float cosAngle) {
    return reflectance + (1.0 - reflectance) * pow(1.0 - cosAngle, 5.0);
}

// Inverse square, windowed so that it reaches zero at the light's range.
float falloff(Light light, float distanceSquared) {
    float window = max(1.0 - square(distanceSquared / square(light.range)), 0.0);
    return square(window) / max(distanceSquared, 1e-4);
}

vec3 shade(Surface surface, Light light, vec3 toCamera) {
    vec3 offset = light.position - surface.position;
    vec3 toLight = normalize(offset);
    float cosLight = dot(surface.normal, toLight);
    if (cosLight <= 0.0)
        return vec3(0.0);

    vec3 halfway = normalize(toLight + toCamera);
    float alpha = square(surface.roughness);
    vec3 fresnel = schlickFresnel(surface.reflectance, clampedDot(halfway, toCamera));
    vec3 specular = fresnel * ggxDistribution(clampedDot(surface.normal, halfway), alpha)
                  * smithVisibility(clampedDot(surface.normal, toCamera), cosLight, alpha);
    vec3 diffuse = (1.0 - fresnel) * surface.diffuseColor / PI;
    vec3 radiance = light.color * light.intensity * falloff(light, dot(offset, offset));
    return (diffuse + specular) * radiance * cosLight;
}

void main() {
    vec4 baseColor = texture(baseColorMap, uv) * material.tint;
    vec3 properties = texture(occlusionRoughnessMetalMap, uv).rgb;

    Surface surface;
    surface.position = worldPosition;
    surface.normal = mappedNormal();
    surface.diffuseColor = baseColor.rgb * (1.0 - properties.b);
    surface.reflectance = mix(DIELECTRIC_REFLECTANCE, baseColor.rgb, properties.b);
    surface.roughness = max(properties.g, 0.05);

    // After all sampling, which needs the neighbouring fragments for its derivatives.
    if (baseColor.a < material.alphaCutoff)
        discard;

    vec3 toCamera = normalize(scene.cameraPosition - worldPosition);
    vec3 color = scene.ambientColor * surface.diffuseColor * properties.r;
    for (int i = 0; i < min(scene.lightCount, MAX_LIGHTS); i++)
        color += shade(surface, scene.lights[i], toCamera);
    outColor = vec4(color, baseColor.a);
}

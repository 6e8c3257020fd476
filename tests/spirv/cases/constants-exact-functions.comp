// Constants fold through the GLSL.std.450 operations whose results are exact.
// env: vulkan1.1
// expect-absent: OpExtInst
// expect-output: 2.0 -2.0 -3.0 -2.0 0.5 2.5 -1.0 -2.5 4.0 1.0 1.0 0.5 3.0 -6.0 32.0 2.0 0.5
// expect-output: 5.0 5.0 1.0 1.0 -3.0 -3.0 -2.0 1.5 0.5 3.0 4.0
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { float a[]; };
layout(binding = 1) buffer Out { float o[]; };
void main() {
    float x = -2.5, four = 4;
    vec3 v = vec3(3, 4, 0), up = vec3(0, 1, 0);
    mat2 m = mat2(1, 2, 3, 4);
    int exponent;
    o[0] = roundEven(-x);
    o[1] = trunc(x);
    o[2] = floor(x);
    o[3] = ceil(x);
    o[4] = fract(x);
    o[5] = abs(x);
    o[6] = sign(x);
    o[7] = min(x, four);
    o[8] = max(x, four);
    o[9] = clamp(four, 0, 1);
    o[10] = step(x, four);
    o[11] = smoothstep(0, 8, four);
    o[12] = mix(2, 6, 1 / four);
    o[13] = fma(x, four, four);
    o[14] = ldexp(four, 3);
    o[15] = sqrt(four);
    o[16] = inversesqrt(four);
    o[17] = length(v);
    o[18] = distance(v, v + v);
    o[19] = normalize(up * four).y;
    o[20] = -refract(-up, up, 1).y;
    o[21] = -cross(v, up).z;
    o[22] = faceforward(v, up, up).x;
    o[23] = determinant(m);
    o[24] = inverse(m)[1][0];
    o[25] = frexp(four, exponent);
    o[26] = exponent;
    o[27] = -reflect(v, up).y;
}

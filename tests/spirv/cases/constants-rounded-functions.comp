// Constants fold through the transcendental operations, to the nearest float.
// env: vulkan1.1
// expect-absent: OpExtInst
// expect-output: 0.479425539 0.877582562 0.546302490 0.523598776 1.047197551 0.463647609
// expect-output: 0.521095305 1.127625965 0.462117157 0.481211825 0.962423650 0.549306144
// expect-output: 2.677945045 0.125 1.648721271 -0.693147181 1.414213562 -1.0
// expect-output: 0.008726646260 28.64788976
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { float a[]; };
layout(binding = 1) buffer Out { float o[]; };
void main() {
    float x = 0.5;
    o[0] = sin(x);
    o[1] = cos(x);
    o[2] = tan(x);
    o[3] = asin(x);
    o[4] = acos(x);
    o[5] = atan(x);
    o[6] = sinh(x);
    o[7] = cosh(x);
    o[8] = tanh(x);
    o[9] = asinh(x);
    o[10] = acosh(x + 1);
    o[11] = atanh(x);
    o[12] = atan(x, -1);
    o[13] = pow(x, 3);
    o[14] = exp(x);
    o[15] = log(x);
    o[16] = exp2(x);
    o[17] = log2(x);
    o[18] = radians(x);
    o[19] = degrees(x);
}

// With only the storage capabilities, narrow types get no constants, arithmetic or selects.
// env: vulkan1.2
// expect-count: OpFConvert 2
// CHECK-NOT: OpConstant %{{half|ushort|uchar}}
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(binding = 0) buffer Data { float16_t h, g; uint16_t s; uint8_t b; };
void main() {
    float one = 1;
    uint seven = 7;
    h = float16_t(one);
    g = float16_t(seven > 3 ? one + 1 : float(h));
    s = uint16_t(uint(b) + seven);
    b = uint8_t(seven);
}

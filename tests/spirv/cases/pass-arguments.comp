// Where calls stay, what is only read is passed by value, and what is unused is not passed. What
// the caller reads afterwards keeps its pointer.
// env: vulkan1.1
// flags: -fno-inline
// input: 3 4
// expect-output: 25
// CHECK: OpFunctionParameter %_ptr_Function_uint
// CHECK-NEXT: OpFunctionParameter %uint
// CHECK-NEXT: OpLabel
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void add_square(inout uint sum, uint x, uint unused) { sum += x * x; }
void main() {
    uint sum = 0;
    add_square(sum, a[0], a[2]);
    add_square(sum, a[1], a[3]);
    o[0] = sum;
}

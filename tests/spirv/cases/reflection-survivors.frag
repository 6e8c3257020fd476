// What survives keeps its names and decorations, and like structs stay distinct. An unused output
// stays, and an unused input and binding go.
// env: vulkan1.2
// CHECK: OpEntryPoint Fragment %main "main"
// CHECK: OpExecutionMode %main EarlyFragmentTests
// CHECK-DAG: OpMemberName %First 1 "spare"
// CHECK-DAG: OpMemberName %Second 0 "weight"
// CHECK-DAG: OpMemberDecorate %First 1 Offset 32
// CHECK-DAG: OpDecorate %first DescriptorSet 2
// CHECK-DAG: OpDecorate %first Binding 3
// CHECK-DAG: OpDecorate %shade NoPerspective
// CHECK-DAG: OpDecorate %shade Location 4
// CHECK-DAG: OpDecorate %unwritten Location 1
// CHECK: OpTypeVoid
// CHECK-NOT: %unread
#version 460
layout(early_fragment_tests) in;
layout(set = 2, binding = 3) uniform First { float scale; layout(offset = 32) float spare; } first;
layout(binding = 4) uniform Second { float weight; layout(offset = 32) float spare; } second;
layout(binding = 5) uniform sampler2D unread_image;
layout(location = 4) noperspective in float shade;
layout(location = 5) in float unread_input;
layout(location = 0) out float color;
layout(location = 1) out float unwritten;
void main() {
    vec4 unused = texture(unread_image, vec2(unread_input));
    color = first.scale * second.weight * shade;
}

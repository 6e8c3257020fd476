// Availability and visibility operands stay on their accesses.
// env: vulkan1.2
// CHECK-COUNT-2: OpLoad {{.*}} MakePointerVisible|NonPrivatePointer
// CHECK: OpStore {{.*}} MakePointerAvailable|NonPrivatePointer
#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) devicecoherent buffer Data { uint x, y; };
void main() { y = x - x; }

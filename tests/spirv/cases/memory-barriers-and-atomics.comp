// Barriers and atomics stay though unused, and a buffer is read again after each.
// env: vulkan1.1
// expect-count: OpControlBarrier 2
// expect-count: OpAtomicIAdd 1
// expect-count: OpLoad 3
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint sum = a[0];
    barrier();
    barrier();
    sum += a[0];
    atomicAdd(a[1], 0);
    o[0] = sum * a[0];
}

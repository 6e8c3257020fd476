// A loop that only waits for coherent memory to change orders what follows, so it stays.
// env: vulkan1.1
// expect-count: OpLoopMerge 1
#version 460
layout(binding = 0) coherent buffer Data { uint ready, given, taken; };
void main() {
    while (ready == 0) {}
    taken = given;
}

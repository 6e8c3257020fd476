// Volatile accesses stay, used or not. The plain member's unused load goes.
// env: vulkan1.1
// expect-count: OpLoad 3
// expect-count: OpStore 2
#version 460
layout(binding = 0) volatile buffer Device { uint port; };
layout(binding = 1) buffer Plain { uint word; };
void main() {
    uint unused = port + word;
    port = port;
    port = port;
}

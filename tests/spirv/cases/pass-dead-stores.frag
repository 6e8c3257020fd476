// An output's overwritten store goes. One that a load may see stays.
// env: vulkan1.1
// expect-count: OpStore 4
#version 460
layout(location = 0) flat in int which;
layout(location = 0) out float color;
layout(location = 1) out float pair[2];
void main() {
    color = 1;
    color = 2;
    pair[0] = 3;
    pair[1] = pair[which];
    pair[0] = 4;
}

// A function that kills is inlined in a loop's body, but not in its continue construct.
// env: vulkan1.1
// expect-count: OpFunctionCall 1
// expect-count: OpKill 2
#version 460
layout(location = 0) in float x;
layout(location = 0) out float color;
void check(float v) { if (v > x) discard; }
float next(float v) { check(v); return v + 1; }
void main() {
    for (float v = 0; v < 9; v = next(v)) check(v * v);
    color = x;
}

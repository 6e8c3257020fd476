// In 16 bits, two shifts by 8 give zero, but one by 16 is undefined.
// env: vulkan1.1
// expect-count: OpShiftRightLogical 1
// expect-undecorated: OpShiftRightLogical RelaxedPrecision
#version 460
layout(location = 0) flat in mediump uint given;
layout(location = 0) out mediump uint shifted;
void main() {
    shifted = (given >> 8) >> 8;
}

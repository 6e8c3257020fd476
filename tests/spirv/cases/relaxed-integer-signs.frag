// 40000 fits a mediump uint and not a mediump int, so a new relaxed value must not change its sign.
// env: vulkan1.1
// expect-count: OpPhi 1
// expect-undecorated: OpPhi RelaxedPrecision
// CHECK: OpCompositeExtract %uint
#version 460
layout(location = 0) flat in highp ivec2 given;
layout(location = 1) flat in mediump int small;
layout(location = 2) flat in mediump uint large;
layout(location = 0) out highp uint lane;
layout(location = 1) out highp int either;
void main() {
    mediump uvec2 pair = uvec2(given);
    lane = pair.x;
    if (given.y > 0) {
        either = small;
    } else {
        highp uint wide = large;
        either = int(wide);
    }
}

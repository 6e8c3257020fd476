// DebugPrintf is an effect: it keeps its branch, and is neither merged nor dropped.
// env: vulkan1.1
// expect-count: OpExtInst 2
// expect-count: OpSelectionMerge 1
// CHECK: OpString "%u"
#version 460
#extension GL_EXT_debug_printf : require
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint x = a[0];
    if (x > 1) {
        debugPrintfEXT("%u", x);
        debugPrintfEXT("%u", x);
    }
}

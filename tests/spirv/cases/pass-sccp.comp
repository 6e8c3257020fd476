// `same` is 2 on every trip, which only an optimistic analysis sees. `grows` is not constant.
// env: vulkan1.1
// input: 3
// expect-output: 2 16
// expect-count: OpPhi 2
#version 460
layout(local_size_x_id = 1000) in;
layout(binding = 0) buffer In { uint a[]; };
layout(binding = 1) buffer Out { uint o[]; };
void main() {
    uint same = 2, grows = 2;
    for (uint i = 0; i < a[0]; i++) {
        same = same * same - 2;
        grows *= 2;
    }
    o[0] = same;
    o[1] = grows;
}

// Others may write coherent and shared memory, so each load stays. The push constant is read once.
// env: vulkan1.1
// expect-count: OpLoad 5
// expect-count: OpStore 3
#version 460
layout(binding = 0) coherent buffer Data { uint flag; };
layout(push_constant) uniform Push { uint fixed_word; };
shared uint cell;
void main() {
    cell = 1;
    cell = (flag - flag) ^ fixed_word;
    flag = (cell - cell) + fixed_word;
}

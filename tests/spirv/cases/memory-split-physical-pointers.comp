#version 450
// An array of physical pointers is split off a struct, which had no need to say how they alias.
// env: vulkan1.2
// CHECK: OpDecorate %pair AliasedPointer
// CHECK: %pair = OpVariable %_ptr_Function__arr_
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Cell { uint word; };
layout(push_constant) uniform Cells { Cell left, right; uint side; };
struct Pair { Cell cells[2]; uint count; };

void main()
{
    Pair pair;
    pair.cells[0] = left;
    pair.cells[1] = right;
    pair.cells[side].word = 1;
}

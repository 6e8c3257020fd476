/* What people pass where a SPIR-V binary belongs. */
#include "targets/spirv/read/binary.h"

enum { MOST_EXAMINED = 8192 };

static const struct {
    const char *sign, *explanation;
} kinds[] = {
    {"OpMemoryModel", "this is SPIR-V assembly; assemble it first, as with spirv-as"},
    {"OpCapability", "this is SPIR-V assembly; assemble it first, as with spirv-as"},
    {"#version", "this is GLSL source; compile it first, as with glslangValidator -V or glslc"},
    {"SV_", "this is HLSL source; compile it first, as with dxc -spirv"},
    {"0x07230203", "these are its words as text; have the compiler write a binary"},
    {"\x03\x02\x23\x07", "something comes before the magic number, as if it was saved as text"},
};

const char *spv_explain_other_file(ph_bytes file)
{
    /* Without its zeros, UTF-16 is near enough to ASCII. */
    char text[MOST_EXAMINED + 1];
    size_t length = 0;
    for (size_t i = 0; i < file.size && i < MOST_EXAMINED; i++)
        if (((const char *)file.data)[i])
            text[length++] = ((const char *)file.data)[i];
    text[length] = '\0';

    for (size_t i = 0; i < PH_COUNT_OF(kinds); i++)
        if (strstr(text, kinds[i].sign))
            return kinds[i].explanation;
    return "it does not start with the magic number (source or assembly text must be compiled "
           "first)";
}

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
    {"0x03, 0x02, 0x23, 0x07", "these are its bytes as text; have the compiler write a binary"},
    {"git-lfs", "this is a Git LFS pointer; fetch the file with git lfs pull"},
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

/* Windows turns each LF of a file that was opened as text into CRLF. */
bool spv_seems_written_as_text(ph_bytes file)
{
    const char *bytes = file.data;
    if (file.size < 4 || memcmp(bytes, "\x03\x02\x23\x07", 4) != 0)
        return false;
    for (size_t i = 1; i < file.size; i++)
        if (bytes[i] == '\n' && bytes[i - 1] != '\r')
            return false;
    return memchr(bytes, '\n', file.size);
}

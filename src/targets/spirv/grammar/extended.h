/* The numbers that pinhole needs from extended instruction sets, and from enumerations that take
 * no operands. */
#ifndef PH_SPIRV_EXTENDED_H
#define PH_SPIRV_EXTENDED_H

enum { SPV_MAGIC = 0x07230203, SPV_HEADER_WORDS = 5, SPV_VERSION_1_4 = 0x10400 };

/* The largest bound that every consumer must accept. */
enum { SPV_USUAL_ID_LIMIT = 0x3fffff };

/* The words of OpExtInst. */
enum { SPV_EXT_SET = 3, SPV_EXT_NUMBER = 4, SPV_EXT_OPERANDS = 5 };

typedef enum {
    SPV_SET_UNFAMILIAR,
    SPV_SET_GLSL,
    SPV_SET_OPENCL,
    SPV_SET_AMD,
    SPV_SET_NON_SEMANTIC,
    SPV_SET_SHADER_DEBUG_INFO,
    SPV_SET_OPENCL_DEBUG_INFO,
} spv_set;

enum {
    SpvGlslModf = 35,
    SpvGlslFrexp = 51,
    SpvGlslInterpolateAtCentroid = 76,
    SpvGlslInterpolateAtOffset = 78,
    SpvGlslLast = 81,
};

/* The two sets of debug information agree on those below 100. */
enum {
    SpvDebugInfoNone = 0,
    SpvDebugGlobalVariable = 18,
    SpvDebugFunction = 20,
    SpvDebugScope = 23,
    SpvDebugNoScope = 24,
    SpvDebugInlinedAt = 25,
    SpvDebugDeclare = 28,
    SpvDebugValue = 29,
    SpvDebugFunctionDefinition = 101,
    SpvDebugLine = 103,
    SpvDebugNoLine = 104,
};

enum {
    SpvModelVertex = 0,
    SpvModelTessellationEvaluation = 2,
    SpvModelGeometry = 3,
    SpvModelFragment = 4,
};

enum { SpvSelectionFlatten = 1, SpvSelectionDontFlatten = 2, SpvFunctionDontInline = 2 };

enum {
    SpvFastMathNotNaN = 0x1,
    SpvFastMathNotInf = 0x2,
    SpvFastMathNSZ = 0x4,
    SpvFastMathAllowRecip = 0x8,
    SpvFastMathFast = 0x10,
    SpvFastMathAllowContract = 0x10000,
    SpvFastMathAllowReassoc = 0x20000,
    SpvFastMathAllowTransform = 0x40000,
};

#endif

"""Fragment shaders: the same statements as in compute shaders, among ones that look at the quad.

Derivatives and implicit levels of detail are defined only while all four pixels of a quad run
together. So a shader has two parts. In the first, those statements stand only in control flow
that depends on nothing but uniforms, and a pixel can leave only by `demote`, after which it keeps
helping. In the second, pixels also return and `discard`, and levels of detail are explicit."""

import random
from collections.abc import Callable, Collection
from dataclasses import replace

from .context import INPUT_WORDS, Variable
from .glsl_types import FLOAT, INT, UINT, Vector
from .shader import EXTENSIONS, ShaderWriter, generate_inputs
from .statements import Lines, Position, braced, digest_of

TARGET_SIDE = 4
PIXELS = TARGET_SIDE ** 2
FRAME_COUNT = 6
TEXTURE_SIDE = 8
TEXTURE_LEVELS = 4
UNIFORM_WORDS = PIXELS * INPUT_WORDS + 4
VEC2, VEC4 = Vector(FLOAT, 2), Vector(FLOAT, 4)
DERIVATIVES = ("dFdx", "dFdy", "fwidth", "dFdxFine", "dFdyFine", "dFdxCoarse", "dFdyCoarse")

# At the centre of a pixel, each of these is a small multiple of 1/4, as exact.py requires.
VERTEX_SHADER = f"""\
#version 450
layout(location = 0) out vec2 slope;
layout(location = 1) noperspective out vec4 shade;
layout(location = 2) flat out ivec2 tag;
void main() {{
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    vec2 pixel = corner * {TARGET_SIDE}.0;
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
    slope = vec2(pixel.x + 2.0 * pixel.y, 3.0 - pixel.x);
    shade = vec4(pixel.yx * 0.5, pixel.x - pixel.y, 7.0 - 4.0 * pixel.y);
    tag = ivec2(3, -7) + gl_VertexIndex;
}}
"""

PREAMBLE = f"""\
{EXTENSIONS}
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec2 slope;
layout(location = 1) noperspective in vec4 shade;
layout(location = 2) flat in ivec2 tag;
layout(location = 0) out uvec4 result;
layout(location = 1) out uvec4 summary;
layout(binding = 0) uniform In {{ uvec4 pixels[{PIXELS * INPUT_WORDS // 4}]; uvec4 settings; }};
layout(binding = 1) uniform sampler2D combined;
layout(binding = 2) uniform texture2D image0;
layout(binding = 3) uniform texture2D image1;
layout(binding = 4) uniform sampler sampler0;
layout(binding = 5) uniform sampler sampler1;
uint data[{INPUT_WORDS}];
uint digest = 1u;"""

# The type of a parameter that carries part of a texture, and the globals of that type.
HANDLES = {"sampler2D": ["combined"], "texture2D": ["image0", "image1"],
           "sampler": ["sampler0", "sampler1"]}


class FragmentWriter(ShaderWriter):
    preamble = PREAMBLE

    def __init__(self, seed: int, features: Collection[str]) -> None:
        super().__init__(seed, features)
        context = self.context
        context.scalars += [FLOAT] * 2
        context.has_atomics = False
        context.variables += [Variable("slope", VEC2, False), Variable("shade", VEC4, False),
                              Variable("tag", Vector(INT, 2), False)]
        self.handles = HANDLES
        self.quad_functions: list[tuple[str, list[str]]] = []  # With their kinds of handle.
        self.may_discard = False
        self.statements.extras += [(1.5, self.explicit_sample), (0.7, self.kill)]

    def texture(self) -> str:
        def handle(kind: str) -> str:
            return self.context.pick(self.handles[kind])

        if self.context.chance(0.35):
            return handle("sampler2D")
        return f"sampler2D({handle('texture2D')}, {handle('sampler')})"

    def varying(self, kind: Vector) -> str:
        """A float value that differs between the pixels of a quad."""
        source = self.context.pick(("shade", "gl_FragCoord.xyxy", "slope.xyyx"))
        lanes = source + self.expressions.swizzle(4, kind.lanes)
        if self.context.chance(0.25):
            return lanes
        return f"mod({self.expressions.value(kind, 1)} + {lanes}, 16.0)"

    def coordinates(self) -> str:
        """Never on the edge of a texel."""
        return f"{self.varying(VEC2)} * {self.context.pick((0.03125, 0.125))} + 0.00390625"

    def use(self, kind: Vector, value: str) -> Lines:
        """A value that only some pixels use tempts an optimizer to move it into their branch."""
        context = self.context
        if context.chance(0.6):
            return self.statements.declare(kind, value)
        variable = Variable(context.new_name("t"), kind)
        return [f"{kind} {variable.name} = {value};",
                f"if ({self.expressions.coin()}) digest = {digest_of(variable)};"]

    def use_texel(self, call: str) -> Lines:
        lanes = self.context.pick((1, 1, 2, 4))
        return self.use(Vector(FLOAT, lanes), call + self.expressions.swizzle(4, lanes))

    def explicit_sample(self, _: Position) -> Lines:
        context, texture = self.context, self.texture()
        level = context.pick((f"int({self.expressions.input_word()} & 3u)", "0", "1", "2"))
        form = context.weighted((4, "lod"), (1, "grad"), (1, "fetch"))
        if form == "fetch":
            place = f"({self.expressions.value(Vector(INT, 2), 0)} & 7) >> {level}"
            return self.use_texel(f"texelFetch({texture}, {place}, {level})")
        if form == "grad":
            step = f"vec2(float(1 << {level}) / {TEXTURE_SIDE}.0, 0.0)"
            return self.use_texel(f"textureGrad({texture}, {self.coordinates()}, {step}, vec2(0))")
        return self.use_texel(f"textureLod({texture}, {self.coordinates()}, float({level}))")

    def implicit_sample(self) -> Lines:
        name, rest = self.context.weighted(
            (4, ("texture", "")), (1, ("texture", ", 1.0")), (1, ("texture", ", -1.0")),
            (1, ("textureOffset", ", ivec2(1, -2)")))
        return self.use_texel(f"{name}({self.texture()}, {self.coordinates()}{rest})")

    def derivative(self) -> Lines:
        kind = Vector(FLOAT, self.context.pick((1, 1, 2, 3)))
        return self.use(kind, f"{self.context.pick(DERIVATIVES)}({self.varying(kind)})")

    def kill(self, _: Position) -> Lines:
        """Rare for each pixel, as one that goes shows nothing else."""
        context = self.context
        word = "discard" if self.may_discard and context.chance(0.75) else "demote"
        rare = f"({self.expressions.input_word()} & 7u) == {context.random.randrange(1, 8)}u"
        if context.chance(0.5):
            rare += f" && {self.expressions.condition()}"
        if context.chance(0.2):
            return braced(f"if ({rare})", [f"result.x = {self.expressions.word()};", f"{word};"])
        return [f"if ({rare}) {word};"]

    def uniform_word(self) -> str:
        return "settings" + self.expressions.swizzle(4, 1)

    def uniform_condition(self) -> str:
        return f"({self.uniform_word()} & {self.context.pick((1, 2, 4))}u) == 0u"

    def uniform_block(self, nesting: int) -> Lines:
        context = self.context
        with context.scope():
            outer = len(context.variables)
            lines = self.together(context.pick((1, 2, 2)), nesting)
            return lines + [f"digest = {digest_of(each)};" for each in context.variables[outer:]]

    def uniform_control(self, nesting: int) -> Lines:
        context = self.context
        if context.chance(0.5):
            lines = braced(f"if ({self.uniform_condition()})", self.uniform_block(nesting + 1))
            if context.chance(0.5):
                lines[-1:] = braced("} else", self.uniform_block(nesting + 1))
            return lines
        name = context.new_name("i")
        hint, trips = context.pick((("[[unroll]] ", "2u"), ("", f"{self.uniform_word()} % 3u")))
        with context.scope():
            context.variables.append(Variable(name, Vector(UINT), writable=False))
            body = self.uniform_block(nesting + 1)
        if context.chance(0.3):
            body.append(f"if ({self.uniform_condition()}) break;")
        return braced(f"{hint}for (uint {name} = 0u; {name} < {trips}; {name}++)", body)

    def quad_call(self) -> Lines:
        name, kinds = self.context.pick(self.quad_functions)
        arguments = [self.varying(VEC2), *(self.context.pick(self.handles[each]) for each in kinds)]
        self.context.budget -= 2
        return self.use(VEC2, f"{name}({', '.join(arguments)})")

    def together(self, count: int, nesting: int = 0) -> Lines:
        """Statements that all pixels of a quad start, and finish."""
        lines: Lines = []
        for _ in range(count):
            self.context.budget -= 1
            make: Callable[[], Lines] = self.context.weighted(
                (3, self.derivative), (3, self.implicit_sample),
                (3 * bool(self.quad_functions), self.quad_call),
                (2 * (nesting < 2 and self.context.budget > 0),
                 lambda: self.uniform_control(nesting)),
                (4, lambda: self.statements.sequence(Position(None, nesting), 1)))
            lines += make()
        return lines

    def quad_function(self) -> Lines:
        """Its pixels may part at the end: they meet again after the call."""
        context = self.context
        name, point = context.new_name("quad"), context.new_name("p")
        handles = {kind: [context.new_name("h")] for kind in HANDLES if context.chance(0.5)}
        self.handles = HANDLES | handles
        self.start_function(4)
        with context.scope():
            outer = len(context.variables)
            context.variables.append(Variable(point, VEC2))
            body = self.together(1)
            if context.chance(0.4):
                body.append(f"if ({self.uniform_condition()}) return {point}.yx;")
            body += self.together(1)
            if context.chance(0.4):
                body.append(f"if ({self.expressions.coin()}) return {point};")
            body += [f"digest = {digest_of(each)};" for each in context.variables[outer:]]
            body.append(f"return {self.expressions.value(VEC2, 1)};")
        self.handles = HANDLES
        self.quad_functions.append((name, list(handles)))
        signature = "".join(f", {kind} {names[0]}" for kind, names in handles.items())
        return braced(f"vec2 {name}(vec2 {point}{signature})", context.prologue + body)

    def functions(self, size: int) -> Lines:
        context = self.context
        lines = super().functions(size // 2)
        for _ in range(context.pick((0, 1, 1, 2))):
            lines += self.quad_function()
        self.may_discard = True
        for _ in range(context.pick((0, 1, 1))):
            lines += self.function(context.random.randint(1, 3), self.kill)
            context.functions[-1] = replace(context.functions[-1], discards=True)
        self.may_discard = False
        return lines

    def result_word(self, at: int) -> str:
        return f"summary[{at}]"

    def main_opening(self) -> Lines:
        first = f"(int(gl_FragCoord.y) * {TARGET_SIDE} + int(gl_FragCoord.x)) * {INPUT_WORDS // 4}"
        return [f"int first = {first};",
                *(f"data[{at}] = pixels[first + {at // 4}][{at % 4}];"
                  for at in range(INPUT_WORDS)),
                "result = uvec4(0u);", "summary = uvec4(1u, 2u, 3u, 4u);"]

    def main_statements(self, at: Position, size: int) -> Lines:
        context = self.context
        everything = context.functions
        context.functions = [each for each in everything if not each.discards]
        context.budget = size // 2
        lines: Lines = []
        while context.budget > 0:
            lines += self.together(1)
        # At least one, after whatever has made pixels part or demoted them.
        lines += self.quad_call() if self.quad_functions else context.pick(
            (self.derivative, self.implicit_sample))()
        context.functions = everything
        context.budget = size // 2
        self.may_discard = True
        for function in everything:
            if function.discards and (call := self.expressions.call(function)):
                lines.append(f"if ({self.expressions.coin()}) {call};")
        return lines + self.statements.sequence(at, size)


def generate_frames(seed: int) -> list[list[int]]:
    """The uniform block of each frame: an input for every pixel, then the settings."""
    inputs = generate_inputs(seed, FRAME_COUNT * PIXELS)
    rng = random.Random(f"frames {seed}")
    return [[*(word for pixel in inputs[at:at + PIXELS] for word in pixel),
             *(rng.getrandbits(8) for _ in range(4))] for at in range(0, len(inputs), PIXELS)]


def generate_texels(binding: int) -> list[float]:
    """The four channels of each texel, level by level. No level resembles another."""
    rng = random.Random(f"texels {binding}")
    count = sum((TEXTURE_SIDE >> level) ** 2 for level in range(TEXTURE_LEVELS))
    return [rng.randint(-128, 128) / 4 for _ in range(4 * count)]

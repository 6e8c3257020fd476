"""A seeded generator of GLSL compute shaders whose results are fully defined."""

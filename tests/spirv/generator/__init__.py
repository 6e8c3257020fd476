"""A seeded generator of GLSL compute and fragment shaders whose results are fully defined."""

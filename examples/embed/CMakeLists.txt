# A project that uses an installed pinhole: its library, and its step that optimizes shaders.
cmake_minimum_required(VERSION 3.25)
project(embed LANGUAGES C)

find_package(pinhole REQUIRED)

add_executable(optimize optimize.c)
target_link_libraries(optimize PRIVATE pinhole::pinhole)

pinhole_optimize_shaders(shaders SOURCES ../skinning.vert ../tone_mapping.frag
                         OPTIONS @shaders.flags)

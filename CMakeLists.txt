cmake_minimum_required(VERSION 3.25)
project(pinhole VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Peephole and folding optimizer with proven rules")

set(PINHOLE_FAMILIES spirv stack teal riscv p4)
set(PINHOLE_TARGETS ${PINHOLE_FAMILIES} CACHE STRING "The families of targets to build in")
set(PINHOLE_ADDED_TARGETS "" CACHE STRING "Folders with targets of your own; see docs/new-target.md")
option(PINHOLE_PROGRAMS "Build the programs, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(PINHOLE_TESTS "Build the tests, and a checked pinhole for them" OFF)
option(PINHOLE_FUZZ "Build the fuzzers with libFuzzer; needs clang and PINHOLE_TESTS" OFF)
option(PINHOLE_WERROR "Treat warnings as errors" OFF)
option(PINHOLE_STATIC "Link the programs statically, which halves the time to start" ON)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The programs and both kinds of library are linked from the same objects.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
# Whatever a parent project or a packager asks for: files reuse the names of static functions, and
# the static libraries are sealed as machine code.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_compile_options(-fno-lto)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
                    -Wmissing-prototypes -Wformat=2 -Wvla -Wundef)
if(PINHOLE_WERROR)
    add_compile_options(-Werror)
endif()
# Folded constants must not depend on whether the host fuses a multiplication with an addition, nor
# on a parent project's -ffast-math.
add_compile_options(-ffp-contract=off -fno-fast-math)
add_compile_definitions(_XOPEN_SOURCE=700 PINHOLE_VERSION="${PROJECT_VERSION}")
include_directories(src)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/SealedArchive.cmake)
include(cmake/package/PinholeShaders.cmake)
add_subdirectory(src)

if(PROJECT_IS_TOP_LEVEL)
    include(cmake/Install.cmake)
endif()
if(PINHOLE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(fuzz)
endif()

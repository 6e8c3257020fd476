# pinhole_optimize_shaders(TARGET SOURCES file... [OPTIONS flag...] [GLSL_OPTIONS flag...]
#                          [OUTPUT_DIRECTORY folder] [OUTPUTS variable])
#
# Adds TARGET to the default build. It optimizes each source into the folder, which by default is
# TARGET in the current binary folder. NAME.spv keeps its name. Any other source is GLSL, which
# glslangValidator first compiles with GLSL_OPTIONS (by default -V), and becomes NAME.EXTENSION.spv.
# Relative paths start from the current source folder, those of @FILE, --rules and -I too; but those
# inside an option file start from the binary folder. A shader is made again when anything that was
# read for it changes.

cmake_policy(VERSION 3.25)

function(_pinhole_compile_glsl source module)
    find_program(PINHOLE_GLSLANG NAMES glslangValidator glslang REQUIRED)
    add_custom_command(
        OUTPUT "${module}"
        COMMAND "${PINHOLE_GLSLANG}" --quiet ${ARGN} "${source}" -o "${module}"
                --depfile "${module}.d"
        DEPENDS "${source}"
        DEPFILE "${module}.d"
        COMMENT "Compiling ${source}"
        VERBATIM)
endfunction()

# Paths in a depfile are taken from the binary folder, so those that are read must be absolute.
function(_pinhole_anchor_paths result)
    set(anchored "")
    set(previous "")
    foreach(option IN LISTS ARGN)
        set(prefix "")
        set(path "")
        if(previous STREQUAL "--rules")
            set(path "${option}")
        elseif(option MATCHES "^(@|--rules=|-I)(.+)$")
            set(prefix "${CMAKE_MATCH_1}")
            set(path "${CMAKE_MATCH_2}")
        endif()
        set(previous "${option}")
        if(NOT path STREQUAL "")
            cmake_path(ABSOLUTE_PATH path NORMALIZE)
            set(option "${prefix}${path}")
        endif()
        list(APPEND anchored "${option}")
    endforeach()
    set(${result} "${anchored}" PARENT_SCOPE)
endfunction()

function(pinhole_optimize_shaders target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "OUTPUT_DIRECTORY;OUTPUTS"
                          "SOURCES;OPTIONS;GLSL_OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "usage: pinhole_optimize_shaders(TARGET SOURCES file... [OPTIONS ...])")
    endif()
    if(NOT TARGET pinhole::program)
        message(FATAL_ERROR "pinhole_optimize_shaders needs pinhole built with PINHOLE_PROGRAMS on")
    endif()
    if(NOT arg_OUTPUT_DIRECTORY)
        set(arg_OUTPUT_DIRECTORY "${target}")
    endif()
    if(NOT arg_GLSL_OPTIONS)
        set(arg_GLSL_OPTIONS -V)
    endif()
    cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    set(work "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.pinhole")
    file(MAKE_DIRECTORY "${work}")
    _pinhole_anchor_paths(options ${arg_OPTIONS})
    _pinhole_anchor_paths(glsl_options ${arg_GLSL_OPTIONS})

    set(outputs "")
    foreach(source IN LISTS arg_SOURCES)
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source FILENAME name)
        if(NOT name MATCHES "\\.[sS][pP][vV]$")
            string(APPEND name .spv)
            _pinhole_compile_glsl("${source}" "${work}/${name}" ${glsl_options})
            set(source "${work}/${name}")
        endif()
        set(output "${arg_OUTPUT_DIRECTORY}/${name}")
        if(output IN_LIST outputs)
            message(FATAL_ERROR "two sources of ${target} would both become ${output}")
        endif()
        list(APPEND outputs "${output}")
        add_custom_command(
            OUTPUT "${output}"
            COMMAND "${CMAKE_COMMAND}" -E make_directory "${arg_OUTPUT_DIRECTORY}"
            COMMAND pinhole::program opt ${options} "${source}" -o "${output}"
                    --depfile "${work}/${name}.opt.d"
            DEPENDS "${source}" pinhole::program
            DEPFILE "${work}/${name}.opt.d"
            COMMENT "Optimizing ${name}"
            VERBATIM)
    endforeach()
    add_custom_target(${target} ALL DEPENDS ${outputs})
    if(arg_OUTPUTS)
        set(${arg_OUTPUTS} "${outputs}" PARENT_SCOPE)
    endif()
endfunction()

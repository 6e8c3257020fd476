# What stands in for spirv-opt: a library with its C interface, and a program with its command line.

set(sources flags.c optimizer.c validator_options.c)
file(GLOB program_sources CONFIGURE_DEPENDS ../cli/spirv_opt/*.c)

add_library(pinhole_compat OBJECT ${sources})
target_include_directories(pinhole_compat PRIVATE "${PROJECT_SOURCE_DIR}/include")
pinhole_add_sealed_archive(pinhole-spv-optimizer pinhole_compat)
set_target_properties(pinhole-spv-optimizer PROPERTIES EXPORT_NAME spv-optimizer)
add_library(pinhole::spv-optimizer ALIAS pinhole-spv-optimizer)

function(add_spirv_opt name)
    add_executable(${name} ${program_sources})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

if(PINHOLE_PROGRAMS)
    add_spirv_opt(pinhole-spirv-opt pinhole_compat pinhole_core)
    target_link_options(pinhole-spirv-opt PRIVATE ${PINHOLE_STATIC_OPTION})
endif()
if(PINHOLE_TESTS)
    add_library(pinhole-spv-optimizer-checked STATIC ${sources})
    target_link_libraries(pinhole-spv-optimizer-checked PUBLIC pinhole_core_checked)
    add_spirv_opt(pinhole-spirv-opt-checked pinhole-spv-optimizer-checked)
endif()

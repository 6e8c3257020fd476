# What stands in for spirv-opt: a program with its command line, and a library with its C interface.

function(add_spirv_opt suffix core)
    add_library(pinhole-spv-optimizer${suffix} STATIC flags.c optimizer.c validator_options.c)
    target_include_directories(pinhole-spv-optimizer${suffix} PUBLIC "${PROJECT_SOURCE_DIR}/include")
    target_link_libraries(pinhole-spv-optimizer${suffix} PUBLIC ${core})

    add_executable(pinhole-spirv-opt${suffix} ${spirv_opt_sources})
    target_link_libraries(pinhole-spirv-opt${suffix} PRIVATE pinhole-spv-optimizer${suffix})
    set_target_properties(pinhole-spirv-opt${suffix} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endfunction()

add_spirv_opt("" pinhole_core)
target_link_options(pinhole-spirv-opt PRIVATE ${PINHOLE_STATIC_OPTION})
if(PINHOLE_TESTS)
    add_spirv_opt(-checked pinhole_core_checked)
endif()

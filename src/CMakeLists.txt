foreach(layer base ir prove passes targets driver cli)
    file(GLOB_RECURSE ${layer}_sources CONFIGURE_DEPENDS "${layer}/*.c")
endforeach()
set(spirv_opt_sources ${cli_sources})
list(FILTER spirv_opt_sources INCLUDE REGEX "/cli/spirv_opt/[^/]*$")
list(REMOVE_ITEM cli_sources ${spirv_opt_sources})

add_library(pinhole_base STATIC ${base_sources})
add_library(pinhole_ir STATIC ${ir_sources})
target_link_libraries(pinhole_ir PUBLIC pinhole_base ${PINHOLE_MATH_LIBRARIES})

add_subdirectory(rules)
set(upper_sources ${PINHOLE_RULES_SOURCES} ${prove_sources} ${passes_sources} ${targets_sources}
    ${driver_sources})

add_library(pinhole_core STATIC ${upper_sources})
add_dependencies(pinhole_core pinhole_rule_tables)
target_link_libraries(pinhole_core PUBLIC pinhole_ir)

find_package(Threads REQUIRED)
add_executable(pinhole ${cli_sources})
target_link_libraries(pinhole PRIVATE pinhole_core Threads::Threads ${PINHOLE_JSON_LIBRARIES})
target_link_options(pinhole PRIVATE ${PINHOLE_STATIC_OPTION})
set_target_properties(pinhole PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

if(PINHOLE_TESTS)
    # The same code with assertions, the sanitizers, and the IR verifier after every pass.
    set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
    add_library(pinhole_core_checked STATIC ${base_sources} ${ir_sources} ${upper_sources})
    add_dependencies(pinhole_core_checked pinhole_rule_tables)
    target_compile_definitions(pinhole_core_checked PUBLIC PH_CHECKED)
    target_compile_options(pinhole_core_checked PUBLIC -O1 -g -UNDEBUG ${sanitizers})
    target_link_options(pinhole_core_checked PUBLIC ${sanitizers})
    target_link_libraries(pinhole_core_checked PUBLIC ${PINHOLE_MATH_LIBRARIES})

    add_executable(pinhole-checked ${cli_sources})
    target_link_libraries(pinhole-checked
        PRIVATE pinhole_core_checked Threads::Threads ${PINHOLE_JSON_LIBRARIES})
    set_target_properties(pinhole-checked PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()

add_subdirectory(compat)

foreach(layer base ir prove passes driver library)
    file(GLOB_RECURSE ${layer}_sources CONFIGURE_DEPENDS "${layer}/*.c")
endforeach()
set_source_files_properties(targets/targets.c cli/commands.c cli/main.c PROPERTIES
    COMPILE_DEFINITIONS "${PINHOLE_TARGET_DEFINITIONS}")

add_library(pinhole_base STATIC ${base_sources})
add_library(pinhole_ir STATIC ${ir_sources})
target_link_libraries(pinhole_ir PUBLIC pinhole_base ${PINHOLE_LIBRARIES})

add_subdirectory(rules)
file(GLOB shared_target_sources CONFIGURE_DEPENDS targets/*.c)
set(upper_sources ${PINHOLE_RULES_SOURCES} ${prove_sources} ${passes_sources}
    ${shared_target_sources} ${PINHOLE_TARGET_SOURCES} ${driver_sources})
add_library(pinhole_core STATIC ${upper_sources})
add_dependencies(pinhole_core pinhole_rule_tables)
target_link_libraries(pinhole_core PUBLIC pinhole_ir)

if(PINHOLE_TESTS)
    # The same code with assertions, the sanitizers, and the IR verifier after every pass.
    set(PINHOLE_SANITIZERS address,undefined CACHE STRING "Those of the checked build")
    set(sanitizers -fsanitize=${PINHOLE_SANITIZERS} -fno-sanitize-recover=all)
    add_library(pinhole_core_checked STATIC
        ${base_sources} ${ir_sources} ${upper_sources} ${library_sources})
    add_dependencies(pinhole_core_checked pinhole_rule_tables)
    target_include_directories(pinhole_core_checked PUBLIC "${PROJECT_SOURCE_DIR}/include")
    target_compile_definitions(pinhole_core_checked PUBLIC PH_CHECKED)
    target_compile_options(pinhole_core_checked PUBLIC -O1 -g -UNDEBUG ${sanitizers})
    target_link_options(pinhole_core_checked PUBLIC ${sanitizers})
    target_link_libraries(pinhole_core_checked PUBLIC ${PINHOLE_LIBRARIES})
endif()

add_subdirectory(library)

if(PINHOLE_PROGRAMS)
    find_package(Threads REQUIRED)
    file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c cli/report/*.c)
    add_subdirectory(cli/report)
    function(pinhole_add_program name core)
        add_executable(${name} ${cli_sources} ${PINHOLE_COMMAND_SOURCES})
        target_link_libraries(${name} PRIVATE ${core} pinhole_report_page Threads::Threads)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    endfunction()

    pinhole_add_program(pinhole pinhole_core)
    target_link_options(pinhole PRIVATE ${PINHOLE_STATIC_OPTION})
    set_target_properties(pinhole PROPERTIES EXPORT_NAME program)
    add_executable(pinhole::program ALIAS pinhole)
    if(PINHOLE_TESTS)
        # The whole archive, so that two functions of one name are an error and not a choice.
        pinhole_add_program(pinhole-checked "$<LINK_LIBRARY:WHOLE_ARCHIVE,pinhole_core_checked>")
    endif()
endif()

if(spirv IN_LIST PINHOLE_TARGETS)
    add_subdirectory(compat)
endif()

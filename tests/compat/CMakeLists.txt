# pinhole in the place of spirv-opt. Each script explains itself under --help.

set(runner "")
if(TARGET spirv-run-compute)
    set(runner --runner $<TARGET_FILE:spirv-run-compute>)
endif()

function(add_test_for_each_file folder script program)
    file(GLOB sources CONFIGURE_DEPENDS "${folder}/*")
    foreach(source IN LISTS sources)
        cmake_path(GET source FILENAME name)
        add_harness_test(${folder}/${name} ${script} ${program} ${runner} "${source}")
    endforeach()
endfunction()

set(checked pinhole-spirv-opt-checked)
add_harness_test(command-line check_command_line.py ${checked}
                 --main-program $<TARGET_FILE:pinhole>)
add_harness_test(combinations check_combinations.py ${checked} "${PROJECT_SOURCE_DIR}/examples")
add_harness_test(specialization check_specialization.py ${checked} ${runner})
add_harness_test(damage check_damage.py ${checked})
add_test_for_each_file(illegal check_legalization.py ${checked})
add_test_for_each_file(cases ../spirv/check_case.py pinhole-checked)

function(add_client_test name)
    add_executable(test-${name} client.c)
    target_link_libraries(test-${name} PRIVATE pinhole-spv-optimizer-checked)
    add_test(NAME compat/${name} COMMAND test-${name})
    set_tests_properties(compat/${name} PROPERTIES LABELS compat)
endfunction()

add_client_test(client)

# SPIRV-Tools has had the optimizer in its C header since 2023.
find_program(SPIRV_OPT_PROGRAM spirv-opt)
cmake_path(GET SPIRV_OPT_PROGRAM PARENT_PATH tools_folder)
find_path(LIBSPIRV_INCLUDE_DIR spirv-tools/libspirv.h HINTS "${tools_folder}/../include")
set(declarations "")
if(LIBSPIRV_INCLUDE_DIR)
    file(STRINGS "${LIBSPIRV_INCLUDE_DIR}/spirv-tools/libspirv.h" declarations REGEX spvOptimizerRun)
endif()
if(declarations)
    add_client_test(relinked-client)
    target_compile_definitions(test-relinked-client PRIVATE USES_REAL_HEADER)
    target_include_directories(test-relinked-client SYSTEM PRIVATE "${LIBSPIRV_INCLUDE_DIR}")
else()
    add_test(NAME compat/relinked-client
             COMMAND "${CMAKE_COMMAND}" -E echo "skipped: no libspirv.h declares spvOptimizerRun")
    set_tests_properties(compat/relinked-client PROPERTIES
        SKIP_REGULAR_EXPRESSION "skipped:" LABELS compat)
endif()

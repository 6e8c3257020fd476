find_library(cmocka_LIBRARY cmocka REQUIRED)

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(PINHOLE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "The public test files")
cmake_path(ABSOLUTE_PATH PINHOLE_SHARED_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" NORMALIZE
           OUTPUT_VARIABLE shared)

# Runs a Python script, which finds the program in $PINHOLE and exits 77 if it was skipped.
# The name starts with its label, as in teal/corpus.
function(add_script_test name program script)
    add_test(NAME ${name}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    string(REGEX MATCH "^[^/]+" label ${name})
    set(environment "PINHOLE=$<TARGET_FILE:${program}>" "PINHOLE_SHARED_DIR=${shared}")
    set_tests_properties(${name} PROPERTIES
        SKIP_RETURN_CODE 77 LABELS ${label} ENVIRONMENT "${environment}")
endfunction()

# The same for a script of tests/spirv or tests/compat, which takes the program as an option.
function(add_harness_test name script program)
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME label)
    add_script_test(${label}/${name} ${program} ${script}
                    --pinhole $<TARGET_FILE:${program}> ${ARGN})
endfunction()

# One for each script that matches a pattern: test_files.py becomes LABEL/files.
function(add_script_tests label program)
    file(GLOB scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${ARGN})
    foreach(script IN LISTS scripts)
        string(REGEX REPLACE "^[a-z]+_(.+)\\.py$" "\\1" name ${script})
        add_script_test(${label}/${name} ${program} ${script})
    endforeach()
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(test-${name} "${source}")
    target_link_libraries(test-${name} PRIVATE pinhole_core_checked "${cmocka_LIBRARY}")
    add_test(NAME unit/${name} COMMAND test-${name})
endforeach()

add_subdirectory(cli)
add_subdirectory(report)
add_subdirectory(prove)
add_subdirectory(spirv)
add_subdirectory(riscv)
add_subdirectory(teal)
add_subdirectory(p4)
add_subdirectory(compat)
add_subdirectory(library)
add_subdirectory(package)
add_subdirectory(robustness)
add_subdirectory(stack)

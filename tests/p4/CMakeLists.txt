# P4-16. Each script exits 77 if it was skipped, and the check_ ones explain themselves under --help.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_p4_test name program script)
    add_test(NAME p4/${name}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(p4/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS p4 ENVIRONMENT
        "PINHOLE=$<TARGET_FILE:${program}>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endfunction()

file(GLOB scripts RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "^test_|\\.py$" "" name ${script})
    add_p4_test(${name} pinhole-checked ${script})
endforeach()

add_p4_test(expressions pinhole-checked check_expressions.py)
add_p4_test(statements pinhole-checked check_statements.py)
add_p4_test(samples pinhole check_samples.py)
add_p4_test(samples-checked pinhole-checked check_samples.py --every 12)
add_p4_test(p4c-forms pinhole check_p4c_forms.py)

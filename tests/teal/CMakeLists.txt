# TEAL. Scripts that need the public test files exit 77 without them.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_teal_test name program script)
    add_test(NAME teal/${name}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(teal/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS teal
                         ENVIRONMENT "PINHOLE=$<TARGET_FILE:${program}>")
endfunction()

foreach(name assembler compare evaluator opt optimizer slots)
    add_teal_test(${name} pinhole-checked test_${name}.py)
endforeach()

# The sweeps start thousands of processes, which is too slow with the sanitizers.
foreach(name arithmetic corpus generated planted tables vectors)
    add_teal_test(${name} pinhole check_${name}.py)
endforeach()
add_teal_test(cases pinhole-checked check_cases.py)
add_teal_test(generated-checked pinhole-checked check_generated.py --count=15 --seed=1000)

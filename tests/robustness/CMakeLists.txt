# What must hold for every target, when the files, the disk or the user are not as they should be.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

function(add_robustness_test name program)
    string(REPLACE "-" "_" script "test_${name}.py")
    add_test(NAME robustness/${name}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}")
    set_tests_properties(robustness/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "robustness;${ARGN}"
                         ENVIRONMENT "PINHOLE=$<TARGET_FILE:${program}>")
endfunction()

add_robustness_test(outputs pinhole native)
add_robustness_test(interrupts pinhole native)
add_robustness_test(limits pinhole native)
add_robustness_test(batches pinhole-checked)
add_robustness_test(saved-files pinhole-checked)
add_robustness_test(faults pinhole-checked)

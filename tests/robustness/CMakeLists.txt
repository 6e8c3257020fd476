# What must hold for every target, when the files, the disk or the user are not as they should be.

function(add_robustness_test name program)
    string(REPLACE "-" "_" script "test_${name}.py")
    add_script_test(robustness/${name} ${program} ${script})
    set_property(TEST robustness/${name} APPEND PROPERTY LABELS ${ARGN})
endfunction()

add_robustness_test(outputs pinhole native)
add_robustness_test(interrupts pinhole native)
add_robustness_test(limits pinhole native)
add_robustness_test(batches pinhole-checked)
add_robustness_test(saved-files pinhole-checked)
add_robustness_test(faults pinhole-checked)

# Tests that need the solvers. Each exits 77 if they are missing.

add_executable(test-prove_meanings meanings.c)
target_link_libraries(test-prove_meanings PRIVATE pinhole_core_checked "${cmocka_LIBRARY}")
add_test(NAME prove/meanings COMMAND test-prove_meanings)

add_executable(damage-rules damage_rules.c)
target_link_libraries(damage-rules PRIVATE pinhole_core)
set_target_properties(damage-rules PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

function(add_prove_test name script program)
    add_script_test(prove/${name} ${program} ${script} $<TARGET_FILE:${program}> ${ARGN})
endfunction()

set_tests_properties(prove/meanings PROPERTIES SKIP_RETURN_CODE 77 LABELS prove)
add_prove_test(command check_command.py pinhole-checked)
add_prove_test(windows check_windows.py pinhole-checked)
add_prove_test(built-in check_built_in.py pinhole)
add_prove_test(changed-rules check_built_in.py pinhole --sweep-changed)
add_prove_test(damage-sample check_damage.py damage-rules shifts composites windows)
set_tests_properties(prove/built-in PROPERTIES PROCESSORS 2)

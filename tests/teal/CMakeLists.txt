# TEAL. Scripts that need the public test files exit 77 without them.

foreach(name assembler compare evaluator opt optimizer slots)
    add_script_test(teal/${name} pinhole-checked test_${name}.py)
endforeach()

# The sweeps start thousands of processes, which is too slow with the sanitizers.
foreach(name arithmetic corpus generated planted tables vectors)
    add_script_test(teal/${name} pinhole check_${name}.py)
endforeach()
add_script_test(teal/cases pinhole-checked check_cases.py)
add_script_test(teal/generated-checked pinhole-checked check_generated.py --count=15 --seed=1000)

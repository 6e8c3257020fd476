# P4-16. Each script exits 77 if it was skipped, and the check_ ones explain themselves under --help.

add_script_tests(p4 pinhole-checked test_*.py)
add_script_test(p4/expressions pinhole-checked check_expressions.py)
add_script_test(p4/statements pinhole-checked check_statements.py)
add_script_test(p4/mutants pinhole-checked check_mutants.py)
add_script_test(p4/samples pinhole check_samples.py)
add_script_test(p4/samples-checked pinhole-checked check_samples.py --every 12)
add_script_test(p4/p4c-forms pinhole check_p4c_forms.py)

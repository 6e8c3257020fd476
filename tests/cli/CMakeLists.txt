# The command line, as a user meets it. Each script exits 77 if all of its tests were skipped.

add_script_tests(cli pinhole-checked test_*.py)

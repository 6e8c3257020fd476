# --report: the file that it writes, and the page in Chromium, which is skipped without one.

add_script_tests(report pinhole-checked test_*.py)

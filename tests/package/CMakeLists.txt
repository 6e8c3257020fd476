# pinhole as it is installed, and as others build it. These use the release build.

add_script_tests(package pinhole test_*.py)
set_property(DIRECTORY PROPERTY LABELS native)

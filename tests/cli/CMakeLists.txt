# The command line, as a user meets it. Each script exits 77 if all of its tests were skipped.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    string(REPLACE "test_" "cli/" name ${name})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B "${script}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS cli
                         ENVIRONMENT "PINHOLE=$<TARGET_FILE:pinhole-checked>")
endforeach()

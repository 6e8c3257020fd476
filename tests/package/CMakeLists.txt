# pinhole as it is installed, and as others build it. These use the release build.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    string(REPLACE "test_" "package/" name ${name})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B "${script}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS "package;native" ENVIRONMENT
        "PINHOLE=$<TARGET_FILE:pinhole>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
endforeach()

# RISC-V. Each script exits 77 if it lacks the cross compilers or qemu. Those named check_ take
# --count for a longer run.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

if(NOT DEFINED PINHOLE_SHARED_DIR)
    set(PINHOLE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared")
endif()
cmake_path(ABSOLUTE_PATH PINHOLE_SHARED_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" NORMALIZE
           OUTPUT_VARIABLE shared)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py check_*.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    string(REGEX REPLACE "^[a-z]+_" "riscv/" name ${name})
    add_test(NAME ${name} COMMAND Python3::Interpreter -B "${script}")
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS riscv
        ENVIRONMENT "PINHOLE=$<TARGET_FILE:pinhole-checked>;PINHOLE_SHARED_DIR=${shared}")
endforeach()

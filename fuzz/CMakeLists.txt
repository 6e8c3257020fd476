# With PINHOLE_FUZZ these are libFuzzer's programs. Without it they only replay files, as tests.

if(PINHOLE_FUZZ)
    if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
        message(FATAL_ERROR "PINHOLE_FUZZ needs clang: set CMAKE_C_COMPILER, or run scripts/fuzz")
    endif()
    target_compile_options(pinhole_core_checked PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(pinhole_core_checked PUBLIC -fsanitize=fuzzer-no-link)
endif()
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

add_library(fuzz_harness STATIC harness.c program.c)
target_link_libraries(fuzz_harness PUBLIC pinhole_core_checked)

function(add_fuzzer reader mutator)
    add_executable(fuzz-${reader} ${reader}.c ${ARGN})
    target_link_libraries(fuzz-${reader} PRIVATE fuzz_harness)
    if(PINHOLE_FUZZ)
        target_sources(fuzz-${reader} PRIVATE ${mutator})
        set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
        target_link_options(fuzz-${reader} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz-${reader} PRIVATE replay.c)
        add_test(NAME fuzz/${reader}
                 COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/seeds.py" ${reader}
                         --replay $<TARGET_FILE:fuzz-${reader}>)
        set_tests_properties(fuzz/${reader} PROPERTIES SKIP_RETURN_CODE 77 LABELS fuzz)
    endif()
endfunction()

add_fuzzer(spirv mutate_spirv.c)
add_fuzzer(whitespace mutate_stack.c stack.c)
add_fuzzer(eta mutate_stack.c stack.c)
add_fuzzer(teal mutate_text.c)
add_fuzzer(scenarios mutate_text.c
    ../src/cli/json.c ../src/cli/teal/read_scenario.c ../src/cli/teal/write_scenario.c)
add_fuzzer(riscv mutate_text.c)
add_fuzzer(p4 mutate_text.c)
target_compile_definitions(fuzz-p4 PRIVATE
    FUZZ_INCLUDES="${PROJECT_SOURCE_DIR}/tests/robustness/samples")
target_link_options(fuzz-p4 PRIVATE -Wl,--wrap=stat)
add_fuzzer(rules mutate_text.c)
# It builds instances of patterns as the unit tests do.
target_link_libraries(fuzz-rules PRIVATE "${cmocka_LIBRARY}")

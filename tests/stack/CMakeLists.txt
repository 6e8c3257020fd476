# Whitespace and ETA. Each script exits 77 if all of its tests were skipped.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

if(NOT DEFINED PINHOLE_SHARED_DIR)
    set(PINHOLE_SHARED_DIR "${PROJECT_SOURCE_DIR}/../shared")
endif()
cmake_path(ABSOLUTE_PATH PINHOLE_SHARED_DIR BASE_DIRECTORY "${PROJECT_SOURCE_DIR}" NORMALIZE
           OUTPUT_VARIABLE shared)

function(add_stack_test name program script)
    add_test(NAME stack/${name}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}" ${ARGN})
    set_tests_properties(stack/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS stack
        ENVIRONMENT "PINHOLE=$<TARGET_FILE:${program}>;PINHOLE_SHARED_DIR=${shared}")
endfunction()

add_stack_test(commands pinhole-checked test_commands.py)
add_stack_test(passes pinhole-checked test_passes.py)
add_stack_test(compile pinhole test_compile.py)
add_stack_test(corpus pinhole test_corpus.py)
add_stack_test(random pinhole test_random.py)
add_stack_test(random-checked pinhole-checked test_random.py -k any_choice)
add_stack_test(run pinhole-checked test_run.py)
add_stack_test(engine pinhole-checked test_engine.py)
add_subdirectory(engine)

add_test(NAME stack/loops
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_loops.py"
                 $<TARGET_FILE:pinhole-checked> --count 10)
add_test(NAME stack/loops-optimized
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_loops.py"
                 $<TARGET_FILE:pinhole> --first 10 --count 100)

add_executable(list-encodings list_encodings.c)
target_link_libraries(list-encodings PRIVATE pinhole_core)
add_test(NAME stack/encodings
         COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/check_encodings.py"
                 $<TARGET_FILE:list-encodings>)
set_tests_properties(stack/loops stack/loops-optimized stack/encodings
                     PROPERTIES SKIP_RETURN_CODE 77 LABELS "stack;native")

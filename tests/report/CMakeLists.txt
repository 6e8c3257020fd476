# --report: the file that it writes, and the page in Chromium, which is skipped without one.

find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

foreach(name file page)
    add_test(NAME report/${name}
             COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(report/${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS report
                         ENVIRONMENT "PINHOLE=$<TARGET_FILE:pinhole-checked>")
endforeach()

# libpinhole's interface. tests/package covers linking to it once it is installed.

find_package(Threads REQUIRED)
find_program(GLSLANG_PROGRAM glslangValidator REQUIRED)

add_custom_command(
    OUTPUT shader.spv
    COMMAND "${GLSLANG_PROGRAM}" --quiet -V "${CMAKE_CURRENT_SOURCE_DIR}/shader.comp" -o shader.spv
    DEPENDS shader.comp
    VERBATIM)
add_executable(test-library interface.c shader.spv)
target_link_libraries(test-library PRIVATE pinhole::static Threads::Threads "${cmocka_LIBRARY}")
target_link_options(test-library PRIVATE
    -fsanitize=${PINHOLE_SANITIZERS} LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/examples/*")
list(FILTER programs INCLUDE REGEX "\\.(ws|stn|eta|teal|s|p4)$")
add_test(NAME library/interface COMMAND test-library shader.spv ${programs})

# Where this locale cannot be made, the case that needs it is skipped.
execute_process(COMMAND localedef --force -i "${CMAKE_CURRENT_SOURCE_DIR}/comma.locale"
                        "${CMAKE_CURRENT_BINARY_DIR}/comma" OUTPUT_QUIET ERROR_QUIET)
set_tests_properties(library/interface PROPERTIES ENVIRONMENT "LOCPATH=${CMAKE_CURRENT_BINARY_DIR}")

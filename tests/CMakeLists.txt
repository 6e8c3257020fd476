find_library(cmocka_LIBRARY cmocka REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(test-${name} "${source}")
    target_link_libraries(test-${name} PRIVATE pinhole_core_checked "${cmocka_LIBRARY}")
    add_test(NAME unit/${name} COMMAND test-${name})
endforeach()

add_subdirectory(cli)
add_subdirectory(prove)
add_subdirectory(spirv)
add_subdirectory(compat)

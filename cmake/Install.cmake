# What `cmake --install` and CPack deliver. All of it can be moved to another prefix.

include(CMakePackageConfigHelpers)
set(templates "${PROJECT_SOURCE_DIR}/cmake/package")
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/pinhole")
set(data_folder "${CMAKE_INSTALL_DATADIR}")

install(TARGETS pinhole_shared pinhole_static EXPORT pinhole)
install(FILES include/pinhole.h TYPE INCLUDE)
install(FILES README.md CONTRIBUTING.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES share/p4c.flags DESTINATION "${data_folder}/pinhole")
if(TARGET pinhole-spv-optimizer)
    install(TARGETS pinhole-spv-optimizer EXPORT pinhole)
    install(DIRECTORY include/pinhole TYPE INCLUDE)
endif()
if(TARGET pinhole-spirv-opt)
    install(TARGETS pinhole-spirv-opt)
endif()

if(PINHOLE_PROGRAMS)
    set(manual "${PROJECT_BINARY_DIR}/pinhole.1")
    add_custom_command(
        OUTPUT "${manual}"
        COMMAND "${CMAKE_COMMAND}" "-DPINHOLE=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:pinhole>"
                "-DVERSION=${PROJECT_VERSION}" "-DOUTPUT=${manual}"
                -P "${PROJECT_SOURCE_DIR}/cmake/Manual.cmake"
        DEPENDS pinhole cmake/Manual.cmake share/pinhole.1.in
        VERBATIM)
    add_custom_target(pinhole_manual ALL DEPENDS "${manual}")

    install(TARGETS pinhole EXPORT pinhole)
    install(FILES "${manual}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    install(FILES share/completions/pinhole.bash RENAME pinhole
            DESTINATION "${data_folder}/bash-completion/completions")
    foreach(folder site-functions vendor-completions) # Debian's zsh has the second under /usr
        install(FILES share/completions/_pinhole DESTINATION "${data_folder}/zsh/${folder}")
    endforeach()
endif()

install(EXPORT pinhole NAMESPACE pinhole:: FILE pinhole-targets.cmake DESTINATION "${package_folder}")
write_basic_package_version_file(pinhole-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${templates}/pinhole-config.cmake" "${templates}/PinholeShaders.cmake"
              "${PROJECT_BINARY_DIR}/pinhole-config-version.cmake"
        DESTINATION "${package_folder}")

file(RELATIVE_PATH pc_to_include "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM PINHOLE_LIBRARY_NAMES PREPEND -l OUTPUT_VARIABLE pc_libraries)
list(JOIN pc_libraries " " pc_libraries)
configure_file("${templates}/pinhole.pc.in" pinhole.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/pinhole.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The pinhole maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "Optimizes SPIR-V, Whitespace, ETA, TEAL, RISC-V assembly and P4-16 with short rules that an\n"
    "SMT solver has checked. The package has the programs, the library and its header.")
string(REPLACE ";" "" CPACK_PACKAGE_DESCRIPTION "${CPACK_PACKAGE_DESCRIPTION}")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libgmp10, libmpfr6, libnettle8, libhogweed6, libjansson4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "z3, cvc5, clang, libgmp-dev, libmpfr-dev, nettle-dev")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${templates}/triggers")
include(CPack)

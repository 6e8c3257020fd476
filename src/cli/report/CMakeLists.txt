# Builds the files of page/ into the program.

file(GLOB page_files CONFIGURE_DEPENDS page/*.html page/*.css page/*.js)
set(embedded "${CMAKE_CURRENT_BINARY_DIR}/page_text.c")
add_custom_command(
    OUTPUT "${embedded}"
    COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${embedded}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS embed.cmake ${page_files}
    COMMENT "Embedding the report's page"
    VERBATIM)
add_library(pinhole_report_page OBJECT "${embedded}")

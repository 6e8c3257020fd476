# Joins the files of page/ into the two arrays of page_text.h, and writes them to ${OUTPUT}.
cmake_minimum_required(VERSION 3.25)

set(folder "${CMAKE_CURRENT_LIST_DIR}/page")

# Each line `/* include NAME */` of the page gives way to that file.
file(READ "${folder}/page.html" page)
string(REGEX MATCHALL "/\\* include [a-z.]+ \\*/" markers "${page}")
foreach(marker IN LISTS markers)
    string(REGEX REPLACE "/\\* include (.+) \\*/" "\\1" name "${marker}")
    file(READ "${folder}/${name}" contents)
    string(REPLACE "${marker}\n" "${contents}" page "${page}")
endforeach()

# A string literal this long is not standard C.
function(define_array name text)
    string(HEX "${text}" digits)
    string(REPEAT ".." 16 row)
    string(REGEX REPLACE "(${row})" "\\1\n" digits "${digits}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${digits}")
    set(source "${source}\nconst unsigned char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

string(FIND "${page}" "<!-- data -->" split)
string(SUBSTRING "${page}" 0 ${split} start)
string(SUBSTRING "${page}" ${split} -1 end)
string(REPLACE "<!-- data -->\n" "" end "${end}")

set(source "#include \"cli/report/page_text.h\"\n")
define_array(cli_page_start "${start}")
define_array(cli_page_end "${end}")
file(WRITE "${OUTPUT}" "${source}")

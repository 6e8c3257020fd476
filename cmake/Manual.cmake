# Writes the manual page, with the commands and options that `pinhole --help` prints.
#   cmake -DPINHOLE=command -DVERSION=version -DOUTPUT=file -P Manual.cmake

cmake_minimum_required(VERSION 3.25)
execute_process(COMMAND ${PINHOLE} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "\n\nINPUT and" "\n\nstreams and exit status:\nINPUT and" help "${help}")
string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REGEX REPLACE "^usage: " "       " help "${help}")

# A term, and then its meaning after two or more spaces or on the lines below.
string(REGEX REPLACE "\n?       (pinhole ([^ \n]| [^ \n])+) *" "\n.TP\n\\\\fB\\1\\\\fR\n" help "${help}")
string(REGEX REPLACE "\n  ([^ \n]([^ \n]| [^ \n])*) *" "\n.TP\n\\\\fB\\1\\\\fR\n" help "${help}")
string(REGEX REPLACE "\n +" "\n\\\\&" help "${help}")
string(REGEX REPLACE "\n\n([^\n]+):\n" "\n.SS \\1\n" help "${help}")
string(REGEX REPLACE "\\\\fR\n\n" "\\\\fR\n" help "${help}")
string(REGEX REPLACE "\n\n+" "\n.PP\n" help "${help}")
string(REGEX REPLACE "\n'" "\n\\\\&'" help "${help}")
string(STRIP "${help}" HELP)
configure_file("${CMAKE_CURRENT_LIST_DIR}/../share/pinhole.1.in" "${OUTPUT}" @ONLY)
file(TOUCH "${OUTPUT}")

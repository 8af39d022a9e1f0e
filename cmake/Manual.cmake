# Writes the manual page OUTPUT from the help of the program HQLC, so that the two cannot differ.

function(help_of result)
    execute_process(COMMAND ${HQLC} ${ARGN} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(page ".TH HQLC 1 \"\" \"hqlc ${VERSION}\" \"User Commands\"
.SH NAME
hqlc \\- a HiveQL compiler
.SH SYNOPSIS
.B hqlc
.I command
.RI [ option ...]
.RI [ file ...]
.SH DESCRIPTION
.B hqlc
tells, offline, what Apache Hive will do with a script: whether it compiles and passes strict mode,
what it reads and shuffles, and which rows it gives.
.SH COMMANDS
")
help_of(overview)
string(REGEX MATCHALL "\n  [a-z]+" commands "${overview}")
list(TRANSFORM commands STRIP)
list(TRANSFORM commands REPLACE "^catalog$" "catalog pull;catalog infer")
foreach(command ${commands})
    separate_arguments(words UNIX_COMMAND ${command})
    help_of(text ${words})
    string(REGEX REPLACE "\n\nUsage: ([^\n]*)\n" "\n.PP\n\\\\fB\\1\\\\fR" text "${text}")
    # An option's help stands after two spaces, or on the next line.
    string(REGEX REPLACE "\n +(\\\\-[^ \n]*( [^ \n]+)*)(  +|\n +)" "\n.TP\n\\\\fB\\1\\\\fR\n\\\\&" text
                         "${text}")
    string(APPEND page ".SS ${command}\n${text}")
endforeach()
file(WRITE ${OUTPUT} "${page}.SH EXIT STATUS
0 if all is well, 1 after findings or a failed statement, and 2 after misuse.
.SH FILES
.TP
.I hqlc.ini
The configuration of a repository, found upwards from each file.
.SH SEE ALSO
The manual in
.IR ${DOCUMENTS} .
")

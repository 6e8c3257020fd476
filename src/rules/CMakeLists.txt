# Turns the rule files into C tables, and tells the parent what the program needs from here.

set(loader_sources
    facts.c forms.c lexer.c loader.c parse_expression.c parse_window.c parser.c placement.c proof.c
    record.c syntax.c termination.c type_inference.c)
add_executable(pinhole-rule-tables generator/main.c ${loader_sources})
target_link_libraries(pinhole-rule-tables PRIVATE pinhole_ir)

set(tables "${CMAKE_CURRENT_BINARY_DIR}/builtin_rules.c")
add_custom_command(
    OUTPUT "${tables}"
    COMMAND pinhole-rule-tables "${tables}" ${PINHOLE_RULE_ARGUMENTS}
    DEPENDS pinhole-rule-tables ${PINHOLE_RULE_FILES}
    COMMENT "Making the rule tables"
    VERBATIM)
add_custom_target(pinhole_rule_tables DEPENDS "${tables}")

file(GLOB sources CONFIGURE_DEPENDS *.c)
set(PINHOLE_RULES_SOURCES ${sources} "${tables}" PARENT_SCOPE)

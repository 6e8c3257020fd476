# Turns rules/*.rules into C tables, and tells the parent what the program needs from here.

set(loader_sources
    facts.c forms.c lexer.c loader.c parse_expression.c parse_window.c parser.c
    placement.c proof.c record.c syntax.c termination.c type_inference.c)
set(matcher_sources 
    compute.c compute_constant.c fold.c match.c path_facts.c plan.c window_match.c)

add_executable(pinhole-rule-tables generator/main.c ${loader_sources})
target_link_libraries(pinhole-rule-tables PRIVATE pinhole_ir pinhole_base)

# GLOB sorts, so the order of the rules is the same on every machine.
file(GLOB rule_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rules/*.rules")
file(GLOB own_rule_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/rules/*/*.rules")
list(APPEND rule_files ${own_rule_files})
set(proofs "${PROJECT_SOURCE_DIR}/rules/proofs.txt")
set(tables "${CMAKE_CURRENT_BINARY_DIR}/builtin_rules.c")
add_custom_command(
    OUTPUT "${tables}"
    COMMAND pinhole-rule-tables "${tables}" "${proofs}" ${rule_files}
    DEPENDS pinhole-rule-tables "${proofs}" ${rule_files}
    COMMENT "Making the rule tables"
    VERBATIM)
add_custom_target(pinhole_rule_tables DEPENDS "${tables}")

set(sources ${loader_sources} ${matcher_sources})
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(PINHOLE_RULES_SOURCES ${sources} "${tables}" PARENT_SCOPE)

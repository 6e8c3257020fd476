# Whitespace and ETA. Each script exits 77 if all of its tests were skipped.

add_script_test(stack/commands pinhole-checked test_commands.py)
add_script_test(stack/passes pinhole-checked test_passes.py)
add_script_test(stack/compile pinhole test_compile.py)
add_script_test(stack/corpus pinhole test_corpus.py)
add_script_test(stack/random pinhole test_random.py)
add_script_test(stack/random-checked pinhole-checked test_random.py -k any_choice)
add_script_test(stack/run pinhole-checked test_run.py)
add_script_test(stack/engine pinhole-checked test_engine.py)
add_subdirectory(engine)

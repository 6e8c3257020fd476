# RISC-V. Each script exits 77 if it lacks the cross compilers or qemu. Those named check_ take
# --count for a longer run.

add_script_tests(riscv pinhole-checked test_*.py check_*.py)

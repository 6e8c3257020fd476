# Cross-compiles for AArch64 on Debian, for scripts/test-aarch64.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)

# Each program becomes a script that starts qemu, so the build and the tests run it as it is.
set(CMAKE_C_LINKER_LAUNCHER "${CMAKE_CURRENT_LIST_DIR}/link-for-qemu.sh")
set(CMAKE_CROSSCOMPILING_EMULATOR env)

"""pinhole as a subdirectory of an engine, which has its own ideas about how C is compiled."""

from commands import run
from support import ROOT, Case, compute_shader, main

# A denormal and an overflow.
SHADER = compute_shader("float tiny = uintBitsToFloat(5u), huge = 1e30;"
                        "f[0] = tiny > 0.0 ? 1.5 : 2.5; f[1] = huge * huge;")


class Subdirectory(Case):
    def test_the_engines_settings_change_no_result(self) -> None:
        self.write("CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.25)
            project(engine C)
            set(CMAKE_C_FLAGS -ffast-math)
            set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)
            set(CMAKE_UNITY_BUILD ON)
            add_subdirectory("{ROOT}" pinhole EXCLUDE_FROM_ALL)
            add_executable(engine "{ROOT}/examples/embed/optimize.c")
            target_link_libraries(engine pinhole::static)
            pinhole_optimize_shaders(shaders SOURCES in.spv OPTIONS --emit=ir)""")
        expected = self.optimized(self.shader(SHADER), "--emit=ir").decode()
        self.assertIn("f32 1.5\n", expected)
        self.assertIn("f32 1e+30, f32 1e+30\n", expected)
        run("cmake", "-B", "build", "-DPINHOLE_TARGETS=spirv", "-DPINHOLE_PROGRAMS=ON",
            cwd=self.folder)
        run("cmake", "--build", "build", "--parallel", "2", cwd=self.folder)
        self.assertEqual(run(self.folder / "build/engine", self.folder / "in.spv", "--emit=ir"),
                         expected)
        self.assertEqual(self.read("build/shaders/in.spv").decode(), expected)


if __name__ == "__main__":
    main()

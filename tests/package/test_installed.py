"""What `cmake --install` and the Debian package deliver, used from another folder."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from commands import run
from support import PINHOLE, ROOT, Case, main

BUILD = PINHOLE.parent
PROGRAMS = sorted(path for path in (ROOT / "examples").iterdir()
                  if path.suffix in (".ws", ".stn", ".eta", ".teal", ".s", ".p4"))
PUBLIC = ["ph_optimize_buffer", "ph_options_create", "ph_options_destroy", "ph_output_free",
          "ph_version"]


class Installed(Case):
    prefix: Path

    @classmethod
    def install(cls, folder: Path) -> Path:
        run("cmake", "--install", BUILD, "--prefix", folder / "first")
        return (folder / "first").rename(folder / "moved")

    @classmethod
    def setUpClass(cls) -> None:
        cls.prefix = cls.install(Path(cls.enterClassContext(tempfile.TemporaryDirectory())))

    def find(self, name: str) -> Path:
        (path,) = self.prefix.rglob(name)
        return path

    def assert_embeds(self, program: Path) -> None:
        """The client gives what the installed program gives, for every target."""
        environment = os.environ | {"LD_LIBRARY_PATH": str(self.find("libpinhole.so").parent)}
        for source in [self.folder / self.shader(), *PROGRAMS]:
            commands: list[list[str | Path]] = [
                [program], [self.prefix / "bin/pinhole", "opt", "-o", "-"]]
            outputs = [subprocess.run([*command, source, "-fno-inline"], env=environment,
                                      check=True, capture_output=True).stdout
                       for command in commands]
            self.assertEqual(outputs[0], outputs[1], source)
            self.assertNotEqual(outputs[0], source.read_bytes(), source)

    def test_pkg_config(self) -> None:
        folder = str(self.find("pinhole.pc").parent)
        for compiler, language, static in [("cc", "c", False), ("c++", "c++", False),
                                           ("cc", "c", True)]:
            with self.subTest(language=language, static=static):
                flags = run("pkg-config", "--cflags", "--libs", *["--static"] * static, "pinhole",
                            PKG_CONFIG_PATH=folder)
                run(compiler, "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-x", language,
                    ROOT / "examples/embed/optimize.c", *["-static"] * static,
                    *shlex.split(flags), "-o", self.folder / "client")
                self.assert_embeds(self.folder / "client")

    def test_find_package(self) -> None:
        shutil.copy(ROOT / "examples/embed/optimize.c", self.folder / "client.c")
        shutil.copy(ROOT / "examples/embed/optimize.c", self.folder / "client.cc")
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.16)
            project(clients C CXX)
            find_package(pinhole 0.1 REQUIRED)
            add_executable(in-c client.c)
            target_link_libraries(in-c pinhole::static pinhole::spv-optimizer)
            add_executable(in-cxx client.cc)
            target_link_libraries(in-cxx pinhole::pinhole)""")
        run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.folder)
        run("cmake", "--build", "build", cwd=self.folder)
        self.assert_embeds(self.folder / "build/in-c")
        self.assert_embeds(self.folder / "build/in-cxx")

    def test_nothing_else_is_exported(self) -> None:
        for flag, name in [("--dynamic", "libpinhole.so"), ("--extern-only", "libpinhole.a")]:
            symbols = run("nm", flag, "--defined-only", "--just-symbols", self.find(name))
            self.assertEqual(symbols.split(), PUBLIC, name)

    def test_nothing_names_the_checkout(self) -> None:
        for path in self.prefix.rglob("*"):
            if path.is_file():
                self.assertNotIn(f"{ROOT}/".encode(), path.read_bytes(), path)


class DebianPackage(Installed):
    @classmethod
    def install(cls, folder: Path) -> Path:
        run("dpkg-deb", "--version")
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        (package,) = folder.glob("pinhole_*.deb")
        run("dpkg-deb", "--extract", package, folder / "root")
        return folder / "root/usr"

    def test_shaders_are_made_again_only_when_something_changes(self) -> None:
        shutil.copytree(ROOT / "examples", self.folder / "my project")
        project, build = self.folder / "my project/embed", self.folder / "build"
        run("ninja", "--version")
        run("cmake", "-G", "Ninja", "-S", project, "-B", build,
            f"-DCMAKE_PREFIX_PATH={self.prefix}")

        def steps() -> list[str]:
            return sorted(re.findall(r"\] (Compiling|Optimizing) ",
                                     run("ninja", "-C", build, "shaders")))

        def edit(path: Path, text: str) -> None:
            """Time stamps may be coarse, so this makes the file newer than any output."""
            newest = max(each.stat().st_mtime_ns for each in build.rglob("*"))
            path.write_text(text)
            while path.stat().st_mtime_ns <= newest:
                path.touch()

        self.assertEqual(steps(), 2 * ["Compiling"] + 2 * ["Optimizing"])
        first = (build / "shaders/skinning.vert.spv").read_bytes()
        self.assert_valid(first)
        self.assertEqual(steps(), [])

        rules = project / "my own.rules"
        rules.write_text("version 1\n")
        edit(project / "shaders.flags", f"-Os --strip-debug --trust-rules --rules '{rules}'\n")
        self.assertEqual(steps(), 2 * ["Optimizing"])
        self.assertEqual(steps(), [])
        edit(rules, "// changed\n")
        self.assertEqual(steps(), 2 * ["Optimizing"])
        self.assertEqual((build / "shaders/skinning.vert.spv").read_bytes(), first)

    def test_a_shader_finds_its_includes_from_the_source_folder(self) -> None:
        self.write("common/size.glsl", "layout(local_size_x = 77) in;\n")
        self.write("a.comp", "#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                             '#include "size.glsl"\nvoid main() {}\n')
        self.write("CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.25)
            project(shaders NONE)
            find_package(pinhole REQUIRED)
            pinhole_optimize_shaders(out SOURCES a.comp GLSL_OPTIONS -V -Icommon)""")
        run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.folder)
        run("cmake", "--build", "build", cwd=self.folder)
        self.assertIn("LocalSize 77", self.disassembled(self.read("build/out/a.comp.spv")))

    def test_the_manual_page_has_every_option(self) -> None:
        page = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n",
                   self.find("pinhole.1"))
        self.assertNotIn("troff:", page)
        options = set(re.findall(r" (--?[A-Za-z][\w-]*)", self.printed("--help")))
        self.assertGreater(len(options), 20)
        self.assertEqual([option for option in options if option not in page], [])

    COMPLETIONS = [("b", "bisect"), ("opt --dep", "--depfile"), ("opt --target sp", "spirv"),
                   ("opt -fno-add-z", "-fno-add-zero"), ("opt -fshif", "-fshifts"),
                   ("opt -fdead-s", "-fdead-stores"), ("rules mul-o", "mul-one")]

    def test_bash_completion(self) -> None:
        script = self.prefix / "share/bash-completion/completions/pinhole"
        for line, wanted in self.COMPLETIONS:
            found = run("bash", "-c", '''. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _pinhole "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}"''',
                        script, self.prefix / "bin/pinhole", *line.split()).split()
            self.assertIn(wanted, found)
            self.assertEqual([word for word in found if not word.startswith(line.split()[-1])], [])

    def test_zsh_completion(self) -> None:
        """Outside a terminal there is no completion system, so this stands in for it."""
        script = self.prefix / "share/zsh/vendor-completions/_pinhole"
        for line, wanted in self.COMPLETIONS:
            found = run("zsh", "-f", "-c", '''compadd() { print -r -- $@ }; compset() { false }
                words=($@[2,-1]); CURRENT=$#words; PREFIX=$words[-1]; () { . $1 } $1''',
                        "zsh", script, self.prefix / "bin/pinhole", *line.split())
            self.assertIn(wanted, found.split())


if __name__ == "__main__":
    main()

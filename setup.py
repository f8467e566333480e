"""Compiles the kernels and ships the content folders. Metadata is in pyproject.toml."""

import multiprocessing
import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

SOURCE = Path("plugin")
CONTENT = ["anims", "models", "navmesh", "scenes", "shaders"]
DIRECTIVES = {
    "language_level": 3,
    "boundscheck": False,
    "wraparound": False,
    "initializedcheck": False,
    "cdivision": True,
    "cpow": True,
}
# No -march: a wheel must run on any CPU of its platform. The two maths flags let loops
# vectorise and change no result.
GCC_FLAGS = ["-O3", "-g0", "-fno-math-errno", "-fno-trapping-math"]


# Cython's support for arrays, compiled once instead of into every kernel. Cython writes its source.
SHARED = SOURCE / "swordplay/core/_cython.c"


def module_name(source: Path) -> str:
    return ".".join(source.relative_to(SOURCE).with_suffix("").parts)


def kernel(source: Path) -> Extension:
    return Extension(
        module_name(source),
        [source.as_posix()],
        include_dirs=[source.parent.as_posix()],
        define_macros=[("Py_LIMITED_API", "0x030B0000")],
        extra_compile_args=[] if sys.platform == "win32" else GCC_FLAGS,
        py_limited_api=True,
    )


class BuildKernels(build_ext):
    """Builds every kernel, or none where there is no working compiler."""

    def run(self) -> None:
        self.parallel = self.parallel or os.cpu_count()
        try:
            super().run()
        except (CCompilerError, ExecError, PlatformError, OSError) as error:
            if os.environ.get("SWORDPLAY_KERNELS") == "compiled":
                raise
            self.warn(f"the kernels stay uncompiled, and will be slow: {error}")
            for extension in self.extensions:
                Path(self.get_ext_fullpath(extension.name)).unlink(missing_ok=True)
            self.extensions = []
            return
        # Panda3D's freezer would silently prefer a source to the extension beside it.
        for extension in self.extensions:
            Path(self.build_lib, *extension.name.split(".")).with_suffix(".py").unlink(missing_ok=True)


content_packages = {f"swordplay.content.{folder}": folder for folder in CONTENT}
setup(
    packages=[*find_packages(SOURCE), *content_packages],
    package_dir={"": SOURCE.name, **content_packages},
    package_data={"": ["py.typed"]} | {name: ["**/*"] for name in content_packages},
    include_package_data=False,
    ext_modules=cythonize(
        [kernel(source) for source in [SHARED, *sorted(SOURCE.rglob("*_kernel.py"))]],
        shared_utility_qualified_name=module_name(SHARED),
        build_dir="build/cython",
        include_path=[SOURCE.name],
        compiler_directives=DIRECTIVES,
        cache=os.environ.get("CYTHON_CACHE_DIR", False),
        # Other ways of starting a process would run this file again in each.
        nthreads=os.cpu_count() if multiprocessing.get_start_method() == "fork" else 0,
        quiet=True,
    ),
    cmdclass={"build_ext": BuildKernels},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)

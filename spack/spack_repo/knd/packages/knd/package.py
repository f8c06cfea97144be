# Add this repository with `spack repo add spack/spack_repo/knd`.
import os
from pathlib import Path

from spack.package import (
    Executable,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    license,
    requires,
    run_after,
    variant,
    version,
    working_dir,
)
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Knd(CMakePackage, CudaPackage, ROCmPackage):
    """NumPy's arrays for C++20 on Kokkos."""

    # knd has no public address yet, so this builds the checkout that holds the recipe.
    git = Path(__file__).resolve().parents[5].as_uri()

    test_requires_compiler = True

    license("Apache-2.0")

    version("main", branch="main")

    variant("serial", default=True, description="Enable Kokkos' Serial back end")
    variant("openmp", default=True, description="Enable Kokkos' OpenMP back end")
    variant("fft", default=True, description="Build knd::fft")
    variant("npz", default=True, description="Read and write .npz archives")
    variant("dlpack", default=True, description="Exchange arrays through DLPack")
    variant("mpi", default=False, description="Build knd::dist, for arrays across MPI ranks")
    variant("shared", default=False, description="Build a shared library")

    requires("+serial", "+openmp", policy="any_of", msg="knd needs a host back end")
    conflicts("cuda_arch=none", when="+cuda", msg="+cuda needs a cuda_arch")
    conflicts("%gcc@:15", when="~cuda~rocm", msg="knd needs GCC 16, except under nvcc")
    conflicts("+cuda", when="+rocm", msg="Kokkos has one GPU back end at a time")

    depends_on("cxx", type="build")
    depends_on("cmake@4.4:", type=("build", "test"))

    depends_on("kokkos@4.7:5 cxxstd=20")
    depends_on("kokkos+pic", when="+shared")
    depends_on("kokkos+serial", when="+serial")
    depends_on("kokkos+openmp", when="+openmp")
    depends_on("kokkos~cuda", when="~cuda")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"kokkos-kernels+cuda cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
    requires("^kokkos+wrapper", when="+cuda %gcc")
    requires("^kokkos+cuda_lambda", when="+cuda ^kokkos@:4")
    depends_on("kokkos~rocm", when="~rocm")
    for arch in ROCmPackage.amdgpu_targets:
        rocm = f"+rocm amdgpu_target={arch}"
        depends_on(f"kokkos {rocm}", when=rocm)
        depends_on(f"rocblas amdgpu_target={arch}", when=rocm)
        depends_on(f"rocprim amdgpu_target={arch}", when=rocm, type="build")
        depends_on(f"hipfft {rocm}", when=f"+fft {rocm}")

    # knd reaches the host's BLAS through Kokkos Kernels, so it needs no CBLAS interface.
    depends_on("kokkos-kernels@4.7:5 +blas")
    depends_on("kokkos-kernels+cuda+cublas", when="+cuda")
    depends_on("kokkos-kernels+rocblas", when="+rocm")  # it takes HIP and the target from Kokkos

    # Not fftw-api: knd looks for FFTW's own library names, which MKL, for one, does not have.
    depends_on("fftw@3.3.9: precision=float,double", when="+fft")
    requires("^fftw+openmp", when="+fft ^kokkos+openmp")
    depends_on("highway")
    depends_on("libzip", when="+npz")
    depends_on("dlpack@1", type="build", when="+dlpack")
    depends_on("mpi@3:", when="+mpi")

    def cmake_args(self) -> list[str]:
        args = [
            self.define("KND_BUILD_TESTS", False),
            self.define("KND_BUILD_EXAMPLES", False),
            self.define("KND_BUILD_BENCHMARKS", False),
            self.define_from_variant("KND_ENABLE_FFT", "fft"),
            self.define_from_variant("KND_ENABLE_DLPACK", "dlpack"),
            self.define_from_variant("KND_ENABLE_MPI", "mpi"),
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define("CMAKE_DISABLE_FIND_PACKAGE_BLAS", True),
        ]
        # CMake must neither leave out what the spec has, nor take from the system what it lacks.
        for package, wanted in {
            "kndFFTW": "+fft",
            "libzip": "+npz",
            "dlpack": "+dlpack",
            "MPI": "+mpi",
            "hwy": "^highway",
        }.items():
            verb = "REQUIRE" if self.spec.satisfies(wanted) else "DISABLE"
            args.append(self.define(f"CMAKE_{verb}_FIND_PACKAGE_{package}", True))
        if self.spec.satisfies("+mpi"):
            args.append(self.define("MPI_CXX_COMPILER", self.spec["mpi"].mpicxx))
        if self.spec.satisfies("+cuda"):
            args.append(self.define("CMAKE_CXX_COMPILER", self["kokkos"].kokkos_cxx))
        return args + self.hip_args()

    def hip_args(self) -> list[str]:
        """With CUDA, Kokkos' package redirects a consumer's compiler; with HIP, it does not."""
        if not self.spec.satisfies("+rocm"):
            return []
        return [self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc)]

    @run_after("install")
    def keep_heat_sources(self) -> None:
        cache_extra_test_sources(self, ["examples/heat"])

    def test_heat(self) -> None:
        """Build the heat example against the installed package, and run it."""
        cmake = Executable(self.spec["cmake"].prefix.bin.cmake)
        prefixes = [str(spec.prefix) for spec in self.spec.traverse(deptype="link")]
        with working_dir(os.path.join(self.test_suite.current_test_cache_dir, "examples/heat")):
            release = self.define("CMAKE_BUILD_TYPE", "Release")
            cmake(
                "-B", "build", release, self.define("CMAKE_PREFIX_PATH", prefixes), *self.hip_args()
            )
            cmake("--build", "build")
            Executable("build/heat")()

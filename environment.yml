name: altgrad
channels:
  - conda-forge
dependencies:
  # Building
  - gcc=14
  - gxx=14
  - cmake=4
  - ninja=1
  - pkg-config=0.29
  - ccache=4
  # Numerics. All share one OpenMP runtime: OpenBLAS's pthreads build would fight it for cores.
  - armadillo=15.6
  - openblas=0.3.34=openmp*
  - onednn=3.13=omp*
  - libhwy=1.4
  - llvm-openmp=23
  # The host
  - libboost-headers=1.91
  - tomlplusplus=3.3
  - cli11=2.7
  - nlohmann_json=3.12
  - fmt=12
  - indicators=2.3
  - libcurl=8
  - libarchive=3.8=lgpl*
  - libdeflate=1.26
  - zlib=1.3
  - icu=78
  - openssl=3
  # Tests and linters
  - catch2=3.16
  - python=3.12
  - numpy=2
  - pytest=9
  - safetensors=0.8
  - clang-22=22
  - clang-tools=22
  - shellcheck=0.11
  - ruff=0.16
  - mypy=1.20

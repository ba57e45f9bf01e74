# The conda package. `./dev package conda` builds it, and gives it CMakeLists.txt's version.
package:
  name: altgrad
  version: ${{ env.get("ALTGRAD_VERSION") }}

source:
  path: ..
  filter:
    exclude: [.env*, .tools, build, build-*, runs]

build:
  script:
    env:
      CMAKE_CXX_COMPILER_LAUNCHER: ${{ env.get("CMAKE_CXX_COMPILER_LAUNCHER", default="") }}
      CCACHE_DIR: ${{ env.get("CCACHE_DIR", default="") }}
    content:
      - cmake -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF
      - cmake --build build --parallel "$CPU_COUNT"
      - cmake --install build --prefix "$PREFIX" --strip
      - python packaging/licences.py "$PREFIX" "$PREFIX"

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake 4.*
    - ninja 1.*
    - python 3.12.*
  host: # as in environment.yml
    - armadillo 15.6.*
    - openblas 0.3.34.* openmp*
    - onednn 3.13.* omp*
    - libhwy 1.4.*
    - llvm-openmp 23.*
    - libboost-headers 1.91.*
    - tomlplusplus 3.3.*
    - cli11 2.7.*
    - nlohmann_json 3.12.*
    - fmt 12.*
    - indicators 2.3.*
    - libcurl 8.*
    - libarchive 3.8.* lgpl*
    - libdeflate 1.26.*
    - zlib 1.3.*
    - icu 78.*
    - openssl 3.*
  run:
    # One OpenMP runtime for all. Plugins link libopenblas.so, which is in `openblas`.
    - openblas * openmp*
    - onednn * omp*
  ignore_run_exports:
    from_package: [armadillo] # only its headers are used, and the package holds them

tests:
  - script:
      - altgrad --version | grep -F "$PKG_VERSION"
      - altgrad init
      - altgrad run quickstart.toml
      - altgrad plugin check "$PREFIX/lib/altgrad/dfa.so"

about:
  summary: Trains neural networks with backpropagation and its alternatives
  license: MIT
  license_file: LICENSE

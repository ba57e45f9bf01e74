name: altgrad-packaging
channels:
  - conda-forge
dependencies:
  - patchelf=0
  - rattler-build=0
  - bubblewrap=0

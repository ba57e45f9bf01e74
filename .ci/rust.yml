name: altgrad-rust
channels:
  - conda-forge
dependencies:
  - rust=1

# The peers that ./dev bench measures altgrad against.
name: altgrad-bench
channels:
  - conda-forge
dependencies:
  - python=3.11
  - numpy=2
  - pytorch-cpu=2.10
  - jax=0.10
  - jaxlib=0.10=cpu*
  - mlpack=4.7
  - cereal=1.3
  - pandas=3
  - scikit-learn=1

// The rules that solve least-squares problems in place of descending a gradient.
#include <altgrad/plugin.hpp>

#include "ridge.hpp"
#include "subspace_rotation.hpp"

AG_PLUGIN(ag::solver_trainer<SubspaceRotation<Side::left>>("lsra"),
          ag::solver_trainer<SubspaceRotation<Side::right>>("rsra"),
          ag::solver_trainer<SubspaceRotation<Side::left, Side::right>>("lsra-rsra"),
          ag::solver_trainer<SubspaceRotation<Side::right, Side::left>>("rsra-lsra"),
          ag::solver_trainer<Ridge>("ridge"))

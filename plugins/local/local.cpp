// The rules in which each layer learns from a difference of its own, with no backward pass.
#include <altgrad/plugin.hpp>

#include "forward_forward.hpp"
#include "pepita.hpp"
#include "predictive_coding.hpp"
#include "target_propagation.hpp"

AG_PLUGIN(ag::step_trainer<Pepita>("pepita"), ag::step_trainer<PredictiveCoding>("pc"),
          ag::step_trainer<TargetPropagation>("dtp"), ag::step_trainer<ForwardForward>("ff"))

// Feedback alignment: the error goes back a layer at a time, through matrices that are not the
// forward weights.
#include <altgrad/plugin.hpp>

#include "random_feedback.hpp"
#include "sign_feedback.hpp"

AG_PLUGIN(ag::signal_trainer<Fa>("fa"), ag::signal_trainer<KolenPollack>("kp"),
          ag::signal_trainer<WeightMirror>("weight-mirror"), ag::signal_trainer<FaSign>("fa-sign"),
          ag::signal_trainer<Brsf>("brsf"), ag::signal_trainer<Frsf>("frsf"))

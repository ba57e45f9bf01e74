// One optimizer step, in the form that a product can apply to each tile of a gradient.
#pragma once

#include "compute/matrix.hpp"

namespace altgrad {

// With g = gradient + decay * w, each kind finds a direction, and w = keep * w - rate * direction.
struct UpdateRule {
    enum class Kind {
        plain,         // g
        momentum,      // first = momentum * first + g
        adam,          // first / (sqrt(second) + eps), of the running means of g and g^2
        rms,           // g / (sqrt(second) + eps)
        rms_momentum,  // first = momentum * first + that
    };

    Kind kind = Kind::plain;
    float rate = 0;
    float decay = 0;
    float keep = 1;
    float momentum = 0;
    float first_share = 0;   // of g in its running mean: 1 - beta1
    float second_share = 0;  // of g^2 in its running mean: 1 - beta2
    float eps = 0;
};

// Three packed matrices of one shape. A moment that the rule doesn't use has no data.
struct Update {
    UpdateRule rule;
    Panels values;
    Panels first;
    Panels second;
};

void apply_update(const Update& update, ConstView gradient);

}  // namespace altgrad

#include "run/conformance/gradient.hpp"

#include <cmath>
#include <numbers>

namespace altgrad::conformance {
namespace {

// Near the cube root of f32's epsilon, where round-off and curvature err alike.
constexpr float nudge = 4e-3F;

// Up to a factor, which an angle ignores.
std::vector<double> descent_of(Trial& trial, Matrix& weights) {
    std::vector<double> descent(weights.values().size());
    for (std::size_t index = 0; index < descent.size(); ++index) {
        const float original = weights.values().data[index];
        for (const float side : {-1.0F, 1.0F}) {
            weights.edit().data[index] = original + (side * nudge);
            descent[index] -= side * trial.score_training_set().loss;
        }
        weights.edit().data[index] = original;
    }
    return descent;
}

double degrees_between(std::span<const double> descent, ConstView before, ConstView after) {
    double product = 0;
    double descent_square = 0;
    double change_square = 0;
    for (std::size_t index = 0; index < descent.size(); ++index) {
        const double change = static_cast<double>(after.data[index]) - before.data[index];
        product += descent[index] * change;
        descent_square += descent[index] * descent[index];
        change_square += change * change;
    }
    const double cosine = product / std::sqrt(descent_square * change_square);
    return std::acos(std::clamp(cosine, -1.0, 1.0)) * 180 / std::numbers::pi;
}

void add_angles(Trial& trial, std::vector<double>& angles) {
    trial.restore([](Stage& stage) {
        stage.batch = Setting().samples;
        stage.optimizer = {.kind = OptimizerKind::sgd, .lr = 0.1};
    });
    const Network before = trial.state().network;
    std::vector<Layer>& layers = trial.state().network.layers;
    std::vector<std::vector<double>> descents;
    descents.reserve(layers.size());
    for (Layer& layer : layers) {
        descents.push_back(descent_of(trial, layer.weights));
    }
    trial.advance(1);
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        angles.push_back(degrees_between(descents[layer], before.layers[layer].weights.values(),
                                         layers[layer].weights.values()));
    }
}

}  // namespace

std::vector<double> gradient_angles(const Subject& subject) {
    std::vector<double> angles;
    for (const std::size_t epochs : {std::size_t{0}, epochs_before_second_look}) {
        Trial trial = subject.start(subject.usual);
        trial.advance_epochs(epochs);
        add_angles(trial, angles);
    }
    return angles;
}

}  // namespace altgrad::conformance

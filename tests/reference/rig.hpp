// A real trainer at work on a small random problem, with its numbers shown in double precision.
#pragma once

#include <armadillo>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "plugin/catalog.hpp"
#include "run/learner.hpp"

namespace altgrad::reference {

// The widths are odd and straddle a panel of 16, and 23 samples leave a short last batch.
struct Setup {
    std::vector<std::size_t> widths{7, 33, 18, 5};
    Activation activation = Activation::tanh;
    Output output = Output::softmax;
    bool bias = true;
    Task task = Task::classification;
    std::size_t samples = 23;
    std::size_t batch = 8;
    std::uint64_t seed = 1;
};

const Catalog& catalog();

arma::mat in_f64(ConstView view);
void assign(Matrix& matrix, const arma::mat& values);

// |actual - expected| / |expected|, or |actual| if nothing was expected.
double relative_error(const arma::mat& actual, const arma::mat& expected);

// Change the data, the stage and the state freely until learner() is first called, and call
// restart() to change them later.
class Rig {
public:
    Rig(const std::string& trainer, const Setup& setup = {}, const OptionValues& options = {});
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    Learner& learner();
    void restart() { learner_.reset(); }
    void train(std::size_t steps);
    void solve();  // every pass

    // Why the trainer's check refuses this setup; empty if it doesn't.
    std::string refusal() const;

    std::size_t layers() const { return state.network.layers.size(); }
    arma::mat weights(std::size_t layer) const;
    arma::mat bias(std::size_t layer) const;  // zeros in a model without
    arma::mat tensor(const std::string& name) const;
    arma::mat targets() const;
    const Samples& samples() const { return samples_; }

    // Weights, biases and the trainer's state, in one column.
    arma::vec everything() const;

    Stage stage;
    TrainingState state;
    arma::fmat inputs;
    std::vector<std::int32_t> labels;

    // Of the latest step: each layer's gradient and input, and the trainer's draws by name.
    std::map<std::size_t, arma::mat> gradients;
    std::map<std::size_t, arma::mat> layer_inputs;
    std::map<std::string, std::vector<arma::mat>> draws;

    // May replace the numbers of a draw.
    std::function<void(const std::string& name, View numbers)> rig_draw;

private:
    void make_samples();
    void tap_draws();

    Setup setup_;
    Trainer trainer_;
    arma::fmat values_;  // regression's targets
    Samples samples_;
    std::optional<Learner> learner_;
};

}  // namespace altgrad::reference

#include "run/figures.hpp"

#include <cmath>

namespace altgrad {

Figures figures_of(const Tally& tally, Task task) {
    Figures figures{.loss = tally.loss()};
    if (task == Task::classification) {
        figures.accuracy = tally.accuracy();
    }
    return figures;
}

Measurement::Measurement(const Schema& schema, Output output) : schema_(schema), output_(output) {
    const std::size_t outputs = schema.outputs.size();
    if (schema.task == Task::regression) {
        sums_.resize(outputs);
    } else if (outputs <= most_confusion_classes) {
        confusion_.assign(outputs, std::vector<std::uint64_t>(outputs));
    }
}

void Measurement::add(const Batch& chunk, ConstView scores) {
    for (std::size_t sample = 0; sample < scores.cols; ++sample) {
        if (schema_.task == Task::classification) {
            predicted_.push_back(predicted_class(scores.column(sample)));
        }
        if (!confusion_.empty()) {
            ++confusion_.at(chunk.labels[sample]).at(predicted_.back());
        }
        const auto seen = static_cast<double>(tally_.samples + sample + 1);
        for (std::size_t row = 0; row < sums_.size(); ++row) {
            Sums& sums = sums_[row];
            const double target = chunk.targets(row, sample);
            const double step = target - sums.mean;
            const double miss = scores(row, sample) - target;
            sums.mean += step / seen;
            sums.spread += step * (target - sums.mean);
            sums.error += miss * miss;
        }
    }
    const View outputs = outputs_.shaped(scores.rows, scores.cols);
    add_to_tally(tally_, loss_sum(output_, scores, chunk.targets, outputs), scores, chunk.labels);
}

Figures Measurement::figures() const {
    Figures figures = figures_of(tally_, schema_.task);
    figures.confusion = confusion_;
    figures.predicted = predicted_;
    const auto count = static_cast<double>(sums_.size());
    for (std::size_t row = 0; row < sums_.size(); ++row) {
        const Sums& sums = sums_[row];
        const double scaled_rmse = std::sqrt(sums.error / static_cast<double>(tally_.samples));
        // A constant target has no R2. As in scikit-learn, it scores 1 if met and 0 if not.
        const double unexplained = sums.spread > 0 ? sums.error / sums.spread : sums.error > 0;
        const TargetFit fit{scaled_rmse / schema_.target_scaling.factor[row], 1 - unexplained};
        figures.targets.push_back(fit);
        figures.rmse = figures.rmse.value_or(0) + (fit.rmse / count);
        figures.r2 = figures.r2.value_or(0) + (fit.r2 / count);
    }
    return figures;
}

}  // namespace altgrad

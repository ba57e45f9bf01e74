#include "model/optimizer.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "compute/product.hpp"

namespace altgrad {
namespace {

// The rule for step number `step`, from 1.
UpdateRule rule_for(const OptimizerSettings& settings, double step) {
    using Kind = UpdateRule::Kind;
    UpdateRule rule{.rate = static_cast<float>(settings.lr),
                    .decay = static_cast<float>(settings.weight_decay),
                    .momentum = static_cast<float>(settings.momentum),
                    .first_share = static_cast<float>(1 - settings.beta1),
                    .second_share = static_cast<float>(1 - settings.beta2),
                    .eps = static_cast<float>(settings.eps)};
    const bool has_momentum = settings.momentum != 0;
    switch (settings.kind) {
        case OptimizerKind::sgd:
            rule.kind = has_momentum ? Kind::momentum : Kind::plain;
            break;
        case OptimizerKind::rmsprop:
            rule.kind = has_momentum ? Kind::rms_momentum : Kind::rms;
            break;
        case OptimizerKind::adamw:
            rule.decay = 0;
            rule.keep = static_cast<float>(1 - (settings.lr * settings.weight_decay));
            [[fallthrough]];
        case OptimizerKind::adam: {
            // Both bias corrections, moved out of the per-weight formula.
            const double root = std::sqrt(1 - std::pow(settings.beta2, step));
            rule.kind = Kind::adam;
            rule.rate =
                static_cast<float>(settings.lr * root / (1 - std::pow(settings.beta1, step)));
            rule.eps = static_cast<float>(settings.eps * root);
        }
    }
    return rule;
}

}  // namespace

OptimizerSettings OptimizerSettings::defaults(OptimizerKind kind) {
    OptimizerSettings settings{.kind = kind};
    if (kind == OptimizerKind::adamw) {
        settings.weight_decay = 1e-2;
    } else if (kind == OptimizerKind::rmsprop) {
        settings.lr = 1e-2;
        settings.beta2 = 0.99;
    }
    return settings;
}

double Schedule::multiplier(std::size_t epoch, std::size_t epochs) const {
    if (kind == ScheduleKind::step) {
        const auto cuts =
            std::ranges::count_if(at, [=](std::size_t done) { return done <= epoch; });
        return std::pow(factor, static_cast<double>(cuts));
    }
    if (kind == ScheduleKind::constant || epoch <= start || epochs <= start) {
        return 1;
    }
    const double along = static_cast<double>(epoch - start) / static_cast<double>(epochs - start);
    const double left =
        kind == ScheduleKind::linear ? 1 - along : (1 + std::cos(std::numbers::pi * along)) / 2;
    return end + ((1 - end) * left);
}

void Parameter::descend(const OptimizerSettings& settings, ConstView gradient) {
    apply_update(next_update(settings), gradient);
}

void Parameter::descend(const OptimizerSettings& settings, ConstView left, ConstView right) {
    multiply({left, Operand(right).t(), next_update(settings)});
}

Update Parameter::next_update(const OptimizerSettings& settings) {
    using Kind = UpdateRule::Kind;
    auto& steps = *reinterpret_cast<std::int64_t*>(
        moment(steps_, ".steps", 1, 1, Dtype::i64).edit_bytes().data());
    Update update{rule_for(settings, static_cast<double>(++steps)), values_.edit_packed()};
    const Kind kind = update.rule.kind;
    const std::size_t rows = values_.rows();
    const std::size_t cols = values_.cols();
    if (kind != Kind::plain && kind != Kind::rms) {
        update.first = moment(first_, ".first", rows, cols, Dtype::f32).edit_packed();
    }
    if (kind != Kind::plain && kind != Kind::momentum) {
        update.second = moment(second_, ".second", rows, cols, Dtype::f32).edit_packed();
    }
    return update;
}

Matrix& Parameter::moment(Matrix*& cached, const char* suffix, std::size_t rows, std::size_t cols,
                          Dtype dtype) {
    if (cached == nullptr) {
        cached = &find_or_add(moments_, name_ + suffix, rows, cols, dtype);
    }
    return *cached;
}

}  // namespace altgrad

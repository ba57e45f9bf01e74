#include "data/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compute/parallel.hpp"

namespace altgrad {
namespace {

// Calls visit(input, value) over `rows`. Threads share out the inputs, so their number changes
// no sum.
template <class Value, class Visit>
void each_value(BasicView<const Value> inputs, const Rows& rows, const Visit& visit) {
    parallel_for(inputs.rows, 256, [&](std::size_t begin, std::size_t end) {
        for (const std::uint32_t row : rows) {
            const Value* sample = inputs.column(row).data();
            const Visit local = visit;  // which a store of a byte can't alias, so this vectorizes
            for (std::size_t input = begin; input < end; ++input) {
                local(input, sample[input]);
            }
        }
    });
}

// Gives a group of inputs one scaling. With no spread they become 0, whatever a later file holds.
void append(Scaling& scaling, std::size_t group, double centre, double spread) {
    const bool varies = spread > std::numeric_limits<float>::min();
    scaling.offset.insert(scaling.offset.end(), group, static_cast<float>(centre));
    scaling.factor.insert(scaling.factor.end(), group, varies ? static_cast<float>(1 / spread) : 0);
}

template <class Value>
Scaling by_range(BasicView<const Value> inputs, const Rows& rows, std::size_t group, Scale scale) {
    std::vector<Value> lows(inputs.rows, std::numeric_limits<Value>::max());
    std::vector<Value> highs(inputs.rows, std::numeric_limits<Value>::lowest());
    each_value(inputs, rows, [low = lows.data(), high = highs.data()](std::size_t at, Value value) {
        low[at] = std::min(low[at], value);
        high[at] = std::max(high[at], value);
    });
    Scaling scaling;
    for (std::size_t first = 0; first < inputs.rows; first += group) {
        const double low = std::ranges::min(std::span(lows).subspan(first, group));
        const double high = std::ranges::max(std::span(highs).subspan(first, group));
        if (scale == Scale::unit) {
            append(scaling, group, low, high - low);
        } else {
            append(scaling, group, (low + high) / 2, (high - low) / 2);
        }
    }
    return scaling;
}

// Sums are taken about a value of the group's own, which keeps a large mean from swamping the
// variance, and makes a constant's exactly 0.
template <class Value>
Scaling by_deviation(BasicView<const Value> inputs, const Rows& rows, std::size_t group) {
    std::vector<double> origins(inputs.rows);
    for (std::size_t input = 0; input < inputs.rows; ++input) {
        origins[input] = inputs(input - (input % group), rows.front());
    }
    std::vector<double> sums(inputs.rows);
    std::vector<double> squares(inputs.rows);
    each_value(inputs, rows,
               [origin = origins.data(), sum = sums.data(), square = squares.data()](std::size_t at,
                                                                                     Value value) {
                   const double distance = value - origin[at];
                   sum[at] += distance;
                   square[at] += distance * distance;
               });
    Scaling scaling;
    const auto count = static_cast<double>(rows.size() * group);
    for (std::size_t first = 0; first < inputs.rows; first += group) {
        double mean = 0;
        double mean_square = 0;
        for (std::size_t input = first; input < first + group; ++input) {
            mean += sums[input] / count;
            mean_square += squares[input] / count;
        }
        append(scaling, group, origins[first] + mean,
               std::sqrt(std::max(mean_square - (mean * mean), 0.0)));
    }
    return scaling;
}

}  // namespace

Scaling fit_input_scaling(const Records& records, const Rows& rows, Scale scale,
                          std::size_t planes) {
    const std::size_t width = records.width();
    if (scale == Scale::none) {
        return {std::vector<float>(width, 0), std::vector<float>(width, 1)};
    }
    return records.with_inputs([&](auto inputs) {
        return scale == Scale::standard
                   ? by_deviation(inputs, rows, planes > 0 ? width / planes : 1)
                   : by_range(inputs, rows, planes > 0 ? width : 1, scale);
    });
}

Scaling fit_target_scaling(ConstView targets, const Rows& rows) {
    Scaling scaling = by_deviation(targets, rows, 1);
    std::ranges::replace(scaling.factor, 0.0F, 1.0F);
    return scaling;
}

}  // namespace altgrad

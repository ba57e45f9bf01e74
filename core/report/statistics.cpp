#include "report/statistics.hpp"

#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace altgrad {

std::optional<Estimate> estimate(std::span<const double> values) {
    if (values.empty()) {
        return std::nullopt;
    }
    const auto n = static_cast<double>(values.size());
    Estimate result{values.size(), std::accumulate(values.begin(), values.end(), 0.0) / n};
    if (values.size() > 1) {
        double squares = 0;
        for (const double value : values) {
            squares += (value - result.mean) * (value - result.mean);
        }
        result.deviation = std::sqrt(squares / (n - 1));
        result.margin = boost::math::quantile(boost::math::students_t(n - 1), 0.975) *
                        *result.deviation / std::sqrt(n);
    }
    return result;
}

}  // namespace altgrad

// Samples in memory as they were read, and the way from them to a scaled batch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "compute/view.hpp"
#include "model/schema.hpp"

namespace altgrad {

// The records of one file, a column each, unscaled. Images stay bytes.
struct Records {
    std::shared_ptr<const void> owner;     // keeps the memory below alive
    BasicView<const std::uint8_t> bytes;   // the inputs are these...
    ConstView floats;                      // ...or these
    std::span<const std::int32_t> labels;  // classification
    ConstView targets;                     // regression

    std::size_t count() const { return std::max(bytes.cols, floats.cols); }
    std::size_t width() const { return std::max(bytes.rows, floats.rows); }

    // Calls `visit` with the inputs, whichever they are.
    template <class Visit>
    auto with_inputs(const Visit& visit) const {
        return bytes.data != nullptr ? visit(bytes) : visit(floats);
    }
};

// A training, validation or test set: some records, in an order. Cheap to copy.
class Samples {
public:
    Samples() = default;
    Samples(Records records, std::vector<std::uint32_t> rows, std::shared_ptr<const Schema> schema);

    std::size_t size() const { return rows_ ? rows_->size() : 0; }
    bool empty() const { return size() == 0; }
    const Schema& schema() const { return *schema_; }
    const Records& records() const { return records_; }
    std::span<const std::uint32_t> rows() const {
        return rows_ ? *rows_ : std::span<const std::uint32_t>();
    }

    // Writes the scaled inputs of the samples numbered `picks`, a column each.
    void gather_inputs(std::span<const std::uint32_t> picks, View inputs) const;

    // Writes their targets: scaled values, or `off_on` by class. `labels` is for classes only.
    void gather_targets(std::span<const std::uint32_t> picks, std::array<float, 2> off_on,
                        View targets, std::span<std::int32_t> labels) const;

private:
    Records records_;
    std::shared_ptr<const std::vector<std::uint32_t>> rows_;
    std::shared_ptr<const Schema> schema_;
};

}  // namespace altgrad

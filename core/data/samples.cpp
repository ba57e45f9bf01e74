#include "data/samples.hpp"

#include <algorithm>

#include "compute/elementwise.hpp"
#include "compute/parallel.hpp"

namespace altgrad {
namespace {

// Shuffled records are where the CPU can't guess. Once in one, it finds the rest by itself.
void fetch(std::span<const std::byte> record) {
    constexpr std::size_t line = 64;
    for (std::size_t at = 0; at < std::min(record.size(), 16 * line); at += line) {
        __builtin_prefetch(&record[at]);
    }
}

}  // namespace

Samples::Samples(Records records, std::vector<std::uint32_t> rows,
                 std::shared_ptr<const Schema> schema)
    : records_(std::move(records)),
      rows_(std::make_shared<const std::vector<std::uint32_t>>(std::move(rows))),
      schema_(std::move(schema)) {}

void Samples::gather_inputs(std::span<const std::uint32_t> picks, View inputs) const {
    const Scaling& scaling = schema_->input_scaling;
    records_.with_inputs([&](auto records) {
        parallel_for(picks.size(), grain_for(inputs.rows), [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                if (index + 2 < end) {
                    fetch(std::as_bytes(records.column((*rows_)[picks[index + 2]])));
                }
                scale_sample(records.column((*rows_)[picks[index]]).data(), scaling.offset.data(),
                             scaling.factor.data(), inputs.column(index));
            }
        });
    });
}

void Samples::gather_targets(std::span<const std::uint32_t> picks, std::array<float, 2> off_on,
                             View targets, std::span<std::int32_t> labels) const {
    const Scaling& scaling = schema_->target_scaling;
    std::ranges::fill(targets, off_on[0]);
    for (std::size_t index = 0; index < picks.size(); ++index) {
        const std::uint32_t row = (*rows_)[picks[index]];
        if (schema_->task == Task::classification) {
            labels[index] = records_.labels[row];
            targets(labels[index], index) = off_on[1];
        } else {
            scale_sample(records_.targets.column(row).data(), scaling.offset.data(),
                         scaling.factor.data(), targets.column(index));
        }
    }
}

}  // namespace altgrad

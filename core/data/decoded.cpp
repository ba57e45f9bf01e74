#include "data/decoded.hpp"

#include <fmt/ranges.h>

#include "base/checksum.hpp"
#include "base/error.hpp"
#include "data/csv/cells.hpp"
#include "data/each.hpp"

namespace altgrad {
namespace {

constexpr std::int32_t no_match = -1;

// For each of the data's classes, the number of the model's that has its name or its value.
std::vector<std::int32_t> matching_classes(const Decoded& data,
                                           const std::vector<std::string>& classes) {
    std::unordered_map<std::string, std::int32_t> numbers = places_of(classes);
    for (std::size_t index = 0; index < classes.size(); ++index) {
        numbers.emplace(plain_spelling(classes[index]), index);
    }
    std::vector<std::int32_t> matches;
    std::unordered_map<std::int32_t, std::string_view> matched;
    for (const std::string& name : data.outputs) {
        const auto found = numbers.find(numbers.contains(name) ? name : plain_spelling(name));
        const std::int32_t match =
            matches.emplace_back(found != numbers.end() ? found->second : no_match);
        if (const auto [earlier, is_new] = matched.emplace(match, name);
            match != no_match && !is_new && may_be_two_codes(any_number(name).value_or(0))) {
            throw InputError(
                "{} has the classes {:?} and {:?}, and the model has only {:?}; if they are one "
                "class, spell them alike",
                data.name, earlier->second, name, classes[match]);
        }
    }
    return matches;
}

Records relabelled(const Decoded& data, const std::vector<std::string>& classes) {
    const std::vector<std::int32_t> matches = matching_classes(data, classes);
    auto storage = std::make_shared<Storage>();
    storage->borrowed = data.records.owner;
    for (const std::int32_t label : data.records.labels) {
        if (matches[label] == no_match) {
            throw InputError("{} has the class {:?}, which is none of the model's {}", data.name,
                             data.outputs[label], classes.size());
        }
        storage->labels.push_back(matches[label]);
    }
    Records records = data.records;
    records.labels = storage->labels;
    records.owner = std::move(storage);
    return records;
}

template <class Range>
std::string_view bytes_of(const Range& range) {
    return {reinterpret_cast<const char*>(std::to_address(range.begin())),
            range.size() * sizeof(*range.begin())};
}

}  // namespace

std::unordered_map<std::string, std::int32_t> places_of(std::span<const std::string> words) {
    std::unordered_map<std::string, std::int32_t> places;
    for (std::size_t index = 0; index < words.size(); ++index) {
        places.emplace(words[index], index);
    }
    return places;
}

Records conformed(const Decoded& data, const Schema& model) {
    if (data.records.width() != model.input_count()) {
        throw InputError("{} has {} inputs, but the model takes {}", data.name,
                         data.records.width(), model.input_count());
    }
    if (data.task != model.task) {
        throw InputError("{} is for {}, but the model is for {}", data.name, name_of(data.task),
                         name_of(model.task));
    }
    if (data.task == Task::classification) {
        return relabelled(data, model.outputs);
    }
    if (data.outputs.size() != model.outputs.size()) {
        throw InputError("{} has {} targets, but the model gives {}", data.name,
                         data.outputs.size(), model.outputs.size());
    }
    return data.records;
}

// A checksum of the blocks' checksums, so that threads can share the work.
std::string checksum_of(const Decoded& data) {
    const Records& records = data.records;
    constexpr std::size_t block = 1 << 22;
    const std::string_view inputs = records.with_inputs([](auto view) { return bytes_of(view); });
    std::vector<std::string> sums((inputs.size() + block - 1) / block);
    each_in_parallel(sums.size(), [&](std::size_t index) {
        sums[index] = checksum(inputs.substr(index * block, block));
    });
    Checksum whole;
    for (const std::string& sum : sums) {
        whole.add(sum);
    }
    whole.add(fmt::format("{}", data.outputs));
    for (const Field& field : data.fields) {
        whole.add(fmt::format("{:?}{}", field.name, field.words));
    }
    return whole.add(bytes_of(records.labels)).add(bytes_of(records.targets)).finish();
}

}  // namespace altgrad

#include "report/comparison.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace altgrad {
namespace {

std::string value_of(const Outcome& outcome, const std::string& key) {
    if (key.empty()) {
        return outcome.variant.group;
    }
    const Setting* setting = find_setting(outcome.variant.varied, key);
    return setting != nullptr ? setting->value : "";
}

bool is_term(std::span<const Outcome* const> outcomes, const std::string& key) {
    std::map<std::string, std::set<std::string>> trainers_by_value;
    for (const Outcome* outcome : outcomes) {
        trainers_by_value[value_of(*outcome, key)].insert(outcome->trainers());
    }
    const std::set<std::string>& first = trainers_by_value.begin()->second;
    return trainers_by_value.size() > 1 && first.size() > 1 &&
           std::ranges::all_of(trainers_by_value,
                               [&](const auto& entry) { return entry.second == first; });
}

std::vector<std::string> term_keys(std::span<const Outcome* const> outcomes) {
    std::vector<std::string> keys{""};
    for (const Setting& setting : outcomes.front()->variant.varied) {
        keys.push_back(setting.key);
    }
    std::erase_if(keys, [&](const std::string& key) { return !is_term(outcomes, key); });
    return keys;
}

}  // namespace

std::vector<Comparison> comparisons(const Ranking& ranking) {
    std::vector<const Outcome*> outcomes = ranking.outcomes;
    std::ranges::sort(outcomes);  // they point into one list, which is in the study's order
    const std::vector<std::string> keys = term_keys(outcomes);
    std::erase_if(outcomes, [](const Outcome* outcome) { return outcome->finished().empty(); });
    std::vector<Comparison> all;
    for (const Outcome* outcome : outcomes) {
        std::vector<Setting> terms;
        std::ranges::transform(keys, std::back_inserter(terms), [&](const std::string& key) {
            return Setting{key, value_of(*outcome, key)};
        });
        auto found = std::ranges::find_if(all, [&](const Comparison& other) {
            return std::ranges::equal(other.terms, terms, {}, &Setting::value, &Setting::value);
        });
        if (found == all.end()) {
            found = all.insert(all.end(), {terms});
        }
        found->outcomes.push_back(outcome);
    }
    return all;
}

}  // namespace altgrad

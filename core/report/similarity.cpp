#include "report/similarity.hpp"

#include <algorithm>
#include <numeric>

#include "report/stored_weights.hpp"
#include "run/cosine.hpp"
#include "run/folder.hpp"
#include "run/predictions.hpp"

namespace altgrad {
namespace {

constexpr std::size_t piece_floats = 16384;

struct Member {
    std::size_t outcome;
    const RunStatus* run;
};

// The finished runs that have `file`, in the order of their outcomes.
std::vector<Member> runs_with(std::span<const Outcome* const> outcomes, std::string_view file) {
    std::vector<Member> members;
    for (std::size_t index = 0; index < outcomes.size(); ++index) {
        for (const RunStatus& run : outcomes[index]->status.runs) {
            if (run.result && fs::exists(run.folder / file)) {
                members.push_back({index, &run});
            }
        }
    }
    return members;
}

void add(PairTable& table, const Member& first, const Member& second, std::optional<double> value) {
    if (value) {
        PairMean& mean = table[{first.outcome, second.outcome}];
        mean.sum += *value;
        ++mean.pairs;
    }
}

double share_equal(std::span<const float> first, std::span<const float> second) {
    return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                                 std::equal_to()) /
           static_cast<double>(first.size());
}

void compare_predictions(std::span<const Member> members, Similarity& found) {
    struct Answers {
        Member member;
        std::vector<float> classes;
        std::string samples;
        double squares = dot(classes, classes);
    };
    std::vector<Answers> all;
    for (const Member& member : members) {
        unless_damaged([&] {
            const auto [classes, samples] = read_predictions(member.run->folder);
            all.push_back({member, {classes.begin(), classes.end()}, samples});
        });
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
        const Answers& own = all[index];
        for (const Answers& other : std::span(all).first(index)) {
            if (other.samples == own.samples && other.classes.size() == own.classes.size()) {
                add(found.cosine, other.member, own.member,
                    cosine(dot(other.classes, own.classes), other.squares, own.squares));
                add(found.agreement, other.member, own.member,
                    share_equal(other.classes, own.classes));
            }
        }
    }
}

// products[i][j], for j up to i, is the dot product of those two models' weights.
std::vector<std::vector<double>> dot_products(std::span<const StoredWeights> models,
                                              std::size_t layer, std::size_t floats) {
    std::vector products(models.size(), std::vector<double>(models.size()));
    std::vector<std::vector<float>> pieces(models.size());
    for (std::size_t first = 0; first < floats; first += piece_floats) {
        for (std::size_t i = 0; i < models.size(); ++i) {
            pieces[i].resize(std::min(piece_floats, floats - first));
            models[i].read(layer, first, pieces[i]);
            for (std::size_t j = 0; j <= i; ++j) {
                products[i][j] += dot(pieces[i], pieces[j]);
            }
        }
    }
    return products;
}

void compare_weights(std::span<const Member> members, Similarity& found) {
    const std::vector<std::size_t>& widths = members.front().run->result->widths;
    std::vector<StoredWeights> models;
    std::vector<Member> alike;
    for (const Member& member : members) {
        unless_damaged([&] {
            models.emplace_back(member.run->folder / run_files::model, widths);
            alike.push_back(member);
        });
    }
    for (std::size_t layer = 0; layer + 1 < widths.size(); ++layer) {
        found.weights.resize(std::max(found.weights.size(), layer + 1));
        const auto products = dot_products(models, layer, widths[layer] * widths[layer + 1]);
        for (std::size_t i = 0; i < alike.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) {
                add(found.weights[layer], alike[j], alike[i],
                    cosine(products[i][j], products[i][i], products[j][j]));
            }
        }
    }
}

}  // namespace

Similarity similarity_of(std::span<const Outcome* const> outcomes) {
    Similarity found;
    compare_predictions(runs_with(outcomes, run_files::predictions), found);

    std::map<std::pair<std::uint64_t, std::vector<std::size_t>>, std::vector<Member>> by_start;
    for (const Member& member : runs_with(outcomes, run_files::model)) {
        by_start[{member.run->seed, member.run->result->widths}].push_back(member);
    }
    for (const auto& [start, alike] : by_start) {
        if (alike.size() > 1) {
            compare_weights(alike, found);
        }
    }
    return found;
}

}  // namespace altgrad

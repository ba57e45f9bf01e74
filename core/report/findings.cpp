#include "report/findings.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace altgrad {

std::vector<Findings> findings_of(const Results& results) {
    std::vector<Findings> all;
    for (const Ranking& ranking : rankings(results)) {
        Findings& findings = all.emplace_back(ranking);
        for (const Comparison& comparison : comparisons(ranking)) {
            findings.compared.push_back({comparison, similarity_of(comparison.outcomes)});
        }
    }
    return all;
}

std::string similarity_csv(std::span<const Findings> findings) {
    std::string text = "data,first,second,measure,layer,pairs,mean\n";
    for (const auto& [ranking, compared] : findings) {
        for (const Compared& one : compared) {
            const auto add = [&, data = csv_cell(ranking.data_name)](const PairTable& table,
                                                                     const char* measure,
                                                                     const std::string& layer) {
                const std::vector<const Outcome*>& outcomes = one.comparison.outcomes;
                for (const auto& [pair, mean] : table) {
                    text += fmt::format("{},{},{},{},{},{},{}\n", data,
                                        csv_cell(outcomes[pair.first]->name),
                                        csv_cell(outcomes[pair.second]->name), measure, layer,
                                        mean.pairs, mean.value());
                }
            };
            add(one.similarity.cosine, "predictions_cosine", "");
            add(one.similarity.agreement, "predictions_equal", "");
            for (std::size_t layer = 0; layer < one.similarity.weights.size(); ++layer) {
                add(one.similarity.weights[layer], "weights_cosine", fmt::to_string(layer));
            }
        }
    }
    return text;
}

}  // namespace altgrad

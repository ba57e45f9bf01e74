// Which runs a study is made of.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace altgrad {

// The value that a varied or tuned key has.
struct Setting {
    std::string key;               // as the study names it
    std::string value;             // text as it is, anything else as TOML
    std::optional<double> number;  // of a number, or of a list of one such as hidden = [500]
};

// Checksums of a run's identity, bar its seed.
struct Fingerprint {
    std::string inputs;
    std::string libraries;  // empty where any will do

    bool operator==(const Fingerprint&) const = default;
};

// A point of the tuning grid.
struct Candidate {
    std::string name;                  // of its folder
    std::vector<Setting> tuned;        // bar keys that make no difference to this variant
    std::vector<std::string> at_edge;  // keys that have their least or greatest number here
    std::string trainers;              // "rsra-lsra, bp"
    Fingerprint fingerprint;           // known once the data is read
};

struct Variant {
    bool is_tuned() const { return candidates.size() > 1; }
    std::size_t trial_count() const { return is_tuned() ? candidates.size() : 0; }

    std::string name;   // of its folder
    std::string group;  // its name under study.variant, if any
    std::vector<Setting> varied;
    std::vector<Candidate> candidates;  // at least one
};

struct StudyLayout {
    std::size_t trial_count() const {
        std::size_t count = 0;
        for (const Variant& variant : variants) {
            count += variant.trial_count();
        }
        return count;
    }

    std::string name;
    std::vector<std::uint64_t> seeds;
    std::vector<Variant> variants;

    // The folders, relative to the study's, of runs that it made and no longer lists.
    std::vector<std::string> retired;
};

}  // namespace altgrad

// One decoded copy of a study's data, in a memory file that every worker maps.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/files.hpp"
#include "data/dataset.hpp"

namespace altgrad {

class SharedData {
public:
    SharedData();

    // As load_dataset, but each is read once. Returns where it is in the file.
    std::size_t share(const DataSettings& settings, const Schema* inherited);

    int descriptor() const { return file_.number(); }

private:
    struct Entry {
        DataSettings settings;
        std::optional<Schema> inherited;
        std::size_t position;
    };

    std::size_t store(std::string_view bytes);

    Descriptor file_;
    std::size_t size_ = 0;
    std::vector<Entry> entries_;

    // By checksum: data that is split or scaled in several ways is still stored once.
    std::map<std::string, std::size_t> positions_;
};

// Its records point into the file.
Dataset map_dataset(int descriptor, std::size_t position);

}  // namespace altgrad

// What is wanted from one of the user's own files.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/schema.hpp"

namespace altgrad {

enum class Purpose { training, testing, predicting };

struct Request {
    Purpose purpose = Purpose::training;
    const Schema* model = nullptr;  // its columns, kinds and task; null where they are to be found

    // As in DataSettings, but with one label file at most.
    std::vector<std::string> label;
    std::vector<std::string> features;
    std::vector<std::string> categorical;
    std::optional<Task> task;
};

}  // namespace altgrad

// A run that is ready to start: its data read, and everything checked that can be beforehand.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

#include "config/pipeline.hpp"
#include "data/dataset.hpp"
#include "model/model_file.hpp"

namespace altgrad {

struct Job {
    Pipeline pipeline;
    Dataset data;
    Architecture architecture;
    std::optional<InitialModel> initial;  // under init.from
};

// As load_dataset. Many jobs can share their data through one.
using DataLoader = std::function<Dataset(const DataSettings&, const Schema* inherited)>;

// Writes nothing, and applies the pipeline's compute settings to this process. Throws InputError.
Job prepare_job(Pipeline pipeline, const DataLoader& load = {});

std::vector<const Stage*> enabled_stages(const Pipeline& pipeline);

// "stage 2 (finetune)"
std::string describe(const Stage& stage);

// The network before its first stage.
Network initial_network(const Job& job);

}  // namespace altgrad

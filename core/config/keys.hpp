// Every key of the pipeline file, table by table. Which are `used` follows from the settings given.
#pragma once

#include "config/key.hpp"
#include "config/pipeline.hpp"

namespace altgrad {

Keys pipeline_keys(Pipeline& pipeline);  // bar "stage"
Keys data_keys(DataSettings& data, bool own_files);
Keys model_keys(ModelSettings& model);
Keys compute_keys(ComputeSettings& compute);

Keys stage_keys(Stage& stage);
Keys optimizer_keys(OptimizerSettings& optimizer);
Keys schedule_keys(Schedule& schedule);

Keys study_keys(std::vector<std::uint64_t>& seeds);

}  // namespace altgrad

#include "run/job.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/log.hpp"
#include "config/architecture.hpp"
#include "plugin/instance.hpp"
#include "run/memory.hpp"

namespace altgrad {
namespace {

template <class Enum>
void note_if_changed(std::string_view key, Enum saved, Enum chosen) {
    if (saved != chosen) {
        note(
            fmt::format("warning: the initial model was trained with {0} = \"{1}\", and this run "
                        "has model.{0} = \"{2}\"",
                        key, name_of(saved), name_of(chosen)));
    }
}

void check_initial_model(const Job& job) {
    const InitialModel& initial = *job.initial;
    const Architecture& wanted = job.architecture;
    const std::string file = job.pipeline.model.init.file.string();
    const std::vector<std::size_t> widths = widths_of(initial.layers);
    if (widths.front() != wanted.inputs() || widths.back() != wanted.outputs()) {
        throw InputError("{} has {} inputs and {} outputs, and the data has {} and {}", file,
                         widths.front(), widths.back(), wanted.inputs(), wanted.outputs());
    }
    if (widths != wanted.widths) {
        throw InputError("{} is a {} network, and the pipeline's is {}; write model.hidden = [{}]",
                         file, fmt::join(widths, "-"), fmt::join(wanted.widths, "-"),
                         fmt::join(widths.begin() + 1, widths.end() - 1, ", "));
    }
    const auto has_bias = [](const Layer& layer) { return layer.bias.rows() > 0; };
    if (!wanted.bias && std::ranges::any_of(initial.layers, has_bias)) {
        throw InputError("{} has biases, which model.bias = false would drop", file);
    }
    const std::string& first = enabled_stages(job.pipeline).front()->trainer->id;
    if (initial.trainer.needed && initial.trainer.id != first) {
        throw InputError("{} predicts only through the trainer \"{}\", so \"{}\" can't follow it",
                         file, initial.trainer.id, first);
    }
    if (initial.schema) {
        note("the inputs are scaled as the initial model's were, whatever data.scale says");
    }
    if (initial.architecture) {
        note_if_changed("activation", initial.architecture->activation, wanted.activation);
        note_if_changed("output", initial.architecture->output, wanted.output);
    }
}

// The usual ten epochs of a small table are a few dozen steps, too few to fit it.
void settle_epochs(Job& job) {
    constexpr std::size_t least_steps = 200;
    for (Stage& stage : job.pipeline.stages) {
        if (!stage.epochs) {
            const std::size_t steps = ceil_div(job.data.train.size(), stage.batch);
            stage.epochs = std::max(usual_epochs, ceil_div(least_steps, steps));
        }
    }
}

void check_stages(const Job& job) {
    const Problem problem{job.data.schema().task, job.data.train.size()};
    for (const Stage* stage : enabled_stages(job.pipeline)) {
        try {
            check_trainable(*stage->trainer, stage->options, job.architecture, problem);
        } catch (const InputError& error) {
            throw InputError("{}: {}", describe(*stage), error.what());
        }
    }
}

}  // namespace

Job prepare_job(Pipeline pipeline, const DataLoader& load) {
    Job job{.pipeline = std::move(pipeline)};
    use_compute(job.pipeline.compute);
    if (job.pipeline.model.init.kind == InitKind::from) {
        job.initial = load_initial_model(job.pipeline.model.init.file);
    }
    const Schema* inherited = job.initial && job.initial->schema ? &*job.initial->schema : nullptr;
    job.data = (load ? load : DataLoader(load_dataset))(job.pipeline.data, inherited);
    settle_epochs(job);
    job.architecture = architecture_for(job.pipeline.model, job.data.schema());
    job.pipeline.model.output = job.architecture.output;
    if (job.architecture.output == Output::linear &&
        job.data.schema().task == Task::classification) {
        job.pipeline.model.targets = job.architecture.targets;
    }
    if (job.initial) {
        check_initial_model(job);
    }
    check_stages(job);
    require_memory(memory_needed(job),
                   fmt::format("a {} network", fmt::join(job.architecture.widths, "-")),
                   "make model.hidden or the batch smaller");
    return job;
}

std::vector<const Stage*> enabled_stages(const Pipeline& pipeline) {
    std::vector<const Stage*> stages;
    for (const Stage& stage : pipeline.stages) {
        if (stage.enabled) {
            stages.push_back(&stage);
        }
    }
    return stages;
}

std::string describe(const Stage& stage) {
    return fmt::format("stage {} ({})", stage.number, stage.name);
}

Network initial_network(const Job& job) {
    if (!job.initial) {
        return random_network(job.architecture, job.pipeline.model.init, job.pipeline.seed);
    }
    Network network(job.architecture);
    for (std::size_t k = 0; k < network.layers.size(); ++k) {
        const Layer& saved = job.initial->layers[k];
        network.layers[k].weights = saved.weights;
        if (saved.bias.rows() > 0) {
            network.layers[k].bias = saved.bias;
        }
    }
    return network;
}

}  // namespace altgrad

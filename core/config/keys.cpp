#include "config/keys.hpp"

#include <algorithm>

namespace altgrad {
namespace {

using Pair = std::vector<double>;
using Words = std::vector<std::string>;

constexpr Range from_to(double min, double max) {
    return {Bound{min, false}, Bound{max, false}};
}

constexpr Range not_negative{Bound{0, false}};
constexpr Range positive{Bound{0, true}};
constexpr Range below_one{Bound{0, false}, Bound{1, true}};
constexpr Range an_epoch = from_to(1, 1e7);
constexpr Range a_weight = from_to(-1e6, 1e6);
constexpr Length two{2, 2};

// One column's name or a list of them. An empty list is not written.
Key columns_key(std::string name, Words& columns, std::string help) {
    return computed_key<Words>(
        std::move(name), std::move(help), [&](Words names) { columns = std::move(names); },
        [&] { return columns.empty() ? std::nullopt : std::optional(columns); }, {},
        Length{.min = 1, .brackets_optional = true});
}

// For arrays it names files, which are found as other paths are.
Key label_key(Words& label) {
    Key columns = columns_key("label", label, "The columns to predict, or the labels' files");
    columns.read = [&label, type = columns](const Node& node) {
        type.read(node);
        const std::vector<Node> items = read_items(node, type.option, *type.list);
        for (std::size_t index = 0; index < label.size(); ++index) {
            if (is_label_file(label[index])) {
                label[index] = read_path(items[index], type.option);
            }
        }
    };
    return columns;
}

// [low, high]
Key rising_pair_key(std::string name, std::string help, std::function<void(Pair)> set,
                    std::function<std::optional<Pair>()> get) {
    Key pair = computed_key<Pair>(std::move(name), std::move(help), std::move(set), std::move(get),
                                  a_weight, two);
    pair.read = [type = pair](const Node& node) {
        if (const Pair values = Codec<Pair>::read(node, type); values[0] >= values[1]) {
            node.place.refuse("the first number must be below the second");
        }
        type.read(node);
    };
    return pair;
}

Keys init_keys(InitSettings& init) {
    return {
        rising_pair_key(
            "uniform", "Weights are uniform between these two numbers",
            [&](Pair ends) { init.low = ends[0], init.high = ends[1]; },
            [&] { return Pair{init.low, init.high}; })
            .only_if(init.kind == InitKind::uniform),
        key("normal", init.deviation, "Weights are normal with this standard deviation",
            {Bound{0, true}, a_weight.max})
            .only_if(init.kind == InitKind::normal),
        key("from", init.file, "Weights come from this safetensors file")
            .only_if(init.kind == InitKind::from),
    };
}

// A table of one key. Overrides merge into it, so of several the latest counts.
void read_init_table(const Node& table, InitSettings& init) {
    const auto latest = std::ranges::max_element(table.children, {}, &Node::layer);
    if (latest == table.children.end() ||
        std::ranges::count(table.children, latest->layer, &Node::layer) > 1) {
        table.place.refuse("\"init\" takes one of uniform, normal and from");
    }
    Keys keys = init_keys(init);
    std::ranges::for_each(keys, [](Key& choice) { choice.used = true; });
    read_table({.children = {*latest}}, keys, {.where = "in \"init\""});
    init.kind = from_name<InitKind>(latest->key).value();
}

Key init_key(InitSettings& init) {
    Key choice = table_key("init", "The weights that training starts from", init_keys(init));
    choice.option.default_value = std::string();
    for (const InitKind kind :
         {InitKind::orthogonal, InitKind::xavier, InitKind::he, InitKind::fan_in}) {
        choice.option.choices.emplace_back(name_of(kind));
    }
    choice.read = [&init, words = choice.option](const Node& node) {
        if (node.is_table()) {
            read_init_table(node, init);
        } else if (node.text() && from_name<InitKind>(*node.text()) >= InitKind::uniform) {
            node.place.refuse("this \"init\" needs a value",
                              "{ uniform = [0, 1] }, { normal = 0.05 } or { from = \"FILE\" }");
        } else {
            init.kind =
                from_name<InitKind>(std::get<std::string>(read_scalar(node, words))).value();
        }
    };
    choice.write = [&init] {
        return init.kind < InitKind::uniform ? Codec<InitKind>::write(init.kind) : std::nullopt;
    };
    return choice;
}

Key options_key(Stage& stage) {
    Keys fields;
    for (const Option& option : stage.trainer->options) {
        fields.push_back({
            .option = option,
            .write =
                [&] {
                    const auto given = stage.options.find(option.name);
                    return Node::of(given == stage.options.end() ? option.default_value
                                                                 : given->second);
                },
        });
    }
    return table_key("options", "The trainer's own parameters", std::move(fields));
}

}  // namespace

Keys pipeline_keys(Pipeline& pipeline) {
    return {
        key("name", pipeline.name, "Names the run's folder; by default the file's stem"),
        key("seed", pipeline.seed, "Decides the initial weights, the batches and trainers' draws",
            not_negative),
        key("checkpoint_seconds", pipeline.checkpoint_seconds, "Time between checkpoints",
            from_to(0, 1e7)),
        table_key("data", "What to learn", data_keys(pipeline.data, !pipeline.data.source)),
        table_key("model", "The network", model_keys(pipeline.model)),
        table_key("compute", "Precision and threads", compute_keys(pipeline.compute)),
    };
}

Keys data_keys(DataSettings& data, bool own_files) {
    return {
        key("source", data.source, "A well-known data set").only_if(!own_files),
        key("dir", data.dir, "The folder with its files; otherwise they are downloaded once")
            .only_if(!own_files && data.source != Source::digits),
        key("train", data.train, "Your own training file").only_if(own_files),
        key("test", data.test, "Your own test file; otherwise 20% is held out").only_if(own_files),
        label_key(data.label).only_if(own_files),
        columns_key("features", data.features, "The input columns; by default all the others")
            .only_if(own_files),
        columns_key("categorical", data.categorical, "Columns of numbers to take as categories")
            .only_if(own_files),
        key("task", data.task, "By default judged from the label").only_if(own_files),
        key("scale", data.scale, "How inputs are scaled, fitted on training rows alone"),
        key("validation", data.validation, "Share of the training set held out", below_one),
        key("split_seed", data.split_seed, "Decides which rows are held out", not_negative),
    };
}

Keys model_keys(ModelSettings& model) {
    return {
        key("hidden", model.hidden, "Widths of the hidden layers", from_to(1, 1e7),
            Length{0, 1000}),
        key("activation", model.activation, "Of the hidden layers"),
        key("output", model.output, "With its loss; by default softmax, or linear in regression"),
        key("bias", model.bias, "Whether layers have biases"),
        init_key(model.init),
        rising_pair_key(
            "targets",
            "Under a linear output, the targets of the other classes and of the right one",
            [&](Pair ends) {
                model.targets = {static_cast<float>(ends[0]), static_cast<float>(ends[1])};
            },
            [&] {
                return model.targets
                           ? std::optional(Pair(model.targets->begin(), model.targets->end()))
                           : std::nullopt;
            })
            .only_if(model.output == Output::linear),
    };
}

Keys compute_keys(ComputeSettings& compute) {
    return {
        key("precision", compute.precision, "Of matrix products; weights and sums stay f32"),
        key("threads", compute.threads, "By default the cores this process may use",
            from_to(1, 1024)),
    };
}

Keys stage_keys(Stage& stage) {
    const bool descends = stage.trainer->level != Level::solver;
    return {
        key("name", stage.name, "For overrides and reports; by default the trainer's id"),
        // Read before the rest, since it decides what they are.
        computed_key<std::string>(
            "trainer", "The learning rule: `altgrad trainers` lists them",
            [](const std::string&) {}, [&] { return stage.trainer->id; }),
        key("enabled", stage.enabled, "false skips this stage"),
        options_key(stage),
        key("epochs", stage.epochs,
            "Passes over the training set; by default more for a small file of your own", an_epoch)
            .only_if(descends),
        key("batch", stage.batch, "Samples in a step", from_to(1, 1e9)).only_if(descends),
        key("shuffle", stage.shuffle, "Whether each epoch has an order of its own")
            .only_if(descends),
        key("reduction", stage.reduction, "Of the gradient over a batch").only_if(descends),
        table_key("optimizer", "By default the one that suits the trainer, or Adam",
                  optimizer_keys(stage.optimizer))
            .only_if(descends),
        table_key("schedule", "How the learning rate changes from epoch to epoch",
                  schedule_keys(stage.schedule))
            .only_if(descends),
        key("dropout", stage.dropout, "Share of hidden units dropped in each step", below_one)
            .only_if(stage.trainer->level == Level::signal),
        key("patience", stage.patience,
            "Stop after this many epochs with no gain on validation, and keep the best", an_epoch)
            .only_if(descends),
    };
}

Keys optimizer_keys(OptimizerSettings& optimizer) {
    using enum OptimizerKind;
    const OptimizerKind kind = optimizer.kind;
    return {
        key("kind", optimizer.kind, "With PyTorch's formulas and defaults"),
        key("lr", optimizer.lr, "Learning rate", not_negative),
        key("weight_decay", optimizer.weight_decay, "An L2 penalty; decoupled in adamw",
            not_negative),
        key("momentum", optimizer.momentum, "For sgd and rmsprop", below_one)
            .only_if(kind == sgd || kind == rmsprop),
        computed_key<Pair>(
            "betas", "For adam and adamw: decay of the first and second moments",
            [&](Pair betas) { optimizer.beta1 = betas[0], optimizer.beta2 = betas[1]; },
            [&] { return Pair{optimizer.beta1, optimizer.beta2}; }, below_one, two)
            .only_if(kind == adam || kind == adamw),
        key("alpha", optimizer.beta2, "For rmsprop: decay of the mean square", below_one)
            .only_if(kind == rmsprop),
        key("eps", optimizer.eps, "Added to the denominator; not for sgd", positive)
            .only_if(kind != sgd),
    };
}

Keys schedule_keys(Schedule& schedule) {
    using enum ScheduleKind;
    const bool falls = schedule.kind == linear || schedule.kind == cosine;
    return {
        key("kind", schedule.kind, "The rate is constant within an epoch"),
        key("at", schedule.at, "For step: the epochs after which the rate changes", an_epoch,
            Length{.min = 1})
            .only_if(schedule.kind == step),
        key("factor", schedule.factor, "For step: what multiplies the rate each time", positive)
            .only_if(schedule.kind == step),
        key("start", schedule.start, "For linear and cosine: epochs before the fall",
            from_to(0, 1e7))
            .only_if(falls),
        key("end", schedule.end,
            "For linear and cosine: the share of the rate that it falls towards", from_to(0, 1))
            .only_if(falls),
    };
}

Keys study_keys(std::vector<std::uint64_t>& seeds) {
    return {
        key("seeds", seeds, "Each variant runs once with each", not_negative, Length{.min = 1}),
        table_key("vary", "Keys with a list of values each; their product is run", {}),
        table_key("variant", "Named sets of overrides, each crossed with vary", {}),
        table_key("tune", "Keys with a list of values each; the best on validation is kept", {}),
    };
}

}  // namespace altgrad

// altgrad eval MODEL DATA
#include <memory>

#include "cli/commands.hpp"
#include "cli/model_command.hpp"
#include "cli/table.hpp"
#include "data/model_inputs.hpp"
#include "run/result.hpp"

namespace altgrad {
namespace {

struct EvalArguments : ModelArguments {
    std::vector<std::string> label;
};

void print_figures(const Figures& figures, const Samples& samples) {
    const std::string count = std::to_string(samples.size());
    if (figures.accuracy) {
        const std::array rows{
            Row{"rows", "accuracy", "loss"},
            Row{count, format_score(figures), fmt::format("{:.4f}", figures.loss)}};
        print_table(rows, ">>>");
        return;
    }
    std::vector<Row> rows{{"target", "rows", "RMSE", "R2"}};
    for (std::size_t target = 0; target < figures.targets.size(); ++target) {
        const TargetFit& fit = figures.targets[target];
        rows.push_back({samples.schema().outputs[target], count, fmt::format("{:.6g}", fit.rmse),
                        fmt::format("{:.4f}", fit.r2)});
    }
    print_table(rows, "<>>>");
}

int evaluate(Context& context, const EvalArguments& arguments) {
    Predictor model = arguments.load(context);
    const Samples samples = load_samples(arguments.data, arguments.label, model.schema());
    const Figures figures = model.evaluate(samples);
    if (context.json) {
        fmt::print("{}", to_json_text(figures));
    } else {
        print_figures(figures, samples);
    }
    return 0;
}

}  // namespace

void add_eval_command(const Command& program) {
    const auto arguments = std::make_shared<EvalArguments>();
    const Command command = program.subcommand("eval", "Measure a model on labelled data");
    arguments->declare(command);
    command.option("--label", "NAME", &arguments->label,
                   "The labels' column, array or file; by default the column it was trained on");
    command.action([arguments](Context& context) { return evaluate(context, *arguments); });
}

}  // namespace altgrad

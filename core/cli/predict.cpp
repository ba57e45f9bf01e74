// altgrad predict MODEL DATA
#include <fmt/ranges.h>
#include <unistd.h>

#include <memory>

#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/model_command.hpp"
#include "data/model_inputs.hpp"

namespace altgrad {
namespace {

struct PredictArguments : ModelArguments {
    bool probabilities = false;
};

// Collects rows of CSV, and writes them a batch at a time.
class Printer {
public:
    Printer(const Predictor& model, bool probabilities)
        : schema_(model.schema()), output_(model.output()), has_probabilities_(probabilities) {
        std::vector<std::string> heading;
        if (schema_.task == Task::classification) {
            heading.push_back(cell(schema_.labels.empty() ? "label" : schema_.labels.front()));
        }
        for (const std::string& name : schema_.outputs) {
            names_.push_back(cell(name));
            if (schema_.task == Task::regression || probabilities) {
                heading.push_back(probabilities ? cell("p_" + name) : cell(name));
            }
        }
        text_ = fmt::format("{}\n", fmt::join(heading, ","));
    }

    void add(ConstView scores) {
        const View outputs = outputs_.shaped(scores.rows, scores.cols);
        apply_output(output_, scores, outputs);
        for (std::size_t sample = 0; sample < scores.cols; ++sample) {
            const std::span<float> values = outputs.column(sample);
            if (schema_.task == Task::classification) {
                text_ += names_[predicted_class(scores.column(sample))];
                text_ += has_probabilities_ ? fmt::format(",{}", fmt::join(values, ",")) : "";
            } else {
                for (std::size_t target = 0; target < values.size(); ++target) {
                    values[target] =
                        static_cast<float>(schema_.target_scaling.unscaled(target, values[target]));
                }
                text_ += fmt::to_string(fmt::join(values, ","));
            }
            text_ += '\n';
        }
    }

    void flush() { write_all(out_, std::exchange(text_, {}), "to standard output"); }

private:
    std::string cell(const std::string& text) const {
        return csv_cell(::isatty(out_.number()) != 0 ? printable(text) : text);
    }

    const Schema& schema_;
    Output output_;
    bool has_probabilities_;
    Descriptor out_{::dup(STDOUT_FILENO)};
    std::vector<std::string> names_;
    Buffer outputs_;
    std::string text_;
};

int predict(Context& context, const PredictArguments& arguments) {
    if (context.json) {
        throw InputError("predict writes CSV, and has no --json");
    }
    Predictor model = arguments.load(context);
    if (arguments.probabilities && model.output() == Output::linear) {
        throw InputError("{} has a linear output, which gives no probabilities",
                         arguments.model.string());
    }
    Printer printer(model, arguments.probabilities);
    stream_inputs(arguments.data, model.schema(), [&](ConstView inputs) {
        printer.add(model.scores(inputs));
        printer.flush();
    });
    printer.flush();
    return 0;
}

}  // namespace

void add_predict_command(const Command& program) {
    const auto arguments = std::make_shared<PredictArguments>();
    const Command command =
        program.subcommand("predict", "Write a model's answer for each row, as CSV");
    arguments->declare(command);
    command.flag("--probabilities", &arguments->probabilities, "Add a column for each class");
    command.action([arguments](Context& context) { return predict(context, *arguments); });
}

}  // namespace altgrad

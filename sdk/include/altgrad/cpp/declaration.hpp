// What a trainer says about itself: its summary, its options and the optimizer that suits it.
#pragma once

#include <altgrad/plugin.h>

#include <array>
#include <charconv>
#include <cstdint>
#include <deque>
#include <functional>
#include <initializer_list>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace ag {

// One option's range, set by chaining: `.at_least(0).below(1)`.
class Option {
public:
    Option& at_least(double min) { return bound(option_.min, min, AG_HAS_MIN); }
    Option& above(double min) { return bound(option_.min, min, AG_HAS_MIN | AG_EXCLUDES_MIN); }
    Option& at_most(double max) { return bound(option_.max, max, AG_HAS_MAX); }
    Option& below(double max) { return bound(option_.max, max, AG_HAS_MAX | AG_EXCLUDES_MAX); }

    Option& one_of(std::initializer_list<const char*> choices) {
        choices_ = choices;
        choices_.push_back(nullptr);
        option_.choices = choices_.data();
        return *this;
    }

private:
    template <class Options>
    friend class Declaration;

    Option& bound(double& end, double value, std::uint32_t flags) {
        end = value;
        option_.bounds |= flags;
        return *this;
    }

    ag_option option_{};
    std::vector<const char*> choices_;
};

// `Options` is a struct of bools, numbers and std::strings, whose initializers are the defaults.
// Names, help and choices are string literals.
template <class Options>
class Declaration {
public:
    void summary(const char* line) { summary_ = line; }

    // Applies where the pipeline names no optimizer, e.g. `ag::sgd(0.05, 0.9)`.
    void optimizer(const ag_optimizer& suggested) { optimizer_ = suggested; }

    template <class T, class Owner>
    Option& option(const char* name, T Owner::* member, const char* help) {
        Option& declared = options_.emplace_back();
        ag_option& option = declared.option_;
        option.struct_size = sizeof(ag_option);
        option.name = name;
        option.help = help;
        if constexpr (std::is_same_v<T, std::string>) {
            option.type = AG_OPTION_TEXT;
            option.default_value.text = (defaults_.*member).c_str();
            setters_.emplace_back([member](Options& to, ag_value from) { to.*member = from.text; });
        } else {
            describe_number(declared, defaults_.*member);
            setters_.emplace_back([member, name](Options& to, ag_value from) {
                to.*member = narrow<T>(from.number, name);
            });
        }
        pointers_.push_back(&option);
        return declared;
    }

    void describe(ag_trainer& trainer) const {
        trainer.summary = summary_;
        trainer.options = pointers_.data();
        trainer.option_count = static_cast<std::uint32_t>(pointers_.size());
        trainer.optimizer = optimizer_ ? &*optimizer_ : nullptr;
    }

    Options parse(const ag_value* values) const {
        Options options = defaults_;
        for (const auto& set : setters_) {
            set(options, *values++);
        }
        return options;
    }

private:
    // The host checks the declared range; the member's type may have a smaller one.
    template <class T>
    static T narrow(double number, const char* name) {
        if (number < static_cast<double>(std::numeric_limits<T>::lowest()) ||
            number > static_cast<double>(std::numeric_limits<T>::max())) {
            throw std::out_of_range(std::string("option \"") + name + "\" is too far from 0");
        }
        return static_cast<T>(number);
    }

    template <class T>
    static void describe_number(Option& declared, T value) {
        ag_option& option = declared.option_;
        option.default_value.number = static_cast<double>(value);
        if constexpr (std::is_same_v<T, bool>) {
            option.type = AG_OPTION_BOOL;
        } else if constexpr (std::is_integral_v<T>) {
            option.type = AG_OPTION_INT;
            // The host reads 64-bit numbers, which a narrower member would wrap around.
            constexpr bool is_narrow = sizeof(T) < sizeof(std::int64_t);
            if constexpr (std::is_unsigned_v<T> || is_narrow) {
                declared.at_least(std::numeric_limits<T>::min());
            }
            if constexpr (is_narrow) {
                declared.at_most(std::numeric_limits<T>::max());
            }
        } else {
            option.type = AG_OPTION_REAL;
            // By way of its digits, so that users read 0.1F as 0.1, not as 0.10000000149.
            std::array<char, 32> digits{};
            const char* end =
                std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
            std::from_chars(digits.data(), end, option.default_value.number);
        }
    }

    const char* summary_ = "";
    Options defaults_{};
    std::optional<ag_optimizer> optimizer_;
    std::deque<Option> options_;  // a deque, so that pointers_ stay valid
    std::vector<const ag_option*> pointers_;
    std::vector<std::function<void(Options&, ag_value)>> setters_;
};

}  // namespace ag

// Structs as JSON objects, with each field listed once for both reading and writing:
//
//     void fields(Fields& field, Colour& colour) { field("red", colour.red); }
#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "base/error.hpp"

namespace altgrad {

using Json = nlohmann::ordered_json;

// An optional field is left out when it has no value.
class Fields {
public:
    explicit Fields(Json& written) : written_(&written) {}
    explicit Fields(const Json& read) : read_(&read) {}

    template <class T>
    void operator()(const std::string& key, T& value) {
        if (written_ != nullptr) {
            (*written_)[key] = value;
        } else {
            read_->at(key).get_to(value);
        }
    }

    template <class T>
    void operator()(const std::string& key, std::optional<T>& value) {
        if (written_ != nullptr ? value.has_value() : read_->contains(key)) {
            (*this)(key, value ? *value : value.emplace());
        }
    }

    // A list that is left out when empty.
    template <class T>
    void if_any(const std::string& key, T& values) {
        if (written_ != nullptr ? !values.empty() : read_->contains(key)) {
            (*this)(key, values);
        }
    }

    bool has(const std::string& key) const { return read_ != nullptr && read_->contains(key); }

private:
    Json* written_ = nullptr;
    const Json* read_ = nullptr;
};

template <class T>
concept HasFields = requires(Fields field, T value) { fields(field, value); };

template <HasFields T>
void to_json(Json& json, const T& value) {
    json = Json::object();
    Fields field(json);
    fields(field, const_cast<T&>(value));  // only read
}

template <HasFields T>
void from_json(const Json& json, T& value) {
    Fields field(json);
    fields(field, value);
}

// Text that is not UTF-8 is mended rather than refused.
inline std::string json_text(const Json& json, int indent = -1) {
    return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

// Returns use(the parsed text). Any fault in it is an InputError that names `source`.
template <class Use>
auto read_json(std::string_view source, std::string_view text, const Use& use) {
    try {
        return use(Json::parse(text));
    } catch (const std::exception& error) {
        throw InputError("can't read {}: {}", source, error.what());
    }
}

}  // namespace altgrad

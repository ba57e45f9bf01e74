// CSV and TSV. The input's length picks the settings.
#include "target.hpp"

void altgrad::fuzz(const std::string& bytes) {
    const std::array<DataSettings, 4> settings{
        {{.scale = Scale::standard},
         {.label = {"1", "2"}, .validation = 0.3},
         {.label = {"y"}, .features = {"a", "b"}},
         {.categorical = {"1"}, .task = Task::classification}}};
    train_and_predict(bytes, settings[bytes.size() % settings.size()]);
}

// .npy, .npz and IDX.
#include "data/own/array_files.hpp"
#include "target.hpp"

void altgrad::fuzz(const std::string& bytes) {
    if (is_array_file(bytes)) {
        train_and_predict(bytes,
                          bytes.starts_with("PK") ? DataSettings{} : DataSettings{.label = {"1"}});
    }
}

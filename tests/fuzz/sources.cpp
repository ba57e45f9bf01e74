// What the public data sets come in: gzip around tar around CIFAR's records, or around IDX.
#include "data/sources/sources.hpp"

#include "data/formats/archive.hpp"
#include "data/formats/array.hpp"
#include "target.hpp"

void altgrad::fuzz(const std::string& bytes) {
    const Bytes file = gunzipped({"input", bytes});
    if (file.view.starts_with('\0')) {
        const Array array = parse_idx(file);
        std::vector<double> last(array.width());
        array.read(array.count() - 1, last);
        return;
    }
    for (const auto& [name, member] : unpack(file)) {
        const Records records = parse_cifar({&member, 1}, member.view.size() % 2 == 0 ? 100 : 10);
        expect(records.labels.size() == records.count());
    }
}

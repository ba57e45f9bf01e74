// A CSV or TSV file as records.
#pragma once

#include "data/csv/column_reader.hpp"
#include "data/own/labels.hpp"

namespace altgrad {

// All of it throws InputError.
class Table {
public:
    // `stream` and `request` outlive this.
    Table(ByteStream& stream, const Request& request);
    Table(const Table&) = delete;
    Table& operator=(const Table&) = delete;

    // Every row that has its labels. Without a model, columns of row ids are left out.
    Decoded read_all();

    // To predict: the next rows, or none at the end.
    Decoded read_some(std::size_t most);

private:
    bool read_labels(std::span<LabelColumn> labels);
    void read_inputs(RowStore& cells);
    Decoded start() const;
    void finish(Decoded& data) const;
    void doubt_first_row(const LabelColumn& label) const;
    void leave_out_ids(Decoded& data, std::size_t unlabelled);

    const Request& request_;
    TableReader rows_;
    std::vector<ColumnReader> inputs_;
    std::vector<ColumnReader> labels_;
};

}  // namespace altgrad

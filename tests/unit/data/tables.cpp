// What is made of the user's own tables.
#include <fmt/format.h>

#include <random>

#include "data/model_inputs.hpp"
#include "fixtures.hpp"

namespace altgrad::testing {
namespace {

using Words = std::vector<std::string>;

const std::string clean =
    "age,pay,town,result\n30,1.5,Nice,yes\n50,,Lyon,no\n10,4.5,,yes\n"
    "70,0,Lyon,no\n";
const Grid clean_inputs{{30, 1.5, 0, 0, 1}, {50, 2, 0, 1, 0}, {10, 4.5, 1, 0, 0}, {70, 0, 0, 1, 0}};

// With the same text as its test set, so that all rows train.
Dataset load(const Scratch& scratch, const std::string& text, DataSettings settings = {}) {
    settings.train = settings.test = scratch.write("t.csv", text);
    settings.scale = Scale::none;
    return load_dataset(settings);
}

Words names_of_columns(const Dataset& data) {
    Words names;
    std::ranges::transform(data.schema().columns, std::back_inserter(names), &Column::name);
    return names;
}

template <class Row>
std::string table(std::string header, int rows, const Row& row) {
    for (int index = 0; index < rows; ++index) {
        header += "\n" + row(index);
    }
    return header;
}

Grid streamed(const Scratch& scratch, const std::string& text, const Schema& model) {
    Grid grid;
    stream_inputs(scratch.write("new.csv", text), model, [&](ConstView inputs) {
        for (std::size_t sample = 0; sample < inputs.cols; ++sample) {
            grid.emplace_back(inputs.column(sample).begin(), inputs.column(sample).end());
        }
    });
    return grid;
}

}  // namespace

TEST_CASE("a table as people save it gives the clean one's inputs and classes") {
    const Scratch scratch;
    const std::string rows = clean.substr(clean.find('\n') + 1);
    const std::string european =
        "AGE;Pay;town;result\r\n30;1,5;Nice;yes\r\n50;NA;Lyon;no\r\n\r\n10;4,5;n/a;yes\r\n"
        "70;0;Lyon;no";
    const std::string tabbed =
        "age\tpay\ttown\tresult\r30\t+1.5\tNice\tyes\r50\t?\tLyon\tno\r1e1\t4.5\t\tyes\r"
        "70.0\t0\tLyon\tno\r";
    const std::string padded =
        " age , \"pay\",town,result,\n30, \"1,5\" ,Nice ,yes,\n50,#N/A,\"Lyon\",no,\n"
        "10,\"4,5\",None,yes,\n70,0,Lyon\u00a0,no,\n";
    const std::string from_pandas =
        ",age,pay,town,result\n7,30,1.5,Nice,yes\n2,50,,Lyon,no\n9,10,4.5,,yes\n4,70,0,Lyon,no";
    const std::string from_r =
        "age,pay,town,result\nA,30,1.5,Nice,yes\nB,50,,Lyon,no\nC,10,4.5,,yes\nD,70,0,Lyon,no";
    for (const std::string& text :
         Words{clean, gzip(clean), "\ufeff" + clean, rows, "Survey 2024\n\n" + clean,
               "Survey, by town,,\n,,,\n" + clean, "sep=,\n" + clean, "Survey\n" + rows,
               "# " + clean, "0,1,2,3\n" + rows, "0,1,2,Target\n" + rows, clean + "\n \n,,,\n",
               clean + "99,99,Paris,\n99,99,Paris,NA\n", european, tabbed, padded, from_pandas,
               from_r}) {
        CAPTURE(text);
        const Dataset data = load(scratch, text);
        CHECK(inputs_of(data.train) == clean_inputs);
        CHECK(inputs_of(data.test) == clean_inputs);
        CHECK(classes_of(data.train) == Words{"yes", "no", "yes", "no"});
        CHECK(classes_of(data.test) == classes_of(data.train));
    }
}

TEST_CASE("what is wrong or ambiguous in a table is refused with its place") {
    const Scratch scratch;
    for (const auto& [text, message] : Files{
             {"", "t.csv is empty"},
             {"a,b\n", "has no rows with a label"},
             {"a b\n1 2\n", "has one column"},
             {clean + "old,1,Nice,no", "t.csv:6: column 1 (\"age\") has \"old\", which is not a n"},
             {"a,y\nx,0\nx,1\nx,0\n1,1\n2,0\n", "t.csv:2: column 1 (\"a\") has \"x\""},
             {clean + "1,inf,Nice,no", ":6: column 2 (\"pay\") has \"inf\""},
             {clean + "1,1e39,Nice,no", "too large"},
             {clean + "1,\"2,5\",Nice,no", "as plain as -1234.5"},
             {"a,y\n$1,p\n$2,q\n$1,p\n", "as plain as"},
             {"a,y\n\"1,200\",p\n900,q\n", "may mean thousands or decimals"},
             {"a;y\n1.200;p\n900;q\n", "may mean thousands or decimals"},
             {clean + "1,2,Nice", ":6: the row that starts with \"1\" has 3 cells"},
             {clean + "1,2,5,Nice,", "has 5 cells"},
             {clean + "1,2,N\xeemes,no", ":6: \"N\\xeemes\" is not UTF-8"},
             {std::string("\xff\xfe"
                          "a\0,\0b\0\n\0",
                          10),
              "is not UTF-8"},
             {"a,a,y\n1,2,p\n2,1,q\n", "columns 1 and 2 are both called \"a\""},
             {"a,y\n52,5,p\n17,2,q\n", "has 3 cells"},
             {"400,410,kind\n1,2,p\n2,1,q\n1,1,p\n2,2,q\n",
              ":1: column 3 has \"kind\", which no other"},
             {"a,y\n1,p\n" + std::string(1'000'000, ','), "over the limit of 1000000 cells"},
             {"a,y\n1,p\n2,p\n", "nothing to learn"},
             {"a,y\n1,p\n1,q\n2,r\n2,s\n3,t\n", "5 different values in 5 rows"}}) {
        CAPTURE(text);
        CHECK_THROWS_WITH(load(scratch, text), ContainsSubstring(message));
    }
    CHECK_THROWS_WITH(load(scratch, clean, {.label = {"reslt"}}),
                      ContainsSubstring("did you mean \"result\"?"));
    CHECK_THROWS_WITH(load(scratch, clean, {.features = {"age", "result"}}),
                      ContainsSubstring("\"result\" is used twice"));
    CHECK_THROWS_WITH(load(scratch, clean, {.task = Task::regression}),
                      ContainsSubstring(":2: column 4 (\"result\") has \"yes\""));
}

TEST_CASE("a stray word far down a column is found, and so are words that start far down") {
    const Scratch scratch;
    const std::string text =
        table("a,b,y", 500, [](int row) { return fmt::format("{},,{}", row % 7, row % 2); });
    CHECK_THROWS_WITH(load(scratch, text + "\nx,,1"), ContainsSubstring(":502: column 1"));
    CHECK(load(scratch, text + "\n1,x,1").schema().columns[1].categories == Words{"", "x"});
    CHECK(load(scratch, text + "\nx,,1", {.categorical = {"a"}}).schema().input_count() == 8);
}

TEST_CASE("a table of words alone has a header unless its first row recurs") {
    const Scratch scratch;
    const std::string rows = "red,big,p\nblue,big,q\nred,small,q\nblue,small,p\n";
    CHECK(names_of_columns(load(scratch, "hue,size,kind\n" + rows)) == Words{"hue", "size"});
    CHECK(load(scratch, rows).train.size() == 4);
    CHECK(load(scratch, "0,1,2\n3,1,1\n").train.size() == 2);
    CHECK(load(scratch, "5,target\n3,other\n4,target\n").train.size() == 3);
    CHECK(load(scratch, "400,410,kind\n1,2,p\n2,1,q\n", {.label = {"Kind"}}).train.size() == 2);
}

TEST_CASE("labels keep their spelling and order, and accents are one however they are stored") {
    const Scratch scratch;
    CHECK(load(scratch, "a,y\n1,10\n1,02\n2,2.0\n").schema().outputs == Words{"02", "10"});
    CHECK(load(scratch, "a,y\n1,None\n2,Mild\n1,NA\n").schema().outputs == Words{"Mild", "None"});
    const Dataset data = load(scratch, "E\u0301té,a\né,1\ne\u0301,2\nf,1\n", {.label = {"été"}});
    CHECK(classes_of(data.train) == Words{"é", "é", "f"});
}

TEST_CASE("the task is judged from the label, or asked for") {
    const Scratch scratch;
    const auto task = [&](int count, double first, double step, std::optional<Task> given = {}) {
        const std::string text = table("a,y", 200, [&](int row) {
            return fmt::format("{},{}", row % 3, first + (step * (row % count)));
        });
        return load(scratch, text, {.task = given}).schema().task;
    };
    CHECK(task(2, -1, 2) == Task::classification);
    CHECK(task(10, 0, 1) == Task::classification);
    CHECK(task(40, 25, 3) == Task::regression);
    CHECK(task(20, 0, 0.3) == Task::regression);
    CHECK_THROWS_WITH(task(5, 1, 1), ContainsSubstring("5 different numbers from 1 to 5") &&
                                         ContainsSubstring("Set data.task"));
    CHECK(task(5, 1, 1, Task::regression) == Task::regression);
}

TEST_CASE("row ids are left out and named, unless they are listed") {
    const Scratch scratch;
    const std::string text = table("n,name,order_id,pay,y", 40, [](int row) {
        return fmt::format("{},p{},{},{},{}", 900000001 + (row * 7 % 40), row, row * 97, row * 31,
                           row % 2);
    });
    CHECK(names_of_columns(load(scratch, text)) == Words{"pay"});
    CHECK_THAT(scratch.notes, ContainsSubstring("lists them: \"n\", \"name\", \"order_id\""));
    CHECK(names_of_columns(load(scratch, text, {.features = {"4", "N"}})) == Words{"pay", "n"});
}

TEST_CASE("nothing is fitted on rows that are held out") {
    const Scratch scratch;
    std::vector<std::string> cells(60);
    const auto held_out = [&] {
        const std::string text = table("a,b,y,z", 60, [&](int row) {
            return fmt::format("{},{}.5,{}", cells[row], row, row % 4);
        });
        return load_dataset({.train = scratch.write("t.csv", text),
                             .label = {"y", "z"},
                             .scale = Scale::standard,
                             .validation = 0.25});
    };
    std::mt19937 random(5);
    std::ranges::generate(cells, [&] { return fmt::format("{},c{}", random() % 9, random() % 3); });
    const Dataset before = held_out();
    REQUIRE(std::array{before.validation.size(), before.test.size()} == std::array{12UL, 12UL});
    for (const Samples& samples : {before.validation, before.test}) {
        for (const std::uint32_t row : samples.rows()) {
            cells[row] = row % 2 == 0 ? "1000,new" : ",";
        }
    }
    const Dataset after = held_out();
    CHECK(after.schema() == before.schema());
    CHECK(inputs_of(after.train) == inputs_of(before.train));
    CHECK_THAT(scratch.notes, ContainsSubstring("24 in \"b\""));
    double sum = 0;
    for (const std::vector<float>& targets : targets_of(after.train)) {
        sum += targets[0];
    }
    CHECK(std::abs(sum) < 1e-4);
}

TEST_CASE("a model finds its columns by name, or by place where there is no header") {
    const Scratch scratch;
    const Schema model = load(scratch, clean).schema();
    const Grid expected{{20, 2, 0, 0, 1}, {21, 7, 0, 0, 0}};
    for (const char* text : {"Town,note,pay,AGE\nNice,x,,20\nRome,y,7,21\n",
                             "20,,Nice\n21,7,Rome\n", "20,,Nice,\n21,7,Rome,no\n"}) {
        CHECK(streamed(scratch, text, model) == expected);
    }
    CHECK_THAT(scratch.notes,
               ContainsSubstring("unseen in training") && ContainsSubstring("1 in \"town\""));
    CHECK(streamed(scratch, "age,pay,town\n", model).empty());
    CHECK_THROWS_WITH(streamed(scratch, "age,town\n1,Nice\n", model),
                      ContainsSubstring("has no column \"pay\""));
    CHECK_THROWS_WITH(streamed(scratch, "1,2\n", model), ContainsSubstring("the model takes 3"));
    CHECK_THROWS_WITH(load_samples(scratch.write("e.csv", clean + "1,1,Nice,maybe"), {}, model),
                      ContainsSubstring("the class \"maybe\""));
}

TEST_CASE("a table that starts from its own model gets the same split and inputs") {
    const Scratch scratch;
    const DataSettings settings{
        .train = scratch.write(
            "t.csv",
            table("a,b,y", 120,
                  [](int row) { return fmt::format("{}.5,c{},{}", row, row % 5, row % 12); })),
        .scale = Scale::standard};
    const Dataset first = load_dataset(settings);
    const Dataset second = load_dataset(settings, &first.schema());
    CHECK(inputs_of(second.test) == inputs_of(first.test));
    CHECK(classes_of(second.test) == classes_of(first.test));
}

}  // namespace altgrad::testing

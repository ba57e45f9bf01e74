// Chooses who computes a product, and which thread takes which part of it.
#include "compute/product.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "compute/engines.hpp"
#include "compute/kernels.hpp"
#include "compute/parallel.hpp"

namespace altgrad {
namespace {

// Work is counted in steps of one 16 x 16 block by one term of its sums: about 16 cycles.
constexpr std::size_t finishing_steps = 8;
constexpr std::size_t steps_worth_a_thread = 768;

struct Grid {
    std::size_t down = 1;
    std::size_t across = 1;
};

// The division whose busiest thread has the least to do. A thread packs all the rows and columns
// that it needs, so squarish parts are best. But weights are divided by rows wherever that is
// nearly as even: each then stays in one core's cache, from the forward pass to the update.
Grid choose_grid(std::size_t panels, std::size_t strips, std::size_t parts, bool has_weights) {
    Grid best;
    std::size_t least = SIZE_MAX;
    for (std::size_t down = std::min(parts, panels); down >= 1; --down) {
        const std::size_t across = std::min(parts / down, strips);
        const std::size_t rows = ceil_div(panels, down);
        const std::size_t cols = ceil_div(strips, across);
        const std::size_t cost =
            has_weights ? rows * cols * (across == 1 ? 4 : 5) : (4 * rows * cols) + rows + cols;
        if (cost < least) {
            least = cost;
            best = {down, across};
        }
    }
    return best;
}

// Where the part numbered `part` of `parts` starts, among `count` rows or columns.
std::size_t border(std::size_t count, std::size_t part, std::size_t parts, bool of_triangle) {
    const std::size_t panels = ceil_div(count, panel_rows);
    const double share = std::sqrt(static_cast<double>(part) / static_cast<double>(parts));
    const std::size_t panel =
        of_triangle ? std::lround(static_cast<double>(panels) * share) : panels * part / parts;
    return std::min(panel * panel_rows, count);
}

// W' D for a narrow D. Dividing its rows would make each thread fetch the others' weights, so the
// terms are divided instead, as W's rows are, and only the partial sums travel.
void multiply_by_terms(const Product& product, std::size_t parts) {
    thread_local Buffer memory;
    const Region whole{0, 0, product.a.rows(), product.b.cols()};
    const View partial = memory.shaped(whole.rows * whole.cols, parts);
    const auto sums_of = [&](std::size_t part) {
        return View{&partial(0, part), whole.rows, whole.cols};
    };
    run_parts(parts, [&](std::size_t part) {
        const std::size_t first = border(product.a.cols(), part, parts, false);
        Product share{product.a, product.b, Store{Panels::dense(sums_of(part))}};
        for (ConstPanels* source : {&share.a.source, &share.b.source}) {
            source->data = source->at(first, 0);
            source->rows = border(source->rows, part + 1, parts, false) - first;
        }
        multiply_by_tiles(share, whole);
    });
    for (std::size_t part = 1; part < parts; ++part) {
        std::ranges::transform(partial.column(0), partial.column(part), partial.data, std::plus());
    }
    finish(product.outcome, whole, sums_of(0));
}

void multiply_on_threads(const Product& product) {
    const std::size_t rows = product.a.rows();
    const std::size_t cols = product.b.cols();
    const std::size_t panels = ceil_div(rows, panel_rows);
    const std::size_t strips = ceil_div(cols, panel_rows);
    const std::size_t steps = panels * strips * (product.a.cols() + finishing_steps);
    const std::size_t parts =
        std::clamp<std::size_t>(steps / steps_worth_a_thread, 1, thread_count());
    const bool is_backward =
        product.a.source.is_packed && product.a.transposed && !product.b.transposed;
    if (is_backward && parts > 1 && parts * std::max(4 * cols, panel_rows) <= product.a.cols()) {
        multiply_by_terms(product, parts);
        return;
    }
    const bool has_weights =
        product.a.source.is_packed || std::holds_alternative<Update>(product.outcome);
    const Grid grid =
        product.lower ? Grid{parts, 1} : choose_grid(panels, strips, parts, has_weights);
    run_parts(grid.down * grid.across, [&](std::size_t part) {
        const std::size_t down = part / grid.across;
        const std::size_t across = part % grid.across;
        Region region{border(rows, down, grid.down, product.lower),
                      border(cols, across, grid.across, false)};
        region.rows = border(rows, down + 1, grid.down, product.lower) - region.row;
        region.cols = border(cols, across + 1, grid.across, false) - region.col;
        multiply_by_tiles(product, region);
    });
}

// The tiles are faster than oneDNN in f32, but have no code for AMX. Its speed repays the library's
// extra passes over the operands once each of their numbers is used often enough.
bool suits_library(const Product& product) {
    return precision_in_use() == Precision::bf16 && has_amx() &&
           std::min({product.a.rows(), product.a.cols(), product.b.cols()}) >= 64;
}

}  // namespace

void multiply(const Product& product) {
    const Engine engine = engine_in_use();
    if (engine == Engine::library || (engine == Engine::automatic && suits_library(product))) {
        multiply_by_library(product);
    } else {
        multiply_on_threads(product);
    }
}

}  // namespace altgrad

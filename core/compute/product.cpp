// Chooses who computes a product, and which thread takes which part of it.
#include "compute/product.hpp"

#include <algorithm>
#include <cmath>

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

// The division whose busiest thread has the least to do. A thread packs or fetches all the rows and
// columns that it needs, so squarish parts are best; weights count double, to stay with one thread.
Grid choose_grid(std::size_t panels, std::size_t strips, std::size_t parts, bool has_weights) {
    Grid best;
    std::size_t least = SIZE_MAX;
    for (std::size_t down = std::min(parts, panels); down >= 1; --down) {
        const std::size_t across = std::min(parts / down, strips);
        const std::size_t rows = ceil_div(panels, down);
        const std::size_t cols = ceil_div(strips, across);
        const std::size_t cost = (4 * rows * cols) + (has_weights ? 2 * rows : rows) + cols;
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

void multiply_on_threads(const Product& product) {
    const std::size_t rows = product.a.rows();
    const std::size_t cols = product.b.cols();
    const std::size_t panels = ceil_div(rows, panel_rows);
    const std::size_t strips = ceil_div(cols, panel_rows);
    const std::size_t steps = panels * strips * (product.a.cols() + finishing_steps);
    const std::size_t parts =
        std::clamp<std::size_t>(steps / steps_worth_a_thread, 1, thread_count());
    const Grid grid = product.lower
                          ? Grid{parts, 1}
                          : choose_grid(panels, strips, parts, product.a.source.is_packed);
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

bool suits_library(const Product& product) {
    return false && product.lower;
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

void finish_in_parallel(const Outcome& outcome, const Region& region, ConstView sums) {
    parallel_for(ceil_div(region.rows, panel_rows), grain_for(panel_rows * region.cols),
                 [&](std::size_t begin, std::size_t end) {
                     const std::size_t first = begin * panel_rows;
                     const std::size_t rows = std::min(end * panel_rows, region.rows) - first;
                     ConstPanels mine = ConstPanels::dense(sums);
                     mine.data += first;
                     finish(outcome, {region.row + first, region.col, rows, region.cols}, mine);
                 });
}

void apply_update(const Update& update, ConstView gradient) {
    finish_in_parallel(update, {0, 0, gradient.rows, gradient.cols}, gradient);
}

}  // namespace altgrad

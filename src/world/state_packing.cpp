#include "world/state_packing.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "grid/grid.hpp"

namespace brasa::world {
namespace {

using Word = uint64_t;  // as wide as a texel

/// Counts of words. Those that are kept follow it.
struct Run {
    uint32_t zeros, kept;
};

template <typename T>
T read(std::span<const std::byte> bytes, size_t offset) {
    T value{};
    std::memcpy(&value, bytes.subspan(offset, sizeof value).data(), sizeof value);
    return value;
}

/// All but the tiles of live bricks. The atlas has a rim too, which nothing writes.
void clear_around_tiles(std::span<std::byte> field, const grid::GridShape& pool, int scale,
                        const std::vector<bool>& is_live) {
    const ivec3 size(pool.field_size(scale));
    const int side = BRICK_SIDE * scale + 2, rim = ATLAS_INSET - 1;
    const auto clear = [&](std::span<std::byte> row, int first, int count) {
        std::ranges::fill(
            row.subspan(sizeof(Word) * static_cast<size_t>(first), sizeof(Word) * static_cast<size_t>(count)),
            std::byte{0});
    };
    const size_t row_bytes = sizeof(Word) * static_cast<size_t>(size.x);
    for (int z = -rim; z < size.z - rim; ++z) {
        for (int y = -rim; y < size.y - rim; ++y, field = field.subspan(row_bytes)) {
            const bool in_rim = y < 0 || z < 0 || y / side >= pool.tiles.y || z / side >= pool.tiles.z;
            const int first_slot = (z / side * pool.tiles.y + y / side) * pool.tiles.x;
            clear(field, 0, rim);
            clear(field, size.x - rim, rim);
            for (int x = 0; x < pool.tiles.x; ++x) {
                const int slot = first_slot + x;
                if (in_rim || !is_live[static_cast<size_t>(slot)]) clear(field, rim + x * side, side);
            }
        }
    }
}

/// A free slot still holds what its last brick left there.
void clear_free_bricks(std::span<std::byte> state, const gpu::Sections& sections, const std::string& pool_name) {
    const auto section = [&](const char* name) {
        const auto found = sections.find(pool_name + name);
        return found != sections.end() ? state.subspan(found->second.offset, found->second.bytes) : state.first(0);
    };
    const std::span<const std::byte> owners = section("brick owners"), along = section("bricks along");
    if (owners.empty() || along.size() != sizeof(ivec3)) return;
    const grid::GridShape pool{.pooled = true, .tiles = read<ivec3>(along, 0)};
    const size_t slots = owners.size() / sizeof(ivec4);
    const glm::dvec3 tiles(pool.tiles);
    if (glm::any(glm::lessThan(pool.tiles, ivec3(1))) || tiles.x * tiles.y * tiles.z != static_cast<double>(slots) ||
        slots > grid::most_bricks) {
        fail(BRASA_ERROR_ARGUMENT, "the state is damaged: \"{}bricks along\" does not count its bricks", pool_name);
    }
    std::vector<bool> is_live(slots);
    for (size_t slot = 0; slot < slots; ++slot) is_live[slot] = read<uvec4>(owners, slot * sizeof(uvec4)).w != NOBODY;
    const auto clear_by_slot = [&](std::span<std::byte> all) {
        const size_t each = all.size() / slots;
        for (size_t slot = 0; slot < slots; ++slot) {
            if (!is_live[slot]) std::ranges::fill(all.subspan(slot * each, each), std::byte{0});
        }
    };
    clear_by_slot(section("pressure"));
    clear_by_slot(section("cells"));
    // These lie level after level.
    std::span<std::byte> levels = section("conductances");
    const size_t per_cell = levels.size() / COARSE_CELLS;
    for (size_t cells = FINISHED_CELLS; cells > 0; cells /= 8) {
        clear_by_slot(levels.first(cells * per_cell));
        levels = levels.subspan(cells * per_cell);
    }
    for (const char* name : {"velocity", "scalars", "dye", "accelerations", "particle velocity", "particle density"}) {
        const std::span<std::byte> field = section(name);
        for (const int scale : {1, 2, 4}) {
            const glm::u64vec3 size(pool.field_size(scale));
            if (field.size() == sizeof(Word) * size.x * size.y * size.z)
                clear_around_tiles(field, pool, scale, is_live);
        }
    }
}

std::vector<std::byte> runs_of(std::span<const std::byte> body) {
    const size_t words = body.size() / sizeof(Word);
    const auto is_zero = [&](size_t word) { return word >= words || read<Word>(body, word * sizeof(Word)) == 0; };
    std::vector<std::byte> runs;
    for (size_t at = 0; at < words;) {
        Run run{};
        for (; at < words && run.zeros < UINT32_MAX && is_zero(at); ++at) ++run.zeros;
        // A lone zero costs no more than the run that would skip it.
        for (; at < words && run.kept < UINT32_MAX && !(is_zero(at) && is_zero(at + 1)); ++at) ++run.kept;
        for (const auto part : {std::span<const std::byte>(std::as_bytes(std::span(&run, 1))),
                                body.subspan((at - run.kept) * sizeof(Word), run.kept * sizeof(Word))})
            runs.insert(runs.end(), part.begin(), part.end());
    }
    return runs;
}

/// Calls `visit(offset in the whole body, the bytes kept there)`, and returns the whole body's length.
uint64_t for_each_run(std::span<const std::byte> runs, const auto& visit) {
    uint64_t end = 0;
    while (!runs.empty()) {
        const Run run = runs.size() >= sizeof(Run) ? read<Run>(runs, 0) : Run{};
        const uint64_t kept = uint64_t{run.kept} * sizeof(Word);
        if (runs.size() < sizeof run + kept) fail(BRASA_ERROR_ARGUMENT, "the state is damaged: a run is cut off");
        end += uint64_t{run.zeros} * sizeof(Word);
        visit(end, runs.subspan(sizeof run, kept));
        end += kept;
        runs = runs.subspan(sizeof run + kept);
    }
    return end;
}

}  // namespace

uint64_t pack_state(std::span<std::byte> state) {
    gpu::StateHead head = gpu::head_of(state);
    if (head.whole_bytes != 0) return head.bytes;
    state = state.first(head.bytes);
    const gpu::Sections sections = gpu::sections_of(state);
    for (const auto& [name, section] : sections) {
        constexpr std::string_view owners = "brick owners";
        if (name.ends_with(owners) && !name.starts_with("box "))
            clear_free_bricks(state, sections, name.substr(0, name.size() - owners.size()));
    }
    const std::vector<std::byte> runs = runs_of(state.subspan(sizeof head));
    if (sizeof head + runs.size() >= head.bytes) return head.bytes;
    head.whole_bytes = std::exchange(head.bytes, sizeof head + runs.size());
    std::memcpy(state.data(), &head, sizeof head);
    std::ranges::copy(runs, state.begin() + sizeof head);
    return head.bytes;
}

gpu::Buffer unpack_state(gpu::Device& device, std::span<const std::byte> state) {
    gpu::StateHead head = gpu::head_of(state);
    if (head.whole_bytes == 0) return {};
    const auto runs = state.first(head.bytes).subspan(sizeof head);
    if (sizeof head + for_each_run(runs, [](uint64_t, auto) {}) != head.whole_bytes)
        fail(BRASA_ERROR_ARGUMENT, "the state is damaged: its runs do not add up to {} bytes", head.whole_bytes);
    head.bytes = std::exchange(head.whole_bytes, 0);
    gpu::Buffer whole(device, gpu::scratch("unpacked state"), head.bytes, BRASA_BUFFER_STAGING);
    std::ranges::fill(whole.bytes(), std::byte{0});
    std::memcpy(whole.mapped(), &head, sizeof head);
    for_each_run(runs, [&](uint64_t offset, std::span<const std::byte> kept) {
        std::ranges::copy(kept, whole.bytes().subspan(sizeof head + offset).begin());
    });
    return whole;
}

}  // namespace brasa::world

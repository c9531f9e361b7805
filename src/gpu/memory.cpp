#include "gpu/memory.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "gpu/device.hpp"

namespace brasa::gpu {
namespace {

double in_mebibytes(uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

void subtract_retired(brasa_memory_report& report, uint64_t bytes) {
    report.retired -= bytes;
    report.total -= bytes;
    report.allocations -= bytes > 0 ? 1 : 0;
}

}  // namespace

void Retire::operator()(Allocation* allocation) const noexcept {
    allocation->owner->retire(allocation);
}

bool Allocation::serves(brasa_resource_type wanted_type, const brasa_resource_desc& wanted) const {
    return type == wanted_type && desc.bytes == wanted.bytes && desc.use == wanted.use &&
           desc.format == wanted.format && desc.kind == wanted.kind && std::ranges::equal(desc.size, wanted.size);
}

/// A prepared one that the host never touches need not wait for its frames: the queue orders its old uses before the
/// new.
std::unique_ptr<Allocation> Memory::take_retired(brasa_resource_type type, const brasa_resource_desc& desc) {
    for (Allocation** link = &retired_; *link != nullptr && desc.use == BRASA_BUFFER_DEVICE; link = &(*link)->next) {
        if ((*link)->generation != store_.generation || !(*link)->serves(type, desc)) continue;
        std::unique_ptr<Allocation> taken(std::exchange(*link, (*link)->next));
        subtract_retired(report_, taken->made.bytes);
        return taken;
    }
    return nullptr;
}

OwnedAllocation Memory::begin(brasa_resource_type type, Tag tag, const brasa_resource_desc& desc) {
    std::unique_ptr<Allocation> allocation = store_.take(type, desc);
    uint64_t made_at = recordings_;
    if (!allocation) {
        allocation = take_retired(type, desc);
        // One that is still in flight must never count as unused.
        if (allocation) made_at = allocation->made_at;
    }
    if (!allocation) allocation = std::make_unique<Allocation>(Allocation{.type = type, .desc = desc});
    allocation->owner = this;
    allocation->tag = tag;
    allocation->made_at = made_at;
    return OwnedAllocation(allocation.release());
}

OwnedAllocation Memory::create(brasa_resource_type type, Tag tag, brasa_resource_desc desc) {
    desc.struct_size = sizeof desc;
    desc.kind = tag.kind;
    desc.name = tag.name;
    OwnedAllocation allocation = begin(type, tag, desc);
    const brasa_new_resource& made = allocation->made;
    if (made.handle == 0) {
        allocate(*allocation, desc);
    } else if (desc.use == BRASA_BUFFER_READ_BACK) {
        std::memset(made.mapped, 0, desc.bytes);
    }
    bytes_of(tag.kind) += made.bytes;
    report_.total += made.bytes;
    report_.allocations += made.bytes > 0 ? 1 : 0;
    keep_if_rehearsed(*allocation);
    return allocation;
}

void Memory::keep_if_rehearsed(Allocation& allocation) const {
    if (is_rehearsal_) allocation.generation = store_.generation;
}

void Memory::allocate(Allocation& allocation, brasa_resource_desc desc) {
    const brasa_backend& backend = device_.backend();
    const brasa_resource_type type = allocation.type;
    const Tag tag = allocation.tag;
    const uint64_t budget = device_.def().memory_budget != 0 ? device_.def().memory_budget : UINT64_MAX;
    // With room for the back end's padding.
    while (store_.bytes_held + desc.bytes + desc.bytes / 4 > budget && store_.evict()) {
    }
    // Claimed first, since a rehearsal may be allocating too.
    desc.most_bytes = budget - std::min(budget, store_.bytes_held.fetch_add(desc.bytes));
    brasa_new_resource made{.bytes = desc.bytes};
    const auto function = type == BRASA_RESOURCE_BUFFER ? backend.create_buffer : backend.create_image;
    const brasa_result result = made.bytes > desc.most_bytes ? BRASA_ERROR_LIMIT : function(backend.user, &desc, &made);
    store_.bytes_held -= desc.bytes;
    if (result == BRASA_OK) allocation.made.handle = made.handle;  // so that a failure below destroys it
    if (made.bytes > desc.most_bytes) {
        fail(BRASA_ERROR_LIMIT,
             "the memory_budget of {:.1f} MiB has no room for {:.1f} MiB for the {}: {:.1f} MiB are in use, and {:.1f} "
             "MiB wait for frames in flight",
             in_mebibytes(device_.def().memory_budget), in_mebibytes(made.bytes), tag.name,
             in_mebibytes(report_.total - report_.retired), in_mebibytes(report_.retired));
    }
    if (result != BRASA_OK) {
        device_.check(result, fmt::format("allocating {:.1f} MiB for the {}, beside the {:.1f} MiB in use",
                                          in_mebibytes(made.bytes), tag.name, in_mebibytes(report_.total))
                                  .c_str());
    }
    if (made.handle == 0 || (desc.use != BRASA_BUFFER_DEVICE && made.mapped == nullptr))
        fail(BRASA_ERROR_ARGUMENT, "the back end gave no {} for the {}, yet no error",
             made.handle == 0 ? "handle" : "address", tag.name);
    allocation.made = made;
    store_.bytes_held += made.bytes;
}

brasa_memory_report Memory::report() const {
    brasa_memory_report report = report_;
    report.prepared = store_.bytes_idle;
    report.total += report.prepared;
    return report;
}

void Memory::retire(Allocation* allocation) noexcept {
    bytes_of(allocation->tag.kind) -= allocation->made.bytes;
    report_.retired += allocation->made.bytes;
    const bool unused = allocation->made_at == recordings_ && open_recordings_ == 0;
    // A host with no frames in flight has nothing pending, but for the recording that is open, unless that can wait.
    const brasa_host_def& def = device_.def();
    const bool is_idle = def.frames_in_flight == 0 && (open_recordings_ == 0 || def.on_wait != nullptr);
    if (is_idle) free_retired();
    if (unused || is_idle) return destroy(allocation);
    allocation->retired_in = frame_;
    allocation->next = std::exchange(retired_, allocation);
}

void Memory::begin_frame() {
    const uint32_t in_flight = device_.def().frames_in_flight;
    if (++frame_ >= in_flight) free_retired_before(frame_ - in_flight + 1);
}

void Memory::free_retired() {
    free_retired_before(UINT64_MAX);
}

void Memory::free_retired_before(uint64_t frame) {
    Allocation** link = &retired_;
    while (*link != nullptr && (*link)->retired_in >= frame) link = &(*link)->next;
    while (*link != nullptr) destroy(std::exchange(*link, (*link)->next));
}

void Memory::end_recording() {
    --open_recordings_;
    ++recordings_;
}

void Memory::destroy(Allocation* allocation) noexcept {
    std::unique_ptr<Allocation> gone(allocation);
    subtract_retired(report_, gone->made.bytes);
    store_.give_back(std::move(gone));
}

uint64_t& Memory::bytes_of(brasa_memory_kind kind) {
    if (kind == BRASA_MEMORY_PERSISTENT) return report_.persistent;
    return kind == BRASA_MEMORY_SCRATCH ? report_.scratch : report_.renderer;
}

uint64_t Memory::left_in_budget() const {
    const uint64_t budget = device_.def().memory_budget;
    return budget == 0 ? UINT64_MAX : budget - report_.total;
}

uint64_t Memory::left_in_heap() const {
    const uint64_t all = device_.backend().memory_bytes;
    return all == 0 ? UINT64_MAX : all - std::min(all, report_.total);
}

}  // namespace brasa::gpu

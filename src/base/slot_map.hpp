// Objects behind handles that can be told stale.
#pragma once

#include <algorithm>
#include <optional>
#include <ranges>
#include <vector>

#include "base/error.hpp"

namespace brasa {

template <typename Handle>
bool is_none(Handle handle) {
    return handle.slot == 0 && handle.generation == 0;
}

template <typename Handle>
bool same(Handle a, Handle b) {
    return a.slot == b.slot && a.generation == b.generation;
}

/// Objects never move, and the lowest free slot is taken first.
template <typename Handle, typename T>
class SlotMap {
public:
    struct Slot {
        Handle handle;
        std::optional<T> object;
    };

    /// `noun` names the kind of object in messages.
    SlotMap(const char* noun, uint32_t capacity) : noun_(noun), capacity_(capacity) { slots_.reserve(capacity); }

    /// The slot that the next insert() will take.
    [[nodiscard]] uint32_t next_slot() const {
        const auto free = std::ranges::find_if(slots_, [](const Slot& slot) { return !slot.object; });
        const auto index = static_cast<uint32_t>(free - slots_.begin());
        if (index == capacity_) fail(BRASA_ERROR_LIMIT, "a context has room for {} of kind {}", capacity_, noun_);
        return index;
    }

    Handle insert(T object) {
        const uint32_t index = next_slot();
        if (index == slots_.size()) slots_.push_back({{index, 0}, std::nullopt});
        Slot& slot = slots_[index];
        slot.object.emplace(std::move(object));
        ++slot.handle.generation;
        return slot.handle;
    }

    void erase(Handle handle) {
        static_cast<void>(at(handle));
        slots_[handle.slot].object.reset();
    }

    [[nodiscard]] const T* find(Handle handle) const {
        if (handle.slot >= slots_.size()) return nullptr;
        const Slot& slot = slots_[handle.slot];
        return slot.object && same(slot.handle, handle) ? &*slot.object : nullptr;
    }

    [[nodiscard]] const T& at(Handle handle) const {
        const T* object = find(handle);
        if (object != nullptr) return *object;
        fail(BRASA_ERROR_STALE_HANDLE, "the {} handle {}", noun_, is_none(handle) ? "is none" : "is stale");
    }

    T& at(Handle handle) { return const_cast<T&>(std::as_const(*this).at(handle)); }

    /// The live objects, in slot order.
    auto all() { return live(slots_); }
    [[nodiscard]] auto all() const { return live(slots_); }

    /// Theirs, in the same order.
    [[nodiscard]] auto handles() const {
        return slots_ | std::views::filter([](const Slot& slot) { return slot.object.has_value(); }) |
               std::views::transform(&Slot::handle);
    }

    /// Calls `visit` with each live object's slot, and the object.
    template <typename Visit>
    void for_each(const Visit& visit) {
        for (Slot& slot : slots_) {
            if (slot.object) visit(slot.handle.slot, *slot.object);
        }
    }

    [[nodiscard]] const char* noun() const { return noun_; }

private:
    static auto live(auto& slots) {
        return slots | std::views::filter([](const Slot& slot) { return slot.object.has_value(); }) |
               std::views::transform([](auto& slot) -> auto& { return *slot.object; });
    }

    const char* noun_;
    uint32_t capacity_;
    std::vector<Slot> slots_;
};

}  // namespace brasa

#include "gpu/state.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <set>

#include "base/error.hpp"

namespace brasa::gpu {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 12> signature{"Brasa state"};

struct SectionHead {
    std::array<char, 56> name;  ///< padded with zeros
    uint64_t bytes;
};

// The largest texel, to which a copy's offset must be aligned.
constexpr uint64_t alignment = 16;
static_assert(sizeof(StateHead) == 32 && sizeof(SectionHead) == 64);

constexpr uint64_t padded(uint64_t bytes) {
    return (bytes + alignment - 1) / alignment * alignment;
}

template <typename Head>
Head read_head(std::span<const std::byte> mapped, uint64_t offset) {
    if (mapped.size() - offset < sizeof(Head)) fail(BRASA_ERROR_ARGUMENT, "the state is cut off");
    Head head{};
    std::memcpy(&head, &mapped[offset], sizeof head);
    return head;
}

class Measurer final : public StateVisitor {
public:
    void buffer(std::string_view /*name*/, const Buffer& member) override { add(member.size()); }
    void image(std::string_view /*name*/, const Image& member) override { add(member.packed_bytes()); }

    uint64_t total = sizeof(StateHead);

private:
    std::span<const std::byte> host_section(std::string_view /*name*/, std::span<const std::byte> own) override {
        add(own.size());
        return own;
    }

    void add(uint64_t bytes) { total += sizeof(SectionHead) + padded(bytes); }
};

class Saver final : public StateVisitor {
public:
    Saver(const Commands& commands, brasa_resource buffer, std::span<std::byte> mapped)
        : commands_(commands), buffer_(buffer), mapped_(mapped) {}

    void buffer(std::string_view name, const Buffer& member) override {
        commands_.read_back(member.handle(), buffer_,
                            BufferCopy{.target_offset = add(name, member.size()), .bytes = member.size()});
    }

    void image(std::string_view name, const Image& member) override {
        commands_.read_back(member, buffer_, add(name, member.packed_bytes()));
    }

private:
    std::span<const std::byte> host_section(std::string_view name, std::span<const std::byte> own) override {
        std::ranges::copy(own, mapped_.subspan(add(name, own.size())).begin());
        return own;
    }

    /// Returns where the section's contents go.
    uint64_t add(std::string_view name, uint64_t bytes) {
        SectionHead head{.bytes = bytes};
        const std::string whole = full_name(name);
        if (whole.size() >= head.name.size()) fail(BRASA_ERROR_INTERNAL, "the name \"{}\" is too long", whole);
        std::ranges::copy(whole, head.name.begin());
        std::memcpy(&mapped_[end_], &head, sizeof head);
        const uint64_t start = end_ + sizeof head;
        end_ = start + padded(bytes);
        std::ranges::fill(mapped_.subspan(start + bytes, padded(bytes) - bytes), std::byte{0});
        return start;
    }

    const Commands& commands_;
    brasa_resource buffer_;
    std::span<std::byte> mapped_;
    uint64_t end_ = sizeof(StateHead);
};

/// Visits twice: to check that the state fits, and after begin_restoring() to restore it.
class Restorer final : public StateVisitor {
public:
    Restorer(brasa_resource buffer, std::span<const std::byte> mapped)
        : buffer_(buffer), mapped_(mapped.first(head_of(mapped).bytes)), sections_(sections_of(mapped_)) {}

    void begin_restoring(const Commands& commands) {
        for (const auto& [name, section] : sections_) {
            if (!visited_.contains(name))
                fail(BRASA_ERROR_ARGUMENT, "the state has \"{}\", and the context does not", name);
        }
        commands_ = &commands;
    }

    void buffer(std::string_view name, const Buffer& member) override {
        const uint64_t offset = find(name, member.size());
        if (restores()) commands_->copy(buffer_, member.handle(), {.source_offset = offset, .bytes = member.size()});
    }

    void image(std::string_view name, const Image& member) override {
        const uint64_t offset = find(name, member.packed_bytes());
        if (restores()) commands_->copy(buffer_, offset, member);
    }

    void list(std::string_view name, const Buffer& member) override {
        const uint64_t bytes = std::clamp<uint64_t>(section(full_name(name)).size(), 1, member.size());
        const uint64_t offset = find(name, bytes);
        if (restores()) commands_->copy(buffer_, member.handle(), {.source_offset = offset, .bytes = bytes});
    }

    [[nodiscard]] std::span<const std::byte> section(const std::string& name) const {
        const auto found = sections_.find(name);
        return found != sections_.end() ? mapped_.subspan(found->second.offset, found->second.bytes) : mapped_.first(0);
    }

    [[nodiscard]] bool has(std::string_view name, bool /*is_saved*/) const override {
        return sections_.contains(full_name(name));
    }

    [[nodiscard]] uint32_t format() const override { return read_head<StateHead>(mapped_, 0).format; }
    [[nodiscard]] const Commands* restoring() const override { return commands_; }

private:
    std::span<const std::byte> host_section(std::string_view name, std::span<const std::byte> own) override {
        return mapped_.subspan(find(name, own.size()), own.size());
    }

    uint64_t find(std::string_view name, uint64_t bytes) {
        const std::string whole = full_name(name);
        const auto found = sections_.find(whole);
        if (found == sections_.end()) {
            fail(BRASA_ERROR_ARGUMENT, "the context has \"{}\", and the state does not", whole);
        }
        const Section& section = found->second;
        if (section.bytes != bytes) {
            fail(BRASA_ERROR_ARGUMENT, "\"{}\" takes {} bytes in the state, and {} in the context", whole,
                 section.bytes, bytes);
        }
        visited_.insert(whole);
        return section.offset;
    }

    brasa_resource buffer_;
    std::span<const std::byte> mapped_;
    Sections sections_;
    std::set<std::string> visited_;
    const Commands* commands_ = nullptr;
};

}  // namespace

void StateVisitor::enter(std::string_view owner, uint32_t index) {
    owner_ = fmt::format("{} {}/", owner, index);
}

bool StateVisitor::flag(std::string_view name, bool& member) {
    const std::byte own{member};
    const bool saved = host_section(name, {&own, 1})[0] != std::byte{0};
    if (restores()) member = saved;
    return saved;
}

void StateVisitor::expect(std::string_view name, std::span<const std::byte> own) {
    if (!std::ranges::equal(host_section(name, own), own)) {
        fail(BRASA_ERROR_ARGUMENT, "\"{}\" differs between the state and the context", full_name(name));
    }
}

StateHead head_of(std::span<const std::byte> mapped) {
    const auto head = read_head<StateHead>(mapped, 0);
    if (head.signature != signature) fail(BRASA_ERROR_ARGUMENT, "the buffer holds no saved state");
    if (head.format == 0 || head.format > state_format) {
        fail(BRASA_ERROR_ARGUMENT, "the state has format {}, and this library reads up to {}", head.format,
             state_format);
    }
    if (head.bytes > mapped.size()) {
        fail(BRASA_ERROR_ARGUMENT, "the state is cut off after {} of its {} bytes", mapped.size(), head.bytes);
    }
    if (head.bytes < sizeof head) fail(BRASA_ERROR_ARGUMENT, "the state is damaged: it is shorter than its head");
    return head;
}

Sections sections_of(std::span<const std::byte> state) {
    Sections sections;
    for (uint64_t offset = sizeof(StateHead); offset < state.size();) {
        const auto head = read_head<SectionHead>(state, offset);
        offset += sizeof head;
        const auto name_end = std::ranges::find(head.name, '\0');
        const bool is_text = std::all_of(head.name.begin(), name_end, [](char c) { return c >= ' ' && c <= '~'; });
        if (!is_text || head.bytes > state.size() - offset ||
            !sections.try_emplace({head.name.begin(), name_end}, Section{offset, head.bytes}).second) {
            fail(BRASA_ERROR_ARGUMENT, "the state is damaged at byte {}", offset - sizeof head);
        }
        offset += padded(head.bytes);
    }
    return sections;
}

uint64_t measure_state(Stateful& subject) {
    Measurer measurer;
    subject.visit_state(measurer);
    return measurer.total;
}

void save_state(Stateful& subject, const Commands& commands, brasa_resource buffer, std::span<std::byte> mapped) {
    commands.require_image_copies();
    const StateHead head{.signature = signature, .format = state_format, .bytes = measure_state(subject)};
    if (head.bytes > mapped.size()) {
        fail(BRASA_ERROR_ARGUMENT, "the state takes {} bytes, and the buffer has {}", head.bytes, mapped.size());
    }
    std::memcpy(mapped.data(), &head, sizeof head);
    commands.pass("save_state");
    commands.full_barrier();
    Saver saver(commands, buffer, mapped);
    subject.visit_state(saver);
    commands.full_barrier();
}

std::span<const std::byte> find_section(std::span<const std::byte> mapped, const std::string& name) {
    return Restorer(0, mapped).section(name);
}

void restore_state(Stateful& subject, const Commands& commands, brasa_resource buffer,
                   std::span<const std::byte> mapped) {
    commands.require_image_copies();
    Restorer restorer(buffer, mapped);
    subject.visit_state(restorer);
    restorer.begin_restoring(commands);
    commands.pass("restore_state");
    commands.full_barrier();
    subject.visit_state(restorer);
    commands.full_barrier();
}

}  // namespace brasa::gpu

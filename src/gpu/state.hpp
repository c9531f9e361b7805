// What carries from step to step, as named sections of a host's buffer. docs/jobs.md has the layout.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "gpu/commands.hpp"

namespace brasa::gpu {

/// Once a release has written a format, any change to a section needs a new one, and a migration from the old.
constexpr uint32_t state_format = 2;

struct StateHead {
    std::array<char, 12> signature;
    uint32_t format;
    uint64_t bytes;        ///< of it all
    uint64_t whole_bytes;  ///< of one that is packed; else 0
};

/// Throws unless all of a state is there, in a format that this version reads.
StateHead head_of(std::span<const std::byte> mapped);

struct Section {
    uint64_t offset, bytes;
};
using Sections = std::map<std::string, Section>;

/// Of a state that is not packed, and is cut to its length.
Sections sections_of(std::span<const std::byte> state);

/// Each class with state lists it once, in a visit_state() that serves to measure, save, check and restore. It may
/// change its members only if restores(). Names and contents are a stored format: see `state_format`.
class StateVisitor {
public:
    StateVisitor() = default;
    virtual ~StateVisitor() = default;
    StateVisitor(const StateVisitor&) = delete;
    StateVisitor& operator=(const StateVisitor&) = delete;

    /// Starts the names of the sections that follow, as in "gas 3/age".
    void enter(std::string_view owner, uint32_t index);

    /// Plain data with no padding.
    template <typename T>
    void value(std::string_view name, T& member) {
        values(name, std::span(&member, 1));
    }

    template <typename T, size_t count>
    void values(std::string_view name, std::span<T, count> members) {
        static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
        const std::span<std::byte> bytes = std::as_writable_bytes(members);
        const std::span<const std::byte> saved = host_section(name, bytes);
        if (restores()) std::copy(saved.begin(), saved.end(), bytes.begin());
    }

    /// Returns the state's own, on which further sections may depend.
    bool flag(std::string_view name, bool& member);

    /// For a section that only some states have: whether this one does. `is_saved` says so for one that is written.
    [[nodiscard]] virtual bool has(std::string_view /*name*/, bool is_saved) const { return is_saved; }

    /// What is fixed at creation, and so must be the same where the state is restored.
    template <typename T>
    void fixed(std::string_view name, const T& member) {
        expect(name, std::as_bytes(std::span(&member, 1)));
    }

    virtual void buffer(std::string_view name, const Buffer& member) = 0;

    /// The same for a buffer that is filled from its start, so that a state may hold a shorter one.
    virtual void list(std::string_view name, const Buffer& member) { buffer(name, member); }

    virtual void image(std::string_view name, const Image& member) = 0;

    /// Of the state that is read or written.
    [[nodiscard]] virtual uint32_t format() const { return state_format; }

    /// Null unless it restores. What is recorded here comes before the later sections' copies, with no barrier.
    [[nodiscard]] virtual const Commands* restoring() const { return nullptr; }
    [[nodiscard]] bool restores() const { return restoring() != nullptr; }

protected:
    /// Returns the bytes that the state has.
    virtual std::span<const std::byte> host_section(std::string_view name, std::span<const std::byte> own) = 0;

    [[nodiscard]] std::string full_name(std::string_view name) const { return owner_ + std::string(name); }

private:
    void expect(std::string_view name, std::span<const std::byte> own);

    std::string owner_;
};

class Stateful {
public:
    virtual void visit_state(StateVisitor& state) = 0;

protected:
    ~Stateful() = default;
};

uint64_t measure_state(Stateful& subject);
void save_state(Stateful& subject, const Commands& commands, brasa_resource buffer, std::span<std::byte> mapped);

/// The contents of a state's section, such as "gas 3/age"; empty if it has none.
std::span<const std::byte> find_section(std::span<const std::byte> mapped, const std::string& name);

/// If it throws, it has changed and recorded nothing.
void restore_state(Stateful& subject, const Commands& commands, brasa_resource buffer,
                   std::span<const std::byte> mapped);

}  // namespace brasa::gpu

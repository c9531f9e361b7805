#include "host/job_facts.hpp"

#include <algorithm>

#include "formats/checksum.hpp"
#include "formats/words.hpp"
#include "host/file_loader.hpp"
#include "os/read_file.hpp"
#include "scene/links.hpp"
#include "scene/names.hpp"
#include "scene/text.hpp"

namespace brasa::host {
namespace {

using scene::Value;

constexpr std::string_view file_prefix = "the file ";
constexpr std::string_view list_of_nodes = "the list of nodes";

/// A bake that stops at this limit is told to raise it. It has a checksum's low bits to itself.
constexpr std::string_view limit_key = "scene.max_substeps";
constexpr uint32_t limit_bits = 0xff;

std::string text_of(const Value& value) {
    if (value.type == Value::Type::number) return fmt::format("{}", value.number);
    if (value.type == Value::Type::boolean) return value.number != 0 ? "true" : "false";
    if (value.type != Value::Type::list && value.type != Value::Type::table) return value.text;
    std::vector<std::string> items;
    items.reserve(value.items.size());
    for (const Value& item : value.items) items.push_back((item.key.empty() ? "" : item.key + '=') + text_of(item));
    return fmt::format("[{}]", fmt::join(items, ","));
}

void add_file(const scene::Node& node, const std::filesystem::path& folder, JobFacts& facts) {
    const Value* source = node.written.find("source");
    if (source == nullptr || (!node.geometry.model && !node.environment && node.spirv.empty())) return;
    std::string& fact = facts[std::string(file_prefix) + source->text];
    if (!fact.empty()) return;
    const std::filesystem::path path = scene::path_named_by(*source, folder);
    const std::string bytes = node.spirv.empty() ? os::read_file(path) : scene::read_text_file(path);
    const uint32_t of_buffers = node.geometry.model ? file_of(*node.geometry.model).buffer_checksum : 0;
    fact =
        fmt::format("{} {:08x} {:08x}", bytes.size(), formats::checksum(std::as_bytes(std::span(bytes))), of_buffers);
}

std::string describe_change(const std::string& name, const JobFacts& before, const JobFacts& now) {
    if (name.starts_with(file_prefix) || name == list_of_nodes) return name + " has changed";
    const auto value_in = [&](const JobFacts& facts) {
        const auto found = facts.find(name);
        return found != facts.end() ? scene::quote(found->second) : "not given";
    };
    return fmt::format("{} was {}, and is now {}", name, value_in(before), value_in(now));
}

/// 0 if it is not given.
int frames_of(const JobFacts& facts) {
    const auto found = facts.find("scene.frames");
    int frames = 0;
    return found != facts.end() && formats::parse_number(found->second, frames) ? frames : 0;
}

}  // namespace

JobFacts facts_of(const scene::Scene& scene) {
    JobFacts facts;
    for (const scene::Node& node : scene.nodes) {
        if (node.is_default || node.copy_of) continue;
        // A state finds its objects by their order.
        if (node.is_written()) {
            facts[std::string(list_of_nodes)] += fmt::format("{}.{}\n", table_of(node.record).name, node.name);
        }
        for (const Value& key : node.written.items) facts[node.name + '.' + key.key] = text_of(key);
        add_file(node, scene.folder, facts);
    }
    return facts;
}

uint32_t checksum_of(const JobFacts& facts) {
    std::string limit, rest;
    for (const auto& [name, value] : facts) (name == limit_key ? limit : rest) += name + '\0' + value + '\0';
    const auto sum = [](const std::string& text) { return formats::checksum(std::as_bytes(std::span(text))); };
    return (sum(rest) & ~limit_bits) | (limit.empty() ? 0 : sum(limit) % limit_bits + 1);
}

bool is_same_but_for_limit(uint32_t first, uint32_t second) {
    return (first | limit_bits) == (second | limit_bits);
}

std::optional<std::string> find_difference(const JobFacts& before, const JobFacts& now) {
    JobFacts changed;
    std::ranges::set_symmetric_difference(before, now, std::inserter(changed, changed.end()));
    const bool is_longer = !now.contains("--loop") && frames_of(before) > 0 && frames_of(now) > frames_of(before);
    std::erase_if(changed, [&](const auto& fact) {
        const std::string& name = fact.first;
        return name == limit_key || name.starts_with("render.") || name.starts_with("sprite.") ||
               (is_longer && name == "scene.frames");
    });
    if (changed.empty()) return std::nullopt;
    return describe_change(changed.begin()->first, before, now);
}

}  // namespace brasa::host

#include "host/job_facts.hpp"

#include <algorithm>

#include "formats/checksum.hpp"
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
    if (source == nullptr || (!node.geometry.model && node.spirv.empty())) return;
    std::string& fact = facts[std::string(file_prefix) + source->text];
    if (!fact.empty()) return;
    const std::filesystem::path path = scene::path_named_by(*source, folder);
    const std::string bytes = node.geometry.model ? os::read_file(path) : scene::read_text_file(path);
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
    std::string text;
    for (const auto& [name, value] : facts) text += name + '\0' + value + '\0';
    return formats::checksum(std::as_bytes(std::span(text)));
}

std::optional<std::string> find_difference(const JobFacts& before, const JobFacts& now) {
    JobFacts changed;
    std::ranges::set_symmetric_difference(before, now, std::inserter(changed, changed.end()));
    if (changed.empty()) return std::nullopt;
    return describe_change(changed.begin()->first, before, now);
}

}  // namespace brasa::host
